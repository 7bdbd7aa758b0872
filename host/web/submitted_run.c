#include "web/submitted_run.h"

#include <string.h>

#include "model/error.h"
#include "model/timestamp.h"

#define ANY_LINE "[^\\p{Cc}]{1,500}", "one line of at most 500 characters"

enum { ID_DIGITS = 12 };

typedef struct {
    const char *name;
    const char *pattern;
    const char *expected;
} Parameter;

static const Parameter parameters[] = {
    {"job", ANY_LINE},
    {"result", "failed|passed", "failed or passed"},
    {"project", ANY_LINE},
    {"commit", "[0-9A-Za-z._-]{1,64}", "a commit's id"},
    {"branch", ANY_LINE},
    {"pull_request", "(?:[^\\p{Cc}#]{0,500}#)?[1-9][0-9]{0,8}", "a number, or PROJECT#NUMBER"},
    {"fork", "true|false", "true or false"},
    {"attempt", "[1-9][0-9]{0,5}", "a number from 1"},
    {"created_at", "[0-9TZ:. +-]{10,40}", "an ISO 8601 time"},
    {"url", "https?://[^\\p{Cc}\\s]{1,2000}", "an http or https address"},
    {"machine", ANY_LINE},
    {"platform", ANY_LINE},
};

static const char *text_in(const json_t *run, const char *key)
{
    return json_string_value(json_object_get(run, key));
}

static gboolean read_parameter(json_t *run, const char *name, const char *value, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(parameters); i++) {
        if (!g_str_equal(name, parameters[i].name))
            continue;
        /* A CI's variable is empty where it does not apply, or in Buildkite's case "false". */
        if (!*value || (g_str_equal(name, "pull_request") && g_str_equal(value, "false")))
            return TRUE;
        g_autofree char *whole = g_strdup_printf("^(?:%s)\\z", parameters[i].pattern);
        if (!g_regex_match_simple(whole, value, 0, 0))
            return fail(error, ERROR_INPUT, "%s must be %s", name, parameters[i].expected);
        json_object_set_new(run, name, json_string(value));
        return TRUE;
    }
    g_autofree char *shown = g_utf8_make_valid(name, (gssize)strnlen(name, 40));
    return fail(error, ERROR_INPUT, "a run has no parameter \"%s\"", shown);
}

static void set_time(json_t *run, const char *key, gint64 time)
{
    g_autofree char *text = timestamp_to_iso(time);
    json_object_set_new(run, key, json_string(text));
}

/* Gives the values that are not text their types. */
static gboolean convert_values(json_t *run, GError **error)
{
    gint64 now = timestamp_now();
    gint64 start = now;
    if (text_in(run, "created_at") && !timestamp_parse(text_in(run, "created_at"), &start))
        return fail(error, ERROR_INPUT, "created_at must be an ISO 8601 time");
    set_time(run, "created_at", MIN(start, now));
    set_time(run, "updated_at", now);
    const char *attempt = text_in(run, "attempt");
    json_object_set_new(run, "attempt",
                        json_integer(attempt ? g_ascii_strtoll(attempt, NULL, 10) : 1));
    json_object_set_new(run, "fork", json_boolean(g_strcmp0(text_in(run, "fork"), "true") == 0));
    const char *branch = text_in(run, "branch");
    if (branch && g_str_has_prefix(branch, "refs/heads/"))
        json_object_set_new(run, "branch", json_string(branch + strlen("refs/heads/")));
    return TRUE;
}

json_t *submitted_run_read(GHashTable *query, const char *own_project, GError **error)
{
    json_auto_t *run = json_pack("{ss ss ss ss*}", "event", "report", "kind", "build", "result",
                                 "failed", "project", own_project);
    GHashTableIter given;
    g_hash_table_iter_init(&given, query);
    for (void *name, *value; g_hash_table_iter_next(&given, &name, &value);)
        if (!read_parameter(run, name, value, error))
            return NULL;
    if (!text_in(run, "job"))
        fail(error, ERROR_INPUT, "job is needed");
    else if (own_project && !g_str_equal(own_project, text_in(run, "project")))
        fail(error, ERROR_INPUT, "this source takes only runs of %s", own_project);
    else if (convert_values(run, error))
        return json_incref(run);
    return NULL;
}

/* A run that has an address is the same run when it is sent again. */
static char *distinguish(const json_t *run)
{
    json_auto_t *facts =
        json_pack("[O? O? O O]", json_object_get(run, "url"), json_object_get(run, "commit"),
                  json_object_get(run, "attempt"), json_object_get(run, "result"));
    g_autofree char *text =
        text_in(run, "url") ? json_dumps(facts, JSON_COMPACT) : g_uuid_string_random();
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static gboolean name_pull_request(json_t *run, const char *project, GError **error)
{
    const char *given = text_in(run, "pull_request");
    if (!given)
        return TRUE;
    const char *sign = strchr(given, '#');
    json_auto_t *id = json_sprintf("%s#%s", project, sign ? sign + 1 : given);
    if (sign && sign != given && !g_str_equal(given, json_string_value(id)))
        return fail(error, ERROR_INPUT, "the pull request is not one of %s", project);
    json_object_set(run, "pull_request", id);
    return TRUE;
}

gboolean submitted_run_complete(json_t *run, const char *source, const char *default_project,
                                GError **error)
{
    if (!text_in(run, "project"))
        json_object_set_new(run, "project", json_string(default_project));
    g_autofree char *digits = distinguish(run);
    json_object_set_new(run, "id",
                        json_sprintf("%s:%s/%.*s", source, text_in(run, "job"), ID_DIGITS, digits));
    if (g_str_equal(text_in(run, "result"), "failed"))
        json_object_set(run, "title", json_object_get(run, "job"));
    return name_pull_request(run, text_in(run, "project"), error);
}
