#include "match/duplicates/pairs.h"

#include <math.h>
#include <string.h>

#include "match/duplicates/naming.h"
#include "match/judge/judge.h"

enum {
    PROSPECTS = 2 * NEAREST_PAIRS,
    MEMBERS_OF_A_GROUP = 4,
    CLOSEST = 10,
    COMMENTS_READ = 64,
    REPORTER_HISTORY = 32
};

static Pair *add_pair(Pairs *pairs, const Query *query, Neighbour neighbour, guint members)
{
    const Matcher *matcher = query->matcher;
    guint32 group = group_of(matcher, neighbour.record);
    for (guint i = 0; i < pairs->count; i++)
        if (pairs->items[i].neighbour.record == neighbour.record ||
            (pairs->items[i].group == group && --members == 0))
            return NULL;
    Pair *pair = &pairs->items[pairs->count++];
    const Record *record = record_at(matcher, neighbour.record);
    __builtin_prefetch(passage_at(matcher, record->pieces[1]));
    __builtin_prefetch(person_at(matcher, record->author));
    pair->group = group;
    pair->overlap = query_overlap(query, record);
    pair->likeness = likeness_of(query, neighbour.record);
    pair->same_failure = sightings_include(&pairs->sightings, matcher, neighbour.record);
    pair->neighbour = neighbour;
    pair->neighbour.cosine = pair->overlap.cosines[VIEW_ALL];
    pair->neighbour.same = pair->likeness.same;
    pair->neighbour.kinship = likeness_kinship(&pair->likeness);
    return pair;
}

static void add_named(const Query *query, const Numbers *named, Numbers *records)
{
    for (guint i = 0; i < named->count && records->count < MAX_NUMBERS / 2; i++) {
        ReportKind kind = record_at(query->matcher, named->values[i])->kind;
        if (query_sees(query, named->values[i]) && kind != REPORT_CHANGE && kind != REPORT_BUILD)
            records->values[records->count++] = named->values[i];
    }
}

/* Those that the query names, or that hold its failure, are candidates whatever their words. */
static Numbers list_certain(const Query *query, const Sightings *sightings)
{
    static const guint most[ANCHORS] = {10, 6, 4, 3};
    Numbers records = {0};
    add_named(query, &query->claims, &records);
    add_named(query, &sightings->issues, &records);
    add_named(query, &query->references, &records);
    add_named(query, &sightings->reports, &records);
    for (Anchor anchor = 0; anchor < ANCHORS; anchor++)
        for (guint i = 0; i < query->failure_count; i++)
            if (!query->failures[i].generic || query->failures[i].depth || anchor == ANCHOR_MACHINE)
                retrieve_holders(query, query->anchors[i][anchor], most[anchor], &records);
    return records;
}

static gboolean is_first_with_failure(const Pairs *pairs, const Pair *pair)
{
    for (const Pair *earlier = pairs->items; earlier < pair; earlier++)
        if (earlier->group == pair->group && earlier->same_failure)
            return FALSE;
    return pair->same_failure;
}

typedef struct {
    float promise;
    Neighbour *neighbour;
} Prospect;

/* Most duplicates are of a report in the same project that is recent or still open. */
static Prospect prospect_of(const Query *query, Neighbour *neighbour)
{
    const Record *record = record_at(query->matcher, neighbour->record);
    float prior = 1 + 0.5F / (1 + query_days_since(query, record->created) / 30) +
                  0.7F / (1 + query_days_since(query, record->closed) / 30) +
                  (record->project == query->tracker ? 0.3F : 0);
    return (Prospect){neighbour->score * prior, neighbour};
}

static guint list_prospects(const Query *query, Neighbourhood *found, Prospect *best)
{
    guint count = 0;
    for (guint i = 0; i < found->report_count; i++) {
        Prospect prospect = prospect_of(query, &found->reports[i]);
        guint at = count < PROSPECTS ? count++ : PROSPECTS;
        for (; at > 0 && best[at - 1].promise < prospect.promise; at--)
            best[at] = best[at - 1];
        best[at] = prospect;
    }
    return count;
}

