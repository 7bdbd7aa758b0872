#include "web/pages/pages.h"

#include "runtime/source.h"
#include "store/inbox.h"
#include "web/pages/parts.h"

enum { MOST_LISTED = 20 };

static gboolean add_status(void *topic, void *text, void *lines)
{
    json_array_append_new(lines,
                          json_pack("{so so}", "topic", part_text(topic), "text", part_text(text)));
    return FALSE;
}

static json_t *observe(const CmSource *source)
{
    json_t *status = json_array();
    g_tree_foreach(source->status, add_status, status);
    json_t *health = health_to_json(&source->health);
    const json_t *oldest = json_array_get(json_object_get(health, "problems"), 0);
    const char *mode = source->policy->post          ? "posting"
                       : source->policy->can_publish ? "dry_run"
                                                     : "reading";
    json_t *json = json_pack(
        "{so ss ss sb sO? so s{sI sI sI sI sI sI sI}}", "name", part_text(source_name(source)),
        "plugin", source->section->plugin->name, "mode", mode, "private", source->policy->private,
        "error", json_object_get(oldest, "text"), "status", status, "counts", "polls",
        (json_int_t)source->counts.polls, "failed_polls", (json_int_t)source->counts.failed_polls,
        "requests", (json_int_t)source->counts.requests, "webhooks",
        (json_int_t)source->counts.webhooks, "refused_webhooks",
        (json_int_t)source->counts.refused_webhooks, "actions", (json_int_t)source->counts.actions,
        "failed_actions", (json_int_t)source->counts.failed_actions);
    json_object_update_new(json, health);
    return json;
}

static gboolean is_failing(const json_t *source)
{
    return json_is_string(json_object_get(source, "failing_since"));
}

json_t *sources_observe(const Bot *bot)
{
    json_t *sources = json_array();
    for (guint i = 0, failing = 0; i < bot->sources->len; i++) {
        json_t *source = observe(bot->sources->pdata[i]);
        json_array_insert_new(sources, is_failing(source) ? failing++ : i, source);
    }
    return sources;
}

json_t *page_sources(const Visit *visit, G_GNUC_UNUSED GError **error)
{
    Store *store = visit->store;
    size_t i;
    json_t *source;
    json_array_foreach (visit->sources, i, source) {
        const char *name = json_string_value(json_object_get(source, "name"));
        json_object_set_new(source, "waiting", queues_lengths(store, name));
        json_object_set_new(source, "outbox", outbox_list(store, name, MOST_LISTED));
        json_object_set_new(source, "set_aside", queues_list_set_aside(store, name, MOST_LISTED));
    }
    return json_pack("{so? sO}", "database", inbox_counts(store), "sources", visit->sources);
}

gboolean sources_any_fails(const json_t *sources)
{
    return is_failing(json_array_get(sources, 0));
}

gboolean sources_any_posts(const json_t *sources)
{
    for (size_t i = 0; i < json_array_size(sources); i++)
        if (g_strcmp0(json_string_value(json_object_get(json_array_get(sources, i), "mode")),
                      "posting") == 0)
            return TRUE;
    return FALSE;
}
