file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(aivsim_project STATIC ${sources})
aivsim_configure(aivsim_project)
aivsim_optimize(aivsim_project -Og)
target_link_libraries(aivsim_project PUBLIC aivsim_kernel_file aivsim_kernels aivsim_driver nlohmann_json::nlohmann_json
  PRIVATE yaml-cpp)

# What the aclnn functions of `aivsim op --emit-aclnn` call. The simulator comes from libaivsim.so.
add_library(aivsim_project_shared SHARED $<TARGET_OBJECTS:aivsim_project> $<TARGET_OBJECTS:aivsim_kernel_file>)
target_link_libraries(aivsim_project_shared PRIVATE aivsim_shared aivsim_driver fmt::fmt yaml-cpp)
target_link_options(aivsim_project_shared PRIVATE LINKER:--no-undefined)
set_target_properties(aivsim_project_shared PROPERTIES OUTPUT_NAME aivsim_project INSTALL_RPATH $ORIGIN
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
