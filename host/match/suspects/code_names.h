/* Keys under which a failure's text and a change name the same code. */
#pragma once

#include <glib.h>

/* What is unknown is 0. */
typedef struct {
    guint32 stem; /* the same for LedgerBook.java, ledger_book.h and the class LedgerBook */
    guint16 extension;
    guint16 folder; /* the innermost */
} FileKey;

/* `path` may use either kind of slash. */
FileKey file_key(const char *path);
/* Ledger::seal, Ledger.seal and seal have one key. */
guint32 function_key(const char *name);
/* Manuals, notes and pictures, which break nothing. */
gboolean is_document(const char *path);
/* The end of `path`, from its innermost `folders` on. */
const char *path_tail(const char *path, guint folders);
