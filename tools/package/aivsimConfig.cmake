# find_package(aivsim) gives aivsim::aivsim and aivsim::builder, and the programs aivsim::cli and aivsim::aivsim-c++.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
include("${CMAKE_CURRENT_LIST_DIR}/aivsimTargets.cmake")
