#include "store/journal.h"

#include <xxhash.h>

#include "match/matcher.h"
#include "store/passed_runs.h"

/* Rehearsals are shared among an audience's projects, so that many projects are rebuilt quickly. */
enum { REHEARSAL_BUDGET = 6 * MATCHER_REHEARSALS, LEAST_REHEARSALS = 100 };

#define FACT_COLUMNS "subject, slot, time, private, payload, rehearse, rank, seq"
/* A passed run has no subject here: its fact is made as it is read. */
#define PASS_COLUMNS "NULL, NULL, time, private, NULL, 0, rank, seq"

/* The condition of the index `facts_spent`, which a query must repeat to use it. */
#define SPENT "(replaced_by OR payload IS NULL)"

typedef struct {
    gint64 seq;
    Fact fact;
} Entry;

static void entry_free(void *pointer)
{
    Entry *entry = pointer;
    g_free(entry->fact.slot);
    g_bytes_unref(entry->fact.payload);
    g_free(entry);
}

static char *entry_key(const Fact *fact)
{
    return g_strconcat(fact->private ? "-" : "+", fact->slot, NULL);
}

/* The subject's current facts, by audience and slot. */
static GHashTable *read_current(Store *store, const char *subject, gboolean project)
{
    GHashTable *entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    g_autoptr(Rows) rows = store_query(
        store,
        "SELECT seq, slot, time, private, payload FROM facts WHERE subject = ?"
        " AND (slot = '" SLOT_PROJECT "') = ? AND NOT replaced_by AND payload IS NOT NULL",
        "sn", subject, project);
    while (rows_next(rows)) {
        Entry *entry = g_new(Entry, 1);
        *entry = (Entry){rows_number(rows, 0),
                         {.subject = (char *)subject,
                          .slot = g_strdup(rows_text(rows, 1)),
                          .time = rows_number(rows, 2),
                          .private = rows_number(rows, 3) != 0,
                          .payload = rows_bytes(rows, 4)}};
        g_hash_table_insert(entries, entry_key(&entry->fact), entry);
    }
    return entries;
}

static void append(Store *store, const Fact *fact, gint64 rank, gboolean rehearse,
                   const Entry *replaced)
{
    store_run(store, "INSERT INTO facts VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, ?)", "ssiinnb",
              fact->subject, fact->slot, fact->time, rank, fact->private, rehearse, fact->payload);
    if (replaced)
        store_run(store, "UPDATE facts SET replaced_by = ? WHERE seq = ?", "ii",
                  store_last_key(store), replaced->seq);
}

static int compare_newest_first(const void *first, const void *second)
{
    return ((const Entry *)first)->seq < ((const Entry *)second)->seq ? 1 : -1;
}

static void withdraw_missing(Store *store, GHashTable *current, const GPtrArray *facts, gint64 rank)
{
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < facts->len; i++)
        g_hash_table_add(kept, entry_key(facts->pdata[i]));
    g_autoptr(GList) entries = g_list_sort(g_hash_table_get_values(current), compare_newest_first);
    for (const GList *item = entries; item; item = item->next) {
        const Entry *entry = item->data;
        g_autofree char *key = entry_key(&entry->fact);
        Fact withdrawal = entry->fact;
        withdrawal.payload = NULL;
        if (!g_hash_table_contains(kept, key))
            append(store, &withdrawal, rank, FALSE, entry);
    }
}

static void record(Store *store, GHashTable *current, gint64 rank, const GPtrArray *facts,
                   gboolean rehearse)
{
    if (g_hash_table_size(current))
        withdraw_missing(store, current, facts, rank);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        g_autofree char *key = entry_key(fact);
        const Entry *stored = g_hash_table_lookup(current, key);
        if (!stored || stored->fact.time != fact->time ||
            !g_bytes_equal(stored->fact.payload, fact->payload))
            append(store, fact, rank, rehearse && i == 0 && !stored, stored);
    }
}

void journal_record(Store *store, const char *id, gint64 rank, const GPtrArray *facts,
                    gboolean rehearse)
{
    g_autoptr(GHashTable) current = read_current(store, id, FALSE);
    record(store, current, rank, facts, rehearse);
}

