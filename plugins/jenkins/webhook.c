/* The Notification plugin's webhook. It is unsigned, so it is only ever a hint to poll. */
#include "address.h"
#include "entries.h"

#include <string.h>

enum { MAX_NOTIFICATION_BYTES = 1 << 20 };

/* Comparing digests tells nothing of the secret through timing. */
static gboolean is_secret(const char *secret, const char *offered)
{
    if (!offered)
        return FALSE;
    g_autofree char *expected = g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret, -1);
    g_autofree char *actual = g_compute_checksum_for_string(G_CHECKSUM_SHA256, offered, -1);
    return g_str_equal(expected, actual);
}

static char *basic_password(const char *authorization)
{
    const char scheme[] = "Basic ";
    if (!authorization || g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return NULL;
    gsize length = 0;
    g_autofree char *pair = (char *)g_base64_decode(authorization + strlen(scheme), &length);
    const char *colon = memchr(pair, ':', length);
    return colon ? g_strndup(colon + 1, pair + length - colon - 1) : NULL;
}

bool jenkins_verify(const void *self, const CmDelivery *delivery)
{
    const Jenkins *jenkins = self;
    if (!jenkins->webhook_secret)
        return delivery->body_length <= MAX_NOTIFICATION_BYTES;
    g_autofree char *password =
        basic_password(jenkins->site.host->header(delivery->headers, "Authorization"));
    return is_secret(jenkins->webhook_secret, delivery->token) ||
           is_secret(jenkins->webhook_secret, password);
}

/* What cannot be understood, such as the XML format, may still be about a watched build. */
static gboolean is_irrelevant(const Jenkins *jenkins, const CmDelivery *delivery)
{
    if (delivery->body_length > MAX_NOTIFICATION_BYTES)
        return FALSE;
    json_auto_t *notification = json_loads(delivery->body, JSON_ALLOW_NUL, NULL);
    const json_t *build = json_object_get(notification, "build");
    const char *phase = find_text(build, "phase");
    if (g_strcmp0(phase, "QUEUED") == 0 || g_strcmp0(phase, "STARTED") == 0)
        return TRUE;
    const char *path = find_text(build, "url");
    g_autoptr(BuildAddress) address = path ? build_address_parse(path) : NULL;
    return address && !job_is_watched(jenkins->patterns, address->job);
}

void jenkins_receive(void *self, CmTask *task, const CmDelivery *delivery)
{
    Jenkins *jenkins = self;
    if (!is_irrelevant(jenkins, delivery)) {
        jenkins->hinted = TRUE;
        jenkins->site.host->wake(jenkins->site.source);
    }
    jenkins->site.host->finish(task, CM_DONE, NULL, 0);
}
