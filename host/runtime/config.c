#include "runtime/config.h"

#include "model/error.h"
#include "runtime/config_outline.h"
#include "runtime/http_server.h"
#include "runtime/loader.h"
#include "runtime/text_file.h"

/* libconfuse's error callback takes no context. */
static _Thread_local GError **parse_error;

/* What libconfuse copies when it starts. */
typedef struct {
    GArray *top;
    GPtrArray *memory;
    GHashTable *plugins;
} Grammar;

G_GNUC_PRINTF(2, 0) static void note_error(cfg_t *options, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    gboolean secret = g_regex_match_simple("^no such option '\\w*(token|secret|password|key)'",
                                           message, G_REGEX_RAW, 0);
    if (parse_error && !*parse_error)
        fail(parse_error, ERROR_INPUT, "%d: %s%s", options->line, message,
             secret ? "; a secret is read through a key that ends in _env or _file" : "");
}

static int refuse(cfg_t *options, cfg_opt_t *option, const char *expected)
{
    cfg_error(options, "%s must be %s", option->name, expected);
    return -1;
}

static int check_count(cfg_t *options, cfg_opt_t *option)
{
    long value = cfg_opt_getnint(option, 0);
    return value >= 0 && value <= G_MAXINT ? 0 : refuse(options, option, "from 0 to 2147483647");
}

static int check_seconds(cfg_t *options, cfg_opt_t *option)
{
    return cfg_opt_getnint(option, 0) > 0 ? check_count(options, option)
                                          : refuse(options, option, "at least 1");
}

static int check_probability(cfg_t *options, cfg_opt_t *option)
{
    double value = cfg_opt_getnfloat(option, 0);
    return value > 0 && value <= 1 ? 0 : refuse(options, option, "above 0 and at most 1");
}

static int check_address(cfg_t *options, cfg_opt_t *option)
{
    struct sockaddr_storage address;
    return http_parse_address(cfg_opt_getnstr(option, 0), &address)
               ? 0
               : refuse(options, option, "an address and a port, such as 127.0.0.1:8080");
}

static int check_filled(cfg_t *options, cfg_opt_t *option)
{
    return *cfg_opt_getnstr(option, 0) ? 0 : refuse(options, option, "a path, and is empty");
}

static cfg_opt_t checked(cfg_opt_t option, cfg_validate_callback_t check)
{
    option.validcb = check;
    return option;
}

static char *keep(Grammar *grammar, void *memory)
{
    g_ptr_array_add(grammar->memory, memory);
    return memory;
}

static void add_plugin_option(Grammar *grammar, GArray *options, const CmOption *wanted)
{
    cfg_opt_t option = CFG_STR(wanted->name, NULL, CFGF_NONE);
    const char *fallback = wanted->fallback;
    if (wanted->type == CM_OPTION_SECRET) {
        option.name = keep(grammar, g_strconcat(wanted->name, "_env", NULL));
        g_array_append_val(options, option);
        option.name = keep(grammar, g_strconcat(wanted->name, "_file", NULL));
    } else if (wanted->type == CM_OPTION_LIST) {
        option = (cfg_opt_t)CFG_STR_LIST(wanted->name, (char *)fallback, CFGF_NONE);
    } else if (wanted->type == CM_OPTION_NUMBER) {
        long number = fallback ? strtol(fallback, NULL, 10) : 0;
        option = checked((cfg_opt_t)CFG_INT(wanted->name, number, CFGF_NONE), check_count);
    } else if (wanted->type == CM_OPTION_FLAG) {
        option = (cfg_opt_t)CFG_BOOL(wanted->name, g_strcmp0(fallback, "true") == 0, CFGF_NONE);
    } else if (fallback && *fallback == '"') {
        option.def.string = keep(grammar, g_shell_unquote(fallback, NULL));
    } else {
        option.def.string = fallback;
    }
    g_array_append_val(options, option);
}

static gboolean has_option(const CmPlugin *plugin, const char *name)
{
    for (const CmOption *option = plugin->options; option->name; option++)
        if (g_str_equal(option->name, name))
            return TRUE;
    return FALSE;
}

