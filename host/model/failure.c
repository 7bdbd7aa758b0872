#include "model/failure.h"

#include "model/fields.h"

const char *const failure_state_names[] = {"new", "known", "fixed", "regressed", NULL};
const char *const blame_names[] = {"", "infrastructure", "known", "on_base", "flaky", "new", NULL};

static const Field fields[] = {
    FIELD(Failure, id, FIELD_TEXT),
    CHOICE(Failure, class, failure_class_names),
    CHOICE(Failure, state, failure_state_names),
    FIELD(Failure, generic, FIELD_FLAG),
    FIELD(Failure, flaky, FIELD_FLAG),
    FIELD(Failure, muted, FIELD_FLAG),
    FIELD(Failure, issue, FIELD_TEXT),
    FIELD(Failure, occurrences, FIELD_NUMBER),
    FIELD(Failure, first_seen, FIELD_TIME),
    FIELD(Failure, last_seen, FIELD_TIME),
    FIELD(Failure, runs, FIELD_NUMBER),
    FIELD(Failure, failed_runs, FIELD_NUMBER),
    FIELD(Failure, since, FIELD_TEXT),
    FIELD(Failure, commit_range, FIELD_TEXT),
    FIELD(Failure, confined_to, FIELD_TEXT),
    FIELD(Failure, fingerprint, FIELD_TEXT),
    FIELD(Failure, summary, FIELD_TEXT),
    CHOICE(Failure, blame, blame_names),
    FIELD(Failure, clean_runs, FIELD_NUMBER),
    {0},
};

Failure *failure_new(void)
{
    return g_new0(Failure, 1);
}

void failure_free(Failure *failure)
{
    if (!failure)
        return;
    fields_clear(fields, failure);
    g_free(failure);
}

json_t *failure_to_json(const Failure *failure)
{
    json_t *object = fields_write(fields, failure);
    json_object_set_new(object, "generic", json_boolean(failure->generic));
    json_object_set_new(object, "flaky", json_boolean(failure->flaky));
    if (!failure->issue)
        json_object_set_new(object, "issue", json_null());
    return object;
}

Failure *failure_from_json(const json_t *object)
{
    Failure *failure = failure_new();
    fields_read(fields, failure, object, NULL);
    return failure;
}

GPtrArray *failures_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)failure_free);
}

json_t *failures_to_json(const GPtrArray *failures)
{
    json_t *array = json_array();
    for (guint i = 0; i < failures->len; i++)
        json_array_append_new(array, failure_to_json(failures->pdata[i]));
    return array;
}

void failures_read(GPtrArray *failures, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(failures, failure_from_json(json_array_get(array, i)));
}
