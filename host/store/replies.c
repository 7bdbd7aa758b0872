#include "store/replies.h"

#include "model/fields.h"

static const Field exported_fields[] = {
    FIELD(Reply, quiet, FIELD_FLAG),
    FIELD(Reply, comment_id, FIELD_TEXT),
    FIELD(Reply, comment_deleted, FIELD_FLAG),
    {0},
};

Reply *store_reply(Store *store, const char *report)
{
    Reply *reply = g_new0(Reply, 1);
    reply->report = g_strdup(report);
    g_autoptr(Rows) row =
        store_query(store,
                    "SELECT pending, requested, frozen, evidence, outcome, printed, sent,"
                    " recurred_at, triage, advice, quiet, comment_id, comment_deleted, posted_text,"
                    " wants_help FROM replies WHERE report = ?",
                    "s", report);
    if (!rows_next(row))
        return reply;
    reply->pending = (Pending)rows_number(row, 0);
    reply->requested = rows_number(row, 1) != 0;
    reply->frozen = rows_number(row, 2) != 0;
    reply->evidence = g_strdup(rows_text(row, 3));
    reply->outcome = g_strdup(rows_text(row, 4));
    reply->printed = g_strdup(rows_text(row, 5));
    reply->sent = g_strdup(rows_text(row, 6));
    reply->recurred_at = rows_number(row, 7);
    reply->triage = g_strdup(rows_text(row, 8));
    reply->advice = g_strdup(rows_text(row, 9));
    reply->quiet = rows_number(row, 10) != 0;
    reply->comment_id = g_strdup(rows_text(row, 11));
    reply->comment_deleted = rows_number(row, 12) != 0;
    reply->posted_text = g_strdup(rows_text(row, 13));
    reply->wants_help = rows_number(row, 14) != 0;
    return reply;
}

void store_put_reply(Store *store, const Reply *reply)
{
    store_run(store,
              "REPLACE INTO replies (rowid, report, pending, requested, frozen, evidence, outcome,"
              " printed, sent, recurred_at, triage, advice, quiet, comment_id, comment_deleted,"
              " posted_text, wants_help) VALUES ((SELECT rowid FROM replies WHERE report = ?1), ?1,"
              " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              "snnnssssissnsnsn", reply->report, reply->pending, reply->requested, reply->frozen,
              reply->evidence, reply->outcome, reply->printed, reply->sent, reply->recurred_at,
              reply->triage, reply->advice, reply->quiet, reply->comment_id, reply->comment_deleted,
              reply->posted_text, reply->wants_help);
}

void reply_free(Reply *reply)
{
    g_free(reply->report);
    g_free(reply->evidence);
    g_free(reply->outcome);
    g_free(reply->printed);
    g_free(reply->sent);
    g_free(reply->triage);
    g_free(reply->advice);
    g_free(reply->comment_id);
    g_free(reply->posted_text);
    g_free(reply);
}

gboolean reply_read_keys(Reply *reply, const json_t *line, GError **error)
{
    return fields_read(exported_fields, reply, line, error);
}

void reply_write_keys(const Reply *reply, json_t *line)
{
    json_object_update_new(line, fields_write(exported_fields, reply));
}

/* Builds wait, so that a flood of them does not hold up a person's new issue. */
GPtrArray *store_pending(Store *store, int most)
{
    return store_names(store,
                       "SELECT report FROM replies INDEXED BY replies_pending LEFT JOIN reports"
                       " ON id = report WHERE pending ORDER BY kind = 'build', created_at, key"
                       " LIMIT ?",
                       "n", most);
}

gboolean store_claim_command(Store *store, const char *report, const char *id)
{
    return store_run(store, "INSERT OR IGNORE INTO commands VALUES (?, ?)", "ss", report, id) > 0;
}

void store_pend_open_reports(Store *store, Audience audience, gint64 builds_since)
{
    store_run(store,
              "UPDATE replies SET pending = max(pending, ?1) WHERE evidence IS NOT NULL AND EXISTS"
              " (SELECT 1 FROM reports WHERE id = report AND private >= ?2 AND"
              " iif(kind = 'build', created_at > ?3, advice IS NOT NULL AND NOT closed_at))",
              "nni", PENDING_AGAIN, audience, builds_since);
}

/* An id stands after a quote, or in a reason after the mark U+0002. */
void store_rename_in_replies(Store *store, const char *project, const char *to)
{
    static const char *const starts[] = {"\"", "\\u0002"};
    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
        store_run(store,
                  "UPDATE replies SET triage = replace(triage, ?1 || ?2 || '#', ?1 || ?3 || '#'),"
                  " advice = replace(advice, ?1 || ?2 || '#', ?1 || ?3 || '#')",
                  "sss", starts[i], project, to);
}

void store_forget_triages(Store *store)
{
    store_run(store, "UPDATE replies SET triage = NULL WHERE triage IS NOT NULL", "");
}
