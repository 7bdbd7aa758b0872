#include "reply/redact.h"

#include <string.h>

#include "model/text.h"

#define REDACTED "[redacted]"

/* Hiding a shorter secret would garble ordinary words. */
enum { SHORTEST_SECRET = 6 };

/* Extraction shortens messages before anything is redacted, and ends them with this. */
#define CUT "…"

/* An excerpt may lack either end of a key, and a log may put a time before each of its lines. */
#define BASE64 "[A-Za-z0-9+/=]"
#define KEY_EDGE(word) "-----" word " [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----"
#define KEY_LINE "(?![0-9a-fA-F+/=]{64})" BASE64 "{64,76}+"
#define NEXT_LINE "\\r?\\n(?:.{0,80}\\h)?"
/* clang-format off */
#define KEY_PARTS                                                                                  \
    KEY_EDGE("BEGIN") "(?:[^-]++|-(?!----))*+" KEY_EDGE("END")                                     \
    "|" KEY_EDGE("BEGIN") "(?:(?s:.{0,120}?)" BASE64 "{40,}+)*+(?:\\s*+" BASE64 "++)?"             \
    "|(?<!\\S)" KEY_LINE "(?:" NEXT_LINE KEY_LINE "(?!\\S))++"                                     \
    "|(?<!\\S)(?:" KEY_LINE NEXT_LINE ")?" BASE64 "++" NEXT_LINE KEY_EDGE("END")
/* clang-format on */

#define SECRET_NAME                                                                                \
    "(?i:passw(?:or)?d|pwd|secret|(?<!publickey)token|credentials?|[?&]sig|amz-signature"          \
    "|(?:api|access|account|secret|private)[_.-]?key)"

/* \K keeps what stands before it. */
static const char credential_pattern[] =
    "\\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hf_|sk-(?:ant|proj)-|sk_live_)"
    "[\\w.-]{8,}"
    "|gh[pousr]_[A-Za-z0-9]{36,}"
    "|\\b(?:AKIA|ASIA)[0-9A-Z]{16}\\b|\\bAIza[\\w-]{30,}"
    "|\\beyJ[\\w-]{8,}\\.[\\w.-]{8,}"
    "|\\b(?:AKIA|ASIA|AIza)[\\w-]{4,}(?=" CUT ")"
    "|" KEY_PARTS "|://[^\\s/:@]*+:\\K[^\\s/]+(?=@|" CUT ")"
    "|(?i:authorization[\"']?\\s*[:=]\\s*[\"']?(?:(?:bearer|basic|token)\\s+)?)\\K[^\\s\"',;]{6,}"
    "|(?i:\\bbearer\\s+)\\K(?=[\\w.~+/-]*[\\d" CUT "])[\\w.~+/=-]{12,}"
    "|" SECRET_NAME "(?: ?= ?|[\"']\\s*:\\s*)[\"']\\K[^\"'\\n]{3,}"
    "|" SECRET_NAME "(?:=(?!=)|[\"']\\s*:\\s*)\\K[^\\s\"'&,;]{3,}"
    "|" SECRET_NAME "\\s*[:=]\\s*\\K(?=[\\w+/-]*[\\d" CUT "])[\\w+/=-]{8,}"
    "|--" SECRET_NAME " +\\K(?!-)\\S{3,}";

struct Redactor {
    GRegex *credentials;
    GMutex lock;
    GPtrArray *secrets;
};

Redactor *redactor_new(void)
{
    Redactor *redactor = g_new0(Redactor, 1);
    redactor->credentials = g_regex_new(credential_pattern, G_REGEX_OPTIMIZE, 0, NULL);
    redactor->secrets = names_new();
    g_mutex_init(&redactor->lock);
    return redactor;
}

void redactor_free(Redactor *redactor)
{
    g_regex_unref(redactor->credentials);
    g_ptr_array_unref(redactor->secrets);
    g_mutex_clear(&redactor->lock);
    g_free(redactor);
}

void redactor_add_secret(Redactor *redactor, const char *secret)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&redactor->lock);
    if (strlen(secret) >= SHORTEST_SECRET &&
        !g_ptr_array_find_with_equal_func(redactor->secrets, secret, g_str_equal, NULL))
        g_ptr_array_add(redactor->secrets, g_strdup(secret));
    /* One secret may hold another. */
    names_sort_longest_first(redactor->secrets);
}

static void hide_secret(GString *text, const char *secret)
{
    g_string_replace(text, secret, REDACTED, 0);
    g_autofree char *opening = g_strndup(secret, SHORTEST_SECRET);
    for (const char *at = text->str; (at = strstr(at, opening)); at++) {
        gssize place = at - text->str, length = 0;
        while (secret[length] && secret[length] == at[length])
            length++;
        if (g_str_has_prefix(at + length, CUT))
            at = g_string_insert(g_string_erase(text, place, length), place, REDACTED)->str + place;
    }
}

char *redact(Redactor *redactor, const char *text)
{
    g_autoptr(GString) hidden = g_string_new(text);
    g_mutex_lock(&redactor->lock);
    for (guint i = 0; i < redactor->secrets->len; i++)
        hide_secret(hidden, redactor->secrets->pdata[i]);
    g_mutex_unlock(&redactor->lock);
    g_autofree char *valid = g_utf8_make_valid(hidden->str, -1);
    char *result = g_regex_replace_literal(redactor->credentials, valid, -1, 0, REDACTED, 0, NULL);
    return result ? result : g_strdup(REDACTED);
}

gboolean redactor_hides_word(Redactor *redactor, const char *text, const char *word)
{
    enum { CONTEXT_BYTES = 300 };
    const char *at = text ? strstr(text, word) : NULL;
    if (!at)
        return FALSE;
    gsize before = MIN(at - text, CONTEXT_BYTES);
    g_autofree char *context = g_strndup(at - before, before + strlen(word) + CONTEXT_BYTES);
    g_autofree char *hidden = redact(redactor, context);
    return !strstr(hidden, word);
}
