#include "match/duplicates/likeness.h"

#include <math.h>

#include "model/timestamp.h"

enum {
    NEAR_LINES = 25,
    TELLING_FRAMES = 3,
    HEADLESS_FRAMES = 5,
    RARE_FRAME_HOLDERS = 6,
    FAILURES_COMPARED = 40,
};

#define MACHINE_SPELL (7 * SECONDS_PER_DAY)

static gboolean agree(guint32 first, guint32 second)
{
    return first && first == second;
}

/* After FaST (Rodrigues, Aloise and Fernandes, MSR 2022): frames near the top count most, and more
 * when they stand at the same depth. `rare_stack` weighs each by its rarity as well, and
 * `whole_stack` does so with little regard to depth. */
static void compare_stacks(Likeness *likeness, const Query *query, const HashedSignature *own)
{
    const HashedSignature *other = likeness->other;
    float shared[3] = {0};
    float total[3] = {0};
    guint32 paired = 0;
    for (guint j = 0; own->depth && j < other->depth; j++) {
        float rarity = query->log_size - term_at(query->matcher, other->frames[j])->log_holders;
        total[0] += 1.0F / (float)(j + 1);
        total[1] += rarity * rarity / (float)(j + 2);
        total[2] += rarity / (float)(j + 8);
    }
    for (guint i = 0; other->depth && i < own->depth; i++) {
        float rarity = query->log_size - term_at(query->matcher, own->frames[i])->log_holders;
        total[0] += 1.0F / (float)(i + 1);
        total[1] += rarity * rarity / (float)(i + 2);
        total[2] += rarity / (float)(i + 8);
        guint j = 0;
        while (j < other->depth && (other->frames[j] != own->frames[i] || paired >> j & 1))
            j++;
        if (j == other->depth)
            continue;
        paired |= 1U << j;
        float nearness = 0.5F + 0.5F / (float)(1 + ABS((int)i - (int)j));
        shared[0] += (1.0F / (float)(i + 1) + 1.0F / (float)(j + 1)) * nearness;
        shared[1] += (1.0F / (float)(i + 2) + 1.0F / (float)(j + 2)) * rarity * rarity;
        shared[2] += (1.0F / (float)(i + 8) + 1.0F / (float)(j + 8)) * rarity;
        likeness->rarest_frame = MAX(likeness->rarest_frame, rarity / query->log_size);
    }
    likeness->whole_stack = shared[2] > 0 ? shared[2] / total[2] : 0;
    likeness->stack = shared[0] > 0 ? shared[0] / total[0] : 0;
    likeness->rare_stack = shared[1] > 0 ? shared[1] / total[1] : 0;
    guint common = 0;
    while (common < MIN(own->depth, other->depth) &&
           agree(own->frames[common], other->frames[common]))
        common++;
    likeness->common_top_frames = common;
    if (common)
        likeness->top_frame_rarity =
            1 - term_at(query->matcher, own->frames[0])->log_holders / query->log_size;
}

static gboolean is_same_failure(const Likeness *likeness, const HashedSignature *own)
{
    const HashedSignature *other = likeness->other;
    if (likeness->generic || own->prose || other->prose)
        return FALSE;
    if (likeness->same_fingerprint)
        return TRUE;
    gboolean messages_fit = likeness->message > 0.8F || !own->message || !other->message;
    /* A stack pasted without its header may be of any kind. */
    if (!own->kind || !other->kind)
        return likeness->common_top_frames >= HEADLESS_FRAMES;
    if (!likeness->same_kind || !messages_fit)
        return FALSE;
    if (likeness->near_line)
        return likeness->common_top_frames ||
               ((!own->depth || !other->depth) &&
                (own->line == other->line || likeness->message == 1));
    /* One of them may be a header alone, with only the frame that crashed. */
    guint comparable = MIN(MIN(own->depth, other->depth), TELLING_FRAMES);
    return likeness->common_top_frames >= MAX(comparable, 1) &&
           !(own->file && other->file && !likeness->same_file);
}

static gboolean share_rare_frame(const Query *query, const HashedSignature *own,
                                 const HashedSignature *other)
{
    guint32 most = RARE_FRAME_HOLDERS + (query->own.order != 0);
    return agree(own->frames[0], other->frames[0]) &&
           term_at(query->matcher, own->frames[0])->holders <= most;
}

