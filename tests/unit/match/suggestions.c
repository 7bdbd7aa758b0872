/* Which components and people are suggested. */
#include "model/text.h"
#include "model/timestamp.h"
#include "world.h"

static const Suggestion *first_shown(const GPtrArray *suggestions)
{
    const Suggestion *first = suggestions->len ? suggestions->pdata[0] : NULL;
    return first && first->shown ? first : NULL;
}

/* Fills the history so that the next routine report is about the heap. */
static Report *heap_report_after(World *world, guint rounds)
{
    world_fill(world, 3 * rounds);
    return world_routine_report(world);
}

TEST(a_projects_habits_are_learned)
{
    g_autoptr(Triage) triage = world_triage(world, heap_report_after(world, 30));
    g_assert_cmpstr(first_shown(triage->components)->name, ==, "comp:heap");
    g_assert_cmpstr(first_shown(triage->assignees)->name, ==, "heap-dev");
    g_assert_cmpuint(first_shown(triage->components)->reasons->len, >, 0);
    g_assert_cmpuint(first_shown(triage->assignees)->reasons->len, >, 0);
}

TEST(a_tiny_project_gets_silence)
{
    g_autoptr(Triage) triage = world_triage(world, heap_report_after(world, 3));
    g_assert_null(first_shown(triage->components));
    g_assert_null(first_shown(triage->assignees));
}

TEST(the_bots_own_actions_teach_nothing)
{
    for (guint i = 0; i < 30; i++) {
        Report *report = world_routine_report(world);
        names_add(report->bot_components, report->components->pdata[0]);
        names_add(report->bot_assignees, report->assignees->pdata[0]);
        world_learn(world, report);
    }
    g_autoptr(Triage) triage = world_triage(world, world_routine_report(world));
    g_assert_cmpuint(triage->components->len + triage->assignees->len, ==, 0);
}

TEST(retired_labels_and_people_who_opted_out_are_left_out)
{
    Report *report = heap_report_after(world, 20);
    g_autoptr(Project) project = project_new(PROJECT);
    names_add(project->opted_out, "Heap-Dev");
    names_add(project->retired_labels, "comp:heap");
    names_add(project->labels, "comp:heap");
    names_add(project->labels, "comp:jit");
    world_describe(world, project);
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_null(suggestion_of(triage->assignees, "heap-dev"));
    g_assert_cmpuint(triage->components->len, ==, 1);
    g_assert_nonnull(suggestion_of(triage->components, "comp:jit"));
}

TEST(bots_and_inactive_people_are_left_out)
{
    world_fill(world, 30);
    world->now += 365 * SECONDS_PER_DAY;
    for (guint i = 0; i < 30; i++) {
        Report *report = world_routine_report(world);
        if (i % 3 == 0) {
            g_ptr_array_set_size(report->assignees, 0);
            names_add(report->assignees, "fixer[bot]");
        }
        world_learn(world, report);
    }
    g_autoptr(Triage) triage = world_triage(world, world_routine_report(world));
    g_assert_nonnull(suggestion_of(triage->assignees, "jit-dev"));
    g_assert_null(suggestion_of(triage->assignees, "heap-dev"));
    g_assert_null(suggestion_of(triage->assignees, "fixer[bot]"));
}

TEST(that_reporters_take_their_own_is_no_news)
{
    Report *report = NULL;
    for (guint i = 0; i <= 60; i++) {
        report = world_routine_report(world);
        g_free(report->author);
        report->author = g_strdup(report->assignees->pdata[0]);
        if (i < 60)
            world_learn(world, report);
    }
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_true(triage->assignees->pdata[0] == suggestion_of(triage->assignees, "heap-dev"));
    g_assert_null(first_shown(triage->assignees));
}

TEST(a_mention_is_read_in_either_markup)
{
    Report *report = heap_report_after(world, 20);
    const char *mentions[] = {"@jit-dev, a look?", "[~jit-dev], a look?"};
    for (gsize i = 0; i < G_N_ELEMENTS(mentions); i++) {
        g_free(report->body);
        report->body = g_strdup(mentions[i]);
        g_autoptr(Triage) triage = world_triage(world, report);
        const GPtrArray *reasons = suggestion_of(triage->assignees, "jit-dev")->reasons;
        g_assert_cmpstr(reasons->pdata[reasons->len - 1], ==, "the report names them");
    }
}

