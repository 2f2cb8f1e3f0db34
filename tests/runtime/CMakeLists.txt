# Built as docs/runtime.md tells users to: it sees none of our targets.
add_executable(host_program programs/host.cpp)
target_compile_features(host_program PRIVATE cxx_std_20)
target_compile_definitions(host_program PRIVATE AIVSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(host_program PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_directories(host_program PRIVATE ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(host_program PRIVATE ascendcl nnopbase opapi)
add_dependencies(host_program aivsim_shared)

target_compile_definitions(runtime_tests PRIVATE AIVSIM_HOST_PROGRAM="$<TARGET_FILE:host_program>")
add_dependencies(runtime_tests host_program)
