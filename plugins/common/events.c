#include "common/events.h"

#include <stdlib.h>

json_t *cursor_load(const Site *site, const char *key)
{
    const char *text = site->host->cursor(site->source, key);
    json_auto_t *value = text ? json_loads(text, 0, NULL) : NULL;
    return json_is_object(value) ? json_incref(value) : json_object();
}

void events_add_cursor(json_t *events, const char *key, const json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    json_t *event = json_pack("{ss ss?}", "event", "cursor", "value", text);
    set_text(event, "key", key);
    json_array_append_new(events, event);
    free(text);
}

void events_add_backfill(json_t *events, const char *project)
{
    json_t *event = json_pack("{ss sb}", "event", "backfill", "done", TRUE);
    set_text(event, "project", project);
    json_array_append_new(events, event);
}

void events_submit(json_t *events, const Site *site, CmTask *task)
{
    if (!json_array_size(events))
        return;
    char *text = json_dumps(events, JSON_COMPACT);
    site->host->submit(task, text);
    free(text);
    json_array_clear(events);
}
