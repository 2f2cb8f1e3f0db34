# Each folder here that has a CMakeLists.txt is a program, or a library that programs share.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
