#include "runtime/setup.h"

#include "runtime/services.h"
#include "runtime/settings.h"
#include "runtime/submit_source.h"

void setup_free(Setup *setup)
{
    if (!setup)
        return;
    g_clear_pointer(&setup->sources, g_ptr_array_unref);
    g_clear_pointer(&setup->default_submit_source, source_unref);
    config_unref(setup->config);
    engine_settings_free(setup->settings);
    g_free(setup->api_token);
    g_free(setup);
}

/* It has no lanes, and is not listed among the sources. */
static gboolean add_default_submit_source(Setup *setup, Facilities *facilities, GError **error)
{
    for (guint i = 0; i < setup->sources->len; i++) {
        const Section *section = ((CmSource *)setup->sources->pdata[i])->section;
        if (is_submit_plugin(section->plugin) || g_str_equal(section->name, DEFAULT_SUBMIT_SOURCE))
            return TRUE;
    }
    g_autoptr(Config) config =
        config_parse(setup->config->path, "submit \"" DEFAULT_SUBMIT_SOURCE "\" {}", error);
    if (!config)
        return FALSE;
    const Section *section = &g_array_index(config->sections, Section, 0);
    Policy *policy = settings_policy(section);
    g_ptr_array_add(setup->settings->policies, policy);
    setup->default_submit_source =
        source_start(facilities, plugin_services(), config, section, policy, error);
    return setup->default_submit_source != NULL;
}

Setup *setup_new(Facilities *facilities, Config *config, GError **error)
{
    g_autoptr(Setup) setup = g_new0(Setup, 1);
    setup->config = config_ref(config);
    setup->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_unref);
    if (!config_secret(config, config->options, "api_token", &setup->api_token, error)) {
        g_prefix_error(error, "%s: ", config->path);
        return NULL;
    }
    if (setup->api_token)
        redactor_add_secret(facilities->redactor, setup->api_token);
    setup->settings = settings_for_engine(config, TRUE, error);
    for (guint i = 0; setup->settings && i < config->sections->len; i++) {
        CmSource *source = source_start(facilities, plugin_services(), config,
                                        &g_array_index(config->sections, Section, i),
                                        setup->settings->policies->pdata[i], error);
        if (!source)
            return NULL;
        g_ptr_array_add(setup->sources, source);
    }
    return setup->settings && add_default_submit_source(setup, facilities, error)
               ? g_steal_pointer(&setup)
               : NULL;
}

gboolean setup_load_sources(Setup *setup, Store *store, GError **error)
{
    for (guint i = 0; i < setup->sources->len; i++)
        source_load(setup->sources->pdata[i], store);
    return store_check(store, error);
}
