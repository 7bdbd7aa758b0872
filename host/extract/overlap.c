#include "extract/overlap.h"

#include <string.h>

gboolean draft_continues(const Draft *draft, const Draft *next)
{
    static const char *const raised[] = {"SIGABRT", "SIGTRAP", "SIGILL", NULL};
    const Signature *assertion = draft->signature;
    const Signature *stack = next->signature;
    if (draft->open && g_str_equal(assertion->format, stack->format))
        return next->sequel || (stack->file && !assertion->file);
    return draft->rank == RANK_CRASH && assertion->file && assertion->frames->len <= 1 &&
           !stack->file && (next->rank == RANK_CRASH || next->rank == RANK_STACK) &&
           (!stack->kind || g_strv_contains(raised, stack->kind));
}

gboolean draft_absorb(Draft *draft, Draft *other, const Rules *rules)
{
    static const gsize fields[] = {offsetof(Signature, test),       offsetof(Signature, platform),
                                   offsetof(Signature, machine),    offsetof(Signature, version),
                                   offsetof(Signature, vm_version), offsetof(Signature, gc),
                                   offsetof(Signature, subsystem),  offsetof(Signature, message),
                                   offsetof(Signature, file)};
    if (!draft->signature->file)
        draft->signature->line = other->signature->line;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        char **field = G_STRUCT_MEMBER_P(draft->signature, fields[i]);
        if (!*field)
            *field = g_steal_pointer((char **)G_STRUCT_MEMBER_P(other->signature, fields[i]));
    }
    GPtrArray *frames = other->signature->frames;
    gboolean longer = frames->len > draft->signature->frames->len;
    if (longer) {
        other->signature->frames = draft->signature->frames;
        draft->signature->frames = frames;
        draft->sited = other->sited;
        g_clear_pointer(&draft->top, place_free);
        draft->top = g_steal_pointer(&other->top);
    }
    if (longer || draft->open)
        draft_settle(draft, rules);
    return longer;
}

/* People leave out a name's package. */
static gboolean same_name(const char *full, const char *name)
{
    if (!full || !g_str_has_suffix(full, name))
        return FALSE;
    gsize start = strlen(full) - strlen(name);
    return start == 0 || strchr(".:", full[start - 1]);
}

static gboolean has_frame(const Signature *signature, const char *name)
{
    for (guint i = 0; i < signature->frames->len; i++)
        if (same_name(signature->frames->pdata[i], name))
            return TRUE;
    return FALSE;
}

static gboolean messages_agree(const char *whole, const char *part)
{
    enum { OPENING_BYTES = 20 };
    return !part || (whole && (strncmp(whole, part, MIN(strlen(part), OPENING_BYTES)) == 0 ||
                               strstr(whole, part)));
}

gboolean draft_covers(const Draft *whole, const Draft *part)
{
    const Signature *all = whole->signature;
    const Signature *some = part->signature;
    if (g_str_equal(all->fingerprint, some->fingerprint))
        return TRUE;
    if (part->rank == RANK_GUESS || whole->rank == RANK_GUESS)
        return FALSE;
    if (part->rank == RANK_VERDICT || whole->rank == RANK_VERDICT)
        return whole->rank == part->rank && g_strcmp0(all->kind, some->kind) == 0 && all->test &&
               some->test && same_name(all->test, some->test) &&
               messages_agree(all->message, some->message);
    if (some->file &&
        (g_strcmp0(all->file, some->file) != 0 || (some->line && all->line != some->line)))
        return FALSE;
    if (some->frames->len && !has_frame(all, some->frames->pdata[0]))
        return FALSE;
    if (part->rank == RANK_PROSE)
        return whole->rank != RANK_PROSE || all->frames->len >= some->frames->len;
    if (some->kind && !same_name(all->kind, some->kind))
        return FALSE;
    if (part->rank == RANK_STACK)
        return whole->rank < RANK_STACK &&
               has_frame(all, some->frames->pdata[some->frames->len > 1]);
    if (some->frames->len > 1 || whole->rank == RANK_PROSE)
        return FALSE;
    if (all->frames->len > some->frames->len)
        return some->file || messages_agree(all->message, some->message);
    return some->file && all->message && messages_agree(all->message, some->message);
}
