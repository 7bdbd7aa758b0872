#include "match/facts/code_names.h"

#include <string.h>

static gboolean is_separator(char byte)
{
    return byte == '.' || byte == ':' || byte == '/' || byte == '\\' || byte == '#';
}

/* A test may be named by its file. */
static gsize length_less_extension(const char *name)
{
    static const char *const extensions[] = {".java", ".js", ".mjs", ".ts", ".py",  ".go", ".rs",
                                             ".rb",   ".sh", ".cmd", ".cs", ".dll", NULL};
    const char *dot = strrchr(name, '.');
    return dot && g_strv_contains(extensions, dot) ? (gsize)(dot - name) : strlen(name);
}

const char *name_ending(const char *name, guint parts)
{
    if (!name)
        return NULL;
    for (const char *at = name + length_less_extension(name); at > name; at--)
        if (is_separator(at[-1]) && *at && !is_separator(*at) && --parts == 0)
            return at;
    return name;
}

gboolean is_library_frame(const char *frame)
{
    static const char *const prefixes[] = {
        "java.",       "javax.", "jdk.",    "sun.",    "com.sun.", "scala.",     "kotlin.",
        "System.",     "std::",  "core::",  "alloc::", "__",       "runtime.",   "g_",
        "libc+",       "memcpy", "memmove", "memset",  "strlen",   "strcmp",     "strcpy",
        "malloc",      "_int_",  "node:",   "PyEval_", "_PyEval_", "org.junit.", "junit.",
        "org.testng.", "NUnit.", "Xunit.",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (*frame == *prefixes[i] && g_str_has_prefix(frame, prefixes[i]))
            return TRUE;
    static const char *const names[] = {"main", "exit", "_start", "start_thread", "clone", NULL};
    return g_strv_contains(names, frame) || strstr(frame, "ClassLoader.") ||
           strstr(frame, "ClassLoader$");
}
