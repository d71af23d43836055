/* The audit has words for every cause of a finding. */
#include "commands/audit/wording.h"
#include "support/testing.h"

static void every_cause_and_its_action_have_a_known_phrase(void **state)
{
    (void)state;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const struct circumstances common = {cause};
        require(
            phrase_is_known(group_words(test_arena, &(struct finding_group){&common}, 1).cause));
        require(phrase_is_known(action_phrase(test_arena, &common)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_cause_and_its_action_have_a_known_phrase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