/* A plugin that lists one of the common options gives it another default. */
static cfg_opt_t *section_options(Grammar *grammar, const CmPlugin *plugin)
{
    const cfg_opt_t common[] = {
        CFG_BOOL("post", cfg_false, CFGF_NONE),
        CFG_BOOL("private", cfg_false, CFGF_NONE),
        CFG_STR("project", NULL, CFGF_NONE),
        checked((cfg_opt_t)CFG_INT("poll_seconds", 60, CFGF_NONE), check_seconds),
        checked((cfg_opt_t)CFG_INT("max_posts_per_hour", 30, CFGF_NONE), check_count),
        CFG_BOOL("mention", cfg_false, CFGF_NONE),
        CFG_BOOL("backlinks", cfg_false, CFGF_NONE),
        checked((cfg_opt_t)CFG_FLOAT("label_above", 0, CFGF_NONE), check_probability),
        checked((cfg_opt_t)CFG_FLOAT("assign_above", 0, CFGF_NONE), check_probability),
        checked((cfg_opt_t)CFG_INT("recurrence_minutes", 60, CFGF_NONE), check_count),
        CFG_BOOL("recurrences_on_backlog", cfg_false, CFGF_NONE),
        CFG_BOOL("comment_on_pull_requests", cfg_false, CFGF_NONE),
        CFG_BOOL("file_issues", cfg_false, CFGF_NONE),
        CFG_BOOL("reopen_issues", cfg_false, CFGF_NONE),
        CFG_BOOL("rerun_flaky", cfg_false, CFGF_NONE),
        checked((cfg_opt_t)CFG_INT("max_issues_per_day", 10, CFGF_NONE), check_count),
        CFG_STR_LIST("watched_branches", "{}", CFGF_NONE),
        CFG_STR_LIST("known_issue_labels", "{\"Known Build Error\"}", CFGF_NONE),
    };
    GArray *options = g_array_new(TRUE, TRUE, sizeof(cfg_opt_t));
    for (gsize i = 0; i < G_N_ELEMENTS(common); i++)
        if (!has_option(plugin, common[i].name))
            g_array_append_val(options, common[i]);
    for (const CmOption *option = plugin->options; option->name; option++)
        add_plugin_option(grammar, options, option);
    return (cfg_opt_t *)keep(grammar, g_array_free(options, FALSE));
}

static gboolean add_plugins(Grammar *grammar, const Config *config, const Outline *outline,
                            GError **error)
{
    g_autofree char *folder = config_path(config, outline->plugin_dir);
    for (guint i = 0; i < outline->sections->len; i++) {
        const OutlineSection *section = &g_array_index(outline->sections, OutlineSection, i);
        if (g_str_equal(section->type, "project") ||
            g_hash_table_contains(grammar->plugins, section->type))
            continue;
        if (!g_regex_match_simple("^[A-Za-z0-9_-]+$", section->type, G_REGEX_RAW, 0))
            return fail(error, ERROR_INPUT, "%u: a plugin's name is expected", section->line);
        CmPlugin *plugin = plugin_load(section->type, folder, error);
        if (!plugin) {
            g_prefix_error(error, "%u: ", section->line);
            return FALSE;
        }
        g_ptr_array_add(config->plugins, plugin);
        cfg_opt_t option = CFG_SEC(plugin->name, section_options(grammar, plugin),
                                   CFGF_MULTI | CFGF_TITLE | CFGF_NO_TITLE_DUPES);
        g_array_append_val(grammar->top, option);
        g_hash_table_insert(grammar->plugins, section->type, plugin);
    }
    return TRUE;
}

static gboolean check_section(const Config *config, const Section *section, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z0-9_.@-]+\\z", section->name, G_REGEX_RAW, 0))
        return fail(error, ERROR_INPUT,
                    "%u: a section's name may hold only letters, digits and _.@-", section->line);
    for (guint i = 0; i < config->sections->len; i++)
        if (g_str_equal(g_array_index(config->sections, Section, i).name, section->name))
            return fail(error, ERROR_INPUT, "%u: another section is named \"%s\"", section->line,
                        section->name);
    if (cfg_getbool(section->options, "post") && !section->plugin->publish)
        return fail(error, ERROR_INPUT, "%u: post is set, but %s sources are read-only",
                    section->line, section->plugin->name);
    return TRUE;
}

static gboolean list_sections(Config *config, const Grammar *grammar, const Outline *outline,
                              GError **error)
{
    for (guint i = 0; i < outline->sections->len; i++) {
        const OutlineSection *seen = &g_array_index(outline->sections, OutlineSection, i);
        Section section = {.plugin = g_hash_table_lookup(grammar->plugins, seen->type),
                           .line = seen->line};
        if (!section.plugin)
            continue;
        guint earlier = 0;
        for (guint j = 0; j < config->sections->len; j++)
            earlier += g_array_index(config->sections, Section, j).plugin == section.plugin;
        section.options = cfg_getnsec(config->options, seen->type, earlier);
        if (!section.options)
            return fail(error, ERROR_INPUT, "%u: the section cannot be read", seen->line);
        section.name = cfg_title(section.options);
        if (!check_section(config, &section, error))
            return FALSE;
        g_array_append_val(config->sections, section);
    }
    return TRUE;
}

