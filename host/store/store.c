#include "store/store.h"

#include "extract/known_issues.h"
#include "model/text.h"
#include "store/passed_runs.h"
#include "store/text_sketches.h"

static json_t *parse_column(Rows *query, int column)
{
    return json_loads(rows_text(query, column), JSON_ALLOW_NUL, NULL);
}

Report *store_head(Store *store, const char *id)
{
    g_autoptr(Rows) row =
        store_query(store, "SELECT head, body FROM reports WHERE id = ?", "s", id);
    if (!rows_next(row))
        return NULL;
    json_auto_t *head = parse_column(row, 0);
    g_autoptr(Report) report = report_new();
    g_autoptr(GError) error = NULL;
    if (!report_read(report, head, &error)) {
        g_warning("the stored report %s is damaged, and is left out: %s", id, error->message);
        return NULL;
    }
    report->body = g_strdup(rows_text(row, 1));
    return g_steal_pointer(&report);
}

static Piece *read_piece(Rows *row)
{
    json_auto_t *head = parse_column(row, 0);
    g_autoptr(Piece) piece = piece_new();
    if (!piece_read(piece, head, NULL) || !piece->id)
        return NULL;
    piece->body = g_strdup(rows_text(row, 1));
    piece->attachment = rows_number(row, 2) != 0;
    return g_steal_pointer(&piece);
}

Report *store_report(Store *store, const char *id, Audience audience)
{
    g_autoptr(Report) report = store_head(store, id);
    if (!report || (report->private && audience == AUDIENCE_PUBLIC))
        return NULL;
    g_autoptr(Rows) rows = store_query(
        store,
        "SELECT head, body, attachment FROM pieces WHERE report = ? ORDER BY created_at, key", "s",
        id);
    while (rows_next(rows)) {
        Piece *piece = read_piece(rows);
        if (piece)
            g_ptr_array_add(report->pieces, piece);
    }
    if (audience == AUDIENCE_PUBLIC)
        report_remove_private_pieces(report);
    return g_steal_pointer(&report);
}

Report *store_report_for_its_readers(Store *store, const char *id)
{
    Report *report = store_report(store, id, AUDIENCE_PRIVATE);
    if (report && !report->private)
        report_remove_private_pieces(report);
    return report;
}

Report *store_lookup(const char *id, void *view)
{
    const StoreView *seen = view;
    return store_report(seen->store, id, seen->audience);
}

char *store_find_report(Store *store, const char *id_or_url)
{
    return store_text(store,
                      "SELECT id FROM reports WHERE id = ?1 UNION ALL SELECT id FROM reports"
                      " WHERE url IN (?1, ?1 || '/', rtrim(?1, '/'))",
                      "s", id_or_url);
}

gint64 store_report_key(Store *store, const char *id)
{
    return store_number(store, "SELECT key FROM reports WHERE id = ?", "s", id);
}

gint64 store_last_report_key(Store *store)
{
    return store_number(store, "SELECT max(key) FROM reports", "");
}

static char *report_head_text(const Report *report)
{
    json_auto_t *json = report_head_to_json(report);
    return json_to_line(json);
}

