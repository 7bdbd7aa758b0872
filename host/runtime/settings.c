#include "runtime/settings.h"

#include "model/text.h"
#include "runtime/paths.h"
#include "runtime/text_file.h"

Rules *settings_rules(const Config *config, GError **error)
{
    g_autoptr(GPtrArray) paths = names_new();
    g_autofree char *shipped = paths_data(".");
    for (guint i = 0; i < cfg_size(config->options, "rules"); i++)
        g_ptr_array_add(paths, config_path(config, cfg_getnstr(config->options, "rules", i)));
    g_ptr_array_add(paths, NULL);
    return rules_load(shipped, (const char *const *)paths->pdata, error);
}

static Weights *read_weights(const char *path, GError **error)
{
    char *text = text_file_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return weights_parse(path, bytes, error);
}

Weights *settings_weights(const Config *config, GError **error)
{
    g_autofree char *shipped_path = paths_data("weights.json");
    g_autofree char *path = g_strdup(g_getenv("CRASHMATCH_WEIGHTS"));
    if (!path)
        path = config_path(config, cfg_getstr(config->options, "weights"));
    g_autoptr(Weights) shipped = read_weights(shipped_path, error);
    if (!shipped || !path)
        return g_steal_pointer(&shipped);
    Weights *own = read_weights(path, error);
    if (own)
        weights_complete(own, shipped);
    return own;
}

GPtrArray *settings_projects(const Config *config)
{
    GPtrArray *projects = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
    for (guint i = 0; i < cfg_size(config->options, "project"); i++) {
        cfg_t *section = cfg_getnsec(config->options, "project", i);
        Project *project = project_new(cfg_title(section));
        config_list(section, "opted_out", project->opted_out);
        config_list(section, "retired_labels", project->retired_labels);
        for (guint j = 0; j < cfg_size(section, "owner"); j++) {
            cfg_t *owner = cfg_getnsec(section, "owner", j);
            OwnerRule *rule = project_add_owner_rule(project);
            config_list(owner, "match", rule->patterns);
            config_list(owner, "components", rule->components);
            config_list(owner, "people", rule->people);
        }
        g_ptr_array_add(projects, project);
    }
    return projects;
}

Policy *settings_policy(const Section *section)
{
    cfg_t *options = section->options;
    Policy *policy = policy_new(section->name);
    policy->project = g_strdup(cfg_getstr(options, "project"));
    policy->markup = section->plugin->markup;
    policy->can_publish = section->plugin->publish != NULL;
    policy->actions = section->plugin->actions;
    policy->post = cfg_getbool(options, "post");
    policy->private = cfg_getbool(options, "private");
    policy->mention = cfg_getbool(options, "mention");
    policy->backlinks = cfg_getbool(options, "backlinks");
    policy->max_posts_per_hour = cfg_getint(options, "max_posts_per_hour");
    policy->label_above = cfg_getfloat(options, "label_above");
    policy->assign_above = cfg_getfloat(options, "assign_above");
    policy->recurrence_seconds = cfg_getint(options, "recurrence_minutes") * 60;
    policy->recurrences_on_backlog = cfg_getbool(options, "recurrences_on_backlog");
    policy->comment_on_pull_requests = cfg_getbool(options, "comment_on_pull_requests");
    policy->file_issues = cfg_getbool(options, "file_issues");
    policy->reopen_issues = cfg_getbool(options, "reopen_issues");
    policy->rerun_flaky = cfg_getbool(options, "rerun_flaky");
    policy->max_issues_per_day = cfg_getint(options, "max_issues_per_day");
    config_list(options, "watched_branches", policy->watched_branches);
    config_list(options, "known_issue_labels", policy->known_issue_labels);
    return policy;
}

/* The first section's `project`, or the first of its `repos` if its plugin has that list. */
static const char *first_project(const Config *config)
{
    for (guint i = 0; i < config->sections->len; i++) {
        const Section *section = &g_array_index(config->sections, Section, i);
        for (const CmOption *option = section->plugin->options; option && option->name; option++)
            if (g_str_equal(option->name, "repos") && option->type == CM_OPTION_LIST &&
                cfg_size(section->options, "repos"))
                return cfg_getnstr(section->options, "repos", 0);
        if (cfg_getstr(section->options, "project"))
            return cfg_getstr(section->options, "project");
    }
    return NULL;
}

EngineSettings *settings_for_engine(const Config *config, gboolean sources, GError **error)
{
    g_autoptr(EngineSettings) settings = g_new0(EngineSettings, 1);
    settings->rules = settings_rules(config, error);
    settings->weights = settings->rules ? settings_weights(config, error) : NULL;
    if (!settings->weights)
        return NULL;
    settings->projects = settings_projects(config);
    settings->policies = g_ptr_array_new_with_free_func((GDestroyNotify)policy_unref);
    for (guint i = 0; sources && i < config->sections->len; i++)
        g_ptr_array_add(settings->policies,
                        settings_policy(&g_array_index(config->sections, Section, i)));
    const char *chosen = cfg_getstr(config->options, "default_project");
    settings->default_project = g_strdup(chosen ? chosen : first_project(config));
    settings->keep_builds_days = cfg_getint(config->options, "keep_builds_days");
    return g_steal_pointer(&settings);
}
