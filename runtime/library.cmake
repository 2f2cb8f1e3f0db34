# What host programs build against: one shared library under CANN's names in lib/, and its headers in include/.
set(parts aivsim_isa aivsim_sim aivsim_runtime aivsim_native aivsim_kernels)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(aivsim_shared SHARED ${CMAKE_CURRENT_LIST_DIR}/acl/shared/lifetime.cpp ${objects})
aivsim_configure(aivsim_shared)
target_link_libraries(aivsim_shared PRIVATE ${parts})
target_link_options(aivsim_shared PRIVATE LINKER:-Bsymbolic-functions,--wrap=__cxa_atexit,-z,nodelete)
set_target_properties(aivsim_shared PROPERTIES OUTPUT_NAME aivsim LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  EXPORT_NAME aivsim INTERFACE_COMPILE_FEATURES ""
  INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>;$<INSTALL_INTERFACE:include>")
add_library(aivsim::aivsim ALIAS aivsim_shared)

# For the headers that show the simulator's own types: the builder, aivsim/kernel.h and aivsim/cost.h.
add_library(aivsim_builder INTERFACE)
target_link_libraries(aivsim_builder INTERFACE aivsim_shared fmt::fmt)
target_compile_features(aivsim_builder INTERFACE cxx_std_20)
set_target_properties(aivsim_builder PROPERTIES EXPORT_NAME builder)
add_library(aivsim::builder ALIAS aivsim_builder)

# For a user's own sc_main. SystemC checks at link time that it was built for the same C++ standard.
add_library(aivsim_systemc INTERFACE)
target_link_libraries(aivsim_systemc INTERFACE aivsim_builder PkgConfig::SystemC)
target_compile_definitions(aivsim_systemc INTERFACE SC_CPLUSPLUS=${AIVSIM_SYSTEMC_STANDARD})
set_target_properties(aivsim_systemc PROPERTIES EXPORT_NAME systemc)
add_library(aivsim::systemc ALIAS aivsim_systemc)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
foreach(name ascendcl acl_rt nnopbase opapi opapi_math opapi_nn opapi_transformer runtime runtime_camodel tiling_api
    platform register c_sec graph graph_base profapi msprofiler unified_dlog ascendc_runtime)
  file(CREATE_LINK libaivsim.so ${PROJECT_BINARY_DIR}/lib/lib${name}.so SYMBOLIC)
  list(APPEND library_links ${PROJECT_BINARY_DIR}/lib/lib${name}.so)
endforeach()

# Shows the header `file` as include/`name`, in the build tree and in an installed one, with what it includes of
# isa/ and sim/. The rest of those two is private.
function(aivsim_publish file name)
  get_property(published GLOBAL PROPERTY aivsim_published)
  if(name IN_LIST published)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY aivsim_published ${name})
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/${folder})
  file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
  if(AIVSIM_INSTALL)
    install(FILES ${file} DESTINATION include/${folder})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} included REGEX "^#include \"(isa|sim)/")
  list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
  foreach(header ${included})
    aivsim_publish(${PROJECT_SOURCE_DIR}/${header} ${header})
  endforeach()
endfunction()

file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include)
# Programs name an operator's header both with its folder and without.
foreach(root acl/include acl/include/aclnnop native/include builtins/include simt/include ascendc/include
    operator/include)
  set(root ${CMAKE_CURRENT_LIST_DIR}/${root})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.h)
  foreach(header ${headers})
    aivsim_publish(${root}/${header} ${header})
  endforeach()
endforeach()
foreach(header isa/builder/builder.h sim/report/result.h sim/chip_module.h sim/config/load.h
    sim/output/record/outputs.h sim/timing/memory/global_memory.h sim/timing/units/register_file.h
    sim/timing/units/unified_buffer.h)
  aivsim_publish(${PROJECT_SOURCE_DIR}/${header} ${header})
endforeach()

# Operator projects include the parts of one header of ours under each of these names.
function(aivsim_forward header)
  foreach(name ${ARGN})
    set(file ${PROJECT_BINARY_DIR}/CMakeFiles/forwarders/${name}.h)
    file(CONFIGURE OUTPUT ${file} CONTENT "#include \"${header}\"\n")
    aivsim_publish(${file} ${name}.h)
  endforeach()
endfunction()

aivsim_forward(simt_api/common_functions.h ascendc/utils/debug/asc_time)
aivsim_forward(ascendc/simt.h ascendc/simt_api/cpp/kernel_simt_intf)
aivsim_forward(graph/types.h graph/ge_error_codes graph/ascend_string graph/operator graph/utils/type_utils)
foreach(name shape storage_shape storage_format tensor range continuous_vector runtime_attrs compute_node_info
    extended_kernel_context kernel_context kernel_run_context infer_shape_context infer_shape_range_context infer_datatype_context op_execute_context
    tiling_data tiling_context tiling_parse_context)
  aivsim_forward(aivsim/operator/contexts.h exe_graph/runtime/${name} runtime/${name})
endforeach()
aivsim_forward(aivsim/operator/registry.h register/op_impl_registry register/op_impl_kernel_registry)
aivsim_forward(aivsim/operator/definition.h register/op_def register/op_def_registry)
aivsim_forward(aivsim/operator/platform.h platform/platform_info platform/platform_info_def platform/platform_infos_def)
aivsim_forward(aivsim/operator/tiling_key.h ascendc/host_api/tiling/template_argument tiling/template_argument)
aivsim_forward(tiling/platform/platform_ascendc.h platform/platform_ascendc)
