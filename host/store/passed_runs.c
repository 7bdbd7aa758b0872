#include "store/passed_runs.h"

#include <string.h>
#include <xxhash.h>
#include <zlib.h>

#include "model/text.h"
#include "store/journal.h"

/* A raw stream with a window of 2 KiB, which is quick to set up. */
enum { WINDOW_BITS = -11, MEMORY_LEVEL = 2, BLOCK_BYTES = 1024 };

#define SELECT_RUNS                                                                                \
    "SELECT packed, example, time, private, project, source, name, seq, lower(hex(commit_hash))"   \
    " FROM passed_runs CROSS JOIN jobs ON jobs.key = job"

/* Rows are found by a hash, which is far shorter than an id, and then compared in full. */
static int hash_of(const char *id)
{
    return id ? (int)(XXH3_64bits(id, strlen(id)) >> 33) | 1 : 0;
}

/* Half the size of its digits, or NULL if it is no such hash. */
static GBytes *hash_bytes(const char *commit)
{
    gsize digits = commit ? strspn(commit, "0123456789abcdef") : 0;
    if (!digits || digits % 2 || commit[digits])
        return NULL;
    guint8 *bytes = g_malloc(digits / 2);
    for (gsize i = 0; i < digits; i += 2)
        bytes[i / 2] = g_ascii_xdigit_value(commit[i]) << 4 | g_ascii_xdigit_value(commit[i + 1]);
    return g_bytes_new_take(bytes, digits / 2);
}

/* What differs between the runs of one job. */
static char *particulars_of(const Report *run, gboolean with_commit)
{
    g_autoptr(Report) bare = report_new();
    Report kept = *bare;
    kept.kind = REPORT_BUILD;
    kept.result = RESULT_PASSED;
    kept.id = run->id;
    kept.url = run->url;
    kept.commit = with_commit ? run->commit : NULL;
    kept.parent = run->parent;
    kept.branch = run->branch;
    kept.attempt = run->attempt;
    kept.machine = run->machine;
    kept.platform = run->platform;
    kept.pull_request = run->pull_request;
    kept.fork = run->fork;
    json_auto_t *json = report_head_to_json(&kept);
    return json_to_line(json);
}

/* The job's first run is the dictionary, so little is left but some digits. */
static GBytes *pack(const char *text, const char *example)
{
    z_stream stream = {.next_in = (Bytef *)text, .avail_in = strlen(text)};
    deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    deflateSetDictionary(&stream, (const Bytef *)example, strlen(example));
    stream.avail_out = deflateBound(&stream, stream.avail_in);
    Bytef *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    GBytes *bytes = g_bytes_new_take(packed, stream.total_out);
    deflateEnd(&stream);
    return bytes;
}

static json_t *unpack(GBytes *packed, const char *example)
{
    z_stream stream = {.next_in = (Bytef *)g_bytes_get_data(packed, NULL),
                       .avail_in = g_bytes_get_size(packed)};
    inflateInit2(&stream, WINDOW_BITS);
    inflateSetDictionary(&stream, (const Bytef *)example, strlen(example));
    g_autoptr(GString) text = g_string_new(NULL);
    for (int code = Z_OK; code == Z_OK;) {
        g_string_set_size(text, stream.total_out + BLOCK_BYTES);
        stream.next_out = (Bytef *)text->str + stream.total_out;
        stream.avail_out = BLOCK_BYTES;
        code = inflate(&stream, Z_NO_FLUSH);
    }
    json_t *json = json_loadb(text->str, stream.total_out, JSON_ALLOW_NUL, NULL);
    inflateEnd(&stream);
    return json;
}

static Report *read_run(Rows *row)
{
    g_autoptr(GBytes) packed = rows_bytes(row, 0);
    json_auto_t *particulars = unpack(packed, rows_text(row, 1));
    g_autoptr(Report) run = report_new();
    run->created_at = rows_number(row, 2);
    run->private = rows_number(row, 3) != 0;
    run->project = g_strdup(rows_text(row, 4));
    run->source = g_strdup(rows_text(row, 5));
    run->job = g_strdup(rows_text(row, 6));
    run->commit = *rows_text(row, 8) ? g_strdup(rows_text(row, 8)) : NULL;
    return report_read(run, particulars, NULL) ? g_steal_pointer(&run) : NULL;
}

/* Returns the run, and sets `seq`; or NULL. */
static Report *find(Store *store, const char *id, gint64 *seq)
{
    g_autoptr(Rows) rows = store_query(store, SELECT_RUNS " WHERE id = ?", "n", hash_of(id));
    while (rows_next(rows)) {
        g_autoptr(Report) run = read_run(rows);
        *seq = rows_number(rows, 7);
        if (run && g_str_equal(run->id, id))
            return g_steal_pointer(&run);
    }
    return NULL;
}

