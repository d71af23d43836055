/* libsyncrules as another project meets it: copied out, built, installed and linked. */
#include "support/shell.h"

static void the_header_builds_alone(void **state)
{
    (void)state;
    test_write("alone.c", STR("#include \"syncrules.h\"\n#include \"syncrules.h\"\n"));
    shell_expect(0,
                 "cp '%s/compiler/runtime/syncrules.h' .\n"
                 "cc -std=c99 -Wall -Wextra -Wpedantic -Werror -c alone.c",
                 SOURCE_DIR);
}

static void the_folder_builds_alone_with_only_its_own_symbols(void **state)
{
    (void)state;
    shell_expect(0,
                 "cp -R '%s/compiler/runtime' copy\n"
                 "unset MAKEFLAGS DESTDIR\n"
                 "cmake -S copy -B build -DCMAKE_INSTALL_LIBDIR=lib\n"
                 "cmake --build build\n"
                 "cmake --install build --prefix \"$PWD/prefix\"",
                 SOURCE_DIR);
    struct str declared =
        shell_expect(
            0, "sed -n 's/^SR_API .*\\(sr_[a-z_]*\\)(.*/\\1/p' prefix/include/syncrules.h | sort")
            .out;
    assert_contains(declared, "sr_should_sync_put\n");
    assert_str(
        shell_expect(0, "nm -DP --defined-only prefix/lib/libsyncrules.so | cut -d' ' -f1 | sort")
            .out,
        declared.ptr);
    assert_str(
        shell_expect(0, "nm -gP --defined-only prefix/lib/libsyncrules.a | sed '/:$/d; /^sr_/d'")
            .out,
        "");
    assert_str(shell_expect(0, "nm -AuP prefix/lib/libsyncrules.a | "
                               "sed -n 's/.*\\[\\(.*\\)\\.o\\]: [a-z]*alloc .*/\\1/p' | sort -u")
                   .out,
               "open.c\nvalidate.c\n"); /* so no lookup allocates */
    shell_expect(0,
                 "export PKG_CONFIG_PATH=prefix/lib/pkgconfig\n"
                 "cc '%s/docs/examples/reload.c' -pthread $(pkg-config --cflags --libs syncrules)",
                 SOURCE_DIR);
}

static void the_reload_example_follows_each_new_snapshot(void **state)
{
    (void)state;
    assert_contains(shell_expect(0, "'%s/scripts/reload-test.sh'", SOURCE_DIR).out, "20 swaps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_header_builds_alone),
        TEST(the_folder_builds_alone_with_only_its_own_symbols),
        TEST(the_reload_example_follows_each_new_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
