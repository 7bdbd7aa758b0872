#include "evaluate/scorecard.h"

#include "evaluate/text.h"

/* `fields` are JSON members in single quotes. `matches` are numbers, and a "!" after the first
 * makes it a duplicate. `name` is shown as both the component and the assignee. */
static void add(Scorecard *scorecard, int number, const char *fields, const char *matches,
                const char *name)
{
    g_autofree char *line = g_strdup_printf("{'id': 'acme/vm#%d', 'project': 'acme/vm'%s%s}",
                                            number, *fields ? "," : "", fields);
    g_autoptr(Report) report = report_from_line(g_strdelimit(line, "'", '"'), strlen(line), NULL);
    g_autoptr(Triage) triage = triage_new(report->id);
    g_auto(GStrv) targets = g_strsplit(matches, " ", -1);
    for (char **target = targets; *target; target++) {
        g_autofree char *id = g_strdup_printf("acme/vm#%d", atoi(*target));
        triage_add_match(triage, id, 0.85)->verdict =
            strchr(*target, '!') ? VERDICT_DUPLICATE : VERDICT_NONE;
    }
    if (name) {
        suggestions_add(triage->components, name, 0.75)->shown = TRUE;
        suggestions_add(triage->components, "gc", 0.1);
        suggestions_add(triage->assignees, name, 0.55)->shown = TRUE;
    }
    scorecard_add(scorecard, report, triage);
}

static Scorecard *after_older_half(int count)
{
    Scorecard *scorecard = scorecard_new();
    for (int i = 1; i <= count; i++)
        add(scorecard, i, i == 2 ? "'duplicate_of': 'acme/vm#1'" : "", "", NULL);
    return scorecard;
}

static const json_t *figure(const json_t *result, const char *topic, const char *key)
{
    return json_object_get(json_object_get(json_object_get(result, "overall"), topic), key);
}

static void assert_share(const json_t *result, const char *topic, const char *key, int count,
                         int of)
{
    const json_t *share = figure(result, topic, key);
    g_test_message("%s %s", topic, key);
    g_assert_cmpint(json_integer_value(json_object_get(share, "count")), ==, count);
    g_assert_cmpint(json_integer_value(json_object_get(share, "of")), ==, of);
}

static void test_duplicates(void)
{
    g_autoptr(Scorecard) scorecard = after_older_half(7);
    /* Right through its group, and right by a comment. */
    add(scorecard, 8, "'duplicate_of': 'acme/vm#2'", "1!", NULL);
    add(scorecard, 9, "'comments': [{'body': 'Dup of #3'}]", "3", NULL);
    /* Fifth, since 1 and 2 take one rank. */
    add(scorecard, 10, "'duplicate_of': 'acme/vm#7'", "1! 2 4 5 6 7", NULL);
    /* Withdrawn, and a duplicate of a later issue only. */
    add(scorecard, 11, "'comments': [{'body': 'Dup of #4'}, {'body': 'Not a dup.'}]", "4!", NULL);
    add(scorecard, 12, "'duplicate_of': 'acme/vm#13'", "", NULL);
    add(scorecard, 13, "", "12!", NULL);
    add(scorecard, 14, "", "", NULL);
    json_auto_t *result = scorecard_result(scorecard);
    assert_share(result, "duplicates", "spoke", 4, 7);
    assert_share(result, "duplicates", "right", 2, 4);
    assert_share(result, "duplicates", "first", 3, 4);
    assert_share(result, "duplicates", "top", 4, 4);
    assert_share(result, "duplicates", "caught", 2, 4);
}

static void test_private_original(void)
{
    g_autoptr(Scorecard) scorecard = scorecard_new();
    add(scorecard, 1, "'private': true", "", NULL);
    add(scorecard, 2, "", "", NULL);
    add(scorecard, 3, "'private': true, 'duplicate_of': 'acme/vm#1'", "1", NULL);
    add(scorecard, 4, "'duplicate_of': 'acme/vm#1'", "2", NULL);
    json_auto_t *result = scorecard_result(scorecard);
    assert_share(result, "duplicates", "first", 1, 1);
}

