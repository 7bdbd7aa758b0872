#include "match/matcher.h"

#include "match/duplicates/duplicates.h"
#include "match/scoring/calibration.h"
#include "match/suggestions/project_rules.h"
#include "match/suggestions/suggestions.h"

/* One triage's working memory, which is too much for a small stack. */
struct Workspace {
    Neighbourhood found;
    Pairs pairs;
    Shortlist shortlist;
};

Matcher *matcher_new(Weights *weights)
{
    Matcher *matcher = g_new(Matcher, 1);
    *matcher = (Matcher){
        .totals = {.posting_depth = DEFAULT_POSTING_DEPTH, .scan_budget = DEFAULT_SCAN_BUDGET},
        .path_of_file = table_new(),
        .term_numbers = table_new(),
        .terms = array_new(sizeof(Term), 1),
        .answers = array_new(sizeof(Answer), 1),
        .lists = pool_new(),
        .texts = pool_new(),
        .outcomes = pool_new(),
        .classifier_rows = table_new(),
        .classifier = pool_new(),
        .fixes = array_new(sizeof(Fix), 1),
        .fix_of_issue = table_new(),
        .fix_of_change = table_new(),
        .places = array_new(sizeof(List), 1),
        .place_numbers = table_new(),
        .weights = weights_ref(weights),
        .project_rules =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)project_rules_free),
        .scratch = scratch_new(),
        .workspace = g_new(Workspace, 1),
    };
    registry_init(&matcher->records, sizeof(Record), FALSE);
    registry_init(&matcher->trackers, sizeof(Tracker), TRUE);
    registry_init(&matcher->names[TASK_COMPONENTS], sizeof(Component), TRUE);
    registry_init(&matcher->names[TASK_ASSIGNEES], sizeof(Person), TRUE);
    registry_add(&matcher->names[TASK_ASSIGNEES], "\t");
    registry_init(&matcher->paths, 1, FALSE);
    registry_init(&matcher->descriptions, 1, FALSE);
    catalogue_init(&matcher->catalogue);
    commit_graph_init(&matcher->graph);
    return matcher;
}

GPtrArray *matcher_arrays(const Matcher *matcher)
{
    GPtrArray *arrays = g_ptr_array_new();
    const Registry *registries[] = {&matcher->records,  &matcher->trackers, &matcher->names[0],
                                    &matcher->names[1], &matcher->paths,    &matcher->descriptions};
    for (gsize i = 0; i < G_N_ELEMENTS(registries); i++)
        registry_arrays(registries[i], arrays);
    catalogue_arrays(&matcher->catalogue, arrays);
    commit_graph_arrays(&matcher->graph, arrays);
    Array *others[] = {matcher->path_of_file, matcher->term_numbers, matcher->terms,
                       matcher->answers,      matcher->lists,        matcher->texts,
                       matcher->outcomes,     matcher->classifier,   matcher->classifier_rows,
                       matcher->fixes,        matcher->fix_of_issue, matcher->fix_of_change,
                       matcher->places,       matcher->place_numbers};
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        g_ptr_array_add(arrays, others[i]);
    return arrays;
}

Matcher *matcher_copy(const Matcher *matcher)
{
    Matcher *copy = matcher_new(matcher->weights);
    g_autoptr(GPtrArray) from = matcher_arrays(matcher);
    g_autoptr(GPtrArray) to = matcher_arrays(copy);
    for (guint i = 0; i < from->len; i++) {
        const Array *array = from->pdata[i];
        array_append(array_resize(to->pdata[i], 0), array->data, array->len);
    }
    copy->totals = matcher->totals;
    for (guint32 tracker = 1; tracker < copy->trackers.records->len; tracker++)
        project_rules_refresh(copy, tracker);
    return copy;
}

