# find_package(ASC) makes ASC a language that project() can name, with aivsim-c++ as its compiler.
get_filename_component(ASC_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# For the project's plain C++ sources, which another compiler builds.
set(ASC_INCLUDE_DIRS "${ASC_PREFIX}/include" "${ASC_PREFIX}/include/ascendc")
set(ASC_LIBRARIES "${ASC_PREFIX}/lib/libaivsim.so")
