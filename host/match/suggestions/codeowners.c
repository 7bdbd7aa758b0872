#include "match/suggestions/codeowners.h"

#include <fnmatch.h>
#include <string.h>

#include "model/text.h"

typedef struct {
    GStrv segments;      /* globs for one name each, or "**" for any number of names */
    gboolean takes_self; /* whether it may match a file */
    gboolean takes_tree; /* whether a folder that matches brings all that is under it */
    GPtrArray *owners;
} Line;

struct Codeowners {
    GArray *lines;
};

static void line_clear(void *pointer)
{
    Line *line = pointer;
    g_strfreev(line->segments);
    g_ptr_array_unref(line->owners);
}

/* Cuts the next word off `rest`. A backslash keeps the character after it in the word. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t");
    if (!*word || *word == '#')
        return NULL;
    char *end = word;
    while (*end && !g_ascii_isspace(*end))
        end += *end == '\\' && end[1] ? 2 : 1;
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static GPtrArray *read_owners(char *rest)
{
    g_autoptr(GPtrArray) owners = names_new();
    for (const char *word; (word = next_word(&rest));) {
        if (!strchr(word, '@') || g_str_equal(word, "@"))
            return NULL;
        if (*word == '@' && !strchr(word, '/'))
            names_add(owners, word + 1);
    }
    return g_steal_pointer(&owners);
}

static void read_line(GArray *lines, char *text)
{
    char *pattern = next_word(&text);
    /* GitHub has no negation and no character ranges. */
    if (!pattern || *pattern == '!' || strchr(pattern, '['))
        return;
    Line line = {.owners = read_owners(text),
                 .takes_self = !g_str_has_suffix(pattern, "/") && !g_str_has_suffix(pattern, "/**"),
                 .takes_tree = !g_str_has_suffix(pattern, "/*")};
    if (!line.owners)
        return;
    const char *slash = strchr(pattern, '/');
    g_autoptr(GStrvBuilder) segments = g_strv_builder_new();
    if (!slash || !slash[1])
        g_strv_builder_add(segments, "**");
    for (const char *segment; (segment = strsep(&pattern, "/"));)
        if (*segment)
            g_strv_builder_add(segments, segment);
    line.segments = g_strv_builder_end(segments);
    g_array_append_val(lines, line);
}

Codeowners *codeowners_parse(const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Codeowners *codeowners = g_new0(Codeowners, 1);
    codeowners->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(codeowners->lines, line_clear);
    g_autofree char *copy =
        g_strdup(g_str_has_prefix(text, byte_order_mark) ? text + strlen(byte_order_mark) : text);
    char *rest = copy;
    for (char *line; (line = strsep(&rest, "\r\n"));)
        read_line(codeowners->lines, line);
    return codeowners;
}

void codeowners_free(Codeowners *codeowners)
{
    if (!codeowners)
        return;
    g_array_unref(codeowners->lines);
    g_free(codeowners);
}

/* Only the latest "**" is ever widened, so no pattern takes more than quadratic time. */
static gboolean line_matches(const Line *line, char **names)
{
    char **segment = line->segments;
    char **retry_segment = NULL, **retry_names = NULL;
    for (;;) {
        if (!*segment && (*names ? line->takes_tree : line->takes_self))
            return TRUE;
        if (*segment && g_str_equal(*segment, "**")) {
            retry_segment = ++segment;
            retry_names = names;
        } else if (*segment && *names && fnmatch(*segment, *names, 0) == 0) {
            segment++;
            names++;
        } else if (retry_names && *retry_names) {
            segment = retry_segment;
            names = ++retry_names;
        } else {
            return FALSE;
        }
    }
}

const GPtrArray *codeowners_of(const Codeowners *codeowners, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path + strspn(path, "/"), "/", -1);
    for (guint i = codeowners->lines->len; i-- > 0;) {
        const Line *line = &g_array_index(codeowners->lines, Line, i);
        if (line_matches(line, names))
            return line->owners;
    }
    return NULL;
}
