/* A signature as hashes. */
#pragma once

#include "match/facts/terms.h"
#include "model/report.h"

enum { MAX_FRAMES = 24 };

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
    guint8 generic;
    guint8 prose;
    guint16 depth;
    guint32 frames[MAX_FRAMES]; /* keys in a fact, and term numbers in the index */
    Sketch wording;             /* of the message */
} HashedSignature;

/* The terms that find a failure's other occurrences, the most telling first. */
typedef enum { ANCHOR_WHOLE, ANCHOR_FRAME, ANCHOR_FILE, ANCHOR_MACHINE, ANCHORS } Anchor;

/* `report` supplies the machine and platform where the signature has none. */
HashedSignature signature_hashed(const Signature *signature, const Report *report);
/* These take a failure whose frames are keys. An anchor that it lacks is 0. */
guint32 signature_anchor(const HashedSignature *failure, Anchor anchor);
void signature_add_terms(const HashedSignature *failure, TermSet *terms);

/* Builds are listed under keys of their own, so that they make no failure look common. */
guint32 key_for_builds(guint32 key);
guint32 key_of_file(const char *base_name);
