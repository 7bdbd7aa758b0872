#include "model/decision.h"

#include "model/error.h"
#include "model/fields.h"
#include "model/text.h"

const char *const decision_names[] = {"same", "different", "merge", "split", "tie", "mute", NULL};

static const Field fields[] = {
    CHOICE(Decision, type, decision_names), FIELD(Decision, fingerprint, FIELD_TEXT),
    FIELD(Decision, target, FIELD_TEXT),    FIELD(Decision, target_fingerprint, FIELD_TEXT),
    FIELD(Decision, by, FIELD_TEXT),        FIELD(Decision, time, FIELD_TIME),
    FIELD(Decision, private, FIELD_FLAG),   {0},
};

Decision *decision_copy(const Decision *decision)
{
    Decision *copy = g_new0(Decision, 1);
    fields_copy(fields, copy, decision);
    return copy;
}

void decision_free(Decision *decision)
{
    if (!decision)
        return;
    fields_clear(fields, decision);
    g_free(decision);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

char *decision_key(const Decision *decision)
{
    if (decision->type == DECISION_SAME || decision->type == DECISION_DIFFERENT)
        return g_strconcat("link ", decision->target, NULL);
    gboolean several = decision->type == DECISION_MERGE;
    return g_strjoin(" ", decision_names[decision->type], or_empty(decision->fingerprint),
                     several ? or_empty(decision->target_fingerprint) : NULL, decision->target,
                     NULL);
}

json_t *decision_to_json(const Decision *decision)
{
    return fields_write(fields, decision);
}

GPtrArray *decisions_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)decision_free);
}

gboolean decisions_remove(GPtrArray *decisions, const char *key)
{
    for (guint i = 0; i < decisions->len; i++) {
        g_autofree char *held = decision_key(decisions->pdata[i]);
        if (g_str_equal(held, key)) {
            g_ptr_array_remove_index(decisions, i);
            return TRUE;
        }
    }
    return FALSE;
}

void decisions_put(GPtrArray *decisions, const Decision *decision)
{
    g_autofree char *key = decision_key(decision);
    decisions_remove(decisions, key);
    g_ptr_array_add(decisions, decision_copy(decision));
}

gboolean decisions_reject(const GPtrArray *decisions, const char *target)
{
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = decisions->pdata[i];
        if (decision->type == DECISION_DIFFERENT && g_strcmp0(decision->target, target) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean check_list(const json_t *list, const char *key, GError **error)
{
    enum { MAX_DECISIONS = 1000 };
    if (list && !json_is_null(list) && !json_is_array(list))
        return fail(error, ERROR_INPUT, "\"%s\" must be a list", key);
    return json_array_size(list) <= MAX_DECISIONS ||
           fail(error, ERROR_INPUT, "\"%s\" may hold %d at most", key, MAX_DECISIONS);
}

gboolean decisions_read(GPtrArray *decisions, const json_t *report, GError **error)
{
    const json_t *list = json_object_get(report, "decisions");
    const json_t *rejected = json_object_get(report, "rejected");
    if (!check_list(list, "decisions", error) || !check_list(rejected, "rejected", error))
        return FALSE;
    if (list)
        g_ptr_array_set_size(decisions, 0);
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_autoptr(Decision) decision = g_new0(Decision, 1);
        if (!fields_read(fields, decision, json_array_get(list, i), error))
            return FALSE;
        if (!decision->target && decision->type != DECISION_SPLIT &&
            decision->type != DECISION_MUTE)
            return fail(error, ERROR_INPUT, "item %zu of \"decisions\" needs a \"target\"", i + 1);
        decisions_put(decisions, decision);
    }
    for (size_t i = 0; i < json_array_size(rejected); i++) {
        g_autofree char *target = text_from_json(json_array_get(rejected, i));
        if (target && !decisions_reject(decisions, target))
            decisions_put(decisions, &(Decision){.type = DECISION_DIFFERENT, .target = target});
    }
    return TRUE;
}

static void append_to_key(json_t *report, const char *key, json_t *item)
{
    if (!json_object_get(report, key))
        json_object_set_new(report, key, json_array());
    json_array_append_new(json_object_get(report, key), item);
}

void decisions_write(const GPtrArray *decisions, json_t *report)
{
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = decisions->pdata[i];
        gboolean rejects = decision->type == DECISION_DIFFERENT;
        if (rejects)
            append_to_key(report, "rejected", text_to_json(decision->target));
        if (!rejects || decision->time || decision->by || decision->private)
            append_to_key(report, "decisions", decision_to_json(decision));
    }
}
