#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

#include "build_config.h"
#include "cli/commands.h"
#include "cli/submit_body.h"
#include "model/error.h"
#include "model/text.h"
#include "runtime/allow_list.h"
#include "runtime/http_client.h"

enum { CONNECT_SECONDS = 30, STALL_SECONDS = 300, MAX_ANSWER_BYTES = 16 << 20 };

/* An option that becomes the parameter of the request with the same meaning. */
typedef struct {
    const char *option;
    const char *parameter;
    const char *placeholder;
    const char *description;
} RunOption;

static const RunOption run_options[] = {
    {"job", "job", "J", "The job's name, the same on every branch and pull request"},
    {"project", "project", "P", "The project; by default, the server decides"},
    {"commit", "commit", "SHA", "The commit that was built, or a pull request's head"},
    {"branch", "branch", "B", "The branch, or a pull request's base"},
    {"pull-request", "pull_request", "N", "The pull request's number"},
    {"attempt", "attempt", "N", "Which try of this job on this commit it is, from 1"},
    {"url", "url", "URL", "The run's page"},
    {"started", "created_at", "TIME", "When the run began, in ISO 8601; by default, now"},
    {"machine", "machine", "M", "The agent that ran it"},
    {"platform", "platform", "P", "Its platform, such as linux-aarch64"},
};

typedef struct {
    char *server;
    char *values[G_N_ELEMENTS(run_options)];
    gboolean failed;
    gboolean passed;
    gboolean fork;
    gboolean json;
    SubmitBody *body;
    GError *body_error;
    GString *answer;
} Submission;

static void submission_clear(Submission *submission)
{
    g_free(submission->server);
    for (gsize i = 0; i < G_N_ELEMENTS(run_options); i++)
        g_free(submission->values[i]);
    g_clear_pointer(&submission->body, submit_body_free);
    g_clear_error(&submission->body_error);
    g_string_free(submission->answer, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Submission, submission_clear)

static gboolean parse(Invocation *invocation, Submission *submission, GError **error)
{
    const GOptionEntry own[] = {
        {"server", 0, 0, G_OPTION_ARG_STRING, &submission->server,
         "The bot's address. The token comes from CRASHMATCH_TOKEN", "URL"},
        {"failed", 0, 0, G_OPTION_ARG_NONE, &submission->failed, "The run failed (the default)",
         NULL},
        {"passed", 0, 0, G_OPTION_ARG_NONE, &submission->passed, "The run passed", NULL},
        {"fork", 0, 0, G_OPTION_ARG_NONE, &submission->fork, "The code is a stranger's", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &submission->json, "Print the triage as JSON", NULL},
    };
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(options, own, G_N_ELEMENTS(own));
    for (gsize i = 0; i < G_N_ELEMENTS(run_options); i++) {
        const GOptionEntry entry = {.long_name = run_options[i].option,
                                    .arg = G_OPTION_ARG_STRING,
                                    .arg_data = &submission->values[i],
                                    .description = run_options[i].description,
                                    .arg_description = run_options[i].placeholder};
        g_array_append_val(options, entry);
    }
    if (!invocation_parse(invocation, &g_array_index(options, GOptionEntry, 0), 0, G_MAXUINT,
                          error))
        return FALSE;
    g_autofree char *origin = url_origin(submission->server);
    const char *job = submission->values[0];
    if (!origin)
        return fail(error, ERROR_USAGE, "--server must be the bot's http or https address");
    if (!job || !*job)
        return fail(error, ERROR_USAGE, "--job must name the job");
    return !(submission->failed && submission->passed) ||
           fail(error, ERROR_USAGE, "give --failed or --passed, not both");
}

static char *request_url(const Submission *submission)
{
    GString *url = g_string_new(submission->server);
    g_string_append_printf(
        url, "%sapi/builds?result=%s&fork=%s", g_str_has_suffix(url->str, "/") ? "" : "/",
        submission->passed ? "passed" : "failed", submission->fork ? "true" : "false");
    for (gsize i = 0; i < G_N_ELEMENTS(run_options); i++) {
        if (!submission->values[i])
            continue;
        g_string_append_printf(url, "&%s=", run_options[i].parameter);
        g_string_append_uri_escaped(url, submission->values[i], NULL, FALSE);
    }
    return g_string_free(url, FALSE);
}

static size_t give_body(char *bytes, size_t size, size_t count, void *context)
{
    Submission *submission = context;
    gssize length =
        submit_body_read(submission->body, bytes, size * count, &submission->body_error);
    return length < 0 ? CURL_READFUNC_ABORT : (size_t)length;
}

static size_t take_answer(char *bytes, size_t size, size_t count, void *context)
{
    GString *answer = g_string_append_len(context, bytes, (gssize)(size * count));
    return answer->len > MAX_ANSWER_BYTES ? 0 : size * count;
}

/* Returns the answer's status, or 0 with `error` set. */
static long post(Submission *submission, GError **error)
{
    g_autofree char *url = request_url(submission);
    g_autofree char *token = g_strdup(g_getenv("CRASHMATCH_TOKEN"));
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/x-tar");
    CURL *handle = curl_easy_init();
    if (token && *g_strstrip(token)) {
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, token);
    }
    if (g_getenv("SSL_CERT_FILE"))
        curl_easy_setopt(handle, CURLOPT_CAINFO, g_getenv("SSL_CERT_FILE"));
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_POST, 1L);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "crashmatch/" CRASHMATCH_VERSION);
    curl_easy_setopt(handle, CURLOPT_READFUNCTION, give_body);
    curl_easy_setopt(handle, CURLOPT_READDATA, submission);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_answer);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, submission->answer);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    CURLcode code = curl_easy_perform(handle);
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(handle);
    curl_slist_free_all(headers);
    if (submission->body_error)
        g_propagate_error(error, g_steal_pointer(&submission->body_error));
    else if (code != CURLE_OK)
        fail(error, ERROR_INPUT, "%s: %s", submission->server,
             code == CURLE_OPERATION_TIMEDOUT ? "the server did not answer in time"
                                              : http_explain_error(code, ""));
    return code == CURLE_OK ? status : 0;
}

