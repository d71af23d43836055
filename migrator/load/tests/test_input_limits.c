/* Past a limit comes a clear refusal, and below them memory stays small. Both run under caps. */
#include "support/shell.h"

/* A sanitizer reserves terabytes of address space, so only the outcome can be checked with one. */
#ifdef SYNCRULES_SANITIZED
#define CAPPED(megabytes) "syncrules"
#else
#define CAPPED(megabytes) "prlimit --cpu=20 --as=" #megabytes "000000 syncrules"
#endif

#define SOURCE                                                                         \
    "echo '{apiVersion: v1, kind: ConfigMap, metadata: {name: etcd-sync-ignore-text, " \
    "namespace: cpaas-system}, data: {sync-prefix-file.txt: "
#define REPEAT "repeat() { yes -- \"$2\" | head -n $1 | tr -d '\\n'; }\n"

static void each_limit_is_named(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"truncate -s 1025M in", "limit of 1024 MiB"},
        {"repeat 1000000 '[' > in", "limit of 100 levels"},
        {"repeat 1000000 '{\"a\":' > in", "limit of 100 levels"},
        {"repeat 1000 '- ' > in", "limit of 100 levels"},
        {"echo 'a0: &a0 x' > in; for i in $(seq 12); do\n"
         "echo \"a$i: &a$i [$(repeat 9 \"*a$((i - 1)),\")]\"; done >> in",
         "aliases expand past"},
        {"echo \"[&a $(repeat 99999 x), $(repeat 999 '*a,')]\" > in", "aliases expand past"},
        {"{ echo '{\"a\":['; repeat 1000001 1,; } > in", "limit of 1000000 keys and values"},
        {"{ printf '{\"a\":\"'; head -c 40000000 /dev/zero | tr '\\0' x; } > in",
         "limit of 32 MiB"},
        {SOURCE "'$(repeat 65537 x)'}}' > in", "limit of 65536 bytes"},
        {"{ " SOURCE "\"'; repeat 2000001 'a\\n'; echo '\"}}'; } > in", "limit of 2000000"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome got =
            shell_expect(2, REPEAT "%s\n" CAPPED(256) " compile in -o out", rows[i][0]);
        assert_contains(got.err, rows[i][1]);
    }
}

static void a_rule_of_the_greatest_length_is_taken(void **state)
{
    (void)state;
    shell_expect(0, REPEAT SOURCE "'$(repeat 65536 x)'}}' | " CAPPED(64) " compile - -o out");
}

static void dumps_larger_than_memory_stream_through(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        0, REPEAT
        "big=$(repeat 100000 x); " SOURCE "/a}}' > rules\n"
        "{ echo items:; seq -f \"- {apiVersion: v1, kind: ConfigMap, metadata: {name: c%%g}, "
        "data: {a: $big}}\" 700; echo kind: List; } | " CAPPED(
            64) " compile rules - -o out\n"
                "{ echo '{\"header\":{},\"kvs\":['; yes '{\"key\":\"L2E=\",\"value\":\"'$big'\"},' "
                "| head -n 700\n"
                "echo '{\"key\":\"L2I=\"}]}'; } | " CAPPED(64) " eval --rules rules --summary");
    assert_contains(got.out, "1 rule in 1 layer");
    assert_contains(got.out, "701 events");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_limit_is_named),
        TEST(a_rule_of_the_greatest_length_is_taken),
        TEST(dumps_larger_than_memory_stream_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