gboolean passed_runs_contain(Store *store, const char *id)
{
    gint64 seq = 0;
    g_autoptr(Report) run = find(store, id, &seq);
    return run != NULL;
}

/* Sets `example`, which the caller frees. */
static gint64 job_of(Store *store, const Report *run, const char *particulars, char **example)
{
    g_autoptr(Rows) row = store_query(
        store, "SELECT key, example FROM jobs WHERE project = ? AND name IS ? AND source IS ?",
        "sss", run->project, run->job, run->source);
    if (rows_next(row)) {
        *example = g_strdup(rows_text(row, 1));
        return rows_number(row, 0);
    }
    *example = g_strdup(particulars);
    store_run(store, "INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?)", "ssss", run->project, run->job,
              run->source, particulars);
    return store_last_key(store);
}

gboolean passed_runs_add(Store *store, const Report *run)
{
    if (passed_runs_contain(store, run->id))
        return FALSE;
    g_autoptr(GBytes) commit_hash = hash_bytes(run->commit);
    g_autofree char *particulars = particulars_of(run, !commit_hash);
    g_autofree char *example = NULL;
    gint64 job = job_of(store, run, particulars, &example);
    g_autoptr(GBytes) packed = pack(particulars, example);
    store_run(store, "INSERT INTO passed_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "iniinnibb",
              journal_take_number(store), hash_of(run->id), run->created_at,
              store_last_report_key(store), run->private, hash_of(run->pull_request), job,
              commit_hash, packed);
    return TRUE;
}

void passed_runs_remove(Store *store, const char *id)
{
    gint64 seq = 0;
    g_autoptr(Report) run = find(store, id, &seq);
    if (!run)
        return;
    store_run(store, "DELETE FROM passed_runs WHERE seq = ?", "i", seq);
    journal_withdraw_run(store, run);
}

Report *passed_run_at(Store *store, gint64 seq)
{
    g_autoptr(Rows) row = store_query(store, SELECT_RUNS " WHERE seq = ?", "i", seq);
    return rows_next(row) ? read_run(row) : NULL;
}

void passed_runs_of_pull_request(Store *store, const char *pull_request, int most, GPtrArray *runs)
{
    g_autoptr(Rows) rows = store_query(
        store, SELECT_RUNS " WHERE pull_request AND pull_request = ? ORDER BY seq DESC LIMIT ?",
        "nn", hash_of(pull_request), most);
    while (rows_next(rows)) {
        g_autoptr(Report) run = read_run(rows);
        if (run && g_strcmp0(run->pull_request, pull_request) == 0)
            g_ptr_array_add(runs, g_steal_pointer(&run));
    }
}

void passed_runs_between(Store *store, gint64 from, gint64 to, int most, GPtrArray *runs)
{
    g_autoptr(Rows) rows =
        store_query(store, SELECT_RUNS " WHERE time BETWEEN ? AND ? ORDER BY time LIMIT ?", "iin",
                    from, to, most);
    while (rows_next(rows)) {
        Report *run = read_run(rows);
        if (run)
            g_ptr_array_add(runs, run);
    }
}

gboolean passed_runs_set_privacy(Store *store, const char *project, const char *source,
                                 gboolean private)
{
    return store_run(
               store,
               "UPDATE passed_runs SET private = ?3 WHERE private <> ?3 AND job IN (SELECT key"
               " FROM jobs WHERE (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR source = ?2))",
               "ssn", project, source, private) > 0;
}

static void rename_pull_request(Store *store, Rows *row, const char *project, const char *to)
{
    g_autoptr(Report) run = read_run(row);
    if (!run || !id_rename_project(&run->pull_request, project, to))
        return;
    g_autofree char *particulars = particulars_of(run, !*rows_text(row, 8));
    g_autoptr(GBytes) packed = pack(particulars, rows_text(row, 1));
    store_run(store, "UPDATE passed_runs SET pull_request = ?, packed = ? WHERE seq = ?", "nbi",
              hash_of(run->pull_request), packed, rows_number(row, 7));
}

void passed_runs_rename_project(Store *store, const char *project, const char *to)
{
    g_autoptr(Rows) rows = store_query(
        store, SELECT_RUNS " WHERE +pull_request AND project = ? ORDER BY seq", "s", project);
    while (rows_next(rows))
        rename_pull_request(store, rows, project, to);
    store_run(store, "UPDATE jobs SET project = ?2 WHERE project = ?1", "ss", project, to);
}
