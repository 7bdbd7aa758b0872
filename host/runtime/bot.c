#include "runtime/bot.h"

#include <signal.h>

#include "runtime/lane_types.h"
#include "runtime/setup.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

enum {
    TICK_MILLISECONDS = 100,
    ACTION_GRACE_MILLISECONDS = 5000,
    RELOAD_AGAIN_MILLISECONDS = 2000
};

/* A reload, on its way to the engine's thread and back. */
typedef struct {
    Bot *bot;
    Setup *setup;
    GError *error;
} Swap;

static void drop_sources(Bot *bot)
{
    lanes_clear(&bot->lanes);
    g_clear_pointer(&bot->sources, g_ptr_array_unref);
    g_clear_pointer(&bot->default_submit_source, source_unref);
}

static void put_in_force(Bot *bot, Setup *setup)
{
    drop_sources(bot);
    config_unref(bot->config);
    g_free(bot->api_token);
    bot->sources = g_steal_pointer(&setup->sources);
    bot->config = g_steal_pointer(&setup->config);
    bot->api_token = g_steal_pointer(&setup->api_token);
    bot->default_submit_source = g_steal_pointer(&setup->default_submit_source);
    for (guint i = 0; i < bot->sources->len; i++)
        for (LaneKind kind = 0; kind < LANE_COUNT; kind++)
            lanes_add(&bot->lanes, bot->sources->pdata[i], lane_type(kind));
}

static Lane *lane_at(const Bot *bot, guint place)
{
    return bot->lanes.all->pdata[place];
}

static guint lane_count(const Bot *bot)
{
    return bot->lanes.all->len;
}

void bot_open_lanes(Bot *bot, LaneKind kind)
{
    for (guint i = 0; i < bot->sources->len && !bot->stopping; i++) {
        CmSource *source = bot->sources->pdata[i];
        const CmPlugin *plugin = source->section->plugin;
        const gboolean able[LANE_COUNT] = {[LANE_POLL] = TRUE,
                                           [LANE_RECEIVE] = plugin->receive != NULL,
                                           [LANE_FETCH] = plugin->fetch != NULL,
                                           [LANE_PUBLISH] = source->policy->post};
        lanes_find(&bot->lanes, source, kind)->open = able[kind];
    }
    bot_review_soon(bot);
}

gboolean bot_lanes_rest(const Bot *bot)
{
    for (guint i = 0; i < lane_count(bot); i++)
        if (lane_at(bot, i)->busy)
            return FALSE;
    return TRUE;
}

/* An action under way gets a moment to finish, so that its result is recorded. */
static void wind_down(Bot *bot)
{
    for (guint i = 0; i < lane_count(bot); i++) {
        Lane *lane = lane_at(bot, i);
        lane->open = FALSE;
        if (lane->task &&
            (lane->type->kind != LANE_PUBLISH || uv_now(&bot->loop) >= bot->cancel_at))
            task_cancel(lane->task);
    }
}

static void reconfigure(Engine *engine, void *context)
{
    Swap *swap = context;
    engine_reconfigure(engine, g_steal_pointer(&swap->setup->settings), &swap->error);
    setup_load_sources(swap->setup, engine_store(engine), swap->error ? NULL : &swap->error);
}

static void after_reconfiguring(void *context)
{
    g_autofree Swap *swap = context;
    g_autoptr(Setup) setup = swap->setup;
    g_autoptr(GError) error = swap->error;
    Bot *bot = swap->bot;
    bot->swapping = FALSE;
    put_in_force(bot, setup);
    if (error) {
        /* Without its watches, a source that now posts might take the backlog for new. */
        if (!bot->reload_again_at)
            g_warning("the sources wait until the new configuration can be stored: %s",
                      error->message);
        bot->reload_again_at = uv_now(&bot->loop) + RELOAD_AGAIN_MILLISECONDS;
        return;
    }
    bot->reload_again_at = 0;
    g_message("the configuration is reloaded");
    for (LaneKind kind = 0; kind < LANE_COUNT; kind++)
        bot_open_lanes(bot, kind);
}

static gboolean servers_rest(const Bot *bot)
{
    for (guint i = 0; i < bot->servers->len; i++)
        if (!http_server_rests(bot->servers->pdata[i]))
            return FALSE;
    return TRUE;
}

