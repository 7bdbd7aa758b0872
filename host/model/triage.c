#include "model/triage.h"

#include <math.h>

#include "model/reason.h"
#include "model/text.h"

typedef char *(*ReasonForm)(const char *reason);

static void match_free(void *pointer)
{
    Match *match = pointer;
    g_free(match->id);
    g_free(match->through);
    g_ptr_array_unref(match->reasons);
    g_free(match);
}

static void suggestion_free(void *pointer)
{
    Suggestion *suggestion = pointer;
    g_free(suggestion->name);
    g_ptr_array_unref(suggestion->reasons);
    g_free(suggestion);
}

Triage *triage_new(const char *id)
{
    Triage *triage = g_atomic_rc_box_new0(Triage);
    triage->id = g_strdup(id);
    triage->signatures = signatures_new();
    triage->failures = failures_new();
    triage->suspects = g_ptr_array_new_with_free_func(suggestion_free);
    triage->matches = g_ptr_array_new_with_free_func(match_free);
    triage->components = g_ptr_array_new_with_free_func(suggestion_free);
    triage->assignees = g_ptr_array_new_with_free_func(suggestion_free);
    return triage;
}

static void triage_clear(void *pointer)
{
    Triage *triage = pointer;
    g_free(triage->id);
    g_ptr_array_unref(triage->signatures);
    g_ptr_array_unref(triage->failures);
    g_ptr_array_unref(triage->suspects);
    g_ptr_array_unref(triage->matches);
    g_ptr_array_unref(triage->components);
    g_ptr_array_unref(triage->assignees);
}

Triage *triage_ref(const Triage *triage)
{
    return g_atomic_rc_box_acquire((Triage *)triage);
}

void triage_free(Triage *triage)
{
    if (triage)
        g_atomic_rc_box_release_full(triage, triage_clear);
}

Match *triage_add_match(Triage *triage, const char *id, double probability)
{
    Match *match = g_new(Match, 1);
    *match = (Match){.id = g_strdup(id), .probability = probability, .reasons = names_new()};
    g_ptr_array_add(triage->matches, match);
    return match;
}

Suggestion *suggestions_add(GPtrArray *suggestions, const char *name, double probability)
{
    Suggestion *suggestion = g_new(Suggestion, 1);
    *suggestion = (Suggestion){g_strdup(name), probability, FALSE, names_new(), FALSE};
    g_ptr_array_add(suggestions, suggestion);
    return suggestion;
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {NULL, "related", "duplicate"};
    return names[verdict];
}

static double rounded(double probability)
{
    return round(probability * 1e5) / 1e5;
}

static json_t *write_reasons(const GPtrArray *reasons, ReasonForm form)
{
    json_t *list = json_array();
    for (guint i = 0; i < reasons->len; i++) {
        g_autofree char *reason = form(reasons->pdata[i]);
        json_array_append_new(list, text_to_json(reason));
    }
    return list;
}

static json_t *write_suggestions(const GPtrArray *suggestions, const char *name_key,
                                 ReasonForm form)
{
    json_t *list = json_array();
    for (guint i = 0; i < suggestions->len; i++) {
        const Suggestion *item = suggestions->pdata[i];
        json_array_append_new(list, json_pack("{so sf sb so}", name_key, text_to_json(item->name),
                                              "probability", rounded(item->probability), "shown",
                                              item->shown, "reasons",
                                              write_reasons(item->reasons, form)));
        if (item->unmeasured)
            json_object_set_new(json_array_get(list, i), "unmeasured", json_true());
    }
    return list;
}

static json_t *write_triage(const Triage *triage, ReasonForm form)
{
    json_t *matches = json_array();
    for (guint i = 0; i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        json_array_append_new(
            matches, json_pack("{so sf ss? sb sf so}", "id", text_to_json(match->id), "probability",
                               rounded(match->probability), "verdict", verdict_name(match->verdict),
                               "same_failure", match->same_failure, "same_probability",
                               rounded(match->same_probability), "reasons",
                               write_reasons(match->reasons, form)));
    }
    return json_pack("{so so so so so so so}", "id", text_to_json(triage->id), "signatures",
                     signatures_to_json(triage->signatures), "failures",
                     failures_to_json(triage->failures), "matches", matches, "components",
                     write_suggestions(triage->components, "name", form), "assignees",
                     write_suggestions(triage->assignees, "name", form), "suspects",
                     write_suggestions(triage->suspects, "id", form));
}

json_t *triage_to_json(const Triage *triage)
{
    return write_triage(triage, reason_to_text);
}

char *triage_serialise(const Triage *triage)
{
    json_auto_t *json = write_triage(triage, g_strdup);
    return json_to_line(json);
}

static void read_reasons(GPtrArray *reasons, const json_t *entry)
{
    const json_t *list = json_object_get(entry, "reasons");
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(reasons, text_from_json(json_array_get(list, i)));
}

static double read_probability(const json_t *entry)
{
    return json_number_value(json_object_get(entry, "probability"));
}

static void read_suggestions(GPtrArray *suggestions, const char *name_key, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        g_autofree char *name = text_from_json(json_object_get(entry, name_key));
        Suggestion *suggestion = suggestions_add(suggestions, name, read_probability(entry));
        suggestion->shown = json_is_true(json_object_get(entry, "shown"));
        suggestion->unmeasured = json_is_true(json_object_get(entry, "unmeasured"));
        read_reasons(suggestion->reasons, entry);
    }
}

Triage *triage_deserialise(const char *stored)
{
    json_auto_t *json = json_loads(stored, JSON_ALLOW_NUL, NULL);
    g_autofree char *id = text_from_json(json_object_get(json, "id"));
    g_autoptr(Triage) triage = triage_new(id);
    if (!id || !signatures_read(triage->signatures, json_object_get(json, "signatures"), NULL))
        return NULL;
    const json_t *matches = json_object_get(json, "matches");
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *entry = json_array_get(matches, i);
        g_autofree char *other = text_from_json(json_object_get(entry, "id"));
        Match *match = triage_add_match(triage, other, read_probability(entry));
        const char *verdict = json_string_value(json_object_get(entry, "verdict"));
        if (verdict)
            match->verdict =
                g_str_equal(verdict, "duplicate") ? VERDICT_DUPLICATE : VERDICT_RELATED;
        match->same_failure = json_is_true(json_object_get(entry, "same_failure"));
        match->same_probability = json_number_value(json_object_get(entry, "same_probability"));
        read_reasons(match->reasons, entry);
    }
    failures_read(triage->failures, json_object_get(json, "failures"));
    read_suggestions(triage->suspects, "id", json_object_get(json, "suspects"));
    read_suggestions(triage->components, "name", json_object_get(json, "components"));
    read_suggestions(triage->assignees, "name", json_object_get(json, "assignees"));
    return g_steal_pointer(&triage);
}
