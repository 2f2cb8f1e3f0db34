set(shared ${PROJECT_SOURCE_DIR}/sim/output/views/page)
aivsim_embed_page(page.cpp aivsim::compare kComparisonPage comparison
  page/page.html ${shared}/page.css page/comparison.css ${shared}/dom.js page/main.js)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(aivsim_compare STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
aivsim_configure(aivsim_compare)
aivsim_optimize(aivsim_compare -Og)
target_link_libraries(aivsim_compare PUBLIC aivsim_sim PRIVATE nlohmann_json::nlohmann_json)
