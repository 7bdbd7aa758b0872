#include "match/remarks/statements.h"

#include <string.h>

#include "store/history_file.h"

enum { FILED = 1000000, HOUR = 3600 };

/* Comments are parted by "||", and come an hour apart. */
static Report *report_with(const char *comments)
{
    Report *report = report_new();
    report->id = g_strdup("acme/vm#50");
    report->project = g_strdup("acme/vm");
    report->author = g_strdup("reporter");
    report->created_at = FILED;
    g_auto(GStrv) bodies = g_strsplit(comments, "||", -1);
    for (guint i = 0; bodies[i]; i++) {
        Piece *piece = piece_new();
        piece->id = g_strdup_printf("%u", i);
        piece->author = g_strdup("triager");
        piece->created_at = FILED + HOUR * (i + 1);
        piece->body = g_strdup(bodies[i]);
        report_put_piece(report, piece);
    }
    return report;
}

static Piece *comment(const Report *report, guint index)
{
    return report->pieces->pdata[index];
}

/* "=12@1" is a duplicate of #12 as of the first hour, and "!12@2p" a private denial. */
static void expect(const Report *report, const char *expected)
{
    g_autoptr(GPtrArray) statements = statements_of_report(report);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        g_string_append_printf(
            text, "%s%c%s@%d%s", i ? " " : "", statement->kind == STATEMENT_DUPLICATE ? '=' : '!',
            strchr(statement->target, '#') + 1, (int)(statement->time - FILED) / HOUR,
            statement->private ? "p" : "");
    }
    if (!g_str_equal(text->str, expected)) {
        g_test_message("\"%s\" gave \"%s\", not \"%s\"", comment(report, 0)->body, text->str,
                       expected);
        g_test_fail();
    }
}

static void expect_of_each(const char *const *comments, const char *expected)
{
    for (; *comments; comments++) {
        g_autoptr(Report) report = report_with(*comments);
        expect(report, expected);
    }
}

#define EXPECT(expected, ...) expect_of_each((const char *[]){__VA_ARGS__, NULL}, expected)

static void test_spellings(void)
{
    EXPECT("=12@1", "Dup of #12", "dupe of #12.", "Duplicate of: #12", "Dup #12", "Dup. of #12",
           "/duplicate #12", "**Duplicate** of [#12](https://github.com/acme/vm/issues/12)",
           "Thanks! I think it's a dup of issue #12, which has a patch.", "This duplicates #12",
           "Looks like the same crash as #12.", "Same as #12", "Closing in favour of #12",
           "Marking as a duplicate of\r\nhttps://github.com/acme/vm/issues/12", "Duping to #12",
           "Closing as a duplicate (see #12).", "#50 is a duplicate of #12",
           "Probably a dup of #12, so I'm closing it.", "Dup of #12. Could you try a nightly?",
           "The trace is the one in #12. Closing as a duplicate.",
           "Dup of #12, reopen if you disagree", "Dup of #12, #13 has the fix");
    EXPECT("=12@1 =13@1", "Dup of #12 and #13.");
}

static void test_direction(void)
{
    EXPECT("=12@1", "#12 is a duplicate of this one", "Closed #12 as a dup of this.",
           "*** Bug 12 has been marked as a duplicate of this bug. ***", "#12 is a dup of #50",
           "#12 and this issue are the same");
    EXPECT("", "#12 is a duplicate of #13", "See #12, which was closed as a dup of #13",
           "Note: #12 is a duplicated issue of #13, which has a patch");
}

static void test_questions_and_hedges(void)
{
    EXPECT("", "Dup of #12?", "Maybe related to #12", "Possibly a duplicate of #12.",
           "Is this the same as #12", "This might be a dupe of #12", "Probably a dup of #12.",
           "Dup of #12 or #13", "If this is a dup of #12, we should be closing it.",
           "A dup of #12, but I'm not sure.", "Is this different from #12?",
           "Dup of #12?||Closing, as it no longer happens.");
}

static void test_other_uses_of_the_words(void)
{
    EXPECT("", "I can duplicate this with the test in #12", "#12 removes the duplicate symbols",
           "Same as #12 but for the interpreter", "Dup of #12?||I can't duplicate.",
           "Dup of #12?||I cannot duplicate it", "I filed a separate issue, #12",
           "The fix is the same as #12", "#12 and #13 look close.||Closing as a duplicate.");
}

static void test_quotations_and_code(void)
{
    EXPECT("", "> Dup of #12\n\nWhy?", "```\nDup of #12\n```", "Write `Dup of #12` to close it",
           "~~Dup of #12~~", "Log:\n\n    dup of #12", "{quote}\nDup of #12\n{quote}");
}