static void learn_change(World *world, const char *author, guint other_files)
{
    Report *change = world_report(world, "Update the card table");
    change->kind = REPORT_CHANGE;
    g_free(change->author);
    change->author = g_strdup(author);
    names_add(change->files, "runtime/gc/cardTable.cpp");
    for (guint i = 0; i < other_files; i++)
        g_ptr_array_add(change->files, g_strdup_printf("runtime/%u.cpp", i));
    world_learn(world, change);
}

static Report *card_table_crash(World *world)
{
    Report *report = world_report(world, "Crash in the card table");
    add_crash(report->signatures, "CardTable::dirty")->file = g_strdup("cardTable.cpp");
    return report;
}

TEST(a_small_change_outweighs_a_sweep)
{
    learn_change(world, "gc-dev", 0);
    learn_change(world, "licence-sweeper", 400);
    g_autoptr(Triage) triage = world_triage(world, card_table_crash(world));
    const Suggestion *first = triage->assignees->pdata[0];
    g_assert_cmpstr(first->name, ==, "gc-dev");
    assert_reason(first->reasons, "changed a file of this failure in acme/vm#1");
}

TEST(owner_rules_need_no_history)
{
    g_autoptr(Project) project = project_new(PROJECT);
    OwnerRule *rule = project_add_owner_rule(project);
    names_add(rule->patterns, "CardTable::*");
    names_add(rule->components, "comp:gc");
    names_add(rule->people, "retired-dev");
    names_add(rule->people, "gc-dev");
    names_add(project->opted_out, "retired-dev");
    world_describe(world, project);
    g_autoptr(Triage) triage = world_triage(world, card_table_crash(world));
    g_assert_cmpstr(first_shown(triage->components)->name, ==, "comp:gc");
    g_assert_cmpstr(first_shown(triage->assignees)->name, ==, "gc-dev");
    assert_reason(first_shown(triage->assignees)->reasons,
                  "owns `CardTable::dirty` by the project's rules");
}

TEST(codeowners_needs_a_path)
{
    g_autoptr(Project) project = project_new(PROJECT);
    project->codeowners = g_strdup("* @lead\n/runtime/gc/ @gc-owner\n");
    world_describe(world, project);
    Report *report = card_table_crash(world);
    g_autoptr(Triage) pathless = world_triage(world, report);
    g_assert_null(first_shown(pathless->assignees));

    report->body = g_strdup("at C:\\build\\runtime\\gc\\cardTable.cpp:12");
    g_autoptr(Triage) from_text = world_triage(world, report);
    assert_reason(first_shown(from_text->assignees)->reasons,
                  "owns `runtime/gc/cardTable.cpp` in CODEOWNERS");

    learn_change(world, "gc-dev", 0);
    g_autoptr(Triage) from_change = world_triage(world, card_table_crash(world));
    g_assert_true(suggestion_of(from_change->assignees, "gc-owner")->shown);
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    world_test("/suggestions/habits", a_projects_habits_are_learned);
    world_test("/suggestions/tiny", a_tiny_project_gets_silence);
    world_test("/suggestions/own-actions", the_bots_own_actions_teach_nothing);
    world_test("/suggestions/retired", retired_labels_and_people_who_opted_out_are_left_out);
    world_test("/suggestions/inactive", bots_and_inactive_people_are_left_out);
    world_test("/suggestions/reporter", that_reporters_take_their_own_is_no_news);
    world_test("/suggestions/mentions", a_mention_is_read_in_either_markup);
    world_test("/suggestions/changes", a_small_change_outweighs_a_sweep);
    world_test("/suggestions/rules", owner_rules_need_no_history);
    world_test("/suggestions/codeowners", codeowners_needs_a_path);
    return g_test_run();
}
