#include "match/suggestions/owners.h"

#include <string.h>

#include "match/remarks/statements.h"
#include "match/suggestions/project_rules.h"
#include "model/reason.h"

enum { SIGNATURES_READ = 3, FRAMES_READ = 5, MAX_PATH_BYTES = 300, PATHS_READ = 4 };

/* How far a stated owner moves up the list. Several owners share it. Since these are not measured,
 * no percentage is shown for a list that they have changed. */
#define BY_RULE 0.85
#define BY_CODEOWNERS 0.5

typedef struct {
    const Matcher *matcher;
    const ProjectRules *project_rules;
    const Report *report;
    guint32 tracker;
    guint32 now;
} Context;

/* Someone whom the matcher has never seen is taken at the project's word. */
static gboolean may_suggest(const Context *context, Task task, const char *name)
{
    if (!project_rules_allow(context->project_rules, task, name))
        return FALSE;
    if (task == TASK_COMPONENTS)
        return TRUE;
    guint32 person = registry_find(&context->matcher->names[TASK_ASSIGNEES], name);
    return !is_bot_name(name) &&
           g_ascii_strcasecmp(name, context->report->author ? context->report->author : "") != 0 &&
           person_is_available(person_at(context->matcher, person), context->now);
}

static Suggestion *find_or_add(GPtrArray *suggestions, const char *name)
{
    for (guint i = 0; i < suggestions->len; i++) {
        Suggestion *suggestion = suggestions->pdata[i];
        if (g_ascii_strcasecmp(suggestion->name, name) == 0)
            return suggestion;
    }
    return suggestions_add(suggestions, name, 0);
}

static int compare_suggestions(const void *first, const void *second)
{
    const Suggestion *one = *(const Suggestion *const *)first;
    const Suggestion *other = *(const Suggestion *const *)second;
    return (one->probability < other->probability) - (one->probability > other->probability);
}

/* Moves `share` of the probability to the owners. Returns whether any may be suggested. */
static gboolean promote(const Context *context, Task task, GPtrArray *suggestions,
                        const GPtrArray *owners, double share, const char *reason)
{
    g_autoptr(GPtrArray) allowed = g_ptr_array_new();
    for (guint i = 0; owners && i < owners->len && allowed->len < TRIAGE_MAX_SUGGESTIONS; i++)
        if (may_suggest(context, task, owners->pdata[i]))
            g_ptr_array_add(allowed, owners->pdata[i]);
    if (!allowed->len)
        return FALSE;
    for (guint i = 0; i < suggestions->len; i++) {
        Suggestion *suggestion = suggestions->pdata[i];
        suggestion->probability *= 1 - share;
        suggestion->shown &= suggestion->unmeasured || suggestion->probability >= BY_CODEOWNERS / 2;
        suggestion->unmeasured = TRUE;
    }
    for (guint i = 0; i < allowed->len; i++) {
        Suggestion *owner = find_or_add(suggestions, allowed->pdata[i]);
        owner->probability += share / allowed->len;
        owner->shown = owner->unmeasured = TRUE;
        g_ptr_array_insert(owner->reasons, 0, g_strdup(reason));
    }
    g_ptr_array_sort(suggestions, compare_suggestions);
    g_ptr_array_set_size(suggestions, (int)MIN(suggestions->len, TRIAGE_MAX_SUGGESTIONS));
    return TRUE;
}

static gboolean is_path_byte(char byte)
{
    return g_ascii_isalnum(byte) || (byte && strchr("/\\._-+", byte));
}

/* A build's path starts with folders that are not the repository's, so each ending may be it. */
static void add_paths_in(GPtrArray *paths, const char *text, const char *file)
{
    guint found = 0;
    for (const char *at = text; at && found < PATHS_READ && (at = strstr(at, file));
         at += strlen(file)) {
        const char *start = at;
        while (start > text && at - start < MAX_PATH_BYTES && is_path_byte(start[-1]))
            start--;
        found++;
        if (start == at || !strchr("/\\", at[-1]))
            continue;
        g_autofree char *path =
            g_strdelimit(g_strndup(start, at - start + strlen(file)), "\\", '/');
        for (const char *rest = path; rest; rest = strchr(rest + 1, '/'))
            g_ptr_array_add(paths, g_strdup(rest + (*rest == '/')));
    }
}

/* A signature has a base name. Its path comes from a change that touched it, or from the text. */
static GPtrArray *paths_of(const Context *context, const Signature *signature)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (!signature->file || !*signature->file)
        return paths;
    const Matcher *matcher = context->matcher;
    guint32 changed =
        table_get(matcher->path_of_file, hash_pair(context->tracker, hash_name(signature->file)));
    if (changed) {
        g_ptr_array_add(paths, g_strdup(registry_name(&matcher->paths, changed)));
        return paths;
    }
    add_paths_in(paths, context->report->body, signature->file);
    for (guint i = 0; i < context->report->pieces->len; i++) {
        const Piece *piece = context->report->pieces->pdata[i];
        if (g_ptr_array_find(piece->signatures, signature, NULL))
            add_paths_in(paths, piece->body, signature->file);
    }
    g_ptr_array_add(paths, g_strdup(signature->file));
    return paths;
}

