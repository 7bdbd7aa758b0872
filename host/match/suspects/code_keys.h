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
/* The stem of what a test is named for: ParserTest and test_parser are about the parser. */
guint32 tested_stem(const char *test);
/* The name, less the classes and packages before it. */
const char *bare_name(const char *name);
/* A name of several words, which is seldom used twice. */
gboolean is_compound_name(const char *name);
/* Ledger::seal, Ledger.seal and seal have one key. */
guint32 function_key(const char *name);
/* Manuals, notes and pictures, which break nothing. */
gboolean is_document(const char *path);
/* The end of `path`, from its innermost `folders` on. */
const char *path_tail(const char *path, guint folders);