static void repeat_failed_reload(Bot *bot)
{
    if (!bot->reload_again_at || uv_now(&bot->loop) < bot->reload_again_at || bot->next_setup ||
        bot->swapping)
        return;
    bot->reload_again_at = uv_now(&bot->loop) + RELOAD_AGAIN_MILLISECONDS;
    bot->next_setup = setup_new(&bot->facilities, bot->config, NULL);
}

static void review(Bot *bot)
{
    repeat_failed_reload(bot);
    if (bot->stopping || bot->next_setup)
        wind_down(bot);
    for (guint i = 0; i < lane_count(bot); i++)
        lane_review(lane_at(bot, i));
    if (bot->on_review)
        bot->on_review(bot, bot->observer);
    if (bot->swapping || !bot_lanes_rest(bot))
        return;
    if (bot->stopping && servers_rest(bot) && !bot->facilities.open_tasks) {
        bot->stopped = TRUE;
    } else if (bot->next_setup && !bot->stopping) {
        bot->swapping = TRUE;
        Swap *swap = g_new(Swap, 1);
        *swap = (Swap){bot, g_steal_pointer(&bot->next_setup), NULL};
        engine_thread_post(bot->thread, JOB_IN_TURN, reconfigure, after_reconfiguring, swap);
    }
}

static void on_posted_review(void *context)
{
    Bot *bot = context;
    bot->review_posted = FALSE;
    if (bot->thread)
        review(bot);
}

void bot_review_soon(Bot *bot)
{
    if (!bot->review_posted)
        loop_queue_post(bot->loop_queue, on_posted_review, bot);
    bot->review_posted = TRUE;
}

static void on_tick(uv_timer_t *timer)
{
    review(timer->data);
}

static void on_news(void *context)
{
    const Bot *bot = context;
    for (guint i = 0; i < lane_count(bot); i++)
        if (lane_at(bot, i)->type->kind == LANE_FETCH ||
            lane_at(bot, i)->type->kind == LANE_PUBLISH)
            lane_wake(lane_at(bot, i));
}

static void on_lane_change(void *bot)
{
    bot_review_soon(bot);
}

static void on_lane_poll(Lane *lane, void *context)
{
    const Bot *bot = context;
    if (bot->on_poll)
        bot->on_poll(lane, bot->observer);
}

const char *bot_trouble(const Bot *bot)
{
    const char *trouble = engine_thread_trouble(bot->thread);
    return !trouble && bot->reload_again_at ? "the new configuration cannot be stored" : trouble;
}

CmSource *bot_source(const Bot *bot, const char *name)
{
    for (guint i = 0; i < bot->sources->len; i++)
        if (g_str_equal(source_name(bot->sources->pdata[i]), name))
            return bot->sources->pdata[i];
    return NULL;
}

Bot *bot_new(Config *config, const char *database, Redactor *redactor, gboolean serving,
             GError **error)
{
    /* A closed socket is an error to handle, and no reason to die. */
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(Bot) bot = g_new0(Bot, 1);
    uv_loop_init(&bot->loop);
    bot->loop_queue = loop_queue_new(&bot->loop);
    bot->facilities = (Facilities){.loop = &bot->loop,
                                   .loop_queue = bot->loop_queue,
                                   .http = http_client_new(&bot->loop, transfer_finished),
                                   .redactor = redactor};
    bot->lanes = (Lanes){g_ptr_array_new(), on_lane_change, on_lane_poll, bot};
    bot->tick = timer_new(&bot->loop, bot);
    bot->redactor = redactor;
    bot->database = g_strdup(database);
    bot->sources = g_ptr_array_new();
    bot->servers = g_ptr_array_new_with_free_func((GDestroyNotify)http_server_free);
    bot->arrivals = g_ptr_array_new();
    g_autoptr(Setup) setup = setup_new(&bot->facilities, config, error);
    Store *store = setup ? store_open(database, STORE_WRITE, error) : NULL;
    if (!store)
        return NULL;
    bot->engine = engine_new(store, g_steal_pointer(&setup->settings), redactor);
    if (!engine_prepare(bot->engine, serving, error) || !setup_load_sources(setup, store, error))
        return NULL;
    put_in_force(bot, setup);
    bot->thread = engine_thread_start(bot->engine, bot->loop_queue, on_news, bot);
    bot->facilities.engine = bot->engine;
    bot->facilities.thread = bot->thread;
    return g_steal_pointer(&bot);
}

