#include "reply/redact.h"

static void assert_redacted(Redactor *redactor, const char *text, const char *expected)
{
    g_autofree char *result = redact(redactor, text);
    g_assert_cmpstr(result, ==, expected);
}

static void test_credentials_are_hidden(void)
{
    static const char *const cases[][2] = {
        {"pushed with ghp_madeUp12345 today", "pushed with [redacted] today"},
        {"github_pat_made_up_12345", "[redacted]"},
        {"id AKIAMADEUP0123456789.", "id [redacted]."},
        {"eyJmYWtlIjoxfQ.eyJmYWtlIjoyfQ.c2ln", "[redacted]"},
        {"git clone https://me:hunter2@host/x", "git clone https://me:[redacted]@host/x"},
        {"https://me:hun@ter2@host/x@y", "https://me:[redacted]@host/x@y"},
        {"Authorization: Basic bWU6aHVudGVyMg==", "Authorization: Basic [redacted]"},
        {"-H 'bearer abcdef123456789'", "-H 'bearer [redacted]'"},
        {"-Djavax.net.ssl.keyStorePassword=changeit -Xmx1g",
         "-Djavax.net.ssl.keyStorePassword=[redacted] -Xmx1g"},
        {"Server=db;Pwd=hunter2;Pooling=true", "Server=db;Pwd=[redacted];Pooling=true"},
        {"{\"api_key\": \"abc\", \"n\": 1}", "{\"api_key\": \"[redacted]\", \"n\": 1}"},
        {"PASSWORD=\"two words\" next", "PASSWORD=\"[redacted]\" next"},
        {"password = 'hunter2' next", "password = '[redacted]' next"},
        {"java -jar x.jar --password hunter2 -v", "java -jar x.jar --password [redacted] -v"},
        {"/blob?sv=1&sig=abc%2F&se=2", "/blob?sv=1&sig=[redacted]&se=2"},
        {"a -----BEGIN RSA PRIVATE KEY-----\nbWFkZQ==\n-----END RSA PRIVATE KEY----- b",
         "a [redacted] b"},
    };
    g_autoptr(Redactor) redactor = redactor_new();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_redacted(redactor, cases[i][0], cases[i][1]);
}

#define BEGIN "-----BEGIN EC PRIVATE KEY-----"
#define LINE "bWFkZSB1cCBmb3IgYSB0ZXN0LCBhbmQgb2Ygbm8gdXNlIHRvIGFueWJvZHkgYXQg"
#define END "-----END EC PRIVATE KEY-----"
#define STAMP "\n2025-01-02T03:04:05Z "

static void test_any_part_of_a_key_is_hidden(void)
{
    static const char *const cases[][2] = {
        {BEGIN "\nProc-Type: 4,ENCRYPTED\n\n" LINE "\nYWxs\n" END " b", "[redacted] b"},
        {BEGIN STAMP LINE STAMP "YWxs" STAMP END " b", "[redacted] b"},
        {"a " BEGIN STAMP LINE, "a [redacted]"},
        {BEGIN " " LINE " bWFk…", "[redacted]…"},
        {LINE "\r\n" LINE "\r\n.", "[redacted]\r\n."},
        {LINE STAMP "YWxs" STAMP END " b", "[redacted] b"},
        {"-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nYWxs\n-----END PGP PRIVATE KEY BLOCK-----",
         "[redacted]"},
    };
    g_autoptr(Redactor) redactor = redactor_new();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_redacted(redactor, cases[i][0], cases[i][1]);
}

static void test_a_secret_that_was_cut_short_is_hidden(void)
{
    static const char *const cases[][2] = {
        {"https://me:hunt…", "https://me:[redacted]…"},
        {"id AKIAMADEUP01…", "id [redacted]…"},
        {"password: hunterhunter…", "password: [redacted]…"},
        {"`plain wo…` and plain wo, a map…", "`[redacted]…` and plain wo, a map…"},
    };
    g_autoptr(Redactor) redactor = redactor_new();
    redactor_add_secret(redactor, "plain words");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_redacted(redactor, cases[i][0], cases[i][1]);
}

static void test_ordinary_text_is_kept(void)
{
    static const char *const cases[] = {
        "Unexpected token: identifier",
        "assert(token == nullptr) failed",
        "assert(token==nullptr) failed",
        "CancellationToken::Register(Action)",
        "Shop, Version=1.0.0.0, PublicKeyToken=0123456789abcdef",
        "the API token is wrong or missing",
        "token_env names the variable GITHUB_TOKEN, which is not set",
        "https://ci.example.org:8443/job/a@2/",
        "PasswordCallback.getPassword(PasswordCallback.java:124)",
        ("0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\n"
         "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"),
    };
    g_autoptr(Redactor) redactor = redactor_new();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_redacted(redactor, cases[i], cases[i]);
}

static void test_configured_secrets_are_hidden(void)
{
    g_autoptr(Redactor) redactor = redactor_new();
    redactor_add_secret(redactor, "plain words");
    redactor_add_secret(redactor, "plain words and more");
    redactor_add_secret(redactor, "an");
    assert_redacted(redactor, "an plain words, plain words and more \xFF",
                    "an [redacted], [redacted] \uFFFD");
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/redact/credentials", test_credentials_are_hidden);
    g_test_add_func("/redact/keys", test_any_part_of_a_key_is_hidden);
    g_test_add_func("/redact/cut", test_a_secret_that_was_cut_short_is_hidden);
    g_test_add_func("/redact/ordinary", test_ordinary_text_is_kept);
    g_test_add_func("/redact/configured", test_configured_secrets_are_hidden);
    return g_test_run();
}
