#include "cli/invocation.h"

#include "model/error.h"
#include "runtime/paths.h"
#include "runtime/settings.h"
#include "runtime/text_file.h"

#define DEFAULT_CONFIG "crashmatch.conf"

gboolean invocation_parse(Invocation *invocation, const GOptionEntry *options, guint least,
                          guint most, GError **error)
{
    const GOptionEntry global[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &invocation->config_path,
         "The configuration; by default ./" DEFAULT_CONFIG ", if it exists", "FILE"},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &invocation->database_path,
         "The database, in place of the configured one", "FILE"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(invocation->usage);
    g_option_context_set_summary(context, invocation->summary);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, global, NULL);
    g_autoptr(GError) wrong = NULL;
    if (!g_option_context_parse_strv(context, &invocation->arguments, &wrong))
        return fail(error, ERROR_USAGE, "%s", wrong->message);
    if (g_strcmp0(invocation->config_path, "") == 0 ||
        g_strcmp0(invocation->database_path, "") == 0)
        return fail(error, ERROR_USAGE, "--config and --db take a path, and one is empty");

    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    for (char **argument = invocation->arguments + 1; *argument; argument++)
        if (!g_str_equal(*argument, "--"))
            g_strv_builder_add(rest, *argument);
    g_strfreev(invocation->arguments);
    invocation->arguments = g_strv_builder_end(rest);
    invocation->count = g_strv_length(invocation->arguments);
    if (invocation->count < least)
        return fail(error, ERROR_USAGE, "an argument is missing");
    if (invocation->count > most)
        return fail(error, ERROR_USAGE, "unexpected argument %s", invocation->arguments[most]);
    return TRUE;
}

void invocation_clear(Invocation *invocation)
{
    config_unref(invocation->config);
    g_free(invocation->config_path);
    g_free(invocation->database_path);
    g_strfreev(invocation->arguments);
}

static const char *named_config(const Invocation *invocation)
{
    const char *variable = g_getenv("CRASHMATCH_CONFIG");
    return invocation->config_path ? invocation->config_path
           : variable && *variable ? variable
                                   : NULL;
}

/* The file that --config or CRASHMATCH_CONFIG names, else ./crashmatch.conf, else the defaults. */
static Config *invocation_config(Invocation *invocation, GError **error)
{
    const char *path = named_config(invocation);
    if (!invocation->config)
        invocation->config = path || g_file_test(DEFAULT_CONFIG, G_FILE_TEST_EXISTS)
                                 ? config_load(path ? path : DEFAULT_CONFIG, error)
                                 : config_parse(DEFAULT_CONFIG, "", error);
    return invocation->config;
}

const char *invocation_database(Invocation *invocation, GError **error)
{
    const Config *config = invocation_config(invocation, error);
    if (config && !invocation->database_path)
        invocation->database_path = config_path(config, cfg_getstr(config->options, "database"));
    return config ? invocation->database_path : NULL;
}

static gboolean drop_if_unset(const GMatchInfo *line, GString *text, G_GNUC_UNUSED void *context)
{
    g_autofree char *whole = g_match_info_fetch(line, 0);
    g_autofree char *variable = g_match_info_fetch(line, 1);
    const char *value = g_getenv(variable);
    g_string_append(text, value && *value ? whole : "");
    return FALSE;
}

/* The shipped file explains its own form. */
static char *section_for_repositories(char **names, GError **error)
{
    for (char **name = names; *name; name++) {
        if (!g_regex_match_simple("^([A-Za-z0-9_.-]+)/(?1)\\z", *name, G_REGEX_RAW, 0)) {
            fail(error, ERROR_USAGE, "%s is not a repository's name, such as OWNER/REPO", *name);
            return NULL;
        }
    }
    g_autofree char *path = paths_data("repositories.conf.in");
    g_autofree char *form = text_file_read(path, error);
    if (!form)
        return NULL;
    g_autoptr(GRegex) secret = g_regex_new("\\w+_env = \"(\\w+)\"", 0, 0, NULL);
    g_autofree char *usable =
        g_regex_replace_eval(secret, form, -1, 0, 0, drop_if_unset, NULL, NULL);
    g_autofree char *list = g_strjoinv("\", \"", names);
    GString *section = g_string_new(usable);
    g_string_replace(section, "@REPOSITORIES@", list, 0);
    return g_string_free(section, FALSE);
}

Config *invocation_config_with_sources(Invocation *invocation, GError **error)
{
    const Config *config = invocation_config(invocation, error);
    if (!config || invocation->count == 0)
        return invocation->config;
    if (config->sections->len) {
        fail(error, ERROR_USAGE, "%s has sources already: add the repositories there",
             config->path);
        return NULL;
    }
    g_autofree char *section = section_for_repositories(invocation->arguments, error);
    g_autofree char *text = section ? g_strconcat(config->text, "\n", section, NULL) : NULL;
    g_autoptr(Config) plain = g_steal_pointer(&invocation->config);
    invocation->config = text ? config_parse(plain->path, text, error) : NULL;
    if (invocation->config)
        invocation->config->reloadable = FALSE;
    return invocation->config;
}

Engine *invocation_engine(Invocation *invocation, StoreMode mode, GError **error)
{
    const char *path = invocation_database(invocation, error);
    g_autoptr(EngineSettings) settings =
        path ? settings_for_engine(invocation->config, mode == STORE_READ, error) : NULL;
    Store *store = settings ? store_open(path, mode, error) : NULL;
    if (!store)
        return NULL;
    g_autoptr(Engine) engine =
        engine_new(store, g_steal_pointer(&settings), invocation->log->redactor);
    gboolean ready = mode == STORE_READ ? engine_prepare_to_read(engine, error)
                                        : engine_prepare(engine, FALSE, error);
    return ready ? g_steal_pointer(&engine) : NULL;
}

Rules *invocation_rules(Invocation *invocation, GError **error)
{
    const Config *config = invocation_config(invocation, error);
    return config ? settings_rules(config, error) : NULL;
}

Weights *invocation_weights(Invocation *invocation, GError **error)
{
    const Config *config = invocation_config(invocation, error);
    return config ? settings_weights(config, error) : NULL;
}

GPtrArray *invocation_projects(Invocation *invocation, GError **error)
{
    const Config *config = invocation_config(invocation, error);
    return config ? settings_projects(config) : NULL;
}
