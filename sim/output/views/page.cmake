# Writes a source that defines a views::Page, in the frame that page.cpp.in has. The parts are one .html file with
# the body, and the .css and .js files, in order.
function(aivsim_embed_page source namespace name title)
  foreach(part ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
    get_filename_component(extension ${part} LAST_EXT)
    file(READ ${part} text)
    string(APPEND page${extension} "${text}")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page.cpp.in ${source} @ONLY)
endfunction()
