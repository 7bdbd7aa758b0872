/* A signature as hashes. */
#pragma once

#include "match/facts/terms.h"
#include "model/report.h"

enum { MAX_FRAMES = 24, MAX_MESSAGE_WORDS = 14 };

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
    guint32 machine;
    guint32 platform;
    guint8 class; /* a FailureClass */
    guint8 generic;
    guint8 prose;
    guint8 in_header; /* its file is one that others include, as a container's is */
    guint8 in_build;
    guint8 word_count;
    guint16 depth;
    guint32 library_frames;     /* a bit for each frame of a standard library */
    guint32 frames[MAX_FRAMES]; /* keys in a fact, and term numbers in the index */
    Sketch wording;             /* of the message */

    /* The keys of words, by which a title or another message would name each part. */
    guint32 kind_word;
    guint32 function_word; /* of the first frame that is not a library's */
    guint32 test_word;
    guint32 words[MAX_MESSAGE_WORDS]; /* of the message, less its paths and numbers */
} HashedSignature;

/* The terms that find a failure's other occurrences, the most telling first. */
typedef enum { ANCHOR_WHOLE, ANCHOR_FRAME, ANCHOR_FILE, ANCHOR_MACHINE, ANCHORS } Anchor;

/* `report` supplies the machine and platform where the signature has none. */
HashedSignature signature_hashed(const Signature *signature, const Report *report);
/* These take a failure whose frames are keys. An anchor that it lacks is 0. */
guint32 signature_anchor(const HashedSignature *failure, Anchor anchor);
void signature_add_terms(const HashedSignature *failure, TermSet *terms);
/* The keys under which reports that hold this message, or this test, are counted. */
guint32 key_of_message(const HashedSignature *failure);
guint32 key_of_test(const HashedSignature *failure);

/* Builds are listed under keys of their own, so that they make no failure look common. */
guint32 key_for_builds(guint32 key);
guint32 key_of_file(const char *base_name);