static void test_suggestions(void)
{
    g_autoptr(Scorecard) scorecard = after_older_half(5);
    add(scorecard, 6, "'components': ['JIT'], 'assignees': ['jit'], 'author': 'jit'", "", "jit");
    add(scorecard, 7, "'components': ['gc'], 'assignees': ['gc'], 'author': 'jit'", "", "jit");
    add(scorecard, 8, "'components': ['jit'], 'bot_components': ['jit']", "", "jit");
    add(scorecard, 9, "'components': ['vm']", "", NULL);
    add(scorecard, 10, "", "", "jit");
    add(scorecard, 11, "'kind': 'build', 'components': ['jit']", "", "jit");
    json_auto_t *result = scorecard_result(scorecard);
    assert_share(result, "components", "spoke", 4, 5);
    assert_share(result, "components", "right", 1, 2);
    assert_share(result, "components", "first", 1, 3);
    assert_share(result, "components", "top", 2, 3);
    assert_share(result, "assignees", "right", 1, 2);
    assert_share(result, "assignees_not_self", "right", 0, 1);
    g_assert_true(json_is_null(json_object_get(figure(result, "components", "first"), "share")));
    g_autofree char *text = evaluation_to_text(result);
    g_assert_true(g_str_has_prefix(text, "There is too little data: the history has 10 issues"));
}

static void test_calibration_and_text(void)
{
    g_autoptr(Scorecard) scorecard = after_older_half(40);
    for (int i = 0; i < 40; i++)
        add(scorecard, 41 + i, i % 2 ? "'components': ['jit']" : "'components': ['gc']", "", "jit");
    json_auto_t *result = scorecard_result(scorecard);
    const json_t *calibration = figure(result, "components", "calibration");
    json_auto_t *bin = json_pack("{sf sf si sf sf}", "from", 0.7, "to", 0.8, "count", 40,
                                 "predicted", 0.75, "observed", 0.5);
    g_assert_true(json_equal(json_array_get(json_object_get(calibration, "bins"), 7), bin));
    g_assert_cmpfloat(json_real_value(json_object_get(calibration, "error")), ==, 0.25);
    g_autofree char *text = evaluation_to_text(result);
    g_assert_true(
        g_regex_match_simple("Components +100% +50% of 40 +50% of 40 +100% in the top 3\n"
                             " +Assignees +100% +Nothing to check against: none is assigned",
                             text, 0, 0));
}

static void test_projects_apart(void)
{
    g_autoptr(Scorecard) scorecard = scorecard_new();
    for (int i = 1; i <= 4; i++)
        add(scorecard, 100 + i, "'project': 'acme/old'", i > 1 ? "101!" : "", NULL);
    for (int i = 1; i <= 10; i++)
        add(scorecard, i, i == 9 ? "'duplicate_of': 'acme/vm#1'" : "", i > 8 ? "1!" : "", NULL);
    json_auto_t *result = scorecard_result(scorecard);
    /* The old project's newer half is judged, and has no links to check against. */
    assert_share(result, "duplicates", "spoke", 4, 7);
    assert_share(result, "duplicates", "right", 1, 2);
}

static void test_switches(void)
{
    g_autoptr(Scorecard) scorecard = after_older_half(40);
    for (int i = 0; i < 40; i++)
        add(scorecard, 41 + i,
            i % 4 ? "'components': ['jit'], 'assignees': ['jit']"
                  : "'components': ['jit'], 'assignees': ['gc']",
            "", "jit");
    json_auto_t *result = scorecard_result(scorecard);
    g_autofree char *text = evaluation_to_text(result);
    g_assert_nonnull(strstr(text, "Comments: fit for `post = true` (people agreed with 87% of 80"));
    g_assert_nonnull(strstr(text, "Labels: fit for `label_above = 0.70`"));
    g_assert_nonnull(strstr(text, "Assigning: leave off (people agreed with 75% of 40"));
}

static void test_empty(void)
{
    g_autoptr(Scorecard) scorecard = scorecard_new();
    json_auto_t *result = scorecard_result(scorecard);
    g_assert_true(
        json_is_false(json_object_get(json_object_get(result, "overall"), "enough_data")));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/scorecard/duplicates", test_duplicates);
    g_test_add_func("/scorecard/private-original", test_private_original);
    g_test_add_func("/scorecard/suggestions", test_suggestions);
    g_test_add_func("/scorecard/calibration-and-text", test_calibration_and_text);
    g_test_add_func("/scorecard/projects-apart", test_projects_apart);
    g_test_add_func("/scorecard/switches", test_switches);
    g_test_add_func("/scorecard/empty", test_empty);
    return g_test_run();
}
