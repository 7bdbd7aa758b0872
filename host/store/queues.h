/* The durable queues between the host and its sources: webhooks in, linked files to fetch, and
 * the outbox. Each `next` returns one that is due, or NULL; the caller frees it. */
#pragma once

#include "store/outbox.h"
#include "store/store.h"

typedef struct {
    gint64 key;
    int attempts;
    char *headers; /* "Name: value" lines */
    GBytes *body;
    gboolean requested; /* its report is never backlog */
} Delivery;

void delivery_free(Delivery *delivery);
void deliveries_add(Store *store, const char *source, const Delivery *delivery);
Delivery *deliveries_next(Store *store, const char *source, gint64 now);
void deliveries_postpone(Store *store, const Delivery *delivery, gint64 until);
void deliveries_remove(Store *store, const Delivery *delivery);

typedef struct {
    char *report;
    char *url;
    int attempts;
} Link;

void link_free(Link *link);
void links_add(Store *store, const Report *report, const char *url, const char *source);
/* The newest report's come first. */
Link *links_next(Store *store, const char *source, gint64 now);
GPtrArray *links_fetched_by(Store *store, const char *source);
void links_postpone(Store *store, const Link *link, gint64 until);
void links_finish(Store *store, const Link *link);
void links_remove(Store *store, const char *report, const char *url);
GPtrArray *links_of_report(Store *store, const char *report);
/* The sources that have yet to try one of the report's links. */
GPtrArray *links_untried_sources(Store *store, const char *report);

/* The last things that the source set aside. */
json_t *queues_list_set_aside(Store *store, const char *source, int most);
/* How much waits in each of the source's queues. */
json_t *queues_lengths(Store *store, const char *source);
/* The same over all sources, and the number of reports, by the names of their metrics. */
json_t *queues_totals(Store *store);

/* Makes everything that was backing off due now. */
void queues_retry_now(Store *store);
/* Records what was given up on, for the dashboard, and logs it once. */
void queues_set_aside(Store *store, const char *source, const char *subject, const char *problem);
/* Drops what has not been set aside again for a week. */
void queues_forget_set_aside(Store *store, gint64 now);