void pairs_gather(Pairs *pairs, const Query *query, Neighbourhood *found)
{
    Prospect prospects[PROSPECTS + 1];
    guint count = list_prospects(query, found, prospects);
    pairs->count = 0;
    pairs->sightings = sightings_of(query);
    for (guint i = 0; i < count && pairs->count < NEAREST_PAIRS; i++) {
        if (i + 2 < count)
            prefetch_head(query->matcher,
                          record_at(query->matcher, prospects[i + 2].neighbour->record));
        const Pair *pair = add_pair(pairs, query, *prospects[i].neighbour, MEMBERS_OF_A_GROUP);
        if (pair)
            *prospects[i].neighbour = pair->neighbour;
    }
    Numbers certain = list_certain(query, &pairs->sightings);
    for (guint i = 0; i < certain.count; i++) {
        Neighbour neighbour = {.record = certain.values[i]};
        for (guint rank = 0; rank < found->report_count; rank++)
            if (found->reports[rank].record == neighbour.record)
                neighbour = found->reports[rank];
        add_pair(pairs, query, neighbour, G_MAXUINT);
    }
    pairs->same_failure_groups = 0;
    for (guint i = 0; i < pairs->count; i++)
        pairs->same_failure_groups +=
            is_first_with_failure(pairs, &pairs->items[i]) &&
            record_at(query->matcher, pairs->items[i].neighbour.record)->kind == REPORT_ISSUE;
}

static float log_count(guint count)
{
    return logf((float)count + 1);
}

static void describe_text(Pair *pair, const Query *query, const Record *record)
{
    const Overlap *overlap = &pair->overlap;
    float *row = pair->features;
    row[PAIR_cosine] = overlap->cosines[VIEW_ALL];
    row[PAIR_title_cosine] = overlap->cosines[VIEW_TITLE];
    row[PAIR_opening_cosine] = overlap->cosines[VIEW_OPENING];
    row[PAIR_word_cosine] = overlap->cosines[TERM_WORD];
    row[PAIR_code_cosine] = overlap->cosines[TERM_CODE];
    row[PAIR_phrase_cosine] = sqrtf(overlap->cosines[TERM_PHRASE]);
    row[PAIR_own_title_covered] = overlap->own_title_covered;
    row[PAIR_other_title_covered] = overlap->other_title_covered;
    row[PAIR_own_text_covered] = overlap->own_text_covered;
    row[PAIR_title_letters] = sketch_similarity(&query->title, &record->title);
    row[PAIR_shared_title_mass] = logf(1 + overlap->shared_title_mass / query->log_size);
    row[PAIR_shared_mass] = logf(1 + overlap->shared_mass / (query->log_size * query->log_size));
    row[PAIR_shared_phrases] = log_count(overlap->shared_phrases);
    row[PAIR_rarest_shared] = overlap->rarest_shared / query->log_size;
    row[PAIR_rarest_shared_in_titles] = overlap->rarest_shared_in_titles / query->log_size;
    row[PAIR_rarest_missing_from_title] = overlap->rarest_missing_from_title / query->log_size;
    row[PAIR_rare_terms_shared] = log_count(overlap->rare_terms_shared);
    row[PAIR_rare_identifier] = (float)(overlap->rare_identifier != 0);
    row[PAIR_own_length] = log_count(query->term_count);
    row[PAIR_other_length] = log_count(passage_at(query->matcher, record->head)->term_count);
    row[PAIR_own_title_length] = log_count(query->title_terms);
    row[PAIR_other_title_length] =
        logf(1 + (float)record->lengths[VIEW_TITLE] / LENGTH_OF_ONE / query->log_size);
    row[PAIR_retrieval] = sqrtf(pair->neighbour.score);
    row[PAIR_comment_words] = sqrtf(pair->neighbour.piece_score);
}

