/* What similar reports and changes say for each candidate. */
#include <math.h>

#include "match/judge/judge.h"
#include "match/suggestions/shortlist.h"

enum { VOTERS = 40, DISCUSSIONS = 24, PIECES_READ = 16, SMALL_CHANGE_FILES = 4 };

/* A report or change less like the query than this is no reason to give. */
#define WORTH_CITING 0.08F
#define HALF_WORTH_DAYS 90.0F

static void cite(Witnesses *witnesses, guint32 record, float cosine)
{
    if (cosine < WORTH_CITING || witnesses->records[0] == record || witnesses->records[1])
        return;
    witnesses->records[witnesses->records[0] != 0] = record;
}

static float freshness(const Query *query, const Record *record)
{
    float age = query_days_since(query, record->created) / HALF_WORTH_DAYS;
    return 1 / (1 + age * sqrtf(age));
}

typedef struct {
    float plain;
    float sharp;
    float fresh;
    float reporter;
    float closest;
    float title;
    float latest;
    float own;
    float failure;
} Turnout;

static void vote(Shortlist *shortlist, Neighbour *neighbour, Turnout *turnout)
{
    const Query *query = shortlist->query;
    guint32 number = neighbour->record;
    float cosine = neighbour_cosine(query, neighbour);
    const Record *record = record_at(query->matcher, number);
    Chosen chosen = record_chosen(query->matcher, record, shortlist->task);
    float plain = cosine * sqrtf(cosine);
    float letters = sketch_similarity(&query->title, &record->title);
    Turnout weights = {plain,
                       plain * plain * cosine,
                       plain * freshness(query, record),
                       query->author && record->author == query->author ? plain : 0,
                       cosine,
                       letters * letters * cosine,
                       plain * cosine / (1 + query_days_since(query, record->created) / 5),
                       chosen_has(chosen, record->author) ? plain : 0,
                       neighbour->kinship * neighbour->kinship};
    gboolean is_close = shortlist->closest < CLOSEST_OUTCOMES && cosine >= WORTH_CITING;
    shortlist->closest += is_close;
    for (guint i = 0; i < chosen.count; i++) {
        Candidate *candidate = shortlist_candidate(shortlist, chosen.names[i]);
        float *row = candidate->features;
        row[CHOICE_votes] += weights.plain;
        row[CHOICE_sharp_votes] += weights.sharp;
        row[CHOICE_fresh_votes] += weights.fresh;
        row[CHOICE_title_votes] += weights.title;
        row[CHOICE_latest_votes] += weights.latest;
        row[CHOICE_reporter_similar] += weights.reporter;
        row[CHOICE_votes_for_others] += record->author != chosen.names[i] ? weights.fresh : 0;
        row[CHOICE_failure_votes] += weights.failure;
        row[CHOICE_closest_failure] = MAX(row[CHOICE_closest_failure], neighbour->kinship);
        row[CHOICE_closest] = MAX(row[CHOICE_closest], cosine);
        candidate->among_closest += is_close;
        candidate->for_other_reporters +=
            cosine >= WORTH_CITING && record->author != chosen.names[i];
        cite(&candidate->chosen_for, number, cosine);
        if (neighbour->same >= SAME_FAILURE && neighbour->same > candidate->same_failure &&
            record_was_fixed(record)) {
            candidate->same_failure = neighbour->same;
            candidate->fixed_same = number;
        }
    }
    turnout->title += weights.title;
    turnout->latest += weights.latest;
    turnout->own += weights.own;
    turnout->failure += weights.failure;
    turnout->plain += weights.plain;
    turnout->sharp += weights.sharp;
    turnout->fresh += weights.fresh;
    turnout->reporter += weights.reporter;
    turnout->closest = MAX(turnout->closest, cosine);
}

static void add_outcomes(Shortlist *shortlist, Neighbourhood *found)
{
    const Query *query = shortlist->query;
    Turnout turnout = {0.02F, 1e-4F, 0.01F, 0.03F, 0, 0.02F, 0.003F, 0, 0.2F};
    float foreign = 0.05F;
    guint voters = 0;
    for (guint i = 0; i < found->report_count && voters < VOTERS; i++) {
        Neighbour *neighbour = &found->reports[i];
        const Record *record = record_at(query->matcher, neighbour->record);
        if (i + 2 < found->report_count && neighbour[2].cosine < 0 &&
            shortlist_admits(shortlist, record_at(query->matcher, neighbour[2].record)))
            prefetch_head(query->matcher, record_at(query->matcher, neighbour[2].record));
        Chosen chosen = record_chosen(query->matcher, record, shortlist->task);
        if (shortlist_admits(shortlist, record)) {
            vote(shortlist, neighbour, &turnout);
            voters++;
        }
        if (!chosen.count || neighbour->cosine < 0)
            continue;
        foreign += neighbour->cosine * neighbour->cosine;
        for (guint j = 0; record->project != query->tracker && j < chosen.count; j++)
            shortlist_candidate(shortlist, chosen.names[j])->features[CHOICE_foreign_votes] +=
                neighbour->cosine * neighbour->cosine;
    }
    shortlist_divide(shortlist, CHOICE_votes, turnout.plain);
    shortlist_divide(shortlist, CHOICE_sharp_votes, turnout.sharp);
    shortlist_divide(shortlist, CHOICE_fresh_votes, turnout.fresh);
    shortlist_divide(shortlist, CHOICE_reporter_similar, turnout.reporter);
    shortlist_divide(shortlist, CHOICE_foreign_votes, foreign);
    shortlist_divide(shortlist, CHOICE_votes_for_others, turnout.fresh);
    shortlist_divide(shortlist, CHOICE_failure_votes, turnout.failure);
    shortlist_divide(shortlist, CHOICE_title_votes, turnout.title);
    shortlist_divide(shortlist, CHOICE_latest_votes, turnout.latest);
    shortlist->neighbours_take_own = turnout.own / turnout.plain;
    shortlist->closest_cosine = turnout.closest;
}