gint64 journal_take_number(Store *store)
{
    store_run(store, "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'facts'", "");
    return store_number(store, "SELECT seq FROM sqlite_sequence WHERE name = 'facts'", "");
}

void journal_withdraw_run(Store *store, const Report *run)
{
    const Fact withdrawal = {run->id, SLOT_FILED, run->created_at, run->private, NULL};
    append(store, &withdrawal, 0, FALSE, NULL);
}

void journal_record_project(Store *store, const Project *project)
{
    g_autoptr(GHashTable) current = read_current(store, project->project, TRUE);
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func((GDestroyNotify)fact_free);
    g_ptr_array_add(facts, fact_of_project(project));
    record(store, current, 0, facts, FALSE);
}

void journal_forget_project(Store *store, const char *name)
{
    g_autoptr(GHashTable) current = read_current(store, name, TRUE);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    record(store, current, 0, none, FALSE);
}

static void mark_rehearsals(Store *store, int private)
{
    store_run(store, "UPDATE facts SET rehearse = 0 WHERE rehearse AND private = ?", "n", private);
    g_autoptr(Rows) groups = store_query(
        store,
        "SELECT project, kind, count(*) OVER () FROM reports INDEXED BY reports_by_project"
        " WHERE private = ? AND kind <> 'change' GROUP BY project, kind",
        "n", private);
    while (rows_next(groups)) {
        gint64 share = REHEARSAL_BUDGET / rows_number(groups, 2);
        store_run(store,
                  "UPDATE facts SET rehearse = 1 WHERE slot = '" SLOT_FILED "' AND subject IN"
                  " (SELECT id FROM reports WHERE project = ? AND kind = ? AND private = ?"
                  " ORDER BY created_at DESC, key DESC LIMIT ?)",
                  "ssni", rows_text(groups, 0), rows_text(groups, 1), private,
                  (gint64)CLAMP(share, LEAST_REHEARSALS, MATCHER_REHEARSALS));
    }
}

void journal_reorder(Store *store, Audience audience)
{
    /* Withdrawals stay, for an index that goes on answering and has not yet seen them. */
    store_run(store, "DELETE FROM facts WHERE " SPENT " AND replaced_by AND +private >= ?", "n",
              audience);
    for (int private = (int)audience; private <= AUDIENCE_PRIVATE; private ++)
        mark_rehearsals(store, private);
    store_run(store, "UPDATE settlements SET seq = ?, epoch = random() WHERE private >= ?", "in",
              journal_length(store), audience);
}

void journal_compact(Store *store, Audience audience)
{
    store_run(store, "DELETE FROM facts WHERE " SPENT " AND +private >= ?", "n", audience);
    journal_reorder(store, audience);
}

gint64 journal_spent_facts(Store *store, Audience audience)
{
    return store_number(store, "SELECT count(*) FROM facts WHERE " SPENT " AND +private = ?", "n",
                        audience);
}

gboolean journal_has_private_facts(Store *store)
{
    return store_number(store,
                        "SELECT EXISTS (SELECT 1 FROM facts WHERE private)"
                        " OR EXISTS (SELECT 1 FROM passed_runs WHERE private)",
                        "") != 0;
}

gboolean journal_filed_in_order(Store *store, const Report *report)
{
    return store_number(
               store,
               "SELECT seq > (SELECT seq FROM settlements WHERE private = ?2)"
               " AND NOT EXISTS (SELECT 1 FROM facts later NOT INDEXED WHERE later.seq > filed.seq"
               "  AND later.time < filed.time AND later.private <= ?2)"
               " AND NOT EXISTS (SELECT 1 FROM passed_runs later NOT INDEXED"
               "  WHERE later.seq > filed.seq AND later.time < filed.time AND later.private <= ?2)"
               " AND NOT EXISTS (SELECT 1 FROM facts early INDEXED BY facts_by_time"
               "  WHERE early.time > filed.time AND early.seq < filed.seq"
               "  AND early.slot = filed.slot AND early.private <= ?2)"
               " FROM facts filed WHERE subject = ?1 AND slot = '" SLOT_FILED "'"
               " AND rehearse AND NOT replaced_by",
               "sn", report->id, report->private) != 0;
}

