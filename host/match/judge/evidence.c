#include <string.h>

#include "match/index/index.h"
#include "match/judge/comparison.h"
#include "model/timestamp.h"

enum { TOP_FRAMES = 8, TELLING_STACK = 2 };

#define DESCRIBE(name, expected) {#name, expected},

const Clue clue_list[CLUE_COUNT] = {CLUES(DESCRIBE)};

gboolean share_anything(const HashedSignature *first, const HashedSignature *second)
{
    if (first->fingerprint == second->fingerprint ||
        agree(first->function_word, second->function_word) || is_same_test(first, second) ||
        agree(first->message, second->message) ||
        (agree(first->file, second->file) && agree(first->line, second->line)))
        return TRUE;
    guint depth = MIN(second->depth, TOP_FRAMES);
    for (guint i = 0; i < MIN(first->depth, TOP_FRAMES); i++) {
        guint place = place_of(first->frames[i], second->frames, depth);
        if (place < depth && (!(first->library_frames >> i & 1) || i + place == 0))
            return TRUE;
    }
    guint words = 0;
    for (guint i = 0; i < first->word_count; i++)
        words += message_has(second, first->words[i]);
    return words > 1 && 2 * words >= MIN(first->word_count, second->word_count);
}

/* Builds spell a test's name one way, and people in several. */
static gboolean tests_differ(const HashedSignature *first, const HashedSignature *second)
{
    return first->in_build && second->in_build ? differ(first->test, second->test)
                                               : differ(first->test_ending, second->test_ending);
}

/* One check with a name of its own may be run by several tests. */
static void compare_tests(const Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    gboolean in_builds = first->in_build && second->in_build;
    gboolean is_one_check = agree(first->file, second->file) && agree(first->line, second->line) &&
                            clues[CLUE_rare_name] > 0 && !in_builds;
    clues[CLUE_same_test] = (float)is_same_test(first, second);
    if (!tests_differ(first, second) || is_one_check ||
        (first->class != CLASS_TEST && second->class != CLASS_TEST))
        return;
    clues[CLUE_other_test] = 1;
    clues[CLUE_other_test_in_builds] = (float)in_builds;
    clues[CLUE_other_test_alone] = MAX(comparison->alone, clues[CLUE_early_parting]);
}

static void compare_places(const Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    float alone = comparison->alone;
    clues[CLUE_other_file] = differ(first->file, second->file) ? 1 - comparison->same_stack : 0;
    clues[CLUE_other_module] = (float)differ(first->module, second->module);
    if (!agree(first->file, second->file))
        return;
    if (first->line && second->line)
        clues[CLUE_line_drift] = logf(1 + (float)ABS((gint64)first->line - second->line) / 100);
    if (first->in_header && first->class != CLASS_BUILD)
        clues[first->stock && second->stock ? CLUE_container_alone : CLUE_header_alone] = alone;
}

/* One exception may wrap the other, and name it in its message. */
static gboolean kinds_conflict(const HashedSignature *first, const HashedSignature *second)
{
    return differ(first->kind, second->kind) && first->kind_word != second->kind_word &&
           !message_has(first, second->kind_word) && !message_has(second, first->kind_word) &&
           !(first->aborts && second->aborts) && !first->prose && !second->prose;
}

static void compare_wholes(const Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    gboolean same_fingerprint = first->fingerprint == second->fingerprint;
    clues[CLUE_same_fingerprint] = (float)same_fingerprint;
    clues[CLUE_generic] = (float)(first->generic || second->generic);
    clues[CLUE_generic_alone] = clues[CLUE_generic] * comparison->alone;
    clues[CLUE_other_kind] = (float)kinds_conflict(first, second);
    clues[CLUE_no_kind] = (float)(!first->kind || !second->kind);
    clues[CLUE_secondary] = (float)(first->secondary || second->secondary);
    clues[CLUE_in_comment] = (float)(first->in_comment || second->in_comment);
    clues[CLUE_one_stack] = !first->depth != !second->depth ? clues[CLUE_rare_opening] : 0;
    if (first->prose || second->prose)
        clues[CLUE_named_in_prose] = MAX(clues[CLUE_rare_frame], clues[CLUE_rare_opening]);
    if ((first->in_build || second->in_build) && same_fingerprint && !clues[CLUE_generic] &&
        !tests_differ(first, second))
        clues[CLUE_recurs_in_builds] = 1 - clues[CLUE_stack_disagreement];
}

/* A build's title and date say nothing of its failure. */
static void compare_reports(const Comparison *comparison)
{
    enum { SEASON = 60 * SECONDS_PER_DAY };
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    if (first->in_build || second->in_build)
        return;
    compare_titles(comparison);
    /* Years make a likeness doubtful, but the very same stack is the same failure at any age. */
    gboolean is_identical =
        first->fingerprint == second->fingerprint && first->depth == second->depth &&
        first->depth >= TELLING_STACK &&
        memcmp(first->frames, second->frames, first->depth * sizeof *first->frames) == 0;
    if (first->filed && second->filed && !is_identical)
        clues[CLUE_time_apart] =
            logf(1 + (float)ABS((gint64)first->filed - second->filed) / SEASON);
    clues[CLUE_pasted_build_error] =
        (float)(first->class == CLASS_BUILD && second->class == CLASS_BUILD);
    clues[CLUE_message_only] =
        (float)((!first->depth || !second->depth) && (!first->file || !second->file));
}

Evidence evidence_of(const Matcher *matcher, const HashedSignature *first,
                     const HashedSignature *second)
{
    Evidence evidence = {{[CLUE_bias] = 1}};
    Comparison comparison = {
        .matcher = matcher,
        .sides = {first, second},
        .log_size = index_log_size(matcher),
        .log_recurrences =
            fmaxf(term_of_key(matcher, signature_anchor(first, ANCHOR_WHOLE))->log_holders,
                  term_of_key(matcher, signature_anchor(second, ANCHOR_WHOLE))->log_holders),
        .clues = evidence.clues,
    };
    compare_stacks(&comparison);
    compare_messages(&comparison);
    compare_places(&comparison);
    compare_tests(&comparison);
    compare_wholes(&comparison);
    compare_reports(&comparison);
    return evidence;
}