static gboolean parse(Config *config, const char *text, GError **error)
{
    cfg_opt_t owner[] = {CFG_STR_LIST("match", NULL, CFGF_NONE),
                         CFG_STR_LIST("components", NULL, CFGF_NONE),
                         CFG_STR_LIST("people", NULL, CFGF_NONE), CFG_END()};
    cfg_opt_t project[] = {CFG_STR_LIST("opted_out", NULL, CFGF_NONE),
                           CFG_STR_LIST("retired_labels", NULL, CFGF_NONE),
                           CFG_SEC("owner", owner, CFGF_MULTI), CFG_END()};
    const cfg_opt_t fixed[] = {
        checked((cfg_opt_t)CFG_STR("database", "crashmatch.db", CFGF_NONE), check_filled),
        checked((cfg_opt_t)CFG_STR("listen", "127.0.0.1:8080", CFGF_NONE), check_address),
        checked((cfg_opt_t)CFG_STR("hooks_listen", NULL, CFGF_NONE), check_address),
        CFG_STR("api_token_env", NULL, CFGF_NONE),
        CFG_STR("api_token_file", NULL, CFGF_NONE),
        CFG_STR("default_project", NULL, CFGF_NONE),
        CFG_STR("plugin_dir", NULL, CFGF_NONE),
        CFG_STR_LIST("rules", NULL, CFGF_NONE),
        CFG_STR("weights", NULL, CFGF_NONE),
        checked((cfg_opt_t)CFG_INT("keep_builds_days", 0, CFGF_NONE), check_count),
        checked((cfg_opt_t)CFG_INT("timeout_seconds", 30, CFGF_NONE), check_seconds),
        CFG_SEC("project", project, CFGF_MULTI | CFGF_TITLE | CFGF_NO_TITLE_DUPES),
    };
    g_autoptr(Outline) outline = outline_read(text, error);
    g_autoptr(GArray) top = g_array_new(TRUE, TRUE, sizeof(cfg_opt_t));
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) plugins = g_hash_table_new(g_str_hash, g_str_equal);
    Grammar grammar = {g_array_append_vals(top, fixed, G_N_ELEMENTS(fixed)), memory, plugins};
    if (!outline || !add_plugins(&grammar, config, outline, error))
        return FALSE;
    config->options = cfg_init((cfg_opt_t *)(void *)top->data, CFGF_NONE);
    cfg_set_error_function(config->options, note_error);
    parse_error = error;
    int code = cfg_parse_buf(config->options, outline->text);
    parse_error = NULL;
    if (code == CFG_SUCCESS)
        return list_sections(config, &grammar, outline, error);
    return error && !*error ? fail(error, ERROR_INPUT, "%d: syntax error", config->options->line)
                            : FALSE;
}

Config *config_parse(const char *path, const char *text, GError **error)
{
    g_autoptr(Config) config = g_rc_box_new0(Config);
    g_autofree char *folder = g_path_get_dirname(path);
    config->path = g_strdup(path);
    config->text = g_strdup(text);
    config->reloadable = TRUE;
    config->folder = g_canonicalize_filename(folder, NULL);
    config->plugins = g_ptr_array_new_with_free_func(g_free);
    config->sections = g_array_new(FALSE, FALSE, sizeof(Section));
    if (parse(config, text, error))
        return g_steal_pointer(&config);
    g_prefix_error(error, "%s:", path);
    return NULL;
}

Config *config_load(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, error);
    return text ? config_parse(path, text, error) : NULL;
}

Config *config_ref(Config *config)
{
    return g_rc_box_acquire(config);
}

static void config_clear(void *pointer)
{
    Config *config = pointer;
    if (config->options)
        cfg_free(config->options);
    g_array_unref(config->sections);
    g_ptr_array_unref(config->plugins);
    g_free(config->path);
    g_free(config->folder);
    g_free(config->text);
}

void config_unref(Config *config)
{
    if (config)
        g_rc_box_release_full(config, config_clear);
}

char *config_path(const Config *config, const char *path)
{
    return path ? g_canonicalize_filename(path, config->folder) : NULL;
}

void config_list(cfg_t *options, const char *key, GPtrArray *names)
{
    for (guint i = 0; i < cfg_size(options, key); i++)
        g_ptr_array_add(names, g_strdup(cfg_getnstr(options, key, i)));
}

gboolean config_secret(const Config *config, cfg_t *options, const char *name, char **secret,
                       GError **error)
{
    g_autofree char *variable_key = g_strconcat(name, "_env", NULL);
    g_autofree char *file_key = g_strconcat(name, "_file", NULL);
    const char *variable = cfg_getstr(options, variable_key);
    g_autofree char *file = config_path(config, cfg_getstr(options, file_key));
    *secret = NULL;
    if (variable && file)
        return fail(error, ERROR_INPUT, "set %s or %s, not both", variable_key, file_key);
    if (!variable && !file)
        return TRUE;
    g_autofree char *value = variable ? g_strdup(g_getenv(variable)) : text_file_read(file, error);
    if (file && !value)
        return FALSE;
    if (!value || !*g_strstrip(value))
        return variable ? fail(error, ERROR_INPUT, "%s names the variable %s, which is not set",
                               variable_key, variable)
                        : fail(error, ERROR_INPUT, "%s is empty", file);
    *secret = g_steal_pointer(&value);
    return TRUE;
}
