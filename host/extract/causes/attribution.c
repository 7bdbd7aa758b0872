#include "extract/causes/attribution.h"

enum {
    MAX_EXPLAINED_TESTS = 10000,
    DETAIL_LINES = 200, /* how far from its verdict a test's failure may stand */
};

struct Attribution {
    const GPtrArray *found;
    guint unnamed_start; /* a place in `found` */
    char *running;
    char *awaited; /* named by a verdict whose details are still to come */
    int awaited_line;
    TestNames *explained;
    guint explained_count;
    guint failures; /* read so far, repeats too, less those of tests that passed */
    guint failures_before_test;
    guint failures_before_suite;
};

Attribution *attribution_new(const GPtrArray *found)
{
    Attribution *attribution = g_new(Attribution, 1);
    *attribution = (Attribution){.found = found, .explained = test_names_new()};
    return attribution;
}

void attribution_free(Attribution *attribution)
{
    g_free(attribution->running);
    g_free(attribution->awaited);
    test_names_free(attribution->explained);
    g_free(attribution);
}

void attribution_start_test(Attribution *attribution, const char *test)
{
    g_free(attribution->running);
    attribution->running = g_strdup(test);
    attribution->failures_before_test = attribution->failures;
    attribution->unnamed_start = attribution->found->len;
    attribution_end_details(attribution);
}

const char *attribution_running_test(const Attribution *attribution)
{
    return attribution->running;
}

void attribution_pass_test(Attribution *attribution)
{
    attribution->failures = attribution->failures_before_test;
}

static void name_earlier_failures(const Attribution *attribution, const Signature *verdict)
{
    for (guint i = attribution->unnamed_start; verdict->test && i < attribution->found->len; i++) {
        const Found *earlier = attribution->found->pdata[i];
        if (!earlier->draft->signature->test && earlier->draft->rank < RANK_BUILD &&
            earlier->last_line + DETAIL_LINES >= verdict->log_line)
            earlier->draft->signature->test = g_utf8_make_valid(verdict->test, -1);
    }
}

static gboolean is_suite_verdict(const Draft *draft)
{
    return draft->rank == RANK_WRAPPER && draft->signature->class == CLASS_TEST;
}

void attribution_name_test(Attribution *attribution, Draft *draft)
{
    Signature *signature = draft->signature;
    if (signature->log_line - DETAIL_LINES > attribution->awaited_line)
        attribution_end_details(attribution);
    if (!signature->test && draft->rank <= RANK_VERDICT)
        signature->test =
            g_strdup(attribution->awaited && draft->rank != RANK_VERDICT ? attribution->awaited
                                                                         : attribution->running);
    if (draft->rank != RANK_VERDICT && !is_suite_verdict(draft))
        return;
    g_free(attribution->awaited);
    attribution->awaited = draft->leads ? g_strdup(signature->test) : NULL;
    attribution->awaited_line = signature->log_line;
    if (!draft->leads)
        name_earlier_failures(attribution, signature);
    attribution->unnamed_start = attribution->found->len;
}

void attribution_end_details(Attribution *attribution)
{
    g_clear_pointer(&attribution->awaited, g_free);
}

gboolean attribution_is_summary(Attribution *attribution, const Draft *draft)
{
    if (!is_suite_verdict(draft)) {
        attribution->failures += draft->rank != RANK_STACK;
        return FALSE;
    }
    gboolean explained = attribution->failures > attribution->failures_before_suite;
    attribution->failures_before_suite = attribution->failures;
    return explained;
}

void attribution_note_repeat(Attribution *attribution, const Draft *repeat, const Draft *first)
{
    const char *test = repeat->signature->test;
    if (test && repeat->rank < RANK_VERDICT && repeat->rank != RANK_STACK &&
        g_strcmp0(test, first->signature->test) != 0 &&
        attribution->explained_count++ < MAX_EXPLAINED_TESTS)
        test_names_add(attribution->explained, test, attribution);
}

const TestNames *attribution_explained(const Attribution *attribution)
{
    return attribution->explained;
}
