/* The matcher's state is a function of its facts: edits, withdrawals and snapshots. */
#include <string.h>

#include "match/index/retrieve.h"
#include "model/text.h"
#include "world.h"

static GBytes *snapshot_of(Matcher *matcher)
{
    GByteArray *bytes = g_byte_array_new();
    g_autoptr(GPtrArray) parts = matcher_save(matcher);
    for (guint i = 0; i < parts->len; i++)
        g_byte_array_append(bytes, g_bytes_get_data(parts->pdata[i], NULL),
                            g_bytes_get_size(parts->pdata[i]));
    return g_byte_array_free_to_bytes(bytes);
}

static gboolean take_bytes(void *bytes, gsize length, void *context)
{
    const guint8 **next = context;
    memcpy(bytes, *next, length);
    *next += length;
    return TRUE;
}

static Matcher *load(Weights *weights, GBytes *snapshot, GError **error)
{
    const guint8 *next = g_bytes_get_data(snapshot, NULL);
    return matcher_load(weights, g_bytes_get_size(snapshot), take_bytes, (void *)&next, error);
}

static void restart(World *world)
{
    g_autoptr(GBytes) snapshot = snapshot_of(world->matcher);
    matcher_free(world->matcher);
    world->matcher = load(world->weights, snapshot, NULL);
    g_assert_nonnull(world->matcher);
}

static Report *any_report(World *world)
{
    return world->reports->pdata[g_rand_int_range(world->random, 0, (int)world->reports->len)];
}

static void change_at_random(World *world, Report *report)
{
    g_autofree char *function = g_strdup_printf("step_%d", g_rand_int_range(world->random, 0, 20));
    switch (g_rand_int_range(world->random, 0, 6)) {
    case 0:
        g_free(report->duplicate_of);
        report->duplicate_of = report->duplicate_of ? NULL : g_strdup(any_report(world)->id);
        break;
    case 1:
        add_crash(add_comment(report, "sheriff", "seen again")->signatures, function);
        break;
    case 2:
        add_crash(report->signatures, function);
        break;
    case 3:
        g_ptr_array_set_size(report->pieces, 0);
        g_ptr_array_set_size(report->assignees, 0);
        break;
    case 4:
        names_add(report->components, function);
        break;
    default:
        report->closed_at = report->closed_at ? 0 : world->now;
    }
}

static void take_random_step(World *world)
{
    world_fill(world, 1);
    Report *report = any_report(world);
    g_autoptr(Report) before = report_copy(report);
    change_at_random(world, report);
    world_edit(world, before, report);
}

TEST(restarts_and_questions_change_nothing)
{
    World other = {0};
    world_set_up(&other, NULL);
    g_autoptr(Project) project = project_new(PROJECT);
    names_add(project->opted_out, "jit-dev");
    world_describe(world, project);
    world_describe(&other, project);
    for (guint step = 0; step < 150; step++) {
        take_random_step(world);
        take_random_step(&other);
        triage_free(world_triage(&other, other.reports->pdata[step / 2]));
        if (step % 37 == 0)
            restart(&other);
    }
    g_autoptr(GBytes) steady = snapshot_of(world->matcher);
    g_autoptr(GBytes) disturbed = snapshot_of(other.matcher);
    g_assert_true(g_bytes_equal(steady, disturbed));
    g_autofree char *expected = world_answer(world, world_routine_report(world));
    g_autofree char *answer = world_answer(&other, world_routine_report(&other));
    g_assert_cmpstr(answer, ==, expected);
    world_tear_down(&other, NULL);
}

TEST(deleting_everything_leaves_nothing)
{
    for (guint step = 0; step < 150; step++)
        take_random_step(world);
    for (guint i = 0; i < world->reports->len; i++)
        world_edit(world, world->reports->pdata[i], NULL);
    Matcher *matcher = world->matcher;
    g_assert_cmpuint(matcher->totals.texts, ==, 0);
    for (guint32 term = 0; term < matcher->terms->len; term++)
        g_assert_cmpuint(term_at(matcher, term)->holders, ==, 0);
    for (guint32 record = 0; record < matcher->records.records->len; record++)
        g_assert_cmpuint(group_size(matcher, record), ==, 1);
    g_autoptr(Triage) triage = world_triage(world, world_routine_report(world));
    g_assert_cmpuint(triage->matches->len + triage->components->len, ==, 0);
    g_assert_null(suggestion_of(triage->assignees, "heap-dev"));
}

