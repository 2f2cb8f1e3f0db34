add_library(aivsim_fuzz_targets STATIC targets.cpp $<TARGET_OBJECTS:aivsim_bridge>)
aivsim_configure(aivsim_fuzz_targets)
target_compile_options(aivsim_fuzz_targets PRIVATE -O0)
target_link_libraries(aivsim_fuzz_targets PUBLIC aivsim_test_support aivsim_sweep aivsim_compare)

add_executable(fuzz_tests cases_test.cpp)
aivsim_configure(fuzz_tests)
target_compile_options(fuzz_tests PRIVATE -O0)
target_link_libraries(fuzz_tests PRIVATE aivsim_fuzz_targets GTest::gtest_main)
gtest_discover_tests(fuzz_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS fuzz)

add_library(aivsim_fuzzer OBJECT fuzzer.cpp)
aivsim_configure(aivsim_fuzzer)

# tools/fuzz asks for this.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(aivsim-fuzz $<TARGET_OBJECTS:aivsim_fuzzer>)
  target_link_libraries(aivsim-fuzz PRIVATE aivsim_fuzz_targets)
  target_link_options(aivsim-fuzz PRIVATE -fsanitize=fuzzer)
endif()
