/* Verifies webhooks, and turns them into events. */
#include "comments.h"
#include "entries.h"
#include "issues.h"
#include "moves.h"
#include "repository.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#define FORM_START "payload="
#define SIGNATURE_START "sha256="

/* Returns the JSON in a form, or NULL if the body is not one. */
static char *decode_form(const CmDelivery *delivery)
{
    if (!g_str_has_prefix(delivery->body, FORM_START))
        return NULL;
    const char *start = delivery->body + strlen(FORM_START);
    g_autofree char *value = g_strndup(start, strcspn(start, "&"));
    return g_uri_unescape_string(g_strdelimit(value, "+", ' '), NULL);
}

static bool is_signed(const char *secret, const char *signature, const char *bytes, size_t length)
{
    unsigned char expected[EVP_MAX_MD_SIZE];
    unsigned char given[EVP_MAX_MD_SIZE];
    unsigned expected_length = 0;
    size_t given_length = 0;
    return OPENSSL_hexstr2buf_ex(given, sizeof given, &given_length, signature, '\0') &&
           HMAC(EVP_sha256(), secret, (int)strlen(secret), (const unsigned char *)bytes, length,
                expected, &expected_length) &&
           given_length == expected_length && CRYPTO_memcmp(given, expected, given_length) == 0;
}

bool github_verify(const void *self, const CmDelivery *delivery)
{
    const GitHub *github = self;
    const char *secret = github->webhook_secret;
    const char *header = github->host->header(delivery->headers, "X-Hub-Signature-256");
    if (!secret || !*secret || !header || !g_str_has_prefix(header, SIGNATURE_START))
        return false;
    const char *signature = header + strlen(SIGNATURE_START);
    if (is_signed(secret, signature, delivery->body, delivery->body_length))
        return true;
    /* Gitea signs a form's JSON, and not the form. */
    g_autofree char *json = github->gitea ? decode_form(delivery) : NULL;
    return json && is_signed(secret, signature, json, strlen(json));
}

static void take_issue_event(Job *job, json_t *payload)
{
    json_t *issue = json_object_get(payload, "issue");
    const json_t *changes = json_object_get(payload, "changes");
    const char *action = text_at(payload, "action");
    const char *origin = text_at(json_object_get(changes, "old_repository"), "full_name");
    gint64 number = number_at(issue, "number");
    if (g_str_equal(action, "deleted")) {
        issue_delete(job, number);
        return;
    }
    if (g_str_equal(action, "transferred")) {
        moves_follow(job, number, json_object_get(changes, "new_issue"),
                     json_object_get(changes, "new_repository"));
        return;
    }
    /* The destination's "opened" may come before the origin's "transferred". */
    if (is_repository_name(origin)) {
        g_autofree char *from =
            g_strdup_printf("%s#%" G_GINT64_FORMAT, origin,
                            number_at(json_object_get(changes, "old_issue"), "number"));
        g_autofree char *to = repository_report_id(job, number);
        job_emit(job, "move", json_pack("{ssss}", "report", from, "to", to));
    }
    issue_take(job, issue);
}

static void take_comment_event(Job *job, json_t *payload)
{
    json_t *issue = json_object_get(payload, "issue");
    json_t *comment = json_object_get(payload, "comment");
    issue_take(job, issue);
    if (g_str_equal(text_at(payload, "action"), "deleted"))
        comment_delete(job, number_at(issue, "number"), number_at(comment, "id"));
    else
        comment_take(job, number_at(issue, "number"), comment);
}

static void route(Job *job, const char *event, json_t *payload)
{
    static const char *const polled[] = {"label", "pull_request", "repository", "public", NULL};
    const json_t *described = json_object_get(payload, "repository");
    const json_t *issue = json_object_get(payload, "issue");
    static const char *const followed[] = {"issues", "issue_comment", NULL};
    static const char *const timers[] = {"schedule", "workflow_dispatch", "ping", NULL};
    if (g_strv_contains(timers, event))
        return;
    if (!g_strv_contains(polled, event) && !g_strv_contains(followed, event)) {
        g_autofree char *text = g_strdup_printf("the event \"%s\" is not one that it reads", event);
        job_set_result(job, CM_DONE, text);
        return;
    }
    if (!repository_select(job, text_at(described, "full_name"), number_at(described, "id"))) {
        job_set_result(job, CM_DONE, "the event is not from a repository that `repos` names");
        return;
    }
    if (g_str_equal(event, "label"))
        job->repository->details_due_at = 0;
    if (g_strv_contains(polled, event)) {
        repository_confirm(job, described);
        job->github->host->wake(job->github->source);
    }
    Step step = g_str_equal(event, "issues")          ? take_issue_event
                : g_str_equal(event, "issue_comment") ? take_comment_event
                                                      : NULL;
    if (!step || number_at(issue, "number") <= 0 || is_pull_request(issue))
        return;
    repository_confirm(job, described);
    job_then(job, step, payload);
}

typedef struct {
    Job *job;
    const CmDelivery *delivery;
    json_t *payload;
    json_error_t syntax;
} Receipt;

static void receipt_free(void *pointer)
{
    Receipt *receipt = pointer;
    json_decref(receipt->payload);
    g_free(receipt);
}

static void parse(void *pointer)
{
    Receipt *receipt = pointer;
    const CmDelivery *delivery = receipt->delivery;
    g_autofree char *form = decode_form(delivery);
    receipt->payload =
        json_loadb(form ? form : delivery->body, form ? strlen(form) : delivery->body_length,
                   JSON_ALLOW_NUL, &receipt->syntax);
}

static void on_parsed(void *pointer)
{
    const Receipt *receipt = pointer;
    Job *job = receipt->job;
    const char *event = job->github->host->header(receipt->delivery->headers, "X-GitHub-Event");
    if (!receipt->payload)
        job_fail(job, CM_REFUSED, "a webhook's body is not JSON: %s", receipt->syntax.text);
    else if (!event)
        job_fail(job, CM_REFUSED, "a webhook has no X-GitHub-Event header");
    else
        route(job, event, receipt->payload);
    job_run(job);
}

static void start_parsing(void *pointer)
{
    Receipt *receipt = pointer;
    job_suspend(receipt->job);
    receipt->job->github->host->work(receipt->job->task, parse, on_parsed, receipt);
}

void github_receive(void *self, CmTask *task, const CmDelivery *delivery)
{
    Receipt *receipt = g_new0(Receipt, 1);
    receipt->job = job_new(self, task);
    receipt->delivery = delivery;
    job_then_with(receipt->job, start_parsing, receipt, receipt_free);
    job_run(receipt->job);
}
