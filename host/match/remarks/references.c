/* Every form of reference ends in a number, so this finds the numbers and reads backwards. */
#include "match/remarks/references.h"

#include <string.h>

#include "match/remarks/prose.h"
#include "match/remarks/statements.h"
#include "model/text.h"

enum { MAX_DIGITS = 9, MAX_REFERENCES = 100 };

/* What else is counted with a "#". */
static const char *const numbered_things[] = {
    "comment", "comments", "attachment", "step",    "steps", "test",     "case",    "thread",
    "frame",   "build",    "line",       "item",    "point", "option",   "example", "job",
    "run",     "attempt",  "patch",      "version", "note",  "approach", "problem", NULL,
};

/* What looks like a Jira key and is not. */
static const char *const standards[] = {
    "UTF", "UCS", "ISO", "SHA", "AES",  "RSA",  "CRC",  "RFC", "CVE", "CWE", "JSR",
    "JEP", "GPL", "GMT", "UTC", "LGPL", "IEEE", "FIPS", "X86", "TLS", "CP",  NULL,
};

/* A number, and the text before it. */
typedef struct {
    const Report *report;
    const char *text;
    const char *digits;
    int length;
} Number;

static gboolean is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '-' || character == '.';
}

static gboolean is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

static gboolean is_space(char character)
{
    return character == ' ' || character == '\n' || character == '\r';
}

static const char *back_over(const Number *number, const char *end, gboolean (*fits)(char))
{
    while (end > number->text && fits(end[-1]))
        end--;
    return end;
}

/* Where `suffix` starts, if the text before `end` ends with it. */
static const char *back_past(const Number *number, const char *end, const char *suffix)
{
    gsize length = strlen(suffix);
    gboolean fits = (gsize)(end - number->text) >= length &&
                    g_ascii_strncasecmp(end - length, suffix, length) == 0;
    return fits ? end - length : NULL;
}

static gboolean is_one_of(const char *start, const char *end, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == (gsize)(end - start) &&
            g_ascii_strncasecmp(start, *words, end - start) == 0)
            return TRUE;
    return FALSE;
}

/* The length of the report's own id without its number: "acme/vm#" or "VM-". */
static int own_prefix_length(const Report *report)
{
    int length = (int)strlen(report->id);
    while (length && g_ascii_isdigit(report->id[length - 1]))
        length--;
    return length && report->id[length] && strchr("#-", report->id[length - 1]) ? length : 0;
}

static gboolean has_key(const Report *report)
{
    int length = own_prefix_length(report);
    return length && report->id[length - 1] == '-';
}

/* Jira numbers each project apart, and nobody there writes "#12" for an issue. */
static gboolean is_on_jira(const Report *report)
{
    gsize length = strlen(report->project);
    return has_key(report) && strncmp(report->id, report->project, length) == 0 &&
           report->id[length] == '-';
}

static char *in_own_tracker(const Number *number)
{
    const Report *report = number->report;
    int length = report->kind == REPORT_ISSUE || report->kind == REPORT_CHANGE
                     ? own_prefix_length(report)
                     : 0;
    return length ? g_strdup_printf("%.*s%.*s", length, report->id, number->length, number->digits)
                  : NULL;
}

/* Reads the "owner/name" before `end`. An issue in a repository of our own name is ours, from
 * before a change of owner: forks have pull requests, but seldom issues. */
static char *in_repository(const Number *number, const char *end, gboolean issue,
                           const char **start)
{
    const char *name = back_over(number, end, is_name_character);
    const char *slash = back_past(number, name, "/");
    if (name == end || !slash || back_over(number, slash, is_name_character) == slash)
        return NULL;
    *start = back_over(number, slash, is_name_character);
    const char *project = number->report->project;
    const char *own_name = strchr(project, '/');
    if (is_one_of(*start, end, (const char *[]){project, NULL}) ||
        (issue && is_one_of(slash, end, (const char *[]){own_name, NULL})))
        return g_strdup_printf("%s#%.*s", project, number->length, number->digits);
    return g_strdup_printf("%.*s#%.*s", (int)(end - *start), *start, number->length,
                           number->digits);
}

static char *read_path(const Number *number, const char **start)
{
    const char *end = back_past(number, number->digits, "/issues/");
    if (end)
        return in_repository(number, end, TRUE, start);
    end = back_past(number, number->digits, "/pull/");
    if (end || (end = back_past(number, number->digits, "/pulls/")))
        return in_repository(number, end, FALSE, start);
    *start = back_past(number, number->digits, "/+bug/");
    return *start && has_key(number->report) ? in_own_tracker(number) : NULL;
}

static char *read_query(const Number *number, const char **start)
{
    *start = back_past(number, number->digits, "/show_bug.cgi?id=");
    if (!*start || !has_key(number->report) || is_on_jira(number->report))
        return NULL;
    const char *host = back_over(number, *start, is_name_character);
    const char *url = number->report->url;
    return !url || memmem(url, strlen(url), host, *start - host) ? in_own_tracker(number) : NULL;
}

