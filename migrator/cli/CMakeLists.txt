file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
get_property(modules GLOBAL PROPERTY SYNCRULES_MODULES)
add_executable(syncrules_cli ${sources})
set_target_properties(syncrules_cli PROPERTIES OUTPUT_NAME syncrules)
target_compile_definitions(syncrules_cli PRIVATE SYNCRULES_VERSION="${PROJECT_VERSION}")
target_include_directories(syncrules_cli PRIVATE ..)
# Whole, so that two folders with a function of one name fail to link instead of sharing it.
target_link_libraries(syncrules_cli
    PRIVATE -Wl,--whole-archive ${modules} -Wl,--no-whole-archive)
install(TARGETS syncrules_cli)
