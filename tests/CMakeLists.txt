find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(aivsim_test_support STATIC ${support_sources})
aivsim_configure(aivsim_test_support)
target_link_libraries(aivsim_test_support PUBLIC aivsim_sim)
target_compile_definitions(aivsim_test_support PUBLIC AIVSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Makes one program of all the tests under a folder, except its programs/. Further arguments are libraries.
function(aivsim_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/${folder}/programs/")
  add_executable(${folder}_tests ${sources})
  aivsim_configure(${folder}_tests)
  # Tests take longer to optimise than to run.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE aivsim_test_support GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${folder}
    ENVIRONMENT AIVSIM_CACHE=${PROJECT_BINARY_DIR}/cache)
endfunction()

find_library(MPFR_LIBRARY mpfr REQUIRED)
aivsim_tests(isa ${MPFR_LIBRARY})
aivsim_tests(sim nlohmann_json::nlohmann_json PkgConfig::SystemC)
target_compile_definitions(sim_tests PRIVATE SC_CPLUSPLUS=${AIVSIM_SYSTEMC_STANDARD})
aivsim_tests(runtime aivsim_runtime nlohmann_json::nlohmann_json)
# Of an inline function the linker keeps the first copy, which should be an optimised one and not the tests'.
foreach(tests isa_tests sim_tests)
  target_link_options(${tests} PRIVATE
    LINKER:--whole-archive $<TARGET_FILE:aivsim_sim> $<TARGET_FILE:aivsim_isa> LINKER:--no-whole-archive)
endforeach()
add_subdirectory(runtime)
aivsim_tests(ascendc aivsim_native)
# Kernels cast references between register types, and their lines are found from their call stacks.
target_compile_options(ascendc_tests PRIVATE -fno-strict-aliasing -g1 -fno-omit-frame-pointer
  $<$<CXX_COMPILER_ID:Clang>:-fdebug-info-for-profiling>)
# Each file opens other namespaces of the API, whose names overlap.
set_target_properties(ascendc_tests PROPERTIES UNITY_BUILD OFF)
# Only what the driver has compiled runs on workers.
set(workers ${CMAKE_CURRENT_BINARY_DIR}/workers.o)
add_custom_command(OUTPUT ${workers} DEPFILE ${workers}.d DEPENDS ascendc/programs/workers.asc aivsim-c++ VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env AIVSIM_CXX=${CMAKE_CXX_COMPILER} $<TARGET_FILE:aivsim-c++>
    -c ${CMAKE_CURRENT_SOURCE_DIR}/ascendc/programs/workers.asc -o ${workers} -MD -MF ${workers}.d)
add_library(workers_kernels STATIC ${workers})
set_target_properties(workers_kernels PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(workers_kernels PUBLIC aivsim_native)
target_link_libraries(ascendc_tests PRIVATE workers_kernels)

# For tools/sanitize. The instructions' arithmetic and the timing model are left out, as no two threads share theirs.
get_target_property(sources aivsim_runtime SOURCES)
file(GLOB more_sources CONFIGURE_DEPENDS ../sim/*.cpp ../sim/stream/*.cpp ../sim/exec/*.cpp
  ../runtime/native/*.cpp ../runtime/native/function/*.cpp ../runtime/native/threads/*.cpp)
add_executable(tsan_tests EXCLUDE_FROM_ALL ${sources} ${more_sources} runtime/device.cpp runtime/threads_test.cpp
  sim/exec/run_ahead_test.cpp ascendc/workers_test.cpp)
aivsim_configure(tsan_tests)
target_compile_options(tsan_tests PRIVATE -O1 -g1 -fsanitize=thread -fno-omit-frame-pointer)
target_compile_definitions(tsan_tests PRIVATE SC_CPLUSPLUS=${AIVSIM_SYSTEMC_STANDARD})
# The libraries have the same code again, without the sanitizer. The linker keeps the first.
target_link_options(tsan_tests PRIVATE -fsanitize=thread LINKER:--allow-multiple-definition)
target_link_libraries(tsan_tests PRIVATE aivsim_test_support workers_kernels GTest::gtest_main Boost::program_options
  nlohmann_json::nlohmann_json)
set_target_properties(tsan_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

aivsim_tests(kernels aivsim_runtime aivsim_kernels)
add_subdirectory(fuzz)
aivsim_tests(tools aivsim_cli nlohmann_json::nlohmann_json yaml-cpp aivsim_accuracy)
# What the tests of the driver's hooks link with in place of the runtime.
add_library(hooks_host STATIC tools/programs/hooks_host.cpp ${PROJECT_SOURCE_DIR}/runtime/native/stubs.cpp)
aivsim_configure(hooks_host)
target_include_directories(hooks_host PRIVATE ${PROJECT_SOURCE_DIR}/runtime/native/include)
target_compile_options(hooks_host PRIVATE -fno-omit-frame-pointer -fno-optimize-sibling-calls)
aivsim_ascendc_program(cases tools/programs/cases.asc)
aivsim_ascendc_program(threads tools/programs/threads.asc)
add_dependencies(tools_tests hooks_host cases-program threads-program platform-example own-ub-example aivsim_project_shared)
target_compile_definitions(tools_tests PRIVATE AIVSIM_HOST_COMPILER="${CMAKE_CXX_COMPILER}")

# The example host programs say nothing on stderr unless something is wrong.
add_test(NAME Examples.OwnKernel COMMAND own-kernel)
set_tests_properties(Examples.OwnKernel PROPERTIES PASS_REGULAR_EXPRESSION "^first 0, last 2.5, in [0-9.]+ us\n$")
add_test(NAME Examples.DecoderLayer COMMAND decoder-layer 8)
set_tests_properties(Examples.DecoderLayer PROPERTIES FAIL_REGULAR_EXPRESSION "error|warning|note"
  PASS_REGULAR_EXPRESSION "RmsNorm.*DynamicQuant.*Rotary.*Softmax.*AddRmsNorm.*SwiGlu.*InplaceAdd.*total +11 +11 ")

# Debian's packages are for Debian's Python.
find_program(AIVSIM_TEST_PYTHON python3 HINTS /usr/bin)
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py browser/test_*.py)
foreach(file ${python_tests})
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} COMMAND ${AIVSIM_TEST_PYTHON} -B -m pytest --quiet ${file})
  set_tests_properties(Python.${name} PROPERTIES
    ENVIRONMENT "AIVSIM_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python;AIVSIM_CACHE=${PROJECT_BINARY_DIR}/cache")
endforeach()
