#include "match/suggestions/outcomes.h"

#include <string.h>

#include "match/remarks/statements.h"
#include "match/suggestions/classifier.h"
#include "match/suggestions/project_rules.h"

enum { MAX_CHOSEN = 16 };

guint32 person_meet(Matcher *matcher, const char *name, guint32 time)
{
    guint known = matcher->names[TASK_ASSIGNEES].records->len;
    guint32 number = registry_add(&matcher->names[TASK_ASSIGNEES], name);
    Person *person = person_at(matcher, number);
    if (number >= known)
        person->bot = is_bot_name(name);
    if (number && (!person->arrived || time < person->arrived))
        person->arrived = time;
    if (number && time > person->active) {
        person->acts = person_busyness(person, time) + 1;
        person->active = time;
    }
    return number;
}

/* The words of "comp:jit" or "area-GC" that tell it from other labels follow the prefix. */
static guint32 meet_component(Matcher *matcher, const char *name)
{
    guint known = matcher->names[TASK_COMPONENTS].records->len;
    guint32 number = registry_add(&matcher->names[TASK_COMPONENTS], name);
    if (number < known)
        return number;
    const char *colon = strchr(name, ':');
    gboolean is_area = g_ascii_strncasecmp(name, "area", 4) == 0 && !g_ascii_isalnum(name[4]);
    TermSet words = {0};
    const char *telling = colon ? colon : name + (is_area ? 4 : 0);
    terms_add_words(&words, telling);
    Component *component = component_at(matcher, number);
    component->letters = sketch_of(telling);
    guint count = 0;
    for (guint i = words.count; i-- > 0 && count < G_N_ELEMENTS(component->words);)
        if (entry_class(words.entries[i]) == TERM_WORD)
            component->words[count++] = entry_key(words.entries[i]);
    return number;
}

static void list_choices(Matcher *matcher, guint32 number, Task task, gboolean add)
{
    const Record *record = record_at(matcher, number);
    Chosen chosen = record_chosen(matcher, record, task);
    if (!record->order || !chosen.count)
        return;
    enlist(matcher, &tracker_at(matcher, record->project)->outcomes[task], number, add);
    for (guint i = 0; task == TASK_ASSIGNEES && i < chosen.count; i++)
        enlist(matcher, &person_at(matcher, chosen.names[i])->assigned, number, add);
}

void outcomes_list(Matcher *matcher, guint32 record, gboolean add)
{
    for (Task task = 0; task < (Task)CHOICE_TASKS; task++)
        list_choices(matcher, record, task, add);
}

static Chosen read_chosen(Matcher *matcher, const Payload *payload, Task task, guint32 time,
                          guint32 *names)
{
    Section section = task == TASK_COMPONENTS ? SECTION_COMPONENTS : SECTION_ASSIGNEES;
    guint count = 0;
    for (const char *name = NULL;
         count < MAX_CHOSEN && (name = payload_name(payload, section, name));)
        names[count++] = task == TASK_COMPONENTS ? meet_component(matcher, name)
                                                 : person_meet(matcher, name, time);
    return (Chosen){names, count};
}

static gboolean chosen_equal(Chosen first, Chosen second)
{
    for (guint i = 0; i < first.count; i++)
        if (!chosen_has(second, first.names[i]))
            return FALSE;
    return first.count == second.count;
}

static guint32 store_choices(Matcher *matcher, const Chosen *chosen)
{
    guint32 offset = pool_append(matcher->outcomes, 1 + chosen[0].count + chosen[1].count);
    Choices *outcome = pool_at(matcher->outcomes, offset);
    guint32 *names = outcome->names;
    for (guint task = 0; task < CHOICE_TASKS; task++) {
        outcome->counts[task] = chosen[task].count;
        names = mempcpy(names, chosen[task].names, chosen[task].count * sizeof *names);
    }
    return offset;
}

