/* Imports history files: every core parses and extracts, and this thread stores in file order. */
#include "engine/state.h"

#include <string.h>

#include "engine/meter.h"
#include "store/filings.h"
#include "store/history_file.h"
#include "store/journal.h"
#include "store/occurrences.h"
#include "store/passed_runs.h"

enum { CHUNK_LINES = 64, CHUNK_BYTES = 1 << 20, CHUNKS_PER_CORE = 4 };

typedef struct {
    GString *text;
    guint number;
    Report *report;
    GPtrArray *facts;
    GPtrArray *heads;
    gboolean has_reply_keys;
} Line;

typedef struct {
    GArray *lines;
    GError *error;
    GAsyncQueue *ready; /* gets the chunk once it is prepared */
} Chunk;

typedef struct {
    Engine *engine;
    HistoryFile *file;
    GAsyncQueue *stored; /* chunks for the workers to free, which spares the storing thread */
    gint64 count;
} Import;

static void line_clear(void *pointer)
{
    Line *line = pointer;
    g_string_free(line->text, TRUE);
    report_unref(line->report);
    g_clear_pointer(&line->facts, g_ptr_array_unref);
    g_clear_pointer(&line->heads, g_ptr_array_unref);
}

static void chunk_free(Chunk *chunk)
{
    g_array_unref(chunk->lines);
    g_clear_error(&chunk->error);
    g_async_queue_unref(chunk->ready);
    g_free(chunk);
}

/* An export's signatures stand if the rules are the same: its logs were longer than their excerpts.
 */
static void prepare_chunk(void *pointer, void *context)
{
    Chunk *chunk = pointer;
    const Import *import = context;
    Chunk *stored = g_async_queue_try_pop(import->stored);
    if (stored)
        chunk_free(stored);
    const Rules *rules = import->engine->settings->rules;
    for (guint i = 0; i < chunk->lines->len && !chunk->error; i++) {
        Line *line = &g_array_index(chunk->lines, Line, i);
        line->report = history_file_parse(import->file, line->text, line->number, &chunk->error);
        if (!line->report)
            break;
        if (report_is_passed_run(line->report))
            continue;
        if (g_strcmp0(line->report->rules, rules_digest(rules)) != 0)
            extract_report(rules, NULL, line->report);
        g_clear_pointer(&line->report->rules, g_free);
        line->facts = facts_of_report(line->report);
        line->heads = stored_heads_of(line->report);
        line->has_reply_keys = strstr(line->text->str, "\"comment_") ||
                               strstr(line->text->str, "\"quiet\"") ||
                               strstr(line->text->str, "\"filings\"");
    }
    g_async_queue_push(chunk->ready, chunk);
}

static Chunk *read_chunk(HistoryFile *file, GError **error)
{
    Chunk *chunk = g_new0(Chunk, 1);
    chunk->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(chunk->lines, line_clear);
    chunk->ready = g_async_queue_new();
    for (gsize bytes = 0; chunk->lines->len < CHUNK_LINES && bytes < CHUNK_BYTES;) {
        Line line = {0};
        line.text = history_file_next_line(file, &line.number, error);
        if (!line.text)
            break;
        bytes += line.text->len;
        g_array_append_val(chunk->lines, line);
    }
    if (chunk->lines->len == 0)
        g_clear_pointer(&chunk, chunk_free);
    return chunk;
}

/* The line's keys replace the stored ones; the rest, and what the bot knows, stay. */
static void merge(Engine *engine, Report *stored, const Line *line)
{
    json_auto_t *json = json_loadb(line->text->str, line->text->len, JSON_ALLOW_NUL, NULL);
    gboolean private = stored->private;
    report_read(stored, json, NULL);
    stored->private |= private;
    g_clear_pointer(&stored->rules, g_free);
    extract_head(engine->settings->rules, NULL, stored);
    store_put_head(engine->store, stored);
    for (guint i = 0; i < line->report->pieces->len; i++)
        store_put_piece(engine->store, stored->id, line->report->pieces->pdata[i]);
    refresh_report(engine, stored->id, REFRESH_SILENT);
}

