/* One run of a command: its arguments, and the configuration and data that they name. */
#pragma once

#include "engine/engine.h"
#include "runtime/config.h"
#include "runtime/log.h"

typedef struct {
    const char *command;
    const char *usage;
    const char *summary;
    char *config_path;
    char *database_path;
    char **arguments; /* after invocation_parse, those that are not options */
    guint count;
    LogStyle *log;
    Config *config; /* once loaded */
} Invocation;

/* Takes out the global options and `options` (which may be NULL), and handles --help. Then
 * requires from `least` to `most` arguments. */
gboolean invocation_parse(Invocation *invocation, const GOptionEntry *options, guint least,
                          guint most, GError **error);
void invocation_clear(Invocation *invocation);

/* These two results stay the invocation's. */
const char *invocation_database(Invocation *invocation, GError **error);
/* Takes the arguments as OWNER/REPO names to watch in a dry run, if there are any. */
Config *invocation_config_with_sources(Invocation *invocation, GError **error);

/* An engine with no sources. A writer's is prepared. The caller frees it. */
Engine *invocation_engine(Invocation *invocation, StoreMode mode, GError **error);

/* The caller unrefs what these return. */
Rules *invocation_rules(Invocation *invocation, GError **error);
Weights *invocation_weights(Invocation *invocation, GError **error);
/* A Project for each `project` section of the configuration. */
GPtrArray *invocation_projects(Invocation *invocation, GError **error);
