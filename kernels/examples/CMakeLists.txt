# Host programs, linked as a user's would be.
foreach(example aclnn_add best_unroll decoder_layer own_kernel)
  string(REPLACE "_" "-" program ${example})
  add_executable(${program} ${example}.cpp)
  aivsim_configure(${program})
  target_link_libraries(${program} PRIVATE aivsim::builder)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

# Users' own SystemC platforms.
foreach(example platform own_ub)
  string(REPLACE "_" "-" program ${example})
  add_executable(${program}-example ${example}.cpp)
  aivsim_configure(${program}-example)
  target_link_libraries(${program}-example PRIVATE aivsim::systemc)
  target_compile_definitions(${program}-example PRIVATE KERNELS="${PROJECT_SOURCE_DIR}/kernels")
  set_target_properties(${program}-example PROPERTIES OUTPUT_NAME ${program}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endforeach()

# Builds a program of that name at the top of the build folder, as a user would.
function(aivsim_ascendc_program name source)
  set(program ${PROJECT_BINARY_DIR}/${name})
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${name}.d)
  add_custom_command(OUTPUT ${program} DEPFILE ${depfile} DEPENDS ${source} aivsim-c++ COMMAND_EXPAND_LISTS VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env AIVSIM_CXX=${CMAKE_CXX_COMPILER} $<TARGET_FILE:aivsim-c++>
      ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${program} -MD -MF ${depfile} -Wall -Wextra -Wshadow
      $<$<BOOL:${AIVSIM_WERROR}>:-Werror> ${ARGN})
  add_custom_target(${name}-program ALL DEPENDS ${program})
  add_dependencies(${name}-program aivsim_shared)
endfunction()

aivsim_ascendc_program(softmax softmax.asc)
