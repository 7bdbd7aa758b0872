#include "web/access.h"

#include <string.h>

#include "model/text.h"
#include "runtime/headers.h"

enum { MAX_NAME_CHARACTERS = 60 };

/* Comparing digests takes a time that says nothing of the secret. */
static gboolean same_secret(const char *first, const char *second)
{
    g_autofree char *first_digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, first, -1);
    g_autofree char *second_digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, second, -1);
    return g_str_equal(first_digest, second_digest);
}

static const char *credentials(const Exchange *exchange, const char *scheme)
{
    const char *given = headers_get(exchange->headers, "Authorization");
    return given && g_ascii_strncasecmp(given, scheme, strlen(scheme)) == 0 ? given + strlen(scheme)
                                                                            : NULL;
}

/* The user name and the password of Basic authentication, or NULL. */
static GStrv basic_pair(const Exchange *exchange)
{
    const char *encoded = credentials(exchange, "Basic ");
    gsize length = 0;
    g_autofree guchar *decoded = encoded ? g_base64_decode(encoded, &length) : NULL;
    g_autofree char *pair = g_strndup((const char *)decoded, length);
    return pair && strchr(pair, ':') ? g_strsplit(pair, ":", 2) : NULL;
}

/* A browser sends the token as the password. */
gboolean access_has_token(const Exchange *exchange, const char *token)
{
    g_auto(GStrv) pair = basic_pair(exchange);
    const char *given = pair ? pair[1] : credentials(exchange, "Bearer ");
    return given && token && same_secret(given, token);
}

/* Another name means a proxy, or a page that has pointed its own name at this machine. */
static gboolean is_local(const Exchange *exchange)
{
    const char *host = headers_get(exchange->headers, "Host");
    gboolean forwarded = headers_get(exchange->headers, "Forwarded") ||
                         headers_get(exchange->headers, "X-Forwarded-For");
    return exchange->on_loopback && !forwarded &&
           (!host || g_regex_match_simple("^(localhost|127(\\.\\d+){3}|\\[::1\\])(:\\d+)?$", host,
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0));
}

gboolean access_is_granted(const Exchange *exchange, const char *token)
{
    return is_local(exchange) || access_has_token(exchange, token);
}

/* Browsers send Sec-Fetch-Site only to a secure or local address. Elsewhere the page's origin is
 * compared with the address that was asked for. A program sends none of these. */
gboolean access_is_cross_site(const Exchange *exchange)
{
    const char *site = headers_get(exchange->headers, "Sec-Fetch-Site");
    if (site)
        return !g_str_equal(site, "same-origin");
    const char *origin = headers_get(exchange->headers, "Origin");
    origin = origin ? origin : headers_get(exchange->headers, "Referer");
    if (!origin)
        return FALSE;
    const char *host = headers_get(exchange->headers, "Host");
    g_auto(GStrv) parts = g_strsplit(origin, "/", 4);
    return !host || g_strv_length(parts) < 3 || g_ascii_strcasecmp(parts[2], host) != 0;
}

char *access_client_name(const Exchange *exchange)
{
    g_auto(GStrv) pair = basic_pair(exchange);
    if (pair && *pair[0])
        return text_one_line(pair[0], MAX_NAME_CHARACTERS);
    return g_strdup(is_local(exchange) ? "a local user" : "a holder of the token");
}
