# run.sh builds the benchmark, against the installed library. This target is never built: it tells
# clang-tidy and editors how these files are compiled.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(bench_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(bench_sources PRIVATE _GNU_SOURCE)
target_include_directories(bench_sources PRIVATE ${PROJECT_SOURCE_DIR}/compiler/runtime)
