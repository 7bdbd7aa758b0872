/* A signature as hashes. */
#pragma once

#include "match/facts/terms.h"
#include "model/report.h"

enum { MAX_FRAMES = 24, MAX_MESSAGE_WORDS = 12, MAX_TITLE_WORDS = 8 };

/* What is unknown is 0. */
typedef struct {
    guint32 fingerprint;
    guint32 kind;
    guint32 message;
    guint32 file;
    guint32 line;
    guint32 module;
    guint32 subsystem; /* as the key of a word */
    guint32 test;
    guint32 test_ending; /* the last part of the test's name */
    guint32 machine;
    guint32 platform;
    guint32 code;  /* the number that its message gives an error or a status */
    guint32 filed; /* when its report was, in seconds since the epoch */
    guint8 class;  /* a FailureClass */
    guint8 depth;
    guint8 word_count;
    guint8 generic : 1;
    guint8 prose : 1;
    guint8 asserts : 1;   /* it is an assertion */
    guint8 aborts : 1;    /* it is one, or the signal that one raises */
    guint8 stock : 1;     /* its message is of a sort that any program gives */
    guint8 in_header : 1; /* its file is one that others include */
    guint8 in_build : 1;
    guint8 in_comment : 1;
    guint8 unqualified : 1;     /* `function_word` is all of its frame's name */
    guint8 secondary : 1;       /* it follows a specific failure in a person's text */
    guint32 library_frames;     /* a bit for each frame that fails on its callers' behalf */
    guint32 frames[MAX_FRAMES]; /* keys in a fact, and term numbers in the index */

    /* The keys of words, by which a title or another message would name each part. */
    guint32 kind_word;
    guint32 function_word; /* of the first frame that is not a library's */
    guint32 test_word;
    guint32 words[MAX_MESSAGE_WORDS];     /* of the message, less its paths and numbers */
    guint32 title_words[MAX_TITLE_WORDS]; /* of its report, unless that is a build */
} HashedSignature;

/* One report may give a test's class or folder, and the other not. */
static inline gboolean is_same_test(const HashedSignature *first, const HashedSignature *second)
{
    return first->test && (first->test == second->test || first->test == second->test_ending ||
                           first->test_ending == second->test);
}

/* The terms that find a failure's other occurrences, the most telling first. */
typedef enum { ANCHOR_WHOLE, ANCHOR_FRAME, ANCHOR_FILE, ANCHOR_MACHINE, ANCHORS } Anchor;

/* `report` supplies the machine and platform where the signature has none. */
HashedSignature signature_hashed(const Signature *signature, const Report *report);
/* These take a failure whose frames are keys. An anchor that it lacks is 0. */
guint32 signature_anchor(const HashedSignature *failure, Anchor anchor);
void signature_add_terms(const HashedSignature *failure, TermSet *terms);
/* The key of the reports whose message opens with the same words. */
guint32 key_of_message(const HashedSignature *failure);

guint32 key_of_file(const char *base_name);
