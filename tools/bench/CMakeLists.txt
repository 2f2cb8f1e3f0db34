if(NOT AIVSIM_BUILD_TESTS)
  return()
endif()
find_package(benchmark REQUIRED)

add_executable(aivsim-bench bench.cpp launches.cpp)
aivsim_configure(aivsim-bench)
target_link_libraries(aivsim-bench PRIVATE aivsim_runtime aivsim_kernels benchmark::benchmark)
target_compile_definitions(aivsim-bench PRIVATE
  AIVSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" AIVSIM_PROGRAM="$<TARGET_FILE:aivsim>")
add_dependencies(aivsim-bench aivsim)
