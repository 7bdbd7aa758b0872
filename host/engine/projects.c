/* Changes to whole projects: their facts, their privacy, and their names. */
#include "engine/state.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "store/filings.h"
#include "store/journal.h"
#include "store/listings.h"
#include "store/passed_runs.h"
#include "store/progress.h"
#include "store/runs.h"

static void put_project(Engine *engine, const Project *project)
{
    store_put_project(engine->store, project);
    journal_record_project(engine->store, project);
}

/* A NULL project or source stands for any. */
static void set_privacy(Engine *engine, const char *project, const char *source, gboolean private)
{
    g_autoptr(GPtrArray) ids =
        (private ? listing_public : listing_private)(engine->store, project, source);
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(Report) report = store_head(engine->store, ids->pdata[i]);
        if (!report)
            continue;
        report->private = private;
        store_put_head(engine->store, report);
        refresh_report(engine, report->id, REFRESH_SILENT);
        if (!private)
            refresh_after_disclosure(engine, report->id);
    }
    /* Kept triages may name what is now private, or have drawn on what still is. */
    if (passed_runs_set_privacy(engine->store, project, source, private) || ids->len) {
        store_forget_triages(engine->store);
        refresh_after_history(engine, AUDIENCE_PUBLIC);
    }
}

gboolean projects_ingest(Engine *engine, const Policy *policy, const json_t *event, GError **error)
{
    const char *name = json_text(event, "project");
    g_autoptr(Project) project = store_project(engine->store, name);
    store_watch_project(engine->store, policy->source, name, engine->configured_at);
    if (project->source && !g_str_equal(project->source, policy->source) &&
        g_strcmp0(policy->project, name) == 0)
        return TRUE;
    gboolean was_private = project->private;
    if (!project_read(project, event, error))
        return FALSE;
    /* A section that only borrows a project's components does not make it private. */
    if (g_strcmp0(policy->project, name) == 0) {
        project->private = was_private;
    } else {
        project->private |= policy->private;
        g_free(project->source);
        project->source = g_strdup(policy->source);
    }
    put_project(engine, project);
    if (project->private == was_private)
        return TRUE;
    set_privacy(engine, name, project->private ? NULL : policy->source, project->private);
    return TRUE;
}

static void hide_linked_pieces(Engine *engine, const Link *link)
{
    const char *id = link->report;
    g_autoptr(Report) report = store_report(engine->store, id, AUDIENCE_PRIVATE);
    for (guint i = 0; report && i < report->pieces->len; i++) {
        Piece *piece = report->pieces->pdata[i];
        piece->private |= g_strcmp0(piece->link, link->url) == 0;
        store_put_piece(engine->store, id, piece);
    }
    refresh_report(engine, id, REFRESH_SILENT);
}

void projects_apply_source_privacy(Engine *engine, const Policy *policy)
{
    g_autofree char *key = g_strconcat("private ", policy->source, NULL);
    g_autofree char *was_private = store_note(engine->store, key);
    store_set_note(engine->store, key, policy->private ? "yes" : NULL);
    if (!policy->private || was_private)
        return;
    g_autoptr(GPtrArray) links = links_fetched_by(engine->store, policy->source);
    for (guint i = 0; i < links->len; i++)
        hide_linked_pieces(engine, links->pdata[i]);
    set_privacy(engine, NULL, policy->source, TRUE);
}

static void copy_configured_parts(Project *project, const Project *configured)
{
    static const char *const keys[] = {"opted_out", "retired_labels", "owner_rules"};
    json_auto_t *whole = configured ? project_to_json(configured) : NULL;
    json_auto_t *parts = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_t *part = json_object_get(whole, keys[i]);
        json_object_set(parts, keys[i], part ? part : json_null());
    }
    project_read(project, parts, NULL);
}

