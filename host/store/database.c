#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include "model/error.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/schema.h"

#define TEST_POINTER "t"

enum { BUSY_MILLISECONDS = 10000 };

struct Store {
    sqlite3 *connection;
    char *path;
    StoreMode mode;
    int lock;
    gboolean durable;
    gboolean unwritable;
    gboolean damaged;
    gboolean copied;
    gint64 changes_at_begin;
    GHashTable *idle_statements; /* by the address of their SQL */
    GError *failure;
    GQueue announcements;
};

typedef struct {
    void (*say)(const char *text);
    char *text;
} Announcement;

struct Rows {
    Store *store;
    const char *sql;
    sqlite3_stmt *statement;
};

static void note_failure(Store *store)
{
    int cause = errno;
    int code = sqlite3_errcode(store->connection);
    store->unwritable |= code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_READONLY;
    store->damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    if (!store->failure)
        fail(&store->failure, ERROR_STORAGE, "%s: %s%s%s", store->path ? store->path : "database",
             sqlite3_errmsg(store->connection), code == SQLITE_IOERR ? ": " : "",
             code == SQLITE_IOERR ? g_strerror(cause) : "");
}

static void end_announcements(Store *store, gboolean committed)
{
    while (store->announcements.length) {
        g_autofree Announcement *announcement = g_queue_pop_head(&store->announcements);
        if (committed)
            announcement->say(announcement->text);
        g_free(announcement->text);
    }
}

static void finalise(void *statement)
{
    sqlite3_finalize(statement);
}

/* The lock is a file of its own: closing any descriptor of the database drops SQLite's locks. */
static gboolean take_lock(Store *store, GError **error)
{
    g_autofree char *path = g_strconcat(store->path, ".lock", NULL);
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (store->lock < 0)
        return fail(error, ERROR_STORAGE, "%s: %s", path, g_strerror(errno));
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0)
        return fail(error, ERROR_STORAGE, "%s is in use: another crashmatch is running on it",
                    store->path);
    return TRUE;
}

/* It may come to hold private reports, so it is its owner's alone. */
static gboolean create_if_absent(const char *path, GError **error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0 || errno == EEXIST ||
           fail(error, ERROR_STORAGE, "%s: %s", path, g_strerror(errno));
}

static void apply_test(sqlite3_context *call, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const ValueTest *test = sqlite3_value_pointer(arguments[0], TEST_POINTER);
    sqlite3_value *value = arguments[1];
    gboolean passes = FALSE;
    int type = sqlite3_value_type(value);
    if (test && type == SQLITE_INTEGER) {
        passes = test->passes(&(gint64){sqlite3_value_int64(value)}, sizeof(gint64), test->context);
    } else if (test) {
        const void *data =
            type == SQLITE_BLOB ? sqlite3_value_blob(value) : sqlite3_value_text(value);
        passes = data && test->passes(data, sqlite3_value_bytes(value), test->context);
    }
    sqlite3_result_int(call, passes);
}

static gboolean connect_to(Store *store, const char *path, GError **error)
{
    /* SQLite gives relative names such as ":memory:" and "file:x" a meaning. */
    g_autofree char *name = path ? g_canonicalize_filename(path, NULL) : g_strdup(":memory:");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (path && store->mode == STORE_WRITE && !create_if_absent(name, error))
        return FALSE;
    if (sqlite3_open_v2(name, &store->connection, flags, NULL) != SQLITE_OK)
        return fail(error, ERROR_STORAGE, "%s: %s", path,
                    g_strerror(sqlite3_system_errno(store->connection)));
    store->path = path ? g_strdup(sqlite3_db_filename(store->connection, "main")) : NULL;
    sqlite3_busy_timeout(store->connection, BUSY_MILLISECONDS);
    return TRUE;
}

