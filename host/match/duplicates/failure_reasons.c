#include <string.h>

#include "match/duplicates/reasons.h"
#include "match/facts/code_names.h"
#include "match/judge/judge.h"
#include "model/reason.h"

enum { LONGEST_NAME = 56, LEAST_MESSAGE_WORDS = 2, MOST_FRAME_HOLDERS = 25 };

static gboolean is_assertion(const Signature *signature)
{
    return g_strcmp0(signature->kind, "assert") == 0;
}

/* Extraction calls a failure of no particular kind "failure". */
static gboolean has_telling_kind(const Signature *signature)
{
    static const char *const plain[] = {"assert", "failure", "panic", NULL};
    return signature->kind && !g_strv_contains(plain, signature->kind);
}

static const char *short_name(const char *name, guint parts)
{
    return strlen(name) > LONGEST_NAME / (3 - parts) ? name_ending(name, parts) : name;
}

static char *site_reason(const Signature *signature, const Likeness *likeness)
{
    g_autofree char *site = g_strdup_printf("%s:%d", signature->file, signature->line);
    const char *what = likeness->same < SAME_FAILURE ? "both fail"
                       : is_assertion(signature)     ? "same assertion"
                                                     : "same error";
    if ((guint32)signature->line == likeness->other->line)
        return reason_new("%s at %q", what, site);
    return reason_new("%s at %q (line %d there)", what, site, likeness->other->line);
}

/* The first frame that both have and that says where they are, or `depth`. */
static guint telling_frame(const Subject *subject, const Likeness *likeness)
{
    const HashedSignature *own = &subject->query->failures[likeness->own_index];
    Chosen other = {likeness->other->frames, likeness->other->depth};
    for (guint i = 0; i < own->depth; i++) {
        if (own->library_frames >> i & 1 || !chosen_has(other, own->frames[i]))
            continue;
        guint32 holders = term_at(subject->query->matcher, own->frames[i])->holders;
        if (holders <= MOST_FRAME_HOLDERS ||
            (i < likeness->common_top_frames && likeness->same >= SAME_FAILURE))
            return i;
    }
    return own->depth;
}

static char *frames_reason(const Subject *subject, const Likeness *likeness)
{
    const HashedSignature *own = &subject->query->failures[likeness->own_index];
    const Signature *signature = subject->signatures->pdata[likeness->own_index];
    guint place = telling_frame(subject, likeness);
    if (place == own->depth)
        return NULL;
    const char *frame = short_name(signature->frames->pdata[place], 2);
    int common = (int)likeness->common_top_frames;
    if (own->prose || likeness->other->prose)
        return reason_new("both name %q", frame);
    if (place >= likeness->common_top_frames)
        return reason_new("both stacks pass through %q", frame);
    if (likeness->same_kind && has_telling_kind(signature))
        return reason_new(common > 1 ? "same %q in %q, with the same top %d frames"
                                     : "same %q in %q",
                          short_name(signature->kind, 1), frame, common);
    if (common == 1)
        return reason_new("same top frame, %q", frame);
    return reason_new(place ? "same top %d frames, through %q" : "same top %d frames, from %q",
                      common, frame);
}

/* Beside a stack, a message that many reports have adds nothing. */
static char *message_reason(const Subject *subject, const Likeness *likeness, gboolean is_alone)
{
    const Matcher *matcher = subject->query->matcher;
    const HashedSignature *own = &subject->query->failures[likeness->own_index];
    const Signature *signature = subject->signatures->pdata[likeness->own_index];
    guint32 key = key_of_message(own);
    gboolean is_stock =
        own->word_count < LEAST_MESSAGE_WORDS ||
        term_at(matcher, table_get(matcher->term_numbers, key))->holders > MOST_FRAME_HOLDERS;
    if (!key || (is_stock && !(is_alone && likeness->same >= SAME_FAILURE)))
        return NULL;
    if (likeness->message == 1)
        return reason_new("same message, %q", signature->message);
    if (likeness->message > 0.7F ||
        (is_alone && likeness->other->message && likeness->same >= SAME_FAILURE))
        return reason_new("a message much like %q", signature->message);
    return NULL;
}

/* For a stack of libraries' frames, none of which is worth citing. */
static char *outline_reason(const Subject *subject, const Likeness *likeness)
{
    const Signature *signature = subject->signatures->pdata[likeness->own_index];
    if (likeness->common_top_frames > 1)
        return reason_new("same top %d frames", (int)likeness->common_top_frames);
    if (likeness->same_kind && has_telling_kind(signature))
        return reason_new("same %q", short_name(signature->kind, 1));
    return NULL;
}

static char *spell_reason(const Subject *subject, const Signature *signature)
{
    const char *machine = signature->machine ? signature->machine : subject->report->machine;
    return reason_new("also %q in %q on the machine %q, within a week", signature->kind,
                      signature->subsystem, machine);
}

static void add_reason(GPtrArray *reasons, char *reason)
{
    if (reason)
        g_ptr_array_add(reasons, reason);
}

void add_failure_reasons(const Subject *subject, const Likeness *likeness, GPtrArray *reasons)
{
    if (!likeness->other)
        return;
    const Signature *signature = subject->signatures->pdata[likeness->own_index];
    gboolean is_same = likeness->same >= SAME_FAILURE;
    if (likeness->same_spell && !is_same)
        add_reason(reasons, spell_reason(subject, signature));
    if (likeness->same < OTHER_FAILURE)
        return;
    char *frames = frames_reason(subject, likeness);
    gboolean has_lines = signature->line && likeness->other->line;
    if (likeness->same_file && has_lines && (likeness->near_line || is_same) &&
        (is_assertion(signature) || !frames))
        add_reason(reasons, site_reason(signature, likeness));
    add_reason(reasons, frames);
    if (likeness->same_test)
        add_reason(reasons, reason_new("same test, %q", signature->test));
    add_reason(reasons, message_reason(subject, likeness, !reasons->len));
    if (is_same && !reasons->len)
        add_reason(reasons, outline_reason(subject, likeness));
}
