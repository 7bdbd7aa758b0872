#include "extract/causes/fold.h"

#include <string.h>

#include "extract/pattern.h"

/* Failures that lie further apart than this are not accounts of one event. */
enum { NEAR_LINES = 40, SAME_TEST_LINES = 200 };

/* The part that a failure may play in its log. A failed step lists them in this order. */
typedef enum {
    PART_CRASH,
    PART_TEST, /* why a test failed */
    PART_VERDICT,
    PART_BUILD,
    PART_STOPPED, /* the service ended the job: a lost runner, a time limit, a kill */
    PART_OUTAGE,  /* a full disk or a failed download, which a program may also print or survive */
    PART_WRAPPER,
    PART_GUESS,
    PART_LOGGED, /* an exception of no test, or a stack with no header */
    PART_PROSE,
    PARTS,
} Part;

typedef struct {
    Found *found;
    Part part;
    gboolean folded;
    gint64 order;
} Entry;

/* The failures of one step that are not yet folded. */
typedef struct {
    const Entry *first[PARTS]; /* in the text */
    int last_line[PARTS];
    const Entry *last_exception; /* of no test */
} Step;

static gboolean blames_infrastructure(const Signature *signature, const Rules *rules)
{
    for (guint i = 0; i < signature->frames->len; i++)
        if (rules_match(rules, RULE_INFRASTRUCTURE, signature->frames->pdata[i]))
            return TRUE;
    return signature->class == CLASS_INFRASTRUCTURE ||
           rules_match(rules, RULE_INFRASTRUCTURE, signature->kind) ||
           rules_match(rules, RULE_INFRASTRUCTURE, signature->message);
}

gboolean may_tell_of_outage(const Signature *exception)
{
    PATTERN(words, "(?i)connect|socket|network|unknownhost|gaierror|resolve|name resolution"
                   "|service not known|timed? ?out|(?:url|http|ssl) ?(?:error|exception)|download"
                   "|\\b(?:curl|wget|fetch|clone)\\b|no space|disk|quota|rate.?limit|channel"
                   "|\\bhudson\\.");
    return pattern_find(&words, exception->kind, NULL) ||
           pattern_find(&words, exception->message, NULL);
}

static Part part_of(const Draft *draft, gboolean failed, const Rules *rules)
{
    const Signature *signature = draft->signature;
    Rank rank = draft->rank;
    if (rank == RANK_CRASH || (rank == RANK_STACK && draft->handled))
        return signature->class == CLASS_INFRASTRUCTURE ? PART_STOPPED : PART_CRASH;
    if (rank == RANK_PROSE || rank == RANK_STACK)
        return rank == RANK_PROSE ? PART_PROSE : PART_LOGGED;
    if (rank == RANK_VERDICT || (rank == RANK_WRAPPER && signature->class == CLASS_TEST))
        return PART_VERDICT;
    if (rank == RANK_TEST || (signature->test && rank != RANK_GUESS && rank != RANK_WRAPPER))
        return PART_TEST;
    if ((failed || rank != RANK_EXCEPTION) && blames_infrastructure(signature, rules))
        return PART_OUTAGE;
    return rank == RANK_BUILD     ? PART_BUILD
           : rank == RANK_WRAPPER ? PART_WRAPPER
           : rank == RANK_GUESS   ? PART_GUESS
                                  : PART_LOGGED;
}

static Signature *signature_of(const Entry *entry)
{
    return entry->found->draft->signature;
}

static int line_of(const Entry *entry)
{
    return signature_of(entry)->log_line;
}

static gboolean is_timeout(const Entry *entry)
{
    return g_strcmp0(signature_of(entry)->kind, "timeout") == 0;
}

/* A runner's summary often spells a test more fully than its details do. */
static void fold_verdict(Entry *verdict, Entry *into)
{
    char **test = &signature_of(into)->test, **spelling = &signature_of(verdict)->test;
    verdict->folded = TRUE;
    if (strlen(*spelling) <= strlen(*test) || !into->found->excerpt || !verdict->found->excerpt)
        return;
    g_free(*test);
    *test = g_strdup(*spelling);
    g_autofree char *excerpt = into->found->excerpt;
    into->found->excerpt = g_strconcat(excerpt, verdict->found->excerpt, NULL);
}

/* A time-out says more than a verdict with a reason, and that more than one with none. */
static int verdict_pass(const Entry *entry)
{
    return is_timeout(entry) ? 0 : signature_of(entry)->message ? 1 : 2;
}

static void fold_verdicts(Entry *entries, guint count, const TestNames *explained)
{
    g_autoptr(TestNames) tests = test_names_new();
    for (Entry *entry = entries; entry < entries + count; entry++)
        if (!entry->folded && entry->part <= PART_TEST)
            test_names_add(tests, signature_of(entry)->test, entry);
    for (int pass = 0; pass <= 2; pass++) {
        for (Entry *entry = entries; entry < entries + count; entry++) {
            if (entry->folded || entry->part != PART_VERDICT || verdict_pass(entry) != pass)
                continue;
            const char *test = signature_of(entry)->test;
            Entry *cause = test_names_find(tests, test);
            /* A suite may give one reason for each of its cases. */
            if (cause && cause->part == PART_VERDICT && pass == 1 && verdict_pass(cause) == 1)
                continue;
            if (cause)
                fold_verdict(entry, cause);
            else if (test_names_find(explained, test))
                entry->folded = TRUE;
            else
                test_names_add(tests, test, entry);
        }
    }
}

