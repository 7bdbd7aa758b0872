#include "match/facts/hashed_signature.h"

#include "match/index/arena.h"

enum { INDEXED_FRAME_PAIRS = 3 };

typedef enum {
    PART_WHOLE = 1,
    PART_FRAME,
    PART_FILE,
    PART_MACHINE,
    PART_TOP_FRAME,
    PART_MESSAGE,
    PART_TEST,
    PART_SUBSYSTEM,
    PART_BUILD,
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
        .test = hash_name(signature->test),
        .machine = hash_name(signature->machine ? signature->machine : report->machine),
        .platform = hash_name(signature->platform ? signature->platform : report->platform),
        .generic = signature->generic != FALSE,
        .prose = g_strcmp0(signature->format, "prose") == 0,
        .depth = MIN(signature->frames->len, MAX_FRAMES),
        .wording = sketch_of(signature->message),
    };
    for (guint i = 0; i < failure.depth; i++)
        failure.frames[i] = key_of(PART_FRAME, hash_name(signature->frames->pdata[i]));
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

static void add_known(TermSet *terms, guint32 key)
{
    if (key)
        terms_add_key(terms, key, 0);
}

void signature_add_terms(const HashedSignature *failure, TermSet *terms)
{
    for (Anchor anchor = 0; anchor < ANCHORS; anchor++)
        add_known(terms, signature_anchor(failure, anchor));
    add_known(terms, key_of(PART_MESSAGE, failure->message));
    add_known(terms, key_of(PART_TEST, failure->test));
    add_known(terms, key_of(PART_SUBSYSTEM, failure->subsystem));
    for (guint i = 0; i < failure->depth; i++) {
        add_known(terms, failure->frames[i]);
        if (i > 0 && i <= INDEXED_FRAME_PAIRS)
            add_known(terms, term_key(hash_pair(failure->frames[i - 1], failure->frames[i]),
                                      TERM_FAILURE));
    }
}

guint32 key_for_builds(guint32 key)
{
    return key_of(PART_BUILD, key);
}

guint32 key_of_file(const char *base_name)
{
    return key_of(PART_FILE, hash_name(base_name));
}
