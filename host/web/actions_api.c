#include "web/actions_api.h"

#include <microhttpd.h>

#include "web/access.h"
#include "web/actions.h"
#include "web/form.h"
#include "web/html/formats.h"
#include "web/json_answer.h"

/* The engine gets this many steps to act on a decision, so that the next page shows its effect. */
enum { STEPS_AFTER_ACTION = 10 };

typedef struct {
    Exchange *exchange;
    json_t *outcome;
    GError *error;
} Request;

static void perform(Engine *engine, void *context)
{
    Request *request = context;
    g_autofree char *by = access_client_name(request->exchange);
    request->outcome = action_perform(engine, request->exchange->body, by, &request->error);
    store_check(engine_store(engine), request->error ? NULL : &request->error);
    for (int i = 0; i < STEPS_AFTER_ACTION && !request->error; i++)
        if (engine_step(engine, TRUE, NULL) == STEP_IDLE)
            break;
}

/* `back` is a page's name and its query, so that it cannot lead off the dashboard. */
static void send_back(Exchange *exchange, const json_t *outcome)
{
    g_autofree char *back = form_text(exchange->body, "back");
    gboolean sound =
        back && g_regex_match_simple("^[a-z]+\\?([\\w%=.~-]+&)*\\z", back, G_REGEX_RAW, 0);
    json_auto_t *notice =
        json_pack("{sO sO sO}", "done", json_object_get(outcome, "action"), "done_report",
                  json_object_get(outcome, "report"), "done_key", json_object_get(outcome, "key"));
    g_autofree char *query = format_value("query", notice);
    g_autofree char *address = g_strconcat(sound ? back : "history?", query, NULL);
    exchange_add_header(exchange, "Location", address);
    exchange_answer(exchange, MHD_HTTP_SEE_OTHER, "text/plain", "");
}

static void reply(void *context)
{
    g_autofree Request *request = context;
    g_autoptr(GError) error = request->error;
    json_auto_t *outcome = request->outcome;
    Exchange *exchange = request->exchange;
    if (error || g_str_has_prefix(exchange->path, "/api/"))
        json_answer(exchange, outcome, error);
    else
        send_back(exchange, outcome);
}

void actions_api_serve(Bot *bot, Exchange *exchange)
{
    if (access_is_cross_site(exchange)) {
        exchange_refuse(exchange, MHD_HTTP_FORBIDDEN,
                        "a page of another site made this request, so nothing was changed");
        return;
    }
    engine_thread_post(bot->thread, JOB_URGENT, perform, reply,
                       g_memdup2(&(Request){.exchange = exchange}, sizeof(Request)));
}
