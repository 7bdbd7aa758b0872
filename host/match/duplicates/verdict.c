/* A match is shown when a measured probability is high enough, or when a plain fact ties the two
 * reports. It is a duplicate only if the reader could close the new report for it. */
#include "match/duplicates/verdict.h"

#include <math.h>

#include "match/duplicates/naming.h"

enum { LONGEST_CHAIN = 8, LEAST_TEXTS_FOR_RARITY = 30 };

/* Of the probability that people will link the two. Between the first two, a match is shown if it
 * is among the project's most interesting; the third stands for that until there is a record. */
#define SELDOM_WORTH_A_LOOK 0.06F
#define ALWAYS_WORTH_A_LOOK 0.25F
#define USUALLY_WORTH_A_LOOK 0.1F
/* A name that ties the two is quick to check, so their probability counts this many times. */
#define WEIGHT_OF_A_NAME 3.0F
/* Of the probability that they are the same failure. */
#define PERHAPS_SAME 0.5F

guint32 original_of(const Query *query, guint32 record)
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

gboolean is_closed_for_query(const Query *query, guint32 record)
{
    for (guint step = 0; step < LONGEST_CHAIN && record && record != query->number; step++)
        record = record_at(query->matcher, record)->original;
    return record && record == query->number;
}

/* The forecast was measured between issues, in histories large enough to show which words are
 * rare. Elsewhere it needs a word or title that is plainly shared. */
static gboolean is_forecast_sound(const Query *query, const Pair *pair)
{
    if (!pair || query->kind == REPORT_BUILD)
        return FALSE;
    return query->matcher->totals.texts >= LEAST_TEXTS_FOR_RARITY ||
           pair->overlap.rare_identifier || pair->features[PAIR_title_letters] > 0.8F;
}

/* People close these without a link, so the forecast is low. */
static gboolean is_filed_again(const Pair *pair)
{
    return pair->features[PAIR_resubmitted] > 0.3F && pair->neighbour.cosine > 0.8F &&
           !pair->likeness.conflict;
}

/* A tracker shows the state of its own reports where they are named, but not of another's. */
static gboolean is_named_and_tells(const Query *query, const Contender *contender)
{
    const Record *shown = record_at(query->matcher, contender->shown);
    return numbers_reach(query->matcher, &query->references, contender->witness) &&
           (shown->project != query->tracker || shown->kind != query->kind ||
            (shown->closed && shown->resolution == RESOLVED_FIXED && query->failure_count));
}

/* A title names the other's failure, or an identifier that no third report has. */
static float weight_of(const Query *query, const Pair *pair)
{
    const Matcher *matcher = query->matcher;
    guint32 name = pair->overlap.rare_identifier;
    gboolean is_theirs_alone =
        name && term_at(matcher, table_get(matcher->term_numbers, name))->holders <=
                    1U + (query->own.order != 0);
    gboolean is_named =
        is_theirs_alone || pair->features[PAIR_title_names_failure] >= TELLING_NAMING;
    return is_named && !pair->likeness.conflict ? WEIGHT_OF_A_NAME : 1;
}

static gboolean is_tied_by_fact(const Query *query, const Contender *contender)
{
    const Pair *pair = contender->pair;
    return pair && (pair->likeness.same_spell || is_filed_again(pair) ||
                    is_named_and_tells(query, contender));
}

static gboolean is_always_shown(const Query *query, const Contender *contender)
{
    return contender->same_failure || contender->same >= PERHAPS_SAME ||
           is_tied_by_fact(query, contender);
}

float interest_of(const Query *query, const Contender *contender)
{
    if (is_always_shown(query, contender))
        return 1;
    if (!is_forecast_sound(query, contender->pair))
        return 0;
    return fminf(contender->raw_link * weight_of(query, contender->pair), 1);
}

static gboolean is_worth_a_look(const Query *query, const Contender *contender)
{
    if (!is_forecast_sound(query, contender->pair))
        return FALSE;
    float weight = weight_of(query, contender->pair);
    float least = tracker_at(query->matcher, query->tracker)->least_interest;
    return contender->link >= ALWAYS_WORTH_A_LOOK ||
           (contender->link * weight >= SELDOM_WORTH_A_LOOK &&
            contender->raw_link * weight >= (least > 0 ? least : USUALLY_WORTH_A_LOOK));
}

Verdict verdict_of(const Query *query, const Contender *contender)
{
    if (numbers_reach(query->matcher, &query->claims, contender->witness))
        return VERDICT_DUPLICATE;
    gboolean may_be_original = record_at(query->matcher, contender->shown)->kind == REPORT_ISSUE &&
                               !is_closed_for_query(query, contender->shown);
    if (contender->same_failure)
        return may_be_original ? VERDICT_DUPLICATE : VERDICT_RELATED;
    const Pair *pair = contender->pair;
    float link = is_forecast_sound(query, pair) ? contender->link : 0;
    /* Where both have a failure, the judge has the say on it, and words do not overrule that. */
    if (link >= LIKELY_DUPLICATE && may_be_original &&
        query->matcher->totals.texts >= LEAST_TEXTS_FOR_RARITY &&
        (!pair->likeness.other || contender->same >= PERHAPS_SAME))
        return VERDICT_DUPLICATE;
    return is_always_shown(query, contender) || is_worth_a_look(query, contender) ? VERDICT_RELATED
                                                                                  : VERDICT_NONE;
}
