/* Counts how one kind of answer fared. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* A share of fewer cases than this is not given. */
enum { TALLY_MIN_CASES = 20, TALLY_BINS = 10 };

/* One answer on one issue. */
typedef struct {
    double probability; /* of the first guess */
    bool guessed;
    bool unmeasured; /* its probability is not shown, and so not checked */
    bool shown;
    bool known;     /* people gave an answer */
    bool checkable; /* a guess can be called right or wrong */
    bool first;     /* the first guess is right */
    bool top;       /* one of the first few is */
} Outcome;

typedef struct {
    guint issues, shown, known, checked, right, first, top;
    struct {
        guint count, right;
        double probability;
    } bins[TALLY_BINS];
} Tally;

void tally_add(Tally *tally, const Outcome *outcome);
json_t *tally_to_json(const Tally *tally, guint top_size);
json_t *share_to_json(guint count, guint of);
