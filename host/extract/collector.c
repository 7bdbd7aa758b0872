#include "extract/collector.h"

#include <string.h>

#include "extract/causes/attribution.h"
#include "extract/overlap.h"

enum {
    MAX_BARE_STACKS = 3,
    MAX_COMPARED = 64,
    MAX_HELD_FRAME_BYTES = 6 * 1024 * 1024, /* of each rank */
    MAX_HELD_EXCERPT_BYTES = 2 * 1024 * 1024,
    MAX_STORED_EXCERPT_BYTES = 128 * 1024,
};

struct Collector {
    const Rules *rules;
    Job *job;
    GPtrArray *found;
    GHashTable *by_fingerprint;
    Found *last; /* what the latest draft became, or was folded into */
    Found *last_crash;
    Attribution *attribution;
    guint step;       /* of the latest draft */
    guint test_start; /* a place in `found` */
    guint counts[RANK_PROSE + 1];
    gssize frame_bytes[RANK_PROSE + 1];
    gsize excerpt_bytes[RANK_PROSE + 1];
    gboolean overflowed;
};

static void found_free(void *pointer)
{
    Found *found = pointer;
    draft_free(found->draft);
    g_free(found->excerpt);
    g_free(found);
}

static Draft *draft_at(const Collector *collector, guint place)
{
    return ((Found *)collector->found->pdata[place])->draft;
}

Collector *collector_new(const Rules *rules, Job *job)
{
    Collector *collector = g_new0(Collector, 1);
    collector->rules = rules;
    collector->job = job;
    collector->found = g_ptr_array_new_with_free_func(found_free);
    collector->attribution = attribution_new(collector->found);
    collector->by_fingerprint = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return collector;
}

static gssize frame_bytes(const Draft *draft)
{
    const GPtrArray *frames = draft->signature->frames;
    gssize bytes = 0;
    for (guint i = 0; i < frames->len; i++)
        bytes += (gssize)strlen(frames->pdata[i]);
    return bytes;
}

static void forget(Collector *collector, guint place)
{
    const Draft *draft = draft_at(collector, place);
    g_hash_table_remove(collector->by_fingerprint, draft->signature->fingerprint);
    collector->counts[draft->rank]--;
    collector->frame_bytes[draft->rank] -= frame_bytes(draft);
    collector->last = collector->last_crash = NULL;
    g_ptr_array_remove_index(collector->found, place);
}

static void keep_excerpt(Collector *collector, Found *found, const char *excerpt)
{
    gsize *held = &collector->excerpt_bytes[found->draft->rank];
    if (*held > MAX_HELD_EXCERPT_BYTES)
        return;
    g_autofree char *before = found->excerpt;
    found->excerpt = g_strconcat(before ? before : "", excerpt, NULL);
    *held += strlen(excerpt);
}

/* Once a failed step has a failure, it stays that step's. */
static void note_place(Collector *collector, Found *found, int line, guint depth)
{
    if (found->step != collector->step) {
        if (steps_result(job_steps(collector->job), found->step) == STEP_FAILED)
            return;
        found->step = collector->step;
        found->draft->signature->log_line = line;
    }
    found->last_line = (int)MIN((gint64)line + depth, G_MAXINT / 2);
}

static gboolean has_room(Collector *collector, const Draft *draft)
{
    guint count = collector->counts[draft->rank];
    if (draft->rank == RANK_STACK || draft->rank == RANK_PROSE)
        return draft->signature->frames->len + (draft->rank == RANK_PROSE) > 0 &&
               count < (draft->handled ? 2 * MAX_BARE_STACKS : MAX_BARE_STACKS);
    gboolean full = count >= MAX_FAILURES_OF_A_RANK ||
                    collector->frame_bytes[draft->rank] > MAX_HELD_FRAME_BYTES;
    collector->overflowed |= full;
    return !full;
}

static void file_by_fingerprint(Collector *collector, Found *found)
{
    g_hash_table_insert(collector->by_fingerprint, g_strdup(found->draft->signature->fingerprint),
                        found);
}

static gboolean absorb(Collector *collector, Found *found, Draft *draft)
{
    g_hash_table_remove(collector->by_fingerprint, found->draft->signature->fingerprint);
    gssize *held = &collector->frame_bytes[found->draft->rank];
    if (*held > MAX_HELD_FRAME_BYTES)
        g_ptr_array_set_size(draft->signature->frames, 0);
    *held -= frame_bytes(found->draft);
    gboolean longer = draft_absorb(found->draft, draft, collector->rules);
    *held += frame_bytes(found->draft);
    file_by_fingerprint(collector, found);
    return longer;
}

