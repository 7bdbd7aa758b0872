/* A configuration whose sources have been started, and which is not yet in force. */
#pragma once

#include "runtime/source.h"

typedef struct Setup {
    Config *config;
    char *api_token;
    EngineSettings *settings;
    GPtrArray *sources;
    CmSource *default_submit_source; /* NULL if the configuration has a `submit` section */
} Setup;

Setup *setup_new(Facilities *facilities, Config *config, GError **error);
void setup_free(Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)

/* Gives the sources what the store remembers of them. */
gboolean setup_load_sources(Setup *setup, Store *store, GError **error);
