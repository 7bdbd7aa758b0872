#include "match/duplicates/likeness.h"

#include <math.h>

#include "match/judge/judge.h"

enum { NEAR_LINES = 25 };

#define MACHINE_SPELL (7 * SECONDS_PER_DAY)

static gboolean agree(guint32 first, guint32 second)
{
    return first && first == second;
}

/* After FaST (Rodrigues, Aloise and Fernandes, MSR 2022): frames near the top count most, and more
 * when they stand at the same depth. `rare_stack` weighs each by its rarity as well, and
 * `whole_stack` does so with little regard to depth. */
static void compare_stacks(Likeness *likeness, const Query *query)
{
    const HashedSignature *own = &query->failures[likeness->own_index];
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

static void compare_parts(Likeness *likeness, const Query *query, const Record *record)
{
    const HashedSignature *own = &query->failures[likeness->own_index];
    const HashedSignature *other = likeness->other;
    likeness->same_fingerprint = own->fingerprint == other->fingerprint;
    likeness->same_kind = agree(own->kind, other->kind);
    likeness->same_file = agree(own->file, other->file);
    likeness->near_line = likeness->same_file && own->line && other->line &&
                          ABS((gint64)own->line - other->line) <= NEAR_LINES;
    likeness->same_test = is_same_test(own, other);
    likeness->same_module = agree(own->module, other->module);
    likeness->generic = own->generic || other->generic;
    likeness->same_spell = agree(own->machine, other->machine) && likeness->same_kind &&
                           agree(own->subsystem, other->subsystem) && record->created &&
                           ABS((gint64)query->created - record->created) <= MACHINE_SPELL;
    guint words = 0;
    for (guint i = 0; i < own->word_count; i++)
        words += chosen_has((Chosen){other->words, other->word_count}, own->words[i]);
    likeness->message =
        agree(own->message, other->message)
            ? 1
            : 2 * (float)words / ((float)(own->word_count + other->word_count) + 0.1F);
}

guint record_signatures(const Matcher *matcher, const Record *record,
                        const HashedSignature **signatures)
{
    guint count = 0;
    const Passage *head = passage_at(matcher, record->head);
    for (const Passage *passage = head; passage && count < MAX_COMPARED_SIGNATURES;
         passage = passage_at(matcher, passage == head ? record->pieces[0] : passage->next))
        for (guint i = 0; i < passage->failure_count && count < MAX_COMPARED_SIGNATURES; i++)
            signatures[count++] = &passage_signatures(passage)[i];
    return count;
}

static gboolean is_specific(const HashedSignature *failure)
{
    return !failure->generic && !failure->prose;
}

Likeness likeness_of(const Query *query, guint32 record)
{
    Likeness best = {0};
    if (!query->failure_count)
        return best;
    const HashedSignature *others[MAX_COMPARED_SIGNATURES];
    guint count = record_signatures(query->matcher, record_at(query->matcher, record), others);
    gboolean both_specific = FALSE;
    for (guint i = 0; i < query->failure_count; i++) {
        for (guint j = 0; j < count; j++) {
            float same = judge_same(query->matcher, &query->failures[i], others[j]);
            both_specific |= is_specific(&query->failures[i]) && is_specific(others[j]);
            if (!best.other || same > best.same)
                best = (Likeness){.same = same, .own_index = i, .other = others[j]};
        }
    }
    if (!best.other)
        return best;
    best.conflict = both_specific && best.same < OTHER_FAILURE;
    compare_parts(&best, query, record_at(query->matcher, record));
    compare_stacks(&best, query);
    return best;
}

float likeness_kinship(const Likeness *likeness)
{
    return MAX(likeness->same, 0.6F * likeness->rare_stack + 0.25F * (float)likeness->same_file +
                                   0.15F * (float)likeness->same_test);
}

gboolean record_has_failure(const Matcher *matcher, const Record *record)
{
    return record->pieces[0] || passage_at(matcher, record->head)->failure_count;
}
