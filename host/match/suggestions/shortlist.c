#include "match/suggestions/shortlist.h"

#include <math.h>
#include <string.h>

#include "match/suggestions/authorship.h"
#include "match/suggestions/classifier.h"
#include "match/suggestions/nominations.h"
#include "match/suggestions/project_rules.h"

enum {
    LONG_RUN = 400,
    SHORT_RUN = 10,
    RECENT_ACTS = 200,
    WORDED_NEIGHBOURS = 8,
};

Candidate *shortlist_enrol(Shortlist *shortlist, guint32 name)
{
    if (!name || shortlist->count == MAX_CANDIDATES)
        return &shortlist->spare;
    shortlist->candidates[shortlist->count] = (Candidate){.name = name};
    shortlist->places[name] = ++shortlist->count;
    return &shortlist->candidates[shortlist->count - 1];
}

static const Tracker *own_tracker(const Shortlist *shortlist)
{
    return tracker_at(shortlist->query->matcher, shortlist->query->tracker);
}

/* Apart from their use, the loads overlap. */
guint shortlist_list_records(const Shortlist *shortlist, const List *list, guint most,
                             const Record **records)
{
    const Matcher *matcher = shortlist->query->matcher;
    guint count = 0;
    for (guint age = 0; age < recent_count(list, most); age++)
        __builtin_prefetch(record_at(matcher, recent_at(matcher, list, age)));
    for (guint age = 0; age < recent_count(list, most); age++) {
        records[count] = shortlist_record_at(shortlist, list, age);
        if (records[count])
            __builtin_prefetch(pool_at(matcher->outcomes, records[count++]->outcome));
    }
    return count;
}

static void add_recent_outcomes(Shortlist *shortlist, const Leaning *leaning)
{
    const Matcher *matcher = shortlist->query->matcher;
    const List *outcomes = &own_tracker(shortlist)->outcomes[shortlist->task];
    /* The short, medium and long runs, the long run within the likely components, and that of the
     * reports that went to someone other than their reporter. Last, the long run by likeness. */
    static const guint features[] = {CHOICE_share_short,      CHOICE_share_medium,
                                     CHOICE_log_share_long,   CHOICE_share_in_component,
                                     CHOICE_share_for_others, CHOICE_recent_votes};
    float weights[] = {1, 1, 1, 0, 0, 0};
    float totals[] = {0.5F, 1, 1, 0.5F, 1, 0.01F};
    float taken = 0;
    const Record *records[LONG_RUN];
    guint count = shortlist_list_records(shortlist, outcomes, LONG_RUN, records);
    for (guint seen = 0; seen < count; seen++) {
        const Record *record = records[seen];
        Chosen chosen = record_chosen(matcher, record, shortlist->task);
        float score = retrieval_score(shortlist->query, record_number(matcher, record));
        weights[5] = score * sqrtf(score);
        if (shortlist->task == TASK_ASSIGNEES) {
            weights[3] = sqrtf(weights[1]) *
                         leaning_toward(leaning, record_chosen(matcher, record, TASK_COMPONENTS));
            weights[4] = chosen_has(chosen, record->author) ? 0 : sqrtf(weights[1]);
            taken += (float)chosen_has(chosen, record->author) * weights[1];
        }
        for (guint i = 0; i < chosen.count; i++) {
            Candidate *candidate = shortlist_candidate(shortlist, chosen.names[i]);
            if (!candidate->features[CHOICE_log_share_long])
                candidate->features[CHOICE_chosen_ago] =
                    logf((LONG_RUN + 1.0F) / (float)(seen + 1));
            for (gsize run = 0; run < G_N_ELEMENTS(features); run++)
                candidate->features[features[run]] += weights[run];
            candidate->among_recent += seen < RECENT_OUTCOMES;
        }
        for (gsize run = 0; run < G_N_ELEMENTS(features); run++)
            totals[run] += weights[run];
        weights[0] *= 1 - 1.0F / SHORT_RUN;
        weights[1] *= 1 - 1.0F / RECENT_OUTCOMES;
    }
    shortlist->recent = MIN(count, RECENT_OUTCOMES);
    shortlist->takes_own = taken / totals[1];
    for (guint i = 0; i < shortlist->count; i++)
        for (gsize run = 0; run < G_N_ELEMENTS(features); run++)
            shortlist->candidates[i].features[features[run]] /= totals[run];
}

