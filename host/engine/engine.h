/* The engine owns the database and the matchers, and turns events into comments to post. It does no
 * networking, and one thread uses it at a time. */
#pragma once

#include "extract/extract.h"
#include "match/matcher.h"
#include "reply/policy.h"
#include "reply/redact.h"
#include "store/queues.h"

typedef struct Engine Engine;

typedef struct {
    Rules *rules;
    Weights *weights;
    GPtrArray *policies; /* one for each running source */
    GPtrArray *projects; /* the configuration's `project` sections */
    char *default_project;
    gint64 keep_builds_days; /* 0 for ever */
} EngineSettings;

void engine_settings_free(EngineSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EngineSettings, engine_settings_free)

/* Takes the store and the settings. */
Engine *engine_new(Store *store, EngineSettings *settings, Redactor *redactor);
/* Saves the indexes, if they have moved on. */
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

Store *engine_store(Engine *engine);
Weights *engine_weights(Engine *engine);
/* For a writer, before anything else: brings what is stored into line with the settings. If it
 * is `serving`, engine_step does the slow part later. */
gboolean engine_prepare(Engine *engine, gboolean serving, GError **error);
/* For a reader: if an older version wrote the database, brings a temporary copy up to date. */
gboolean engine_prepare_to_read(Engine *engine, GError **error);
/* Takes new settings, and prepares again. */
gboolean engine_reconfigure(Engine *engine, EngineSettings *settings, GError **error);
/* From any thread: what extraction should use now. The caller unrefs both. */
void engine_extraction_tools(Engine *engine, Rules **rules, KnownIssues **known);

/* Where a batch of events comes from. */
typedef struct {
    const char *source;
    const char *link;    /* the address that it was fetched for, or NULL */
    gboolean requested;  /* its reports are never backlog */
    GHashTable *cursors; /* unless NULL, gets copies of the cursors that the batch sets */
} Origin;

/* Stores a plugin's events in one transaction. */
gboolean engine_submit(Engine *engine, const Origin *origin, const char *events, GError **error);
/* Stores every report of the files, or none. Returns how many, or -1. */
gint64 engine_import(Engine *engine, const char *const *paths, GError **error);
/* Ends the fetching of a link, whether or not it gave anything. */
void engine_finish_link(Engine *engine, const char *source, const Link *link);

typedef enum { STEP_FAILED, STEP_INDEXING, STEP_TRIAGING, STEP_RENEWING, STEP_IDLE } Step;

/* Does a few milliseconds of what is left: indexing, then triage if `respond` is set, then
 * extraction under changed rules. */
Step engine_step(Engine *engine, gboolean respond, GError **error);
/* Indexes all that is stored, with progress. */
gboolean engine_catch_up(Engine *engine, GError **error);
/* Whether an action or a link has been queued since the last call. */
gboolean engine_take_news(Engine *engine);
/* Retention and index snapshots, when they are due. */
gboolean engine_upkeep(Engine *engine, GError **error);
