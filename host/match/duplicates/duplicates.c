#include "match/duplicates/duplicates.h"

#include <math.h>
#include <stdlib.h>

#include "match/duplicates/verdict.h"
#include "match/judge/judge.h"
#include "match/scoring/calibration.h"

typedef struct {
    Contender items[MAX_PAIRS + MAX_SIGHTED_BUILDS];
    guint count;
} Contenders;

static int compare_contenders(const void *first, const void *second)
{
    const Contender *one = first;
    const Contender *other = second;
    if (one->probability != other->probability)
        return one->probability < other->probability ? 1 : -1;
    if (one->link != other->link)
        return one->link < other->link ? 1 : -1;
    return one->pair < other->pair || (one->pair == other->pair && one->witness > other->witness)
               ? -1
               : 1;
}

static void sort_contenders(Contenders *contenders)
{
    qsort(contenders->items, contenders->count, sizeof(Contender), compare_contenders);
}

static void observe(const Query *query, const Pairs *pairs)
{
    const char *names[MAX_PAIRS];
    const float *features[MAX_PAIRS];
    for (guint i = 0; i < pairs->count; i++) {
        names[i] = record_id(query->matcher, pairs->items[i].neighbour.record);
        features[i] = pairs->items[i].features;
    }
    query->matcher->observe(&(Ranking){TASK_DUPLICATES, pairs->count, names, features},
                            query->matcher->observer);
}

/* A group's witness is the member with its failure, or else the one that people would link. */
static void score_groups(const Query *query, const Pairs *pairs, Contenders *contenders)
{
    const Network *network = &query->matcher->weights->networks[TASK_DUPLICATES];
    float shares[MAX_PAIRS];
    for (guint i = 0; i < pairs->count; i++)
        shares[i] = network_score(network, pairs->items[i].features, PAIR_FEATURE_COUNT);
    scores_to_probabilities(shares, pairs->count);
    float merits[MAX_PAIRS];
    for (guint i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->items[i];
        guint at = 0;
        while (at < contenders->count && contenders->items[at].pair->group != pair->group)
            at++;
        Contender *group = &contenders->items[at];
        if (at == contenders->count) {
            contenders->count++;
            *group = (Contender){0};
            merits[at] = -1;
        }
        group->probability = group->raw_link = group->link += shares[i];
        group->same = MAX(group->same, pair->likeness.same);
        group->same_failure |= pair->same_failure;
        float merit = pair->likeness.same >= OTHER_FAILURE ? 1 + pair->likeness.same : shares[i];
        if (merit > merits[at]) {
            merits[at] = merit;
            group->pair = pair;
            group->witness = pair->neighbour.record;
        }
    }
    sort_contenders(contenders);
}

/* Keeps the first answer to calibrate on later, and corrects the forecast by the earlier ones. */
static void calibrate_links(const Query *query, Contenders *contenders, Answer *answer)
{
    if (!contenders->count)
        return;
    const Contender *first = contenders->items;
    answer->choices[TASK_DUPLICATES] = first->witness;
    answer->log_odds[TASK_DUPLICATES] = log_odds_of(first->link);
    answer->same_failure = first->same >= SAME_FAILURE;
    const Tracker *tracker = tracker_at(query->matcher, query->tracker);
    if (!records_duplicates(query->matcher, tracker))
        return;
    float links[MAX_PAIRS];
    for (guint i = 0; i < contenders->count; i++)
        links[i] = contenders->items[i].link;
    if (answer->same_failure)
        calibrate_same_failure(tracker, links, contenders->count);
    else
        calibrate(tracker, TASK_DUPLICATES, links, contenders->count);
    for (guint i = 0; i < contenders->count; i++)
        contenders->items[i].link = links[i];
}

static void add_builds(const Query *query, const Numbers *builds, Contenders *contenders)
{
    for (guint i = 0; i < builds->count; i++)
        contenders->items[contenders->count++] = (Contender){
            .witness = builds->values[i],
            .same_failure = TRUE,
            .same = likeness_of(query, builds->values[i]).same,
        };
}

