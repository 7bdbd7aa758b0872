#include "match/judge/evidence.h"

#include <math.h>

#include "match/index/index.h"

/* A frame may be this far down the other stack, for inlining, and still be the same place. */
enum { INLINED_FRAMES = 2, TOP_FRAMES = 8 };

#define LIBRARY_WORTH 0.12F

#define DESCRIBE(name, expected) {#name, expected},

const Clue clue_list[CLUE_COUNT] = {CLUES(DESCRIBE)};

typedef struct {
    const Matcher *matcher;
    const HashedSignature *sides[2];
    float log_recurrences; /* of the reports with the commoner of the two fingerprints */
    float *clues;
} Comparison;

static gboolean agree(guint32 first, guint32 second)
{
    return first && first == second;
}

static gboolean differ(guint32 first, guint32 second)
{
    return first && second && first != second;
}

static float log_holders(const Matcher *matcher, guint32 key)
{
    return term_at(matcher, table_get(matcher->term_numbers, key))->log_holders;
}

/* One stack against the other. */
typedef struct {
    float agreed;   /* the frames that the other has too, the top ones counting most */
    float compared; /* the same, of all the frames that the other is long enough to have */
    float shared;   /* the worth of the frames that the other has too */
    float opening;  /* the worth of those before the first that it lacks */
    gboolean parts; /* it has such a frame, where the other goes on differently */
    gboolean function_found;
} StackView;

/* A frame tells little if it is a library's, or if many other failures pass through it. */
static float frame_worth(const Comparison *comparison, const HashedSignature *side, guint i)
{
    float others =
        term_at(comparison->matcher, side->frames[i])->log_holders - comparison->log_recurrences;
    float worth = 1 / (1 + 0.3F * MAX(others, 0) * MAX(others, 0));
    return side->library_frames >> i & 1 ? worth * LIBRARY_WORTH : worth;
}

static guint place_of_frame(const HashedSignature *side, guint32 frame)
{
    guint place = 0;
    while (place < side->depth && !agree(frame, side->frames[place]))
        place++;
    return place;
}

static guint function_place(const HashedSignature *side)
{
    guint place = __builtin_ctz(~side->library_frames);
    return place < side->depth ? place : 0;
}

static StackView view_stack(const Comparison *comparison, guint side)
{
    const HashedSignature *own = comparison->sides[side];
    const HashedSignature *other = comparison->sides[!side];
    StackView view = {0};
    float attention = 1;
    guint left = other->depth; /* the other's frames below the last that both have */
    for (guint i = 0; i < own->depth && left > 0; i++) {
        guint place = place_of_frame(other, own->frames[i]);
        if (i == 0 && agree(own->function_word, other->function_word) && place == other->depth &&
            (own->depth == 1 || other->depth == 1))
            place = 0;
        float worth = frame_worth(comparison, own, i);
        view.compared += worth * attention;
        if (place < other->depth) {
            view.agreed += worth * attention;
            view.shared += worth;
            view.opening += view.parts ? 0 : worth;
            view.function_found |=
                i == function_place(own) && place <= function_place(other) + INLINED_FRAMES;
            left = other->depth - 1 - place;
        } else {
            view.parts = TRUE;
        }
        attention /= 1 + 0.7F * worth;
    }
    return view;
}

static void compare_stacks(const Comparison *comparison)
{
    StackView first = view_stack(comparison, 0);
    StackView second = view_stack(comparison, 1);
    float *clues = comparison->clues;
    float agreement = (first.agreed + second.agreed) / (first.compared + second.compared);
    float shared = MIN(first.shared, second.shared);
    clues[CLUE_stack_agreement] = agreement * agreement * MIN(shared, 1);
    clues[CLUE_stack_disagreement] = 1 - agreement;
    clues[CLUE_shared_frames] = logf(1 + MIN(shared, 6));
    clues[CLUE_same_function] =
        (float)(first.function_found && second.function_found) *
        frame_worth(comparison, comparison->sides[0], function_place(comparison->sides[0]));
    clues[CLUE_other_function] = (float)(!first.function_found && !second.function_found);
    if (first.parts && second.parts)
        clues[CLUE_callers_part] = expf(-0.7F * MAX(first.opening, second.opening));
}

static gboolean has_word(const HashedSignature *side, guint32 word)
{
    for (guint i = 0; i < side->word_count; i++)
        if (side->words[i] == word)
            return TRUE;
    return word == side->kind_word;
}

/* One message against the other, with each word weighed by its rarity. */
typedef struct {
    float shared;
    float unshared;
    float rarest_name; /* of the identifiers that the other lacks */
} MessageView;

