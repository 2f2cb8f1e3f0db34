add_executable(aivsim-efficiency main.cpp)
aivsim_configure(aivsim-efficiency)
target_link_libraries(aivsim-efficiency PRIVATE aivsim_kernels)
