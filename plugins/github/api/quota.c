#include "github/api/quota.h"

enum {
    RESERVED_SHARE = 5,
    SECONDARY_PAUSE_SECONDS = 60,
    MAX_DOUBLINGS = 5,
    MAX_PAUSE_SECONDS = 2 * 3600,
};

/* Returns -1 for a header that is absent or is not a number. */
static gint64 header_number(const Flow *flow, const CmHeaders *headers, const char *name)
{
    const char *text = flow->github->site.host->header(headers, name);
    gint64 number = -1;
    if (text)
        g_ascii_string_to_signed(text, 10, 0, G_MAXINT64 / 2, &number, NULL);
    return number;
}

static void record_hourly(Flow *flow, Quota *quota, const Reply *reply, const CmHeaders *headers)
{
    gint64 remaining = header_number(flow, headers, "X-RateLimit-Remaining");
    gint64 reset = header_number(flow, headers, "X-RateLimit-Reset");
    if (remaining < 0 || reset < 0)
        return;
    quota->limit = MAX(header_number(flow, headers, "X-RateLimit-Limit"), 1);
    quota->remaining = remaining;
    quota->resets_at = seconds_now() + CLAMP(reset - reply->date, 0, MAX_PAUSE_SECONDS) + 1;
    if (remaining == 0)
        quota->blocked_until = quota->resets_at;
    if (quota != &flow->repository->access->quota)
        return;
    g_autofree char *time = format_time(reset);
    g_autofree char *text =
        g_strdup_printf("%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " requests left until %s",
                        remaining, quota->limit, time);
    flow->github->site.host->status(flow->github->site.source, "rate limit", text);
}

static gboolean names_a_limit(const Reply *reply)
{
    return reply->status == HTTP_TOO_MANY_REQUESTS ||
           (reply->status == HTTP_FORBIDDEN &&
            strstr(text_at(reply->json, "message"), "rate limit"));
}

void quota_record(Flow *flow, Quota *quota, const Reply *reply, const CmHeaders *headers)
{
    record_hourly(flow, quota, reply, headers);
    gint64 pause =
        reply->status >= HTTP_FORBIDDEN ? header_number(flow, headers, "Retry-After") : -1;
    if (pause >= 0)
        quota->blocked_until = seconds_now() + MIN(pause, MAX_PAUSE_SECONDS) + 1;
    else if (!names_a_limit(reply))
        quota->refusals = 0;
    else if (quota->blocked_until <= seconds_now()) {
        quota->blocked_until = seconds_now() + (SECONDARY_PAUSE_SECONDS << quota->refusals);
        quota->refusals = MIN(quota->refusals + 1, MAX_DOUBLINGS);
    }
}

char *quota_describe_pause(const Flow *flow, gint64 until)
{
    g_autofree char *time = format_time(until);
    const char *advice =
        github_is_anonymous(flow->github)
            ? ". Without a token GitHub allows 60 requests an hour. A token "
              "allows 5,000, which adds older issues, comments and merged changes"
            : ". A token that nothing else uses, or a GitHub App, has more to spare";
    return g_strconcat("until ", time, advice, NULL);
}

gboolean quota_admits(Flow *flow, const Quota *quota, const Reply *reply)
{
    gint64 seconds = quota->blocked_until - seconds_now();
    gboolean answered = reply && (reply->status < HTTP_FORBIDDEN || reply_is_missing(reply));
    if (seconds <= 0 || answered)
        return TRUE;
    g_autofree char *pause = quota_describe_pause(flow, quota->blocked_until);
    flow_fail(flow, CM_WAIT, "the rate limit allows no request %s", pause);
    flow->core.seconds = seconds;
    return FALSE;
}

gboolean quota_can_spare(const Flow *flow, int requests)
{
    const Quota *quota = &flow->repository->access->quota;
    gint64 reserve = quota->limit / RESERVED_SHARE;
    return !quota->limit || seconds_now() >= quota->resets_at ||
           quota->remaining - MIN(requests, quota->limit / 2) >= reserve;
}

gboolean quota_is_low(const Flow *flow)
{
    const Quota *quota = &flow->repository->access->quota;
    return seconds_now() < quota->resets_at && quota->remaining < quota->limit / RESERVED_SHARE / 2;
}

void quota_spend_one(const Flow *flow)
{
    Quota *quota = &flow->repository->access->quota;
    quota->remaining = MAX(quota->remaining - 1, 0);
}

gint64 quota_pace(const Flow *flow, guint requests)
{
    const Quota *quota = &flow->repository->access->quota;
    return MAX(quota->resets_at - seconds_now(), 0) * requests / MAX(quota->remaining, requests);
}
