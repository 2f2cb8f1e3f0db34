file(GLOB sources CONFIGURE_DEPENDS acl/*.cpp acl/api/*.cpp)
add_library(aivsim_runtime STATIC ${sources})
aivsim_configure(aivsim_runtime)
target_include_directories(aivsim_runtime PUBLIC acl/include acl/include/aclnnop)
target_link_libraries(aivsim_runtime PUBLIC aivsim_sim PRIVATE Boost::program_options nlohmann_json::nlohmann_json)

# The front end for natively compiled kernels, and the parts of Ascend C that are not templates.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp ascendc/*.cpp)
add_library(aivsim_native STATIC ${sources})
aivsim_configure(aivsim_native)
target_include_directories(aivsim_native PUBLIC native/include ascendc/include ascendc/include/ascendc)
target_link_libraries(aivsim_native PUBLIC aivsim_runtime)
