# The Python side of `aivsim op --cases`, in lib/aivsim/cases of the build folder and of an installed tree.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
foreach(module ${modules})
  configure_file(${module} ${PROJECT_BINARY_DIR}/lib/aivsim/cases/${module} COPYONLY)
endforeach()
