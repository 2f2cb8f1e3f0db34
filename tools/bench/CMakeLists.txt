if(NOT AIVSIM_BUILD_TESTS)
  return()
endif()
find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(aivsim-bench ${sources})
set_source_files_properties(host_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
aivsim_configure(aivsim-bench)
target_link_libraries(aivsim-bench PRIVATE aivsim_driver aivsim_runtime aivsim_kernels benchmark::benchmark nlohmann_json::nlohmann_json)
target_compile_definitions(aivsim-bench PRIVATE
  AIVSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" AIVSIM_PROGRAM="$<TARGET_FILE:aivsim>")
add_dependencies(aivsim-bench aivsim aivsim_python)