static const char *first_match(const OwnerRule *rule, const char *text)
{
    for (guint i = 0; text && i < rule->patterns->len; i++)
        if (g_pattern_match_simple(rule->patterns->pdata[i], text))
            return text;
    return NULL;
}

/* The places of a failure, from the crash site outward. */
static GPtrArray *places_of(const Signature *signature, const GPtrArray *paths)
{
    GPtrArray *places = g_ptr_array_new();
    g_ptr_array_add(places, signature->file);
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(places, paths->pdata[i]);
    for (guint i = 0; i < MIN(signature->frames->len, FRAMES_READ); i++)
        g_ptr_array_add(places, signature->frames->pdata[i]);
    g_ptr_array_add(places, signature->subsystem);
    g_ptr_array_add(places, signature->test);
    return places;
}

static void apply_rules(const Context *context, GPtrArray *const *lists, const GPtrArray *places,
                        gboolean *decided)
{
    const GPtrArray *rules = context->project_rules->project->owner_rules;
    for (guint place = 0; place < places->len; place++) {
        for (guint i = 0; i < rules->len; i++) {
            const OwnerRule *rule = rules->pdata[i];
            if (!first_match(rule, places->pdata[place]))
                continue;
            g_autofree char *reason =
                reason_new("owns %q by the project's rules", places->pdata[place]);
            const GPtrArray *owners[CHOICE_TASKS] = {rule->components, rule->people};
            for (Task task = 0; task < (Task)CHOICE_TASKS; task++)
                decided[task] = decided[task] ||
                                promote(context, task, lists[task], owners[task], BY_RULE, reason);
        }
    }
}

/* A line that would own any file says nothing of this one. */
static gboolean apply_codeowners(const Context *context, GPtrArray *assignees,
                                 const GPtrArray *paths)
{
    const Codeowners *codeowners = context->project_rules->codeowners;
    const GPtrArray *everything = codeowners ? codeowners_of(codeowners, "\t") : NULL;
    const GPtrArray *best = NULL;
    const char *best_path = NULL;
    for (guint i = 0; codeowners && i < paths->len; i++) {
        const GPtrArray *owners = codeowners_of(codeowners, paths->pdata[i]);
        g_autofree char *base_name = g_path_get_basename(paths->pdata[i]);
        if (!owners || owners == everything ||
            (best && owners == codeowners_of(codeowners, base_name)))
            continue;
        best = owners;
        best_path = paths->pdata[i];
    }
    g_autofree char *reason = reason_new("owns %q in CODEOWNERS", best_path);
    return promote(context, TASK_ASSIGNEES, assignees, best, BY_CODEOWNERS, reason);
}

static void apply_owners(const Context *context, Triage *triage)
{
    GPtrArray *lists[CHOICE_TASKS] = {triage->components, triage->assignees};
    gboolean decided[CHOICE_TASKS] = {FALSE};
    g_autoptr(GPtrArray) signatures = signatures_in_evidence(context->report, triage->as_filed);
    for (guint i = 0; i < MIN(signatures->len, SIGNATURES_READ); i++) {
        g_autoptr(GPtrArray) paths = paths_of(context, signatures->pdata[i]);
        g_autoptr(GPtrArray) places = places_of(signatures->pdata[i], paths);
        apply_rules(context, lists, places, decided);
        decided[TASK_ASSIGNEES] =
            decided[TASK_ASSIGNEES] || apply_codeowners(context, triage->assignees, paths);
    }
}

/* The likeliest suspect goes last, so that its author comes first. */
static void apply_suspects(const Context *context, Triage *triage)
{
    const Matcher *matcher = context->matcher;
    for (guint i = triage->suspects->len; i-- > 0;) {
        const Suggestion *suspect = triage->suspects->pdata[i];
        guint32 author =
            record_at(matcher, registry_find(&matcher->records, suspect->name))->author;
        if (!suspect->shown || !author)
            continue;
        g_autoptr(GPtrArray) authors = g_ptr_array_new();
        g_ptr_array_add(authors, (void *)registry_name(&matcher->names[TASK_ASSIGNEES], author));
        g_autofree char *reason = reason_new("wrote the suspect change %r", suspect->name);
        promote(context, TASK_ASSIGNEES, triage->assignees, authors, suspect->probability, reason);
    }
}

void owners_apply(const Matcher *matcher, Triage *triage, const Report *report, gint64 now)
{
    guint32 tracker = registry_find(&matcher->trackers, report->project);
    Context context = {matcher, project_rules_of(matcher, tracker), report, tracker,
                       clock_time(now)};
    if (context.project_rules)
        apply_owners(&context, triage);
    apply_suspects(&context, triage);
}