void matcher_free(Matcher *matcher)
{
    if (!matcher)
        return;
    g_autoptr(GPtrArray) arrays = matcher_arrays(matcher);
    g_ptr_array_set_free_func(arrays, (GDestroyNotify)array_free);
    weights_unref(matcher->weights);
    g_hash_table_unref(matcher->project_rules);
    scratch_free(matcher->scratch);
    g_free(matcher->workspace);
    g_free(matcher);
}

void matcher_observe(Matcher *matcher, RankingObserver observe, void *context)
{
    matcher->observe = observe;
    matcher->observer = context;
}

void matcher_search_exhaustively(Matcher *matcher)
{
    matcher->totals.posting_depth = 1U << 30;
    matcher->totals.scan_budget = G_MAXUINT32;
}

gboolean matcher_list_evidence(Matcher *matcher, const Fact *filed, const char *earlier,
                               GArray *evidence)
{
    const Record *record = record_at(matcher, registry_find(&matcher->records, earlier));
    if (!record->order)
        return FALSE;
    Query query;
    query_init(&query, matcher, filed->subject, filed->payload, filed->time, filed->time);
    const HashedSignature *others[MAX_COMPARED_SIGNATURES];
    guint count = record_signatures(matcher, record, others);
    for (guint i = 0; i < query.failure_count * count; i++) {
        const HashedSignature *own = &query.failures[i / count];
        if (share_anything(own, others[i % count])) {
            Evidence found = evidence_of(matcher, own, others[i % count]);
            g_array_append_val(evidence, found);
        }
    }
    return TRUE;
}

static Triage *answer_query(const Query *query, const char *id, Answer *answer)
{
    Triage *triage = triage_new(id);
    Workspace *workspace = query->matcher->workspace;
    retrieve(query, &workspace->found);
    pairs_gather(&workspace->pairs, query, &workspace->found);
    Leaning leaning = {0};
    GPtrArray *suggestions[CHOICE_TASKS] = {triage->components, triage->assignees};
    const Tracker *tracker = tracker_at(query->matcher, query->tracker);
    for (Task task = 0; task < (Task)CHOICE_TASKS; task++) {
        if (!tracker->outcomes[task].count && (task == TASK_COMPONENTS || !tracker->changes.count))
            continue;
        shortlist_fill(&workspace->shortlist, query, task, &workspace->found, &leaning);
        rank_suggestions(&workspace->shortlist, suggestions[task], answer);
    }
    pairs_describe(&workspace->pairs, query, &leaning);
    rank_duplicates(query, &workspace->pairs, triage, answer);
    return triage;
}

static Triage *triage_filing(Matcher *matcher, const Fact *filed, Answer *answer)
{
    Query query;
    query_init(&query, matcher, filed->subject, filed->payload, filed->time, filed->time);
    if (query.kind == REPORT_CHANGE)
        return NULL;
    Triage *triage = answer_query(&query, filed->subject, answer);
    triage->as_filed = TRUE;
    return triage;
}

Triage *matcher_rehearse(Matcher *matcher, const Fact *filed)
{
    Answer answer = {0};
    Triage *triage = fact_is_passed_run(filed) ? NULL : triage_filing(matcher, filed, &answer);
    matcher_learn(matcher, filed);
    answer.record = registry_find(&matcher->records, filed->subject);
    Record *record = record_at(matcher, answer.record);
    if (record->order && record->kind == REPORT_ISSUE && !record->rehearsed) {
        record->rehearsed = TRUE;
        if (answer.choices[TASK_ASSIGNEES] == PERSON_STRANGER)
            answer.choices[TASK_ASSIGNEES] = record->author;
        calibration_keep(matcher, record->project, &answer);
    }
    return triage;
}

Triage *matcher_triage(Matcher *matcher, const Report *report, gint64 now)
{
    g_autoptr(GBytes) filing = payload_of_filing(report, FALSE);
    Query query;
    query_init(&query, matcher, report->id, filing, report->created_at, now);
    return answer_query(&query, report->id, &(Answer){0});
}
