#include "evaluate/scorecard.h"

#include "evaluate/switches.h"
#include "match/remarks/statements.h"
#include "model/text.h"
#include "model/timestamp.h"

enum { TOP_MATCHES = 5 };

/* A report, or an id that one names. Duplicates form trees. */
typedef struct Node {
    struct Node *parent;
    guint position; /* in the history, from 1; 0 if it is not there */
    gboolean private;
    guint first_position[2]; /* at a root: of the group's first public member, and of any member */
} Node;

typedef struct Section Section;

typedef struct {
    const char *id;
    const char *project;
    Section *section;
    guint place_in_project;
    gint64 created_at;
    Node *node;
    Node *matches[TRIAGE_MAX_MATCHES];
    Outcome duplicate, component, assignee;
    bool linked, self_assigned, had_comment;
} Issue;

struct Section {
    const char *project;
    guint total;        /* of its issues, judged or not */
    const Issue *first; /* that is judged */
    bool marks_duplicates;
    guint issues, spoke, linked, self_assigned, had_comment;
    Tally duplicates, components, assignees, other_assignees;
};

struct Scorecard {
    GStringChunk *names;
    GHashTable *nodes; /* by id */
    GArray *issues;
    guint reports;
};

Scorecard *scorecard_new(void)
{
    Scorecard *scorecard = g_new0(Scorecard, 1);
    scorecard->names = g_string_chunk_new(1 << 16);
    scorecard->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    scorecard->issues = g_array_new(FALSE, FALSE, sizeof(Issue));
    return scorecard;
}

void scorecard_free(Scorecard *scorecard)
{
    if (!scorecard)
        return;
    g_array_unref(scorecard->issues);
    g_hash_table_unref(scorecard->nodes);
    g_string_chunk_free(scorecard->names);
    g_free(scorecard);
}

static Node *node_of(Scorecard *scorecard, const char *id)
{
    Node *node = g_hash_table_lookup(scorecard->nodes, id);
    if (!node) {
        node = g_new0(Node, 1);
        node->parent = node;
        g_hash_table_insert(scorecard->nodes, g_string_chunk_insert(scorecard->names, id), node);
    }
    return node;
}

static Node *group_of(Node *node)
{
    while (node->parent != node)
        node = node->parent = node->parent->parent;
    return node;
}

static void join(Scorecard *scorecard, Node *node, const char *target)
{
    Node *group = group_of(node_of(scorecard, target));
    group_of(node)->parent = group;
}

static void join_duplicates(Scorecard *scorecard, Node *node, const Report *report)
{
    g_autoptr(GPtrArray) originals = duplicates_by_people(report);
    for (guint i = 0; i < originals->len; i++)
        join(scorecard, node, originals->pdata[i]);
}

static Outcome judge_suggestions(const GPtrArray *suggestions, const GPtrArray *truth,
                                 const GPtrArray *added_by_bot)
{
    Outcome outcome = {.guessed = suggestions->len > 0};
    for (guint i = 0; i < truth->len; i++)
        outcome.known |= !names_contain(added_by_bot, truth->pdata[i]);
    outcome.checkable = outcome.known;
    for (guint i = 0; i < MIN(suggestions->len, TRIAGE_MAX_SUGGESTIONS); i++) {
        const Suggestion *suggestion = suggestions->pdata[i];
        outcome.top |= names_contain(truth, suggestion->name) &&
                       !names_contain(added_by_bot, suggestion->name);
        if (i == 0) {
            outcome.first = outcome.top;
            outcome.unmeasured = suggestion->unmeasured;
            outcome.shown = suggestion->shown;
            outcome.probability = suggestion->probability;
        }
    }
    return outcome;
}

