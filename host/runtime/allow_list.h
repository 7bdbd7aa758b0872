/* The origins that a source's requests may go to. */
#pragma once

#include <crashmatch/plugin.h>
#include <glib.h>

typedef struct AllowList AllowList;

AllowList *allow_list_new(void);
void allow_list_free(AllowList *list);
/* The `allow` service of plugin.h. */
gboolean allow_list_add(AllowList *list, const char *url, CmAllowance allowance);
/* Whether requests may go to `origin`, and if so with what. */
gboolean allow_list_find(const AllowList *list, const char *origin, CmAllowance *allowance);

/* "scheme://host:port" as curl reads the address, or NULL if it is not HTTP. The caller frees it.
 */
char *url_origin(const char *url);