static void put_report_row(Store *store, const Report *report, const char *head)
{
    gboolean known_issue =
        report->kind == REPORT_ISSUE && report->body && known_issue_block_present(report->body);
    static const char *const statements[] = {
        "INSERT OR IGNORE INTO reports VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "REPLACE INTO reports VALUES ((SELECT key FROM reports WHERE id = ?1),"
        " ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)"};
    /* A plain insert is tried first, as SQLite copies each page that a replacement touches. */
    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
        if (store_run(store, statements[i], "sssssiinnsss", report->id, report->project,
                      report_kind_name(report->kind), report->source, report->url,
                      report->created_at, report->closed_at, report->private, known_issue,
                      report->title, head, report->body))
            return;
}

void store_put_head(Store *store, const Report *report)
{
    g_autofree char *head = report_head_text(report);
    put_report_row(store, report, head);
}

void store_remove_report(Store *store, const char *id)
{
    text_sketch_remove(store, id);
    static const char *const statements[] = {
        "DELETE FROM reports WHERE id = ?",
        "DELETE FROM pieces WHERE report = ?",
        "DELETE FROM replies WHERE report = ?",
        "DELETE FROM outbox WHERE ?1 IN (subject, destination)",
        "DELETE FROM commands WHERE report = ?",
        "DELETE FROM links WHERE report = ?",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
        store_run(store, statements[i], "s", id);
}

void store_remove_counts(Store *store, const char *id)
{
    store_run(store, "DELETE FROM occurrences WHERE report = ?", "s", id);
    store_run(store, "DELETE FROM recurrences WHERE issue = ?1 OR build = ?1", "s", id);
}

void store_move_report(Store *store, const char *id, const char *to)
{
    if (!g_str_equal(id, to))
        text_sketch_remove(store, to);
    static const char *const statements[] = {
        "UPDATE OR REPLACE reports SET id = ?2 WHERE id = ?1",
        "UPDATE OR REPLACE pieces SET report = ?2 WHERE report = ?1",
        "UPDATE OR REPLACE occurrences SET report = ?2 WHERE report = ?1",
        "UPDATE OR REPLACE recurrences SET issue = ?2 WHERE issue = ?1",
        "UPDATE OR REPLACE recurrences SET build = ?2 WHERE build = ?1",
        "UPDATE OR REPLACE replies SET report = ?2 WHERE report = ?1",
        "UPDATE OR REPLACE outbox SET subject = ?2, revision = revision + 1 WHERE subject = ?1",
        ("UPDATE OR REPLACE outbox SET destination = ?2, revision = revision + 1"
         " WHERE destination = ?1"),
        "UPDATE OR REPLACE commands SET report = ?2 WHERE report = ?1",
        "UPDATE OR REPLACE tracker_requests SET subject = ?2 WHERE subject = ?1",
        "UPDATE tracker_requests SET target = ?2 WHERE target = ?1",
        "UPDATE filings SET issue = ?2 WHERE issue = ?1",
        "UPDATE OR REPLACE links SET report = ?2 WHERE report = ?1",
        "DELETE FROM deletions WHERE report = ?2 AND report <> ?1",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
        store_run(store, statements[i], "ss", id, to);
}

gboolean store_has_more_pieces(Store *store, const char *report, int count)
{
    return store_number(store, "SELECT 1 FROM pieces WHERE report = ? LIMIT 1 OFFSET ?", "sn",
                        report, count) != 0;
}

void store_mark_stale(Store *store, const char *id)
{
    store_run(store, "INSERT OR IGNORE INTO stale_reports VALUES (?)", "s", id);
}

GPtrArray *store_take_stale(Store *store)
{
    GPtrArray *ids = store_names(store, "SELECT id FROM stale_reports", "");
    if (ids->len)
        store_run(store, "DELETE FROM stale_reports", "");
    return ids;
}

Piece *store_piece(Store *store, const char *report, const char *id)
{
    g_autoptr(Rows) row =
        store_query(store, "SELECT head, body, attachment FROM pieces WHERE report = ? AND id = ?",
                    "ss", report, id);
    return rows_next(row) ? read_piece(row) : NULL;
}

static char *piece_head_text(const Piece *piece)
{
    Piece bodiless = *piece;
    bodiless.body = NULL;
    json_auto_t *json = piece_to_json(&bodiless);
    return json_to_line(json);
}

static void put_piece_row(Store *store, const char *report, const Piece *piece, const char *head)
{
    static const char *const statements[] = {
        "INSERT OR IGNORE INTO pieces VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        "UPDATE pieces SET attachment = ?3, created_at = ?4, head = ?5, body = ?6"
        " WHERE report = ?1 AND id = ?2"};
    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
        if (store_run(store, statements[i], "ssniss", report, piece->id, piece->attachment,
                      piece->created_at, head, piece->body))
            return;
}

void store_put_piece(Store *store, const char *report, const Piece *piece)
{
    g_autofree char *head = piece_head_text(piece);
    put_piece_row(store, report, piece, head);
}

GPtrArray *stored_heads_of(const Report *report)
{
    GPtrArray *heads = names_new();
    g_ptr_array_add(heads, report_head_text(report));
    for (guint i = 0; i < report->pieces->len; i++)
        g_ptr_array_add(heads, piece_head_text(report->pieces->pdata[i]));
    return heads;
}

gint64 store_add_report(Store *store, const Report *report, const GPtrArray *heads)
{
    put_report_row(store, report, heads->pdata[0]);
    gint64 key = store_last_key(store);
    for (guint i = 0; i < report->pieces->len; i++)
        put_piece_row(store, report->id, report->pieces->pdata[i], heads->pdata[i + 1]);
    return key;
}

void store_remove_piece(Store *store, const char *report, const char *id)
{
    store_run(store, "DELETE FROM pieces WHERE report = ? AND id = ?", "ss", report, id);
}

void store_note_deletion(Store *store, const char *report, const char *piece, gint64 time)
{
    store_run(store, "REPLACE INTO deletions VALUES (?, ifnull(?, ''), ?)", "ssi", report, piece,
              time);
}

gint64 store_deletion_time(Store *store, const char *report, const char *piece)
{
    return store_number(store,
                        "SELECT max(time) FROM deletions WHERE report = ? AND piece IN ('', ?)",
                        "ss", report, piece);
}

void store_each_report(Store *store, Audience audience, ReportVisitor visit, void *context)
{
    g_autoptr(Rows) rows =
        store_query(store,
                    "SELECT id, comment_id IS NOT NULL, created_at, key, 0 FROM reports"
                    " LEFT JOIN replies ON report = id UNION ALL SELECT NULL, 0, time, rank, seq "
                    "FROM passed_runs"
                    " WHERE private <= ? ORDER BY 3, 4, 5",
                    "n", audience);
    while (rows_next(rows)) {
        const char *id = rows_text(rows, 0);
        g_autoptr(Report) report =
            id ? store_report(store, id, audience) : passed_run_at(store, rows_number(rows, 4));
        if (!report)
            continue;
        report->bot_commented = rows_number(rows, 1) != 0;
        if (!visit(report, context))
            return;
    }
}

Project *store_project(Store *store, const char *name)
{
    Project *project = project_new(name);
    g_autoptr(Rows) row =
        store_query(store, "SELECT document FROM projects WHERE name = ?", "s", name);
    if (rows_next(row)) {
        json_auto_t *document = parse_column(row, 0);
        project_read(project, document, NULL);
    }
    return project;
}

gboolean store_knows_project(Store *store, const char *name)
{
    return store_number(store,
                        "SELECT EXISTS (SELECT 1 FROM projects WHERE name = ?1)"
                        " OR EXISTS (SELECT 1 FROM reports WHERE project = ?1)"
                        " OR EXISTS (SELECT 1 FROM jobs WHERE project = ?1)",
                        "s", name) != 0;
}

void store_put_project(Store *store, const Project *project)
{
    json_auto_t *json = project_to_json(project);
    g_autofree char *document = json_to_line(json);
    store_run(store, "INSERT INTO projects VALUES (?1, ?2) ON CONFLICT DO UPDATE SET document = ?2",
              "ss", project->project, document);
}

GPtrArray *store_projects(Store *store)
{
    GPtrArray *projects = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
    g_autoptr(Rows) rows = store_query(store, "SELECT name FROM projects ORDER BY name", "");
    while (rows_next(rows))
        g_ptr_array_add(projects, store_project(store, rows_text(rows, 0)));
    return projects;
}

void store_remove_project(Store *store, const char *name)
{
    store_run(store, "DELETE FROM projects WHERE name = ?", "s", name);
}
