/* Keeps the stored failures in step with a matcher's. */
#pragma once

#include "match/matcher.h"
#include "store/store.h"

/* Stores a slice of the matcher's changes, inside a transaction, and returns how many. */
guint failure_table_advance(const StoreView *view, Matcher *matcher);
