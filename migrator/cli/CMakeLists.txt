file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
get_property(modules GLOBAL PROPERTY SYNCRULES_MODULES)
# The static program of scripts/package is linked from the same objects.
add_library(cli_objects OBJECT ${sources})
target_compile_definitions(cli_objects PRIVATE SYNCRULES_VERSION="${PROJECT_VERSION}")
target_link_libraries(cli_objects PRIVATE ${modules})

add_executable(syncrules_cli $<TARGET_OBJECTS:cli_objects>)
set_target_properties(syncrules_cli PROPERTIES OUTPUT_NAME syncrules)
# Whole, so that two folders with a function of one name fail to link instead of sharing it.
target_link_libraries(syncrules_cli
    PRIVATE -Wl,--whole-archive ${modules} -Wl,--no-whole-archive)
install(TARGETS syncrules_cli)
