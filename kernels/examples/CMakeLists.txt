# Host programs, linked as a user's would be.
foreach(example decoder_layer own_kernel)
  string(REPLACE "_" "-" program ${example})
  add_executable(${program} ${example}.cpp)
  aivsim_configure(${program})
  target_link_libraries(${program} PRIVATE aivsim_shared)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
