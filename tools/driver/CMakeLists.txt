file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(aivsim_driver STATIC ${sources})
aivsim_configure(aivsim_driver)
aivsim_optimize(aivsim_driver -O1)
find_package(Boost REQUIRED COMPONENTS filesystem)
target_link_libraries(aivsim_driver PUBLIC PkgConfig::XxHash PRIVATE Boost::filesystem)
target_compile_definitions(aivsim_driver PRIVATE BOOST_POSIX_HAS_VFORK=1)
# Boost.Process takes longer to compile than all the rest.
set_source_files_properties(process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(aivsim-c++ main.cpp)
aivsim_configure(aivsim-c++)
target_link_libraries(aivsim-c++ PRIVATE aivsim_driver)
target_compile_definitions(aivsim-c++ PRIVATE AIVSIM_VERSION="${PROJECT_VERSION}")
add_executable(aivsim::aivsim-c++ ALIAS aivsim-c++)

# Where find_package(ASC) looks when CMAKE_PREFIX_PATH is the build folder.
file(GLOB modules CONFIGURE_DEPENDS cmake/*)
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  configure_file(${module} ${PROJECT_BINARY_DIR}/lib/cmake/ASC/${name} COPYONLY)
endforeach()

include(../package/toolkit.cmake)
