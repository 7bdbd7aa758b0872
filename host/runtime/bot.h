/* The running program: one loop, the engine's thread, and the sources. */
#pragma once

#include "runtime/http_server.h"
#include "runtime/lane.h"

typedef struct Bot Bot;
typedef struct Setup Setup;

struct Bot {
    uv_loop_t loop;
    LoopQueue *loop_queue;
    Facilities facilities;
    Engine *engine; /* only through `thread` */
    EngineThread *thread;
    Redactor *redactor;
    char *database; /* NULL for one in memory */
    Config *config;
    char *api_token;
    GPtrArray *sources;
    CmSource *default_submit_source; /* NULL if the configuration has a `submit` section */
    Lanes lanes;
    GPtrArray *servers;
    struct Dashboard *dashboard; /* `serve` owns it */

    uv_timer_t *tick;
    uv_signal_t *signals[3];
    gboolean review_posted;
    gboolean stopping;
    gboolean stopped;
    guint64 cancel_at; /* when even an action that is under way is given up */
    Setup *next_setup; /* a reload that waits for the old sources to rest */
    gboolean swapping;
    guint64 reload_again_at; /* after a reload that could not be stored; otherwise 0 */
    GPtrArray *arrivals;     /* verified webhooks that wait to be stored */
    gboolean storing_arrivals;

    /* Set by a single pass, which decides when the bot has done. */
    void (*on_review)(Bot *bot, void *context);
    void (*on_poll)(Lane *lane, void *context);
    void *observer;
};

/* Starts the sources, and opens the database for writing. No lane is open yet. */
Bot *bot_new(Config *config, const char *database, Redactor *redactor, gboolean serving,
             GError **error);
void bot_free(Bot *bot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bot, bot_free)

/* SIGTERM and SIGINT stop the bot, and SIGHUP reloads the configuration's file. */
void bot_catch_signals(Bot *bot);
/* Runs with every lane open. */
void bot_serve(Bot *bot);
/* Runs until bot_stop has been called, and what was under way has ended. */
void bot_run(Bot *bot);
void bot_stop(Bot *bot);
/* Runs one task, and returns its result. The caller frees the text. */
Result bot_run_task(Bot *bot, CmSource *source, void (*begin)(CmSource *, CmTask *, const void *),
                    const void *argument);

/* Why the bot cannot do its work, or NULL. */
const char *bot_trouble(const Bot *bot);
CmSource *bot_source(const Bot *bot, const char *name);
void bot_open_lanes(Bot *bot, LaneKind kind);
gboolean bot_lanes_rest(const Bot *bot);
void bot_review_soon(Bot *bot);