/* A sentence may name the signal that a trimmed paste lost. */
static void lend_signal(Collector *collector, const Signature *prose)
{
    Found *first = collector->found->len ? collector->found->pdata[0] : NULL;
    for (guint i = 0; i < MIN(collector->found->len, MAX_COMPARED); i++)
        if (draft_at(collector, i)->rank < first->draft->rank)
            first = collector->found->pdata[i];
    if (!first || first->draft->signature->kind || !g_str_has_prefix(prose->kind, "SIG"))
        return;
    g_hash_table_remove(collector->by_fingerprint, first->draft->signature->fingerprint);
    first->draft->signature->kind = g_strdup(prose->kind);
    draft_settle(first->draft, collector->rules);
    file_by_fingerprint(collector, first);
}

static void add_one(Collector *collector, Draft *taken, const char *excerpt)
{
    g_autoptr(Draft) draft = taken;
    attribution_name_test(collector->attribution, draft);
    draft_settle(draft, collector->rules);
    if (draft->rank == RANK_PROSE)
        lend_signal(collector, draft->signature);
    if (job_is_usual(collector->job, draft) ||
        attribution_is_summary(collector->attribution, draft))
        return;
    /* What a running test logs is forgotten if it passes. */
    if (!attribution_running_test(collector->attribution))
        job_note_failure(collector->job, draft);
    int line = draft->signature->log_line;
    guint depth = draft->depth;
    Found *found = collector->last;
    if (found && draft_continues(found->draft, draft)) {
        absorb(collector, found, draft);
        keep_excerpt(collector, found, excerpt);
        return;
    }
    if (draft->sequel)
        return;
    found = g_hash_table_lookup(collector->by_fingerprint, draft->signature->fingerprint);
    if (found) {
        attribution_note_repeat(collector->attribution, draft, found->draft);
        found->draft->signature->repeats += found->draft->signature->repeats < G_MAXINT;
        if (absorb(collector, found, draft)) {
            g_clear_pointer(&found->excerpt, g_free);
            keep_excerpt(collector, found, excerpt);
        }
    } else if (has_room(collector, draft)) {
        found = g_new0(Found, 1);
        found->draft = g_steal_pointer(&draft);
        found->step = collector->step;
        keep_excerpt(collector, found, excerpt);
        collector->counts[found->draft->rank]++;
        collector->frame_bytes[found->draft->rank] += frame_bytes(found->draft);
        g_ptr_array_add(collector->found, found);
        file_by_fingerprint(collector, found);
    }
    if (found) {
        note_place(collector, found, line, depth);
        collector->last = found;
        if (found->draft->rank == RANK_CRASH)
            collector->last_crash = found;
    }
}

/* No test runs on into the next step. */
static void enter_step(Collector *collector, guint step)
{
    if (step != collector->step)
        collector_start_test(collector, NULL);
    collector->step = step;
}

void collector_add_guess(Collector *collector, Draft *guess, guint step, const char *excerpt)
{
    enter_step(collector, step);
    add_one(collector, guess, excerpt);
}

void collector_add(Collector *collector, Draft *draft, const char *excerpt)
{
    enter_step(collector, steps_current(job_steps(collector->job)));
    Draft *innermost = NULL;
    while (draft) {
        Draft *cause = draft->cause;
        draft->wraps = cause != NULL;
        draft->cause = innermost;
        innermost = draft;
        draft = cause;
    }
    Rank rank = innermost->rank;
    for (; innermost; excerpt = "") {
        Draft *outer = g_steal_pointer(&innermost->cause);
        add_one(collector, innermost, excerpt);
        innermost = outer;
    }
    if (rank != RANK_VERDICT)
        attribution_end_details(collector->attribution);
}

void collector_read_detail(Collector *collector, const char *line)
{
    Found *crash = collector->last_crash;
    if (!crash || !crash->excerpt || strlen(crash->excerpt) > 2 * MAX_EXCERPT_BYTES)
        return;
    g_autofree char *kept = details_worth_keeping(hints_detail_rules(rules_hints(collector->rules)),
                                                  line, crash->excerpt);
    if (kept)
        keep_excerpt(collector, crash, kept);
}

void collector_start_test(Collector *collector, const char *test)
{
    if (test)
        collector->step = steps_current(job_steps(collector->job));
    attribution_start_test(collector->attribution, test);
    collector->test_start = collector->found->len;
    collector->last = collector->last_crash = NULL;
}

void collector_pass_test(Collector *collector, const char *test)
{
    const char *running = attribution_running_test(collector->attribution);
    if (!running || (test && !g_str_equal(test, running)))
        return;
    while (collector->found->len > collector->test_start)
        forget(collector, collector->found->len - 1);
    attribution_pass_test(collector->attribution);
    collector_start_test(collector, NULL);
}

static void forget_bare_stacks(Collector *collector)
{
    for (guint i = collector->found->len; i-- > 0;) {
        const Draft *draft = draft_at(collector, i);
        if (draft->rank == RANK_STACK && !draft->handled)
            forget(collector, i);
    }
    collector_start_test(collector, NULL);
}

gboolean collector_is_empty(const Collector *collector)
{
    return collector->found->len == 0;
}