static void add_people(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    const Tracker *tracker = own_tracker(shortlist);
    shortlist_candidate(shortlist, query->author)->features[CHOICE_is_reporter] = 1;
    for (guint i = 0; i < query->mentions.count; i++)
        shortlist_candidate(shortlist, query->mentions.values[i])->features[CHOICE_name_in_text] =
            1;
    for (guint age = 0; age < recent_count(&tracker->commenters, RECENT_ACTS); age++)
        shortlist_candidate(shortlist, recent_at(query->matcher, &tracker->commenters, age))
            ->features[CHOICE_comment_share] += 1.0F / RECENT_ACTS;
    for (guint age = 0; age < recent_count(&tracker->changes, RECENT_ACTS); age++) {
        const Record *change = shortlist_record_at(shortlist, &tracker->changes, age);
        if (change)
            shortlist_candidate(shortlist, change->author)->features[CHOICE_change_share] +=
                1.0F / RECENT_ACTS;
    }
}

static void add_classifier(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    const List *classes = &own_tracker(shortlist)->classes[shortlist->task];
    const guint32 *names = list_values(query->matcher->lists, classes);
    float scores[MAX_CLASSES];
    float probabilities[MAX_CLASSES];
    classifier_predict(query->matcher, query->tracker, shortlist->task, query->entries,
                       query->term_count, scores, probabilities);
    for (guint i = 0; i < classes->count; i++) {
        if (names[i] == CLASS_REPORTER) {
            shortlist->text_takes_own = probabilities[i];
            continue;
        }
        shortlist->classifier_best = MAX(shortlist->classifier_best, probabilities[i]);
        Candidate *candidate =
            shortlist->places[names[i]] ? shortlist_candidate(shortlist, names[i]) : NULL;
        if (!candidate)
            continue;
        candidate->features[CHOICE_classifier] = probabilities[i];
        candidate->features[CHOICE_classifier_score] = scores[i];
    }
}

/* The share of a name's letter triples that the title has, beyond chance. That finds "devmode" in
 * "dev mode". */
static float letters_in_title(const Sketch *name, const Sketch *title)
{
    int in_name = 0;
    int in_title = 0;
    int in_both = 0;
    for (guint i = 0; i < SKETCH_WORDS; i++) {
        in_name += __builtin_popcount(name->bits[i]);
        in_title += __builtin_popcount(title->bits[i]);
        in_both += __builtin_popcount(name->bits[i] & title->bits[i]);
    }
    float by_chance = (float)(in_name * in_title) / (SKETCH_WORDS * 32);
    return MAX(0, ((float)in_both - by_chance) / ((float)in_name - by_chance + 1.5F));
}

/* The share of a component's words that the query has, in its title and anywhere. */
static void describe_name(const Query *query, Candidate *candidate, guint32 *terms)
{
    const Component *component = component_at(query->matcher, candidate->name);
    float *row = candidate->features;
    row[CHOICE_whole_name] = (float)(component->words[0] != 0);
    float total = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(component->words) && component->words[i]; i++) {
        guint32 term = table_get(query->matcher->term_numbers, component->words[i]);
        float rarity = 1.01F - term_at(query->matcher, term)->log_holders / query->log_size;
        guint32 entry = query_entry(query, term);
        if (rarity > row[CHOICE_name_rarity])
            *terms = term;
        total += rarity;
        row[CHOICE_name_in_opening] += entry & MARK_OPENING ? rarity : 0;
        row[CHOICE_whole_name] *= (float)((entry != 0) + (entry & MARK_TITLE)) / 2;
        row[CHOICE_name_in_title] += entry & MARK_TITLE ? rarity : 0;
        row[CHOICE_name_in_text] += entry ? rarity * MIN(entry_weight(entry), 2) / 2 : 0;
        row[CHOICE_name_rarity] = MAX(row[CHOICE_name_rarity], rarity);
    }
    row[CHOICE_name_in_opening] /= total + 0.05F;
    row[CHOICE_name_in_title] /= total + 0.05F;
    row[CHOICE_name_in_text] /= total + 0.05F;
}

