/* Runs that passed: they are stored, and make a pull request green, but get no triage. */
#include "engine/state.h"

#include "store/passed_runs.h"

enum { PASSES_PER_EXPIRY = 20000 };

gboolean passes_store(Engine *engine, const Report *run)
{
    /* A person may change a build's result. */
    if (store_report_key(engine->store, run->id)) {
        store_remove_report(engine->store, run->id);
        store_remove_counts(engine->store, run->id);
        refresh_report(engine, run->id, REFRESH_SILENT);
    }
    return passed_runs_add(engine->store, run);
}

gboolean passes_expire(Engine *engine, gint64 before)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)report_unref);
    passed_runs_between(engine->store, 1, before, PASSES_PER_EXPIRY, runs);
    for (guint i = 0; i < runs->len; i++)
        passed_runs_remove(engine->store, ((const Report *)runs->pdata[i])->id);
    return runs->len == PASSES_PER_EXPIRY;
}
