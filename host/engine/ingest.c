/* Applies a plugin's events to the store. docs/plugins.md describes them. */
#include "engine/state.h"

#include "model/error.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/corrections.h"
#include "store/listings.h"
#include "store/passed_runs.h"
#include "store/progress.h"
#include "store/runs.h"

enum { DAYS_TO_TRIAGE = 2 };

typedef struct {
    Engine *engine;
    Store *store;
    const Origin *origin;
    const Policy *policy;
    GHashTable *touched;       /* ids of the reports to refresh */
    GHashTable *pull_requests; /* those whose comment may have to change */
    gboolean backfilled[2];    /* by Audience */
} Batch;

static void touch(Batch *batch, const char *id)
{
    g_hash_table_add(batch->touched, g_strdup(id));
}

static gboolean was_deleted(Batch *batch, const char *report, const char *piece, gint64 time)
{
    gint64 deleted_at = store_deletion_time(batch->store, report, piece);
    return deleted_at && time <= deleted_at;
}

static void note_own_comment(Batch *batch, const char *report_id, const char *comment_id)
{
    g_autoptr(Reply) reply = store_reply(batch->store, report_id);
    if (reply->comment_id || !store_report_key(batch->store, report_id))
        return;
    reply->comment_id = g_strdup(comment_id);
    store_put_reply(batch->store, reply);
}

static gboolean put_piece(Batch *batch, const char *report, const char *id, const json_t *event,
                          gboolean attachment, GError **error)
{
    if (json_is_true(json_object_get(event, "own"))) {
        note_own_comment(batch, report, id);
        return TRUE;
    }
    g_autoptr(Piece) piece = store_piece(batch->store, report, id);
    json_auto_t *before = piece ? piece_to_json(piece) : NULL;
    if (!piece)
        piece = piece_new();
    gint64 stored_time = piece->updated_at;
    if (!piece_read(piece, event, error))
        return FALSE;
    gint64 time = MAX(piece->created_at, piece->updated_at);
    if (piece->updated_at < stored_time ||
        was_deleted(batch, report, id, time ? time : timestamp_now()))
        return TRUE;
    if (!piece->id)
        piece->id = g_strdup(id);
    if (!piece->link)
        piece->link = g_strdup(batch->origin->link);
    piece->attachment = attachment;
    piece->private |= batch->policy->private;
    json_auto_t *after = piece_to_json(piece);
    if (json_equal(before, after))
        return TRUE;
    if (!attachment || !json_object_get(event, "signatures")) {
        g_autoptr(Report) head = attachment ? store_head(batch->store, report) : NULL;
        extract_piece_of(batch->engine->settings->rules, batch->engine->known, head, piece);
    }
    store_put_piece(batch->store, report, piece);
    batch->engine->text_deleted |= before != NULL;
    touch(batch, report);
    return TRUE;
}

static gboolean put_listed_pieces(Batch *batch, const char *report, const json_t *event,
                                  const char *key, GError **error)
{
    const json_t *list = json_object_get(event, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        g_autofree char *by_place = g_strdup_printf("%s-%zu", key, i + 1);
        if (!put_piece(batch, report, json_text(item, "id") ? json_text(item, "id") : by_place,
                       item, g_str_equal(key, "attachments"), error))
            return FALSE;
    }
    return TRUE;
}

/* A source does not say when a report was triaged, so that is estimated. */
static void estimate_triage_time(Report *report, gboolean first_seen)
{
    gint64 now = timestamp_now();
    gint64 usual = report->created_at + DAYS_TO_TRIAGE * SECONDS_PER_DAY;
    gboolean decided = report->components->len || report->assignees->len || report->duplicate_of ||
                       report->closed_at;
    if (report->triaged_at || !report->created_at || !(decided || (first_seen && usual <= now)))
        return;
    gint64 time = first_seen ? usual : report->updated_at ? report->updated_at : now;
    if (report->closed_at)
        time = MIN(time, report->closed_at);
    report->triaged_at = MAX(report->created_at, MIN(time, now));
}

static gboolean same_text(const Report *first, const Report *second)
{
    return g_strcmp0(first->title, second->title) == 0 &&
           g_strcmp0(first->body, second->body) == 0 &&
           g_strcmp0(first->evidence, second->evidence) == 0;
}

static gboolean same_head(const Report *first, const Report *second)
{
    json_auto_t *first_json = report_head_to_json(first);
    json_auto_t *second_json = report_head_to_json(second);
    return json_equal(first_json, second_json);
}

static void adopt(Batch *batch, Report *report)
{
    g_autoptr(Project) project = store_project(batch->store, report->project);
    g_free(report->source);
    report->source = g_strdup(batch->policy->source);
    report->private |= batch->policy->private || project->private;
}