static void add_names_in(Shortlist *shortlist, const guint32 *terms, const Neighbour *neighbours,
                         guint count)
{
    const Matcher *matcher = shortlist->query->matcher;
    for (guint n = 0; n < MIN(count, WORDED_NEIGHBOURS); n++) {
        const Passage *head = passage_at(matcher, record_at(matcher, neighbours[n].record)->head);
        for (guint e = 0; e < head->term_count && (head->entries[e] & MARK_TITLE); e++)
            for (guint i = 0; i < shortlist->count; i++)
                if (terms[i] == head->entries[e] >> TERM_SHIFT)
                    shortlist->candidates[i].features[CHOICE_name_in_neighbours] +=
                        1 / (float)(n + 4);
    }
}

static gboolean is_eligible(const Shortlist *shortlist, const ProjectRules *rules,
                            const Candidate *candidate)
{
    const Query *query = shortlist->query;
    const float *row = candidate->features;
    if (shortlist->task == TASK_COMPONENTS
            ? !row[CHOICE_log_share_long] && !row[CHOICE_votes] && !candidate->code_share
            : !person_is_available(person_at(query->matcher, candidate->name),
                                   row[CHOICE_is_reporter] ? 0 : query->now))
        return FALSE;
    return project_rules_allow(rules, shortlist->task,
                               query_name(query, shortlist->task, candidate->name));
}

static float promise_of(const float *row)
{
    return row[CHOICE_votes] + row[CHOICE_fresh_votes] + row[CHOICE_classifier] +
           row[CHOICE_share_medium] + row[CHOICE_share_in_component] + row[CHOICE_is_reporter] +
           row[CHOICE_name_in_title] + row[CHOICE_referenced] + row[CHOICE_change_votes] +
           row[CHOICE_share_for_others] + row[CHOICE_recent_votes] +
           (row[CHOICE_name_in_text] + row[CHOICE_reporter_share] + row[CHOICE_foreign_votes] +
            row[CHOICE_fresh_commenter_votes] + row[CHOICE_filer_votes] +
            row[CHOICE_comment_share] + row[CHOICE_change_share] + row[CHOICE_reporter_discussed]) /
               2;
}

static void keep_promising(Shortlist *shortlist)
{
    const ProjectRules *rules =
        project_rules_of(shortlist->query->matcher, shortlist->query->tracker);
    const Candidate *best[KEPT_CANDIDATES + 1];
    guint count = 0;
    for (Candidate *candidate = shortlist->candidates;
         candidate < shortlist->candidates + shortlist->count; candidate++) {
        shortlist->places[candidate->name] = 0;
        if (!is_eligible(shortlist, rules, candidate))
            continue;
        if (shortlist->task == TASK_COMPONENTS)
            describe_name(shortlist->query, candidate, &candidate->name_term);
        candidate->promise = promise_of(candidate->features);
        for (NominationKind kind = 0; kind < NOMINATION_KINDS; kind++)
            candidate->promise += nomination_strength(shortlist, candidate, kind);
        guint at = count < KEPT_CANDIDATES ? count++ : KEPT_CANDIDATES;
        for (; at > 0 && best[at - 1]->promise < candidate->promise; at--)
            best[at] = best[at - 1];
        best[at] = candidate;
    }
    Candidate kept[KEPT_CANDIDATES];
    for (guint i = 0; i < count; i++)
        kept[i] = *best[i];
    memcpy(shortlist->candidates, kept, count * sizeof *kept);
    shortlist->count = count;
}

