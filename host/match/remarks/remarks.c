#include "match/remarks/remarks.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "match/remarks/prose.h"
#include "match/remarks/references.h"
#include "model/text.h"

enum { MAX_SENTENCE_BYTES = 600, MAX_REFERENCES = 1000, MAX_ANSWER_BYTES = 80 };

/* The patterns read a sentence in lower case, with single spaces and no emphasis or brackets. In
 * it, a reference to another report is this one byte, and one to its own report is "this". */
#define REF "\x01"
#define DUPLICATE "(?:dupe?[sd]?|duping|dupl?icat(?:e[sd]?|ion)|duplciate|dublicate)"
#define THING "(?:bug|issue|problem|failure|crash|error|jira|ticket|report|one|thing|cause)"
#define THIS "(?:this|it|these|they)"
#define IS "(?:'s| is| was| are| looks like| looks| seems(?: to be| like)?| appears to be)"
#define NAMED "(?:(?:the|an?|my|bug|issue|jira|ticket|pr|\\w+ed|older|non-public|this one) ){0,3}"
/* Group 1 holds the targets: one, or a list that ends the sentence. */
#define TARGETS NAMED "(" REF "(?:(?:(?:,| and|, and| &|/)? ?" REF ")+(?=\\W*$))?)"
#define NOT "(?:\\bnot|n't|\\bno|\\bnever|\\bisnt)"
#define EMPHASIS "(?: (?:\\w+ly|quite|indeed|also|just|still|in fact))*"

typedef enum { NAMED_TARGET, INCOMING_TARGET, UNDERSTOOD_TARGET, OTHER_REPORTS } Form;

/* The first that matches a sentence decides it, except that OTHER_REPORTS cuts it short. */
static const struct {
    StatementKind kind;
    Form form;
    const char *pattern;
} phrases[] = {
    {STATEMENT_DUPLICATE, OTHER_REPORTS,
     "(?:(?:^|\\b(?:that|think|and|but|since|because|as|like|marked|closed|mark|close) |, |^\\w+ "
     ")" REF ",?|\\bwhich|\\bthat one)" EMPHASIS "(?:" IS
     "| has been| as)(?: \\w+){0,4} (?:" DUPLICATE "(?: " THING ")? (?:of|to|with)|same(?: " THING
     ")? as|different from) " NAMED REF},
    {STATEMENT_DIFFERENT, NAMED_TARGET,
     "(?:" NOT EMPHASIS "|(?:" NOT " (?:think|believe)|disagree|doubt)(?: that)? " THIS "(?: " THING
     ")?" IS EMPHASIS "|n't (?:look|seem)(?: like| to be)?)(?: an?| the)?(?: \\w+)? "
     "(?:" DUPLICATE " (?:of|to|with)|same(?: \\w+){0,2} as|related to) " TARGETS},
    {STATEMENT_DIFFERENT, NAMED_TARGET,
     "(?:^|\\b" THIS "(?: " THING ")?" IS EMPHASIS " |^no, )(?:an? |something )?(?:different|"
     "distinct|separate|unrelated)(?: " THING ")? (?:from|to|than) " TARGETS},
    {STATEMENT_DIFFERENT, NAMED_TARGET,
     "(" REF ")" IS EMPHASIS " (?:unrelated|different|not related|an? (?:different|separate|"
     "distinct|unrelated) " THING "|not (?:a " DUPLICATE "|the same))(?! (?:from|to|of|as) " REF
     ")"},
    {STATEMENT_DIFFERENT, UNDERSTOOD_TARGET,
     "(?:" NOT EMPHASIS "|" NOT " (?:think|believe)(?: that)? " THIS IS
     ")(?: an?)?(?: \\w+)? " DUPLICATE
     "(?: after all| then)?(?:\\W*$|[,;]| -)(?<!n't duplicate\\W|n't duplicate)|"
     "^(?:\\w+, )?(?:that|this|it)(?: one)?" IS EMPHASIS
     " (?:an? (?:different|separate|unrelated) " THING "|not the same(?: " THING
     ")?|unrelated)(?:\\W*$|[,;]| -)"},
    {STATEMENT_DUPLICATE, INCOMING_TARGET,
     "(" REF ")(?:" IS "| has been| as)(?: \\w+){0,4} (?:" DUPLICATE " of|same(?: " THING ")? as) "
     "this\\b(?! " REF ")"},
    {STATEMENT_DUPLICATE, INCOMING_TARGET,
     "(?:\\bduplicated by|\\b(?:dupe?[sd]?|duping)(?= " REF " (?:to|against) this)) (" REF ")"},
    {STATEMENT_DUPLICATE, NAMED_TARGET,
     "\\b" DUPLICATE "(?: (?:this|it))?(?: " THING
     ")?,? (?:of|to|with|against|off|as|on) ?" TARGETS},
    {STATEMENT_DUPLICATE, NAMED_TARGET,
     "(?:^/?|\\b(?:this|it|an?|as|is|possible|likely)(?: " THING ")? )" DUPLICATE
     "(?:,? see| -|,)? ?" TARGETS},
    {STATEMENT_DUPLICATE, NAMED_TARGET,
     "(" REF ") and this(?: " THING ")? (?:are|look like|seem to be)" EMPHASIS " (?:" DUPLICATE
     "|the same)"},
    {STATEMENT_DUPLICATE, NAMED_TARGET,
     "(?:^(?:\\w+,? (?:be )?)?|\\b" THIS "(?: " THING ")?(?: \\w+)?(?:" IS "| be)" EMPHASIS
     " |\\b(?:looks|seems|sounds) like )(?:the )?(?:exact )?(?:same(?: root| underlying)?(?: "
     "(?:bug|issue|problem|failure|crash|cause))? as(?: in)?|identical to) " TARGETS
     "(?!,? (?:but|except)\\b|'s)"},
    {STATEMENT_DUPLICATE, NAMED_TARGET,
     "\\bclos(?:e|ed|ing)(?: \\w+){0,3},? in favou?r of " TARGETS},
    {STATEMENT_DUPLICATE, UNDERSTOOD_TARGET,
     "(?:^(?:\\w+, )?|\\b(?:clos|resolv|mark)(?:e|ed|ing)?(?: this| it)?(?: " THING
     ")?(?: out)?,? (?:as )?|\\b" THIS "(?: " THING ")?" IS EMPHASIS " |^(?:seems|looks)(?: like| "
     "to be)? )(?:an? )?(?:\\w+ly |exact |possible )?" DUPLICATE
     "(?: then| now| indeed| thereof| of (?:that|it)(?: " THING ")?)?(?:\\W*$|[,;]| -)"},
};

