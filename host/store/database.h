/* One SQLite connection, for one thread. The first failed statement makes the rest do nothing,
 * until store_commit or store_check reports it; so callers check once, at the end. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct Store Store;
typedef struct Rows Rows;

typedef enum {
    STORE_READ,  /* beside any writer; a database that does not exist reads as empty */
    STORE_WRITE, /* creates or migrates the database, and shuts out other writers */
    STORE_AS_IS, /* reads any format as it stands, to copy or check the file */
} StoreMode;

/* A NULL path is a database in memory. */
Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* NULL for a database in memory. */
const char *store_path(const Store *store);
/* Whether the disk has refused a write, and taken none since. */
gboolean store_is_unwritable(const Store *store);
/* Whether a statement has met a damaged page. */
gboolean store_is_damaged(const Store *store);
/* Reads every page, and checks each index against its table. */
gboolean store_verify(Store *store, GError **error);

/* Only the writer may bring an older file up to date, so a reader works on a copy, which vanishes
 * when the store is closed. store_open does this for an older format. */
gboolean store_turn_to_copy(Store *store, GError **error);
gboolean store_is_copy(const Store *store);

void store_begin(Store *store);
/* The one transaction of a reader that is closed soon after. */
void store_begin_brief(Store *store);
/* A transaction whose commit survives a power cut, and not only a crash. */
void store_begin_durable(Store *store);
/* These go around a huge transaction. If no report is stored yet, it then shuts readers out. */
void store_begin_bulk(Store *store);
void store_end_bulk(Store *store);
/* Rolls back instead if a statement failed. */
gboolean store_commit(Store *store, GError **error);
void store_rollback(Store *store);
/* Calls `say` once the open transaction has committed, or now if none is open. Takes the text. */
void store_after_commit(Store *store, void (*say)(const char *text), char *text);
gboolean store_check(Store *store, GError **error);
/* Empties the write-ahead log, which may still hold deleted text. */
void store_truncate_log(Store *store);
/* Writes a consistent copy to a new file. */
gboolean store_backup(Store *store, const char *path, GError **error);

/* In SQL, passes(TEST, VALUE) asks one of these. It gets a string, a blob's bytes or a gint64, and
 * NULL never passes. */
typedef struct {
    gboolean (*passes)(const void *value, gsize size, void *context);
    void *context;
} ValueTest;

/* `sql` is a literal. `types` has a letter for each parameter: s text or NULL, i gint64, n int,
 * b GBytes or NULL, t ValueTest. Arguments must outlast the query. */
Rows *store_query(Store *store, const char *sql, const char *types, ...);
/* Returns the number of rows changed. */
gint64 store_run(Store *store, const char *sql, const char *types, ...);
/* The first column of the first row, or 0. */
gint64 store_number(Store *store, const char *sql, const char *types, ...);
/* The first column of the first row, or NULL. The caller frees it. */
char *store_text(Store *store, const char *sql, const char *types, ...);
/* The first column of every row. The caller unrefs it. */
GPtrArray *store_names(Store *store, const char *sql, const char *types, ...);
/* Every row, as an object by column name. A column named "NAME flag" gives a boolean, and "NAME
 * time" an ISO time or null. */
json_t *store_rows(Store *store, const char *sql, const char *types, ...);
/* The first of those rows, or NULL. */
json_t *store_row(Store *store, const char *sql, const char *types, ...);
void store_run_script(Store *store, const char *sql);
gint64 store_last_key(Store *store);

gboolean rows_next(Rows *query);
/* Lasts until the next row. */
const char *rows_text(Rows *query, int column);
gint64 rows_number(Rows *query, int column);
GBytes *rows_bytes(Rows *query, int column);
void rows_finish(Rows *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_finish)

/* The store's own notes. A NULL value removes one. */
char *store_note(Store *store, const char *key);
void store_set_note(Store *store, const char *key, const char *value);
