# find_package(aivsim) gives aivsim::aivsim, aivsim::builder and aivsim::systemc, and the programs
# aivsim::cli and aivsim::aivsim-c++.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
# Only aivsim::systemc needs it.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(SystemC QUIET IMPORTED_TARGET systemc)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/aivsimTargets.cmake")
