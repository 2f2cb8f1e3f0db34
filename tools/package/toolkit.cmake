# A folder of links that looks like the vendor's toolkit, for projects that read ASCEND_HOME_PATH.
# `top` is the way from it to include/ and lib/, and `driver` the way from there to aivsim-c++.
function(aivsim_make_toolkit folder top driver)
  file(MAKE_DIRECTORY ${folder}/bin)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/set_env.sh ${folder}/set_env.sh COPYONLY)
  file(CREATE_LINK ${top}/include ${folder}/include SYMBOLIC)
  foreach(name lib lib64)
    file(CREATE_LINK ${top}/lib ${folder}/${name} SYMBOLIC)
  endforeach()
  foreach(name bisheng aivsim-c++)
    file(CREATE_LINK ../${top}/${driver} ${folder}/bin/${name} SYMBOLIC)
  endforeach()
endfunction()

aivsim_make_toolkit(${PROJECT_BINARY_DIR}/toolkit .. aivsim-c++)
if(AIVSIM_INSTALL)
  aivsim_make_toolkit(${PROJECT_BINARY_DIR}/CMakeFiles/toolkit ../../.. bin/aivsim-c++)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/CMakeFiles/toolkit DESTINATION share/aivsim)
endif()
