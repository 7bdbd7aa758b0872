/* Patterns are compiled late, and first interpreted. */
#include <glib/gstdio.h>
#include <string.h>

#include "extract/rule_set.h"

static void test_shipped_patterns_are_sound(void)
{
    g_autoptr(GError) error = NULL;
    rules_check_shipped(g_test_get_filename(G_TEST_DIST, "config", NULL), &error);
    g_assert_no_error(error);
}

static void test_a_damaged_shipped_pattern_is_named_and_matches_nothing(void)
{
    const char *shipped = g_get_user_data_dir();
    for (const char *const *name = (const char *[]){"rules", "formats", "hints", NULL}; *name;
         name++) {
        g_autofree char *folder = g_build_filename(shipped, *name, NULL);
        g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    }
    g_autofree char *path = g_build_filename(shipped, "rules", "damaged.rules", NULL);
    g_assert_true(g_file_set_contents(path, "stop main\nskip raise|(abort\n", -1, NULL));
    g_autoptr(GError) error = NULL;
    g_assert_false(rules_check_shipped(shipped, &error));
    g_assert_nonnull(strstr(error->message, "damaged.rules:2: the pattern is wrong"));

    g_autoptr(Rules) rules = rules_load(shipped, NULL, NULL);
    g_assert_true(rules_match(rules, RULE_STOP, "main"));
    g_test_expect_message(NULL, G_LOG_LEVEL_WARNING, "*abort*the pattern is wrong*");
    g_assert_false(rules_match(rules, RULE_SKIP, "raise"));
    g_test_assert_expected_messages();
}

/* The second text backtracks too much to be interpreted. */
static void test_the_first_search_and_the_hundredth_agree(void)
{
    for (const char *const *text = (const char *[]){"ab", "aaaaaaaaaaaaaaaab", NULL}; *text;
         text++) {
        Pattern *pattern = pattern_new("^(?:(?:a+)+[cd]|a+(b))", PATTERN_TRUSTED, NULL);
        for (int i = 0; i < 100; i++) {
            Groups groups;
            g_assert_true(pattern_find(pattern, *text, &groups));
            g_assert_cmpstr(*text + groups.start[1], ==, "b");
        }
        pattern_free(pattern);
    }
}

int main(int count, char **words)
{
    g_test_init(&count, &words, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/patterns/shipped", test_shipped_patterns_are_sound);
    g_test_add_func("/patterns/damaged",
                    test_a_damaged_shipped_pattern_is_named_and_matches_nothing);
    g_test_add_func("/patterns/engines", test_the_first_search_and_the_hundredth_agree);
    return g_test_run();
}
