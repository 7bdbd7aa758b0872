#include "store/decision_log.h"

#include "store/tracker_requests.h"

#define DECISIONS                                                                                  \
    "SELECT reports.id AS subject, each.key AS place, value ->> 'time' AS time FROM reports,"      \
    " " ITS_DECISIONS " each"                                                                      \
    " WHERE " HAS_DECISIONS " AND (?1 IS NULL OR ?1 IN (reports.id, value ->> 'target'))"          \
    " AND (?2 IS NULL OR EXISTS (SELECT 1 FROM occurrences seen"                                   \
    "  WHERE seen.report IN (reports.id, value ->> 'target') AND ?2 IN (+failure, "                \
    "+private_failure)"                                                                            \
    "  AND iif(seen.report = reports.id, fingerprint = ifnull(value ->> 'fingerprint', "           \
    "fingerprint),"                                                                                \
    "   value ->> 'type' <> 'tie')))"

/* A request to close is kept as a decision too. */
#define FILINGS                                                                                    \
    "SELECT subject, NULL, time FROM tracker_requests WHERE action = '" REQUEST_FILE "'"           \
    " AND ?1 IS NULL AND (?2 IS NULL OR subject = ?2)"

json_t *decision_log(Store *store, DecisionFilter filter, int offset, int most)
{
    return store_rows(store,
                      "SELECT subject, place, count(*) OVER () AS count"
                      " FROM (" DECISIONS " UNION ALL " FILINGS ")"
                      " ORDER BY time DESC, subject, place DESC LIMIT ?4 OFFSET ?3",
                      "ssnn", filter.report, filter.failure, offset, most);
}
