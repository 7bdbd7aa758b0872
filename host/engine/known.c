/* Decides which Known Issue blocks count. */
#include "engine/state.h"

#include "model/text.h"
#include "store/listings.h"

enum { SAMPLE_LOGS = 100 };

static gboolean block_counts(const Engine *engine, const Report *issue)
{
    const Policy *policy = engine_policy(engine, issue->source);
    gboolean labelled = FALSE;
    for (guint i = 0; policy && i < issue->labels->len; i++)
        labelled |= names_contain(policy->known_issue_labels, issue->labels->pdata[i]);
    return !issue->closed_at && (labelled || issue->role == ROLE_WRITE);
}

/* Public texts of distinct failures. */
static GPtrArray *sample_logs(Store *store)
{
    g_autoptr(GPtrArray) ids = listing_sample_of_failures(store, SAMPLE_LOGS);
    GPtrArray *logs = names_new();
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(Report) report = store_report(store, ids->pdata[i], AUDIENCE_PUBLIC);
        if (!report)
            continue;
        const char *log = report->body;
        for (guint j = 0; !report->signatures->len && j < report->pieces->len; j++)
            if (((Piece *)report->pieces->pdata[j])->signatures->len)
                log = ((Piece *)report->pieces->pdata[j])->body;
        if (log && !known_issue_block_present(log))
            g_ptr_array_add(logs, g_strdup(log));
    }
    return logs;
}

/* A block is judged once, unless there were too few logs to judge it on. */
static void add_block(Engine *engine, KnownIssues *known, const Report *issue, GPtrArray **logs)
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, issue->body, -1);
    void *accepted = NULL;
    gboolean judged =
        g_hash_table_lookup_extended(engine->judged_blocks, checksum, NULL, &accepted);
    if (judged && !accepted)
        return;
    if (!judged && !*logs)
        *logs = sample_logs(engine->store);
    g_autoptr(GPtrArray) none = names_new();
    g_autoptr(GError) error = NULL;
    gboolean added = known_issues_add(known, issue->id, issue->body, judged ? none : *logs, &error);
    if (!added)
        g_warning("the Known Issue block of %s is ignored: %s", issue->id, error->message);
    if (!judged && (!added || (*logs)->len >= SAMPLE_LOGS / 2))
        g_hash_table_insert(engine->judged_blocks, g_steal_pointer(&checksum),
                            added ? engine : NULL);
}

void known_refresh(Engine *engine)
{
    if (!engine->known_stale)
        return;
    engine->known_stale = FALSE;
    KnownIssues *known = known_issues_new();
    g_autoptr(GPtrArray) logs = NULL;
    g_autoptr(GPtrArray) ids = listing_known_issues(engine->store);
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(Report) issue = store_head(engine->store, ids->pdata[i]);
        if (issue && block_counts(engine, issue))
            add_block(engine, known, issue, &logs);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->tools_lock);
    known_issues_unref(engine->known);
    engine->known = known;
}

void known_note_change(Engine *engine, const Report *report)
{
    if (report && report->body && known_issue_block_present(report->body))
        engine->known_stale = TRUE;
}
