#include "github/api/reply.h"

enum { MAX_MESSAGE_LENGTH = 200 };

gboolean reply_is_success(const Reply *reply)
{
    return reply->status / 100 == 2;
}

gboolean reply_is_missing(const Reply *reply)
{
    return reply->status == HTTP_NOT_FOUND || reply->status == HTTP_GONE;
}

char *reply_explanation(const Reply *reply)
{
    g_autoptr(GString) text = g_string_new(text_at(reply->json, "message"));
    size_t i;
    json_t *error;
    json_array_foreach (json_object_get(reply->json, "errors"), i, error) {
        g_string_append(text, i ? "; " : ": ");
        if (json_is_string(error))
            g_string_append(text, json_string_value(error));
        else if (*text_at(error, "message"))
            g_string_append(text, text_at(error, "message"));
        else
            g_string_append_printf(text, "%s is %s", text_at(error, "field"),
                                   text_at(error, "code"));
    }
    return g_strdelimit(g_utf8_make_valid(text->str, (gssize)MIN(text->len, MAX_MESSAGE_LENGTH)),
                        "\r\n", ' ');
}

void reply_fail(Flow *flow, const Reply *reply)
{
    const char *hint = "";
    if (reply->status == HTTP_UNAUTHORIZED)
        hint = github_is_anonymous(flow->github) ? "a token is needed: "
               : flow->github->app_key           ? "app_id or app_key was rejected: "
                                                 : "the token was rejected, so make a new one: ";
    else if (reply->status == HTTP_FORBIDDEN)
        hint = "the token lacks a permission: ";
    g_autofree char *explanation = reply_explanation(reply);
    gboolean throttled = reply->status == HTTP_UNPROCESSABLE &&
                         (strstr(explanation, "too quickly") || strstr(explanation, "spammed"));
    flow_fail(flow, throttled || reply->status >= HTTP_SERVER_ERROR ? CM_RETRY : CM_REFUSED,
              "%s%s answered %d %s", hint, reply->url, reply->status, explanation);
}