typedef enum {
    CUE = G_N_ELEMENTS(phrases),
    DOUBT,
    LIKELIHOOD,
    DOUBT_AFTER,
    CLOSING,
    YES,
    NO,
    PATTERN_COUNT
} Pattern;

static const char *const other_patterns[PATTERN_COUNT] = {
    [CUE] =
        "(?i)dup|dubl|same(?: \\w+){0,2}\\s+as|(?:not|n't|n’t|are|be|like)(?: \\w+ly)? the same|"
        "related|identical to|in favo|(?:differen|distinc|separa)te?(?: \\w+)?\\s+(?:from|to|than)|"
        "(?:is|s|a|like) (?:differen|distinc|separa)",
    [DOUBT] = "\\b(?:maybe|may|might|could|would|possibl[ey]|potential(?:ly)?|perhaps|wonder\\w*|"
              "if|whether|unless|unsure|not (?:sure|certain|convinced)|almost(?! "
              "certain)|somewhat|semi|partial(?:ly)?|partly|"
              "how|why|sort of|kind of|thought|hop(?:e|ing|efully))\\b|^(?:is|isn't|are) "
              "(?:this|it|that)\\b",
    [LIKELIHOOD] =
        "\\b(?:probabl[ey]|likely|presumably|almost certainly|suspect|guess\\w*|assum\\w+|bet)\\b",
    [DOUBT_AFTER] = "^[^,;]*\\?|\\?\\W*$|^,? or |\\b(?:not (?:sure|certain)|maybe|perhaps)\\W*$|"
                    "^,? but [^,]*(?:not (?:sure|certain)|n't know)",
    [CLOSING] =
        "(?i)(?<!not |before |worth )\\b(?:closing|resolving|(?:will|'ll|going to) close)\\b",
    [YES] = "(?i)^\\W*(?:yes|yep|yup|yeah|indeed|agreed|confirmed)"
            "(?:\\W+(?:it is|it's the same|same|indeed|closing|thanks|looks like it))*[\\s.!]*$",
    [NO] = "(?i)^\\W*(?:no|nope)(?:\\W+(?:it is not|it isn't|it's not|different))*[\\s.!]*$",
};

