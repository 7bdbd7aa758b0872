#include "store/schema.h"

#include "model/error.h"
#include "store/backlog.h"
#include "store/decision_log.h"

#define APPLICATION_ID 1129466196 /* "CRMT" */

/* clang-format off */
static const char *const format_1[] = {
    "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";"
    "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE projects (name TEXT PRIMARY KEY, document TEXT NOT NULL);"
    /* `head` is the report's JSON less its body and pieces; the columns before it repeat parts. */
    "CREATE TABLE reports (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
    " project TEXT NOT NULL, kind TEXT NOT NULL, source TEXT, url TEXT, created_at INTEGER, closed_at INTEGER,"
    " private INTEGER, known_issue INTEGER, title TEXT, head TEXT NOT NULL, body TEXT);"
    "CREATE INDEX reports_by_time ON reports (created_at);"
    "CREATE INDEX reports_in_inbox ON reports (created_at, id, project, source)"
    " WHERE kind <> 'change';"
    "CREATE INDEX reports_by_project ON reports (project, kind, private, created_at);"
    "CREATE INDEX reports_by_url ON reports (url) WHERE url IS NOT NULL;"
    "CREATE INDEX reports_with_blocks ON reports (key) WHERE known_issue;"
    "CREATE TABLE pieces (key INTEGER PRIMARY KEY, report TEXT NOT NULL, id TEXT NOT NULL,"
    " attachment INTEGER, created_at INTEGER, head TEXT NOT NULL, body TEXT, UNIQUE (report, id));"
    /* Keeps a late event from bringing deleted text back. `piece` is '' for a whole report. */
    "CREATE TABLE deletions (report TEXT, piece TEXT, time INTEGER, PRIMARY KEY (report, piece))"
    " WITHOUT ROWID;"
    /* One row for each distinct signature of a report. A build's rows outlive the build.
     * One that `leads` is not generic, and is a build's or the first in its text. */
    "CREATE TABLE failures (report TEXT, fingerprint TEXT, time INTEGER, kind TEXT, project TEXT,"
    " private INTEGER, generic INTEGER, summary TEXT, job TEXT, platform TEXT, machine TEXT,"
    " words INTEGER, leads INTEGER, PRIMARY KEY (report, fingerprint)) WITHOUT ROWID;"
    "CREATE INDEX failures_by_fingerprint ON failures (fingerprint, time, leads, kind, project,"
    " words);"
    /* What a search finds a failure by. The key is a hash, so that repeats share a row. */
    "CREATE TABLE failure_words (key INTEGER PRIMARY KEY, fingerprint TEXT, words TEXT);"
    "CREATE TRIGGER forget_words AFTER DELETE ON failures BEGIN DELETE FROM failure_words WHERE"
    " key = old.words AND NOT EXISTS (SELECT 1 FROM failures WHERE fingerprint = old.fingerprint"
    " AND words = old.words); END;"
    "CREATE TABLE recurrences (issue TEXT, build TEXT, time INTEGER, job TEXT, platform TEXT,"
    " machine TEXT, private INTEGER, fingerprint TEXT, PRIMARY KEY (issue, build)) WITHOUT ROWID;"
    "CREATE INDEX recurrences_by_fingerprint ON recurrences (fingerprint);"
    "CREATE INDEX recurrences_by_build ON recurrences (build);"
    "CREATE TABLE facts (seq INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL, slot TEXT"
    " NOT NULL, time INTEGER, rank INTEGER, private INTEGER, rehearse INTEGER, replaced_by"
    " INTEGER, payload BLOB);"
    "CREATE INDEX facts_by_subject ON facts (subject);"
    "CREATE INDEX facts_by_time ON facts (time, rank);"
    "CREATE INDEX facts_private ON facts (seq) WHERE private;"
    "CREATE INDEX facts_rehearsed ON facts (seq) WHERE rehearse;"
    "CREATE INDEX facts_spent ON facts (seq) WHERE replaced_by OR payload IS NULL;"
    "CREATE TABLE settlements (private INTEGER PRIMARY KEY, seq INTEGER, epoch INTEGER);"
    "INSERT INTO settlements VALUES (0, 0, random()), (1, 0, random());"
    "CREATE TABLE replies (report TEXT PRIMARY KEY, pending INTEGER, requested INTEGER, frozen"
    " INTEGER, evidence TEXT, outcome TEXT, printed TEXT, sent TEXT, recurred_at INTEGER, triage"
    " TEXT, advice TEXT,"
    " known INTEGER AS (triage ->> '$.matches[0].verdict' IS 'duplicate') STORED);"
    "CREATE INDEX replies_by_verdict ON replies (known, report) WHERE triage IS NOT NULL;"
    "CREATE INDEX replies_pending ON replies (pending) WHERE pending;"
    "CREATE TABLE outbox (key INTEGER PRIMARY KEY, report TEXT NOT NULL, type INTEGER NOT NULL,"
    " argument TEXT NOT NULL, source TEXT NOT NULL, held_by TEXT, not_before INTEGER, retry_at"
    " INTEGER DEFAULT 0, attempts INTEGER DEFAULT 0, problem TEXT, UNIQUE (report, type,"
    " argument));"
    "CREATE TABLE posts (source TEXT, time INTEGER);"
    "CREATE TABLE commands (report TEXT, id TEXT, PRIMARY KEY (report, id)) WITHOUT ROWID;"
    "CREATE TABLE cursors (source TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (source, key))"
    " WITHOUT ROWID;"
    /* Reports filed before `since` are backlog. `project` is '' for the source as a whole. */
    "CREATE TABLE watches (source TEXT, project TEXT, posting INTEGER, since INTEGER, PRIMARY KEY"
    " (source, project)) WITHOUT ROWID;"
    "CREATE TABLE deliveries (key INTEGER PRIMARY KEY, source TEXT NOT NULL, retry_at INTEGER"
    " DEFAULT 0, attempts INTEGER DEFAULT 0, requested INTEGER, headers TEXT, body BLOB);"
    "CREATE TABLE links (report TEXT, url TEXT, source TEXT, report_time INTEGER, done INTEGER"
    " DEFAULT 0, retry_at INTEGER DEFAULT 0, attempts INTEGER DEFAULT 0, PRIMARY KEY (report,"
    " url)) WITHOUT ROWID;"
    "CREATE INDEX links_waiting ON links (source, report_time) WHERE NOT done;"
    "CREATE TABLE set_aside (source TEXT, subject TEXT, time INTEGER, problem TEXT, PRIMARY KEY"
    " (source, subject));",
    NULL,
};

