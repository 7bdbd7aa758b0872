/* A regular expression over bytes, compiled on first use. Any thread may match it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    void *engines;
} Pattern;

#define PATTERN(name, source) static Pattern name = {source, NULL}

enum { MAX_GROUPS = 16 };

/* Where a match and its groups lie in `text`. An unset group starts at -1. */
typedef struct {
    const char *text;
    int start[MAX_GROUPS];
    int end[MAX_GROUPS];
} Groups;

/* A NULL text matches nothing. `groups` may be NULL. */
gboolean pattern_find(Pattern *pattern, const char *text, Groups *groups);
gboolean pattern_find_in(Pattern *pattern, const char *text, gsize length, gsize from,
                         Groups *groups);
/* A place such that no match ends at or before it, or NULL if there is none in the range. It is
 * far quicker than a search, and may be as early as `at`. */
const char *pattern_first_clue(Pattern *pattern, const char *at, const char *end);
/* Takes the text, and returns it or a new one. `replacement` may hold $1. */
char *pattern_replace(Pattern *pattern, char *text, const char *replacement);

typedef enum {
    PATTERN_TRUSTED, /* not compiled until it is used; a wrong one then warns, and matches nothing
                      */
    PATTERN_CHECKED,
    PATTERN_COUNTED, /* checked, and it matches nothing once its thread's allowance is spent */
} PatternCare;

/* A pattern that is not a constant, or NULL if it is found to be wrong. */
Pattern *pattern_new(const char *source, PatternCare care, GError **error);
void pattern_free(Pattern *pattern);
/* The name of a pattern's named group at `index`, whose number is put in `group`. NULL past them.
 */
const char *pattern_group_name(Pattern *pattern, int index, int *group);
/* Sets this thread's allowance of steps, and returns what was left. */
gint64 pattern_set_allowance(gint64 steps);
/* The source of the first counted pattern to give up on this thread since the last call, or NULL.
 */
const char *pattern_take_too_costly(void);
/* Whether this thread's last search gave up because it backtracked too much. */
gboolean pattern_gave_up(void);

static inline gboolean group_is_set(const Groups *groups, int group)
{
    return groups->start[group] >= 0 && groups->end[group] > groups->start[group];
}

/* NULL if the group is unset or empty. The caller frees it. */
char *group_text(const Groups *groups, int group);
/* Capped, so that sums of two do not overflow. */
int group_number(const Groups *groups, int group);
/* Sets `*field` to the group's text, unless it has a value. */
void group_fill(const Groups *groups, int group, char **field);
