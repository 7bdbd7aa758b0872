#include "match/duplicates/duplicates.h"

#include <stdlib.h>

#include "match/scoring/calibration.h"

enum {
    /* A failure is rare while at most this many unlinked issues hold it. */
    RARE_FAILURE_GROUPS = 4,
    /* In a smaller history, rarity of words cannot be judged. */
    LEAST_TEXTS_FOR_WORDS = 30,
    BUILDS_READ = 8,
    BUILDS_SHOWN = 2,
    LONGEST_CHAIN = 8,
};

#define LIKELY_DUPLICATE 0.65F
/* The least probability of a related report, on weak evidence and on strong. */
#define WORTH_A_LOOK 0.12F
#define WORTH_A_LOOK_IF_STRONG 0.02F
/* What evidence is taken to be worth where a project's outcomes cannot tell. */
#define CLAIMED 0.99F
#define SAME_FAILURE_ELSEWHERE 0.6F
#define STRONG_BOND 0.3F

/* A group of duplicates. */
typedef struct {
    const Pair *witness; /* the member with the best evidence */
    float witness_share;
    float learned;
    float probability;
    Verdict verdict;
} Contender;

static int compare_contenders(const void *first, const void *second)
{
    const Contender *one = first;
    const Contender *other = second;
    if (one->probability != other->probability)
        return one->probability < other->probability ? 1 : -1;
    if (one->learned != other->learned)
        return one->learned < other->learned ? 1 : -1;
    return one->witness < other->witness ? -1 : 1;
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

static Bond strong_bond(const Pair *pair)
{
    return pair->likeness.bond >= BOND_MACHINE ? pair->likeness.bond : BOND_NONE;
}

static guint score_groups(const Query *query, const Pairs *pairs, Contender *contenders)
{
    const Network *network = &query->matcher->weights->networks[TASK_DUPLICATES];
    float shares[MAX_PAIRS];
    for (guint i = 0; i < pairs->count; i++)
        shares[i] = network_score(network, pairs->items[i].features, PAIR_FEATURE_COUNT);
    scores_to_probabilities(shares, pairs->count);
    guint count = 0;
    for (guint i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->items[i];
        Contender *group = contenders;
        while (group < contenders + count && group->witness->group != pair->group)
            group++;
        if (group == contenders + count)
            contenders[count++] = (Contender){.witness = pair, .witness_share = shares[i]};
        group->learned += shares[i];
        int stronger = (int)strong_bond(pair) - (int)strong_bond(group->witness);
        if (stronger > 0 || (stronger == 0 && shares[i] > group->witness_share)) {
            group->witness = pair;
            group->witness_share = shares[i];
        }
    }
    qsort(contenders, count, sizeof *contenders, compare_contenders);
    return count;
}

static const Record *witness_record(const Query *query, const Contender *contender)
{
    return record_at(query->matcher, contender->witness->neighbour.record);
}

static gboolean shares_rare_failure(const Query *query, const Pairs *pairs,
                                    const Contender *contender)
{
    return contender->witness->likeness.bond == BOND_SAME &&
           (pairs->same_failure_groups <= RARE_FAILURE_GROUPS || query->kind == REPORT_BUILD);
}

/* Whether the network's confidence can rest on more than a generic failure, or a title that two
 * different failures have. */
static gboolean may_be_duplicate(const Query *query, const Pair *pair)
{
    const Likeness *likeness = &pair->likeness;
    if (likeness->bond >= BOND_MESSAGE && likeness->bond != BOND_MACHINE)
        return query->matcher->totals.texts >= LEAST_TEXTS_FOR_WORDS || likeness->bond == BOND_SAME;
    if (likeness->conflict || query->matcher->totals.texts < LEAST_TEXTS_FOR_WORDS)
        return FALSE;
    if (likeness->generic)
        return pair->overlap.rare_identifier != 0;
    return TRUE;
}

static gboolean has_weak_evidence(const Pair *pair)
{
    if (pair->likeness.bond > BOND_GENERIC || pair->features[PAIR_referenced] > 0)
        return TRUE;
    gboolean same_title = pair->overlap.rare_title_words && !pair->likeness.generic &&
                          pair->features[PAIR_title_letters] > 0.8F;
    return !pair->likeness.conflict && (pair->overlap.rare_identifier || same_title);
}

/* People close these without a link, so the network rates them low. */
static gboolean is_filed_again(const Pair *pair)
{
    return pair->features[PAIR_resubmitted] > 0.3F && pair->neighbour.cosine > 0.8F &&
           !pair->likeness.conflict;
}

static void raise_to(Contender *contender, float probability, Verdict verdict)
{
    contender->probability = MAX(contender->probability, probability);
    contender->verdict = MAX(contender->verdict, verdict);
}

/* The network and the calibration learn from issues, so other kinds are judged by rule. */
static void judge(const Query *query, const Pairs *pairs, const Answer *answer,
                  Contender *contender)
{
    const Pair *pair = contender->witness;
    const Tracker *tracker = tracker_at(query->matcher, query->tracker);
    gboolean is_issue = witness_record(query, contender)->kind == REPORT_ISSUE;
    gboolean both_issues = is_issue && query->kind == REPORT_ISSUE;
    gboolean by_rule = !both_issues || !records_duplicates(query->matcher, tracker);
    if (query->kind == REPORT_BUILD)
        contender->probability = MIN(contender->probability, STRONG_BOND / 2);
    else if (contender->probability >= LIKELY_DUPLICATE && may_be_duplicate(query, pair))
        contender->verdict = is_issue ? VERDICT_DUPLICATE : VERDICT_RELATED;
    else if (contender->probability >= WORTH_A_LOOK && has_weak_evidence(pair))
        contender->verdict = VERDICT_RELATED;

    if (strong_bond(pair) && by_rule)
        raise_to(contender, STRONG_BOND + 0.01F * (float)strong_bond(pair), VERDICT_RELATED);
    else if (strong_bond(pair) && contender->probability >= WORTH_A_LOOK_IF_STRONG)
        raise_to(contender, 0, VERDICT_RELATED);
    if (is_filed_again(pair))
        raise_to(contender, 0, VERDICT_RELATED);
    if (pair->features[PAIR_referenced] > 0 && !both_issues)
        raise_to(contender, STRONG_BOND, VERDICT_RELATED);

    if (shares_rare_failure(query, pairs, contender)) {
        float precision =
            same_failure_precision(query->matcher, both_issues ? tracker : &(Tracker){0});
        if (!is_issue)
            raise_to(contender, SAME_FAILURE_ELSEWHERE, VERDICT_RELATED);
        else if (precision >= SAME_FAILURE_ELSEWHERE && by_rule)
            raise_to(contender, precision, VERDICT_DUPLICATE);
        else if (precision >= LIKELY_DUPLICATE &&
                 pair->neighbour.record == answer->choices[TASK_DUPLICATES])
            raise_to(contender, LIKELY_DUPLICATE, VERDICT_DUPLICATE);
        else
            raise_to(contender, 0, VERDICT_RELATED);
    }
    if (numbers_reach(query->matcher, &query->claims, pair->group))
        raise_to(contender, CLAIMED, VERDICT_DUPLICATE);
}

/* People want the report that the others were closed for. */
static guint32 original_of(const Query *query, guint32 record)
{
    for (guint step = 0; step < LONGEST_CHAIN; step++) {
        guint32 original = record_at(query->matcher, record)->original;
        if (!query_sees(query, original) ||
            record_at(query->matcher, original)->kind != REPORT_ISSUE)
            break;
        record = original;
    }
    return record;
}

static void add_match(const Query *query, const Contender *contender, Triage *triage)
{
    guint32 witness = contender->witness->neighbour.record;
    guint32 shown = original_of(query, witness);
    for (guint i = 0; i < query->claims.count; i++)
        if (group_of(query->matcher, query->claims.values[i]) == contender->witness->group &&
            query_sees(query, query->claims.values[i]))
            shown = witness = query->claims.values[i];
    Match *match =
        triage_add_match(triage, record_id(query->matcher, shown), contender->probability);
    match->verdict = contender->verdict;
    if (shown != witness)
        match->through = g_strdup(record_id(query->matcher, witness));
}

static gboolean is_newer(const Record *first, const Record *second)
{
    return first->created != second->created ? first->created > second->created
                                             : first->order > second->order;
}

/* The newest build with the failure, or failing that with its site or its rare frame. */
static guint32 newest_build(const Query *query, guint failure)
{
    Numbers builds = {0};
    for (Anchor anchor = 0; anchor < ANCHOR_MACHINE; anchor++)
        retrieve_holders(query, key_for_builds(query->anchors[failure][anchor]), BUILDS_READ,
                         &builds);
    guint32 best = 0;
    Bond best_bond = BOND_FRAME;
    for (guint i = 0; i < builds.count; i++) {
        guint32 build = builds.values[i];
        Bond bond = likeness_of(query, build).bond;
        if (bond < best_bond || numbers_reach(query->matcher, &query->rejected, build))
            continue;
        if (bond > best_bond ||
            is_newer(record_at(query->matcher, build), record_at(query->matcher, best))) {
            best = build;
            best_bond = bond;
        }
    }
    return best;
}

static void add_builds(const Query *query, Triage *triage)
{
    Numbers shown = {0};
    for (guint i = 0; i < query->failure_count && shown.count < BUILDS_SHOWN; i++) {
        guint32 build = query->failures[i].generic ? 0 : newest_build(query, i);
        if (!build || numbers_reach(query->matcher, &shown, build))
            continue;
        shown.values[shown.count++] = build;
        guint place = 0;
        double probability = SAME_FAILURE_ELSEWHERE;
        for (guint j = 0; j < triage->matches->len; j++) {
            const Match *match = triage->matches->pdata[j];
            if (match->verdict || match->probability > probability) {
                place = j + 1;
                probability = MIN(probability, match->probability);
            }
        }
        triage_add_match(triage, record_id(query->matcher, build), probability)->verdict =
            VERDICT_RELATED;
        g_ptr_array_insert(triage->matches, (int)MIN(place, TRIAGE_MAX_MATCHES - 1),
                           g_ptr_array_steal_index(triage->matches, triage->matches->len - 1));
    }
    g_ptr_array_set_size(triage->matches, (int)MIN(triage->matches->len, TRIAGE_MAX_MATCHES));
}

static void note_answer(const Query *query, const Pairs *pairs, const Contender *contenders,
                        guint count, Answer *answer)
{
    if (!count)
        return;
    answer->choices[TASK_DUPLICATES] = contenders->witness->neighbour.record;
    answer->log_odds[TASK_DUPLICATES] = log_odds_of(contenders->learned);
    for (const Contender *each = contenders; each < contenders + count && !answer->same_failure;
         each++)
        if (shares_rare_failure(query, pairs, each) &&
            witness_record(query, each)->kind == REPORT_ISSUE)
            answer->same_failure = each->witness->neighbour.record;
}

void rank_duplicates(const Query *query, const Pairs *pairs, Triage *triage, Answer *answer)
{
    if (query->matcher->observe)
        observe(query, pairs);
    Contender contenders[MAX_PAIRS];
    guint count = score_groups(query, pairs, contenders);
    note_answer(query, pairs, contenders, count, answer);

    float probabilities[MAX_PAIRS];
    for (guint i = 0; i < count; i++)
        probabilities[i] = contenders[i].learned;
    const Tracker *tracker = tracker_at(query->matcher, query->tracker);
    if (records_duplicates(query->matcher, tracker))
        calibrate(tracker, TASK_DUPLICATES, probabilities, count);
    for (guint i = 0; i < count; i++) {
        contenders[i].probability = probabilities[i];
        judge(query, pairs, answer, &contenders[i]);
    }
    qsort(contenders, count, sizeof *contenders, compare_contenders);
    for (guint i = 0; i < count && triage->matches->len < TRIAGE_MAX_MATCHES; i++)
        if (!numbers_reach(query->matcher, &query->rejected, contenders[i].witness->group))
            add_match(query, &contenders[i], triage);
    add_builds(query, triage);
}
