/* The engine's life and its steps. */
#include "engine/state.h"

#include "engine/meter.h"
#include "match/scoring/network.h"
#include "model/timestamp.h"
#include "store/filings.h"
#include "store/progress.h"

enum {
    STEP_MICROSECONDS = 10000,
    CATCH_UP_MICROSECONDS = 200000,
    TRIAGES_PER_STEP = 32,
    UPKEEP_SECONDS = 600,
    FACTS_PER_SNAPSHOT = 500,
};

void engine_settings_free(EngineSettings *settings)
{
    if (!settings)
        return;
    g_clear_pointer(&settings->rules, rules_unref);
    g_clear_pointer(&settings->weights, weights_unref);
    g_clear_pointer(&settings->policies, g_ptr_array_unref);
    g_clear_pointer(&settings->projects, g_ptr_array_unref);
    g_free(settings->default_project);
    g_free(settings);
}

Engine *engine_new(Store *store, EngineSettings *settings, Redactor *redactor)
{
    Engine *engine = g_new0(Engine, 1);
    engine->store = store;
    engine->settings = settings;
    engine->redactor = redactor;
    engine->configured_at = timestamp_now();
    engine->known = known_issues_new();
    engine->known_stale = TRUE;
    engine->judged_blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&engine->tools_lock);
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(engine->indexes); i++)
        if (engine->indexes[i])
            index_close(engine->indexes[i], engine->writer);
    store_close(engine->store);
    engine_settings_free(engine->settings);
    known_issues_unref(engine->known);
    g_hash_table_unref(engine->judged_blocks);
    g_mutex_clear(&engine->tools_lock);
    g_free(engine);
}

gboolean engine_prepare(Engine *engine, gboolean serving, GError **error)
{
    engine->serving = serving;
    engine->writer = TRUE;
    engine->known_stale = TRUE;
    known_refresh(engine);
    if (!renewal_start(engine, error))
        return FALSE;
    engine_index(engine, AUDIENCE_PUBLIC);
    store_begin(engine->store);
    for (guint i = 0; i < engine->settings->policies->len; i++) {
        const Policy *policy = engine->settings->policies->pdata[i];
        store_watch_source(engine->store, policy->source, policy->post, engine->configured_at);
        if (!policy->post)
            outbox_clear(engine->store, policy->source);
        filings_change_mode(engine->store, policy->source, policy->post);
        projects_apply_source_privacy(engine, policy);
    }
    projects_configure(engine);
    queues_retry_now(engine->store);
    return store_commit(engine->store, error);
}

gboolean engine_prepare_to_read(Engine *engine, GError **error)
{
    if (!store_is_copy(engine->store) && renewal_facts_are_current(engine->store))
        return TRUE;
    engine->writer = TRUE;
    return store_turn_to_copy(engine->store, error) && renewal_start(engine, error) &&
           engine_catch_up(engine, error);
}

gboolean engine_reconfigure(Engine *engine, EngineSettings *settings, GError **error)
{
    g_autofree char *old_weights = weights_checksum(engine->settings->weights);
    g_autofree char *new_weights = weights_checksum(settings->weights);
    for (gsize i = 0; i < G_N_ELEMENTS(engine->indexes); i++)
        if (engine->indexes[i] && !g_str_equal(old_weights, new_weights))
            index_change_weights(engine->indexes[i], settings->weights);
    g_mutex_lock(&engine->tools_lock);
    engine_settings_free(engine->settings);
    engine->settings = settings;
    g_mutex_unlock(&engine->tools_lock);
    engine->configured_at = timestamp_now();
    engine->next_upkeep = 0;
    return engine_prepare(engine, engine->serving, error);
}

/* A report's first triage is kept, for its comment and for the dashboard. */
static void keep_rehearsal(Matcher *matcher, Audience audience, const Fact *filed, Triage *triage,
                           void *context)
{
    Engine *engine = context;
    if (filed->private != (audience == AUDIENCE_PRIVATE))
        return;
    g_autoptr(Reply) reply = store_reply(engine->store, filed->subject);
    g_autoptr(Report) report =
        reply->advice ? NULL : store_report(engine->store, filed->subject, audience);
    if (!report)
        return;
    StoreView view = {engine->store, audience};
    matcher_explain(matcher, triage, report, filed->time, store_lookup, &view);
    g_free(reply->triage);
    reply->triage = triage_serialise(triage);
    store_put_reply(engine->store, reply);
}

