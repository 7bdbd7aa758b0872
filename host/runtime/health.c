#include "runtime/health.h"

#include "model/text.h"
#include "model/timestamp.h"

void health_init(Health *health)
{
    *health = (Health){.problems = json_object()};
}

void health_clear(Health *health)
{
    json_decref(health->problems);
}

static gint64 start_of(const json_t *problem)
{
    return json_integer_value(json_object_get(problem, "since"));
}

gboolean health_set_problem(Health *health, const char *topic, const char *text)
{
    const json_t *before = json_object_get(health->problems, topic);
    if (!text) {
        health->unsaved |= before != NULL;
        return json_object_del(health->problems, topic) == 0;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_int_t since = before ? start_of(before) : timestamp_now();
    json_t *problem = json_pack("{ss sI}", "text", valid, "since", since);
    gboolean changed = !json_equal(before, problem);
    json_object_set_new(health->problems, topic, problem);
    health->unsaved |= changed;
    return changed;
}

void health_note_poll(Health *health, gboolean whole)
{
    gint64 now = timestamp_now();
    health->unsaved |= now != health->last_poll;
    health->last_poll = now;
    const char *topic = NULL;
    json_t *problem = NULL;
    void *next = NULL;
    json_object_foreach_safe(health->problems, next, topic, problem)
    {
        if (whole && json_object_get(problem, "restored") && !g_str_equal(topic, TOPIC_POSTING))
            health_set_problem(health, topic, NULL);
    }
}

static json_t *time_to_json(gint64 time)
{
    g_autofree char *text = time ? timestamp_to_iso(time) : NULL;
    return text ? json_string(text) : json_null();
}

/* An object keeps the order in which its members were added. */
json_t *health_to_json(const Health *health)
{
    json_t *list = json_array();
    const char *topic = NULL;
    json_t *problem = NULL;
    json_object_foreach (health->problems, topic, problem)
        json_array_append_new(list, json_pack("{ss sO? so}", "topic", topic, "text",
                                              json_object_get(problem, "text"), "since",
                                              time_to_json(start_of(problem))));
    return json_pack("{so sO? so}", "last_poll", time_to_json(health->last_poll), "failing_since",
                     json_object_get(json_array_get(list, 0), "since"), "problems", list);
}

char *health_serialise(const Health *health)
{
    json_auto_t *json = json_pack("{sI sO}", "last_poll", (json_int_t)health->last_poll, "problems",
                                  health->problems);
    return json_to_line(json);
}

void health_restore(Health *health, const char *text, gboolean posts)
{
    json_auto_t *saved = text ? json_loads(text, 0, NULL) : NULL;
    health->last_poll = json_integer_value(json_object_get(saved, "last_poll"));
    const char *topic = NULL;
    json_t *problem = NULL;
    json_object_foreach (json_object_get(saved, "problems"), topic, problem) {
        json_object_set_new(problem, "restored", json_true());
        if (posts || !g_str_equal(topic, TOPIC_POSTING))
            json_object_set(health->problems, topic, problem);
    }
}