void bot_free(Bot *bot)
{
    if (bot->thread)
        engine_thread_stop(g_steal_pointer(&bot->thread));
    loop_queue_free(bot->loop_queue);
    g_ptr_array_unref(bot->servers);
    setup_free(bot->next_setup);
    drop_sources(bot);
    g_ptr_array_unref(bot->lanes.all);
    engine_free(bot->engine);
    http_client_free(bot->facilities.http);
    handle_free(bot->tick);
    for (gsize i = 0; i < G_N_ELEMENTS(bot->signals); i++)
        g_clear_pointer(&bot->signals[i], handle_free);
    uv_run(&bot->loop, UV_RUN_NOWAIT);
    if (uv_loop_close(&bot->loop) != 0)
        g_critical("the loop still has handles at exit");
    config_unref(bot->config);
    g_ptr_array_unref(bot->arrivals);
    g_free(bot->api_token);
    g_free(bot->database);
    g_free(bot);
}

void bot_stop(Bot *bot)
{
    if (bot->stopping)
        return;
    bot->stopping = TRUE;
    bot->cancel_at = uv_now(&bot->loop) + ACTION_GRACE_MILLISECONDS;
    engine_thread_hurry(bot->thread);
    for (guint i = 0; i < bot->servers->len; i++)
        http_server_cut_streams(bot->servers->pdata[i], "the bot is stopping");
    bot_review_soon(bot);
}

static void warn_of_fixed_keys(const Bot *bot, const Config *config)
{
    static const char *const keys[] = {"database", "listen", "hooks_listen"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_strcmp0(cfg_getstr(bot->config->options, keys[i]),
                      cfg_getstr(config->options, keys[i])) != 0)
            g_warning("the new value of %s takes effect at the next start", keys[i]);
}

static void reload(Bot *bot)
{
    if (!bot->config->reloadable) {
        g_message("the sources come from the command line, so nothing is reloaded");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_load(bot->config->path, &error);
    Setup *setup = config ? setup_new(&bot->facilities, config, &error) : NULL;
    if (!setup) {
        g_warning("the old configuration stays in force: %s", error->message);
        return;
    }
    warn_of_fixed_keys(bot, config);
    setup_free(bot->next_setup);
    bot->next_setup = setup;
    bot->cancel_at = uv_now(&bot->loop) + ACTION_GRACE_MILLISECONDS;
    bot_review_soon(bot);
}

static void on_signal(uv_signal_t *handle, int number)
{
    Bot *bot = handle->data;
    if (number == SIGHUP && !bot->on_review) {
        reload(bot);
        return;
    }
    g_message("stopping");
    bot_stop(bot);
}

void bot_catch_signals(Bot *bot)
{
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        bot->signals[i] = g_new0(uv_signal_t, 1);
        uv_signal_init(&bot->loop, bot->signals[i]);
        bot->signals[i]->data = bot;
        uv_signal_start(bot->signals[i], on_signal, numbers[i]);
    }
}

void bot_run(Bot *bot)
{
    uv_update_time(&bot->loop);
    uv_timer_start(bot->tick, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
    while (!bot->stopped)
        uv_run(&bot->loop, UV_RUN_ONCE);
}

void bot_serve(Bot *bot)
{
    engine_thread_respond(bot->thread);
    for (LaneKind kind = 0; kind < LANE_COUNT; kind++)
        bot_open_lanes(bot, kind);
    bot_run(bot);
}

typedef struct {
    Result result;
    gboolean done;
} Wait;

static void end_wait(const Result *result, void *context)
{
    *(Wait *)context = (Wait){{result->outcome, g_strdup(result->text), result->seconds}, TRUE};
}

Result bot_run_task(Bot *bot, CmSource *source, void (*begin)(CmSource *, CmTask *, const void *),
                    const void *argument)
{
    Wait wait = {0};
    begin(source, task_new(source, NULL, FALSE, end_wait, &wait), argument);
    while (!wait.done)
        uv_run(&bot->loop, UV_RUN_ONCE);
    return wait.result;
}