gboolean store_turn_to_copy(Store *store, GError **error)
{
    if (store->copied)
        return TRUE;
    store->copied = TRUE;
    g_message("%s has an older format, so a temporary copy is read; the next serve, sync or import "
              "upgrades it",
              store->path);
    g_hash_table_remove_all(store->idle_statements);
    sqlite3 *original = store->connection;
    sqlite3_open_v2("", &store->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_backup *copying = sqlite3_backup_init(store->connection, "main", original, "main");
    int code = copying ? sqlite3_backup_step(copying, -1) : sqlite3_errcode(store->connection);
    sqlite3_backup_finish(copying);
    sqlite3_close(original);
    return code == SQLITE_DONE ||
           fail(error, ERROR_STORAGE, "%s cannot be copied: %s", store->path, sqlite3_errstr(code));
}

static gboolean make_current(Store *store, GError **error)
{
    if (!schema_check_version(store, error))
        return FALSE;
    if (store->path && store->mode == STORE_WRITE) {
        if (!take_lock(store, error))
            return FALSE;
        store_run_script(store, "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL");
    } else if (store->path && !schema_is_current(store) && !store_turn_to_copy(store, error)) {
        return FALSE;
    }
    return schema_migrate(store, error);
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    /* Counting SQLite's memory would take a lock for each allocation. */
    static gsize configured;
    if (g_once_init_enter(&configured))
        g_once_init_leave(&configured, 1 + sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0));
    g_autoptr(Store) store = g_new0(Store, 1);
    store->mode = mode;
    store->lock = -1;
    store->idle_statements = g_hash_table_new_full(NULL, NULL, NULL, finalise);
    if (path && mode != STORE_WRITE && access(path, F_OK) != 0 && errno == ENOENT)
        path = NULL;
    if (!connect_to(store, path, error) || !schema_check_origin(store, error) ||
        (mode != STORE_AS_IS && !make_current(store, error)))
        return NULL;
    sqlite3_create_function(store->connection, "passes", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL,
                            apply_test, NULL, NULL);
    store_run_script(store, "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                            "PRAGMA temp_store = MEMORY;"
                            "PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 33554432");
    return store_check(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store)
{
    if (!store)
        return;
    end_announcements(store, FALSE);
    g_hash_table_unref(store->idle_statements);
    sqlite3_close(store->connection);
    if (store->lock >= 0)
        close(store->lock);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store)
{
    return store->path;
}

void store_run_script(Store *store, const char *sql)
{
    if (!store->failure && sqlite3_exec(store->connection, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(store);
}

gboolean store_is_unwritable(const Store *store)
{
    return store->unwritable;
}

gboolean store_is_damaged(const Store *store)
{
    return store->damaged;
}

gboolean store_is_copy(const Store *store)
{
    return store->copied;
}

void store_begin(Store *store)
{
    store->changes_at_begin = sqlite3_total_changes64(store->connection);
    store_run(store, store->mode == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", "");
}

/* Filling a large cache with pages that are read once costs more than the reading. */
void store_begin_brief(Store *store)
{
    store_run_script(store, "PRAGMA cache_size = -1000");
    store_begin(store);
}

/* The write-ahead log would have every page written twice. SQLite keeps it while another process
 * has the database open. */
void store_begin_bulk(Store *store)
{
    store_run_script(store, "PRAGMA cache_size = -131072");
    if (store_number(store, "SELECT EXISTS (SELECT 1 FROM reports)", ""))
        return;
    sqlite3_exec(store->connection, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
}

void store_end_bulk(Store *store)
{
    sqlite3_exec(store->connection, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
}

void store_begin_durable(Store *store)
{
    store_run_script(store, "PRAGMA synchronous = FULL");
    store->durable = TRUE;
    store_begin(store);
}

void store_after_commit(Store *store, void (*say)(const char *text), char *text)
{
    Announcement *announcement = g_new(Announcement, 1);
    *announcement = (Announcement){say, text};
    g_queue_push_tail(&store->announcements, announcement);
    if (sqlite3_get_autocommit(store->connection))
        end_announcements(store, !store->failure);
}

void store_rollback(Store *store)
{
    end_announcements(store, FALSE);
    if (!sqlite3_get_autocommit(store->connection))
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
    if (store->durable)
        sqlite3_exec(store->connection, "PRAGMA synchronous = NORMAL", NULL, NULL, NULL);
    store->durable = FALSE;
}

gboolean store_commit(Store *store, GError **error)
{
    store_run(store, "COMMIT", "");
    if (!store->failure && sqlite3_total_changes64(store->connection) > store->changes_at_begin)
        store->unwritable = FALSE;
    end_announcements(store, !store->failure);
    store_rollback(store);
    return store_check(store, error);
}

gboolean store_check(Store *store, GError **error)
{
    if (!store->failure)
        return TRUE;
    store_rollback(store);
    g_propagate_error(error, g_steal_pointer(&store->failure));
    return FALSE;
}

void store_truncate_log(Store *store)
{
    sqlite3_busy_timeout(store->connection, 0);
    sqlite3_wal_checkpoint_v2(store->connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(store->connection, BUSY_MILLISECONDS);
}

gboolean store_backup(Store *store, const char *path, GError **error)
{
    store_run(store, "VACUUM INTO ?", "s", path);
    return store_check(store, error);
}

gboolean store_verify(Store *store, GError **error)
{
    g_autofree char *finding = store_text(store, "PRAGMA integrity_check(1)", "");
    g_autoptr(GError) failure = NULL;
    if (!store_check(store, &failure) && !store->damaged)
        return fail(error, ERROR_STORAGE, "%s", failure->message);
    if (g_strcmp0(finding, "ok") == 0)
        return TRUE;
    const char *last_line = finding ? strrchr(finding, '\n') : NULL;
    return fail(error, ERROR_STORAGE, "%s is damaged, so restore a backup: %s", store->path,
                last_line ? last_line + 1
                : finding ? finding
                          : sqlite3_errstr(SQLITE_CORRUPT));
}

static int bind_bytes(sqlite3_stmt *statement, int place, GBytes *bytes)
{
    if (!bytes)
        return sqlite3_bind_null(statement, place);
    gsize length = 0;
    const void *data = g_bytes_get_data(bytes, &length);
    return sqlite3_bind_blob64(statement, place, data ? data : "", length, SQLITE_STATIC);
}

static Rows *prepare(Store *store, const char *sql, const char *types, va_list arguments)
{
    Rows *query = g_new(Rows, 1);
    *query = (Rows){store, sql, g_hash_table_lookup(store->idle_statements, sql)};
    g_hash_table_steal(store->idle_statements, sql);
    int code = SQLITE_OK;
    if (!query->statement)
        code = sqlite3_prepare_v3(store->connection, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                  &query->statement, NULL);
    for (int place = 1; *types && code == SQLITE_OK; place++, types++) {
        if (*types == 's')
            code = sqlite3_bind_text(query->statement, place, va_arg(arguments, const char *), -1,
                                     SQLITE_STATIC);
        else if (*types == 'i')
            code = sqlite3_bind_int64(query->statement, place, va_arg(arguments, gint64));
        else if (*types == 'n')
            code = sqlite3_bind_int(query->statement, place, va_arg(arguments, int));
        else if (*types == 't')
            code = sqlite3_bind_pointer(query->statement, place, va_arg(arguments, void *),
                                        TEST_POINTER, NULL);
        else
            code = bind_bytes(query->statement, place, va_arg(arguments, GBytes *));
    }
    if (code != SQLITE_OK)
        note_failure(store);
    return query;
}

#define PREPARE(query, store, sql, types)                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, types);                                                                    \
    g_autoptr(Rows) query = prepare(store, sql, types, arguments);                                 \
    va_end(arguments)

Rows *store_query(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    return g_steal_pointer(&query);
}

gint64 store_run(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    rows_next(query);
    return store->failure ? 0 : sqlite3_changes64(store->connection);
}

gint64 store_number(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    return rows_next(query) ? rows_number(query, 0) : 0;
}

char *store_text(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    return rows_next(query) ? g_strdup(rows_text(query, 0)) : NULL;
}

GPtrArray *store_names(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    GPtrArray *names = names_new();
    while (rows_next(query))
        g_ptr_array_add(names, g_strdup(rows_text(query, 0)));
    return names;
}

static json_t *column_to_json(Rows *query, int column, const char *form)
{
    int type = sqlite3_column_type(query->statement, column);
    if (g_str_equal(form, " flag"))
        return json_boolean(rows_number(query, column));
    if (g_str_equal(form, " time")) {
        g_autofree char *time = timestamp_to_iso(rows_number(query, column));
        return rows_number(query, column) ? json_string(time) : json_null();
    }
    if (type == SQLITE_INTEGER)
        return json_integer(rows_number(query, column));
    if (type == SQLITE_FLOAT)
        return json_real(sqlite3_column_double(query->statement, column));
    return type == SQLITE_NULL ? json_null() : text_to_json(rows_text(query, column));
}

static json_t *row_to_json(Rows *query)
{
    json_t *row = json_object();
    for (int column = 0; column < sqlite3_column_count(query->statement); column++) {
        const char *name = sqlite3_column_name(query->statement, column);
        gsize length = strcspn(name, " ");
        json_object_setn_new(row, name, length, column_to_json(query, column, name + length));
    }
    return row;
}

json_t *store_rows(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    json_t *rows = json_array();
    while (rows_next(query))
        json_array_append_new(rows, row_to_json(query));
    return rows;
}

json_t *store_row(Store *store, const char *sql, const char *types, ...)
{
    PREPARE(query, store, sql, types);
    return rows_next(query) ? row_to_json(query) : NULL;
}

gint64 store_last_key(Store *store)
{
    return sqlite3_last_insert_rowid(store->connection);
}

gboolean rows_next(Rows *query)
{
    if (query->store->failure)
        return FALSE;
    int code = sqlite3_step(query->statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        note_failure(query->store);
    return code == SQLITE_ROW;
}

const char *rows_text(Rows *query, int column)
{
    return (const char *)sqlite3_column_text(query->statement, column);
}

gint64 rows_number(Rows *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

GBytes *rows_bytes(Rows *query, int column)
{
    if (sqlite3_column_type(query->statement, column) == SQLITE_NULL)
        return NULL;
    const void *data = sqlite3_column_blob(query->statement, column);
    return g_bytes_new(data, sqlite3_column_bytes(query->statement, column));
}

void rows_finish(Rows *query)
{
    if (query->statement) {
        sqlite3_reset(query->statement);
        sqlite3_clear_bindings(query->statement);
        g_hash_table_insert(query->store->idle_statements, (char *)query->sql, query->statement);
    }
    g_free(query);
}

char *store_note(Store *store, const char *key)
{
    return store_text(store, "SELECT value FROM notes WHERE key = ?", "s", key);
}

void store_set_note(Store *store, const char *key, const char *value)
{
    if (value)
        store_run(store, "REPLACE INTO notes VALUES (?, ?)", "ss", key, value);
    else
        store_run(store, "DELETE FROM notes WHERE key = ?", "s", key);
}
