#include "store/decision_log.h"

json_t *decision_log(Store *store, DecisionFilter filter, int offset, int most)
{
    return store_rows(
        store,
        "SELECT reports.id AS report, each.key AS place, count(*) OVER () AS count"
        " FROM reports, json_each(iif(json_valid(head), head, '{}'), '$.decisions') each"
        " WHERE " HAS_DECISIONS " AND (?1 IS NULL OR ?1 IN (reports.id, value ->> 'target'))"
        " AND (?2 IS NULL OR EXISTS (SELECT 1 FROM occurrences seen"
        "  WHERE ?2 IN (+failure, +private_failure) AND (seen.report = reports.id"
        "  AND fingerprint = ifnull(value ->> 'fingerprint', fingerprint)"
        "  OR seen.report = value ->> 'target' AND value ->> 'type' <> 'tie')))"
        " ORDER BY value ->> 'time' DESC, reports.key DESC, each.key DESC LIMIT ?4 OFFSET ?3",
        "ssnn", filter.report, filter.failure, offset, most);
}
