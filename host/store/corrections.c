#include "store/corrections.h"

#include "store/replies.h"

enum { BUILDS_TOLD = 100 };

void store_pend_corrected(Store *store, const char *report, gboolean even_advised)
{
    store_run(store,
              "UPDATE replies SET pending = ? WHERE report = ? AND triage NOT NULL"
              " AND (? OR advice IS NULL)",
              "nsn", PENDING_COMMANDED, report, even_advised);
}

void store_pend_reports_naming(Store *store, const char *report)
{
    store_run(store,
              "UPDATE replies SET pending = ?1 WHERE triage NOT NULL"
              " AND instr(triage, json_quote(?2)) AND EXISTS (SELECT 1 FROM"
              " json_each(triage, '$.matches') WHERE value ->> 'id' = ?2"
              " AND value ->> 'verdict' NOT NULL UNION ALL SELECT 1 FROM"
              " json_each(triage, '$.failures') WHERE value ->> 'issue' = ?2)",
              "ns", PENDING_COMMANDED, report);
}

void store_pend_builds_of_failure(Store *store, Audience audience, const char *failure,
                                  gint64 since)
{
    store_run(store,
              "UPDATE replies SET pending = max(pending, ?1) WHERE triage NOT NULL AND report IN"
              " (SELECT report FROM members WHERE audience = ?2 AND id = ?3 AND time > ?4"
              " AND kind = 'build' AND private = ?2 ORDER BY time DESC LIMIT ?5)",
              "nnsin", PENDING_AGAIN, audience, failure, since, BUILDS_TOLD);
}
