# What host programs build against: one shared library under CANN's names in lib/, and its headers in include/.
set(parts aivsim_isa aivsim_sim aivsim_runtime aivsim_native aivsim_kernels)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(aivsim_shared SHARED ${CMAKE_CURRENT_LIST_DIR}/shared/lifetime.cpp ${objects})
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

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/include)
foreach(name ascendcl acl_rt nnopbase opapi opapi_math opapi_nn opapi_transformer)
  file(CREATE_LINK libaivsim.so ${PROJECT_BINARY_DIR}/lib/lib${name}.so SYMBOLIC)
  list(APPEND library_links ${PROJECT_BINARY_DIR}/lib/lib${name}.so)
endforeach()

# Programs name an operator's header both with its folder and without.
file(GLOB headers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/include/* ${CMAKE_CURRENT_LIST_DIR}/include/aclnnop/*.h)
foreach(header ${headers} ${PROJECT_SOURCE_DIR}/isa ${PROJECT_SOURCE_DIR}/sim)
  get_filename_component(name ${header} NAME)
  file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