/* Few lines have a key about what the bot wrote, so the rest are spared a second parse. */
static gboolean store_reply_keys(Store *store, const Line *line, GError **error)
{
    if (!line->has_reply_keys)
        return TRUE;
    json_auto_t *json = json_loadb(line->text->str, line->text->len, JSON_ALLOW_NUL, NULL);
    g_autoptr(Reply) reply = store_reply(store, line->report->id);
    if (!reply_read_keys(reply, json, error) || !filings_read_key(store, json, error))
        return FALSE;
    store_put_reply(store, reply);
    return TRUE;
}

static void store_line(Engine *engine, const Line *line)
{
    Store *store = engine->store;
    if (report_is_passed_run(line->report)) {
        passes_store(engine, line->report);
        return;
    }
    if (line->report->kind == REPORT_BUILD)
        passed_runs_remove(store, line->report->id);
    g_autoptr(Report) stored = store_head(store, line->report->id);
    if (stored) {
        merge(engine, stored, line);
        return;
    }
    gint64 key = store_add_report(store, line->report, line->heads);
    journal_record(store, line->report->id, key, line->facts, FALSE);
    store_put_occurrences(store, line->report);
}

static void store_chunk(Import *import, Chunk *chunk, GError **error)
{
    g_async_queue_pop(chunk->ready);
    if (!*error && chunk->error)
        *error = g_steal_pointer(&chunk->error);
    for (guint i = 0; !*error && i < chunk->lines->len; i++, import->count++) {
        const Line *line = &g_array_index(chunk->lines, Line, i);
        store_line(import->engine, line);
        if (!store_reply_keys(import->engine->store, line, error))
            history_file_name_line(import->file, line->number, error);
    }
    if (!*error)
        store_check(import->engine->store, error);
    g_async_queue_push(import->stored, chunk);
}

static gboolean import_file(Import *import, const char *path, GError **error)
{
    g_autoptr(HistoryFile) file = history_file_open(path, error);
    if (!file)
        return FALSE;
    g_autoptr(GAsyncQueue) stored = g_async_queue_new_full((GDestroyNotify)chunk_free);
    import->file = file;
    import->stored = stored;
    guint cores = g_get_num_processors();
    GThreadPool *pool = g_thread_pool_new(prepare_chunk, import, (int)cores, FALSE, NULL);
    GQueue waiting = G_QUEUE_INIT;
    g_auto(Meter) meter = meter_start(path);
    GError *failure = NULL;
    g_autoptr(GError) unreadable = NULL;
    for (Chunk *chunk; !failure && !unreadable && (chunk = read_chunk(file, &unreadable));) {
        g_queue_push_tail(&waiting, chunk);
        g_thread_pool_push(pool, chunk, NULL);
        if (waiting.length > cores * CHUNKS_PER_CORE)
            store_chunk(import, g_queue_pop_head(&waiting), &failure);
        meter_show(&meter, history_file_progress(file));
    }
    while (waiting.length)
        store_chunk(import, g_queue_pop_head(&waiting), &failure);
    g_thread_pool_free(pool, FALSE, TRUE);
    if (!failure && !unreadable)
        return TRUE;
    g_propagate_error(error, failure ? failure : g_steal_pointer(&unreadable));
    return FALSE;
}

static gint64 import_files(Engine *engine, const char *const *paths, GError **error)
{
    Import import = {.engine = engine};
    store_begin(engine->store);
    for (; *paths; paths++) {
        if (!import_file(&import, *paths, error)) {
            store_rollback(engine->store);
            return -1;
        }
    }
    refresh_after_history(engine, AUDIENCE_PUBLIC);
    return store_commit(engine->store, error) ? import.count : -1;
}

gint64 engine_import(Engine *engine, const char *const *paths, GError **error)
{
    store_begin_bulk(engine->store);
    gint64 count = import_files(engine, paths, error);
    store_end_bulk(engine->store);
    return count;
}
