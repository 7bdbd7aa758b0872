/* One request for a page: what it may read, and its parameters. */
#pragma once

#include "runtime/bot.h"
#include "web/survey.h"

typedef struct {
    Survey *accuracy;
    Survey *duplicates;
} Surveys;

typedef struct {
    const Exchange *exchange;
    gboolean wants_json;
    json_t *sources; /* from sources_observe */
    const Surveys *surveys;
    Redactor *redactor;
    Engine *reader; /* the visit's own */
    Store *store;   /* the reader's */
    Engine *engine; /* the bot's: only for the calls that any thread may make */
    EngineThread *engine_thread;
} Visit;

/* NULL for a parameter that is absent or empty. */
const char *visit_parameter(const Visit *visit, const char *name);
/* An object with these parameters' values, or null for those that are absent. */
json_t *visit_filter(const Visit *visit, const char *const *names);
/* Whether the parameter is absent, or one of `choices`. Both lists end with NULL. */
gboolean visit_check_choice(const Visit *visit, const char *name, const char *const *choices,
                            GError **error);