/* Compiled once, and never changed. */
static const pcre2_code *compiled(guint pattern)
{
    static gsize once;
    static pcre2_code *codes[PATTERN_COUNT];
    if (g_once_init_enter(&once)) {
        for (guint i = 0; i < PATTERN_COUNT; i++) {
            const char *source = i < CUE ? phrases[i].pattern : other_patterns[i];
            int code;
            PCRE2_SIZE offset;
            codes[i] =
                pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, 0, &code, &offset, NULL);
            g_assert(codes[i]);
            pcre2_jit_compile(codes[i], PCRE2_JIT_COMPLETE);
        }
        g_once_init_leave(&once, 1);
    }
    return codes[pattern];
}

typedef struct {
    gsize start, end;
    gsize targets_start, targets_end;
} Found;

static gboolean search(guint pattern, const char *text, gsize length, Found *found)
{
    pcre2_match_data *match = pcre2_match_data_create(2, NULL);
    int groups = pcre2_match(compiled(pattern), (PCRE2_SPTR)text, length, 0, 0, match, NULL);
    const PCRE2_SIZE *places = pcre2_get_ovector_pointer(match);
    if (found && groups > 0)
        *found = (Found){places[0], places[1], groups > 1 ? places[2] : places[1],
                         groups > 1 ? places[3] : places[1]};
    pcre2_match_data_free(match);
    return groups > 0;
}

static gboolean contains(guint pattern, const char *text)
{
    return search(pattern, text, strlen(text), NULL);
}

static void append_space(GString *plain)
{
    if (plain->len && !g_ascii_isspace(plain->str[plain->len - 1]))
        g_string_append_c(plain, ' ');
}

/* A line break inside a sentence is followed by a word that could not start one. */
static gboolean continues_sentence(const GString *plain, const char *next)
{
    gboolean open = g_str_has_suffix(plain->str, " of ") || g_str_has_suffix(plain->str, " of");
    return open || (g_ascii_islower(*next) && strncmp(next, "http", 4) != 0 && plain->len &&
                    plain->str[plain->len - 1] != REF[0]);
}

/* Appends text in the form that the patterns read, with a sentence on each line. */
static void append_plain(GString *plain, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        char last = plain->len ? plain->str[plain->len - 1] : '\n';
        gboolean after_stop = last == '.' || last == '?' || last == '!';
        if (*at == '\n' && !continues_sentence(plain, at + 1)) {
            g_string_append_c(plain, '\n');
        } else if (g_ascii_isspace(*at) || strchr("([<|:", *at)) {
            if (after_stop && !g_str_has_suffix(plain->str, " dup."))
                g_string_append_c(plain, '\n');
            else if (after_stop)
                g_string_overwrite(plain, plain->len - 1, strncmp(at, " of", 3) ? ".\n" : " ");
            else
                append_space(plain);
        } else if (strncmp(at, "’", strlen("’")) == 0) {
            g_string_append_c(plain, '\'');
            at += strlen("’") - 1;
        } else if (!strchr("*_\")]>" REF, *at)) {
            g_string_append_c(plain, g_ascii_tolower(*at));
        }
    }
}

/* A link often gives its target twice, as its text and as its address. */
static gboolean repeats_reference(GString *plain, const GPtrArray *ids, const char *id)
{
    if (!g_str_has_suffix(plain->str, REF " ") || !g_str_equal(ids->pdata[ids->len - 1], id))
        return FALSE;
    g_string_truncate(plain, plain->len - 1);
    return TRUE;
}

/* Adds the id of each REF to `ids`. */
static char *plain_sentences(const Report *report, const char *prose, GPtrArray *ids)
{
    GString *plain = g_string_new(NULL);
    const char *rest = prose;
    Reference reference;
    while (ids->len < MAX_REFERENCES && reference_find(report, rest, &reference)) {
        g_autofree char *id = reference.id;
        append_plain(plain, rest, reference.start);
        rest = reference.end;
        if (g_str_equal(id, report->id)) {
            g_string_append(plain, "this");
        } else if (!repeats_reference(plain, ids, id)) {
            g_string_append(plain, REF);
            g_ptr_array_add(ids, g_steal_pointer(&id));
        }
    }
    append_plain(plain, rest, rest + strlen(rest));
    return g_string_free(plain, FALSE);
}

