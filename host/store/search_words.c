#include "store/search_words.h"

#include <xxhash.h>

#include "model/text.h"

static void add_line(GString *words, const char *label, const char *text)
{
    g_autofree char *line = text_one_line(text, SEARCHED_CHARACTERS);
    if (*line)
        g_string_append(g_string_append(g_string_append(words, label), line), "\n");
}

SearchWords search_words_of(const Signature *signature)
{
    GString *words = g_string_new(NULL);
    const char *const fields[] = {signature->summary, signature->kind, signature->message,
                                  signature->test,    signature->file, signature->module};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        add_line(words, "", fields[i]);
    add_line(words, "vmState=", signature->vm_state);
    for (guint i = 0; i < signature->frames->len; i++)
        add_line(words, "", signature->frames->pdata[i]);
    g_string_ascii_down(words);
    guint64 key = XXH3_64bits_withSeed(words->str, words->len, g_str_hash(signature->fingerprint));
    return (SearchWords){(gint64)key, signature->fingerprint, g_string_free(words, FALSE)};
}

void search_words_clear(SearchWords *words)
{
    g_free(words->text);
}

void store_put_search_words(Store *store, const SearchWords *words)
{
    store_run(store, "INSERT OR IGNORE INTO failure_words VALUES (?, ?, ?)", "iss", words->key,
              words->fingerprint, words->text);
}

/* A key is a hash, so as much of it as a pointer holds will do. */
static void *as_pointer(gint64 key)
{
    return GSIZE_TO_POINTER((gsize)key);
}

WordKeys *word_keys_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

void word_keys_add(WordKeys *keys, gint64 key)
{
    g_hash_table_add(keys, as_pointer(key));
}

void word_keys_add_all(WordKeys *keys, const WordKeys *more)
{
    GHashTableIter place;
    g_hash_table_iter_init(&place, (WordKeys *)more);
    for (void *key; g_hash_table_iter_next(&place, &key, NULL);)
        g_hash_table_add(keys, key);
}

gboolean word_keys_have(const WordKeys *keys, gint64 key)
{
    return g_hash_table_contains((WordKeys *)keys, as_pointer(key));
}

static gboolean is_among(const void *key, gsize size, void *keys)
{
    return size == sizeof(gint64) && word_keys_have(keys, *(const gint64 *)key);
}

ValueTest word_keys_test(const WordKeys *keys)
{
    return (ValueTest){is_among, (WordKeys *)keys};
}