static const char *const format_2[] = {
    /* The outbox also writes on what is no report, and never gives a key out twice. */
    "ALTER TABLE outbox RENAME TO old_outbox;"
    "CREATE TABLE outbox (key INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL,"
    " destination TEXT NOT NULL, action TEXT NOT NULL, argument TEXT NOT NULL, source TEXT NOT NULL,"
    " held_by TEXT, not_before INTEGER, retry_at INTEGER DEFAULT 0, attempts INTEGER DEFAULT 0,"
    " problem TEXT, revision INTEGER DEFAULT 0, refused_since INTEGER,"
    " UNIQUE (subject, destination, action, argument));"
    "INSERT INTO outbox SELECT key, report, iif(type = 0 AND argument <> '', argument, report),"
    " CASE type WHEN 0 THEN 'comment' WHEN 1 THEN 'label' ELSE 'assign' END,"
    " iif(type = 0, '', argument), source, held_by, not_before, retry_at, attempts, problem, 0,"
    " NULL FROM old_outbox;"
    "DROP TABLE old_outbox;",

    /* The state of the bot's comment leaves the report's `head`. */
    "ALTER TABLE replies ADD quiet INTEGER;"
    "ALTER TABLE replies ADD wants_help INTEGER;"
    "ALTER TABLE replies ADD comment_id TEXT;"
    "ALTER TABLE replies ADD comment_deleted INTEGER;"
    "ALTER TABLE replies ADD posted_text TEXT;"
    "INSERT INTO replies (report, pending, quiet, comment_id, comment_deleted) SELECT id, 0,"
    " head ->> 'quiet' AS quiet, head ->> 'comment_id' AS comment, head ->> 'comment_deleted' AS"
    " deleted FROM reports WHERE iif(json_valid(head), coalesce(quiet, comment, deleted), NULL)"
    " IS NOT NULL ON CONFLICT DO UPDATE SET quiet = excluded.quiet,"
    " comment_id = excluded.comment_id, comment_deleted = excluded.comment_deleted;"
    "UPDATE reports SET head = json_remove(head, '$.quiet', '$.comment_id', '$.comment_deleted')"
    " WHERE json_valid(head) AND id IN (SELECT report FROM replies"
    " WHERE coalesce(quiet, comment_id, comment_deleted) IS NOT NULL);",

    /* An occurrence has its failure's id for each audience, and the ids that it once had. */
    "ALTER TABLE failures RENAME TO occurrences;"
    "ALTER TABLE occurrences ADD position INTEGER DEFAULT 0;"
    "ALTER TABLE occurrences ADD prose INTEGER DEFAULT 0;"
    "ALTER TABLE occurrences ADD failure TEXT;"
    "ALTER TABLE occurrences ADD private_failure TEXT;"
    "ALTER TABLE occurrences ADD former TEXT;"
    /* The trigger `forget_words` would otherwise scan a common failure for each row deleted. */
    "DROP INDEX failures_by_fingerprint;"
    "CREATE INDEX occurrences_by_fingerprint ON occurrences (fingerprint, words, project);"
    "CREATE INDEX occurrences_by_failure ON occurrences (failure, time, project, leads, words, kind)"
    " WHERE failure NOT NULL;"
    "CREATE INDEX occurrences_by_private_failure ON occurrences (private_failure, time, project,"
    " leads, words, kind) WHERE private_failure NOT NULL;"
    "CREATE INDEX occurrences_renamed ON occurrences (former) WHERE former NOT NULL;"
    "CREATE VIEW members AS SELECT 0 AS audience, failure AS id, * FROM occurrences"
    " WHERE failure NOT NULL UNION ALL SELECT 1, private_failure, * FROM occurrences"
    " WHERE private_failure NOT NULL;"
    /* `report` and `fingerprint` name an early occurrence, whose `summary` it shows. */
    "CREATE TABLE failures (audience INTEGER, id TEXT, class TEXT, state TEXT, issue TEXT,"
    " generic INTEGER, flaky INTEGER, muted INTEGER, occurrences INTEGER, first_seen INTEGER,"
    " last_seen INTEGER, runs INTEGER, failed_runs INTEGER, since TEXT, commit_range TEXT,"
    " confined_to TEXT, report TEXT, fingerprint TEXT, summary TEXT, PRIMARY KEY (audience, id))"
    " WITHOUT ROWID;"
    "CREATE INDEX failures_by_issue ON failures (issue) WHERE issue NOT NULL;",

    "CREATE TABLE passing_logs (key INTEGER PRIMARY KEY, source TEXT, job TEXT, digest TEXT,"
    " UNIQUE (source, job));",

    /* `seq` is a number in the journal. `id` and `pull_request` are hashes, and `packed` is the rest
     * of the run's JSON, deflated against the job's `example`. */
    "CREATE TABLE jobs (key INTEGER PRIMARY KEY, project TEXT, name TEXT, source TEXT,"
    " example TEXT NOT NULL);"
    "CREATE INDEX jobs_by_name ON jobs (project, name, source);"
    "CREATE TABLE passed_runs (seq INTEGER PRIMARY KEY, id INTEGER, time INTEGER, rank INTEGER,"
    " private INTEGER, pull_request INTEGER, job INTEGER, commit_hash BLOB,"
    " packed BLOB NOT NULL);"
    "CREATE INDEX passed_runs_by_id ON passed_runs (id);"
    "CREATE INDEX passed_runs_by_time ON passed_runs (time, rank);"
    "CREATE INDEX passed_runs_by_pull_request ON passed_runs (pull_request) WHERE pull_request;"
    "CREATE INDEX passed_runs_private ON passed_runs (private) WHERE private;"
    "INSERT INTO sqlite_sequence SELECT 'facts', 0"
    " WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'facts');",

    /* A pull request's comment is about all its runs, and no longer about one build. */
    "CREATE INDEX reports_by_pull_request ON reports"
    " (iif(json_valid(head), head ->> 'pull_request', NULL), created_at) WHERE kind = 'build';"
    "CREATE TABLE heads (key INTEGER PRIMARY KEY, pull_request TEXT, head TEXT, time INTEGER);"
    "CREATE INDEX heads_by_pull_request ON heads (pull_request);"
    "UPDATE replies SET pending = max(pending, 2) WHERE report IN"
    " (SELECT subject FROM outbox WHERE subject <> destination);"
    "UPDATE OR REPLACE outbox SET subject = destination, action = 'pull request comment'"
    " WHERE subject <> destination;",

    "CREATE TABLE filings (key INTEGER PRIMARY KEY, failure TEXT NOT NULL, audience INTEGER,"
    " project TEXT, source TEXT, tracker TEXT, dry INTEGER, requested INTEGER, noticed_at INTEGER,"
    " due_at INTEGER, decided_at INTEGER, topic TEXT, issue TEXT,"
    " UNIQUE (failure, audience));"
    "CREATE INDEX filings_by_topic ON filings (topic, due_at);"
    "CREATE INDEX filings_by_time ON filings (project, decided_at);"
    "CREATE TABLE deeds (name TEXT PRIMARY KEY, dry INTEGER) WITHOUT ROWID;"
    /* Long threads whose facts wait to be derived again. */
    "CREATE TABLE stale_reports (id TEXT PRIMARY KEY) WITHOUT ROWID;",

    /* What the dashboard searches and lists. */
    "CREATE INDEX reports_with_titles ON reports (created_at, project, title)"
    " WHERE title IS NOT NULL;"
    "CREATE INDEX reports_marked_duplicate ON reports (id) WHERE " MARKED_DUPLICATE ";"
    "CREATE INDEX reports_with_decisions ON reports (key) WHERE " HAS_DECISIONS ";"
    "CREATE INDEX failures_muted ON failures (audience, id) WHERE muted;"
    /* `key` is the report's. */
    "CREATE TABLE text_sketches (key INTEGER PRIMARY KEY, time INTEGER, project TEXT, sketch BLOB);"
    "UPDATE failure_words SET words = lower(words);"
    "CREATE TABLE tracker_requests (action TEXT, subject TEXT, target TEXT, person TEXT,"
    " time INTEGER, PRIMARY KEY (subject, action)) WITHOUT ROWID;",

    NULL,
};
/* clang-format on */

