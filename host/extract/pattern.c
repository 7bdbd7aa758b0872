#include "extract/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "extract/sieve.h"
#include "model/error.h"

enum { MATCH_LIMIT = 1000000, STEPS_OF_A_SEARCH = 1000000, BYTES_PER_STEP = 4 };

/* Machine code costs more than a few searches save, so the first are interpreted. Only easy ones
 * are, since the two engines give up at different points and must agree. */
enum { EASY_SEARCHES = 24, EASY_BYTES = 512, EASY_MATCH_LIMIT = 4000, EASY_DEPTH_LIMIT = 100 };

typedef struct {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_match_context *easy_context;
    gboolean gave_up;
    gint64 allowance;
    gint64 steps; /* of the search under way */
    gsize position;
    const char *too_costly;
} Scratch;

/* The ways to try a pattern, from the cheapest to make. Each is made when it is first needed. */
typedef struct {
    Sieve *sieve; /* NULL if none would help */
    pcre2_code *code;
    pcre2_code *machine_code;
    int easy_searches_left;
} Engines;

/* PCRE2's own match limit starts afresh at each position of a line, so it bounds too little. */
static int count_step(pcre2_callout_block *callout, void *context)
{
    Scratch *scratch = context;
    gint64 moved = (gint64)callout->current_position - (gint64)scratch->position;
    gint64 steps = 1 + ABS(moved) / BYTES_PER_STEP;
    scratch->position = callout->current_position;
    scratch->steps += steps;
    scratch->allowance -= steps;
    return scratch->allowance < 0 || scratch->steps > STEPS_OF_A_SEARCH ? PCRE2_ERROR_CALLOUT : 0;
}

static void scratch_free(void *pointer)
{
    Scratch *scratch = pointer;
    pcre2_match_data_free(scratch->data);
    pcre2_match_context_free(scratch->context);
    pcre2_match_context_free(scratch->easy_context);
    g_free(scratch);
}

static Scratch *thread_scratch(void)
{
    static GPrivate key = G_PRIVATE_INIT(scratch_free);
    static _Thread_local Scratch *scratch; /* quicker to reach than the key, which frees it */
    if (G_UNLIKELY(!scratch)) {
        scratch = g_new0(Scratch, 1);
        scratch->data = pcre2_match_data_create(MAX_GROUPS, NULL);
        scratch->context = pcre2_match_context_create(NULL);
        pcre2_set_callout(scratch->context, count_step, scratch);
        pcre2_set_match_limit(scratch->context, MATCH_LIMIT);
        scratch->easy_context = pcre2_match_context_create(NULL);
        pcre2_set_match_limit(scratch->easy_context, EASY_MATCH_LIMIT);
        pcre2_set_depth_limit(scratch->easy_context, EASY_DEPTH_LIMIT);
        g_private_set(&key, scratch);
    }
    return scratch;
}

static pcre2_code *compile(const char *source, guint32 options, GError **error)
{
    int problem = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                                     PCRE2_NEVER_UTF | options, &problem, &offset, NULL);
    if (code)
        return code;
    PCRE2_UCHAR message[128];
    pcre2_get_error_message(problem, message, sizeof message);
    fail(error, ERROR_INPUT, "the pattern is wrong: %s", (char *)message);
    return NULL;
}

static void engines_free(Engines *engines)
{
    g_free(engines->sieve);
    pcre2_code_free(engines->code);
    pcre2_code_free(engines->machine_code);
    g_free(engines);
}

static Engines *make_engines(Pattern *pattern)
{
    Engines *engines = g_new(Engines, 1);
    /* An anchored pattern gives up sooner than a sieve would. */
    *engines = (Engines){.sieve = *pattern->source == '^' ? NULL : sieve_new(pattern->source),
                         .easy_searches_left = EASY_SEARCHES};
    if (!g_atomic_pointer_compare_and_exchange(&pattern->engines, NULL, engines))
        engines_free(engines);
    return g_atomic_pointer_get(&pattern->engines);
}

static inline Engines *engines_of(Pattern *pattern)
{
    Engines *engines = g_atomic_pointer_get(&pattern->engines);
    return G_LIKELY(engines) ? engines : make_engines(pattern);
}

/* Of two threads that compile at once, the first wins. */
static const pcre2_code *publish(pcre2_code **place, pcre2_code *code)
{
    if (!g_atomic_pointer_compare_and_exchange(place, NULL, code))
        pcre2_code_free(code);
    return g_atomic_pointer_get(place);
}

static const pcre2_code *code_of(Pattern *pattern)
{
    Engines *engines = engines_of(pattern);
    pcre2_code *code = g_atomic_pointer_get(&engines->code);
    if (code)
        return code;
    g_autoptr(GError) error = NULL;
    if (!(code = compile(pattern->source, 0, &error)))
        g_warning("%s: %s", pattern->source, error->message);
    return publish(&engines->code, code ? code : compile("(*FAIL)", 0, NULL));
}

static const pcre2_code *machine_code_of(Pattern *pattern)
{
    Engines *engines = engines_of(pattern);
    pcre2_code *code = g_atomic_pointer_get(&engines->machine_code);
    if (code)
        return code;
    code = pcre2_code_copy(code_of(pattern));
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return publish(&engines->machine_code, code);
}

Pattern *pattern_new(const char *source, PatternCare care, GError **error)
{
    gboolean counted = care == PATTERN_COUNTED;
    pcre2_code *code = NULL;
    if (care != PATTERN_TRUSTED &&
        !(code = compile(source, counted ? PCRE2_AUTO_CALLOUT : 0, error)))
        return NULL;
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){g_strdup(source), NULL};
    /* Steps are counted by machine code alone, so that the count is always the same. */
    if (counted)
        pattern->engines = g_memdup2(&(Engines){.code = code}, sizeof(Engines));
    else
        pcre2_code_free(code);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    g_clear_pointer(&pattern->engines, engines_free);
    g_free((char *)pattern->source);
    g_free(pattern);
}