static gboolean is_stack_frame(const Number *number, const char *hash)
{
    const char *after = number->digits + number->length;
    gsize spaces = strspn(after, " :");
    if (strncmp(after + spaces, "0x", 2) == 0 || strncmp(after + spaces, "pc ", 3) == 0)
        return TRUE;
    const char *line = hash;
    while (line > number->text && line[-1] == ' ')
        line--;
    gboolean starts_line = line == number->text || line[-1] == '\n';
    const char *next = after + spaces + strcspn(after + spaces, " \n");
    return starts_line && number->length <= 2 && (spaces > 1 || strncmp(next, " (", 2) == 0);
}

static char *read_hash(const Number *number, const char **start)
{
    const char *hash = number->digits - 1;
    const char *word_end = back_over(number, hash, is_space);
    const char *word = back_over(number, word_end, is_word_character);
    char *id = in_repository(number, hash, TRUE, start);
    if (id)
        return id;
    gboolean named = is_one_of(word, word_end, (const char *[]){"bug", "issue", "pr", NULL});
    gboolean attached = word_end == hash && (word != hash || back_past(number, hash, "&"));
    if ((attached && !named) || is_on_jira(number->report) || is_stack_frame(number, hash) ||
        is_one_of(word, word_end, numbered_things))
        return NULL;
    *start = named ? word : hash;
    return in_own_tracker(number);
}

static char *read_key(const Number *number, const char **start)
{
    const char *dash = number->digits - 1;
    *start = back_over(number, dash, is_word_character);
    gsize length = dash - *start;
    if (length < 2 || !g_ascii_isalpha(**start) || back_past(number, *start, "-"))
        return NULL;
    gboolean keyed = has_key(number->report);
    if (!keyed && is_one_of(*start, dash, (const char *[]){"gh", NULL}))
        return in_own_tracker(number);
    /* "jdk-17" is a release. */
    if (keyed && number->length > 2 && !g_ascii_strncasecmp(*start, number->report->id, length + 1))
        return in_own_tracker(number);
    if (strspn(*start, G_CSET_A_2_Z G_CSET_DIGITS) != length || is_one_of(*start, dash, standards))
        return NULL;
    return g_strndup(*start, length + 1 + number->length);
}

static char *read_words(const Number *number, const char **start)
{
    const char *end = back_over(number, number->digits, is_space);
    *start = back_over(number, end, is_word_character);
    gboolean named = is_one_of(*start, end, (const char *[]){"bug", NULL}) ||
                     (number->length > 1 && !is_on_jira(number->report) &&
                      is_one_of(*start, end, (const char *[]){"issue", NULL}));
    return named ? in_own_tracker(number) : NULL;
}

static char *read_number(const Number *number, const char **start)
{
    const char *after = number->digits + number->length;
    if (number->digits == number->text || *number->digits == '0' || g_ascii_isalnum(*after) ||
        (*after == '.' && g_ascii_isdigit(after[1])))
        return NULL;
    switch (number->digits[-1]) {
    case '/':
        return read_path(number, start);
    case '=':
        return read_query(number, start);
    case '#':
        return read_hash(number, start);
    case '-':
        return read_key(number, start);
    case ' ':
    case '\n':
        return read_words(number, start);
    default:
        return NULL;
    }
}

static gboolean is_address_character(char character)
{
    return g_ascii_isgraph(character) && !strchr("()[]<>|\"',", character);
}

static void widen_to_address(const Number *number, Reference *reference)
{
    if (*reference->start != '/' && !back_past(number, reference->start, "/"))
        return;
    const char *start = back_over(number, reference->start, is_address_character);
    if (strncmp(start, "http", 4) != 0)
        return;
    const char *end = reference->end;
    while (is_address_character(*end))
        end++;
    while (strchr(".?!:;*", end[-1]))
        end--;
    reference->start = start;
    reference->end = end;
}

gboolean reference_find(const Report *report, const char *from, Reference *reference)
{
    for (const char *at = from; (at = strpbrk(at, G_CSET_DIGITS));) {
        Number number = {.report = report, .text = from, .digits = at};
        while (g_ascii_isdigit(*at))
            at++;
        if (at - number.digits > MAX_DIGITS)
            continue;
        number.length = (int)(at - number.digits);
        reference->id = read_number(&number, &reference->start);
        if (reference->id) {
            reference->end = at;
            widen_to_address(&number, reference);
            return TRUE;
        }
    }
    return FALSE;
}

GPtrArray *references_in_text(const Report *report, const char *text)
{
    GPtrArray *ids = names_new();
    if (!text || !strpbrk(text, G_CSET_DIGITS))
        return ids;
    g_autofree char *prose = prose_of(text);
    Reference reference = {.end = prose};
    while (ids->len < MAX_REFERENCES && reference_find(report, reference.end, &reference)) {
        if (!g_str_equal(reference.id, report->id))
            names_add(ids, reference.id);
        g_free(reference.id);
    }
    return ids;
}
