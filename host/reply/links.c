#include "reply/links.h"

#include <string.h>

const char *venue_local_number(const Venue *venue, const Writer *writer, const char *id)
{
    const char *number = g_str_has_prefix(id, venue->project) ? id + strlen(venue->project) : "";
    gboolean digits = *number == '#' && number[1] && !number[1 + strspn(number + 1, "0123456789")];
    return digits && writer->markup == CM_MARKUP_MARKDOWN ? number : NULL;
}

static char *label_of(const Report *other, const char *number)
{
    if (other->kind == REPORT_THREAD)
        return g_strdup_printf("%s thread", other->project);
    if (other->kind == REPORT_BUILD)
        return g_strdup_printf("build of %s", other->job ? other->job : other->project);
    return g_strdup(number ? number : other->id);
}

static char *host_of(const char *url)
{
    char *host = NULL;
    if (url)
        g_uri_split(url, G_URI_FLAGS_NONE, NULL, NULL, &host, NULL, NULL, NULL, NULL, NULL);
    return host;
}

/* A forge notes a link to one of its issues on that issue. github.com has a host that avoids it;
 * elsewhere the address is shown, and not linked. */
void write_report_link(Writer *writer, const Venue *venue, const Report *other)
{
    static const char github[] = "https://github.com/";
    const char *number = venue_local_number(venue, writer, other->id);
    g_autofree char *label = label_of(other, number);
    g_autofree char *host = host_of(other->url);
    g_autofree char *own_host = host_of(venue->url);
    gboolean backlink = writer->markup == CM_MARKUP_MARKDOWN && !venue->backlinks && !number &&
                        host && other->kind == REPORT_ISSUE && strchr(other->id, '#');
    if (backlink && g_str_has_prefix(other->url, github)) {
        g_autofree char *quiet =
            g_strconcat("https://redirect.github.com/", other->url + strlen(github), NULL);
        write_link(writer, label, quiet);
    } else if (backlink && (!venue->url || g_strcmp0(host, own_host) == 0)) {
        write_code(writer, other->url);
    } else if (number && !other->url) {
        write_words(writer, "%s", label);
    } else {
        write_link(writer, label, other->url);
    }
}
