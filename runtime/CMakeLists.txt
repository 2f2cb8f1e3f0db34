file(GLOB sources CONFIGURE_DEPENDS acl/*.cpp acl/api/*.cpp)
add_library(aivsim_runtime STATIC ${sources})
aivsim_configure(aivsim_runtime)
aivsim_optimize(aivsim_runtime -O1)
target_include_directories(aivsim_runtime PUBLIC acl/include acl/include/aclnnop)
target_link_libraries(aivsim_runtime PUBLIC aivsim_sim PRIVATE Boost::program_options nlohmann_json::nlohmann_json)

# The front end for natively compiled kernels, and the parts of the built-ins and of Ascend C that are not templates.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp native/function/*.cpp native/threads/*.cpp builtins/*.cpp simt/*.cpp ascendc/*.cpp operator/*.cpp)
add_library(aivsim_native STATIC ${sources})
aivsim_configure(aivsim_native)
target_include_directories(aivsim_native PUBLIC native/include builtins/include simt/include/ascendc ascendc/include
  ascendc/include/ascendc operator/include)
# A kernel's call stack is found by its frame pointers, through these functions too.
target_compile_options(aivsim_native PRIVATE -fno-omit-frame-pointer -fno-optimize-sibling-calls)
pkg_check_modules(Dw REQUIRED IMPORTED_TARGET GLOBAL libdw)
target_link_libraries(aivsim_native PUBLIC aivsim_runtime PRIVATE nlohmann_json::nlohmann_json PkgConfig::Dw)
