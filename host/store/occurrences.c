#include "store/occurrences.h"

#include "extract/causes/distinct.h"
#include "match/failures/changes.h"
#include "model/text.h"
#include "store/search_words.h"
#include "store/text_sketches.h"

typedef struct {
    Store *store;
    const Report *report;
    const json_t *earlier_ids;
    GHashTable *fingerprints; /* all that the report has now */
    int position;
} Writing;

/* Under new rules, a signature takes the ids of the vanished one whose place it has. */
static const json_t *ids_to_keep(const Writing *writing, const char *fingerprint)
{
    for (size_t i = 0; i < json_array_size(writing->earlier_ids); i++)
        if (g_strcmp0(json_text(json_array_get(writing->earlier_ids, i), "fingerprint"),
                      fingerprint) == 0)
            return json_array_get(writing->earlier_ids, i);
    const json_t *replaced = json_array_get(writing->earlier_ids, writing->position);
    const char *vanished = json_text(replaced, "fingerprint");
    return vanished && !g_hash_table_contains(writing->fingerprints, vanished) ? replaced : NULL;
}

static void add_rows(Writing *writing, const GPtrArray *signatures, gint64 time, gboolean private)
{
    const Report *report = writing->report;
    private |= report->private;
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        if (!g_hash_table_lookup(writing->fingerprints, signature->fingerprint))
            continue;
        g_hash_table_insert(writing->fingerprints, signature->fingerprint, NULL);
        g_auto(SearchWords) words = search_words_of(signature);
        const json_t *ids = ids_to_keep(writing, signature->fingerprint);
        store_run(
            writing->store,
            "INSERT INTO occurrences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ssissnnssssinnnsss", report->id, signature->fingerprint, MAX(time, report->created_at),
            report_kind_name(report->kind), report->project, private, signature->generic,
            signature->summary, report->job, text_or(report->platform, signature->platform),
            text_or(report->machine, signature->machine), words.key,
            !signature->generic && (i == 0 || report->kind == REPORT_BUILD), writing->position++,
            g_str_equal(signature->format, "prose"), private ? NULL : json_text(ids, "failure"),
            text_or(json_text(ids, "private_failure"), private ? json_text(ids, "failure") : NULL),
            json_text(ids, "former"));
        store_put_search_words(writing->store, &words);
    }
}

/* Public pieces first: a failure in both kinds of piece is public. */
static void add_texts(Writing *writing)
{
    const Report *report = writing->report;
    add_rows(writing, report->signatures, 0, FALSE);
    for (gboolean private = FALSE; private <= TRUE; private ++) {
        for (guint i = 0; i < report->pieces->len; i++) {
            const Piece *piece = report->pieces->pdata[i];
            if (!piece->bot && piece->private == private)
                add_rows(writing, piece->signatures, piece->created_at, private);
        }
    }
}

static gboolean has_private_piece(const Report *report)
{
    for (guint i = 0; i < report->pieces->len; i++)
        if (((const Piece *)report->pieces->pdata[i])->private)
            return TRUE;
    return FALSE;
}

static void add_causes(Writing *writing, const GPtrArray *all_causes)
{
    if (!has_private_piece(writing->report)) {
        add_rows(writing, all_causes, 0, FALSE);
        return;
    }
    g_autoptr(Report) public = report_copy(writing->report);
    report_remove_private_pieces(public);
    g_autoptr(GPtrArray) causes = report_failures(public);
    for (guint i = 0; i < causes->len; i++)
        g_hash_table_add(writing->fingerprints, ((Signature *)causes->pdata[i])->fingerprint);
    add_rows(writing, causes, 0, FALSE);
    add_rows(writing, all_causes, 0, TRUE);
}

json_t *store_failure_ids(Store *store, const char *report)
{
    return store_rows(store,
                      "SELECT fingerprint, failure, private_failure, former FROM occurrences"
                      " WHERE report = ? ORDER BY position",
                      "s", report);
}

void store_put_occurrences(Store *store, const Report *report)
{
    json_auto_t *stored_ids = store_failure_ids(store, report->id);
    if (json_array_size(stored_ids)) {
        store_run(store, "DELETE FROM occurrences WHERE report = ?", "s", report->id);
        text_sketch_remove(store, report->id);
    }
    if (report->kind == REPORT_CHANGE)
        return;
    gboolean is_build = report->kind == REPORT_BUILD;
    g_autoptr(GPtrArray) all = is_build ? report_failures(report) : report_all_signatures(report);
    if (all->len)
        text_sketch_put(store, report);
    g_autoptr(GHashTable) fingerprints = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++)
        g_hash_table_add(fingerprints, ((Signature *)all->pdata[i])->fingerprint);
    Writing writing = {store, report,
                       json_array_size(stored_ids) ? stored_ids : report->failure_ids, fingerprints,
                       0};
    if (!is_build) {
        add_texts(&writing);
        return;
    }
    add_causes(&writing, all);
    store_run(store, "UPDATE recurrences SET private = ? WHERE build = ?", "ns", report->private,
              report->id);
}

/* Stops at the row of one occurrence: its fingerprint, its id, and the id that it might take. */
static Rows *find_occurrence(const StoreView *view, const char *report, guint32 fingerprint)
{
    g_autoptr(Rows) rows = store_query(
        view->store,
        "SELECT fingerprint, iif(?2, private_failure, failure), failure FROM occurrences"
        " WHERE report = ?1 AND private <= ?2",
        "sn", report, view->audience);
    while (rows_next(rows))
        if (fingerprint_hash(rows_text(rows, 0)) == fingerprint)
            return g_steal_pointer(&rows);
    return NULL;
}

char *store_recall_failure_id(const char *report, guint32 fingerprint, void *view)
{
    g_autoptr(Rows) row = find_occurrence(view, report, fingerprint);
    return row ? g_strdup(text_or(rows_text(row, 1), rows_text(row, 2))) : NULL;
}

char *store_place_occurrence(const StoreView *view, const char *report, guint32 hash,
                             const char *id, gboolean replace)
{
    g_autoptr(Rows) row = find_occurrence(view, report, hash);
    if (!row || (rows_text(row, 1) && (!replace || g_str_equal(rows_text(row, 1), id))))
        return NULL;
    g_autofree char *fingerprint = g_strdup(rows_text(row, 0));
    char *lost = g_strdup(rows_text(row, 1));
    g_clear_pointer(&row, rows_finish);
    store_run(view->store,
              view->audience == AUDIENCE_PUBLIC
                  ? "UPDATE occurrences SET failure = ?3 WHERE report = ?1 AND fingerprint = ?2"
                  : "UPDATE occurrences SET private_failure = ?3"
                    " WHERE report = ?1 AND fingerprint = ?2",
              "sss", report, fingerprint, id);
    if (lost)
        store_run(view->store,
                  "UPDATE occurrences SET former = ltrim(ifnull(former, '') || ' ' || ?3)"
                  " WHERE report = ?1 AND fingerprint = ?2 AND NOT instr(ifnull(former, ''), ?3)",
                  "sss", report, fingerprint, lost);
    return lost;
}
