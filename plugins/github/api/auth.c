#include "github/api/auth.h"

#include "github/api/exchange.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

enum { CLOCK_DRIFT_SECONDS = 60, ASSERTION_SECONDS = 540, RENEWAL_MARGIN_SECONDS = 300 };

static EVP_PKEY *read_key(const char *pem)
{
    BIO *input = BIO_new_mem_buf(pem, -1);
    /* The empty passphrase keeps OpenSSL from prompting for one. */
    EVP_PKEY *key = PEM_read_bio_PrivateKey(input, NULL, NULL, "");
    BIO_free(input);
    return key;
}

gboolean auth_start(GitHub *github)
{
    const char *pem = github->site.host->secret(github->site.source, "app_key");
    const char *problem = NULL;
    github->app_key = pem ? read_key(pem) : NULL;
    if (!pem != !site_text(&github->site, "app_id"))
        problem = "a GitHub App needs both app_id and app_key_file (or app_key_env)";
    else if (pem && github->site.host->secret(github->site.source, "token"))
        problem = "set either a token or a GitHub App, and not both";
    else if (pem && !(github->app_key && EVP_PKEY_is_a(github->app_key, "RSA")))
        problem = "app_key is not an unencrypted RSA private key in PEM form";
    if (problem)
        github_log(github, CM_LOG_ERROR, "%s", problem);
    return !problem;
}

static void append_base64url(GString *token, const void *bytes, size_t length)
{
    g_autofree char *text = g_base64_encode(bytes, length);
    g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_');
    g_string_append_len(token, text, (gssize)strcspn(text, "="));
}

static void append_signature(GString *token, EVP_PKEY *key)
{
    size_t length = (size_t)EVP_PKEY_get_size(key);
    g_autofree unsigned char *signature = g_malloc(length);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key) != 1 ||
        EVP_DigestSign(context, signature, &length, (unsigned char *)token->str, token->len) != 1)
        length = 0;
    EVP_MD_CTX_free(context);
    g_string_append_c(token, '.');
    append_base64url(token, signature, length);
}

/* The App's own credential: a JSON Web Token, signed with RS256. */
static char *app_authorization(const GitHub *github)
{
    static const char header[] = "{\"alg\":\"RS256\",\"typ\":\"JWT\"}";
    json_auto_t *claims = json_object();
    set_number(claims, "iat", seconds_now() - CLOCK_DRIFT_SECONDS);
    set_number(claims, "exp", seconds_now() + ASSERTION_SECONDS);
    set_text(claims, "iss", site_text(&github->site, "app_id"));
    char *payload = json_dumps(claims, JSON_COMPACT);
    GString *token = g_string_new(NULL);
    append_base64url(token, header, strlen(header));
    g_string_append_c(token, '.');
    append_base64url(token, payload, strlen(payload));
    free(payload);
    append_signature(token, github->app_key);
    return g_string_free(g_string_prepend(token, "Bearer "), FALSE);
}

static void call_as_app(Flow *flow, Call call)
{
    g_autofree char *authorization = app_authorization(flow->github);
    call.authorization = authorization;
    exchange_schedule(flow, &call, NULL);
}

static void on_token(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    Access *access = flow->repository->access;
    gint64 lifetime = time_at(reply->json, "expires_at") - reply->date;
    g_free(access->authorization);
    access->authorization = g_strconcat("Bearer ", text_at(reply->json, "token"), NULL);
    access->renew_at = seconds_now() + lifetime - RENEWAL_MARGIN_SECONDS;
}

static void on_installation(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (reply_is_missing(reply)) {
        flow_fail(flow, CM_REFUSED, "the GitHub App is not installed on %s", repository_name(flow));
        return;
    }
    if (!reply_is_success(reply)) {
        reply_fail(flow, reply);
        return;
    }
    g_autofree char *url =
        g_strdup_printf("%s/app/installations/%" G_GINT64_FORMAT "/access_tokens",
                        flow->github->api, number_at(reply->json, "id"));
    json_auto_t *body = json_object();
    call_as_app(flow, (Call){.method = "POST", .url = url, .body = body, .handler = on_token});
}

void auth_renew(Flow *flow)
{
    call_as_app(flow, (Call){.url = "/installation", .lenient = TRUE, .handler = on_installation});
}

static void set_login(GitHub *github, const char *login, const char *suffix)
{
    g_free(github->login);
    github->login = g_strconcat(login, suffix, NULL);
}

static void on_app(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    set_login(flow->github, text_at(reply->json, "slug"), "[bot]");
}

/* An installation's token may not ask who it is. The usual one is that of GitHub Actions. */
static void on_user(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    const char *login = reply_is_success(reply) ? text_at(reply->json, "login")
                                                : text_at(flow_cursor(flow, "bot"), "login");
    set_login(flow->github, *login ? login : "github-actions[bot]", NULL);
}

void auth_identify(Flow *flow)
{
    const GitHub *github = flow->github;
    if (github->login || github_is_anonymous(github))
        return;
    g_autofree char *url = g_strconcat(github->api, github->app_key ? "/app" : "/user", NULL);
    if (github->app_key)
        call_as_app(flow, (Call){.url = url, .handler = on_app});
    else
        exchange_schedule(flow, &(Call){.url = url, .lenient = TRUE, .handler = on_user}, NULL);
}

void auth_confirm_login(Flow *flow, const char *login)
{
    GitHub *github = flow->github;
    if (!*login || (github->login && g_ascii_strcasecmp(login, github->login) == 0))
        return;
    github_log(github, CM_LOG_WARNING,
               "the token writes as %s: set login = \"%s\", so that the bot always knows its own "
               "comments",
               login, login);
    set_login(github, login, NULL);
    set_text(flow_cursor(flow, "bot"), "login", login);
}
