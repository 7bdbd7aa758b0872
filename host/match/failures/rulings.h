/* Puts people's decisions in force. They outrank the judge, and each can be withdrawn. */
#pragma once

#include "match/state.h"
#include "model/decision.h"

typedef struct {
    guint32 record;
    guint32 slot;
    guint32 type; /* a DecisionType */
    guint32 fingerprint;
    guint32 target;
    guint32 target_fingerprint;
} Ruling;

/* Replaces the report's ruling in that slot. Unless `stands`, it only withdraws the earlier one. */
void rulings_set(Matcher *matcher, Ruling ruling, gboolean stands);
/* Applies the rulings that name a report again, after a change to it. */
void rulings_revisit(Matcher *matcher, guint32 record);
