# Finds the compiler of the language ASC, and saves what CMake reads on later runs.
find_program(CMAKE_ASC_COMPILER aivsim-c++ PATHS "${ASC_PREFIX}" PATH_SUFFIXES bin NO_DEFAULT_PATH REQUIRED)
if(NOT CMAKE_AR)
  find_program(CMAKE_AR ar REQUIRED)
  find_program(CMAKE_RANLIB ranlib REQUIRED)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)

# The preference beats that of CXX, so that the driver links whatever has a kernel in it.
file(CONFIGURE OUTPUT "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY CONTENT [[
set(CMAKE_ASC_COMPILER "@CMAKE_ASC_COMPILER@")
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
set(CMAKE_ASC_COMPILER_LOADED 1)
set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
set(CMAKE_ASC_LINKER_PREFERENCE 40)
set(CMAKE_ASC_LINKER_PREFERENCE_PROPAGATES 1)
]])
