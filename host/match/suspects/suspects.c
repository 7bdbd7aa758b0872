#include "match/suspects/suspects.h"

#include <string.h>

#include "match/state.h"
#include "match/suspects/ranking.h"

enum { MAX_RANGES = 16, SHORT_HASH = 7 };

#define HEXADECIMAL "0123456789abcdefABCDEF"
#define NAME_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_"

typedef struct {
    const Matcher *matcher;
    guint32 tracker;
    GArray *changes;
    guint ranges;
} Search;

static gboolean is_hash(const char *name)
{
    return strlen(name) >= SHORT_HASH && !name[strspn(name, HEXADECIMAL)];
}

/* Reads GOOD..BAD and GOOD...BAD, alone or in an address. What `git fetch` says of the branches
 * that it moved, "GOOD..BAD main -> origin/main", is not about the failure. */
static void add_ranges(Search *search, const char *text, gboolean in_prose)
{
    for (const char *dots = text;
         dots && search->ranges < MAX_RANGES && (dots = strstr(dots, ".."));) {
        const char *start = dots;
        while (start > text && strchr(NAME_BYTES, start[-1]))
            start--;
        const char *second = dots + strspn(dots, ".");
        const char *end = second + strspn(second, NAME_BYTES);
        g_autofree char *good = g_strndup(start, dots - start);
        g_autofree char *bad = g_strndup(second, end - second);
        dots = end;
        if (in_prose && (!is_hash(good) || !is_hash(bad)))
            continue;
        search->ranges++;
        if (!memmem(end, strcspn(end, "\n"), " -> ", 4))
            commit_graph_list(search->matcher, search->tracker, good, bad, search->changes);
    }
}

static void add_stated_ranges(Search *search, const Report *report, const Triage *triage)
{
    add_ranges(search, report->commit_range, FALSE);
    add_ranges(search, report->body, TRUE);
    for (guint i = 0; !triage->as_filed && i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (!piece->bot && !piece->attachment)
            add_ranges(search, piece->body, TRUE);
    }
}

static const Failure *failure_shown_by(const Triage *triage, const Signature *signature)
{
    for (guint i = 0; i < triage->failures->len; i++) {
        const Failure *failure = triage->failures->pdata[i];
        if (g_strcmp0(failure->fingerprint, signature->fingerprint) == 0)
            return failure;
    }
    return NULL;
}

/* An issue does not make its own failure an old one. */
static gboolean is_fresh(const Failure *failure, const Report *report)
{
    return !failure || failure->state == STATE_NEW || failure->state == STATE_REGRESSED ||
           g_strcmp0(failure->issue, report->id) == 0;
}

/* Whether an earlier run had it too, so that this run's own changes did not bring it. */
static gboolean began_earlier(const Failure *failure, const Report *report)
{
    return failure && report->kind == REPORT_BUILD &&
           (failure->flaky || (failure->since && !g_str_equal(failure->since, report->id)));
}

/* The signatures that a change may have caused. Those that began in this report go before any
 * that were failing already. */
static GPtrArray *signatures_to_explain(const GPtrArray *all, const Triage *triage,
                                        const Report *report)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (int earlier = FALSE; earlier <= TRUE && !chosen->len; earlier++) {
        for (guint i = 0; i < all->len; i++) {
            Signature *signature = all->pdata[i];
            const Failure *failure = failure_shown_by(triage, signature);
            if (signature->class != CLASS_INFRASTRUCTURE && is_fresh(failure, report) &&
                began_earlier(failure, report) == earlier)
                g_ptr_array_add(chosen, signature);
        }
    }
    return chosen;
}

void suspects_find(const Matcher *matcher, Triage *triage, const Report *report)
{
    g_ptr_array_set_size(triage->suspects, 0);
    if (matcher->graph.commits.records->len < 2)
        return;
    g_autoptr(GPtrArray) all = signatures_in_evidence(report, triage->as_filed);
    g_autoptr(GPtrArray) signatures = signatures_to_explain(all, triage, report);
    if (all->len && !signatures->len)
        return;
    const Failure *failure = all->len ? failure_shown_by(triage, signatures->pdata[0]) : NULL;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    Search search = {matcher, registry_find(&matcher->trackers, report->project), changes, 0};
    if (!began_earlier(failure, report))
        add_stated_ranges(&search, report, triage);
    if (!changes->len && failure && !report->pull_request)
        add_ranges(&search, failure->commit_range, FALSE);
    changes_drop_reverted(changes);
    if (!changes->len)
        return;
    g_autoptr(Symptoms) symptoms = symptoms_of_report(report, signatures);
    rank_suspects(symptoms, changes, triage->suspects);
}
