/* Lists that are shown a page at a time. */
#pragma once

#include "web/pages/visit.h"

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
