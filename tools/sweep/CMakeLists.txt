set(shared ${PROJECT_SOURCE_DIR}/sim/output/views/page)
aivsim_embed_page(page.cpp aivsim::sweep kStudyPage study
  page/page.html ${shared}/page.css page/study.css ${shared}/dom.js page/data.js page/chart.js
  page/curves.js page/heat.js page/points.js page/main.js)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(aivsim_sweep STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
aivsim_configure(aivsim_sweep)
aivsim_optimize(aivsim_sweep -Og)
target_link_libraries(aivsim_sweep PUBLIC aivsim_project
  PRIVATE yaml-cpp PkgConfig::XxHash)
target_compile_definitions(aivsim_sweep PRIVATE AIVSIM_VERSION="${PROJECT_VERSION}")