static void describe_failure(Pair *pair, const Pairs *pairs, const Query *query,
                             const Record *record)
{
    const Likeness *likeness = &pair->likeness;
    float *row = pair->features;
    row[PAIR_own_failure] = (float)(query->failure_count > 0);
    row[PAIR_other_failure] = (float)record_has_failure(query->matcher, record);
    row[PAIR_same_fingerprint] = (float)likeness->same_fingerprint;
    row[PAIR_same_failure] = (float)(likeness->same >= SAME_FAILURE);
    row[PAIR_joins_failure] = (float)pair->same_failure;
    row[PAIR_same_probability] = likeness->same;
    row[PAIR_title_names_failure] = naming_of(query, record).worth;
    row[PAIR_different_failure] = (float)likeness->conflict;
    row[PAIR_generic] = (float)likeness->generic;
    row[PAIR_failure_spread] = log_count(pairs->same_failure_groups);
    row[PAIR_failure_cosine] = pair->overlap.cosines[TERM_FAILURE];
    row[PAIR_stack] = likeness->stack;
    row[PAIR_rare_stack] = likeness->rare_stack;
    row[PAIR_whole_stack] = likeness->whole_stack;
    row[PAIR_rarest_frame] = likeness->rarest_frame;
    row[PAIR_strong_bond] = (float)(likeness->same >= 2 * OTHER_FAILURE);
    row[PAIR_leading_failure] = (float)(likeness->same >= OTHER_FAILURE && !likeness->own_index);
    row[PAIR_common_top_frames] = log_count(likeness->common_top_frames);
    row[PAIR_top_frame_rarity] = likeness->top_frame_rarity;
    row[PAIR_same_kind] = (float)likeness->same_kind;
    row[PAIR_message] = likeness->message;
    row[PAIR_same_file] = (float)likeness->same_file;
    row[PAIR_near_line] = (float)likeness->near_line;
    row[PAIR_same_test] = (float)likeness->same_test;
    row[PAIR_same_module] = (float)likeness->same_module;
}

static void describe_standing(Pair *pair, const Query *query, const Record *record)
{
    const Matcher *matcher = query->matcher;
    float *row = pair->features;
    float age = query_days_since(query, record->created);
    guint32 own_order = query->own.order;
    row[PAIR_age] = logf(1 + age);
    row[PAIR_just_filed] = record->created ? 1 / (1 + age * 100) : 0;
    row[PAIR_reports_between] =
        log_count(ABS((gint64)(own_order ? own_order - 1 : matcher->totals.filed) - record->order));
    row[PAIR_closed] = (float)(record->closed != 0);
    row[PAIR_closed_for] = logf(1 + query_days_since(query, record->closed));
    row[PAIR_untriaged] = (float)(record->created && age < 2 && !record->closed);
    row[PAIR_comment_count] = log_count(record->size);
    row[PAIR_quiet_for] = logf(1 + query_days_since(query, MAX(record->active, record->created)));
    row[PAIR_group_size] = logf((float)group_size(matcher, pair->neighbour.record));
    row[PAIR_is_duplicate] = (float)(record->original != 0);
    const Record *original = record->original ? record_at(matcher, record->original) : record;
    row[PAIR_group_open] = (float)(!original->closed || !record->closed);
    row[PAIR_referenced] = (float)numbers_reach(matcher, &query->references, pair->group);
    row[PAIR_refers_elsewhere] = (float)(query->references.count && !row[PAIR_referenced]);
}

static void describe_people(Pair *pair, const Query *query, const Record *record)
{
    const Matcher *matcher = query->matcher;
    float *row = pair->features;
    row[PAIR_other_reporter_experience] =
        log_count(person_at(matcher, record->author)->reports.count);
    row[PAIR_other_reporter_is_developer] =
        log_count(MIN(person_at(matcher, record->author)->assigned.count, 20));
    row[PAIR_other_assigned] = (float)(record_chosen(matcher, record, TASK_ASSIGNEES).count > 0);
    if (!query->author)
        return;
    row[PAIR_reporter_is_developer] =
        log_count(MIN(person_at(matcher, query->author)->assigned.count, 20));
    row[PAIR_same_reporter] = (float)(record->author == query->author);
    row[PAIR_resubmitted] =
        row[PAIR_same_reporter] * row[PAIR_just_filed] * powf(row[PAIR_title_letters], 8);
    row[PAIR_reporter_is_assignee] =
        (float)chosen_has(record_chosen(matcher, record, TASK_ASSIGNEES), query->author);
    row[PAIR_reporter_experience] = log_count(person_at(matcher, query->author)->reports.count);
}

static float reporter_duplicates(const Query *query)
{
    const List *reports = &person_at(query->matcher, query->author)->reports;
    guint count = recent_count(reports, REPORTER_HISTORY);
    float duplicates = 0.5F;
    for (guint age = 0; age < count; age++) {
        guint32 number = recent_at(query->matcher, reports, age);
        duplicates +=
            (float)(query_sees(query, number) && record_at(query->matcher, number)->original);
    }
    return duplicates / (float)(count + 8);
}

