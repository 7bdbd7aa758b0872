/* Which reports are called duplicates or related, and why. */
#include "model/text.h"
#include "world.h"

static Report *crash_report(World *world, const char *title, const char *function)
{
    Report *report = world_report(world, title);
    add_crash(report->signatures, function);
    return report;
}

static Report *learn_crash(World *world, const char *title, const char *function)
{
    Report *report = crash_report(world, title, function);
    world_learn(world, report);
    return report;
}

static Report *failed_build(World *world, const char *function)
{
    Report *build = world_report(world, "nightly");
    build->kind = REPORT_BUILD;
    Piece *console = add_comment(build, NULL, "");
    console->attachment = TRUE;
    console->created_at = 0;
    add_crash(console->signatures, function);
    return build;
}

TEST(a_specific_failure_is_a_duplicate_on_the_first_day)
{
    Report *first = learn_crash(world, "Server dies", "Heap::sweep");
    g_autoptr(Triage) triage = world_triage(world, crash_report(world, "Exit 139", "Heap::sweep"));
    g_assert_cmpint(verdict_on(triage, first), ==, VERDICT_DUPLICATE);
    assert_reason(match_of(triage, first)->reasons,
                  "same `SIGSEGV` in `Heap::sweep`, with the same top 2 frames");
}

TEST(an_assertion_may_move_a_few_lines)
{
    Report *reports[2];
    for (int i = 0; i < 2; i++) {
        reports[i] = world_report(world, i ? "Aborts" : "Stops");
        Signature *signature = add_crash(reports[i]->signatures, "Pool::resolve");
        g_strlcpy(signature->kind, "assert", sizeof "assert");
        signature->fingerprint[0] = (char)('a' + i);
        signature->file = g_strdup("pool.cpp");
        signature->line = 70 + 3 * i;
    }
    world_learn(world, reports[0]);
    g_autoptr(Triage) triage = world_triage(world, reports[1]);
    g_assert_cmpint(verdict_on(triage, reports[0]), ==, VERDICT_DUPLICATE);
    assert_reason(match_of(triage, reports[0])->reasons,
                  "same assertion at `pool.cpp:73` (line 70 there)");
}

TEST(a_generic_failure_is_never_enough)
{
    world_fill(world, 60);
    Report *reports[2];
    for (int i = 0; i < 2; i++) {
        reports[i] = world_report(world, "Job timed out waiting");
        reports[i]->body = g_strdup("Job timed out waiting after 600 seconds");
        Signature *signature = add_crash(reports[i]->signatures, "wait");
        g_ptr_array_set_size(signature->frames, 0);
        signature->generic = TRUE;
        signature->message = g_strdup(reports[i]->body);
    }
    world_learn(world, reports[0]);
    g_autoptr(Triage) triage = world_triage(world, reports[1]);
    g_assert_false(match_of(triage, reports[0])->same_failure);
    g_assert_cmpint(verdict_on(triage, reports[0]), !=, VERDICT_DUPLICATE);
}

TEST(an_idle_thread_is_no_failure)
{
    Report *reports[2];
    for (int i = 0; i < 2; i++) {
        reports[i] = crash_report(world, i ? "Hangs" : "Stalls", i ? "Jit::emit" : "Heap::sweep");
        g_clear_pointer(&add_crash(reports[i]->signatures, "Thread::join")->kind, g_free);
    }
    world_learn(world, reports[0]);
    g_autoptr(Triage) triage = world_triage(world, reports[1]);
    g_assert_cmpint(verdict_on(triage, reports[0]), ==, VERDICT_NONE);
}

static Report *deep_crash(World *world, const char *title)
{
    Report *report = crash_report(world, title, "Heap::sweep");
    GPtrArray *frames = ((Signature *)report->signatures->pdata[0])->frames;
    while (frames->len < 5)
        g_ptr_array_add(frames, g_strdup_printf("caller_%u", frames->len));
    return report;
}