static MessageView view_message(const Comparison *comparison, guint side)
{
    const HashedSignature *own = comparison->sides[side];
    float log_size = index_log_size(comparison->matcher);
    MessageView view = {0};
    for (guint i = 0; i < own->word_count; i++) {
        gboolean is_name = entry_class(own->words[i]) == TERM_CODE;
        float others =
            log_holders(comparison->matcher, own->words[i]) - comparison->log_recurrences;
        float worth = (1 - MAX(others, 0) / log_size) * (is_name ? 1.5F : 1);
        if (has_word(comparison->sides[!side], own->words[i])) {
            view.shared += worth;
            continue;
        }
        view.unshared += worth;
        view.rarest_name = is_name ? MAX(view.rarest_name, worth) : view.rarest_name;
    }
    return view;
}

/* `alone` is from 0 to 1: how little the stacks have to say. */
static void compare_messages(const Comparison *comparison, float alone)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    MessageView one = view_message(comparison, 0);
    MessageView other = view_message(comparison, 1);
    float *clues = comparison->clues;
    float shared = MIN(one.shared, other.shared);
    float unshared = MIN(one.unshared, other.unshared);
    gboolean same_words = key_of_message(first) == key_of_message(second);
    clues[CLUE_same_message] = (float)(first->message == second->message);
    clues[CLUE_other_values] = (float)(same_words && first->message != second->message);
    clues[CLUE_word_disagreement] = unshared / (shared + unshared + 0.1F);
    clues[CLUE_shared_words] = logf(1 + shared) * (1 - clues[CLUE_word_disagreement]);
    clues[CLUE_shared_words_alone] = clues[CLUE_shared_words] * alone;
    clues[CLUE_other_names] = MIN(one.rarest_name, other.rarest_name);
    if (same_words && !(first->in_build && second->in_build))
        clues[CLUE_stock_message] =
            alone * MAX(log_holders(comparison->matcher, key_of_message(first)) - 1, 0);
}

static void compare_sites(const Comparison *comparison, float alone)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    clues[CLUE_other_file] = (float)differ(first->file, second->file);
    if (!agree(first->file, second->file))
        return;
    clues[CLUE_same_file] = 1;
    clues[CLUE_same_line] = (float)agree(first->line, second->line);
    if (first->line && second->line)
        clues[CLUE_line_drift] = logf(1 + (float)ABS((gint64)first->line - second->line) / 100);
    clues[CLUE_header_alone] = (float)first->in_header * alone;
}

static gboolean kinds_conflict(const HashedSignature *first, const HashedSignature *second)
{
    return differ(first->kind, second->kind) && !has_word(first, second->kind_word) &&
           !has_word(second, first->kind_word) && !first->prose && !second->prose;
}

gboolean share_anything(const HashedSignature *first, const HashedSignature *second)
{
    if (first->fingerprint == second->fingerprint || agree(first->file, second->file) ||
        agree(first->function_word, second->function_word) ||
        agree(first->test_word, second->test_word) || agree(first->message, second->message))
        return TRUE;
    for (guint i = 0; i < MIN(first->depth, TOP_FRAMES); i++)
        if (place_of_frame(second, first->frames[i]) < MIN(second->depth, TOP_FRAMES))
            return TRUE;
    guint words = 0;
    for (guint i = 0; i < first->word_count; i++)
        words += first->words[i] != second->kind_word && has_word(second, first->words[i]);
    return words > 0 && 2 * words >= MIN(first->word_count, second->word_count);
}

Evidence evidence_of(const Matcher *matcher, const HashedSignature *first,
                     const HashedSignature *second)
{
    Evidence evidence = {{[CLUE_bias] = 1}};
    float *clues = evidence.clues;
    float recurrences = MAX(log_holders(matcher, signature_anchor(first, ANCHOR_WHOLE)),
                            log_holders(matcher, signature_anchor(second, ANCHOR_WHOLE)));
    Comparison comparison = {matcher, {first, second}, recurrences, clues};
    if (first->depth && second->depth)
        compare_stacks(&comparison);
    float alone = MIN(first->depth, second->depth) > 1 ? expf(-clues[CLUE_shared_frames]) : 1;
    if (first->message && second->message)
        compare_messages(&comparison, alone);
    compare_sites(&comparison, alone);

    gboolean generic = first->generic || second->generic;
    gboolean other_test = differ(first->test_word, second->test_word);
    clues[CLUE_same_fingerprint] = (float)(first->fingerprint == second->fingerprint);
    clues[CLUE_recurs_in_builds] = clues[CLUE_same_fingerprint] * (float)!other_test *
                                   (float)(first->in_build && second->in_build);
    clues[CLUE_generic] = (float)generic;
    clues[CLUE_generic_without_stacks] = (float)generic * alone;
    clues[CLUE_other_kind] = (float)kinds_conflict(first, second);
    clues[CLUE_same_test] = (float)agree(first->test_word, second->test_word);
    clues[CLUE_other_test] = (float)other_test;
    clues[CLUE_other_test_alone] = (float)(other_test && first->class == CLASS_TEST) * alone *
                                   (1 - clues[CLUE_same_line] * clues[CLUE_same_message]);
    clues[CLUE_other_module] = (float)differ(first->module, second->module);
    clues[CLUE_other_subsystem] = (float)differ(first->subsystem, second->subsystem);
    return evidence;
}