/* Sets `margin` to how far each pair's `feature` is above the best of any other group. */
static void describe_margin(Pairs *pairs, guint feature, guint margin)
{
    const Pair *best = pairs->items;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        if (pair->features[feature] > best->features[feature])
            best = pair;
    float second = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        if (pair->group != best->group)
            second = MAX(second, pair->features[feature]);
    for (Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        pair->features[margin] = pair->features[feature] -
                                 (pair->group == best->group ? second : best->features[feature]);
}

/* What each pair reads of all the others, side by side. */
typedef struct {
    guint count;
    guint32 groups[MAX_PAIRS];
    float cosines[MAX_PAIRS];
    float youths[MAX_PAIRS];
    const Record *records[MAX_PAIRS];
} Rivals;

static void list_rivals(Rivals *rivals, const Pairs *pairs, const Query *query)
{
    rivals->count = pairs->count;
    for (guint i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->items[i];
        rivals->groups[i] = pair->group;
        rivals->cosines[i] = pair->neighbour.cosine;
        rivals->records[i] = record_at(query->matcher, pair->neighbour.record);
        rivals->youths[i] = 1 / (1 + query_days_since(query, rivals->records[i]->created) / 14);
    }
}

static void describe_rivals(Pair *pair, const Rivals *rivals, const Record *record)
{
    float *row = pair->features;
    guint above = 0;
    guint members = 0;
    for (guint i = 0; i < rivals->count; i++) {
        members += rivals->groups[i] == pair->group;
        above += (rivals->groups[i] != pair->group) & (rivals->cosines[i] > pair->neighbour.cosine);
    }
    for (guint i = 0, left = members; left; i++) {
        if (rivals->groups[i] != pair->group)
            continue;
        left--;
        row[PAIR_group_age] = MAX(row[PAIR_group_age], rivals->youths[i]);
        row[PAIR_group_cosine] = MAX(row[PAIR_group_cosine], rivals->cosines[i]);
    }
    float crowd = 0;
    for (guint i = 0, close = 0; i < rivals->count && close < CLOSEST; i++) {
        if (rivals->groups[i] == pair->group)
            continue;
        close++;
        crowd += rivals->cosines[i] / CLOSEST;
        row[PAIR_neighbours_linked] += (float)(rivals->records[i]->group != 0) / CLOSEST;
        row[PAIR_project_share] +=
            (float)(rivals->records[i]->project == record->project) / CLOSEST;
    }
    row[PAIR_rank] = log_count(above);
    row[PAIR_group_members_found] = logf((float)members);
    row[PAIR_crowding] = crowd;
    row[PAIR_cosine_ratio] = logf((pair->neighbour.cosine + 0.02F) / (crowd + 0.02F));
}

/* The reports on which the query's reporter has lately commented. */
static Chosen list_discussed(const Query *query, guint32 *records)
{
    const List *discussed = &person_at(query->matcher, query->author)->discussed;
    guint count = query->author ? recent_count(discussed, COMMENTS_READ) : 0;
    for (guint age = 0; age < count; age++)
        records[age] = recent_at(query->matcher, discussed, age);
    return (Chosen){records, count};
}

void pairs_describe(Pairs *pairs, const Query *query, const Leaning *leaning)
{
    float duplicates = reporter_duplicates(query);
    Chosen discussed = list_discussed(query, (guint32[COMMENTS_READ]){0});
    Rivals rivals;
    list_rivals(&rivals, pairs, query);
    for (Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        const Record *record = record_at(query->matcher, pair->neighbour.record);
        memset(pair->features, 0, sizeof pair->features);
        describe_text(pair, query, record);
        describe_failure(pair, pairs, query, record);
        describe_standing(pair, query, record);
        describe_people(pair, query, record);
        describe_rivals(pair, &rivals, record);
        pair->features[PAIR_reporter_commented] =
            (float)chosen_has(discussed, pair->neighbour.record);
        pair->features[PAIR_reporter_duplicates] = duplicates;
        pair->features[PAIR_same_project] = (float)(record->project == query->tracker);
        pair->features[PAIR_component_agreement] =
            leaning_toward(leaning, record_chosen(query->matcher, record, TASK_COMPONENTS));
    }
    describe_margin(pairs, PAIR_cosine, PAIR_cosine_margin);
    describe_margin(pairs, PAIR_title_cosine, PAIR_title_margin);
    describe_margin(pairs, PAIR_opening_cosine, PAIR_opening_margin);
    describe_margin(pairs, PAIR_same_probability, PAIR_same_margin);
    describe_margin(pairs, PAIR_rare_stack, PAIR_stack_margin);
}
