/* What a search finds an occurrence by. Occurrences with the same words share one row. */
#pragma once

#include "model/signature.h"
#include "store/database.h"

/* Of each field of a signature, this much is searched. */
enum { SEARCHED_CHARACTERS = 300 };

typedef struct {
    gint64 key; /* which the occurrence's row holds */
    const char *fingerprint;
    char *text; /* a line for each field and frame, in lower case */
} SearchWords;

/* The signature must outlast the result. */
SearchWords search_words_of(const Signature *signature);
void search_words_clear(SearchWords *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchWords, search_words_clear)

/* A trigger removes them with the last occurrence that has their key. */
void store_put_search_words(Store *store, const SearchWords *words);

/* A set of their keys. */
typedef GHashTable WordKeys;
WordKeys *word_keys_new(void);
void word_keys_add(WordKeys *keys, gint64 key);
void word_keys_add_all(WordKeys *keys, const WordKeys *more);
gboolean word_keys_have(const WordKeys *keys, gint64 key);
/* For a column of keys. */
ValueTest word_keys_test(const WordKeys *keys);