static void survey(Step *step, const Entry *entry)
{
    const Entry **first = &step->first[entry->part];
    if (entry->folded || (entry->part == PART_GUESS && signature_of(entry)->generic))
        return;
    if (!*first || line_of(entry) < line_of(*first))
        *first = entry;
    step->last_line[entry->part] = MAX(step->last_line[entry->part], entry->found->last_line);
    if (entry->part == PART_LOGGED && signature_of(entry)->kind && !entry->found->draft->wraps &&
        (!step->last_exception || entry->found->last_line > step->last_exception->found->last_line))
        step->last_exception = entry;
}

static gboolean has_any(const Step *step, Part from, Part to)
{
    for (Part part = from; part <= to; part++)
        if (step->first[part])
            return TRUE;
    return FALSE;
}

static int last_line_of(const Step *step, Part from, Part to)
{
    int line = 0;
    for (Part part = from; part <= to; part++)
        line = MAX(line, step->last_line[part]);
    return line;
}

static gboolean ends_in_own_exception(const Step *step)
{
    const Entry *last = step->last_exception;
    return last && line_of(last) > last_line_of(step, PART_STOPPED, PART_OUTAGE) &&
           !may_tell_of_outage(signature_of(last));
}

/* The job went on and failed of something else, or it was a test that printed the words. */
static gboolean was_survived(const Entry *entry, const Step *step)
{
    int line = entry->found->last_line;
    if (entry->part == PART_STOPPED)
        return last_line_of(step, PART_TEST, PART_VERDICT) > line ||
               step->last_line[PART_BUILD] > line + NEAR_LINES;
    return entry->part == PART_OUTAGE &&
           (has_any(step, PART_CRASH, PART_VERDICT) || ends_in_own_exception(step) ||
            (step->first[PART_BUILD] && line_of(step->first[PART_BUILD]) > line + NEAR_LINES) ||
            last_line_of(step, PART_WRAPPER, PART_GUESS) > line + NEAR_LINES);
}

static const Entry *infrastructure_of(const Step *step)
{
    const Entry *stopped = step->first[PART_STOPPED], *outage = step->first[PART_OUTAGE];
    return stopped && (!outage || outage->found->last_line + NEAR_LINES < line_of(stopped) ||
                       line_of(stopped) < line_of(outage))
               ? stopped
               : outage;
}

/* An exception logged far from any failure is still listed, though last. */
static gboolean is_beside_failure(const Entry *entry, const Step *step)
{
    for (Part part = PART_CRASH; part <= PART_BUILD; part++)
        if (step->first[part] &&
            (ABS(line_of(step->first[part]) - line_of(entry)) <= SAME_TEST_LINES ||
             ABS(step->last_line[part] - line_of(entry)) <= SAME_TEST_LINES))
            return TRUE;
    return FALSE;
}

static gboolean is_explained(const Entry *entry, const Step *step, gboolean failed)
{
    const Entry *infrastructure = infrastructure_of(step);
    gboolean near_exception =
        step->first[PART_LOGGED] && step->last_line[PART_LOGGED] + NEAR_LINES >= line_of(entry);
    switch (entry->part) {
    case PART_BUILD:
        return entry != step->first[PART_BUILD] ||
               (infrastructure && line_of(infrastructure) - NEAR_LINES <= line_of(entry));
    case PART_STOPPED:
    case PART_OUTAGE:
        return entry != infrastructure;
    case PART_WRAPPER:
        return entry != step->first[PART_WRAPPER] || has_any(step, PART_CRASH, PART_OUTAGE) ||
               (failed && near_exception);
    case PART_GUESS:
        return has_any(step, PART_CRASH, PART_WRAPPER) || near_exception ||
               (step->first[PART_GUESS] && entry != step->first[PART_GUESS]);
    case PART_LOGGED:
        return failed && (infrastructure || is_beside_failure(entry, step) ||
                          (!signature_of(entry)->kind && has_any(step, PART_CRASH, PART_BUILD)));
    default:
        return FALSE;
    }
}

static void fold_step(Entry *entries, guint count, gboolean failed)
{
    Step before = {0}, step = {0};
    for (guint i = 0; i < count; i++)
        survey(&before, &entries[i]);
    for (guint i = 0; i < count; i++) {
        entries[i].folded |= was_survived(&entries[i], &before);
        survey(&step, &entries[i]);
    }
    for (guint i = 0; i < count; i++)
        entries[i].folded |= is_explained(&entries[i], &step, failed);
}

/* In a failed log, only the failed steps have causes. But a later step may print a crash file or
 * a test's log, and a step that fails for an earlier one's tests does not list them. */
