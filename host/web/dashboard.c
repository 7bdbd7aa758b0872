#include "web/dashboard.h"

#include <microhttpd.h>
#include <string.h>

#include "engine/reader.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/inbox.h"
#include "web/html/assets.h"
#include "web/html/formats.h"
#include "web/html/template.h"
#include "web/json_answer.h"
#include "web/pages/history.h"
#include "web/pages/pages.h"
#include "web/pages/parts.h"

#define CONTENT_POLICY                                                                             \
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "  \
    "frame-ancestors 'none'"
#define HTML_TYPE "text/html; charset=utf-8"

enum { PAGE_THREADS = 4, PASTE_THREADS = 2, DAYS_OF_BUILDS = 30 };

struct Dashboard {
    GThreadPool *pages;
    GThreadPool *pastes; /* apart, since a paste may be long, or wait for the index */
    Surveys surveys;
};

typedef struct {
    const char *name; /* of its address and its template */
    const char *title;
    json_t *(*gather)(const Visit *visit, GError **error);
} Page;

static const Page pages[] = {
    {"today", "Today", page_today},
    {"inbox", "Inbox", page_inbox},
    {"report", "Report", page_report},
    {"failures", "Failures", page_failures},
    {"failure", "Failure", page_failure},
    {"search", "Search", page_search},
    {"accuracy", "Accuracy", page_accuracy},
    {"sources", "Sources", page_sources},
    {"duplicates", "Duplicates", page_duplicates},
    {"history", "History", page_history},
};

typedef struct {
    Visit visit;
    Bot *bot;
    Exchange *exchange;
    const Page *page; /* NULL for "/", until the database is open */
    guint status;
    char *body;
} Request;

static const Page *page_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
        if (g_str_equal(pages[i].name, name))
            return &pages[i];
    return NULL;
}

/* Where builds fail, "/" is Today. Parameters are the inbox's filters. */
static const Page *first_page(const Visit *visit)
{
    gboolean has_builds = inbox_last_failed_build(visit->store, NULL) >
                          timestamp_now() - DAYS_OF_BUILDS * SECONDS_PER_DAY;
    return page_named(has_builds && !g_hash_table_size(visit->exchange->query) ? "today" : "inbox");
}

/* Keys are kept, so that links work, and so is what the visitor typed. A comment was redacted as it
 * was written. */
static void hide_secrets(Redactor *redactor, json_t *json)
{
    static const char *const kept[] = {"id",   "fingerprint", "q",       "filter",
                                       "here", "typed",       "comment", NULL};
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value)
        if (!g_strv_contains(kept, key))
            hide_secrets(redactor, value);
    for (size_t i = 0; i < json_array_size(json); i++)
        hide_secrets(redactor, json_array_get(json, i));
    g_autofree char *text = text_from_json(json);
    g_autofree char *hidden = text ? redact(redactor, text) : NULL;
    if (g_strcmp0(text, hidden) != 0)
        json_string_set(json, hidden);
}

/* Links are relative, so that a proxy may serve the dashboard under any path. */
static json_t *way_to_root(const char *path)
{
    g_autoptr(GString) way = g_string_new("./");
    for (const char *at = strchr(path, '/'); at && (at = strchr(at + 1, '/'));)
        g_string_append(way, "../");
    return json_string(way->str);
}

static char *write_html(const Exchange *exchange, const char *name, const char *title,
                        json_t *sources, json_t *data)
{
    json_auto_t *frame =
        json_pack("{ss ss so sb sO}", "page", name, "title", title, "root",
                  way_to_root(exchange->path), "trouble", sources_any_fails(sources), "data", data);
    GString *html = g_string_new(NULL);
    template_render(html, "top", frame);
    if (json_object_get(data, "notice"))
        template_render(html, "notice", data);
    template_render(html, name, data);
    template_render(html, "bottom", frame);
    return g_string_free(html, FALSE);
}

static char *write_error(const Exchange *exchange, guint status, const char *message)
{
    json_auto_t *data =
        json_pack("{so sb so}", "error", text_to_json(message), "missing",
                  status == MHD_HTTP_NOT_FOUND, "root", way_to_root(exchange->path));
    return write_html(exchange, "error", MHD_get_reason_phrase_for(status), NULL, data);
}

static void answer(Exchange *exchange, guint status, const char *type, const char *body)
{
    exchange_add_header(exchange, "Content-Security-Policy", CONTENT_POLICY);
    exchange_add_header(exchange, "Referrer-Policy", "same-origin");
    exchange_add_header(exchange, "Cache-Control", "private, no-cache");
    exchange_answer(exchange, status, type, body);
}

void dashboard_refuse(Exchange *exchange, guint status, const char *message)
{
    g_autofree char *html = write_error(exchange, status, message);
    answer(exchange, status, HTML_TYPE, html);
}

