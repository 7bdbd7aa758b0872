#include "match/suggestions/project_rules.h"

#include <math.h>

#include "model/text.h"
#include "model/timestamp.h"

#define FADING_TIME (30 * SECONDS_PER_DAY)
#define INACTIVE_AFTER (180 * SECONDS_PER_DAY)

void project_rules_free(ProjectRules *rules)
{
    project_free(rules->project);
    g_hash_table_unref(rules->labels);
    if (rules->codeowners)
        codeowners_free(rules->codeowners);
    g_free(rules);
}

void project_rules_refresh(Matcher *matcher, guint32 tracker)
{
    g_hash_table_remove(matcher->project_rules, GUINT_TO_POINTER(tracker));
    const char *text =
        registry_name(&matcher->descriptions, tracker_at(matcher, tracker)->description);
    json_auto_t *json = json_loads(text, JSON_ALLOW_NUL, NULL);
    g_autoptr(Project) project = project_new(registry_name(&matcher->trackers, tracker));
    if (!json || !project_read(project, json, NULL))
        return;
    ProjectRules *rules = g_new0(ProjectRules, 1);
    rules->labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < project->labels->len; i++)
        g_hash_table_add(rules->labels, GUINT_TO_POINTER(hash_name(project->labels->pdata[i])));
    if (project->codeowners)
        rules->codeowners = codeowners_parse(project->codeowners);
    rules->project = g_steal_pointer(&project);
    g_hash_table_insert(matcher->project_rules, GUINT_TO_POINTER(tracker), rules);
}

const ProjectRules *project_rules_of(const Matcher *matcher, guint32 tracker)
{
    return g_hash_table_lookup(matcher->project_rules, GUINT_TO_POINTER(tracker));
}

gboolean project_rules_allow(const ProjectRules *rules, Task task, const char *name)
{
    if (!rules)
        return TRUE;
    if (task == TASK_ASSIGNEES)
        return !names_contain(rules->project->opted_out, name);
    return !names_contain(rules->project->retired_labels, name) &&
           (!rules->project->labels->len ||
            g_hash_table_contains(rules->labels, GUINT_TO_POINTER(hash_name(name))));
}

float person_busyness(const Person *person, guint32 now)
{
    float idle = now > person->active ? (float)(now - person->active) : 0;
    return person->acts * expf(-idle / FADING_TIME);
}

gboolean person_is_available(const Person *person, guint32 now)
{
    return !person->bot && (!person->active || person->active + INACTIVE_AFTER >= now);
}
