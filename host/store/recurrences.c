#include "store/recurrences.h"

#include "model/text.h"
#include "model/timestamp.h"

gboolean store_add_recurrence(Store *store, const char *issue, const Report *build,
                              const Signature *signature)
{
    return store_run(store, "INSERT OR IGNORE INTO recurrences VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     "ssisssns", issue, build->id, build->created_at, build->job,
                     text_or(build->platform, signature ? signature->platform : NULL),
                     text_or(build->machine, signature ? signature->machine : NULL), build->private,
                     signature ? signature->fingerprint : NULL) > 0;
}

void store_adopt_recurrences(Store *store, const char *issue, Audience audience)
{
    store_run(store,
              "INSERT OR IGNORE INTO recurrences SELECT ?1, report, time, job, platform, machine,"
              " private, fingerprint FROM members WHERE audience = ?2 AND kind = 'build' AND id IN"
              " (SELECT id FROM failures WHERE audience = ?2 AND issue = ?1 AND NOT generic)"
              " AND time > (SELECT created_at FROM reports WHERE id = ?1) - ?3"
              " AND (SELECT iif(json_valid(head), head ->> 'fork', 1) IS NOT 1 FROM reports"
              " WHERE reports.id = report)",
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
