file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(aivsim_cli STATIC ${sources})
aivsim_configure(aivsim_cli)
aivsim_optimize(aivsim_cli -Og)
target_link_libraries(aivsim_cli PUBLIC aivsim_runtime aivsim_kernels aivsim_sweep aivsim_compare
  PRIVATE Boost::program_options spdlog::spdlog yaml-cpp)
target_compile_definitions(aivsim_cli PRIVATE AIVSIM_VERSION="${PROJECT_VERSION}")

# A compiled kernel that it loads finds the whole of the native runtime in it.
add_executable(aivsim main.cpp $<TARGET_OBJECTS:aivsim_native>)
aivsim_configure(aivsim)
target_link_libraries(aivsim PRIVATE aivsim_cli)
set_target_properties(aivsim PROPERTIES EXPORT_NAME cli)
target_link_options(aivsim PRIVATE -rdynamic)
add_executable(aivsim::cli ALIAS aivsim)
