#include "runtime/source.h"

#include "model/error.h"
#include "model/text.h"
#include "store/progress.h"

typedef struct {
    char *key;
    char *value;
} Note;

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static int compare_topics(const void *first, const void *second, G_GNUC_UNUSED void *context)
{
    return g_strcmp0(first, second);
}

static gboolean read_option(CmSource *source, const CmOption *option, GError **error)
{
    cfg_t *options = source->section->options;
    char *value = NULL;
    if (option->type == CM_OPTION_LOCATION) {
        const char *given = cfg_getstr(options, option->name);
        value =
            given && strstr(given, "://") ? g_strdup(given) : config_path(source->config, given);
    } else if (option->type != CM_OPTION_SECRET) {
        return TRUE;
    } else if (!config_secret(source->config, options, option->name, &value, error)) {
        return FALSE;
    } else if (value) {
        redactor_add_secret(source->facilities->redactor, value);
    }
    g_hash_table_insert(source->values, g_strdup(option->name), value);
    return TRUE;
}

static gboolean start_plugin(CmSource *source, const CmHost *services, GError **error)
{
    const CmPlugin *plugin = source->section->plugin;
    for (const CmOption *option = plugin->options; option->name; option++)
        if (!read_option(source, option, error))
            return FALSE;
    source->starting = TRUE;
    source->self = plugin->start(services, source);
    source->starting = FALSE;
    return source->self ||
           fail(error, ERROR_INPUT, "%s",
                source->complaint ? source->complaint : "the plugin refuses its options");
}

CmSource *source_start(Facilities *facilities, const CmHost *services, Config *config,
                       const Section *section, Policy *policy, GError **error)
{
    CmSource *source = g_rc_box_new0(CmSource);
    source->facilities = facilities;
    source->config = config_ref(config);
    source->section = section;
    source->policy = policy_ref(policy);
    source->values = table_new(g_free);
    source->lists = table_new((GDestroyNotify)g_strfreev);
    source->allow_list = allow_list_new();
    source->cursors = table_new(g_free);
    source->report_prefixes = names_new();
    source->status = g_tree_new_full(compare_topics, NULL, g_free, g_free);
    health_init(&source->health);
    if (start_plugin(source, services, error))
        return source;
    g_prefix_error(error, "%s:%u: %s \"%s\": ", config->path, section->line, section->plugin->name,
                   section->name);
    source_unref(source);
    return NULL;
}

static char *health_key(const CmSource *source)
{
    return g_strconcat("health ", source_name(source), NULL);
}

void source_load(CmSource *source, Store *store)
{
    g_hash_table_unref(source->cursors);
    source->cursors = store_cursors(store, source_name(source));
    g_autofree char *key = health_key(source);
    g_autofree char *saved = store_note(store, key);
    health_restore(&source->health, saved, source->policy->post);
}

/* On a full disk this small write might fit, and would pass for a recovery. */
static void write_note(Engine *engine, void *context)
{
    const Note *note = context;
    if (store_is_unwritable(engine_store(engine)))
        return;
    store_begin(engine_store(engine));
    store_set_note(engine_store(engine), note->key, note->value);
    store_commit(engine_store(engine), NULL);
}

static void note_free(void *context)
{
    g_autofree Note *note = context;
    g_free(note->key);
    g_free(note->value);
}

void source_save_health(CmSource *source)
{
    if (!source->health.unsaved)
        return;
    source->health.unsaved = FALSE;
    Note *note = g_new(Note, 1);
    *note = (Note){health_key(source), health_serialise(&source->health)};
    engine_thread_post(source->facilities->thread, JOB_IN_TURN, write_note, note_free, note);
}

CmSource *source_ref(CmSource *source)
{
    return g_rc_box_acquire(source);
}

static void source_clear(void *pointer)
{
    CmSource *source = pointer;
    if (source->self)
        source->section->plugin->stop(source->self);
    g_hash_table_unref(source->values);
    g_hash_table_unref(source->lists);
    allow_list_free(source->allow_list);
    g_hash_table_unref(source->cursors);
    g_ptr_array_unref(source->report_prefixes);
    g_tree_unref(source->status);
    g_free(source->complaint);
    health_clear(&source->health);
    policy_unref(source->policy);
    config_unref(source->config);
}

void source_unref(CmSource *source)
{
    g_rc_box_release_full(source, source_clear);
}
