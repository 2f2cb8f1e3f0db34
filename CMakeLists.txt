cmake_minimum_required(VERSION 3.21)
project(aivsim VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Cycle-approximate simulator of the Ascend 950 vector core")

option(AIVSIM_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(AIVSIM_INSTALL "Add the rules for cmake --install and CPack" ${PROJECT_IS_TOP_LEVEL})
option(AIVSIM_UNITY "Compile the sources of a folder together, which more than halves a full build" ON)
option(AIVSIM_WERROR "Treat compiler warnings as errors" OFF)
set(AIVSIM_SYSTEMC_STANDARD 201703L CACHE STRING "The value of __cplusplus that SystemC was built with")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Within a project that has no build type, the simulator would be too slow to use.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Each source is compiled once, for the programs and for the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Only the lane loops gain from -O3, and they ask for it themselves.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost REQUIRED COMPONENTS context iostreams program_options)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)

# Gives one of the project's targets the language level and warnings that they all share.
function(aivsim_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${AIVSIM_WERROR}>:-Werror>
    # Every host must give the same bits: no fused operations that the source does not ask for, and
    # integers that wrap as the device's do.
    -ffp-contract=off -fno-math-errno -fno-trapping-math -fwrapv
    # Calls within a file stay direct and may be inlined, as they are outside a shared library.
    -fno-semantic-interposition -fvisibility-inlines-hidden)
  # A folder is one unit, so private names must differ within a folder.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${AIVSIM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# For code that takes longer to optimise than it ever runs. A first build must stay under five minutes on two cores.
function(aivsim_optimize target level)
  target_compile_options(${target} PRIVATE $<$<OR:$<CONFIG:Release>,$<CONFIG:>>:${level}>)
endfunction()

add_subdirectory(isa)
add_subdirectory(sim)
# For tools/sanitize: only these two run long enough to be worth optimising.
target_compile_options(aivsim_isa PRIVATE ${AIVSIM_CORE_FLAGS})
target_compile_options(aivsim_sim PRIVATE ${AIVSIM_CORE_FLAGS})
add_subdirectory(runtime)
add_subdirectory(kernels)
include(runtime/library.cmake)
add_subdirectory(tools)
if(AIVSIM_INSTALL)
  include(tools/package/install.cmake)
endif()
if(AIVSIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
