/* What the judge weighs. */
#pragma once

#include "match/facts/hashed_signature.h"
#include "match/matcher.h"

/* clang-format off */

/* Each row is a clue's name, and the log odds that it is expected to add before any fitting. A clue
 * is 0 where it does not apply. "Alone" means that the stacks say little, or are missing. */
#define CLUES(X) \
    X(bias, 0.0F) \
    /* The whole. */ \
    X(same_fingerprint, 0.5F) \
    X(recurs_in_builds, 2.5F) \
    X(generic, -1.0F) \
    X(generic_alone, -2.5F) \
    X(other_kind, -2.5F) \
    X(no_kind, -0.5F) \
    X(secondary, -1.0F) \
    X(in_comment, -0.3F) \
    X(message_only, -0.5F) \
    X(pasted_build_error, -0.5F) \
    X(named_in_prose, 1.0F) \
    /* The stacks. */ \
    X(one_stack, 0.3F) \
    X(stack_disagreement, -1.5F) \
    X(shared_frames, 1.0F) \
    X(rare_frame, 1.0F) \
    X(other_function, -1.0F) \
    X(early_parting, -1.0F) \
    X(parting_after_stock, -1.0F) \
    X(parting_after_common, -0.5F) \
    X(top_is_helper, -0.5F) \
    /* The messages. */ \
    X(word_disagreement, -3.0F) \
    X(other_words_same_stack, 0.5F) \
    X(other_assertion, -2.0F) \
    X(other_names_alone, -0.5F) \
    X(other_code, -1.5F) \
    X(same_opening, 0.3F) \
    X(rare_opening, 1.0F) \
    X(rare_name, 1.0F) \
    X(stock_alone, -1.5F) \
    X(common_assertion_alone, -0.5F) \
    /* The places. */ \
    X(rare_site, 0.5F) \
    X(line_drift, -0.2F) \
    X(other_file, -2.5F) \
    X(header_alone, -1.0F) \
    X(container_alone, -2.0F) \
    X(same_test, 1.5F) \
    X(other_check_in_test, -2.0F) \
    X(other_test, -1.0F) \
    X(other_test_in_builds, -2.0F) \
    X(other_test_alone, -2.0F) \
    X(other_module, -0.5F) \
    /* The reports, unless one is a build. */ \
    X(title_likeness, 1.5F) \
    X(titles_name_it, 0.5F) \
    X(titles_name_others, -0.5F) \
    X(time_apart, -0.3F)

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
