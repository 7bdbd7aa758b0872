/* Patterns are compiled late, sifted, and at first interpreted. */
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
    g_autofree char *shipped = g_dir_make_tmp("crashmatch-XXXXXX", NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *name = (const char *[]){"rules", "formats", "hints", NULL}; *name;
         name++) {
        g_ptr_array_add(folders, g_build_filename(shipped, *name, NULL));
        g_assert_cmpint(g_mkdir(folders->pdata[folders->len - 1], 0700), ==, 0);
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

    /* Each is sound alone, but one group cannot have two names. */
    g_assert_true(g_file_set_contents(path, "skip (?<one>a)\nskip (?<other>b)\n", -1, NULL));
    g_clear_error(&error);
    g_assert_false(rules_check_shipped(shipped, &error));
    g_assert_nonnull(strstr(error->message, "the skip rules together"));

    g_remove(path);
    for (guint i = 0; i < folders->len; i++)
        g_rmdir(folders->pdata[i]);
    g_rmdir(shipped);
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

static void append_random_pattern(GString *source, GRand *random, int depth)
{
    static const char *const atoms[] = {
        "a",   "b", "X",    "Y",      "-",      "7",    "\\.",      "\\x58", "\\d", "\\W",
        "\\s", ".", "[aX]", "[^a-z]", "[]X-Y]", "[7-]", "[\\d\\-]", "XY",    "{",   "\\Q.|\\E"};
    static const char *const marks[] = {"^", "$", "\\b", "(?i)", "|", "(?<=a)", "(?<!X)", "\\K"};
    static const char *const groups[] = {"(", "(?:", "(?i:", "(?|", "(?>", "(?=", "(?!"};
    static const char *const repeats[] = {"?",   "*",   "+",     "+?",   "*+",
                                          "{0}", "{2}", "{0,2}", "{2,}", "{6}"};
#define ANY_OF(list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]
    for (int items = g_rand_int_range(random, 1, 6); items > 0; items--) {
        int sort = g_rand_int_range(random, 0, 10);
        if (sort < 2) {
            g_string_append(source, ANY_OF(marks));
            continue;
        }
        if (sort < 4 && depth < 2) {
            append_random_pattern(g_string_append(source, ANY_OF(groups)), random, depth + 1);
            g_string_append_c(source, ')');
        } else {
            g_string_append(source, ANY_OF(atoms));
        }
        if (g_rand_int_range(random, 0, 3) == 0)
            g_string_append(source, ANY_OF(repeats));
    }
}

/* A counted pattern has no sieve, so it is the judge. */
static void test_a_sieve_loses_no_match(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint matches = 0, sifted_out = 0;
    for (int round = 0; round < 4000; round++) {
        g_autoptr(GString) source = g_string_new(NULL);
        append_random_pattern(source, random, 0);
        Pattern *judge = pattern_new(source->str, PATTERN_COUNTED, NULL);
        Pattern *pattern = pattern_new(source->str, PATTERN_TRUSTED, NULL);
        for (int trial = 0; judge && trial < 40; trial++) {
            int length = g_rand_int_range(random, 1, 80);
            g_autofree char *text = memset(g_malloc(length + 64), '~', length + 64);
            for (int i = g_rand_int_range(random, 0, length), left = 12; i < length && left--; i++)
                text[i] = ANY_OF("abAxXXYY-7.| {]");
            pattern_set_allowance(G_MAXINT);
            gboolean fits = pattern_find_in(judge, text, length, 0, NULL);
            gboolean has_clue = pattern_first_clue(pattern, text, text + length) != NULL;
            if (fits && !has_clue)
                g_error("%s is sifted out of %.*s", source->str, length, text);
            matches += fits;
            sifted_out += !has_clue;
        }
        pattern_free(judge);
        pattern_free(pattern);
    }
    g_assert_cmpuint(matches, >, 10000);
    g_assert_cmpuint(sifted_out, >, 10000);
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/patterns/shipped", test_shipped_patterns_are_sound);
    g_test_add_func("/patterns/damaged",
                    test_a_damaged_shipped_pattern_is_named_and_matches_nothing);
    g_test_add_func("/patterns/engines", test_the_first_search_and_the_hundredth_agree);
    g_test_add_func("/patterns/sieve", test_a_sieve_loses_no_match);
    return g_test_run();
}
