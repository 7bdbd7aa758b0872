/* The server that a configuration section names. */
#pragma once

#include <crashmatch/plugin.h>
#include <glib.h>

#define CRASH_FILE_PATTERNS "{\"hs_err*\", \"javacore*\"}"

typedef struct {
    const CmHost *host;
    CmSource *source;
    char *url;           /* ends with a slash; NULL for a source that is not a server */
    char *authorization; /* or NULL */
    GHashTable *warned;
} Site;

#define site_log(site, level, ...) (site)->host->log((site)->source, level, __VA_ARGS__)

void site_init(Site *site, const CmHost *host, CmSource *source);
void site_clear(Site *site);

/* Allows requests to the address in that option, and returns it with a final slash for the caller
 * to free. Or it logs what is wrong with the address, and returns NULL. */
char *site_read_url(const Site *site, const char *option);
/* The same for the site's own address. */
gboolean site_set_url(Site *site, const char *option);
/* Reads `user`, `token` and `attachment_hosts`. A token with no user is a bearer token. */
gboolean site_set_access(Site *site);
/* Allows anonymous requests to each host or pattern. It logs one that is neither, under `option`.
 */
gboolean site_allow_hosts(const Site *site, const char *option, const char *const *hosts);
/* Checks that a number is from 0 to a million, and logs it if not. */
gboolean site_check_count(const Site *site, const char *option);
void site_claim(const Site *site, const char *path, CmClaim claim);

const char *site_text(const Site *site, const char *option);
const char *const *site_list(const Site *site, const char *option);
gint64 site_number(const Site *site, const char *option);
gboolean site_flag(const Site *site, const char *option);
/* The `project` option, or else the section's name. */
const char *site_project(const Site *site);
/* Whether a name fits one of the patterns in a list option. */
gboolean site_list_matches(const Site *site, const char *option, const char *name);

/* Logs a problem, unless this address has had one since it last worked. */
void site_warn_once(Site *site, const char *address, const char *problem);
void site_recovered(Site *site, const char *address);
