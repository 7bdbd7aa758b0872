/* Fuzzes the GitHub plugin's `verify` and `receive`. The input is the event's name, a line break,
 * and the body. The name "gitea NAME" picks Gitea. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#include <crashmatch/plugin.h>
#include <glib.h>
#include <jansson.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct CmSource {
    gboolean gitea;
};

struct CmHeaders {
    const char *event;
};

/* A task waits for at most one thing: a request's answer, or work. */
struct CmTask {
    void *owned;
    CmCallback release;
    gboolean finished;
    void *context;
    CmCallback work;
    CmCallback work_done;
    CmResponseCallback parse;
    CmResponseCallback answered;
};

/* One answer serves as the repository, the bot's user and a permission. */
static const char answer[] = "{\"id\": 1, \"full_name\": \"acme/vm\", \"private\": false,"
                             " \"login\": \"bot\", \"permission\": \"write\"}";

static void log_nothing(CmSource *source, CmLogLevel level, const char *format, ...)
{
}

static const char *option_text(CmSource *source, const char *name)
{
    if (g_str_equal(name, "api"))
        return source->gitea ? "http://forge.invalid/api/v1" : "http://forge.invalid/api/v3";
    return g_str_equal(name, "milestone_pattern") ? "v([0-9.]*)|next" : NULL;
}

static const char *const *option_list(CmSource *source, const char *name)
{
    static const char *const repositories[] = {"acme/vm", NULL};
    static const char *const globs[] = {"comp:*", "*-bot", NULL};
    return g_str_equal(name, "repos") ? repositories : globs;
}

static int64_t option_number(CmSource *source, const char *name)
{
    return 0;
}

static const char *secret(CmSource *source, const char *name)
{
    return g_str_equal(name, "app_key") ? NULL : "secret";
}

static bool allow(CmSource *source, const char *url, CmAllowance allowance)
{
    return true;
}

static void claim(CmSource *source, const char *prefix, CmClaim kind)
{
}

static const char *cursor(CmSource *source, const char *key)
{
    return NULL;
}

static void wake(CmSource *source)
{
}

static void own(CmTask *task, void *pointer, CmCallback release)
{
    task->owned = pointer;
    task->release = release;
}

static void finish(CmTask *task, CmOutcome outcome, const char *text, int64_t seconds)
{
    g_assert_false(task->finished);
    task->finished = TRUE;
}

static void work(CmTask *task, CmCallback off_loop, CmCallback done, void *context)
{
    task->work = off_loop;
    task->work_done = done;
    task->context = context;
}

static void request(CmTask *task, const CmRequest *sent, CmResponseCallback parse,
                    CmResponseCallback done, void *context)
{
    g_assert_true(g_str_has_prefix(sent->url, "http://forge.invalid/api/"));
    g_assert_null(strpbrk(sent->url, " \r\n#"));
    task->parse = parse;
    task->answered = done;
    task->context = context;
}

static const char *header(const CmHeaders *headers, const char *name)
{
    if (headers && g_str_equal(name, "X-GitHub-Event"))
        return headers->event;
    return headers && g_str_equal(name, "X-Hub-Signature-256") ? "sha256=00ff" : NULL;
}

static void submit(CmTask *task, const char *events)
{
    json_auto_t *list = json_loads(events, JSON_ALLOW_NUL, NULL);
    g_assert_true(json_is_array(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        g_assert_true(json_is_string(json_object_get(json_array_get(list, i), "event")));
}

static void announce(CmTask *task, const char *line)
{
}

static const CmHost host = {
    .log = log_nothing,
    .option_text = option_text,
    .option_list = option_list,
    .option_number = option_number,
    .secret = secret,
    .allow = allow,
    .claim = claim,
    .cursor = cursor,
    .wake = wake,
    .own = own,
    .finish = finish,
    .work = work,
    .request = request,
    .header = header,
    .submit = submit,
    .announce = announce,
};

static void run_to_the_end(CmTask *task)
{
    const CmResponse response = {.status = 200, .body = answer, .body_length = sizeof answer - 1};
    while (!task->finished) {
        CmTask waiting = *task;
        task->work = NULL;
        task->answered = NULL;
        g_assert_true(!waiting.work != !waiting.answered);
        if (waiting.work) {
            waiting.work(waiting.context);
            waiting.work_done(waiting.context);
        } else {
            waiting.parse(waiting.context, &response);
            waiting.answered(waiting.context, &response);
        }
    }
    task->release(task->owned);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    char *line_end = strchr(input->str, '\n');
    if (!line_end)
        return -1;
    *line_end = '\0';
    CmSource source = {.gitea = g_str_has_prefix(input->str, "gitea ")};
    CmHeaders headers = {input->str + (source.gitea ? strlen("gitea ") : 0)};
    CmDelivery delivery = {
        .headers = &headers, .body = line_end + 1, .body_length = size - strlen(input->str) - 1};
    CmTask task = {0};
    void *github = crashmatch_plugin.start(&host, &source);
    g_assert_false(crashmatch_plugin.verify(github, &delivery));
    crashmatch_plugin.receive(github, &task, &delivery);
    run_to_the_end(&task);
    crashmatch_plugin.stop(github);
    return 0;
}