static void finish(const Shortlist *shortlist, Candidate *candidate, float reporter_takes_own)
{
    const Query *query = shortlist->query;
    float *row = candidate->features;
    row[CHOICE_log_votes] = logf(row[CHOICE_votes] + 0.005F);
    row[CHOICE_log_classifier] = logf(row[CHOICE_classifier] + 0.001F);
    row[CHOICE_log_share_long] = logf(row[CHOICE_log_share_long] + 0.002F);
    row[CHOICE_recent_likeness] = logf(row[CHOICE_recent_votes] + 0.002F);
    row[CHOICE_text_length] = logf(1 + (float)query->term_count);
    row[CHOICE_reporter_experience] =
        logf(1 + (float)person_at(query->matcher, query->author)->reports.count);
    row[CHOICE_closest_of_any] = shortlist->closest_cosine;
    row[CHOICE_classifier_best] = shortlist->classifier_best;
    row[CHOICE_history_size] =
        logf(1 + (float)MIN(own_tracker(shortlist)->outcomes[shortlist->task].count, 2000));
    row[CHOICE_reporter_history] = logf(1 + shortlist->reporter_history);
    if (shortlist->task == TASK_COMPONENTS) {
        float letters = letters_in_title(&component_at(query->matcher, candidate->name)->letters,
                                         &query->title);
        row[CHOICE_name_letters] = letters * letters;
        return;
    }
    row[CHOICE_reporter_takes_own] = reporter_takes_own;
    row[CHOICE_project_takes_own] = row[CHOICE_is_reporter] * shortlist->takes_own;
    row[CHOICE_text_takes_own] = row[CHOICE_is_reporter] * shortlist->text_takes_own;
    row[CHOICE_neighbours_take_own] = row[CHOICE_is_reporter] * shortlist->neighbours_take_own;
    shortlist_describe_person(shortlist, candidate);
    row[CHOICE_comment_share] = sqrtf(row[CHOICE_comment_share]);
    row[CHOICE_change_share] = sqrtf(row[CHOICE_change_share]);
}

void shortlist_fill(Shortlist *shortlist, const Query *query, Task task, Neighbourhood *found,
                    Leaning *leaning)
{
    shortlist->query = query;
    shortlist->task = task;
    shortlist->count = shortlist->closest = 0;
    shortlist->classifier_best = shortlist->text_takes_own = 0;
    shortlist->spare = (Candidate){0};
    Array *places = query->matcher->scratch->place_of_name;
    array_resize(places, MAX(places->len, query->matcher->names[task].records->len));
    shortlist->places = &array_index(places, guint16, 0);

    if (task == TASK_ASSIGNEES)
        add_people(shortlist);
    shortlist_add_changes(shortlist, found);
    shortlist_add_neighbours(shortlist, found);
    if (task == TASK_COMPONENTS)
        shortlist_add_words(shortlist);
    shortlist_add_reporter(shortlist);
    add_recent_outcomes(shortlist, leaning);
    add_classifier(shortlist);
    shortlist_add_authorship(shortlist);
    float reporter_takes_own =
        task == TASK_ASSIGNEES
            ? shortlist_candidate(shortlist, query->author)->features[CHOICE_reporter_share]
            : 0;
    keep_promising(shortlist);

    guint32 terms[KEPT_CANDIDATES];
    for (guint i = 0; i < shortlist->count; i++) {
        Candidate *candidate = &shortlist->candidates[i];
        terms[i] = candidate->name_term;
        if (task == TASK_COMPONENTS && i < G_N_ELEMENTS(leaning->names)) {
            leaning->names[i] = candidate->name;
            leaning->shares[i] =
                (candidate->features[CHOICE_classifier] + candidate->features[CHOICE_votes]) / 2;
        }
        finish(shortlist, candidate, reporter_takes_own);
    }
    if (task == TASK_COMPONENTS) {
        add_names_in(shortlist, terms, found->reports, found->report_count);
        add_names_in(shortlist, terms, found->changes, found->change_count);
    }
}