TEST(a_fact_given_again_counts_once)
{
    world_fill(world, 40);
    Report *report = world_routine_report(world);
    g_autofree char *expected = NULL;
    g_autofree char *answer = NULL;
    /* The first round also renews each text's length, which the later ones find as it is. */
    for (guint round = 0; round < 3; round++) {
        for (guint i = 0; i < 40; i++)
            world_learn(world, world->reports->pdata[i]);
        if (round != 1)
            *(round ? &answer : &expected) = world_answer(world, report);
    }
    g_assert_cmpstr(answer, ==, expected);
}

TEST(an_edit_takes_effect)
{
    Report *first = world_report(world, "Dies");
    Report *second = world_report(world, "Stops");
    add_crash(first->signatures, "Heap::sweep");
    add_crash(second->signatures, "Heap::sweep");
    second->duplicate_of = g_strdup(first->id);
    world_learn(world, first);
    world_learn(world, second);
    Report *report = world_report(world, "Exit 139");
    add_crash(report->signatures, "Heap::sweep");

    g_autoptr(Report) linked = report_copy(second);
    g_clear_pointer(&second->duplicate_of, g_free);
    world_edit(world, linked, second);
    g_autoptr(Triage) split = world_triage(world, report);
    g_assert_cmpuint(split->matches->len, ==, 2);

    g_autoptr(Report) with_crash = report_copy(first);
    g_ptr_array_set_size(first->signatures, 0);
    world_edit(world, with_crash, first);
    g_autoptr(Triage) edited = world_triage(world, report);
    g_assert_null(match_of(edited, first));
    g_assert_cmpint(verdict_on(edited, second), ==, VERDICT_DUPLICATE);
}

TEST(a_later_statement_overrules_an_earlier)
{
    world_learn(world, world_report(world, "Dies"));
    Report *report = world_report(world, "Stops");
    add_comment(report, "gc-dev", "Duplicate of #1");
    world_learn(world, report);
    g_assert_cmpuint(group_size(world->matcher, 1), ==, 2);
    g_autoptr(Report) before = report_copy(report);
    add_comment(report, "gc-dev", "Sorry, this is not a duplicate of #1.");
    world_edit(world, before, report);
    g_assert_cmpuint(group_size(world->matcher, 1), ==, 1);
}

TEST(public_facts_owe_nothing_to_private_pieces)
{
    Report *report = world_routine_report(world);
    Piece *log = add_comment(report, "sheriff", "customer database");
    log->private = log->attachment = TRUE;
    log->created_at = 0;
    add_crash(log->signatures, "Secret::leak");
    add_comment(report, "sheriff", "the customer database is gone")->private = TRUE;
    add_comment(report, "sheriff", "which database?");
    g_autoptr(GPtrArray) all = facts_of_report(report);
    report_remove_private_pieces(report);
    g_autoptr(GPtrArray) public = facts_of_report(report);
    guint compared = 0;
    for (guint i = 0; i < all->len; i++) {
        const Fact *fact = all->pdata[i];
        if (!fact->private)
            g_assert_true(
                g_bytes_equal(fact->payload, ((Fact *)public->pdata[compared++])->payload));
    }
    g_assert_cmpuint(compared, ==, public->len);
}

TEST(a_rare_term_is_found_behind_common_ones)
{
    world->matcher->totals.posting_depth = 16;
    world->matcher->totals.scan_budget = 24;
    Report *old = world_report(world, "Nightly run fails in zanzibar");
    world_learn(world, old);
    for (guint i = 0; i < 100; i++)
        world_learn(world, world_report(world, "Nightly run fails again"));
    g_autoptr(Triage) triage =
        world_triage(world, world_report(world, "zanzibar: nightly run fails"));
    g_assert_nonnull(match_of(triage, old));
}

TEST(a_foreign_or_short_snapshot_is_refused)
{
    world_fill(world, 3);
    g_autoptr(GBytes) snapshot = snapshot_of(world->matcher);
    g_autoptr(Weights) blank = weights_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(load(blank, snapshot, &error));
    g_assert_nonnull(strstr(error->message, "other weights"));
    for (gsize length = 0; length < g_bytes_get_size(snapshot); length += 997) {
        g_autoptr(GBytes) part = g_bytes_new_from_bytes(snapshot, 0, length);
        g_assert_null(load(world->weights, part, NULL));
    }
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    world_test("/facts/restarts", restarts_and_questions_change_nothing);
    world_test("/facts/deletion", deleting_everything_leaves_nothing);
    world_test("/facts/again", a_fact_given_again_counts_once);
    world_test("/facts/edit", an_edit_takes_effect);
    world_test("/facts/statements", a_later_statement_overrules_an_earlier);
    world_test("/facts/privacy", public_facts_owe_nothing_to_private_pieces);
    world_test("/facts/limits", a_rare_term_is_found_behind_common_ones);
    world_test("/facts/snapshot", a_foreign_or_short_snapshot_is_refused);
    return g_test_run();
}