static void send_page(void *context)
{
    g_autofree Request *request = context;
    answer(request->exchange, request->status,
           request->visit.wants_json ? "application/json" : HTML_TYPE, request->body);
    g_free(request->body);
    json_decref(request->visit.sources);
}

/* What a page's forms need: its own address to come back to, and word of what the last one did. */
static json_t *form_context(const Request *request)
{
    const Visit *visit = &request->visit;
    json_auto_t *kept = json_object();
    GHashTableIter parameters;
    g_hash_table_iter_init(&parameters, visit->exchange->query);
    for (void *name, *value; g_hash_table_iter_next(&parameters, &name, &value);)
        if (!g_str_has_prefix(name, "done"))
            json_object_set_new(kept, name, text_to_json(value));
    g_autofree char *query = format_value("query", kept);
    return json_pack("{sb so* s{so so?}}", "posting", sources_any_posts(visit->sources), "here",
                     json_sprintf("%s?%s", request->page->name, query), "notice", "action",
                     part_text(visit_parameter(visit, "done")), "decision",
                     history_entry(visit->store, visit_parameter(visit, "done_report"),
                                   visit_parameter(visit, "done_key")));
}

/* One transaction, so that a page's parts agree. */
static json_t *gather(Request *request, GError **error)
{
    g_autoptr(Engine) reader = engine_open_reader(request->bot->engine, error);
    if (!reader)
        return NULL;
    request->visit.reader = reader;
    request->visit.store = engine_store(reader);
    store_begin_brief(request->visit.store);
    if (!request->page)
        request->page = first_page(&request->visit);
    json_auto_t *data = request->page->gather(&request->visit, error);
    if (data && !request->visit.wants_json)
        json_object_update_new(data, form_context(request));
    store_commit(request->visit.store, *error ? NULL : error);
    if (store_is_damaged(request->visit.store))
        engine_thread_note_damage(request->bot->thread);
    return *error ? NULL : json_incref(data);
}

static void write_page(void *context, G_GNUC_UNUSED void *unused)
{
    Request *request = context;
    g_autoptr(GError) error = NULL;
    json_auto_t *data = gather(request, &error);
    const Page *page = request->page;
    request->status = error ? status_of_error(error) : data ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND;
    if (!data)
        data = json_pack("{so}", "error",
                         error ? text_to_json(error->message)
                               : json_sprintf("no such %s is stored", page->name));
    hide_secrets(request->bot->redactor, data);
    if (request->visit.wants_json)
        request->body = json_to_line(data);
    else if (request->status == MHD_HTTP_OK)
        request->body =
            write_html(request->exchange, page->name, page->title, request->visit.sources, data);
    else
        request->body = write_error(request->exchange, request->status,
                                    json_string_value(json_object_get(data, "error")));
    loop_queue_post(request->bot->loop_queue, send_page, request);
}

void dashboard_serve_page(Bot *bot, Exchange *exchange)
{
    Dashboard *dashboard = bot->dashboard;
    Request *request = g_new(Request, 1);
    *request = (Request){.visit = {.exchange = exchange,
                                   .wants_json = g_str_has_prefix(exchange->path, "/api/"),
                                   .sources = sources_observe(bot),
                                   .surveys = &dashboard->surveys,
                                   .redactor = bot->redactor,
                                   .engine = bot->engine,
                                   .engine_thread = bot->thread},
                         .bot = bot,
                         .exchange = exchange,
                         .page = page_named(strrchr(exchange->path, '/') + 1)};
    g_thread_pool_push(exchange->body->len ? dashboard->pastes : dashboard->pages, request, NULL);
}

void dashboard_serve_asset(G_GNUC_UNUSED Bot *bot, Exchange *exchange)
{
    answer(exchange, MHD_HTTP_OK,
           g_str_has_suffix(exchange->path, ".css") ? "text/css; charset=utf-8" : "image/svg+xml",
           asset_text(exchange->path + 1));
}

Dashboard *dashboard_new(void)
{
    Dashboard *dashboard = g_new(Dashboard, 1);
    *dashboard = (Dashboard){g_thread_pool_new(write_page, NULL, PAGE_THREADS, TRUE, NULL),
                             g_thread_pool_new(write_page, NULL, PASTE_THREADS, TRUE, NULL),
                             {survey_new(accuracy_survey), survey_new(duplicates_survey)}};
    return dashboard;
}

void dashboard_free(Dashboard *dashboard)
{
    g_thread_pool_free(dashboard->pages, FALSE, TRUE);
    g_thread_pool_free(dashboard->pastes, FALSE, TRUE);
    survey_free(dashboard->surveys.accuracy);
    survey_free(dashboard->surveys.duplicates);
    g_free(dashboard);
}
