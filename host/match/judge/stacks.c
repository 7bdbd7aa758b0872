#include "match/judge/comparison.h"

/* A frame may be INLINED_FRAMES down the other stack, and still be the same place. */
enum { INLINED_FRAMES = 2, TELLING_FRAMES = 3, DEEPEST_PARTING = 12 };

#define LIBRARY_WORTH 0.2F

/* One stack against the other, as far down as the other reaches. */
typedef struct {
    float agreed;   /* the frames that the other has too, the top ones counting most */
    float compared; /* the same, of all its frames */
    float shared;   /* the worth of the frames that the other has too */
    float opening;  /* the worth of those before the first that it lacks */
    float rarest;   /* the scarcity of the rarest of them near the top */
    gboolean parts; /* it has a frame that the other lacks */
    gboolean function_found;
} StackView;

static gboolean is_library(const HashedSignature *side, guint place)
{
    return side->library_frames >> place & 1;
}

/* The first frame from `place` on that is not a library's, or the stack's depth. */
static guint next_own(const HashedSignature *side, guint place)
{
    while (place < side->depth && is_library(side, place))
        place++;
    return place;
}

static guint function_place(const HashedSignature *side)
{
    return next_own(side, 0) % side->depth;
}

/* A frame tells little if it is a library's, or if many other failures pass through it. */
static float frame_worth(const Comparison *comparison, const HashedSignature *side, guint place)
{
    const Term *term = term_at(comparison->matcher, side->frames[place]);
    float others = MAX(term->log_holders - comparison->log_recurrences, 0);
    return (is_library(side, place) ? LIBRARY_WORTH : 1) / (1 + 0.3F * others * others);
}

/* A lone frame, as in a title or an assertion, may lack its class. */
static guint place_in_other(const HashedSignature *own, guint place, const HashedSignature *other)
{
    guint found = place_of(own->frames[place], other->frames, other->depth);
    gboolean is_lone = own->depth == 1 || other->depth == 1;
    if (found == other->depth && is_lone && place == function_place(own) &&
        agree(own->function_word, other->function_word) && (own->unqualified || other->unqualified))
        return function_place(other);
    return found;
}

static StackView view_stack(const Comparison *comparison, guint side)
{
    const HashedSignature *own = comparison->sides[side];
    const HashedSignature *other = comparison->sides[!side];
    StackView view = {0};
    float attention = 1;
    guint own_frames = 0;
    for (guint i = 0, found = other->depth; i < own->depth && found + 1 != other->depth; i++) {
        found = place_in_other(own, i, other);
        float worth = frame_worth(comparison, own, i);
        view.compared += worth * attention;
        view.parts |= found == other->depth;
        if (found < other->depth) {
            view.agreed += worth * attention;
            view.shared += worth;
            view.opening += view.parts ? 0 : worth;
            view.function_found |=
                i == function_place(own) && found <= function_place(other) + INLINED_FRAMES;
            float rarity = scarcity(term_at(comparison->matcher, own->frames[i]));
            if (own_frames < TELLING_FRAMES)
                view.rarest = MAX(view.rarest, is_library(own, i) ? rarity / 2 : rarity);
        }
        own_frames += !is_library(own, i);
        attention /= 1 + 0.7F * worth;
    }
    return view;
}

/* The frames that both open with, libraries' aside, may be a helper's that many failures pass. */
static void compare_openings(const Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    const Term *top = NULL;
    const Term *rarest = NULL;
    guint i = next_own(first, 0);
    guint j = next_own(second, 0);
    guint common = 0;
    for (; i < first->depth && j < second->depth && agree(first->frames[i], second->frames[j]);
         i = next_own(first, i + 1), j = next_own(second, j + 1), common++) {
        const Term *term = term_at(comparison->matcher, first->frames[i]);
        top = top ? top : term;
        rarest = rarest && rarest->holders <= term->holders ? rarest : term;
    }
    if (!top)
        return;
    comparison->clues[CLUE_top_is_helper] = top->log_holders - rarest->log_holders;
    if (i < first->depth && j < second->depth && common < DEEPEST_PARTING)
        comparison->clues[CLUE_parting_after_common] = 1 - scarcity(rarest);
}

void compare_stacks(Comparison *comparison)
{
    const HashedSignature *first = comparison->sides[0];
    const HashedSignature *second = comparison->sides[1];
    float *clues = comparison->clues;
    comparison->alone = 1;
    if (!first->depth || !second->depth)
        return;
    StackView one = view_stack(comparison, 0);
    StackView other = view_stack(comparison, 1);
    float agreement = (one.agreed + other.agreed) / (one.compared + other.compared);
    float shared = MIN(MIN(one.shared, other.shared), 6);
    clues[CLUE_stack_disagreement] = 1 - agreement;
    clues[CLUE_shared_frames] = logf(1 + shared) * agreement;
    clues[CLUE_rare_frame] = MIN(one.rarest, other.rarest) * agreement;
    clues[CLUE_other_function] = (float)(!one.function_found && !other.function_found);
    if (one.parts && other.parts) {
        gboolean is_stock = first->stock || second->stock || !first->message || !second->message;
        clues[CLUE_early_parting] = expf(-0.5F * MAX(one.opening, other.opening));
        clues[CLUE_parting_after_stock] = (float)is_stock * (1 - agreement);
    }
    compare_openings(comparison);
    comparison->same_stack = agreement * agreement * MIN(shared / 3, 1);
    if (MIN(first->depth, second->depth) > 1)
        comparison->alone = 1 / (1 + shared);
}
