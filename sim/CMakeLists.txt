# The presets are built into the program, so that it runs from anywhere.
file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
foreach(preset_file ${preset_files})
  get_filename_component(preset_name ${preset_file} NAME_WE)
  file(READ ${preset_file} preset_text)
  string(APPEND PRESETS "      {\"${preset_name}\", R\"yaml(${preset_text})yaml\"},\n")
endforeach()
configure_file(config/presets.cpp.in presets.cpp @ONLY)

include(output/views/page.cmake)
set(page_parts page.html page.css report.css data.js dom.js lanes.js timeline.js roofline.js source.js ub.js sections.js main.js)
list(TRANSFORM page_parts PREPEND output/views/page/)
aivsim_embed_page(page.cpp aivsim::views kReportPage report ${page_parts})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(aivsim_sim STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/presets.cpp ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
aivsim_configure(aivsim_sim)
target_link_libraries(aivsim_sim PUBLIC aivsim_isa
  PRIVATE PkgConfig::SystemC PkgConfig::XxHash PkgConfig::Zstd PkgConfig::Deflate Boost::context Boost::iostreams Threads::Threads yaml-cpp nlohmann_json::nlohmann_json)
target_compile_definitions(aivsim_sim PRIVATE SC_CPLUSPLUS=${AIVSIM_SYSTEMC_STANDARD})