static void test_verdict_in_a_later_comment(void)
{
    EXPECT("=12@2", "Dup of #12?\n\n@jit-dev fyi||Looks like a likely dup, closing.",
           "Could be the same as #12||Yes, it is.", "See #12||Closing as a duplicate.",
           "Dup of #12?||Yes, it’s a duplicate. The fix is #13.");
    EXPECT("", "See #12||One||Two||Three||Closing as a duplicate.", "See #12||Yes");
}

static void test_denials(void)
{
    EXPECT("!12@1", "Not a dup of #12", "This isn't the same bug as #12.", "Unrelated to #12",
           "I don't think this is a duplicate of #12", "#12 is a different problem",
           "This is different from #12", "#12 is not a duplicate of this");
    EXPECT("!12@2", "Dup of #12?||No, that is a different bug.", "Dup of #12?||Nope.",
           "Dup of #12?||Not a duplicate.||Closing as a duplicate.");
    EXPECT("=12@1 !12@2", "Dup of #12||Reopening: this is not a duplicate.");
    EXPECT("!12@1 =13@1", "Not a dup of #12. It is a dup of #13.");
}

static void test_closing(void)
{
    g_autoptr(Report) report = report_with("The trace is like #12||Thanks");
    report->closed_at = FILED + 5 * HOUR;
    expect(report, "");
    report->resolution = RESOLVED_DUPLICATE;
    expect(report, "=12@5");
    report->closed_at = FILED + HOUR - 5;
    expect(report, "=12@1");
    report->closed_at = FILED + 5;
    expect(report, "");

    g_autoptr(Report) probable = report_with("Probably a dup of #12");
    probable->closed_at = FILED + HOUR + 5;
    expect(probable, "=12@1");
    probable->closed_at = FILED + 9 * HOUR;
    expect(probable, "");
}

static void test_who_may_speak(void)
{
    g_autoptr(Report) report = report_with("Dup of #12||Closing as a duplicate");
    comment(report, 0)->role = ROLE_NONE;
    comment(report, 1)->role = ROLE_WRITE;
    expect(report, "=12@2");
    comment(report, 1)->role = ROLE_NONE;
    expect(report, "");
    g_free(report->author);
    report->author = g_strdup("Triager");
    expect(report, "=12@1");
    comment(report, 0)->bot = TRUE;
    expect(report, "");

    g_assert_true(is_bot_name("github-actions[bot]") && is_bot_name("release-bot"));
    g_assert_false(is_bot_name("abbot") || is_bot_name("botanist") || is_bot_name(NULL));
}

static void test_private_comments(void)
{
    g_autoptr(Report) report = report_with("Dup of #12?||Dup of #13?||Closing as a duplicate");
    comment(report, 1)->private = TRUE;
    expect(report, "=12@3 =13@3p");
}

static void test_recall_on_a_real_history(void)
{
    g_autofree char *path =
        g_test_build_filename(G_TEST_DIST, "../shared/corpus/history/rust.jsonl.gz", NULL);
    g_autoptr(HistoryFile) file = history_file_open(path, NULL);
    if (!file) {
        g_test_skip("the reference corpus is absent");
        return;
    }
    guint links = 0, recovered = 0, number;
    for (GString *next; (next = history_file_next_line(file, &number, NULL));) {
        g_autoptr(GString) line = next;
        if (!strstr(line->str, "\"duplicate_of\""))
            continue;
        g_autoptr(Report) report = history_file_parse(file, line, number, NULL);
        g_autofree char *target = g_steal_pointer(&report->duplicate_of);
        g_autoptr(GPtrArray) statements = statements_of_report(report);
        gboolean found = FALSE;
        for (guint i = 0; i < statements->len; i++) {
            const Statement *statement = statements->pdata[i];
            if (g_str_equal(statement->target, target))
                found = statement->kind == STATEMENT_DUPLICATE;
        }
        links++;
        recovered += found;
    }
    g_test_message("%u of %u links recovered", recovered, links);
    g_assert_cmpuint(links, >, 0);
    g_assert_cmpfloat(recovered, >=, 0.9 * links);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/statements/spellings", test_spellings);
    g_test_add_func("/statements/direction", test_direction);
    g_test_add_func("/statements/questions-and-hedges", test_questions_and_hedges);
    g_test_add_func("/statements/other-uses-of-the-words", test_other_uses_of_the_words);
    g_test_add_func("/statements/quotations-and-code", test_quotations_and_code);
    g_test_add_func("/statements/verdict-in-a-later-comment", test_verdict_in_a_later_comment);
    g_test_add_func("/statements/denials", test_denials);
    g_test_add_func("/statements/closing", test_closing);
    g_test_add_func("/statements/who-may-speak", test_who_may_speak);
    g_test_add_func("/statements/private-comments", test_private_comments);
    g_test_add_func("/statements/recall-on-a-real-history", test_recall_on_a_real_history);
    return g_test_run();
}
