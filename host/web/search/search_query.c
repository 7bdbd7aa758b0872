#include "web/search/search_query.h"

#include <string.h>

#include "model/text.h"
#include "store/search_words.h"
#include "store/text_sketches.h"

/* A line is spelled out only if it makes up this much of the query's bare letters. */
enum { LEAST_SPELLED_PERCENT = 60 };
enum { OPENINGS = 4096 };

/* What a log puts around a name: arguments, paths, addresses and counters. */
#define DECORATION                                                                                 \
    "\\((?:[^()]++|(?R))*\\)|\\[[^]]*]|<[^<>]*>|\\s(?:in|at|from) \\S*[/\\\\:]\\d*\\S*$|\\b0x\\w+" \
    "|\\b(?:at|in)\\b|\\d"

struct SearchQuery {
    char *line;
    GPtrArray *terms;          /* words and quoted phrases in lower case, the longest first */
    GPtrArray *text_terms;     /* the same as text_as_searched has them */
    GPtrArray *extracted;      /* in lower case */
    char *spaced;              /* the query's words in lower case, each between spaces */
    guint least_spelled;       /* letters */
    guint8 openings[OPENINGS]; /* whether a line that is spelled out may begin so */
};

/* A sentence's punctuation is no part of a word. */
static GPtrArray *split_terms(const char *line)
{
    GPtrArray *terms = names_new();
    g_autoptr(GRegex) term =
        g_regex_new("(?|[\"“`]([^\"”`]+)[\"”`][:,;.]?(?!\\S)|(\\S+?)[:,;!?.]?(?!\\S))", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(term, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        g_autofree char *lower = g_ascii_strdown(text, -1);
        names_add(terms, lower);
    }
    names_sort_longest_first(terms);
    return terms;
}

static void add_lowered(GPtrArray *terms, const char *text)
{
    g_autofree char *line = text_one_line(text, SEARCHED_CHARACTERS);
    if (*line)
        g_ptr_array_add(terms, g_ascii_strdown(line, -1));
}

/* The kind of a test's failure or a bare frame depends on the lines around it. */
static void add_extracted(GPtrArray *terms, const Signature *signature)
{
    add_lowered(terms, signature->test);
    add_lowered(terms, signature->message);
    add_lowered(terms, signature->file);
    add_lowered(terms, signature->vm_state);
    for (guint i = 0; i < signature->frames->len; i++)
        add_lowered(terms, signature->frames->pdata[i]);
    if (!signature->test)
        add_lowered(terms, signature->kind);
}

static char *space_words(const char *line)
{
    GString *spaced = g_string_new(" ");
    for (const char *at = line; *at; at++)
        g_string_append_c(spaced, is_in_word(*at) ? g_ascii_tolower(*at) : ' ');
    return g_string_free(g_string_append_c(spaced, ' '), FALSE);
}

static guint count_bare_letters(const char *line)
{
    g_auto(GStrv) parts = g_regex_split_simple(DECORATION, line, 0, 0);
    guint letters = 0;
    for (char **part = parts; part && *part; part++)
        for (const char *at = *part; *at; at++)
            letters += is_in_word(*at);
    return letters;
}

/* Stands for the first two bytes of a word. */
static guint opening_of(const char *word)
{
    return ((guchar)word[0] << 6 ^ (is_in_word(word[1]) ? (guchar)word[1] : 0)) % OPENINGS;
}

SearchQuery *search_query_new(const char *line, const GPtrArray *signatures)
{
    SearchQuery *query = g_new(SearchQuery, 1);
    *query = (SearchQuery){.line = g_strdup(line),
                           .terms = split_terms(line),
                           .text_terms = names_new(),
                           .extracted = names_new(),
                           .spaced = space_words(line),
                           .least_spelled =
                               (LEAST_SPELLED_PERCENT * count_bare_letters(line) + 99) / 100};
    for (const char *at = query->spaced; at[1]; at++)
        query->openings[opening_of(at + 1)] |= *at == ' ';
    for (guint i = 0; i < query->terms->len; i++) {
        g_autofree char *term = text_as_searched(query->terms->pdata[i]);
        if (*g_strchomp(term))
            names_add(query->text_terms, term);
    }
    /* Extraction also finds a name in a sentence, whose other words were meant too. */
    const Signature *first = signatures->len ? signatures->pdata[0] : NULL;
    if (first && !g_str_equal(first->format, "prose"))
        add_extracted(query->extracted, first);
    return query;
}

void search_query_free(SearchQuery *query)
{
    g_free(query->line);
    g_ptr_array_unref(query->text_terms);
    g_ptr_array_unref(query->terms);
    g_ptr_array_unref(query->extracted);
    g_free(query->spaced);
    g_free(query);
}

const char *search_query_line(const SearchQuery *query)
{
    return query->line;
}

gboolean search_query_is_a_line(const SearchQuery *query)
{
    return strchr(query->line, ' ') || query->extracted->len;
}

static gboolean has_all(const char *text, const GPtrArray *terms,
                        char *(*find)(const char *text, const char *term))
{
    for (guint i = 0; i < terms->len; i++)
        if (!find(text, terms->pdata[i]))
            return FALSE;
    return terms->len > 0;
}

gboolean search_query_fits_words(const SearchQuery *query, const char *words)
{
    return has_all(words, query->terms, strstr) || has_all(words, query->extracted, strstr);
}

/* Returns the end of the next whole word of `spaced` that equals this one, or NULL. */
static const char *after_word(const char *spaced, const char *word, gsize length)
{
    for (const char *at = spaced; (at = strchr(at, *word)); at++)
        if (at[-1] == ' ' && strncmp(at, word, length) == 0 && at[length] == ' ')
            return at + length;
    return NULL;
}

static guint letters_spelled(const char *spaced, const char *line)
{
    guint letters = 0;
    while (*line != '\n' && *line && spaced) {
        guint length = 0;
        while (is_in_word(line[length]))
            length++;
        spaced = length ? after_word(spaced, line, length) : spaced;
        letters += length;
        line += MAX(length, 1);
    }
    return spaced ? letters : 0;
}

guint search_query_spells(const SearchQuery *query, const char *words)
{
    guint most = 0;
    for (const char *line = words, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (end - line < query->least_spelled ||
            (is_in_word(*line) && !query->openings[opening_of(line)]))
            continue;
        guint letters = letters_spelled(query->spaced, line);
        most = MAX(most, letters);
    }
    return most >= query->least_spelled ? most : 0;
}

gboolean search_query_fits_text(const SearchQuery *query, const char *stored)
{
    const GPtrArray *terms = query->text_terms;
    g_autofree char *text = text_as_searched(stored);
    for (const char *at = text; terms->len && (at = strstr(at, terms->pdata[0]));) {
        const char *start = at;
        while (start > text && start[-1] != '\n')
            start--;
        at += strcspn(at, "\n");
        g_autofree char *line = g_strndup(start, at - start);
        if (has_all(line, terms, strstr))
            return TRUE;
    }
    return FALSE;
}

/* On a short text, strcasestr spends most of its time on preparing. */
static char *find_in_any_case(const char *text, const char *term)
{
    const char initials[] = {*term, g_ascii_toupper(*term), '\0'};
    for (const char *at = text; (at = strpbrk(at, initials)); at++)
        if (g_ascii_strncasecmp(at, term, strlen(term)) == 0)
            return (char *)at;
    return NULL;
}

TitleFit search_query_fits_title(const SearchQuery *query, const char *title)
{
    if (!has_all(title, query->terms, find_in_any_case))
        return TITLE_MISSES;
    if (strlen(title) > 2 * strlen(query->line))
        return TITLE_HAS_TERMS;
    g_autofree char *line = text_one_line(title, G_MAXINT);
    gboolean whole = g_ascii_strcasecmp(line, query->line) == 0 ||
                     g_ascii_strcasecmp(line, query->terms->pdata[0]) == 0;
    return whole ? TITLE_IS_QUERY : TITLE_HAS_TERMS;
}
