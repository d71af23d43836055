get_property(modules GLOBAL PROPERTY SYNCRULES_MODULES)
file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(migrator_test_support STATIC ${sources})
target_include_directories(migrator_test_support PUBLIC . ..)
target_compile_definitions(migrator_test_support PUBLIC BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(migrator_test_support
    PUBLIC compiler_test_support ${modules} PkgConfig::sqlite)
add_dependencies(migrator_test_support syncrules_cli)

syncrules_tests(migrator_test_support)
foreach(call open write fsync close mkdir rename system_exchange remove)
    target_link_options(test_write_faults PRIVATE LINKER:--wrap=${call})
endforeach()