TEST(a_stack_needs_no_header)
{
    Report *first = deep_crash(world, "Server dies");
    world_learn(world, first);
    Report *report = deep_crash(world, "Exit 139");
    Signature *headless = report->signatures->pdata[0];
    g_clear_pointer(&headless->kind, g_free);
    headless->fingerprint[0] = 'h';
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_cmpint(verdict_on(triage, first), ==, VERDICT_DUPLICATE);
}

static Report *stripped_stack(World *world, guint load_address, guint build)
{
    Report *report = world_report(world, "");
    GString *body = g_string_new(NULL);
    for (guint i = 0; i < 4; i++)
        g_string_append_printf(body, "#%u  0x%08x in ?? ()\n", i, load_address + build * (i + 1));
    report->body = g_string_free(body, FALSE);
    return report;
}

TEST(a_stack_without_symbols_is_known_by_its_offsets)
{
    world_fill(world, 60);
    Report *same = stripped_stack(world, 0xb7100000, 0x1234);
    world_learn(world, same);
    Report *other = stripped_stack(world, 0xb7f00000, 0x1357);
    world_learn(world, other);
    g_autoptr(Triage) triage = world_triage(world, stripped_stack(world, 0xb7f00000, 0x1234));
    g_assert_null(match_of(triage, other));
    g_assert_cmpint(verdict_on(triage, same), !=, VERDICT_NONE);
    assert_reason(match_of(triage, same)->reasons,
                  "the top frames' addresses end in the same digits");
}

TEST(a_report_sent_twice_is_linked)
{
    world_fill(world, 60);
    Report *first = world_routine_report(world);
    world_learn(world, first);
    Report *again = world_report(world, first->title);
    again->body = g_strdup(first->body);
    g_free(again->author);
    again->author = g_strdup(first->author);
    world->now = again->created_at = first->created_at + 60;
    g_autoptr(Triage) triage = world_triage(world, again);
    g_assert_cmpint(verdict_on(triage, first), !=, VERDICT_NONE);
    assert_reason(match_of(triage, first)->reasons, "same title");
}

TEST(the_failure_outweighs_the_title)
{
    world_fill(world, 60);
    Report *same_crash = world_report(world, "Flaky on arm");
    add_crash(add_comment(same_crash, "sheriff", "again")->signatures, "Heap::sweep");
    world_learn(world, same_crash);
    Report *same_title = learn_crash(world, "Stress test fails on every run", "Jit::emit");
    g_autoptr(Triage) triage =
        world_triage(world, crash_report(world, same_title->title, "Heap::sweep"));
    g_assert_true(triage->matches->pdata[0] == match_of(triage, same_crash));
    g_assert_cmpint(verdict_on(triage, same_title), !=, VERDICT_DUPLICATE);
}

TEST(bots_are_no_evidence)
{
    Report *earlier = world_report(world, "Slow start");
    add_crash(add_comment(earlier, "triage[bot]", "see")->signatures, "Heap::sweep");
    Piece *flagged = add_comment(earlier, "helper", "see");
    flagged->bot = TRUE;
    add_crash(flagged->signatures, "Heap::sweep");
    world_learn(world, earlier);
    g_autoptr(Triage) triage = world_triage(world, crash_report(world, "Dies", "Heap::sweep"));
    g_assert_null(match_of(triage, earlier));
}

TEST(a_group_is_shown_once_by_its_original)
{
    Report *original = world_report(world, "Marking misses roots");
    world_learn(world, original);
    Report *copy = crash_report(world, "Dies", "Heap::sweep");
    copy->duplicate_of = g_strdup(original->id);
    world_learn(world, copy);
    Report *report = crash_report(world, "Exit 139", "Heap::sweep");
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_cmpuint(triage->matches->len, ==, 1);
    assert_reason(match_of(triage, original)->reasons,
                  "through its duplicate acme/vm#2: same `SIGSEGV` in `Heap::sweep`, with the same "
                  "top 2 frames");

    decisions_put(report->decisions, &(Decision){DECISION_DIFFERENT, .target = original->id});
    g_autoptr(Triage) rejected = world_triage(world, report);
    g_assert_cmpuint(rejected->matches->len, ==, 0);
}