const char *pattern_group_name(Pattern *pattern, int index, int *group)
{
    const pcre2_code *code = code_of(pattern);
    guint32 count = 0, size = 0;
    const guint8 *table = NULL;
    pcre2_pattern_info(code, PCRE2_INFO_NAMECOUNT, &count);
    if ((guint32)index >= count)
        return NULL;
    pcre2_pattern_info(code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(code, PCRE2_INFO_NAMETABLE, (void *)&table);
    const guint8 *entry = table + (gsize)index * size;
    *group = entry[0] << 8 | entry[1];
    return (const char *)entry + 2;
}

gint64 pattern_set_allowance(gint64 steps)
{
    Scratch *scratch = thread_scratch();
    gint64 left = scratch->allowance;
    scratch->allowance = steps;
    return MAX(left, 0);
}

const char *pattern_take_too_costly(void)
{
    return g_steal_pointer(&thread_scratch()->too_costly);
}

static Scratch *start_search(void)
{
    Scratch *scratch = thread_scratch();
    scratch->steps = 0;
    scratch->position = 0;
    return scratch;
}

/* Returns what pcre2_match does. */
static inline int search(Pattern *pattern, PCRE2_SPTR text, gsize length, gsize from,
                         Scratch *scratch)
{
    Engines *engines = engines_of(pattern);
    if (engines->sieve &&
        !sieve_find(engines->sieve, (const char *)text + from, (const char *)text + length))
        return PCRE2_ERROR_NOMATCH;
    const pcre2_code *code = g_atomic_pointer_get(&engines->machine_code);
    if (G_UNLIKELY(!code)) {
        gboolean easy =
            length - from <= EASY_BYTES && g_atomic_int_add(&engines->easy_searches_left, -1) > 0;
        int count = easy ? pcre2_match(code_of(pattern), text, length, from, 0, scratch->data,
                                       scratch->easy_context)
                         : PCRE2_ERROR_MATCHLIMIT;
        if (count >= PCRE2_ERROR_NOMATCH)
            return count;
        code = machine_code_of(pattern);
    }
    int count = pcre2_jit_match(code, text, length, from, 0, scratch->data, scratch->context);
    return G_LIKELY(count != PCRE2_ERROR_JIT_BADOPTION)
               ? count
               : pcre2_match(code, text, length, from, 0, scratch->data, scratch->context);
}

gboolean pattern_find_in(Pattern *pattern, const char *text, gsize length, gsize from,
                         Groups *groups)
{
    Scratch *scratch = start_search();
    int count = from > length ? PCRE2_ERROR_NOMATCH
                              : search(pattern, (PCRE2_SPTR)text, length, from, scratch);
    scratch->gave_up = count < PCRE2_ERROR_NOMATCH;
    if (scratch->gave_up && scratch->steps && !scratch->too_costly)
        scratch->too_costly = pattern->source;
    if (count < 0 || !groups)
        return count >= 0;
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(scratch->data);
    groups->text = text;
    memset(groups->start, -1, sizeof groups->start);
    memset(groups->end, -1, sizeof groups->end);
    for (int i = 0; i < (count ? count : MAX_GROUPS); i++, offsets += 2) {
        if (offsets[0] != PCRE2_UNSET) {
            groups->start[i] = (int)offsets[0];
            groups->end[i] = (int)offsets[1];
        }
    }
    return TRUE;
}

gboolean pattern_find(Pattern *pattern, const char *text, Groups *groups)
{
    return text && pattern_find_in(pattern, text, strlen(text), 0, groups);
}

const char *pattern_first_clue(Pattern *pattern, const char *at, const char *end)
{
    const Sieve *sieve = engines_of(pattern)->sieve;
    return sieve ? sieve_find(sieve, at, end) : at;
}

gboolean pattern_gave_up(void)
{
    return thread_scratch()->gave_up;
}

char *pattern_replace(Pattern *pattern, char *text, const char *replacement)
{
    /* Most texts have nothing to replace, and a search is the quicker way to learn it. */
    if (!pattern_find(pattern, text, NULL))
        return text;
    Scratch *scratch = start_search();
    const pcre2_code *code = machine_code_of(pattern);
    PCRE2_SIZE length = strlen(text) + 32;
    for (;;) {
        g_autofree char *result = g_malloc(length);
        int count = pcre2_substitute(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                     PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH |
                                         PCRE2_SUBSTITUTE_UNSET_EMPTY,
                                     scratch->data, scratch->context, (PCRE2_SPTR)replacement,
                                     PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &length);
        if (count >= 0) {
            g_free(text);
            return g_steal_pointer(&result);
        }
        if (count != PCRE2_ERROR_NOMEMORY || length == PCRE2_UNSET)
            return text;
    }
}

char *group_text(const Groups *groups, int group)
{
    if (!group_is_set(groups, group))
        return NULL;
    return g_strndup(groups->text + groups->start[group],
                     groups->end[group] - groups->start[group]);
}

int group_number(const Groups *groups, int group)
{
    return group_is_set(groups, group)
               ? (int)MIN(g_ascii_strtoull(groups->text + groups->start[group], NULL, 10),
                          G_MAXINT / 2)
               : 0;
}

void group_fill(const Groups *groups, int group, char **field)
{
    if (!*field)
        *field = group_text(groups, group);
}
