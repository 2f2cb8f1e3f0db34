# What host programs build against: one shared library under CANN's names in lib/, and its headers in include/.
set(parts aivsim_isa aivsim_sim aivsim_runtime aivsim_native aivsim_kernels)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(aivsim_shared SHARED ${CMAKE_CURRENT_LIST_DIR}/shared/lifetime.cpp ${objects})
aivsim_configure(aivsim_shared)
target_link_libraries(aivsim_shared PRIVATE ${parts})
target_link_options(aivsim_shared PRIVATE LINKER:-Bsymbolic-functions,--wrap=__cxa_atexit,-z,nodelete)
target_include_directories(aivsim_shared INTERFACE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(aivsim_shared INTERFACE fmt::fmt)
set_target_properties(aivsim_shared PROPERTIES OUTPUT_NAME aivsim LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/include)
foreach(name ascendcl acl_rt nnopbase opapi opapi_math opapi_nn opapi_transformer)
  file(CREATE_LINK libaivsim.so ${PROJECT_BINARY_DIR}/lib/lib${name}.so SYMBOLIC)
endforeach()

# Programs name an operator's header both with its folder and without.
file(GLOB headers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/include/* ${CMAKE_CURRENT_LIST_DIR}/include/aclnnop/*.h)
foreach(header ${headers} ${PROJECT_SOURCE_DIR}/isa ${PROJECT_SOURCE_DIR}/sim)
  get_filename_component(name ${header} NAME)
  file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