static void add_commenters(Shortlist *shortlist, guint32 number, float cosine, float fresh)
{
    const Matcher *matcher = shortlist->query->matcher;
    const Record *record = record_at(matcher, number);
    guint32 seen[PIECES_READ + 1] = {record->author};
    guint count = 1;
    guint read = 0;
    for (const Passage *piece = passage_at(matcher, record->pieces[1]);
         piece && read++ < PIECES_READ; piece = passage_at(matcher, piece->next))
        if (!chosen_has((Chosen){seen, count}, piece->author))
            seen[count++] = piece->author;
    for (guint i = 1; i < count; i++) {
        Candidate *candidate = shortlist_candidate(shortlist, seen[i]);
        float weight = cosine * sqrtf(cosine / (float)(count - 1));
        candidate->features[CHOICE_commenter_votes] += weight;
        candidate->features[CHOICE_fresh_commenter_votes] += weight * fresh;
        cite(&candidate->comments, number, cosine);
    }
}

static void add_discussions(Shortlist *shortlist, Neighbourhood *found)
{
    const Query *query = shortlist->query;
    float total = 0.02F;
    float fresh_total = 0.01F;
    for (guint i = 0; i < MIN(found->report_count, DISCUSSIONS); i++) {
        float cosine = neighbour_cosine(query, &found->reports[i]);
        const Record *record = record_at(query->matcher, found->reports[i].record);
        float fresh = freshness(query, record);
        total += cosine * sqrtf(cosine);
        fresh_total += cosine * sqrtf(cosine) * fresh;
        add_commenters(shortlist, found->reports[i].record, cosine, fresh);
        if (record->author && person_at(query->matcher, record->author)->assigned.count)
            shortlist_candidate(shortlist, record->author)->features[CHOICE_filer_votes] +=
                cosine * sqrtf(cosine) * fresh;
    }
    shortlist_divide(shortlist, CHOICE_commenter_votes, total);
    shortlist_divide(shortlist, CHOICE_fresh_commenter_votes, fresh_total);
    shortlist_divide(shortlist, CHOICE_filer_votes, fresh_total);
}

void shortlist_add_neighbours(Shortlist *shortlist, Neighbourhood *found)
{
    const Query *query = shortlist->query;
    add_outcomes(shortlist, found);
    if (shortlist->task == TASK_ASSIGNEES)
        add_discussions(shortlist, found);
    for (guint i = 0; i < query->references.count; i++) {
        guint32 number = query->references.values[i];
        const Record *record = record_at(query->matcher, number);
        Chosen chosen = record_chosen(query->matcher, record, shortlist->task);
        if (record->kind == REPORT_CHANGE && shortlist->task == TASK_ASSIGNEES)
            chosen = (Chosen){&record->author, 1};
        for (guint j = 0; query_sees(query, number) && j < chosen.count; j++) {
            Candidate *candidate = shortlist_candidate(shortlist, chosen.names[j]);
            candidate->features[CHOICE_referenced] += 1.0F / (float)query->references.count;
            candidate->referenced = number;
        }
    }
}

/* A change speaks for the components of the reports that its author was given. */
static void vote_through_author(Shortlist *shortlist, guint32 author, float weight)
{
    const Matcher *matcher = shortlist->query->matcher;
    const List *assigned = &person_at(matcher, author)->assigned;
    guint count = recent_count(assigned, PIECES_READ);
    for (guint age = 0; age < count; age++) {
        guint32 number = recent_at(matcher, assigned, age);
        Chosen chosen = record_chosen(matcher, record_at(matcher, number), TASK_COMPONENTS);
        for (guint i = 0; i < chosen.count && query_sees(shortlist->query, number); i++)
            shortlist_candidate(shortlist, chosen.names[i])->features[CHOICE_change_votes] +=
                weight / (float)(count + 1);
    }
}

/* A sweep over many files says little about who knows any of them. */
void shortlist_add_changes(Shortlist *shortlist, Neighbourhood *found)
{
    const Query *query = shortlist->query;
    float total = 0.005F;
    for (guint i = 0; i < found->change_count; i++) {
        const Record *change = record_at(query->matcher, found->changes[i].record);
        if (!change->author || person_at(query->matcher, change->author)->bot)
            continue;
        float focus = SMALL_CHANGE_FILES / (float)MAX(change->size, SMALL_CHANGE_FILES);
        float cosine = neighbour_cosine(query, &found->changes[i]) * sqrtf(focus);
        float weight = cosine * cosine * sqrtf(freshness(query, change));
        total += weight;
        if (shortlist->task == TASK_COMPONENTS) {
            vote_through_author(shortlist, change->author, weight);
            continue;
        }
        Candidate *candidate = shortlist_candidate(shortlist, change->author);
        candidate->features[CHOICE_change_votes] += weight;
        candidate->features[CHOICE_closest_change] =
            MAX(candidate->features[CHOICE_closest_change], cosine);
        cite(&candidate->changes, found->changes[i].record, cosine);
    }
    shortlist_divide(shortlist, CHOICE_change_votes, total);
}
