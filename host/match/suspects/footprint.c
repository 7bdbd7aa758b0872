#include "match/suspects/footprint.h"

#include <string.h>

#include "match/facts/terms.h"

enum { MAX_FILES = 300, MAX_FUNCTIONS = 500 };

static guint add_files(GByteArray *bytes, const GPtrArray *files, TermSet *words)
{
    guint count = 0;
    for (guint i = 0; i < files->len && count < MAX_FILES; i++) {
        if (is_document(files->pdata[i]))
            continue;
        FileKey key = file_key(files->pdata[i]);
        g_byte_array_append(bytes, (const guint8 *)&key, sizeof key);
        const char *tail = path_tail(files->pdata[i], 2);
        const char *extension = strchrnul(path_tail(tail, 0), '.');
        g_autofree char *names = g_strndup(tail, extension - tail);
        terms_add_words(words, names);
        count++;
    }
    return count;
}

/* A hunk's header often gives only the class, which says no more than its file does. */
static gboolean names_a_file(const char *name, const FileKey *files, guint count)
{
    guint32 stem = g_ascii_isupper(*name) && !name[strcspn(name, ".:")] ? file_key(name).stem : 0;
    for (guint i = 0; stem && i < count; i++)
        if (files[i].stem == stem)
            return TRUE;
    return FALSE;
}

Footprint *footprint_new(const Report *change)
{
    Footprint head = {.size = MIN(change->files->len, G_MAXUINT16)};
    GByteArray *bytes = g_byte_array_set_size(g_byte_array_new(), sizeof head);
    TermSet words = {0};
    terms_add_words(&words, change->title);
    head.file_count = add_files(bytes, change->files, &words);
    for (guint i = 0; i < MIN(change->functions->len, MAX_FUNCTIONS); i++) {
        const char *name = change->functions->pdata[i];
        if (names_a_file(name, footprint_files((const Footprint *)bytes->data), head.file_count))
            continue;
        guint32 key = function_key(name);
        g_byte_array_append(bytes, (const guint8 *)&key, sizeof key);
        head.function_count++;
        terms_add_words(&words, name);
    }
    for (guint i = 0; i < words.count; i++) {
        guint32 key = entry_key(words.entries[i]);
        if (entry_class(key) != TERM_WORD)
            continue;
        g_byte_array_append(bytes, (const guint8 *)&key, sizeof key);
        head.word_count++;
    }
    memcpy(bytes->data, &head, sizeof head);
    return (Footprint *)g_byte_array_free(bytes, FALSE);
}

gsize footprint_bytes(const Footprint *footprint)
{
    return sizeof *footprint + footprint->file_count * sizeof(FileKey) +
           (footprint->function_count + footprint->word_count) * sizeof(guint32);
}

/* As `git revert` and GitHub's button word it. */
char *change_reverts(const Report *change)
{
    static const char *const phrases[] = {"This reverts commit ", "Reverts "};
    for (gsize i = 0; change->body && i < G_N_ELEMENTS(phrases); i++) {
        const char *at = strstr(change->body, phrases[i]);
        if (!at || (at > change->body && at[-1] != '\n'))
            continue;
        at += strlen(phrases[i]);
        gsize length = strcspn(at, ", \r\n");
        return g_strndup(at, length - (length && at[length - 1] == '.'));
    }
    return NULL;
}
