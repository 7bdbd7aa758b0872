/* What fixes, changed code and forms say of components and assignees. */
#include "match/facts/form.h"
#include "model/text.h"
#include "world.h"

static const struct {
    const char *component, *developer, *folder, *title;
} areas[] = {
    {"comp:gc", "heap-dev", "collector", "Objects are lost"},
    {"comp:jit", "jit-dev", "optimiser", "The result is wrong"},
    {"comp:net", "net-dev", "sockets", "A connection hangs"},
};

static Report *change_by(World *world, const char *author, const char *folder, const char *stem)
{
    Report *change = world_report(world, "Mend it");
    change->kind = REPORT_CHANGE;
    g_free(change->author);
    change->author = g_strdup(author);
    g_ptr_array_add(change->files, g_strdup_printf("src/%s/%s.c", folder, stem));
    return change;
}

static void close_by(Report *issue, const Report *change)
{
    issue->fixed_by = g_strdup(change->id);
    issue->closed_at = change->created_at;
    issue->resolution = RESOLVED_FIXED;
}

/* Labelled issues that nobody is assigned. Half are learned before the change that fixed them. */
static void learn_fixes(World *world, guint count)
{
    for (guint i = 0; i < count; i++) {
        guint area = i % G_N_ELEMENTS(areas);
        g_autofree char *stem = g_strdup_printf("part%u", i);
        Report *issue = world_report(world, areas[area].title);
        Report *change = change_by(world, areas[area].developer, areas[area].folder, stem);
        names_add(issue->components, areas[area].component);
        close_by(issue, change);
        world_learn(world, i % 2 ? issue : change);
        world_learn(world, i % 2 ? change : issue);
    }
}

static const Suggestion *first_of(const GPtrArray *suggestions, const char *name)
{
    g_assert_cmpuint(suggestions->len, >, 0);
    const Suggestion *first = suggestions->pdata[0];
    g_assert_cmpstr(first->name, ==, name);
    return first;
}

TEST(whoever_fixes_such_issues_is_suggested)
{
    learn_fixes(world, 36);
    g_autoptr(Triage) triage = world_triage(world, world_report(world, areas[1].title));
    const Suggestion *first = first_of(triage->assignees, "jit-dev");
    g_assert_true(first->shown);
    g_assert_true(g_str_has_prefix(first->reasons->pdata[0], "fixed "));
}

TEST(the_fixer_outranks_the_assignee_until_the_issue_is_reopened)
{
    learn_fixes(world, 36);
    Report *issue = world_report(world, "It stops");
    add_crash(issue->signatures, "Ledger::seal_entries");
    names_add(issue->assignees, "net-dev");
    Report *change = change_by(world, "jit-dev", "optimiser", "hoisting");
    g_autoptr(Report) open = report_copy(issue);
    close_by(issue, change);
    world_learn(world, issue);
    world_learn(world, change);

    Report *again = world_report(world, "Crash at night");
    add_crash(again->signatures, "Ledger::seal_entries");
    g_autoptr(Triage) fixed = world_triage(world, again);
    g_autofree char *reason = g_strdup_printf("fixed the same failure in %s", issue->id);
    assert_reason(first_of(fixed->assignees, "jit-dev")->reasons, reason);

    world_edit(world, issue, open);
    g_autoptr(Triage) reopened = world_triage(world, again);
    first_of(reopened->assignees, "net-dev");
}

TEST(a_crash_in_code_with_no_report_finds_its_area)
{
    learn_fixes(world, 36);
    Report *change = change_by(world, "heap-dev", "collector", "remembered_set");
    world_learn(world, change);
    Report *report = world_report(world, "Crash at night");
    add_crash(report->signatures, "RememberedSet::scan");
    g_autoptr(Triage) triage = world_triage(world, report);
    first_of(triage->components, "comp:gc");
    g_autofree char *reason = g_strdup_printf("changed a file of this failure in %s", change->id);
    assert_reason(first_of(triage->assignees, "heap-dev")->reasons, reason);
}

TEST(a_project_learns_that_a_subsystem_is_not_to_blame)
{
    learn_fixes(world, 36);
    for (guint i = 0; i <= 48; i++) {
        g_autofree char *function = g_strdup_printf("walk_%u", i);
        Report *report = world_report(world, "Crash at night");
        add_crash(report->signatures, function)->subsystem = g_strdup("gc");
        g_autoptr(Triage) triage = world_triage(world, report);
        const Suggestion *named = suggestion_of(triage->components, "comp:gc");
        if (i == 0)
            g_assert_true(first_of(triage->components, "comp:gc")->unmeasured);
        if (i == 48) {
            g_assert_false(first_of(triage->components, "comp:jit")->unmeasured);
            g_assert_cmpfloat(named ? named->probability : 0, <, 0.15);
        }
        names_add(report->components, "comp:jit");
        world_learn(world, report);
    }
}

TEST(a_filled_component_field_is_evidence)
{
    learn_fixes(world, 36);
    Report *report = world_report(world, "Crash at night");
    g_free(report->body);
    report->body = g_strdup("### Component\n\n- [ ] GC\n- [x] JIT\n- [ ] Net\n");
    g_autoptr(Triage) triage = world_triage(world, report);
    assert_reason(first_of(triage->components, "comp:jit")->reasons, "the reporter chose it");
}

static void test_forms(void)
{
    static const char *const cases[][3] = {
        {"### Describe the bug\r\n\r\nIt hangs\r\n\r\n### Logs\r\n\r\n_No response_", "It hangs\n"},
        {"<!-- Say which\ncomponent: GC -->\n**Steps**\nRun it", "Run it\n"},
        {"## Which area?\n\nGarbage collector\n", "Garbage collector\n", "Garbage collector"},
        {"### Component\n\n_No response_\n\n### Steps\nRun it", "Run it\n"},
        {"### Component version\n1.2\n", "1.2\n"},
        {"**Component:** JIT\n", "**Component:** JIT\n", "JIT"},
        {"- [ ] I searched\n- [x] It is new\n", "- [x] It is new\n"},
        {"# SIGSEGV at 0\n```\n## kept\n```\n<!-- open", "# SIGSEGV at 0\n```\n## kept\n```\n"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Form) form = form_read(cases[i][0]);
        g_assert_cmpstr(form.written, ==, cases[i][1]);
        g_assert_cmpstr(form.component, ==, cases[i][2]);
    }
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    world_test("/fixes/fixer", whoever_fixes_such_issues_is_suggested);
    world_test("/fixes/same-failure", the_fixer_outranks_the_assignee_until_the_issue_is_reopened);
    world_test("/fixes/new-code", a_crash_in_code_with_no_report_finds_its_area);
    world_test("/fixes/subsystem", a_project_learns_that_a_subsystem_is_not_to_blame);
    world_test("/fixes/field", a_filled_component_field_is_evidence);
    g_test_add_func("/fixes/forms", test_forms);
    return g_test_run();
}
