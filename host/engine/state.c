/* What the engine holds, for its other files and its callers. */
#include "engine/state.h"

#include "store/journal.h"

Store *engine_store(Engine *engine)
{
    return engine->store;
}

Weights *engine_weights(Engine *engine)
{
    return engine->settings->weights;
}

Index *engine_index(Engine *engine, Audience audience)
{
    if (audience == AUDIENCE_PRIVATE && !engine->indexes[audience] &&
        !journal_has_private_facts(engine->store))
        audience = AUDIENCE_PUBLIC;
    if (!engine->indexes[audience])
        engine->indexes[audience] =
            index_open(engine->store, audience, engine->settings->weights, engine->serving);
    return engine->indexes[audience];
}

Adviser engine_adviser(Engine *engine, Audience audience, gint64 now)
{
    return (Adviser){index_matcher(engine_index(engine, audience)), {engine->store, audience}, now};
}

void engine_extraction_tools(Engine *engine, Rules **rules, KnownIssues **known)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->tools_lock);
    *rules = rules_ref(engine->settings->rules);
    *known = known_issues_ref(engine->known);
}

gboolean engine_take_news(Engine *engine)
{
    gboolean news = engine->news;
    engine->news = FALSE;
    return news;
}
