/* Each of the query's words votes for the components of the newest reports that use it. That
 * follows a project's habits more quickly than the classifier does. */
#include "match/suggestions/shortlist.h"

enum {
    TITLE_WORDS = 24,
    BODY_WORDS = 16,
    POSTINGS_READ = 160,
    VOTERS = 24,
    /* For a word of the title, a report votes only if it makes this much of the word. */
    LEAST_TITLE_IMPACT = 6,
    /* The impact of voters imagined to abstain, so that a word with few is unsure. */
    ABSTENTIONS = 25,
};

/* As a share of the greatest rarity. */
#define LEAST_BODY_RARITY 0.35F

/* The newest postings that may vote. Listing them first spares the processor many wrong guesses. */
static guint list_ballots(const Matcher *matcher, guint32 entry, guint32 *ballots)
{
    const List *postings = &term_at(matcher, entry >> TERM_SHIFT)->postings;
    const guint32 *values = list_values(matcher->lists, postings);
    guint least = entry & MARK_TITLE ? LEAST_TITLE_IMPACT : 1;
    guint32 newest = postings->count - 1;
    guint32 mask = matcher->totals.posting_depth - 1;
    guint count = 0;
    for (guint age = 0, read = MIN(postings->count, POSTINGS_READ); age < read; age++) {
        guint32 posting = values[(newest - age) & mask];
        ballots[count] = posting;
        count += (posting_source(posting) == SOURCE_REPORT) & (posting % IMPACT_LEVELS >= least);
    }
    return count;
}

/* Adds to each candidate's `impacts`, and returns the sum of all voters'. */
static guint poll_word(Shortlist *shortlist, guint32 entry, guint *impacts)
{
    const Matcher *matcher = shortlist->query->matcher;
    guint32 ballots[POSTINGS_READ];
    guint count = list_ballots(matcher, entry, ballots);
    for (guint i = 0; i < MIN(count, VOTERS); i++)
        __builtin_prefetch(record_at(matcher, ballots[i] >> RECORD_SHIFT));
    guint total = 0;
    for (guint read = 0, voters = 0; read < count && voters < VOTERS; read++) {
        guint32 posting = ballots[read];
        guint impact = posting % IMPACT_LEVELS;
        const Record *record = record_at(matcher, posting >> RECORD_SHIFT);
        if (!shortlist_admits(shortlist, record) ||
            !query_sees(shortlist->query, posting >> RECORD_SHIFT))
            continue;
        Chosen chosen = record_chosen(matcher, record, shortlist->task);
        for (guint i = 0; i < chosen.count; i++) {
            const Candidate *candidate = shortlist_candidate(shortlist, chosen.names[i]);
            if (candidate != &shortlist->spare)
                impacts[candidate - shortlist->candidates] += impact;
        }
        total += impact;
        voters++;
    }
    return total;
}

/* If the word is in the candidate's name: how often reports with it got the candidate, and how
 * often something else. "Test" in a title seldom means that the tests are at fault. */
static void weigh_own_name(const Shortlist *shortlist, Candidate *candidate, guint index,
                           float impact, float total)
{
    const Query *query = shortlist->query;
    const Component *component = component_at(query->matcher, candidate->name);
    if (!chosen_has((Chosen){component->words, G_N_ELEMENTS(component->words)}, query->keys[index]))
        return;
    float *row = candidate->features;
    row[CHOICE_name_precision] = MAX(row[CHOICE_name_precision], impact / total);
    row[CHOICE_name_misleads] =
        MAX(row[CHOICE_name_misleads], (total - ABSTENTIONS - impact) / total);
}

/* A word counts as much as its voters agree, and that weight is returned. */
static float add_word(Shortlist *shortlist, guint index, guint votes, guint best)
{
    guint impacts[MAX_CANDIDATES] = {0};
    float total =
        (float)(poll_word(shortlist, shortlist->query->entries[index], impacts) + ABSTENTIONS);
    guint squares = 0;
    for (guint i = 0; i < shortlist->count; i++)
        squares += impacts[i] * impacts[i];
    float agreement = (float)squares / (total * total);
    for (guint i = 0; i < shortlist->count; i++) {
        weigh_own_name(shortlist, &shortlist->candidates[i], index, (float)impacts[i], total);
        if (!impacts[i])
            continue;
        float share = (float)impacts[i] / total;
        float *row = shortlist->candidates[i].features;
        row[votes] += share * agreement;
        row[best] = MAX(row[best], share);
        if (index == 0)
            row[CHOICE_first_title_word] = share;
    }
    return agreement;
}

void shortlist_add_words(Shortlist *shortlist)
{
    const Query *query = shortlist->query;
    float totals[] = {0.2F, 0.2F};
    guint left[] = {TITLE_WORDS, BODY_WORDS};
    static const guint votes[] = {CHOICE_title_word_votes, CHOICE_body_word_votes};
    static const guint best[] = {CHOICE_best_title_word, CHOICE_best_body_word};
    for (guint i = 0; i < query->term_count; i++) {
        guint in_body = i >= query->title_terms;
        if (!left[in_body] || entry_class(query->entries[i]) == TERM_PHRASE ||
            (in_body && query->rarities[i] < LEAST_BODY_RARITY * query->log_size))
            continue;
        left[in_body]--;
        totals[in_body] += add_word(shortlist, i, votes[in_body], best[in_body]);
    }
    for (gsize part = 0; part < G_N_ELEMENTS(votes); part++)
        shortlist_divide(shortlist, votes[part], totals[part]);
}
