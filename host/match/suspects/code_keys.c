#include "match/suspects/code_keys.h"

#include <string.h>

#include "match/index/arena.h"

enum { LONGEST_NAME = 120 };

/* Of the letters and digits up to one of `ends`. */
static guint32 folded_key(const char *name, const char *ends)
{
    char letters[LONGEST_NAME + 1];
    gsize count = 0;
    for (const char *at = name; !strchr(ends, *at) && count < LONGEST_NAME; at++)
        if (!g_ascii_ispunct(*at))
            letters[count++] = *at;
    letters[count] = '\0';
    return hash_name(letters);
}

const char *path_tail(const char *path, guint folders)
{
    const char *at = path + strlen(path);
    for (; at > path; at--)
        if ((at[-1] == '/' || at[-1] == '\\') && folders-- == 0)
            break;
    return at;
}

FileKey file_key(const char *path)
{
    const char *name = path_tail(path, 0);
    const char *folder = path_tail(path, 1);
    return (FileKey){folded_key(name, "."), hash_name(strchr(name, '.')),
                     folder == name ? 0 : folded_key(folder, "/\\")};
}

guint32 tested_stem(const char *test)
{
    const char *affix = strcasestr(test, "test");
    if (!affix)
        return 0;
    const char *rest = affix + strlen("test");
    g_autofree char *subject =
        affix == test ? g_strdup(rest + (*rest == 's')) : g_strndup(test, affix - test);
    return file_key(subject).stem;
}

const char *bare_name(const char *name)
{
    const char *last = name + strcspn(name, "(");
    while (last > name && !strchr(".:#", last[-1]))
        last--;
    return last;
}

guint32 function_key(const char *name)
{
    const char *bare = bare_name(name);
    g_autofree char *alone = g_strndup(bare, strcspn(bare, "("));
    return hash_name(alone);
}

gboolean is_compound_name(const char *name)
{
    for (const char *at = name + (*name != '\0'); *at; at++)
        if (*at == '_' || (g_ascii_isupper(*at) && g_ascii_islower(at[-1])))
            return TRUE;
    return FALSE;
}

gboolean is_document(const char *path)
{
    static const char *const extensions[] = {".md",  ".rst", ".adoc", ".png",
                                             ".jpg", ".svg", ".pdf",  NULL};
    const char *extension = strrchr(path_tail(path, 0), '.');
    return extension && g_strv_contains(extensions, extension);
}
