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

# For tools/sanitize. Only runtime/ and its tests are instrumented, which saves two more builds of the simulator.
get_target_property(runtime_sources aivsim_runtime SOURCES)
function(aivsim_sanitized name sanitizers)
  add_executable(${name} EXCLUDE_FROM_ALL ${runtime_sources} device.cpp ${ARGN})
  aivsim_configure(${name})
  target_compile_options(${name} PRIVATE -O0 -g1 -fno-wrapv -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:aivsim_runtime,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${name} PRIVATE
    aivsim_test_support GTest::gtest_main Boost::program_options nlohmann_json::nlohmann_json)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
aivsim_sanitized(runtime_asan address,undefined descriptors_test.cpp executors_test.cpp streams_test.cpp threads_test.cpp)
aivsim_sanitized(runtime_tsan thread threads_test.cpp)
