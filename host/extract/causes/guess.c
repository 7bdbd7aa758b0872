#include "extract/causes/guess.h"

#include <math.h>

#include "extract/causes/cues.h"
#include "extract/causes/marks.h"

enum {
    MAX_LINES = 1000,
    NEAR_LINES = 8, /* the score falls by 1 each time that the distance from the end doubles this */
    BURST_GAP = 3,  /* ordinary lines that may stand between the errors of one burst */
    BURST_SLACK = 1, /* how much less the first of a burst may weigh, and still stand for it */
};

typedef struct {
    int offset;
    int weight;
} Candidate;

/* Travis times each command, and echoes it first. */
static gboolean starts_command(Lines *lines, int offset)
{
    const char *above = lines_get(lines, offset - 1);
    return g_str_has_prefix(lines_get(lines, offset), "$ ") && above &&
           g_str_has_prefix(above, "travis_time:start");
}

/* The step's own output, the last line first. */
static GArray *read_candidates(Lines *lines, const Rules *rules, const Digest *passing)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    guint after_script = G_MAXUINT;
    /* Travis quotes the command in its exit line, and the command may have many lines. */
    PATTERN(end_of_quote, "^(?!The command ).*\" (?:failed and )?exited with ");
    gboolean in_quote = pattern_find(&end_of_quote, lines_get(lines, 0), NULL);
    const char *line = NULL;
    for (int offset = 0; offset > -MAX_LINES && (line = lines_get(lines, offset)); offset--) {
        Mark mark = mark_of(line);
        if (g_str_equal(line, EXCERPT_BREAK) || (candidates->len && starts_command(lines, offset)))
            break;
        if (mark == MARK_TIDYING_STARTS || (in_quote && g_str_has_prefix(line, "The command \""))) {
            g_array_set_size(candidates, 0);
            in_quote = FALSE;
        } else if (mark != MARK_NONE && mark != MARK_JOB_FAILED && offset < 0) {
            /* Actions starts a step with a group that holds its script. */
            if (g_str_has_prefix(line, "##[group]Run "))
                g_array_set_size(candidates, MIN(candidates->len, after_script));
            break;
        } else if (g_str_equal(line, "##[endgroup]")) {
            after_script = candidates->len;
        } else if (mark == MARK_NONE && !cues_is_filler(line) && !digest_has_line(passing, line) &&
                   !rules_match(rules, RULE_IGNORE, line)) {
            int flag = lines_is_flagged(lines, offset) ? CUES_ALARM : 0;
            g_array_append_vals(candidates, &(Candidate){offset, cues_weigh(line) + flag}, 1);
        }
    }
    return candidates;
}

static double score_of(const Candidate *candidates, guint place)
{
    return candidates[place].weight - log2(1 + (double)place / NEAR_LINES);
}

/* The most alarming line near the end, or the first of the burst that it is in. */
static const Candidate *choose(const Candidate *candidates, guint count)
{
    guint best = 0;
    for (guint i = 1; i < count; i++)
        if (candidates[i].weight > 0 && score_of(candidates, i) > score_of(candidates, best))
            best = i;
    int least = MAX(candidates[best].weight - BURST_SLACK, 1);
    for (guint i = best + 1, last = best; i < count && i - last <= BURST_GAP + 1; i++) {
        if (candidates[i].weight > 0)
            last = i;
        if (candidates[i].weight >= least)
            best = i;
    }
    return &candidates[best];
}

/* Fingerprints leave out numbers and long paths. These vary in their letters too. */
static char *masked(const char *line)
{
    static struct {
        Pattern pattern;
        const char *mask;
    } masks[] = {
        {{"\\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\\d+ )?[A-Z][a-z]{2} [\\d :]+\\d"
          "(?: [A-Z]{3,4}\\b)?(?: \\d{4})?"
          "|\\b(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]|[A-Z][a-z]{2} \\d\\d? )?\\d\\d:\\d\\d:\\d\\d"
          "(?:[.,]\\d+)?Z?",
          NULL},
         "<time>"},
        {{"^\\[?<time>\\]?:? (?=.)", NULL}, ""},
        {{"(?:/tmp|/var/folders|\\\\Temp)[/\\\\][\\w.-]+(?=[/\\\\])|(?<=/tmp/"
          ")[\\w-]+|\\btmp[._-]?\\w{6,}",
          NULL},
         "<tmp>"},
        {{"(?<![\\w.])(?:\\d+(?:\\.\\d+)? ?(?:ms|[hms]|min|sec(?:ond)?s?|minutes?) ?)+(?<! )\\b",
          NULL},
         "<duration>"},
        {{"\\b[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}\\b|\\b(?=[a-f]*\\d)(?=\\d*[a-f])[0-9a-f]{7,}\\b"
          "|\\b(?=(?:[A-Za-z]*+\\d++(?=[A-Za-z])){2})[A-Za-z\\d]{5,}\\b",
          NULL},
         "<id>"},
        {{"<id>-[a-z\\d]{5}\\b", NULL}, "<id>"},
    };
    char *text = g_strdup(line);
    for (gsize i = 0; i < G_N_ELEMENTS(masks); i++)
        text = pattern_replace(&masks[i].pattern, text, masks[i].mask);
    return text;
}

Draft *guess_cause(Lines *lines, const Rules *rules, const Digest *passing)
{
    PATTERN(of_a_test, "(?i)(?<![\\w/.-])(?:tests?|specs?|assert\\w*)(?![\\w/.-])");
    g_autoptr(GArray) candidates = read_candidates(lines, rules, passing);
    /* A step that printed nothing is known by its exit line. */
    Candidate chosen = candidates->len
                           ? *choose((Candidate *)(void *)candidates->data, candidates->len)
                           : (Candidate){0, 0};
    const char *line = lines_get(lines, chosen.offset);
    if (!line || g_str_equal(line, EXCERPT_BREAK))
        return NULL;
    Draft *draft = draft_new("guess", "failure", RANK_GUESS);
    draft->signature->message = masked(line);
    draft->signature->class = pattern_find(&of_a_test, line, NULL) ? CLASS_TEST : CLASS_BUILD;
    draft->generic = chosen.weight <= 0;
    draft->log_offset = chosen.offset;
    return draft;
}
