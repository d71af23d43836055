get_property(modules GLOBAL PROPERTY SYNCRULES_MODULES)
# The static program of scripts/package is linked from the same object.
add_library(main_object OBJECT main.c)
target_compile_definitions(main_object PRIVATE SYNCRULES_VERSION="${PROJECT_VERSION}")
target_link_libraries(main_object PRIVATE commands)

add_executable(syncrules_cli $<TARGET_OBJECTS:main_object>)
set_target_properties(syncrules_cli PROPERTIES OUTPUT_NAME syncrules)
# Whole, so that two folders with a function of one name fail to link instead of sharing it.
target_link_libraries(syncrules_cli
    PRIVATE -Wl,--whole-archive ${modules} -Wl,--no-whole-archive)
install(TARGETS syncrules_cli)