/* Makes the choices at `offset`, or none, the report's outcome. */
static void set_outcome(Matcher *matcher, guint32 number, guint32 offset)
{
    Record *record = record_at(matcher, number);
    gboolean changed[CHOICE_TASKS];
    for (Task task = 0; task < (Task)CHOICE_TASKS; task++) {
        changed[task] = !chosen_equal(record_chosen(matcher, &(Record){.outcome = offset}, task),
                                      record_chosen(matcher, record, task));
        if (changed[task])
            list_choices(matcher, number, task, FALSE);
    }
    record->outcome = offset;
    for (Task task = 0; task < (Task)CHOICE_TASKS; task++) {
        if (!changed[task] || !record_chosen(matcher, record, task).count || !record->order)
            continue;
        list_choices(matcher, number, task, TRUE);
        classifier_learn(matcher, number, task);
    }
}

static Fix *fix_at(const Matcher *matcher, guint32 number)
{
    return &array_index(matcher->fixes, Fix, number);
}

/* The outcome that people stated, with the fixer for its assignee. */
static void apply_fix(Matcher *matcher, const Fix *fix)
{
    const Record *change = record_at(matcher, fix->change);
    if (!change->order || change->kind != REPORT_CHANGE || !change->author ||
        person_at(matcher, change->author)->bot) {
        set_outcome(matcher, fix->issue, fix->stated);
        return;
    }
    guint32 components[MAX_CHOSEN];
    Chosen stated = record_chosen(matcher, &(Record){.outcome = fix->stated}, TASK_COMPONENTS);
    for (guint i = 0; i < stated.count; i++)
        components[i] = stated.names[i];
    Chosen chosen[CHOICE_TASKS] = {{components, stated.count}, {&change->author, 1}};
    set_outcome(matcher, fix->issue, store_choices(matcher, chosen));
}

void outcomes_learn(Matcher *matcher, guint32 record, const Payload *payload, guint32 time)
{
    guint32 names[CHOICE_TASKS][MAX_CHOSEN];
    Chosen chosen[CHOICE_TASKS];
    for (Task task = 0; payload && task < (Task)CHOICE_TASKS; task++)
        chosen[task] = read_chosen(matcher, payload, task, time, names[task]);
    guint32 stated = payload ? store_choices(matcher, chosen) : 0;
    guint32 fix = table_get(matcher->fix_of_issue, record);
    if (!fix) {
        set_outcome(matcher, record, stated);
        return;
    }
    fix_at(matcher, fix)->stated = stated;
    apply_fix(matcher, fix_at(matcher, fix));
}

void outcomes_learn_fix(Matcher *matcher, guint32 issue, guint32 change)
{
    guint32 earlier = table_get(matcher->fix_of_issue, issue);
    if (fix_at(matcher, earlier)->change == change)
        return;
    Fix fix = {issue, change,
               earlier ? fix_at(matcher, earlier)->stated : record_at(matcher, issue)->outcome,
               change ? table_get(matcher->fix_of_change, change) : 0};
    fix_at(matcher, earlier)->issue = 0;
    table_set(matcher->fix_of_issue, issue, matcher->fixes->len);
    if (change)
        table_set(matcher->fix_of_change, change, matcher->fixes->len);
    array_append(matcher->fixes, &fix, 1);
    apply_fix(matcher, &fix);
}

void outcomes_credit_author(Matcher *matcher, guint32 change)
{
    for (guint32 fix = table_get(matcher->fix_of_change, change); fix;
         fix = fix_at(matcher, fix)->next)
        if (fix_at(matcher, fix)->issue)
            apply_fix(matcher, fix_at(matcher, fix));
}

guint32 outcomes_fixed_issue(const Matcher *matcher, guint32 change)
{
    guint32 fix = table_get(matcher->fix_of_change, change);
    while (fix && !fix_at(matcher, fix)->issue)
        fix = fix_at(matcher, fix)->next;
    return fix_at(matcher, fix)->issue;
}
