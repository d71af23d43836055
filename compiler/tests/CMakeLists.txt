# The compiler's tests see nothing of the migrator.
set(modules runtime base json pattern automata rules input reference snapshot prove lint evaluate)
file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(compiler_test_support STATIC ${sources})
target_include_directories(compiler_test_support PUBLIC .)
target_compile_definitions(compiler_test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(compiler_test_support
    PUBLIC ${modules} PkgConfig::cmocka PkgConfig::jansson)

syncrules_tests(compiler_test_support)
