/* Retention: old builds lose their text, and the journal what is spent. */
#include "engine/state.h"

#include "model/timestamp.h"
#include "store/announce.h"
#include "store/journal.h"
#include "store/listings.h"

enum { BUILDS_PER_EXPIRY = 2000 };

/* Replaced facts are dropped, and the index rebuilt, once they are a good part of the journal. */
static void compact_journal(Engine *engine)
{
    enum { LEAST_SPENT_FACTS = 100000 };
    gint64 spent = journal_spent_facts(engine->store, AUDIENCE_PUBLIC);
    gint64 spent_private = journal_spent_facts(engine->store, AUDIENCE_PRIVATE);
    if (MAX(spent, spent_private) >= LEAST_SPENT_FACTS)
        journal_compact(engine->store,
                        spent >= LEAST_SPENT_FACTS ? AUDIENCE_PUBLIC : AUDIENCE_PRIVATE);
}

void upkeep_expire_builds(Engine *engine)
{
    gint64 days = engine->settings->keep_builds_days;
    gint64 before = days ? timestamp_now() - days * SECONDS_PER_DAY : 0;
    g_autoptr(GPtrArray) ids = listing_expired_builds(engine->store, before, BUILDS_PER_EXPIRY);
    for (guint i = 0; i < ids->len; i++) {
        store_remove_report(engine->store, ids->pdata[i]);
        refresh_report(engine, ids->pdata[i], REFRESH_SILENT);
    }
    if (ids->len)
        announce(engine->store,
                 "removed the text of %u builds older than %" G_GINT64_FORMAT " days", ids->len,
                 days);
    if (passes_expire(engine, before) || ids->len == BUILDS_PER_EXPIRY)
        engine->next_upkeep = 0;
    else if (!ids->len)
        compact_journal(engine);
}
