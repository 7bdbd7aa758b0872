#include "evaluate/tally.h"

#include <math.h>

void tally_add(Tally *tally, const Outcome *outcome)
{
    tally->issues++;
    tally->shown += outcome->shown;
    tally->known += outcome->known;
    tally->first += outcome->first;
    tally->top += outcome->top;
    if (!outcome->checkable || !outcome->guessed)
        return;
    tally->checked += outcome->shown;
    tally->right += outcome->shown && outcome->first;
    if (outcome->unmeasured)
        return;
    int bin = CLAMP((int)(outcome->probability * TALLY_BINS), 0, TALLY_BINS - 1);
    tally->bins[bin].count++;
    tally->bins[bin].right += outcome->first;
    tally->bins[bin].probability += outcome->probability;
}

static json_t *ratio(double sum, guint of, guint least)
{
    return of >= least ? json_real(round(sum / of * 1e4) / 1e4) : json_null();
}

json_t *share_to_json(guint count, guint of)
{
    return json_pack("{si si so}", "count", count, "of", of, "share",
                     ratio(count, of, TALLY_MIN_CASES));
}

static json_t *calibration_to_json(const Tally *tally)
{
    json_t *bins = json_array();
    double error = 0;
    guint total = 0;
    for (guint i = 0; i < TALLY_BINS; i++) {
        guint count = tally->bins[i].count;
        total += count;
        error += fabs(tally->bins[i].probability - tally->bins[i].right);
        json_array_append_new(bins,
                              json_pack("{so so si so so}", "from", ratio(i, TALLY_BINS, 1), "to",
                                        ratio(i + 1, TALLY_BINS, 1), "count", count, "predicted",
                                        ratio(tally->bins[i].probability, count, 1), "observed",
                                        ratio(tally->bins[i].right, count, 1)));
    }
    return json_pack("{so so}", "error", ratio(error, total, TALLY_MIN_CASES), "bins", bins);
}

json_t *tally_to_json(const Tally *tally, guint top_size)
{
    json_t *object = json_object();
    json_object_set_new(object, "spoke", share_to_json(tally->shown, tally->issues));
    json_object_set_new(object, "right", share_to_json(tally->right, tally->checked));
    json_object_set_new(object, "caught", share_to_json(tally->right, tally->known));
    json_object_set_new(object, "first", share_to_json(tally->first, tally->known));
    json_object_set_new(object, "top", share_to_json(tally->top, tally->known));
    json_object_set_new(object, "top_size", json_integer(top_size));
    json_object_set_new(object, "calibration", calibration_to_json(tally));
    return object;
}
