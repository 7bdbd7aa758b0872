/* What the reporter's past says for each candidate. */
#include <math.h>

#include "match/suggestions/shortlist.h"

enum { REPORTER_HISTORY = 48, DISCUSSED_HISTORY = 8 };

static void add_reporters_commenters(Shortlist *shortlist, const Record *record, guint age)
{
    const Matcher *matcher = shortlist->query->matcher;
    guint read = 0;
    for (const Passage *piece = passage_at(matcher, record->pieces[1]);
         piece && read++ < DISCUSSED_HISTORY; piece = passage_at(matcher, piece->next)) {
        if (piece->author == record->author)
            continue;
        float *share =
            &shortlist_candidate(shortlist, piece->author)->features[CHOICE_comments_for_reporter];
        *share += (1 - *share) / (float)(age + 3);
    }
}

static void add_reporters_history(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    const List *reports = &person_at(query->matcher, query->author)->reports;
    float total = 0;
    float weight = 1;
    const Record *records[REPORTER_HISTORY];
    guint count = shortlist_list_records(shortlist, reports, REPORTER_HISTORY, records);
    for (guint age = 0; age < count; age++) {
        const Record *record = records[age];
        if (shortlist->task == TASK_ASSIGNEES && age < DISCUSSED_HISTORY)
            add_reporters_commenters(shortlist, record, age);
        Chosen chosen = record_chosen(query->matcher, record, shortlist->task);
        if (!chosen.count ||
            (record->project != query->tracker && shortlist->task == TASK_COMPONENTS))
            continue;
        for (guint i = 0; i < chosen.count; i++) {
            Candidate *candidate = shortlist_candidate(shortlist, chosen.names[i]);
            candidate->features[CHOICE_reporter_share] += weight;
            if (candidate->reporters_report)
                continue;
            candidate->reporters_report = record_number(query->matcher, record);
            candidate->features[CHOICE_reporter_last] =
                weight / (1 + logf(1 + query_days_since(query, record->created)));
        }
        total += weight;
        weight *= 0.88F;
    }
    for (guint i = 0; i < shortlist->count; i++)
        shortlist->candidates[i].features[CHOICE_reporter_share] /= total + 0.5F;
    shortlist->reporter_history = total;
}

/* The components of what the reporter was given to fix. */
static void add_reporters_work(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    const List *assigned = &person_at(query->matcher, query->author)->assigned;
    guint count = recent_count(assigned, REPORTER_HISTORY / 2);
    for (guint age = 0; age < count; age++) {
        const Record *record = shortlist_record_at(shortlist, assigned, age);
        if (!record || record->project != query->tracker)
            continue;
        Chosen chosen = record_chosen(query->matcher, record, TASK_COMPONENTS);
        for (guint i = 0; i < chosen.count; i++)
            shortlist_candidate(shortlist, chosen.names[i])->features[CHOICE_reporter_works_on] +=
                1.0F / (float)(count + 1);
    }
}

/* Where the reporter has lately commented. A new report often comes out of that discussion. */
static void add_reporters_discussions(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    const List *discussed = &person_at(query->matcher, query->author)->discussed;
    const Record *records[REPORTER_HISTORY];
    guint count = shortlist_list_records(shortlist, discussed, REPORTER_HISTORY, records);
    for (guint age = 0; age < count; age++) {
        Chosen chosen = record_chosen(query->matcher, records[age], TASK_ASSIGNEES);
        if (!chosen.count)
            chosen = (Chosen){&records[age]->author, 1};
        for (guint i = 0; i < chosen.count; i++)
            shortlist_candidate(shortlist, chosen.names[i])->features[CHOICE_reporter_discussed] +=
                1 / (float)(age + 6);
    }
}

void shortlist_add_reporter(Shortlist *shortlist)
{
    add_reporters_history(shortlist);
    if (shortlist->task == TASK_COMPONENTS)
        add_reporters_work(shortlist);
    else
        add_reporters_discussions(shortlist);
}
