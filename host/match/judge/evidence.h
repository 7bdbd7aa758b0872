/* What the judge weighs. */
#pragma once

#include "match/facts/hashed_signature.h"
#include "match/matcher.h"

/* clang-format off */

/* Each row is a clue's name and the log odds that it is expected to add before any fitting. */
#define CLUES(X) \
    X(bias, -2.0F) \
    X(same_fingerprint, 1.0F) \
    X(recurs_in_builds, 3.0F) \
    X(generic, -2.0F) \
    X(generic_without_stacks, -2.0F) \
    X(other_kind, -2.5F) \
    X(stack_agreement, 2.0F) \
    X(stack_disagreement, -3.0F) \
    X(shared_frames, 1.0F) \
    X(same_function, 1.5F) \
    X(other_function, -1.0F) \
    X(callers_part, -2.0F) \
    X(same_message, 0.5F) \
    X(shared_words, 0.7F) \
    X(shared_words_alone, 0.7F) \
    X(word_disagreement, -2.5F) \
    X(other_names, -1.5F) \
    X(other_values, -0.3F) \
    X(stock_message, -0.7F) \
    X(same_file, 1.0F) \
    X(same_line, 1.0F) \
    X(line_drift, -0.5F) \
    X(other_file, -2.0F) \
    X(header_alone, -3.0F) \
    X(same_test, 1.5F) \
    X(other_test, -0.5F) \
    X(other_test_alone, -4.0F) \
    X(other_module, -1.0F) \
    X(other_subsystem, -1.0F)

#define CLUE_NUMBER(name, expected) CLUE_##name,
enum { CLUES(CLUE_NUMBER) CLUE_COUNT };

/* clang-format on */

/* The judge's name in the weights file and on the command line. */
#define JUDGE_TASK "same_failure"

typedef struct {
    const char *name;
    float expected;
} Clue;

extern const Clue clue_list[CLUE_COUNT];

typedef struct {
    float clues[CLUE_COUNT];
} Evidence;

/* If not, they are different failures, and there is nothing to weigh. */
gboolean share_anything(const HashedSignature *first, const HashedSignature *second);
Evidence evidence_of(const Matcher *matcher, const HashedSignature *first,
                     const HashedSignature *second);