JournalPlace journal_start(Store *store, Audience audience)
{
    JournalPlace place = {.time = G_MININT64};
    g_autoptr(Rows) row =
        store_query(store, "SELECT epoch, seq FROM settlements WHERE private = ?", "n", audience);
    if (rows_next(row)) {
        place.epoch = rows_number(row, 0);
        place.ordered = rows_number(row, 1);
    }
    return place;
}

static gboolean visit_passed_run(Store *store, gint64 seq, FactVisitor visit, void *context)
{
    g_autoptr(Report) run = passed_run_at(store, seq);
    g_autoptr(GPtrArray) facts = run ? facts_of_report(run) : NULL;
    return !facts || visit(facts->pdata[0], FALSE, context);
}

static gboolean visit_row(Store *store, Rows *row, FactVisitor visit, void *context)
{
    if (!rows_text(row, 0))
        return visit_passed_run(store, rows_number(row, 7), visit, context);
    g_autoptr(GBytes) payload = rows_bytes(row, 4);
    const Fact fact = {.subject = (char *)rows_text(row, 0),
                       .slot = (char *)rows_text(row, 1),
                       .time = rows_number(row, 2),
                       .private = rows_number(row, 3) != 0,
                       .payload = payload};
    return visit(&fact, rows_number(row, 5) != 0, context);
}

static gboolean read_ordered(Store *store, Audience audience, JournalPlace *place,
                             FactVisitor visit, void *context)
{
    g_autoptr(Rows) rows = store_query(
        store,
        "SELECT " FACT_COLUMNS " FROM facts INDEXED BY facts_by_time"
        " WHERE (time, rank) >= (?1, ?2) AND (time, rank, seq) > (?1, ?2, ?3) AND seq <= ?4"
        " AND private <= ?5 AND payload IS NOT NULL AND replaced_by NOT BETWEEN 1 AND ?4"
        " UNION ALL SELECT " PASS_COLUMNS " FROM passed_runs INDEXED BY passed_runs_by_time"
        " WHERE (time, rank) >= (?1, ?2) AND (time, rank, seq) > (?1, ?2, ?3) AND seq <= ?4"
        " AND private <= ?5 ORDER BY time, rank, seq",
        "iiiin", place->time, place->rank, place->seq, place->ordered, audience);
    while (rows_next(rows)) {
        place->time = rows_number(rows, 2);
        place->rank = rows_number(rows, 6);
        place->seq = rows_number(rows, 7);
        if (!visit_row(store, rows, visit, context))
            return FALSE;
    }
    /* A failed query ends like a finished one; this tells them apart. */
    return store_number(store, "SELECT 1", "") == 1;
}

gboolean journal_read(Store *store, Audience audience, JournalPlace *place, FactVisitor visit,
                      void *context)
{
    if (place->time != G_MAXINT64) {
        if (!read_ordered(store, audience, place, visit, context))
            return FALSE;
        place->time = G_MAXINT64;
        place->seq = place->ordered;
    }
    g_autoptr(Rows) rows =
        store_query(store,
                    "SELECT " FACT_COLUMNS " FROM facts WHERE seq > ?1 AND private <= ?2"
                    " UNION ALL SELECT " PASS_COLUMNS
                    " FROM passed_runs WHERE seq > ?1 AND private <= ?2 ORDER BY seq",
                    "in", place->seq, audience);
    while (rows_next(rows)) {
        place->seq = rows_number(rows, 7);
        if (!visit_row(store, rows, visit, context))
            return FALSE;
    }
    return TRUE;
}

void journal_read_by_time(Store *store, Audience audience, FactVisitor visit, void *context)
{
    JournalPlace place = {.ordered = G_MAXINT64, .time = G_MININT64};
    read_ordered(store, audience, &place, visit, context);
}

guint64 journal_mark(Store *store, gint64 seq)
{
    g_autofree char *fact =
        store_text(store,
                   "SELECT subject || slot || time || hex(payload) FROM facts WHERE seq = ?1"
                   " UNION ALL SELECT time || hex(packed) FROM passed_runs WHERE seq = ?1",
                   "i", seq);
    return fact ? XXH3_64bits(fact, strlen(fact)) : 0;
}

gint64 journal_length(Store *store)
{
    return store_number(store,
                        "SELECT max(seq) FROM (SELECT max(seq) AS seq FROM facts"
                        " UNION ALL SELECT max(seq) FROM passed_runs)",
                        "");
}