gboolean collector_has_detail(const Collector *collector)
{
    return collector->found->len > collector->counts[RANK_VERDICT] + collector->counts[RANK_PROSE];
}

static int standing(const Draft *draft)
{
    const Signature *signature = draft->signature;
    gboolean located = signature->frames->len || signature->file;
    if (draft->rank == RANK_STACK && draft->handled)
        return signature->kind ? 3 * RANK_CRASH + 1 : 3 * RANK_EXCEPTION + 1;
    if (draft->rank == RANK_STACK)
        return 3 * RANK_STACK + 1;
    /* A test harness panics to say that something else went wrong. */
    if (signature->generic && signature->file && g_strcmp0(signature->kind, "panic") == 0)
        return 3 * RANK_EXCEPTION + 2;
    /* The stacks after a time-out are a dump of every thread. */
    if (draft->rank == RANK_VERDICT && g_str_equal(signature->kind, "timeout"))
        return 3 * RANK_STACK;
    if (draft->rank == RANK_EXCEPTION && !located)
        return 3 * RANK_STACK + 2;
    if (draft->rank == RANK_EXCEPTION)
        return 3 * RANK_EXCEPTION + !signature->test;
    /* Mono's managed stack only leads to the native one, where the fault is. */
    if (draft->outer)
        return 3 * RANK_CRASH + 2;
    return 3 * (int)draft->rank +
           (draft->rank == RANK_CRASH && !located && !signature->message ? 2 : 0);
}

static int compare_standing(const void *first, const void *second)
{
    return standing((*(Found *const *)first)->draft) - standing((*(Found *const *)second)->draft);
}

static void forget_overlaps(Collector *collector)
{
    for (guint i = MIN(collector->found->len, MAX_COMPARED); i-- > 0;) {
        for (guint j = 0; j < MIN(collector->found->len, MAX_COMPARED); j++) {
            if (i != j && draft_covers(draft_at(collector, j), draft_at(collector, i))) {
                forget(collector, i);
                break;
            }
        }
    }
}

static gboolean is_signal_alone(const Draft *draft)
{
    const Signature *signature = draft->signature;
    return draft->rank == RANK_CRASH && signature->kind &&
           g_str_has_prefix(signature->kind, "SIG") && !signature->frames->len &&
           !signature->file && !signature->message;
}

/* A runtime names the signal, and a debugger's stack elsewhere in the text shows where it came. */
static void join_signal_and_stack(Collector *collector)
{
    Found *signal = NULL;
    guint count = MIN(collector->found->len, MAX_COMPARED), stack = count;
    for (guint i = count; i-- > 0;) {
        const Draft *draft = draft_at(collector, i);
        if (is_signal_alone(draft))
            signal = collector->found->pdata[i];
        else if (draft->rank == RANK_STACK && draft->handled && !draft->signature->kind)
            stack = i;
    }
    if (!signal || stack == count)
        return;
    Found *found = collector->found->pdata[stack];
    absorb(collector, signal, found->draft);
    keep_excerpt(collector, signal, found->excerpt ? found->excerpt : "");
    forget(collector, stack);
}

gboolean collector_finish(Collector *collector, Findings *findings)
{
    join_signal_and_stack(collector);
    g_ptr_array_sort(collector->found, compare_standing);
    /* Beside a crash, other stacks are those of idle threads. */
    const Draft *first = collector->found->len ? draft_at(collector, 0) : NULL;
    if (first && (first->rank == RANK_CRASH || first->handled) && first->signature->frames->len > 1)
        forget_bare_stacks(collector);
    forget_overlaps(collector);
    fold_failures(collector->found, job_steps(collector->job),
                  attribution_explained(collector->attribution), collector->rules);
    for (guint i = 0; i < collector->found->len; i++) {
        Found *found = collector->found->pdata[i];
        const char *test = found->draft->signature->test;
        if (found->excerpt && *found->excerpt &&
            findings->excerpts->len < MAX_STORED_EXCERPT_BYTES) {
            g_string_append_printf(findings->excerpts, EXCERPT_LINE "%d]\n",
                                   found->draft->signature->log_line);
            if (test && found->draft->rank != RANK_VERDICT)
                g_string_append_printf(findings->excerpts, "TEST: %s\n", test);
            g_string_append_printf(findings->excerpts, "%s" EXCERPT_BREAK "\n", found->excerpt);
        }
        Place *top = found->draft->top;
        if (top && !found->draft->signature->file) {
            found->draft->signature->file = g_steal_pointer(&top->file);
            found->draft->signature->line = top->line;
        }
        draft_summarise(found->draft);
        hints_explain(rules_hints(collector->rules), found->draft->signature, found->excerpt);
        g_ptr_array_add(findings->signatures, g_steal_pointer(&found->draft->signature));
    }
    gboolean whole = !collector->overflowed;
    g_ptr_array_unref(collector->found);
    g_hash_table_unref(collector->by_fingerprint);
    attribution_free(collector->attribution);
    g_free(collector);
    return whole;
}