static void put_head(Batch *batch, Report *report, const Report *stored, gboolean own_signatures)
{
    Engine *engine = batch->engine;
    adopt(batch, report);
    estimate_triage_time(report, !stored);
    gboolean rewritten = !stored || !same_text(report, stored);
    if (rewritten || own_signatures) {
        if (report->created_at >=
            store_watched_since(batch->store, report->source, report->project))
            known_refresh(engine);
        extract_head(engine->settings->rules, engine->known, report);
    }
    if (!rewritten && same_head(report, stored) && !batch->origin->requested)
        return;
    store_put_head(batch->store, report);
    known_note_change(engine, stored);
    known_note_change(engine, report);
    engine->text_deleted |= stored && rewritten;
    touch(batch, report->id);
    if (stored && stored->private > report->private)
        refresh_after_disclosure(engine, report->id);
    if (stored && stored->private != report->private)
        refresh_report(engine, report->id, REFRESH_LIVE);
}

static void put_passed_run(Batch *batch, Report *run)
{
    adopt(batch, run);
    if (passes_store(batch->engine, run) && run->pull_request &&
        batch->policy->comment_on_pull_requests)
        g_hash_table_add(batch->pull_requests, g_strdup(run->pull_request));
}

static gboolean on_report(Batch *batch, const json_t *event, GError **error)
{
    g_autoptr(Report) stored = store_head(batch->store, json_text(event, "id"));
    g_autoptr(Report) report = stored ? report_copy(stored) : report_new();
    json_auto_t *head = json_copy((json_t *)event);
    json_object_del(head, "comments");
    json_object_del(head, "attachments");
    if (!report->project)
        report->project = g_strdup(batch->policy->project);
    if (!report_read(report, head, error))
        return FALSE;
    if (was_deleted(batch, report->id, NULL, MAX(report->created_at, report->updated_at)))
        return TRUE;
    if (report_is_passed_run(report)) {
        put_passed_run(batch, report);
        return TRUE;
    }
    if (!stored && report->kind == REPORT_BUILD)
        passed_runs_remove(batch->store, report->id);
    if (!stored || report->updated_at >= stored->updated_at)
        put_head(batch, report, stored, json_object_get(event, "signatures") != NULL);
    else if (batch->origin->requested)
        touch(batch, report->id);
    return put_listed_pieces(batch, report->id, event, "comments", error) &&
           put_listed_pieces(batch, report->id, event, "attachments", error);
}

static gboolean on_comment(Batch *batch, const json_t *event, GError **error)
{
    return put_piece(batch, json_text(event, "report"), json_text(event, "id"), event, FALSE,
                     error);
}

static gboolean on_attachment(Batch *batch, const json_t *event, GError **error)
{
    const char *report = json_text(event, "report");
    g_autoptr(GPtrArray) links = links_of_report(batch->store, report);
    if ((batch->origin->link && !names_contain(links, batch->origin->link)) ||
        passed_runs_contain(batch->store, report))
        return TRUE;
    return put_piece(batch, report, json_text(event, "id"), event, TRUE, error);
}

static gboolean on_delete(Batch *batch, const json_t *event, G_GNUC_UNUSED GError **error)
{
    const char *id = json_text(event, "report");
    const char *piece = json_text(event, "id");
    g_autoptr(Report) report = store_head(batch->store, id);
    g_autoptr(Reply) reply = store_reply(batch->store, id);
    if (!piece) {
        known_note_change(batch->engine, report);
        store_remove_report(batch->store, id);
        passed_runs_remove(batch->store, id);
        store_remove_counts(batch->store, id);
        if (report)
            store_pend_reports_naming(batch->store, id);
    } else if (g_strcmp0(reply->comment_id, piece) == 0) {
        reply->comment_deleted = TRUE;
        store_put_reply(batch->store, reply);
    } else {
        store_remove_piece(batch->store, id, piece);
    }
    store_note_deletion(batch->store, id, piece, timestamp_now());
    batch->engine->text_deleted = TRUE;
    touch(batch, id);
    return TRUE;
}

static gboolean on_move(Batch *batch, const json_t *event, G_GNUC_UNUSED GError **error)
{
    projects_move_report(batch->engine, batch->policy, json_text(event, "report"),
                         json_text(event, "to"));
    return TRUE;
}

static gboolean on_rename(Batch *batch, const json_t *event, G_GNUC_UNUSED GError **error)
{
    projects_rename(batch->engine, batch->policy, json_text(event, "project"),
                    json_text(event, "to"));
    return TRUE;
}

static gboolean on_command(Batch *batch, const json_t *event, G_GNUC_UNUSED GError **error)
{
    commands_run(batch->engine, json_text(event, "report"), json_text(event, "id"),
                 json_text(event, "text"));
    touch(batch, json_text(event, "report"));
    return TRUE;
}