static Bond bond_of(const Likeness *likeness, const Query *query, const HashedSignature *own,
                    const Record *record)
{
    const HashedSignature *other = likeness->other;
    if (is_same_failure(likeness, own))
        return BOND_SAME;
    /* Unrelated stacks meet at the line that reports every failure. */
    gboolean stacks_differ =
        own->depth && other->depth && !likeness->common_top_frames && likeness->rare_stack < 0.3F;
    if (likeness->near_line && (own->line == other->line || likeness->message > 0.8F) &&
        !likeness->generic && !stacks_differ)
        return BOND_SITE;
    if (!likeness->generic && share_rare_frame(query, own, other))
        return BOND_FRAME;
    if (likeness->same_machine && likeness->same_kind && agree(own->subsystem, other->subsystem) &&
        record->created && ABS((gint64)query->created - record->created) <= MACHINE_SPELL)
        return BOND_MACHINE;
    if (!likeness->generic && (likeness->common_top_frames || likeness->rare_stack > 0.5F))
        return BOND_STACK;
    if (!likeness->generic && likeness->message == 1)
        return BOND_MESSAGE;
    if (likeness->same_test)
        return BOND_TEST;
    return likeness->same_fingerprint ? BOND_GENERIC : BOND_NONE;
}

static Likeness compare(const Query *query, guint index, const HashedSignature *other,
                        const Record *record)
{
    const HashedSignature *own = &query->failures[index];
    Likeness likeness = {
        .own_index = index,
        .other = other,
        .same_fingerprint = own->fingerprint == other->fingerprint,
        .same_kind = agree(own->kind, other->kind),
        .same_file = agree(own->file, other->file),
        .same_test = agree(own->test, other->test),
        .same_module = agree(own->module, other->module),
        .same_machine = agree(own->machine, other->machine),
        .generic = own->generic || other->generic,
    };
    likeness.near_line = likeness.same_file && own->line && other->line &&
                         ABS((gint64)own->line - other->line) <= NEAR_LINES;
    if (own->message && other->message)
        likeness.message = own->message == other->message
                               ? 1
                               : 0.99F * sketch_similarity(&own->wording, &other->wording);
    compare_stacks(&likeness, query, own);
    likeness.bond = bond_of(&likeness, query, own, record);
    return likeness;
}

static float strength(const Likeness *likeness)
{
    if (!likeness->other)
        return -1;
    return 4.0F * (float)likeness->bond + likeness->rare_stack + likeness->message +
           (float)likeness->same_fingerprint - 0.1F * (float)likeness->own_index;
}

static gboolean is_specific(const HashedSignature *failure)
{
    return !failure->generic && !failure->prose;
}

Likeness likeness_of(const Query *query, guint32 record)
{
    const Record *other = record_at(query->matcher, record);
    Likeness best = {0};
    gboolean both_specific = FALSE;
    guint compared = 0;
    const Passage *head = passage_at(query->matcher, other->head);
    for (const Passage *passage = head;
         passage && query->failure_count && compared < FAILURES_COMPARED;
         passage = passage_at(query->matcher, passage == head ? other->pieces[0] : passage->next)) {
        for (guint j = 0; j < passage->failure_count; j++, compared++) {
            const HashedSignature *failure = &passage_signatures(passage)[j];
            for (guint i = 0; i < query->failure_count; i++) {
                Likeness likeness = compare(query, i, failure, other);
                both_specific |= is_specific(failure) && is_specific(&query->failures[i]);
                if (strength(&likeness) > strength(&best))
                    best = likeness;
            }
        }
    }
    best.conflict = both_specific && best.bond < BOND_MESSAGE && best.message < 0.7F;
    return best;
}

float likeness_kinship(const Likeness *likeness)
{
    if (likeness->bond == BOND_SAME)
        return 1;
    return 0.6F * likeness->rare_stack + 0.25F * (float)likeness->same_file +
           0.15F * (float)likeness->same_test;
}

gboolean record_has_failure(const Matcher *matcher, const Record *record)
{
    return record->pieces[0] || passage_at(matcher, record->head)->failure_count;
}
