#include "store/outbox.h"

#include "model/timestamp.h"

/* Whether an item of source ?1 may go at time ?2. Several items can lead to one issue, note or
 * rerun, so all of a kind wait while the request of one may yet land. */
#define PAUSE_IS_OVER                                                                              \
    "not_before <= ?2 AND action NOT IN (SELECT action FROM outbox WHERE source = ?1"              \
    " AND not_before > ?2 AND action IN ('issue', 'regression note', 'rerun'))"

#define IS_NOT_HELD                                                                                \
    "(held_by IS NULL OR NOT EXISTS (SELECT 1 FROM replies WHERE pending"                          \
    " UNION ALL SELECT 1 FROM deliveries WHERE source = held_by AND NOT attempts))"

static const char *const action_names[] = {
    [OUTBOX_COMMENT] = "comment",  [OUTBOX_LABEL] = "label",
    [OUTBOX_ASSIGN] = "assign",    [OUTBOX_PULL_REQUEST] = "pull request comment",
    [OUTBOX_FILE_ISSUE] = "issue", [OUTBOX_REGRESSION_NOTE] = "regression note",
    [OUTBOX_REOPEN] = "reopen",    [OUTBOX_CLOSE_AS_DUPLICATE] = "close as duplicate",
    [OUTBOX_RERUN] = "rerun",
};

static OutboxAction action_named(const char *name)
{
    for (gsize action = 0; action < G_N_ELEMENTS(action_names); action++)
        if (g_str_equal(action_names[action], name))
            return (OutboxAction)action;
    return OUTBOX_COMMENT;
}

OutboxItem *outbox_item_copy(const OutboxItem *item)
{
    OutboxItem *copy = g_memdup2(item, sizeof *item);
    copy->subject = g_strdup(item->subject);
    copy->destination = g_strdup(item->destination);
    copy->argument = g_strdup(item->argument);
    copy->source = g_strdup(item->source);
    copy->held_by = g_strdup(item->held_by);
    return copy;
}

void outbox_item_free(OutboxItem *item)
{
    if (!item)
        return;
    g_free(item->subject);
    g_free(item->destination);
    g_free(item->argument);
    g_free(item->source);
    g_free(item->held_by);
    g_free(item);
}

void outbox_add(Store *store, const OutboxItem *item)
{
    store_run(store,
              "INSERT INTO outbox (subject, destination, action, argument, source, held_by,"
              " not_before) VALUES (?, ?, ?, ifnull(?, ''), ?, ?, ?) ON CONFLICT DO UPDATE SET"
              " revision = revision + 1, held_by = iif(excluded.held_by IS NULL, NULL, held_by),"
              " not_before = iif(held_by IS NOT NULL AND excluded.held_by IS NULL, 0, not_before)",
              "ssssssi", item->subject, item->destination, action_names[item->action],
              item->argument, item->source, item->held_by, item->not_before);
}

OutboxItem *outbox_next(Store *store, const char *source, gint64 now, gint64 after)
{
    g_autoptr(Rows) row = store_query(
        store,
        "SELECT key, revision, subject, destination, action, argument, held_by, not_before,"
        " attempts FROM outbox WHERE key > ?3 AND source = ?1 AND retry_at <= ?2 AND " PAUSE_IS_OVER
        " AND " IS_NOT_HELD " ORDER BY key LIMIT 1",
        "sii", source, now, after);
    if (!rows_next(row))
        return NULL;
    OutboxItem *item = g_new(OutboxItem, 1);
    *item = (OutboxItem){.key = rows_number(row, 0),
                         .revision = rows_number(row, 1),
                         .subject = g_strdup(rows_text(row, 2)),
                         .destination = g_strdup(rows_text(row, 3)),
                         .action = action_named(rows_text(row, 4)),
                         .argument = g_strdup(rows_text(row, 5)),
                         .source = g_strdup(source),
                         .held_by = g_strdup(rows_text(row, 6)),
                         .not_before = rows_number(row, 7),
                         .attempts = (int)rows_number(row, 8)};
    return item;
}

