include(aclnn/entries.cmake)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/acl/include/aclnnop/*.h)
file(GLOB operator_files CONFIGURE_DEPENDS operators/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
aivsim_write_entries(${CMAKE_CURRENT_BINARY_DIR}/entries.cpp "${headers}" "${operator_files}")

file(GLOB sources CONFIGURE_DEPENDS aclnn/*.cpp families/*.cpp host/*.cpp tiling/*.cpp)
file(GLOB shown CONFIGURE_DEPENDS families/* operators/* tiling/*)
add_custom_command(OUTPUT sources.cpp DEPENDS ${shown} embed_sources.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=sources.cpp -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${shown}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_sources.cmake)
add_library(aivsim_kernels STATIC ${sources} ${operator_files} ${CMAKE_CURRENT_BINARY_DIR}/entries.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/sources.cpp)
aivsim_configure(aivsim_kernels)
target_link_libraries(aivsim_kernels PUBLIC aivsim_runtime)
# Diagnostics name the operators' lines, wherever they were built.
target_compile_options(aivsim_kernels PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
aivsim_optimize(aivsim_kernels -O1)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
  add_subdirectory(projects)
endif()
