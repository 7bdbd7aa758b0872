/* Lists that are shown a page at a time, and the parameters that filter them. */
#pragma once

#include "web/pages/pages.h"

typedef struct {
    int number; /* from 1 */
    int size;
} Paging;

/* Reads the page's number from a parameter. */
gboolean paging_read(Paging *paging, const Visit *visit, const char *parameter, int size,
                     GError **error);
static inline int paging_offset(Paging paging)
{
    return (paging.number - 1) * paging.size;
}
/* `count`, whether there are `several` pages, the places `first` and `last`, and the numbers
 * `previous` and `next`, which may be null.
 */
json_t *paging_to_json(Paging paging, gint64 count);

/* An object with these parameters' values, or null for those that are absent. */
json_t *visit_filter(const Visit *visit, const char *const *names);
/* Whether the parameter is absent, or one of `choices`. Both lists end with NULL. */
gboolean visit_check_choice(const Visit *visit, const char *name, const char *const *choices,
                            GError **error);
