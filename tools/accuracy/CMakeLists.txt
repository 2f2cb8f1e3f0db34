add_library(aivsim_accuracy STATIC accuracy.cpp)
aivsim_configure(aivsim_accuracy)
target_link_libraries(aivsim_accuracy PUBLIC aivsim_sim PRIVATE yaml-cpp)
target_compile_definitions(aivsim_accuracy PUBLIC
  AIVSIM_ACCURACY_CASES="${PROJECT_SOURCE_DIR}/kernels/accuracy/cases.yaml")

add_executable(aivsim-accuracy main.cpp)
aivsim_configure(aivsim-accuracy)
target_link_libraries(aivsim-accuracy PRIVATE aivsim_accuracy Boost::program_options)
set_target_properties(aivsim-accuracy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