static void fold_other_steps(Entry *entries, guint count, const Steps *steps)
{
    gboolean told = FALSE;
    for (const Entry *entry = entries; entry < entries + count; entry++)
        told |= !entry->folded && entry->part < PART_WRAPPER &&
                steps_result(steps, entry->found->step) == STEP_FAILED;
    gboolean told_elsewhere = FALSE;
    for (Entry *entry = entries; entry < entries + count; entry++) {
        StepResult result = steps_result(steps, entry->found->step);
        if (result == STEP_FAILED || entry->folded)
            continue;
        gboolean of_tests = entry->part == PART_TEST || entry->part == PART_VERDICT;
        entry->folded = result == STEP_PASSED
                            ? told || !of_tests
                            : entry->part > PART_VERDICT && (told || entry->part != PART_STOPPED);
        told_elsewhere |= !entry->folded;
    }
    for (Entry *entry = entries; entry < entries + count; entry++)
        entry->folded |=
            entry->part == PART_GUESS && (told_elsewhere || (told && signature_of(entry)->generic));
}

static int compare_order(const void *first, const void *second)
{
    gint64 difference = ((const Entry *)first)->order - ((const Entry *)second)->order;
    return (difference > 0) - (difference < 0);
}

/* Consoles of many jobs, run together, have no one cause. */
static gboolean is_one_job(const Steps *steps)
{
    return steps_jobs_ended(steps) <= 1;
}

static void fold_each_step(GArray *list, const Steps *steps)
{
    Entry *entries = (Entry *)(void *)list->data;
    for (guint i = 0; i < list->len; i++)
        entries[i].order = entries[i].found->step;
    g_array_sort(list, compare_order);
    for (guint start = 0, end = 0; start < list->len; start = end) {
        guint step = entries[start].found->step;
        while (end < list->len && entries[end].found->step == step)
            end++;
        fold_step(entries + start, end - start,
                  is_one_job(steps) && steps_result(steps, step) == STEP_FAILED);
    }
}

/* Crashes and tests come first wherever they stand, and then each step's failures. Of several
 * exceptions, the last is the one that ended the step. */
static gint64 order_in_failed_log(const Entry *entry)
{
    gint64 step = entry->part <= PART_VERDICT ? 0 : entry->found->step;
    Part part = MAX(entry->part, PART_TEST);
    int end =
        entry->found->draft->wraps || !signature_of(entry)->kind ? 0 : entry->found->last_line;
    int nearness = part == PART_LOGGED ? G_MAXINT - end : 0;
    return (step * PARTS + part) * ((gint64)G_MAXINT + 1) + nearness;
}

/* A failed log is never left with nothing. */
static void keep_a_guess(Entry *entries, guint count)
{
    Entry *guess = NULL;
    for (Entry *entry = entries; entry < entries + count; entry++) {
        if (!entry->folded)
            return;
        guess = entry->found->draft->rank == RANK_GUESS ? entry : guess;
    }
    if (guess)
        guess->folded = FALSE;
}

/* A test that fails on a full disk is a test's failure, though of no bug in particular. */
static void set_class(const Entry *entry, const Rules *rules)
{
    Signature *signature = signature_of(entry);
    if (entry->part == PART_OUTAGE)
        signature->class = CLASS_INFRASTRUCTURE;
    if (entry->part != PART_TEST)
        return;
    signature->generic |= blames_infrastructure(signature, rules);
    if (signature->class != CLASS_BUILD)
        signature->class = CLASS_TEST;
}

void fold_failures(GPtrArray *found, const Steps *steps, const TestNames *explained,
                   const Rules *rules)
{
    if (!found->len)
        return;
    gboolean failed = is_one_job(steps) && steps_any_failed(steps);
    g_autoptr(GArray) list = g_array_sized_new(FALSE, FALSE, sizeof(Entry), found->len + 1);
    for (guint i = 0; i < found->len; i++) {
        Entry entry = {.found = found->pdata[i]};
        entry.part = part_of(entry.found->draft, failed, rules);
        StepResult result = steps_result(steps, entry.found->step);
        entry.folded =
            entry.found->draft->rank == RANK_GUESS
                ? result != STEP_FAILED
                : is_one_job(steps) && !failed && result == STEP_PASSED && entry.part != PART_CRASH;
        g_array_append_val(list, entry);
    }
    Entry *entries = (Entry *)(void *)list->data;
    fold_each_step(list, steps);
    if (failed)
        fold_other_steps(entries, list->len, steps);
    fold_verdicts(entries, list->len, explained);
    if (failed)
        keep_a_guess(entries, list->len);
    for (guint i = 0; i < list->len; i++)
        entries[i].order = failed ? order_in_failed_log(&entries[i]) : 0;
    g_array_sort(list, compare_order);

    g_autofree Found **unfolded = (Found **)g_ptr_array_steal(found, NULL);
    for (guint i = 0; i < list->len; i++) {
        set_class(&entries[i], rules);
        g_ptr_array_add(found, entries[i].found);
        if (entries[i].folded)
            g_ptr_array_remove_index(found, found->len - 1);
    }
}
