#include "patch_functions.h"

#include <string.h>

enum { LONGEST_LINE = 400 };

#define NAME "([A-Za-z_$][\\w$]*+)"
#define TYPE "\\w[\\w:.]*+(?<!:)(?:<[\\w:.,?*&<> \\[\\]]*>)?[\\[\\]?]*+"
#define NOT_A_STATEMENT                                                                            \
    "(?!(?:if|else|elif|for|foreach|while|do|switch|case|match|when|try|catch|except|with|return"  \
    "|throw|raise|new|delete|await|yield|go|defer|assert|sizeof|using|lock|synchronized(?= ?\\()"  \
    "|typedef|import|from|and|or|not|in|func|function)\\b)"

/* Each alternative has the name in its first group. */
#define DEFINITION                                                                                 \
    "^(?|" /* Python, Ruby, Rust, Go, JavaScript, Kotlin, Swift and Perl have a keyword. */        \
    "\\s*+(?:[\\w()\"]++ )*?(?:defp?|fn|func|function\\*?|fun|sub) (?:\\([^()]*\\) |<[^>]*> )?"    \
    "(?:\\w++[.:])*+" NAME "(?=[?!]?\\s*(?:[(<\\[{:]|$))"                                          \
    "|" /* A JavaScript function in a variable. */                                                 \
    "\\s*+(?:export )?(?:const|let|var) " NAME " = (?:async )?(?:function\\b|\\([^()]*\\).*=>)"    \
    "|" /* C, C++, Java and C#: a type, or the margin, and then the name. */                       \
    "(?:\\s*+" NOT_A_STATEMENT "(?:" TYPE "[ \\t*&]++)+|(?=\\w))"                                  \
    "(?:\\w++(?:<[^<>]*>)?::)*+~?" NOT_A_STATEMENT NAME " ?\\((?!.*;\\s*$)(?!.*\\) \\w+ \\w+ \\w)" \
    "|" /* A method with no type. */                                                               \
    "\\s++" NOT_A_STATEMENT NAME "\\([^()]*\\)(?:: [^{]+)? \\{\\s*$)"

#define CLASS "^\\s*+(?:\\w++ )*?(?:class|interface|record|trait|object|module) " NAME

typedef struct {
    GRegex *definition;
    GRegex *class;
    GPtrArray *names;
    char *enclosing; /* the function that the hunk has reached, until it is added */
} PatchReader;

static char *name_in(const GRegex *regex, const char *text, gsize length)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (length > LONGEST_LINE ||
        !g_regex_match_full(regex, text, (gssize)length, 0, 0, &match, NULL))
        return NULL;
    char *name = g_match_info_fetch(match, 1);
    if (!g_str_is_ascii(name))
        g_clear_pointer(&name, g_free);
    return name;
}

static void enter(PatchReader *reader, char *name)
{
    g_free(reader->enclosing);
    reader->enclosing = name;
}

static void read_header(PatchReader *reader, const char *line, const char *end)
{
    const char *marks = memmem(line + 2, end - line - 2, "@@ ", 3);
    const char *text = marks ? marks + 3 : end;
    char *function = name_in(reader->definition, text, end - text);
    enter(reader, function ? function : name_in(reader->class, text, end - text));
}

static void read_code(PatchReader *reader, const char *line, const char *end)
{
    char *defined = name_in(reader->definition, line + 1, end - line - 1);
    /* A brace in the margin ends a function. */
    if (defined || (line[0] == ' ' && line[1] == '}'))
        enter(reader, defined);
    gboolean is_blank = line + 1 + strspn(line + 1, " \t") >= end;
    if (*line == ' ' || is_blank || !reader->enclosing)
        return;
    if (!g_ptr_array_find_with_equal_func(reader->names, reader->enclosing, g_str_equal, NULL))
        g_ptr_array_add(reader->names, g_strdup(reader->enclosing));
    enter(reader, NULL);
}

void patch_add_functions(GPtrArray *names, const char *patch)
{
    g_autoptr(GRegex) definition = g_regex_new(DEFINITION, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) class = g_regex_new(CLASS, G_REGEX_RAW, 0, NULL);
    PatchReader reader = {definition, class, names, NULL};
    gboolean in_hunk = FALSE;
    for (const char *line = patch; line && *line && names->len < PATCH_MAX_FUNCTIONS;) {
        const char *next = strchrnul(line, '\n');
        const char *end = next - (next > line && next[-1] == '\r');
        if (strncmp(line, "@@ ", 3) == 0) {
            read_header(&reader, line, end);
            in_hunk = TRUE;
        } else if (strncmp(line, "diff ", 5) == 0) {
            in_hunk = FALSE;
        } else if (in_hunk && end > line && strchr(" +-", *line)) {
            read_code(&reader, line, end);
        }
        line = next + (*next != '\0');
    }
    g_free(reader.enclosing);
}