static gboolean on_head(Batch *batch, const json_t *event, G_GNUC_UNUSED GError **error)
{
    const char *id = json_text(event, "pull_request");
    if (runs_note_head(batch->store, id, json_text(event, "commit"), timestamp_now()))
        g_hash_table_add(batch->pull_requests, g_strdup(id));
    return TRUE;
}

static gboolean on_project(Batch *batch, const json_t *event, GError **error)
{
    return projects_ingest(batch->engine, batch->policy, event, error);
}

static gboolean on_backfill(Batch *batch, const json_t *event, G_GNUC_UNUSED GError **error)
{
    g_autoptr(Project) project = store_project(batch->store, json_text(event, "project"));
    if (!json_is_false(json_object_get(event, "done")))
        batch->backfilled[project->private || batch->policy->private] = TRUE;
    return TRUE;
}

static gboolean on_cursor(Batch *batch, const json_t *event, GError **error)
{
    const json_t *value = json_object_get(event, "value");
    if (!json_is_string(value) && !json_is_null(value))
        return fail(error, ERROR_INPUT, "\"value\" must be a string or null");
    store_set_cursor(batch->store, batch->policy->source, json_text(event, "key"),
                     json_string_value(value));
    if (batch->origin->cursors)
        g_hash_table_insert(batch->origin->cursors, g_strdup(json_text(event, "key")),
                            g_strdup(json_string_value(value)));
    return TRUE;
}

static const struct {
    const char *name;
    const char *required[4];
    gboolean (*apply)(Batch *batch, const json_t *event, GError **error);
} event_types[] = {
    {"report", {"id"}, on_report},
    {"comment", {"report", "id"}, on_comment},
    {"attachment", {"report", "id"}, on_attachment},
    {"delete", {"report"}, on_delete},
    {"move", {"report", "to"}, on_move},
    {"rename", {"project", "to"}, on_rename},
    {"command", {"report", "id", "text"}, on_command},
    {"head", {"pull_request", "commit"}, on_head},
    {"project", {"project"}, on_project},
    {"backfill", {NULL}, on_backfill},
    {"cursor", {"key"}, on_cursor},
};

static gboolean apply(Batch *batch, const json_t *event, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(event_types); i++) {
        if (g_strcmp0(event_types[i].name, json_text(event, "event")) != 0)
            continue;
        for (const char *const *key = event_types[i].required; *key; key++)
            if (!json_text(event, *key))
                return fail(error, ERROR_INPUT, "the event needs a string \"%s\"", *key);
        return event_types[i].apply(batch, event, error);
    }
    return fail(error, ERROR_INPUT, "the event's type is unknown");
}

static void apply_or_set_aside(Batch *batch, const json_t *event)
{
    g_autoptr(GError) error = NULL;
    if (apply(batch, event, &error))
        return;
    const char *subject =
        json_text(event, "report") ? json_text(event, "report") : json_text(event, "id");
    queues_set_aside(batch->store, batch->policy->source, subject ? subject : "an event",
                     error->message);
}

/* Oldest first, so that each new report is rehearsed on those before it. */
static void refresh_touched(Batch *batch)
{
    g_autoptr(GPtrArray) ordered = listing_oldest_first(batch->store, batch->touched);
    for (guint i = 0; i < ordered->len; i++) {
        if (batch->origin->requested)
            refresh_report(batch->engine, ordered->pdata[i], REFRESH_REQUESTED);
        else
            refresh_report_soon(batch->engine, ordered->pdata[i]);
    }
    GHashTableIter place;
    g_hash_table_iter_init(&place, batch->pull_requests);
    for (void *id; g_hash_table_iter_next(&place, &id, NULL);)
        pull_request_offer(batch->engine, id);
}

gboolean engine_submit(Engine *engine, const Origin *origin, const char *events, GError **error)
{
    json_error_t syntax;
    json_auto_t *list = json_loads(events, JSON_ALLOW_NUL, &syntax);
    if (!json_is_array(list))
        return fail(error, ERROR_INPUT, "the plugin submitted no JSON array: %s", syntax.text);
    g_autoptr(GHashTable) touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) pulls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Batch batch = {engine,  engine->store, origin, engine_policy(engine, origin->source),
                   touched, pulls,         {0}};
    if (!batch.policy)
        return fail(error, ERROR_INPUT, "the source is no longer configured");
    store_begin(engine->store);
    for (size_t i = 0; i < json_array_size(list); i++)
        apply_or_set_aside(&batch, json_array_get(list, i));
    refresh_touched(&batch);
    if (batch.backfilled[AUDIENCE_PUBLIC] || batch.backfilled[AUDIENCE_PRIVATE])
        refresh_after_history(engine, batch.backfilled[AUDIENCE_PUBLIC] ? AUDIENCE_PUBLIC
                                                                        : AUDIENCE_PRIVATE);
    known_refresh(engine);
    gboolean stored = store_commit(engine->store, error);
    engine->known_stale |= !stored;
    return stored;
}