void outbox_set_not_before(Store *store, gint64 key, gint64 not_before)
{
    store_run(store, "UPDATE outbox SET not_before = ?, held_by = NULL WHERE key = ?", "ii",
              not_before, key);
}

void outbox_postpone(Store *store, gint64 key, gint64 until, const char *problem)
{
    store_run(store,
              "UPDATE outbox SET retry_at = ?, problem = ?, attempts = attempts + 1 WHERE key = ?",
              "isi", until, problem, key);
}

void outbox_defer(Store *store, gint64 key, gint64 until)
{
    store_run(store, "UPDATE outbox SET retry_at = ? WHERE key = ?", "ii", until, key);
}

gint64 outbox_note_refusal(Store *store, gint64 key, gint64 now)
{
    store_run(store, "UPDATE outbox SET refused_since = ifnull(refused_since, ?) WHERE key = ?",
              "ii", now, key);
    return store_number(store, "SELECT refused_since FROM outbox WHERE key = ?", "i", key);
}

void outbox_finish(Store *store, const OutboxItem *item)
{
    store_run(store, "DELETE FROM outbox WHERE key = ? AND revision = ?", "ii", item->key,
              item->revision);
    store_run(store,
              "UPDATE outbox SET not_before = 0, retry_at = 0, attempts = 0, problem = NULL,"
              " refused_since = NULL WHERE key = ?",
              "i", item->key);
}

void outbox_withdraw(Store *store, const char *destination, OutboxAction action)
{
    store_run(store, "DELETE FROM outbox WHERE destination = ? AND action = ?", "ss", destination,
              action_names[action]);
}

void outbox_clear(Store *store, const char *source)
{
    store_run(store, "DELETE FROM outbox WHERE source = ?", "s", source);
}

gboolean outbox_has_due(Store *store, const char *source, gint64 time, int attempts)
{
    return store_number(store,
                        "SELECT EXISTS (SELECT 1 FROM outbox WHERE source = ?1 AND " PAUSE_IS_OVER
                        " AND " IS_NOT_HELD
                        " AND (retry_at = 0 OR (retry_at <= ?2 AND attempts < ?3)))",
                        "sin", source, time, attempts) != 0;
}

gboolean outbox_still_has(Store *store, const OutboxItem *item)
{
    return store_number(store, "SELECT 1 FROM outbox WHERE key = ? AND destination = ?", "is",
                        item->key, item->destination) != 0;
}

gboolean outbox_has(Store *store, const char *subject, OutboxAction action)
{
    return store_number(store, "SELECT count(*) FROM outbox WHERE subject = ? AND action = ?", "ss",
                        subject, action_names[action]) > 0;
}

void outbox_count(Store *store, const char *source, gint64 *queued, gint64 *failed)
{
    *queued = store_number(store, "SELECT count(*) FROM outbox WHERE source = ?", "s", source);
    *failed =
        store_number(store, "SELECT count(problem) FROM outbox WHERE source = ?", "s", source);
}

json_t *outbox_list(Store *store, const char *source, int most)
{
    return store_rows(store,
                      "SELECT subject AS report, destination, action, attempts, problem,"
                      " max(not_before, retry_at) AS [due_at time] FROM outbox WHERE source = ?"
                      " ORDER BY key LIMIT ?",
                      "sn", source, most);
}

void outbox_count_post(Store *store, const char *source, gint64 now)
{
    store_run(store, "DELETE FROM posts WHERE time <= ?", "i", now - SECONDS_PER_HOUR);
    store_run(store, "INSERT INTO posts VALUES (?, ?)", "si", source, now);
}

gint64 outbox_posts_in_last_hour(Store *store, const char *source, gint64 now)
{
    return store_number(store, "SELECT count(*) FROM posts WHERE source = ? AND time > ?", "si",
                        source, now - SECONDS_PER_HOUR);
}

gboolean deeds_contain(Store *store, const char *deed, gboolean dry)
{
    return store_number(store, "SELECT 1 FROM deeds WHERE name = ? AND dry <= ?", "sn", deed,
                        dry) != 0;
}

void deeds_add(Store *store, const char *deed, gboolean dry)
{
    store_run(store, "REPLACE INTO deeds VALUES (?, ?)", "sn", deed, dry);
}
