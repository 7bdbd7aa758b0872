#include "evaluate/switches.h"

/* The percentage of each act that must be right. A wrong label costs more than a wrong hint. */
enum { COMMENT_PERCENT = 70, LABEL_PERCENT = 90, ASSIGN_PERCENT = 80 };

typedef struct {
    guint right, of;
} Score;

static gboolean reaches(Score score, guint percent)
{
    return score.of >= TALLY_MIN_CASES && 100 * score.right >= percent * score.of;
}

static json_t *switch_to_json(const char *topic, const char *setting, const char *cases,
                              Score score, guint percent)
{
    gboolean fit = reaches(score, percent);
    json_t *reason = score.of < TALLY_MIN_CASES
                         ? json_sprintf("too few %s can be checked: %u, and it takes %d", cases,
                                        score.of, TALLY_MIN_CASES)
                         : json_sprintf("people agreed with %u%% of %u %s, and it takes %u%%",
                                        100 * score.right / score.of, score.of, cases, percent);
    return json_pack("{ss sb ss? so}", "topic", topic, "fit", fit, "setting", fit ? setting : NULL,
                     "reason", reason);
}

/* Takes the lowest threshold that is good enough, or else the highest that can be checked. */
static json_t *threshold_switch(const char *topic, const char *option, const Tally *tally,
                                guint percent)
{
    Score above = {0}, chosen = {0};
    int chosen_bin = TALLY_BINS - 1;
    for (int bin = TALLY_BINS - 1; bin >= TALLY_BINS / 2; bin--) {
        above.right += tally->bins[bin].right;
        above.of += tally->bins[bin].count;
        if (tally->bins[bin].count && (reaches(above, percent) || chosen.of < TALLY_MIN_CASES)) {
            chosen = above;
            chosen_bin = bin;
        }
    }
    int threshold = 100 * chosen_bin / TALLY_BINS;
    g_autofree char *setting = g_strdup_printf("%s = 0.%d", option, threshold);
    g_autofree char *cases = chosen.of < TALLY_MIN_CASES
                                 ? g_strdup("likely guesses")
                                 : g_strdup_printf("guesses of %d%% or more", threshold);
    return switch_to_json(topic, setting, cases, chosen, percent);
}

json_t *switches_to_json(const Tally *duplicates, const Tally *components, const Tally *assignees)
{
    Score said = {duplicates->right + components->right + assignees->right,
                  duplicates->checked + components->checked + assignees->checked};
    return json_pack(
        "[ooo]", switch_to_json("Comments", "post = true", "suggestions", said, COMMENT_PERCENT),
        threshold_switch("Labels", "label_above", components, LABEL_PERCENT),
        threshold_switch("Assigning", "assign_above", assignees, ASSIGN_PERCENT));
}
