#include "match/facts/hashed_signature.h"

#include <string.h>

#include "extract/pattern.h"
#include "match/facts/code_names.h"
#include "match/index/arena.h"

enum { INDEXED_FRAME_PAIRS = 3, OPENING_MESSAGE_WORDS = 3, PIECES_SEARCHED = 64 };

typedef enum {
    PART_WHOLE = 1,
    PART_FRAME,
    PART_FILE,
    PART_MACHINE,
    PART_TOP_FRAME,
    PART_MESSAGE,
    PART_TEST,
    PART_SUBSYSTEM,
} Part;

static guint32 key_of(Part part, guint32 hash)
{
    return hash ? term_key(hash_pair(part, hash), TERM_FAILURE) : 0;
}

static guint32 first_word(const char *text)
{
    if (!text)
        return 0;
    TermSet words = {0};
    terms_add_words(&words, text);
    return entry_key(words.entries[0]);
}

/* The key of the last part of a qualified name, if that is one word. */
static guint32 word_of_name(const char *name)
{
    const char *ending = name_ending(name, 1);
    return ending && !strpbrk(ending, " -+$") ? first_word(ending) : 0;
}

/* People and some runners leave out the package of a JVM's `org.shop.TillTest.close`. */
static const char *less_package(const char *test)
{
    PATTERN(qualified, "^(?:[a-z]\\w*\\.)+([A-Z][\\w$]*\\.[a-z]\\w*)$");
    Groups groups;
    return pattern_find(&qualified, test, &groups) ? test + groups.start[1] : test;
}

static void hash_frames(HashedSignature *hashed, const GPtrArray *frames)
{
    hashed->depth = MIN(frames->len, MAX_FRAMES);
    for (guint i = 0; i < hashed->depth; i++) {
        hashed->frames[i] = key_of(PART_FRAME, hash_name(name_ending(frames->pdata[i], 2)));
        if (is_library_frame(frames->pdata[i]) || (i == 0 && hashed->in_header && hashed->stock))
            hashed->library_frames |= 1U << i;
    }
    guint own = __builtin_ctz(~hashed->library_frames);
    if (own < hashed->depth) {
        hashed->function_word = word_of_name(frames->pdata[own]);
        hashed->unqualified = name_ending(frames->pdata[own], 1) == frames->pdata[own];
    }
}

static gboolean is_header(const char *file)
{
    const char *dot = file ? strrchr(file, '.') : NULL;
    return dot && g_strv_contains((const char *[]){".h", ".hh", ".hpp", ".hxx", NULL}, dot);
}

static gboolean follows_specific(const GPtrArray *signatures, const Signature *signature)
{
    gboolean follows = FALSE;
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *each = signatures->pdata[i];
        if (each == signature)
            return follows;
        follows |= !each->generic && g_strcmp0(each->format, "prose") != 0;
    }
    return FALSE;
}

/* A later exception is often a wrapper or a consequence, but a later crash is one in its own right.
 */
static gboolean is_secondary(const Signature *signature, const Report *report)
{
    if (signature->kind &&
        (g_str_has_prefix(signature->kind, "SIG") || g_str_equal(signature->kind, "assert")))
        return FALSE;
    for (guint i = 0; i < MIN(report->pieces->len, PIECES_SEARCHED); i++)
        if (follows_specific(((const Piece *)report->pieces->pdata[i])->signatures, signature))
            return TRUE;
    return follows_specific(report->signatures, signature);
}

static gboolean is_in_comment(const Signature *signature, const Report *report)
{
    for (guint i = 0; i < MIN(report->pieces->len, PIECES_SEARCHED); i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (g_ptr_array_find(piece->signatures, signature, NULL))
            return !piece->attachment;
    }
    return FALSE;
}

HashedSignature signature_hashed(const Signature *signature, const Report *report)
{
    HashedSignature failure = {
        .fingerprint = hash_name(signature->fingerprint),
        .kind = hash_name(signature->kind),
        .message = hash_name(signature->message),
        .file = hash_name(signature->file),
        .line = signature->line,
        .module = hash_name(signature->module),
        .subsystem = first_word(signature->subsystem),
        .test = hash_name(less_package(signature->test)),
        .machine = hash_name(signature->machine ? signature->machine : report->machine),
        .platform = hash_name(signature->platform ? signature->platform : report->platform),
        .class = signature->class,
        .generic = signature->generic != FALSE,
        .prose = g_strcmp0(signature->format, "prose") == 0,
        .in_header = is_header(signature->file),
        .in_build = report->kind == REPORT_BUILD,
        .code = message_code(signature->message),
        .filed = (guint32)CLAMP(report->created_at, 0, G_MAXUINT32),
        .asserts = g_strcmp0(signature->kind, "assert") == 0,
        .aborts = signature->kind &&
                  g_strv_contains((const char *[]){"assert", "SIGABRT", "SIGTRAP", NULL},
                                  signature->kind),
        .stock = is_stock_message(signature->message),
        .in_comment = is_in_comment(signature, report),
        .secondary = report->kind != REPORT_BUILD && is_secondary(signature, report),
        .kind_word = first_word(name_ending(signature->kind, 1)),
        .test_word = word_of_name(signature->test),
        .test_ending = hash_name(name_ending(signature->test, 1)),
    };
    hash_frames(&failure, signature->frames);
    failure.word_count = message_keys(signature->message, failure.words, MAX_MESSAGE_WORDS);
    if (!failure.in_build)
        message_keys(report->title, failure.title_words, MAX_TITLE_WORDS);
    return failure;
}

guint32 signature_anchor(const HashedSignature *failure, Anchor anchor)
{
    switch (anchor) {
    case ANCHOR_WHOLE:
        return key_of(PART_WHOLE, failure->fingerprint);
    case ANCHOR_FRAME:
        return key_of(PART_TOP_FRAME, failure->frames[0]);
    case ANCHOR_FILE:
        return key_of(PART_FILE, failure->file);
    default:
        return failure->machine ? key_of(PART_MACHINE, failure->machine ^ failure->kind) : 0;
    }
}

guint32 key_of_message(const HashedSignature *failure)
{
    guint32 hash = failure->word_count ? 0 : failure->message;
    for (guint i = 0; i < MIN(failure->word_count, OPENING_MESSAGE_WORDS); i++)
        hash = hash_pair(hash, failure->words[i]);
    return key_of(PART_MESSAGE, hash);
}

static void add_known(TermSet *terms, guint32 key)
{
    if (key)
        terms_add_key(terms, key, 0);
}

void signature_add_terms(const HashedSignature *failure, TermSet *terms)
{
    for (Anchor anchor = 0; anchor < ANCHORS; anchor++)
        add_known(terms, signature_anchor(failure, anchor));
    add_known(terms, key_of_message(failure));
    add_known(terms, key_of(PART_TEST, failure->test));
    add_known(terms, key_of(PART_SUBSYSTEM, failure->subsystem));
    for (guint i = 0; i < failure->depth; i++) {
        add_known(terms, failure->frames[i]);
        if (i > 0 && i <= INDEXED_FRAME_PAIRS)
            add_known(terms, term_key(hash_pair(failure->frames[i - 1], failure->frames[i]),
                                      TERM_FAILURE));
    }
}

guint32 key_of_file(const char *base_name)
{
    return key_of(PART_FILE, hash_name(base_name));
}
