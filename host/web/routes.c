#include "web/routes.h"

#include <microhttpd.h>
#include <string.h>

#include "runtime/headers.h"
#include "runtime/hooks.h"
#include "web/access.h"
#include "web/actions_api.h"
#include "web/builds_api.h"
#include "web/dashboard.h"
#include "web/metrics.h"
#include "web/triage_api.h"

#define HOOKS_PATH "/hooks/"

typedef enum {
    ACCESS_HOOK,    /* its source checks the signature */
    ACCESS_OPEN,    /* served at every address, to anyone */
    ACCESS_GUARDED, /* at `listen` alone, and off loopback only with the token */
    ACCESS_SUBMIT,  /* served at every address; its handler checks the token and takes the body */
} Access;

typedef struct {
    const char *method;
    const char *path; /* one that ends in '*' is a prefix */
    Access access;
    gsize max_bytes;
    void (*handle)(Bot *bot, Exchange *exchange);
} Route;

static void serve_hook(Bot *bot, Exchange *exchange)
{
    const char *rest = exchange->path + strlen(HOOKS_PATH);
    g_autofree char *name = g_strndup(rest, strlen(rest) - g_str_has_suffix(rest, "/"));
    hooks_receive(bot, name, exchange);
}

static void serve_health(Bot *bot, Exchange *exchange)
{
    const char *trouble = bot_trouble(bot);
    if (trouble)
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, trouble);
    else
        exchange_answer(exchange, MHD_HTTP_OK, "text/plain", "ok\n");
}

static const Route routes[] = {
    {"POST", HOOKS_PATH "*", ACCESS_HOOK, MAX_WEBHOOK_BYTES, serve_hook},
    {"POST", "/api/builds", ACCESS_SUBMIT, MAX_BUILD_BYTES, NULL},
    {"GET", "/healthz", ACCESS_OPEN, 0, serve_health},
    {"GET", "/metrics", ACCESS_GUARDED, 0, metrics_serve},
    {"POST", "/api/triage", ACCESS_GUARDED, MAX_TRIAGE_BYTES, triage_api_serve},
    {"POST", "/recommendation", ACCESS_GUARDED, MAX_TRIAGE_BYTES, triage_api_recommend},
    {"GET", "/", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/today", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/inbox", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/report", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/failures", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/failure", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/duplicates", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/search", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"POST", "/search", ACCESS_GUARDED, MAX_PASTE_BYTES, dashboard_serve_page},
    {"GET", "/accuracy", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/sources", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"GET", "/history", ACCESS_GUARDED, 0, dashboard_serve_page},
    {"POST", "/act", ACCESS_GUARDED, MAX_ACTION_BYTES, actions_api_serve},
    {"GET", "/style.css", ACCESS_GUARDED, 0, dashboard_serve_asset},
    {"GET", "/icon.svg", ACCESS_GUARDED, 0, dashboard_serve_asset},
};

static gboolean is_for_people(const Route *route)
{
    return route->handle == dashboard_serve_page || route->handle == actions_api_serve;
}

/* Each named page and form is also JSON, under /api/. */
static gboolean is_at(const Route *route, const char *path)
{
    if (is_for_people(route) && route->path[1] && g_str_has_prefix(path, "/api/"))
        path += strlen("/api");
    return g_pattern_match_simple(route->path, path);
}

static const Route *find_route(const Exchange *exchange, gboolean any_method)
{
    const char *method = g_str_equal(exchange->method, "HEAD") ? "GET" : exchange->method;
    for (gsize i = 0; i < G_N_ELEMENTS(routes); i++)
        if (is_at(&routes[i], exchange->path) &&
            (any_method || g_str_equal(routes[i].method, method)))
            return &routes[i];
    return NULL;
}

/* A program gets JSON, and a person a page. */
static gboolean wants_page(const Exchange *exchange, const Route *route)
{
    const char *accepted = headers_get(exchange->headers, "Accept");
    if (g_str_has_prefix(exchange->path, "/api/"))
        return FALSE;
    return route ? is_for_people(route) : accepted && strstr(accepted, "text/html");
}

static gsize admit(Bot *bot, Exchange *exchange, gboolean hooks, gboolean guarded)
{
    const Route *route = find_route(exchange, FALSE);
    const Route *known = route ? route : find_route(exchange, TRUE);
    gboolean granted = access_is_granted(exchange, bot->api_token);
    if (guarded && granted && wants_page(exchange, known))
        exchange->refuse = dashboard_refuse;
    if (!known || (known->access == ACCESS_HOOK && !hooks) ||
        (known->access == ACCESS_GUARDED && !guarded)) {
        exchange_refuse(exchange, MHD_HTTP_NOT_FOUND, "there is nothing at this address");
    } else if (known->access == ACCESS_GUARDED && !granted) {
        exchange_add_header(exchange, "WWW-Authenticate", "Basic realm=\"crashmatch\"");
        exchange_add_header(exchange, "WWW-Authenticate", "Bearer");
        exchange_refuse(exchange, MHD_HTTP_UNAUTHORIZED, "the API token is wrong or missing");
    } else if (!route) {
        exchange_add_header(exchange, "Allow", known->method);
        exchange_refuse(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "this address takes another method");
    } else if (route->access == ACCESS_SUBMIT) {
        builds_api_admit(bot, exchange, guarded && access_is_granted(exchange, bot->api_token));
    }
    return route ? route->max_bytes : 0;
}

static gsize admit_everything(Exchange *exchange, void *bot)
{
    return admit(bot, exchange, TRUE, TRUE);
}

static gsize admit_hooks(Exchange *exchange, void *bot)
{
    return admit(bot, exchange, TRUE, FALSE);
}

static gsize admit_all_but_hooks(Exchange *exchange, void *bot)
{
    return admit(bot, exchange, FALSE, TRUE);
}

static void handle(Exchange *exchange, void *context)
{
    Bot *bot = context;
    if (bot->stopping)
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the bot is stopping");
    else
        find_route(exchange, FALSE)->handle(bot, exchange);
}

static HttpServer *add_server(Bot *bot, const char *address, gsize (*gate)(Exchange *, void *),
                              GError **error)
{
    HttpServer *server =
        http_server_new(&bot->loop, address, (HttpHandler){gate, handle, bot}, error);
    if (server)
        g_ptr_array_add(bot->servers, server);
    return server;
}

gboolean routes_listen(Bot *bot, GError **error)
{
    const char *address = cfg_getstr(bot->config->options, "listen");
    const char *hooks_address = cfg_getstr(bot->config->options, "hooks_listen");
    HttpServer *hooks = hooks_address ? add_server(bot, hooks_address, admit_hooks, error) : NULL;
    if (hooks_address && !hooks)
        return FALSE;
    HttpServer *server =
        add_server(bot, address, hooks ? admit_all_but_hooks : admit_everything, error);
    if (!server)
        return FALSE;
    if (hooks)
        g_message("taking webhooks at %s" HOOKS_PATH, http_server_url(hooks));
    if (!bot->api_token && !http_server_is_on_loopback(server))
        g_warning("%s is not loopback and there is no api_token_env, so the API and the dashboard "
                  "will refuse everyone",
                  address);
    g_message("listening on %s", http_server_url(server));
    return TRUE;
}
