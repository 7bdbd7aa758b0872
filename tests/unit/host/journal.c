#include "store/journal.h"

#include <string.h>

typedef struct {
    GString *text;
    int left;
} Reading;

/* `facts` holds words of the form SLOT:TIME:PAYLOAD. A payload that starts with '-' is private. */
static void record(Store *store, const char *id, const char *facts)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)fact_free);
    g_auto(GStrv) words = g_strsplit(facts, " ", 0);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, ":", 3);
        Fact fact = {g_strdup(id), g_strdup(parts[0]), g_ascii_strtoll(parts[1], NULL, 10),
                     *parts[2] == '-', g_bytes_new(parts[2], strlen(parts[2]) + 1)};
        g_ptr_array_add(list, g_memdup2(&fact, sizeof fact));
    }
    journal_record(store, id, *id, list, FALSE);
}

static gboolean note(const Fact *fact, G_GNUC_UNUSED gboolean rehearse, void *context)
{
    Reading *reading = context;
    if (fact->payload)
        g_string_append_printf(reading->text, "%s ",
                               (const char *)g_bytes_get_data(fact->payload, NULL));
    else
        g_string_append_printf(reading->text, "no-%s-%s ", fact->subject, fact->slot);
    return --reading->left > 0;
}

/* The order must not depend on how often the reader pauses. */
static void assert_order(Store *store, Audience audience, const char *expected)
{
    for (int step = 1; step <= 100; step *= 10) {
        g_autoptr(GString) text = g_string_new(NULL);
        JournalPlace place = journal_start(store, audience);
        while (!journal_read(store, audience, &place, note, &(Reading){text, step}))
            g_assert_true(store_check(store, NULL));
        g_assert_cmpstr(g_strchomp(text->str), ==, expected);
    }
}

static void test_only_changes_are_appended(void)
{
    g_autoptr(Store) store = store_open(NULL, STORE_WRITE, NULL);
    record(store, "a", "filed:1:first note:2:remark");
    record(store, "a", "filed:1:first note:2:remark");
    assert_order(store, AUDIENCE_PUBLIC, "first remark");
    record(store, "a", "filed:1:edited");
    record(store, "a", "");
    assert_order(store, AUDIENCE_PUBLIC, "first remark no-a-note edited no-a-filed");
}

static void test_settling_sorts_by_time_and_drops_the_replaced(void)
{
    g_autoptr(Store) store = store_open(NULL, STORE_WRITE, NULL);
    record(store, "c", "filed:5:c note:9:stale");
    record(store, "b", "filed:5:b");
    record(store, "a", "filed:1:a note:7:a-note");
    record(store, "c", "filed:5:c note:9:fresh");
    gint64 epoch = journal_start(store, AUDIENCE_PUBLIC).epoch;
    journal_reorder(store, AUDIENCE_PUBLIC);
    g_assert_cmpint(journal_start(store, AUDIENCE_PUBLIC).epoch, !=, epoch);
    record(store, "d", "filed:2:late");
    record(store, "b", "filed:5:b-edited");
    assert_order(store, AUDIENCE_PUBLIC, "a b c a-note fresh late b-edited");
}

static void test_private_facts_change_nothing_public(void)
{
    g_autoptr(Store) store = store_open(NULL, STORE_WRITE, NULL);
    record(store, "b", "filed:5:b");
    g_assert_false(journal_has_private_facts(store));
    record(store, "a", "filed:1:a note:3:-hidden");
    record(store, "b", "filed:5:b-edited");
    g_assert_true(journal_has_private_facts(store));
    gint64 epoch = journal_start(store, AUDIENCE_PUBLIC).epoch;
    journal_reorder(store, AUDIENCE_PRIVATE);
    g_assert_cmpint(journal_start(store, AUDIENCE_PUBLIC).epoch, ==, epoch);
    assert_order(store, AUDIENCE_PUBLIC, "b a b-edited");
    assert_order(store, AUDIENCE_PRIVATE, "a -hidden b-edited");
}

static void test_a_rollback_leaves_no_fact(void)
{
    g_autoptr(Store) store = store_open(NULL, STORE_WRITE, NULL);
    store_begin(store);
    record(store, "a", "filed:1:lost");
    guint64 mark = journal_mark(store, 1);
    store_run(store, "INSERT INTO notes VALUES (NULL, NULL)", "");
    g_assert_false(store_commit(store, NULL));
    record(store, "a", "filed:1:kept");
    assert_order(store, AUDIENCE_PUBLIC, "kept");
    g_assert_cmpuint(journal_mark(store, 1), !=, mark);
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/journal/changes", test_only_changes_are_appended);
    g_test_add_func("/journal/settling", test_settling_sorts_by_time_and_drops_the_replaced);
    g_test_add_func("/journal/private", test_private_facts_change_nothing_public);
    g_test_add_func("/journal/rollback", test_a_rollback_leaves_no_fact);
    return g_test_run();
}