static void keep_matches(Scorecard *scorecard, Issue *issue, const GPtrArray *matches)
{
    for (guint i = 0; i < MIN(matches->len, TRIAGE_MAX_MATCHES); i++) {
        const Match *match = matches->pdata[i];
        issue->matches[i] = node_of(scorecard, match->id);
        issue->linked |= match->verdict != VERDICT_NONE;
        if (i == 0)
            issue->duplicate = (Outcome){.guessed = TRUE,
                                         .checkable = TRUE,
                                         .probability = match->probability,
                                         .shown = match->verdict == VERDICT_DUPLICATE};
    }
}

void scorecard_add(Scorecard *scorecard, const Report *report, const Triage *triage)
{
    Node *node = node_of(scorecard, report->id);
    node->position = ++scorecard->reports;
    node->private = report->private;
    join_duplicates(scorecard, node, report);
    if (report->kind != REPORT_ISSUE)
        return;
    Issue issue = {
        .id = g_string_chunk_insert(scorecard->names, report->id),
        .project = g_string_chunk_insert_const(scorecard->names, report->project),
        .created_at = report->created_at,
        .node = node,
        .component =
            judge_suggestions(triage->components, report->components, report->bot_components),
        .assignee = judge_suggestions(triage->assignees, report->assignees, report->bot_assignees),
        .self_assigned = report->author && names_contain(report->assignees, report->author),
        .had_comment = report->bot_commented,
    };
    keep_matches(scorecard, &issue, triage->matches);
    g_array_append_val(scorecard->issues, issue);
}

static void find_first_members(Scorecard *scorecard)
{
    GHashTableIter nodes;
    g_hash_table_iter_init(&nodes, scorecard->nodes);
    for (Node *node; g_hash_table_iter_next(&nodes, NULL, (void **)&node);) {
        guint *first = group_of(node)->first_position;
        for (guint audience = node->private; node->position && audience < 2; audience++)
            if (!first[audience] || node->position < first[audience])
                first[audience] = node->position;
    }
}

/* A match is right if it is in the issue's group. Matches in one group take one rank. */
static Outcome judge_matches(const Issue *issue)
{
    Outcome outcome = issue->duplicate;
    Node *own = group_of(issue->node);
    outcome.known = own->first_position[issue->node->private] < issue->node->position;
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (guint i = 0; i < TRIAGE_MAX_MATCHES && issue->matches[i]; i++)
        if (!g_ptr_array_find(groups, group_of(issue->matches[i]), NULL))
            g_ptr_array_add(groups, group_of(issue->matches[i]));
    guint rank;
    outcome.top = outcome.known && g_ptr_array_find(groups, own, &rank) && rank < TOP_MATCHES;
    outcome.first = outcome.top && rank == 0;
    return outcome;
}

static void section_add(Section *section, const Issue *issue)
{
    if (!section->issues++)
        section->first = issue;
    section->spoke += issue->linked || issue->component.shown || issue->assignee.shown;
    section->linked += issue->linked;
    section->self_assigned += issue->self_assigned;
    section->had_comment += issue->had_comment;
    tally_add(&section->duplicates, &issue->duplicate);
    tally_add(&section->components, &issue->component);
    tally_add(&section->assignees, &issue->assignee);
    if (!issue->self_assigned)
        tally_add(&section->other_assignees, &issue->assignee);
}

static json_t *section_to_json(const Section *section)
{
    const Issue *first = section->first ? section->first : &(Issue){0};
    g_autofree char *since = first->created_at ? timestamp_to_iso(first->created_at) : NULL;
    json_t *object = json_pack(
        "{ss* si ss? ss? sb so}", "project", section->project, "judged", section->issues, "from",
        first->id, "since", since, "enough_data", section->issues >= TALLY_MIN_CASES, "switches",
        switches_to_json(&section->duplicates, &section->components, &section->assignees));
    json_object_set_new(object, "spoke", share_to_json(section->spoke, section->issues));
    json_object_set_new(object, "linked", share_to_json(section->linked, section->issues));
    json_object_set_new(object, "duplicates", tally_to_json(&section->duplicates, TOP_MATCHES));
    json_object_set_new(object, "components",
                        tally_to_json(&section->components, TRIAGE_MAX_SUGGESTIONS));
    json_object_set_new(object, "assignees",
                        tally_to_json(&section->assignees, TRIAGE_MAX_SUGGESTIONS));
    json_object_set_new(object, "assignees_not_self",
                        tally_to_json(&section->other_assignees, TRIAGE_MAX_SUGGESTIONS));
    return object;
}

