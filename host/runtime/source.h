/* A running plugin instance. Everything here belongs to the loop. */
#pragma once

#include "runtime/allow_list.h"
#include "runtime/config.h"
#include "runtime/facilities.h"
#include "runtime/health.h"

struct CmSource {
    Facilities *facilities;
    Config *config;
    const Section *section;
    Policy *policy;
    void *self;
    gboolean starting;
    char *complaint; /* the last error that the plugin logged while starting */

    GHashTable *values; /* secrets and locations, by option name */
    GHashTable *lists;  /* list options as vectors, by name */
    AllowList *allow_list;
    GHashTable *cursors;
    GPtrArray *report_prefixes;
    CmCallback wake; /* asks for a poll; NULL while it has no lanes */
    void *wake_context;

    GTree *status; /* the plugin's own lines, by topic */
    Health health;
    struct {
        guint64 requests;
        guint64 polls;
        guint64 failed_polls;
        guint64 webhooks;
        guint64 refused_webhooks;
        guint64 actions;
        guint64 failed_actions;
    } counts;
};

/* Reads the secrets and starts the plugin. `policy` gains the addresses that it claims. */
CmSource *source_start(Facilities *facilities, const CmHost *services, Config *config,
                       const Section *section, Policy *policy, GError **error);
/* Reads its cursors and its health from the store, before it has any task. */
void source_load(CmSource *source, Store *store);
/* Writes its health to the store soon, if that has changed. */
void source_save_health(CmSource *source);
CmSource *source_ref(CmSource *source);
/* The last reference stops the plugin. */
void source_unref(CmSource *source);

static inline const char *source_name(const CmSource *source)
{
    return source->section->name;
}