/* Migration N is a list of scripts that brings `user_version` to N. A released one never changes:
 * add another. */
static const char *const *const migrations[] = {format_1, format_2};
static const gint64 latest = G_N_ELEMENTS(migrations);

static gint64 current_version(Store *store)
{
    return store_number(store, "PRAGMA user_version", "");
}

gboolean schema_check_origin(Store *store, GError **error)
{
    gboolean foreign = current_version(store) < 0 ||
                       store_number(store,
                                    "SELECT count(*) FROM sqlite_schema, pragma_application_id"
                                    " WHERE application_id <> ?",
                                    "n", APPLICATION_ID) > 0;
    return store_check(store, error) &&
           (!foreign ||
            fail(error, ERROR_INPUT, "%s is not a crashmatch database", store_path(store)));
}

gboolean schema_check_version(Store *store, GError **error)
{
    return current_version(store) <= latest ||
           fail(error, ERROR_INPUT, "%s was written by a newer crashmatch", store_path(store));
}

gboolean schema_is_current(Store *store)
{
    return current_version(store) == latest;
}

gboolean schema_migrate(Store *store, GError **error)
{
    if (schema_is_current(store))
        return store_check(store, error);

    store_run_script(store, "BEGIN IMMEDIATE");
    for (gint64 version = current_version(store); version < latest; version++)
        for (const char *const *script = migrations[version]; *script; script++)
            store_run_script(store, *script);
    g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %d", (int)latest);
    store_run_script(store, stamp);
    return store_commit(store, error);
}
