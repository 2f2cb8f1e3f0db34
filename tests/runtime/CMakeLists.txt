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

# For tools/sanitize. Only runtime/ is instrumented, since the simulator runs under the runtime's lock.
get_target_property(runtime_sources aivsim_runtime SOURCES)
add_executable(runtime_tsan EXCLUDE_FROM_ALL ${runtime_sources} device.cpp threads_test.cpp)
aivsim_configure(runtime_tsan)
target_compile_options(runtime_tsan PRIVATE -O0 -g1 -fsanitize=thread)
target_link_options(runtime_tsan PRIVATE -fsanitize=thread)
target_include_directories(runtime_tsan PRIVATE $<TARGET_PROPERTY:aivsim_runtime,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(runtime_tsan PRIVATE
  aivsim_test_support GTest::gtest_main Boost::program_options nlohmann_json::nlohmann_json)
set_target_properties(runtime_tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
