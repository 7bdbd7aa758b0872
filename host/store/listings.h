/* Lists of reports' ids. The caller unrefs each list, and frees each single id. */
#pragma once

#include "store/store.h"

/* The ids that are the table's keys. Those that are not stored come first. */
GPtrArray *listing_oldest_first(Store *store, GHashTable *ids);
GPtrArray *listing_of_project(Store *store, const char *project);
/* A NULL project or source stands for any. */
GPtrArray *listing_public(Store *store, const char *project, const char *source);
GPtrArray *listing_private(Store *store, const char *project, const char *source);
GPtrArray *listing_latest_issues(Store *store, const char *project, int most);
/* Builds from before that time, less those that hold a decision or are named by one. */
GPtrArray *listing_expired_builds(Store *store, gint64 time, int most);
/* The open issues with a Known Issue block. */
GPtrArray *listing_known_issues(Store *store);
/* A fair draw of public reports, each of another failure. */
GPtrArray *listing_sample_of_failures(Store *store, int most);

/* By the order of storing: the first report, and the last whose key is at most `key`. */
char *listing_first(Store *store);
char *listing_last_up_to(Store *store, gint64 key);