TEST(a_report_said_to_be_different_is_not_shown)
{
    Report *earlier = learn_crash(world, "Dies", "Heap::sweep");
    Report *report = crash_report(world, "Exit 139", "Heap::sweep");
    add_comment(report, "gc-dev", "This is not a duplicate of #1.");
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_null(match_of(triage, earlier));
}

TEST(a_claim_makes_a_duplicate)
{
    Report *known = world_report(world, "Agents lose their network");
    world_learn(world, known);
    Report *build = failed_build(world, "connect");
    names_add(((Piece *)build->pieces->pdata[0])->claims, known->id);
    names_add(build->claims, "acme/unknown#1");
    g_autoptr(Triage) triage = world_triage(world, build);
    g_assert_cmpuint(triage->matches->len, ==, 1);
    g_assert_cmpint(verdict_on(triage, known), ==, VERDICT_DUPLICATE);
    assert_reason(match_of(triage, known)->reasons, "its Known Issue block matches this log");
}

TEST(one_crash_is_followed_across_sources)
{
    Report *issue = learn_crash(world, "Dies", "Heap::sweep");
    Report *thread = crash_report(world, "RFR: crash in Heap::sweep", "Heap::sweep");
    thread->kind = REPORT_THREAD;
    Signature *prose = thread->signatures->pdata[0];
    g_strlcpy(prose->format, "prose", sizeof "prose");
    prose->fingerprint[0] = 'p';
    g_ptr_array_set_size(prose->frames, 1);
    world_learn(world, thread);
    Report *newest = NULL;
    for (guint i = 0; i < 600; i++)
        world_learn(world, newest = failed_build(world, "Heap::sweep"));

    Report *asking[] = {crash_report(world, "Exit 139", "Heap::sweep"),
                        failed_build(world, "Heap::sweep")};
    for (gsize i = 0; i < G_N_ELEMENTS(asking); i++) {
        g_autoptr(Triage) triage = world_triage(world, asking[i]);
        g_assert_cmpuint(triage->matches->len, ==, 3);
        g_assert_true(triage->matches->pdata[0] == match_of(triage, issue));
        g_assert_cmpint(verdict_on(triage, issue), ==, VERDICT_DUPLICATE);
        g_assert_cmpint(verdict_on(triage, thread), ==, VERDICT_RELATED);
        g_assert_cmpint(verdict_on(triage, newest), ==, VERDICT_RELATED);
    }
}

TEST(a_known_report_matches_only_earlier_ones)
{
    Report *reports[3];
    for (int i = 0; i < 3; i++)
        reports[i] = crash_report(world, "Dies", "Heap::sweep");
    for (int i = 3; i-- > 0;)
        world_learn(world, reports[i]);
    g_autoptr(Triage) triage = world_triage(world, reports[1]);
    g_assert_cmpuint(triage->matches->len, ==, 1);
    g_assert_cmpint(verdict_on(triage, reports[0]), ==, VERDICT_DUPLICATE);
}

TEST(outcomes_change_the_forecast_but_not_the_judge)
{
    for (guint i = 0; i < 60; i++) {
        g_autofree char *function = g_strdup_printf("step_%u", i / 2);
        Report *report = world_routine_report(world);
        add_crash(report->signatures, function);
        report->duplicate_of = i % 3 ? NULL : g_strdup_printf("acme/old#%u", i);
        world_learn(world, report);
    }
    Report *earlier = learn_crash(world, "Server dies", "Heap::sweep");
    g_autoptr(Triage) triage = world_triage(world, crash_report(world, "Exit 139", "Heap::sweep"));
    g_assert_cmpint(verdict_on(triage, earlier), ==, VERDICT_DUPLICATE);
    g_assert_cmpfloat(match_of(triage, earlier)->probability, <, 0.7);
    g_assert_cmpfloat(match_of(triage, earlier)->same_probability, >, 0.7);
}

static Report *crash_under(World *world, const char *title, const char *const *frames)
{
    Report *report = crash_report(world, title, frames[0]);
    GPtrArray *kept = ((Signature *)report->signatures->pdata[0])->frames;
    g_ptr_array_set_size(kept, 1);
    while (*++frames)
        g_ptr_array_add(kept, g_strdup(*frames));
    return report;
}

