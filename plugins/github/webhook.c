/* Verifies webhooks, and turns them into events. */
#include "github/builds/run.h"
#include "github/code/closings.h"
#include "github/code/pulls.h"
#include "github/code/range.h"
#include "github/entries.h"
#include "github/tracker/comments.h"
#include "github/tracker/issues.h"
#include "github/tracker/moves.h"
#include "github/tracker/repository.h"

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
    const char *header = github->site.host->header(delivery->headers, "X-Hub-Signature-256");
    if (!secret || !*secret || !header || !g_str_has_prefix(header, SIGNATURE_START))
        return false;
    const char *signature = header + strlen(SIGNATURE_START);
    if (is_signed(secret, signature, delivery->body, delivery->body_length))
        return true;
    /* Gitea signs a form's JSON, and not the form. */
    g_autofree char *json = github->gitea ? decode_form(delivery) : NULL;
    return json && is_signed(secret, signature, json, strlen(json));
}

static void take_issue_event(Flow *flow, json_t *payload)
{
    json_t *issue = json_object_get(payload, "issue");
    const json_t *changes = json_object_get(payload, "changes");
    const char *action = text_at(payload, "action");
    const char *origin = text_at(json_object_get(changes, "old_repository"), "full_name");
    gint64 number = number_at(issue, "number");
    if (g_str_equal(action, "deleted")) {
        issue_delete(flow, number);
        return;
    }
    if (g_str_equal(action, "transferred")) {
        moves_follow(flow, number, json_object_get(changes, "new_issue"),
                     json_object_get(changes, "new_repository"));
        return;
    }
    /* The destination's "opened" may come before the origin's "transferred". */
    if (is_repository_name(origin)) {
        g_autofree char *from =
            g_strdup_printf("%s#%" G_GINT64_FORMAT, origin,
                            number_at(json_object_get(changes, "old_issue"), "number"));
        g_autofree char *to = repository_report_id(flow, number);
        flow_emit(flow, "move", json_pack("{ssss}", "report", from, "to", to));
    }
    issue_take(flow, issue);
}

static void take_comment_event(Flow *flow, json_t *payload)
{
    json_t *issue = json_object_get(payload, "issue");
    json_t *comment = json_object_get(payload, "comment");
    issue_take(flow, issue);
    if (g_str_equal(text_at(payload, "action"), "deleted"))
        comment_delete(flow, number_at(issue, "number"), number_at(comment, "id"));
    else
        comment_take(flow, number_at(issue, "number"), comment);
}

static void take_issue_or_comment_event(Flow *flow, json_t *payload)
{
    json_t *issue = json_object_get(payload, "issue");
    if (number_at(issue, "number") <= 0 || is_pull_request(issue))
        return;
    json_auto_t *issues = json_pack("[O]", issue);
    if (g_str_equal(text_at(payload, "action"), "closed"))
        closings_look_up(flow, issues);
    else if (!json_object_get(payload, "comment"))
        range_read_stated(flow, issue);
    flow_then(flow, json_object_get(payload, "comment") ? take_comment_event : take_issue_event,
              payload);
}

static void poll_soon(Flow *flow, json_t *payload G_GNUC_UNUSED)
{
    flow->github->site.host->wake(flow->github->site.source);
}

static void take_label_event(Flow *flow, json_t *payload)
{
    flow->repository->details_due_at = 0;
    poll_soon(flow, payload);
}

static void take_pull_event(Flow *flow, json_t *payload)
{
    if (g_str_equal(text_at(payload, "action"), "synchronize"))
        pulls_refresh_head(flow, json_object_get(payload, "pull_request"));
    else
        poll_soon(flow, payload);
}

static void take_run_event(Flow *flow, json_t *payload)
{
    json_t *run = json_object_get(payload, "workflow_run");
    if (!run_is_watched(flow, run))
        flow_set_result(flow, CM_DONE, "the run is not of a workflow that `workflows` names");
    else if (g_str_equal(text_at(payload, "action"), "completed"))
        run_read_announced(flow, run);
}

/* An event with no step needs nothing beyond the poll that `sync` makes anyway. */
static const struct {
    const char *name;
    Step step;
} events[] = {
    {"issues", take_issue_or_comment_event},
    {"issue_comment", take_issue_or_comment_event},
    {"label", take_label_event},
    {"pull_request", take_pull_event},
    {"workflow_run", take_run_event},
    {"repository", poll_soon},
    {"public", poll_soon},
    {"ping", NULL},
    {"schedule", NULL},
    {"workflow_dispatch", NULL},
};

static void route(Flow *flow, const char *event, json_t *payload)
{
    const json_t *described = json_object_get(payload, "repository");
    size_t i = 0;
    while (i < G_N_ELEMENTS(events) && !g_str_equal(events[i].name, event))
        i++;
    if (i == G_N_ELEMENTS(events)) {
        g_autofree char *text = g_strdup_printf("the event \"%s\" is not one that it reads", event);
        flow_set_result(flow, CM_DONE, text);
    } else if (!events[i].step) {
        return;
    } else if (repository_select(flow, text_at(described, "full_name"),
                                 number_at(described, "id"))) {
        repository_confirm(flow, described);
        flow_then(flow, events[i].step, payload);
    } else {
        flow_set_result(flow, CM_DONE, "the event is not from a repository that `repos` names");
    }
}

typedef struct {
    Flow *flow;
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
    Flow *flow = receipt->flow;
    const char *event =
        flow->github->site.host->header(receipt->delivery->headers, "X-GitHub-Event");
    if (!receipt->payload)
        flow_fail(flow, CM_REFUSED, "a webhook's body is not JSON: %s", receipt->syntax.text);
    else if (!event)
        flow_fail(flow, CM_REFUSED, "a webhook has no X-GitHub-Event header");
    else
        route(flow, event, receipt->payload);
}

static void start_parsing(void *pointer)
{
    Receipt *receipt = pointer;
    flow_work(receipt->flow, parse, on_parsed, receipt);
}

void github_receive(void *self, CmTask *task, const CmDelivery *delivery)
{
    Receipt *receipt = g_new0(Receipt, 1);
    receipt->flow = github_flow_new(self, task);
    receipt->delivery = delivery;
    flow_then_with(receipt->flow, start_parsing, receipt, receipt_free);
    flow_run(receipt->flow);
}
