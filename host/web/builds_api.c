#include "web/builds_api.h"

#include <microhttpd.h>

#include "engine/ask.h"
#include "model/text.h"
#include "runtime/extraction.h"
#include "runtime/submit_source.h"
#include "runtime/task.h"
#include "web/access.h"
#include "web/json_answer.h"
#include "web/pages/parts.h"
#include "web/submitted_run.h"

/* Its task lasts until the request has been answered or dropped. */
typedef struct {
    Bot *bot;
    Exchange *exchange;
    CmTask *task;
    CmExtraction *extraction;
    gboolean has_log;
    json_t *run;
    json_t *answer;
    GError *error;
} Upload;

static void upload_free(void *pointer)
{
    Upload *upload = pointer;
    json_decref(upload->run);
    json_decref(upload->answer);
    g_clear_error(&upload->error);
    g_free(upload);
}

static const char *run_text(const Upload *upload, const char *key)
{
    return json_string_value(json_object_get(upload->run, key));
}

static gboolean run_has_failed(const Upload *upload)
{
    return g_str_equal(run_text(upload, "result"), "failed");
}

static void send_answer(void *context)
{
    Upload *upload = context;
    static const char *const echoed[] = {"id", "project", "result"};
    for (gsize i = 0; i < G_N_ELEMENTS(echoed); i++)
        json_object_set(upload->answer, echoed[i], json_object_get(upload->run, echoed[i]));
    json_answer(upload->exchange, upload->answer, upload->error);
}

static void triage_run(Engine *engine, void *context)
{
    Upload *upload = context;
    Store *store = engine_store(engine);
    store_begin(store);
    g_autoptr(Report) run = store_report_for_its_readers(store, run_text(upload, "id"));
    g_autoptr(Answer) answer = run ? ask_about_extracted(engine, run) : NULL;
    if (!store_commit(store, &upload->error) || !answer)
        return;
    json_object_update_new(upload->answer, triage_to_json(answer->triage));
    json_object_set_new(upload->answer, "comment", part_text(answer->comment));
}

static void after_storing(void *context)
{
    Upload *upload = context;
    if (upload->error || !run_has_failed(upload))
        send_answer(upload);
    else
        engine_thread_post(upload->bot->thread, JOB_WHEN_INDEXED, triage_run, send_answer, upload);
}

static void store_run_report(Engine *engine, void *context)
{
    Upload *upload = context;
    const char *source = source_name(task_source(upload->task));
    g_autofree char *project = run_text(upload, "project") ? NULL : ask_default_project(engine);
    if (!submitted_run_complete(upload->run, source, project ? project : source, &upload->error))
        return;
    json_auto_t *events = json_pack("[O]", upload->run);
    g_autofree char *text = json_to_line(events);
    engine_submit(engine, &(Origin){.source = source, .requested = TRUE}, text, &upload->error);
}

static void log_extracted(void *context, const char *evidence, const char *problem)
{
    Upload *upload = context;
    if (problem)
        json_object_set_new(upload->answer, "problem", text_to_json(problem));
    if (upload->has_log && run_has_failed(upload)) {
        json_t *log = json_loads(evidence, JSON_ALLOW_NUL, NULL);
        json_object_update_new(log, json_pack("{ss ss ss*}", "id", "log", "name", "log", "url",
                                              run_text(upload, "url")));
        json_object_set_new(upload->run, "attachments", json_pack("[o]", log));
    }
    engine_thread_post(upload->bot->thread, JOB_IN_TURN, store_run_report, after_storing, upload);
}

static void resume_body(void *context)
{
    const Upload *upload = context;
    exchange_resume(upload->exchange);
}

static gboolean take_block(void *context, const char *bytes, gsize length)
{
    Upload *upload = context;
    upload->has_log = TRUE;
    extraction_feed(upload->extraction, bytes, length);
    if (!extraction_is_behind(upload->extraction))
        return TRUE;
    extraction_on_drained(upload->extraction, resume_body, upload);
    return FALSE;
}

static void end_body(void *context)
{
    Upload *upload = context;
    extraction_finish(upload->extraction, log_extracted, upload);
}

static void end_upload(void *context)
{
    Upload *upload = context;
    extraction_on_drained(upload->extraction, NULL, NULL);
    task_finish(upload->task, CM_DONE, NULL, 0);
}

static void after_upload(G_GNUC_UNUSED const Result *result, void *bot)
{
    bot_review_soon(bot);
}

static CmSource *choose_source(const Bot *bot, const Exchange *exchange, gboolean trusted)
{
    CmSource *open = NULL;
    for (guint i = 0; i < bot->sources->len; i++) {
        CmSource *source = bot->sources->pdata[i];
        if (!is_submit_plugin(source->section->plugin))
            continue;
        const char *own = g_hash_table_lookup(source->values, "token");
        if (access_has_token(exchange, own))
            return source;
        if (!own && !open)
            open = source;
    }
    return !trusted ? NULL : open ? open : bot->default_submit_source;
}

static void begin_upload(Bot *bot, Exchange *exchange, CmSource *source, json_t *run)
{
    Upload *upload = g_new(Upload, 1);
    *upload = (Upload){.bot = bot,
                       .exchange = exchange,
                       .task = task_new(source, NULL, TRUE, after_upload, bot),
                       .run = run,
                       .answer = json_object()};
    task_own(upload->task, upload, upload_free);
    upload->extraction = extraction_open(upload->task, "the upload");
    if (run_has_failed(upload))
        extraction_set_job(upload->extraction, run_text(upload, "job"), CM_JOB_FAILED);
    else if (!run_text(upload, "pull_request") && !json_is_true(json_object_get(run, "fork")))
        extraction_set_job(upload->extraction, run_text(upload, "job"), CM_JOB_PASSED);
    exchange->stream = (BodyStream){take_block, end_body, end_upload, upload};
}

void builds_api_admit(Bot *bot, Exchange *exchange, gboolean trusted)
{
    /* Any web page can make a browser post to loopback, but the browser says so. */
    CmSource *source = choose_source(bot, exchange, trusted && !access_is_cross_site(exchange));
    g_autoptr(GError) error = NULL;
    json_t *run = NULL;
    if (bot->stopping) {
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the bot is stopping");
    } else if (!source) {
        exchange_add_header(exchange, "WWW-Authenticate", "Bearer");
        exchange_refuse(exchange, MHD_HTTP_UNAUTHORIZED,
                        "the token of a submit section is wrong or missing");
    } else if ((run = submitted_run_read(exchange->query, source->policy->project, &error))) {
        begin_upload(bot, exchange, source, run);
    } else {
        exchange_refuse(exchange, MHD_HTTP_BAD_REQUEST, error->message);
    }
}
