#include "web/triage_api.h"

#include "engine/ask.h"
#include "model/error.h"
#include "model/text.h"
#include "runtime/headers.h"
#include "web/json_answer.h"
#include "web/pages/parts.h"

typedef struct {
    Exchange *exchange;
    json_t *(*answer)(Engine *engine, const Exchange *exchange, GError **error);
    json_t *json;
    GError *error;
} Request;

static json_t *parse_body(const Exchange *exchange, GError **error)
{
    json_error_t syntax;
    json_auto_t *json =
        json_loadb(exchange->body->str, exchange->body->len, JSON_ALLOW_NUL, &syntax);
    if (json_is_object(json))
        return json_incref(json);
    fail(error, ERROR_INPUT, "the body must be a JSON object%s%s", json ? "" : ": ",
         json ? "" : syntax.text);
    return NULL;
}

static Report *read_report(const Exchange *exchange, const json_t *json, const char *title_key,
                           const char *body_key, GError **error)
{
    const char *const keys[] = {title_key, body_key, "project", "author"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const json_t *value = json_object_get(json, keys[i]);
        if (value && !json_is_string(value) && !json_is_null(value)) {
            fail(error, ERROR_INPUT, "\"%s\" must be a string", keys[i]);
            return NULL;
        }
    }
    g_autofree char *title = text_from_json(json_object_get(json, title_key));
    g_autofree char *body = text_from_json(json_object_get(json, body_key));
    const char *project = json_string_value(json_object_get(json, "project"));
    if (!title && !body) {
        fail(error, ERROR_INPUT, "\"%s\" or \"%s\" is needed", title_key, body_key);
        return NULL;
    }
    Report *report = report_of_text(
        title, body, project ? project : g_hash_table_lookup(exchange->query, "project"));
    report->author = text_from_json(json_object_get(json, "author"));
    return report;
}

/* A mistyped project would otherwise look like one with nothing to suggest. */
static gboolean check_project(Engine *engine, const Report *report, GError **error)
{
    return !report->project || store_knows_project(engine_store(engine), report->project) ||
           fail(error, ERROR_INPUT, "nothing of the project %s is stored", report->project);
}

static json_t *answer_triage(Engine *engine, const Exchange *exchange, GError **error)
{
    const char *type = headers_get(exchange->headers, "Content-Type");
    gboolean plain = type && g_str_has_prefix(type, "text/plain");
    json_auto_t *json = plain ? NULL : parse_body(exchange, error);
    g_autoptr(Report) report =
        plain  ? report_of_bytes(exchange->body->str, exchange->body->len,
                                 g_hash_table_lookup(exchange->query, "project"), error)
        : json ? read_report(exchange, json, "title", "body", error)
               : NULL;
    if (!report || !check_project(engine, report, error))
        return NULL;
    report->private = json_is_true(json_object_get(json, "private"));
    g_autoptr(Answer) answer = ask_about(engine, report);
    json_t *triage = triage_to_json(answer->triage);
    json_object_set_new(triage, "project", text_to_json(report->project));
    json_object_set_new(triage, "comment", part_text(answer->comment));
    return triage;
}

static json_t *names_of(const GPtrArray *suggestions)
{
    json_t *names = json_array();
    for (guint i = 0; i < suggestions->len; i++)
        json_array_append_new(names, text_to_json(((Suggestion *)suggestions->pdata[i])->name));
    return names;
}

static json_t *answer_recommendation(Engine *engine, const Exchange *exchange, GError **error)
{
    json_auto_t *json = parse_body(exchange, error);
    g_autoptr(Report) report =
        json ? read_report(exchange, json, "issue_title", "issue_description", error) : NULL;
    if (!report || !check_project(engine, report, error))
        return NULL;
    if (!report->project)
        report->project = ask_default_project(engine);
    g_autoptr(Answer) answer = ask_about(engine, report);
    return json_pack("{so so}", "recommended_components", names_of(answer->triage->components),
                     "recommended_developers", names_of(answer->triage->assignees));
}

static void think(Engine *engine, void *context)
{
    Request *request = context;
    request->json = request->answer(engine, request->exchange, &request->error);
    if (request->json)
        store_check(engine_store(engine), &request->error);
}

static void reply(void *context)
{
    g_autofree Request *request = context;
    json_answer(request->exchange, request->json, request->error);
    json_decref(request->json);
    g_clear_error(&request->error);
}

static void ask(Bot *bot, Request request)
{
    engine_thread_post(bot->thread, JOB_WHEN_INDEXED, think, reply,
                       g_memdup2(&request, sizeof request));
}

void triage_api_serve(Bot *bot, Exchange *exchange)
{
    ask(bot, (Request){.exchange = exchange, .answer = answer_triage});
}

void triage_api_recommend(Bot *bot, Exchange *exchange)
{
    ask(bot, (Request){.exchange = exchange, .answer = answer_recommendation});
}
