#include "store/queues.h"

#include "model/timestamp.h"
#include "store/announce.h"

enum { SET_ASIDE_ROWS = 1000, SET_ASIDE_DAYS = 7 };

void delivery_free(Delivery *delivery)
{
    if (!delivery)
        return;
    g_free(delivery->headers);
    g_bytes_unref(delivery->body);
    g_free(delivery);
}

void deliveries_add(Store *store, const char *source, const Delivery *delivery)
{
    store_run(store,
              "INSERT INTO deliveries (source, headers, body, requested) VALUES (?, ?, ?, ?)",
              "ssbn", source, delivery->headers, delivery->body, delivery->requested);
}

Delivery *deliveries_next(Store *store, const char *source, gint64 now)
{
    g_autoptr(Rows) row =
        store_query(store,
                    "SELECT key, attempts, headers, body, requested FROM deliveries"
                    " WHERE source = ? AND retry_at <= ? ORDER BY key LIMIT 1",
                    "si", source, now);
    if (!rows_next(row))
        return NULL;
    Delivery *delivery = g_new(Delivery, 1);
    *delivery =
        (Delivery){rows_number(row, 0), (int)rows_number(row, 1), g_strdup(rows_text(row, 2)),
                   rows_bytes(row, 3), rows_number(row, 4) != 0};
    return delivery;
}

void deliveries_postpone(Store *store, const Delivery *delivery, gint64 until)
{
    store_run(store, "UPDATE deliveries SET retry_at = ?, attempts = attempts + 1 WHERE key = ?",
              "ii", until, delivery->key);
}

void deliveries_remove(Store *store, const Delivery *delivery)
{
    store_run(store, "DELETE FROM deliveries WHERE key = ?", "i", delivery->key);
}

void link_free(Link *link)
{
    if (!link)
        return;
    g_free(link->report);
    g_free(link->url);
    g_free(link);
}

void links_add(Store *store, const Report *report, const char *url, const char *source)
{
    store_run(store,
              "INSERT OR IGNORE INTO links (report, url, source, report_time) VALUES (?, ?, ?, ?)",
              "sssi", report->id, url, source, report->created_at);
}

static Link *read_link(Rows *row)
{
    Link *link = g_new(Link, 1);
    *link =
        (Link){g_strdup(rows_text(row, 0)), g_strdup(rows_text(row, 1)), (int)rows_number(row, 2)};
    return link;
}

Link *links_next(Store *store, const char *source, gint64 now)
{
    g_autoptr(Rows) row =
        store_query(store,
                    "SELECT report, url, attempts FROM links WHERE source = ? AND NOT done"
                    " AND retry_at <= ? ORDER BY report_time DESC LIMIT 1",
                    "si", source, now);
    return rows_next(row) ? read_link(row) : NULL;
}

GPtrArray *links_fetched_by(Store *store, const char *source)
{
    GPtrArray *links = g_ptr_array_new_with_free_func((GDestroyNotify)link_free);
    g_autoptr(Rows) rows = store_query(
        store, "SELECT report, url, attempts FROM links WHERE source = ? AND done", "s", source);
    while (rows_next(rows))
        g_ptr_array_add(links, read_link(rows));
    return links;
}

void links_postpone(Store *store, const Link *link, gint64 until)
{
    store_run(store,
              "UPDATE links SET retry_at = ?, attempts = attempts + 1 WHERE report = ? AND url = ?",
              "iss", until, link->report, link->url);
}

void links_finish(Store *store, const Link *link)
{
    store_run(store, "UPDATE links SET done = 1 WHERE report = ? AND url = ?", "ss", link->report,
              link->url);
}

void links_remove(Store *store, const char *report, const char *url)
{
    store_run(store, "DELETE FROM links WHERE report = ? AND url = ?", "ss", report, url);
}

GPtrArray *links_of_report(Store *store, const char *report)
{
    return store_names(store, "SELECT url FROM links WHERE report = ?", "s", report);
}

GPtrArray *links_untried_sources(Store *store, const char *report)
{
    return store_names(store,
                       "SELECT source FROM links WHERE report = ? AND NOT done AND attempts = 0",
                       "s", report);
}

void queues_retry_now(Store *store)
{
    store_run(store, "UPDATE outbox SET retry_at = 0 WHERE retry_at", "");
    store_run(store, "UPDATE deliveries SET retry_at = 0 WHERE retry_at", "");
    store_run(store, "UPDATE links SET retry_at = 0 WHERE NOT done AND retry_at", "");
}

void queues_forget_set_aside(Store *store, gint64 now)
{
    store_run(store, "DELETE FROM set_aside WHERE time < ?", "i",
              now - SET_ASIDE_DAYS * SECONDS_PER_DAY);
}

void queues_set_aside(Store *store, const char *source, const char *subject, const char *problem)
{
    g_autofree char *before =
        store_text(store, "SELECT problem FROM set_aside WHERE source = ? AND subject = ?", "ss",
                   source, subject);
    if (g_strcmp0(before, problem) != 0)
        announce_warning(store, "%s: %s is set aside: %s", source, subject, problem);
    store_run(store, "REPLACE INTO set_aside VALUES (?, ?, ?, ?)", "ssis", source, subject,
              timestamp_now(), problem);
    store_run(store, "DELETE FROM set_aside WHERE rowid <= ?", "i",
              store_last_key(store) - SET_ASIDE_ROWS);
}

json_t *queues_list_set_aside(Store *store, const char *source, int most)
{
    return store_rows(store,
                      "SELECT subject, problem, time AS [time time] FROM set_aside"
                      " WHERE source = ? ORDER BY rowid DESC LIMIT ?",
                      "sn", source, most);
}

json_t *queues_lengths(Store *store, const char *source)
{
    return store_row(store,
                     "SELECT (SELECT count(*) FROM outbox WHERE source = ?1) AS actions,"
                     " (SELECT count(*) FROM deliveries WHERE source = ?1) AS webhooks,"
                     " (SELECT count(*) FROM links WHERE source = ?1 AND NOT done) AS files",
                     "s", source);
}

json_t *queues_totals(Store *store)
{
    return store_row(store,
                     "SELECT (SELECT count(*) FROM reports) AS reports,"
                     " (SELECT count(*) FROM replies WHERE pending) AS pending_triages,"
                     " (SELECT count(*) FROM deliveries) AS pending_webhooks,"
                     " (SELECT count(*) FROM outbox) AS outbox_items,"
                     " (SELECT count(*) FROM set_aside) AS set_aside",
                     "");
}