static json_t *what_flatters(const Section *all)
{
    json_t *notes = json_pack(
        "[sss]", "Titles and bodies are as last edited, and may hold hints that came later.",
        "Labels and assignees are as they finally stood, and the replay learns them early: at "
        "most two days after filing, unless the history gives the time.",
        "Components and assignees are checked only on issues that have them, which may be the "
        "clearer ones. Those set at filing count too, though the bot would not repeat them.");
    if (all->self_assigned)
        json_array_append_new(notes, json_sprintf("Reporters took %u of the %u assigned issues "
                                                  "themselves, which is easy to guess.",
                                                  all->self_assigned, all->assignees.known));
    if (all->had_comment)
        json_array_append_new(notes, json_sprintf("The bot commented on %u of these issues, and "
                                                  "people may have followed its advice.",
                                                  all->had_comment));
    return notes;
}

static int compare_sections(const void *first, const void *second)
{
    const Section *one = *(Section *const *)first, *other = *(Section *const *)second;
    if (one->issues != other->issues)
        return one->issues > other->issues ? -1 : 1;
    return strcmp(one->project, other->project);
}

static Issue *issue_at(const Scorecard *scorecard, guint place)
{
    return &g_array_index(scorecard->issues, Issue, place);
}

/* Gives each issue the section of its project. */
static GPtrArray *divide_by_project(Scorecard *scorecard)
{
    GPtrArray *sections = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_project = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scorecard->issues->len; i++) {
        Issue *issue = issue_at(scorecard, i);
        issue->section = g_hash_table_lookup(by_project, issue->project);
        if (!issue->section) {
            issue->section = g_new0(Section, 1);
            issue->section->project = issue->project;
            g_hash_table_insert(by_project, (char *)issue->project, issue->section);
            g_ptr_array_add(sections, issue->section);
        }
        issue->place_in_project = issue->section->total++;
    }
    return sections;
}

static gboolean is_judged(const Issue *issue)
{
    return issue->place_in_project >= issue->section->total / 2;
}

/* Where people mark no duplicates, the bot's can be called neither right nor wrong. */
static void judge_issues(Scorecard *scorecard, Section *all)
{
    find_first_members(scorecard);
    for (guint i = 0; i < scorecard->issues->len; i++) {
        Issue *issue = issue_at(scorecard, i);
        issue->duplicate = judge_matches(issue);
        issue->section->marks_duplicates |= is_judged(issue) && issue->duplicate.known;
    }
    for (guint i = 0; i < scorecard->issues->len; i++) {
        Issue *issue = issue_at(scorecard, i);
        if (!is_judged(issue))
            continue;
        issue->duplicate.checkable &= issue->section->marks_duplicates;
        section_add(issue->section, issue);
        section_add(all, issue);
    }
}

json_t *scorecard_result(Scorecard *scorecard)
{
    Section all = {0};
    g_autoptr(GPtrArray) sections = divide_by_project(scorecard);
    judge_issues(scorecard, &all);
    g_ptr_array_sort(sections, compare_sections);
    json_t *projects = json_array();
    for (guint i = 0; i < sections->len; i++)
        json_array_append_new(projects, section_to_json(sections->pdata[i]));
    json_t *overall = section_to_json(&all);
    return json_pack("{si sO sO so so so s[s]}", "issues", scorecard->issues->len, "from",
                     json_object_get(overall, "from"), "since", json_object_get(overall, "since"),
                     "overall", overall, "projects", projects, "flatters", what_flatters(&all),
                     "understates",
                     "A duplicate is right only if people linked it too, and people miss some.");
}
