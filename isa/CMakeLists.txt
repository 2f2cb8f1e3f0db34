file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(aivsim_isa STATIC ${sources})
aivsim_configure(aivsim_isa)
target_link_libraries(aivsim_isa PUBLIC fmt::fmt)

file(GLOB lane_loops ops/vector/*.cpp ops/memory/load.cpp ops/memory/store.cpp types/registers.cpp)
set_source_files_properties(${lane_loops} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
