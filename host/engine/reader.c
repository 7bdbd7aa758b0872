#include "engine/reader.h"

#include "engine/state.h"

static EngineSettings *share_settings(Engine *engine)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->tools_lock);
    const EngineSettings *own = engine->settings;
    EngineSettings *shared = g_new(EngineSettings, 1);
    *shared = (EngineSettings){.rules = rules_ref(own->rules),
                               .weights = weights_ref(own->weights),
                               .policies = g_ptr_array_ref(own->policies),
                               .projects = g_ptr_array_ref(own->projects),
                               .default_project = g_strdup(own->default_project)};
    return shared;
}

Engine *engine_open_reader(Engine *engine, GError **error)
{
    Store *store = store_open(store_path(engine->store), STORE_READ, error);
    return store ? engine_new(store, share_settings(engine), engine->redactor) : NULL;
}