/* Where people link no reports of these kinds, there is no link to forecast, and the judge's
 * probability stands in for it. An issue's own Known Issue block leaves no doubt. */
static void decide(const Query *query, Contender *contender, gboolean forecasts)
{
    const Matcher *matcher = query->matcher;
    contender->shown = original_of(query, contender->witness);
    contender->probability =
        forecasts || (query->kind != REPORT_BUILD && contender->same < contender->link)
            ? contender->link
            : contender->same;
    for (guint i = 0; i < query->claims.count; i++) {
        guint32 claimed = query->claims.values[i];
        if (group_of(matcher, claimed) == group_of(matcher, contender->witness) &&
            query_sees(query, claimed)) {
            contender->shown = contender->witness = claimed;
            contender->probability = 1;
        }
    }
    contender->verdict = verdict_of(query, contender);
}

/* An open duplicate comes first, then a closed one, a related issue or thread, and a build. */
static int standing_of(const Query *query, const Contender *contender)
{
    if (contender->verdict == VERDICT_DUPLICATE)
        return record_at(query->matcher, contender->shown)->closed ? 3 : 4;
    return contender->verdict ? 1 + (contender->pair != NULL) : 0;
}

/* Without a forecast, the probabilities are of unlike things. The list is then in order of
 * standing, and no probability is above an earlier one. */
static void order_by_standing(const Query *query, Contenders *contenders)
{
    Contender *items = contenders->items;
    for (guint i = 1; i < contenders->count; i++) {
        Contender moving = items[i];
        guint at = i;
        for (; at > 0 && standing_of(query, &items[at - 1]) < standing_of(query, &moving); at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
    for (guint i = 1; i < contenders->count; i++)
        items[i].probability = MIN(items[i].probability, items[i - 1].probability);
}

static void add_match(const Query *query, const Contender *contender, Triage *triage)
{
    Match *match = triage_add_match(triage, record_id(query->matcher, contender->shown),
                                    contender->probability);
    match->verdict = contender->verdict;
    match->same_failure = contender->same_failure;
    match->same_probability = contender->same;
    match->link_probability = contender->link;
    if (contender->shown != contender->witness)
        match->through = g_strdup(record_id(query->matcher, contender->witness));
}

/* Those that are shown have the first claim on the list's places. */
static void list_matches(const Query *query, const Contenders *contenders, Triage *triage)
{
    guint spare = TRIAGE_MAX_MATCHES;
    for (guint i = 0; i < contenders->count; i++)
        spare -= spare && contenders->items[i].verdict;
    for (guint i = 0; i < contenders->count && triage->matches->len < TRIAGE_MAX_MATCHES; i++) {
        const Contender *contender = &contenders->items[i];
        if (!contender->verdict && !spare)
            continue;
        spare -= !contender->verdict;
        add_match(query, contender, triage);
    }
}

void rank_duplicates(const Query *query, const Pairs *pairs, Triage *triage, Answer *answer)
{
    const Matcher *matcher = query->matcher;
    if (matcher->observe)
        observe(query, pairs);
    Contenders contenders;
    contenders.count = 0;
    score_groups(query, pairs, &contenders);
    calibrate_links(query, &contenders, answer);
    add_builds(query, &pairs->sightings.builds, &contenders);

    gboolean forecasts = query->kind == REPORT_ISSUE &&
                         records_duplicates(matcher, tracker_at(matcher, query->tracker));
    guint kept = 0;
    for (guint i = 0; i < contenders.count; i++) {
        Contender contender = contenders.items[i];
        if (numbers_reach(matcher, &query->rejected, contender.witness))
            continue;
        decide(query, &contender, forecasts);
        answer->interest = fmaxf(answer->interest, interest_of(query, &contender));
        contenders.items[kept++] = contender;
    }
    contenders.count = kept;
    sort_contenders(&contenders);
    if (!forecasts)
        order_by_standing(query, &contenders);
    list_matches(query, &contenders, triage);
}