void projects_configure(Engine *engine)
{
    g_autoptr(GHashTable) configured = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < engine->settings->projects->len; i++) {
        Project *section = engine->settings->projects->pdata[i];
        g_autoptr(Project) project = store_project(engine->store, section->project);
        store_put_project(engine->store, project);
        g_hash_table_insert(configured, section->project, section);
    }
    g_autoptr(GPtrArray) projects = store_projects(engine->store);
    for (guint i = 0; i < projects->len; i++) {
        Project *project = projects->pdata[i];
        copy_configured_parts(project, g_hash_table_lookup(configured, project->project));
        put_project(engine, project);
    }
}

static void store_under_new_id(Engine *engine, const char *old_id, const Report *report)
{
    if (!g_str_equal(old_id, report->id)) {
        store_move_report(engine->store, old_id, report->id);
        store_note_deletion(engine->store, old_id, NULL, timestamp_now());
        refresh_report(engine, old_id, REFRESH_SILENT);
    }
    store_put_head(engine->store, report);
    refresh_report(engine, report->id, REFRESH_SILENT);
    known_note_change(engine, report);
}

void projects_move_report(Engine *engine, const Policy *policy, const char *id, const char *to)
{
    g_autoptr(Report) report = store_head(engine->store, id);
    if (!report || g_str_equal(id, to))
        return;
    g_free(report->id);
    report->id = g_strdup(to);
    if (strchr(to, '#')) {
        g_free(report->project);
        report->project = g_strndup(to, strcspn(to, "#"));
    }
    g_autoptr(Project) project = store_project(engine->store, report->project);
    gboolean was_private = report->private;
    if (project->source)
        report->private = project->private || policy->private;
    store_under_new_id(engine, id, report);
    if (was_private && !report->private)
        refresh_after_disclosure(engine, to);
    /* Comments may get new ids in a transfer, so the bot looks for its own again. A post may also
     * have found the report gone, before the move was known. */
    g_autoptr(Reply) reply = store_reply(engine->store, to);
    g_clear_pointer(&reply->comment_id, g_free);
    reply->comment_deleted &= !reply->sent;
    store_put_reply(engine->store, reply);
    advice_offer(engine, to, NULL);
}

static void rename_report(Engine *engine, const char *id, const char *name, const char *to)
{
    g_autoptr(Report) report = store_head(engine->store, id);
    if (!report)
        return;
    id_rename_project(&report->id, name, to);
    id_rename_project(&report->duplicate_of, name, to);
    id_rename_project(&report->pull_request, name, to);
    for (guint i = 0; i < report->decisions->len; i++)
        id_rename_project(&((Decision *)report->decisions->pdata[i])->target, name, to);
    if (report->url && !g_str_equal(id, report->id)) {
        g_autofree char *old_path = g_strdup_printf("/%s/", name);
        g_autofree char *new_path = g_strdup_printf("/%s/", to);
        GString *url = g_string_new(report->url);
        g_string_replace(url, old_path, new_path, 1);
        g_free(report->url);
        report->url = g_string_free(url, FALSE);
    }
    g_free(report->project);
    report->project = g_strdup(to);
    store_under_new_id(engine, id, report);
}

void projects_rename(Engine *engine, const Policy *policy, const char *name, const char *to)
{
    Store *store = engine->store;
    g_autoptr(Project) project = store_project(store, name);
    g_autoptr(GPtrArray) ids = listing_of_project(store, name);
    if (g_str_equal(name, to) || (!ids->len && !project->source))
        return;
    store_rename_watches(store, name, to);
    passed_runs_rename_project(store, name, to);
    filings_rename_project(store, name, to);
    store_remove_project(store, name);
    journal_forget_project(store, name);
    g_free(project->project);
    project->project = g_strdup(to);
    put_project(engine, project);
    for (guint i = 0; i < ids->len; i++)
        rename_report(engine, ids->pdata[i], name, to);
    store_rename_in_replies(store, name, to);
    runs_rename_pull_requests(store, name, to);
    journal_reorder(store,
                    project->private || policy->private ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC);
}