static guint count_references(const char *text, gsize length)
{
    guint count = 0;
    for (gsize i = 0; i < length; i++)
        count += text[i] == REF[0];
    return count;
}

static Certainty certainty_of(const char *sentence, const Found *found, gboolean closing)
{
    if (contains(DOUBT_AFTER, sentence + found->end) || memchr(sentence, '?', found->end))
        return CERTAINTY_ASKED;
    if (search(DOUBT, sentence, found->end, NULL))
        return closing && !strstr(sentence, "if ") ? CERTAINTY_STATED : CERTAINTY_ASKED;
    if (search(LIKELIHOOD, sentence, found->end, NULL) && !closing)
        return CERTAINTY_PROBABLE;
    return CERTAINTY_STATED;
}

static void remark_free(void *pointer)
{
    Remark *remark = pointer;
    g_free(remark->target);
    g_free(remark);
}

static void add_remark(GPtrArray *remarks, Remark remark, const char *target)
{
    remark.target = g_strdup(target);
    g_ptr_array_add(remarks, g_memdup2(&remark, sizeof remark));
}

/* `ids` are those of the sentence's references. */
static void read_sentence(GPtrArray *remarks, const char *sentence, char **ids, gboolean closing)
{
    gsize length = strlen(sentence);
    if (length > MAX_SENTENCE_BYTES || !contains(CUE, sentence))
        return;
    gboolean names_any = strchr(sentence, REF[0]) != NULL;
    for (guint i = 0; i < G_N_ELEMENTS(phrases); i++) {
        Form form = phrases[i].form;
        Found found;
        if ((!names_any && form != UNDERSTOOD_TARGET) || !search(i, sentence, length, &found))
            continue;
        if (form == OTHER_REPORTS) {
            length = found.start;
            continue;
        }
        Remark remark = {.kind = phrases[i].kind,
                         .certainty = certainty_of(sentence, &found, closing),
                         .incoming = form == INCOMING_TARGET};
        if (form == UNDERSTOOD_TARGET)
            add_remark(remarks, remark, NULL);
        guint end = count_references(sentence, found.targets_end);
        for (guint k = count_references(sentence, found.targets_start); k < end; k++)
            add_remark(remarks, remark, ids[k]);
        return;
    }
}

gboolean remarks_possible(const char *text)
{
    /* Looking for each word with strstr is several times as fast as the pattern alone. */
    enum { CONTEXT_BYTES = 48 };
    static const char *const stems[] = {"dup",      "dubl",     "same",     "related", "identical",
                                        "differen", "distinct", "separate", "in favo"};
    gsize length = strlen(text);
    g_autofree char *lower = g_malloc(length + 1);
    for (gsize i = 0; i <= length; i++)
        lower[i] = (char)(text[i] | (text[i] >= 'A' ? 'a' - 'A' : 0));
    for (gsize i = 0; i < G_N_ELEMENTS(stems); i++) {
        for (const char *at = lower; (at = strstr(at, stems[i])); at++) {
            gsize start = MAX(at - lower - CONTEXT_BYTES / 2, 0);
            if (search(CUE, text + start, MIN(length - start, 2UL * CONTEXT_BYTES), NULL))
                return TRUE;
        }
    }
    return FALSE;
}

GPtrArray *remarks_in_comment(const Report *report, const char *text)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(remark_free);
    g_autofree char *prose = prose_of(text);
    g_autoptr(GPtrArray) ids = names_new();
    g_autofree char *plain = plain_sentences(report, prose, ids);
    gboolean closing = contains(CLOSING, plain);
    guint first = 0;
    char *rest = plain;
    for (char *sentence; (sentence = strsep(&rest, "\n"));) {
        guint count = count_references(sentence, strlen(sentence));
        read_sentence(remarks, g_strchomp(sentence), count ? (char **)ids->pdata + first : NULL,
                      closing);
        first += count;
    }
    return remarks;
}

gboolean remark_is_answer(const char *text, StatementKind *kind)
{
    if (strnlen(text, MAX_ANSWER_BYTES) == MAX_ANSWER_BYTES)
        return FALSE;
    *kind = contains(YES, text) ? STATEMENT_DUPLICATE : STATEMENT_DIFFERENT;
    return *kind == STATEMENT_DUPLICATE || contains(NO, text);
}