TEST(a_reason_cites_no_class_loader)
{
    const char *const frames[] = {"java.net.URLClassLoader.findClass", "acme.AppClassLoader.load",
                                  "acme.Plugins.open", "acme.Server.start", NULL};
    Report *first = crash_under(world, "Server dies", frames);
    world_learn(world, first);
    g_autoptr(Triage) triage = world_triage(world, crash_under(world, "Exit 139", frames));
    assert_reason(match_of(triage, first)->reasons,
                  "same `SIGSEGV` in `acme.Plugins.open`, with the same top 4 frames");
}

TEST(a_title_may_name_the_failure)
{
    world_fill(world, 60);
    Report *named = world_report(world, "Read before filing: sweep_old_regions is fragile");
    world_learn(world, named);
    g_autoptr(Triage) triage =
        world_triage(world, crash_report(world, "Exit 139", "Heap::sweep_old_regions"));
    g_assert_cmpint(verdict_on(triage, named), ==, VERDICT_RELATED);
    assert_reason(match_of(triage, named)->reasons,
                  "its title names `sweep_old_regions`, where this fails");
}

TEST(an_issue_closed_for_this_one_is_not_its_original)
{
    Report *earlier = crash_report(world, "Server dies", "Heap::sweep");
    Report *report = crash_report(world, "Exit 139", "Heap::sweep");
    earlier->duplicate_of = g_strdup(report->id);
    world_learn(world, earlier);
    world_learn(world, report);
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_cmpint(verdict_on(triage, earlier), ==, VERDICT_RELATED);
}

TEST(a_named_report_is_shown_if_its_state_is_not_in_sight)
{
    Report *here = world_report(world, "Document the flags");
    Report *elsewhere = world_report(world, "Launcher will not start");
    g_free(elsewhere->project);
    elsewhere->project = g_strdup("acme/launcher");
    world_learn(world, here);
    world_learn(world, elsewhere);
    Report *report = world_report(world, "Slow under load");
    names_add(report->references, here->id);
    names_add(report->references, elsewhere->id);
    g_autoptr(Triage) triage = world_triage(world, report);
    g_assert_cmpint(verdict_on(triage, here), ==, VERDICT_NONE);
    assert_reason(match_of(triage, elsewhere)->reasons, "this report names it");
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    world_test("/verdicts/first-day", a_specific_failure_is_a_duplicate_on_the_first_day);
    world_test("/verdicts/near-line", an_assertion_may_move_a_few_lines);
    world_test("/verdicts/generic", a_generic_failure_is_never_enough);
    world_test("/verdicts/idle-thread", an_idle_thread_is_no_failure);
    world_test("/verdicts/headless", a_stack_needs_no_header);
    world_test("/verdicts/offsets", a_stack_without_symbols_is_known_by_its_offsets);
    world_test("/verdicts/sent-twice", a_report_sent_twice_is_linked);
    world_test("/verdicts/title", the_failure_outweighs_the_title);
    world_test("/verdicts/bots", bots_are_no_evidence);
    world_test("/verdicts/group", a_group_is_shown_once_by_its_original);
    world_test("/verdicts/different", a_report_said_to_be_different_is_not_shown);
    world_test("/verdicts/claim", a_claim_makes_a_duplicate);
    world_test("/verdicts/sources", one_crash_is_followed_across_sources);
    world_test("/verdicts/earlier", a_known_report_matches_only_earlier_ones);
    world_test("/verdicts/calibration", outcomes_change_the_forecast_but_not_the_judge);
    world_test("/verdicts/class-loader", a_reason_cites_no_class_loader);
    world_test("/verdicts/named-in-title", a_title_may_name_the_failure);
    world_test("/verdicts/closed-for-this", an_issue_closed_for_this_one_is_not_its_original);
    world_test("/verdicts/named", a_named_report_is_shown_if_its_state_is_not_in_sight);
    return g_test_run();
}
