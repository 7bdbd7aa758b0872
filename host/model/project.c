#include "model/project.h"

#include "model/fields.h"

static const Field rule_fields[] = {
    FIELD(OwnerRule, patterns, FIELD_NAMES),
    FIELD(OwnerRule, components, FIELD_NAMES),
    FIELD(OwnerRule, people, FIELD_NAMES),
    {0},
};

static const Field project_fields[] = {
    FIELD(Project, project, FIELD_TEXT),         FIELD(Project, source, FIELD_TEXT),
    FIELD(Project, private, FIELD_FLAG),         FIELD(Project, labels, FIELD_NAMES),
    FIELD(Project, codeowners, FIELD_TEXT),      FIELD(Project, new_issue_url, FIELD_TEXT),
    FIELD(Project, default_branch, FIELD_TEXT),  FIELD(Project, opted_out, FIELD_NAMES),
    FIELD(Project, retired_labels, FIELD_NAMES), {0},
};

static void rule_free(void *rule)
{
    fields_clear(rule_fields, rule);
    g_free(rule);
}

Project *project_new(const char *name)
{
    Project *project = g_new0(Project, 1);
    fields_init(project_fields, project);
    project->project = g_strdup(name);
    project->owner_rules = g_ptr_array_new_with_free_func(rule_free);
    return project;
}

void project_free(Project *project)
{
    if (!project)
        return;
    fields_clear(project_fields, project);
    g_ptr_array_unref(project->owner_rules);
    g_free(project);
}

OwnerRule *project_add_owner_rule(Project *project)
{
    OwnerRule *rule = g_new0(OwnerRule, 1);
    fields_init(rule_fields, rule);
    g_ptr_array_add(project->owner_rules, rule);
    return rule;
}

gboolean project_read(Project *project, const json_t *object, GError **error)
{
    const json_t *rules = json_object_get(object, "owner_rules");
    if (rules)
        g_ptr_array_set_size(project->owner_rules, 0);
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (!fields_read(rule_fields, project_add_owner_rule(project), json_array_get(rules, i),
                         error))
            return FALSE;
    return fields_read(project_fields, project, object, error);
}

json_t *project_to_json(const Project *project)
{
    json_t *object = fields_write(project_fields, project);
    json_t *rules = json_array();
    for (guint i = 0; i < project->owner_rules->len; i++)
        json_array_append_new(rules, fields_write(rule_fields, project->owner_rules->pdata[i]));
    json_object_set_new(object, "owner_rules", rules);
    return object;
}
