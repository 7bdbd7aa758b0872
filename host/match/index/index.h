/* The inverted index: passages in and out. */
#pragma once

#include "match/state.h"

/* Stores and indexes a payload's terms and failures, and returns the passage's offset. */
guint32 index_add(Matcher *matcher, guint32 record, const Payload *payload, Source source);
void index_remove(Matcher *matcher, guint32 record, guint32 offset);

/* Sets a record's lengths. As rarities drift with growth, a new record renews a few others'. */
void index_measure(Matcher *matcher, guint32 record, gboolean is_new);

/* A term's rarity is this less its `log_holders`. */
float index_log_size(const Matcher *matcher);
/* With term numbers for its frames, and 0 for those that the index lacks. */
HashedSignature signature_indexed(const Matcher *matcher, HashedSignature keyed);