/* Returns the index that is still behind, if one is. */
static Index *advance_indexes(Engine *engine, gint64 deadline)
{
    for (Audience audience = AUDIENCE_PUBLIC; audience <= AUDIENCE_PRIVATE; audience++) {
        Index *index = engine_index(engine, audience);
        if (!index_advance(index, deadline, engine->writer ? keep_rehearsal : NULL, engine))
            return index;
    }
    return NULL;
}

static gboolean advance_successors(Engine *engine, gint64 deadline)
{
    for (gsize i = 0; i < G_N_ELEMENTS(engine->indexes); i++)
        if (engine->indexes[i] &&
            index_advance_successor(engine->indexes[i], deadline, keep_rehearsal, engine))
            return TRUE;
    return FALSE;
}

static gboolean commit_step(Engine *engine, GError **error)
{
    gboolean committed = store_commit(engine->store, error);
    for (gsize i = 0; engine->writer && i < G_N_ELEMENTS(engine->indexes); i++)
        if (engine->indexes[i] && index_confirm(engine->indexes[i], committed))
            refresh_after_rebuild(engine, (Audience)i);
    return committed;
}

static Step triage_pending(Engine *engine, gint64 deadline)
{
    g_autoptr(GPtrArray) pending = store_pending(engine->store, TRIAGES_PER_STEP);
    for (guint i = 0; i < pending->len && (i == 0 || g_get_monotonic_time() < deadline); i++)
        respond_to(engine, pending->pdata[i]);
    return pending->len ? STEP_TRIAGING : STEP_IDLE;
}

/* Returns whether more may be left. */
static gboolean renew(Engine *engine, gint64 deadline)
{
    if (!renewal_is_under_way(engine->store))
        return advance_successors(engine, deadline);
    renewal_advance(engine, deadline);
    return TRUE;
}

/* An index cannot unlearn, so no transaction adds facts and then advances one. */
Step engine_step(Engine *engine, gboolean respond, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + STEP_MICROSECONDS;
    if (respond) {
        store_begin(engine->store);
        refresh_stale(engine, !engine->serving);
        if (!store_commit(engine->store, error))
            return STEP_FAILED;
    }
    store_begin(engine->store);
    Step step = advance_indexes(engine, deadline) ? STEP_INDEXING : STEP_IDLE;
    if (step == STEP_IDLE && respond)
        step = triage_pending(engine, deadline);
    if (step == STEP_IDLE && respond)
        filing_review_waiting(engine);
    if (step == STEP_IDLE && engine->serving && renew(engine, deadline))
        step = STEP_RENEWING;
    if (!commit_step(engine, error))
        return STEP_FAILED;
    if (step >= STEP_RENEWING && engine->text_deleted) {
        store_truncate_log(engine->store);
        engine->text_deleted = FALSE;
    }
    return step;
}

gboolean engine_catch_up(Engine *engine, GError **error)
{
    g_auto(Meter) meter = meter_start("indexing");
    for (;;) {
        store_begin(engine->store);
        Index *behind = advance_indexes(engine, g_get_monotonic_time() + CATCH_UP_MICROSECONDS);
        if (!commit_step(engine, error))
            return FALSE;
        if (!behind)
            return TRUE;
        meter_show(&meter, index_progress(behind));
    }
}

gboolean engine_upkeep(Engine *engine, GError **error)
{
    if (timestamp_now() < engine->next_upkeep)
        return TRUE;
    engine->next_upkeep = timestamp_now() + UPKEEP_SECONDS;
    for (gsize i = 0; i < G_N_ELEMENTS(engine->indexes); i++)
        if (engine->indexes[i])
            index_save(engine->indexes[i], FACTS_PER_SNAPSHOT);
    store_begin(engine->store);
    upkeep_expire_builds(engine);
    queues_forget_set_aside(engine->store, timestamp_now());
    return store_commit(engine->store, error);
}
