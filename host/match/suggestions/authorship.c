#include "match/suggestions/authorship.h"

#include <math.h>

#include "match/suggestions/outcomes.h"

enum {
    /* A change to more files says little about who knows any of them. */
    MAX_FILES = 30,
    MAX_FUNCTIONS = 60,
    CHANGES_KEPT = 16,
    ASSIGNMENTS_READ = 8,
};

#define HALF_WORTH_DAYS 365.0F
/* The votes imagined to abstain at each place, and among all of them. */
#define ABSTENTIONS 0.25F
/* For a component, what a change that fixed no labelled issue counts through its author. */
#define THROUGH_AUTHOR 0.3F

static guint32 key_in(guint32 tracker, Place place)
{
    return hash_pair(hash_pair(tracker, place.kind), place.key);
}

static const List *changes_at(const Matcher *matcher, guint32 tracker, Place place)
{
    return &array_index(matcher->places, List,
                        table_get(matcher->place_numbers, key_in(tracker, place)));
}

static void list_at(Matcher *matcher, guint32 change, Place place, gboolean add)
{
    guint32 key = key_in(record_at(matcher, change)->project, place);
    if (!table_get(matcher->place_numbers, key)) {
        table_set(matcher->place_numbers, key, matcher->places->len);
        array_resize(matcher->places, matcher->places->len + 1);
    }
    List *list = &array_index(matcher->places, List, table_get(matcher->place_numbers, key));
    if (!add)
        list_remove(matcher->lists, list, change, G_MAXUINT32, CHANGES_KEPT);
    else if (!list->count || list_recent(matcher->lists, list, 0, CHANGES_KEPT) != change)
        list_append(matcher->lists, list, change, CHANGES_KEPT);
}

void authorship_learn(Matcher *matcher, guint32 change, gboolean add)
{
    const Record *record = record_at(matcher, change);
    const Footprint *footprint = record->order && record->kind == REPORT_CHANGE
                                     ? commit_graph_footprint(matcher, change)
                                     : NULL;
    if (!footprint || footprint->size > MAX_FILES)
        return;
    for (guint i = 0; i < footprint->file_count; i++) {
        FileKey file = footprint_files(footprint)[i];
        list_at(matcher, change, (Place){file.stem, PLACE_FILE}, add);
        if (file.folder)
            list_at(matcher, change, (Place){file.folder, PLACE_FOLDER}, add);
    }
    for (guint i = 0; i < MIN(footprint->function_count, MAX_FUNCTIONS); i++)
        list_at(matcher, change, (Place){footprint_functions(footprint)[i], PLACE_FUNCTION}, add);
}

typedef struct {
    guint32 name;
    CodeWitness witness;
    float weight;
} CodeVote;

typedef struct {
    CodeVote votes[CHANGES_KEPT * ASSIGNMENTS_READ];
    guint count;
    float total;
} CodePoll;

static void vote(CodePoll *poll, Chosen chosen, CodeWitness witness, float weight)
{
    for (guint i = 0; i < chosen.count && poll->count < G_N_ELEMENTS(poll->votes); i++)
        poll->votes[poll->count++] = (CodeVote){chosen.names[i], witness, weight};
    poll->total += chosen.count ? weight : 0;
}

static Chosen components_of(const Shortlist *shortlist, guint32 issue)
{
    const Record *record = record_at(shortlist->query->matcher, issue);
    return query_sees(shortlist->query, issue) && record->project == shortlist->query->tracker
               ? record_chosen(shortlist->query->matcher, record, TASK_COMPONENTS)
               : (Chosen){0};
}

/* A change speaks for the components of the issue that it fixed, or else for its author's. */
static void vote_for_components(const Shortlist *shortlist, CodePoll *poll, guint32 change,
                                PlaceKind kind, float weight)
{
    const Matcher *matcher = shortlist->query->matcher;
    guint32 issue = outcomes_fixed_issue(matcher, change);
    Chosen fixed = components_of(shortlist, issue);
    vote(poll, fixed, (CodeWitness){issue, kind}, weight);
    const List *assigned = &person_at(matcher, record_at(matcher, change)->author)->assigned;
    guint count = fixed.count ? 0 : recent_count(assigned, ASSIGNMENTS_READ);
    for (guint age = 0; age < count; age++)
        vote(poll, components_of(shortlist, recent_at(matcher, assigned, age)),
             (CodeWitness){change, kind}, weight * THROUGH_AUTHOR / (float)count);
}

/* Returns the newest change there, or 0. */
static guint32 poll_place(Shortlist *shortlist, Place place, float worth, float *turnout)
{
    const Query *query = shortlist->query;
    const List *changes = changes_at(query->matcher, query->tracker, place);
    CodePoll poll;
    poll.count = 0;
    poll.total = 0;
    guint32 newest = 0;
    for (guint age = 0; age < MIN(changes->count, CHANGES_KEPT); age++) {
        guint32 number = list_recent(query->matcher->lists, changes, age, CHANGES_KEPT);
        const Record *change = record_at(query->matcher, number);
        if (!query_sees(query, number) || person_at(query->matcher, change->author)->bot)
            continue;
        newest = newest ? newest : number;
        float weight = 1 / (1 + query_days_since(query, change->created) / HALF_WORTH_DAYS) /
                       sqrtf((float)MAX(change->size, 1));
        if (shortlist->task == TASK_COMPONENTS)
            vote_for_components(shortlist, &poll, number, place.kind, weight);
        else
            vote(&poll, (Chosen){&change->author, change->author != 0},
                 (CodeWitness){number, place.kind}, weight);
    }
    float scale = worth / (poll.total + ABSTENTIONS);
    for (const CodeVote *one = poll.votes; one < poll.votes + poll.count; one++) {
        Candidate *candidate = shortlist_candidate(shortlist, one->name);
        candidate->code_share += one->weight * scale;
        if (!candidate->code_witness.record)
            candidate->code_witness = one->witness;
    }
    *turnout += poll.total * scale;
    return newest;
}

/* A signature has no folders. A file's is taken from a change that touched it. */
static Place folder_of(const Matcher *matcher, Place file, guint32 change)
{
    const Footprint *footprint = commit_graph_footprint(matcher, change);
    for (guint i = 0; footprint && i < footprint->file_count; i++)
        if (footprint_files(footprint)[i].stem == file.key)
            return (Place){footprint_files(footprint)[i].folder, PLACE_FOLDER};
    return (Place){0, PLACE_FOLDER};
}

void shortlist_add_authorship(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    float turnout = ABSTENTIONS;
    for (guint i = 0; i < query->place_count; i++) {
        Place place = query->places_named[i];
        float worth = 2 / (2 + (float)i);
        guint32 newest = poll_place(shortlist, place, worth, &turnout);
        if (newest && place.kind == PLACE_FILE)
            poll_place(shortlist, folder_of(query->matcher, place, newest), worth / 2, &turnout);
    }
    for (guint i = 0; i < shortlist->count; i++)
        shortlist->candidates[i].code_share /= turnout;
}