/* A CI takes some lines of a job's output for commands, and a log's text may be a stranger's. */
static void print_inert(const char *text)
{
    g_autoptr(GString) inert = g_string_new(text);
    g_string_replace(inert, "##vso[", "## vso[", 0);
    g_string_replace(inert, "##[", "## [", 0);
    g_string_replace(inert, "##teamcity[", "## teamcity[", 0);
    puts(inert->str);
}

static void print_signatures(const json_t *signatures)
{
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        const json_t *summary = json_object_get(json_array_get(signatures, i), "summary");
        g_autofree char *line = text_one_line(json_string_value(summary), 300);
        g_autofree char *item = g_strconcat("Failure: ", line, NULL);
        print_inert(item);
    }
}

static void print_triage(const json_t *answer, gboolean passed)
{
    const char *comment = json_text(answer, "comment");
    const char *after_marker = comment ? strchr(comment, '\n') : NULL;
    const json_t *signatures = json_object_get(answer, "signatures");
    if (after_marker)
        print_inert(after_marker + 1);
    else if (json_array_size(signatures))
        print_signatures(signatures);
    else
        puts(passed ? "The pass is recorded." : "The failure is recorded, but no cause was found.");
}

gboolean command_submit(Invocation *invocation, GError **error)
{
    g_auto(Submission) submission = {.answer = g_string_new(NULL)};
    if (!parse(invocation, &submission, error) ||
        !(submission.body = submit_body_new(invocation->arguments, error)))
        return FALSE;
    long status = post(&submission, error);
    if (!status)
        return FALSE;
    json_auto_t *answer =
        json_loadb(submission.answer->str, submission.answer->len, JSON_ALLOW_NUL, NULL);
    const char *refusal = json_text(answer, "error");
    if (!json_object_get(answer, "id"))
        return fail(error, ERROR_INPUT, "%s answered %ld: %s%s", submission.server, status,
                    refusal ? refusal : "that is not crashmatch's answer; check --server",
                    status == 401 ? "; set CRASHMATCH_TOKEN" : "");
    const char *problem = json_text(answer, "problem");
    if (problem)
        g_warning("%s", problem);
    g_autofree char *line = submission.json ? json_to_line(answer) : NULL;
    if (line)
        puts(line);
    else
        print_triage(answer, submission.passed);
    return TRUE;
}
