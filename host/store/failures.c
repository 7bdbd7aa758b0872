#include "store/failures.h"

#include "model/timestamp.h"
#include "store/search_words.h"

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

static void add_failures(Store *store, const Report *report, const GPtrArray *signatures,
                         gint64 time, gboolean private)
{
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        g_auto(SearchWords) words = search_words_of(signature);
        gboolean leads = !signature->generic && (i == 0 || report->kind == REPORT_BUILD);
        gint64 added = store_run(
            store,
            "INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO NOTHING",
            "ssissnnssssin", report->id, signature->fingerprint, MAX(time, report->created_at),
            report_kind_name(report->kind), report->project, private || report->private,
            signature->generic, signature->summary, report->job,
            either(report->platform, signature->platform),
            either(report->machine, signature->machine), words.key, leads);
        if (added)
            store_put_search_words(store, &words);
    }
}

void store_put_failures(Store *store, const Report *report)
{
    store_run(store, "DELETE FROM failures WHERE report = ?", "s", report->id);
    if (report->kind == REPORT_CHANGE)
        return;
    add_failures(store, report, report->signatures, 0, FALSE);
    /* Public pieces first: a failure in both kinds of piece is public. */
    for (gboolean private = FALSE; private <= TRUE; private ++) {
        for (guint i = 0; i < report->pieces->len; i++) {
            const Piece *piece = report->pieces->pdata[i];
            if (!piece->bot && piece->private == private)
                add_failures(store, report, piece->signatures, piece->created_at, private);
        }
    }
    if (report->kind == REPORT_BUILD)
        store_run(store, "UPDATE recurrences SET private = ? WHERE build = ?", "ns",
                  report->private, report->id);
}

gboolean store_add_recurrence(Store *store, const char *issue, const Report *build,
                              const Signature *signature)
{
    return store_run(store, "INSERT OR IGNORE INTO recurrences VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     "ssisssns", issue, build->id, build->created_at, build->job,
                     either(build->platform, signature ? signature->platform : NULL),
                     either(build->machine, signature ? signature->machine : NULL), build->private,
                     signature ? signature->fingerprint : NULL) > 0;
}

void store_adopt_recurrences(Store *store, const char *issue, Audience audience)
{
    store_run(store,
              "INSERT OR IGNORE INTO recurrences SELECT own.report, seen.report, seen.time,"
              " seen.job, seen.platform, seen.machine, seen.private, fingerprint FROM failures own"
              " JOIN failures seen USING (fingerprint) WHERE own.report = ?1 AND NOT own.generic"
              " AND own.private <= ?2 AND seen.kind = 'build' AND seen.time > own.time - ?3",
              "sni", issue, audience, RECURRENCE_DAYS * SECONDS_PER_DAY);
}

Recurrences *store_recurrences(Store *store, const char *issue, Audience audience)
{
    Recurrences *recurrences = recurrences_new();
    g_autoptr(Rows) rows = store_query(
        store,
        "SELECT time, job, platform, machine, (SELECT url FROM reports WHERE id = build),"
        " count(*) OVER (), min(time) OVER () FROM recurrences WHERE issue = ? AND private <= ?"
        " ORDER BY time DESC, build DESC LIMIT ?",
        "snn", issue, audience, RECURRENCE_ROWS);
    while (rows_next(rows)) {
        Recurrence *row = g_new(Recurrence, 1);
        *row = (Recurrence){rows_number(rows, 0), g_strdup(rows_text(rows, 1)),
                            g_strdup(rows_text(rows, 2)), g_strdup(rows_text(rows, 3)),
                            g_strdup(rows_text(rows, 4))};
        g_ptr_array_add(recurrences->newest, row);
        recurrences->total = rows_number(rows, 5);
        recurrences->first_seen = rows_number(rows, 6);
    }
    return recurrences;
}
