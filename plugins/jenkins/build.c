#include "build.h"

#include "facts.h"
#include "test_report.h"

#define BUILD_TREE                                                                                 \
    STATE_TREE ",duration,builtOn,artifacts[relativePath],runs[number,url,result]," REVISION_TREE

enum { MAX_ARTIFACTS = 20, MAX_REPORT_BYTES_WITH_OUTPUT = 16 << 20 };

struct BuildReader {
    BuildOrder order;
    Client *client;
    Site *site;
    GQueue waiting; /* of BuildAddress */
    json_t *reports;
    gboolean in_matrix; /* what waits is the runs of the build that was asked for */
    json_t *good;

    BuildAddress *address;
    char *url;
    json_t *build;
    json_t *report;
    gboolean with_output;
    GBytes *failed_tests;
    size_t next_artifact;
    int artifacts_read;
    char *file_name;
    char *file_url;
};

static void read_next_build(BuildReader *reader);
static void read_test_report(BuildReader *reader);
static void read_next_artifact(BuildReader *reader);

static void clear_build(BuildReader *reader)
{
    g_clear_pointer(&reader->address, build_address_free);
    g_clear_pointer(&reader->url, g_free);
    g_clear_pointer(&reader->build, json_decref);
    g_clear_pointer(&reader->report, json_decref);
    g_clear_pointer(&reader->failed_tests, g_bytes_unref);
    g_clear_pointer(&reader->file_name, g_free);
    g_clear_pointer(&reader->file_url, g_free);
    reader->next_artifact = 0;
    reader->artifacts_read = 0;
    reader->with_output = TRUE;
}

void build_reader_free(BuildReader *reader)
{
    clear_build(reader);
    g_queue_clear_full(&reader->waiting, (GDestroyNotify)build_address_free);
    json_decref(reader->reports);
    json_decref(reader->good);
    g_free(reader);
}

static void conclude(BuildReader *reader, BuildState state)
{
    reader->order.done(reader->order.context, state, reader->reports);
}

/* Whether reading goes on after the last request. If not, the reader has ended. */
static gboolean carry_on(BuildReader *reader)
{
    const Client *client = reader->client;
    if (!client->problem)
        return TRUE;
    gboolean lasting =
        client->outcome == CM_GONE || (client->outcome == CM_REFUSED && client->status / 100 != 4);
    if (client->outcome == CM_WAIT || !(lasting || reader->order.lenient)) {
        conclude(reader, BUILD_UNREADABLE);
        return FALSE;
    }
    client_warn(client);
    return TRUE;
}

static gint64 finishing_time(const json_t *build)
{
    guint64 start = number_at(build, "timestamp");
    return (gint64)((start + number_at(build, "duration")) / 1000);
}

static void name_file(BuildReader *reader, const char *name, const char *path)
{
    g_free(reader->file_name);
    g_free(reader->file_url);
    reader->file_name = g_strdup(name);
    reader->file_url = g_strconcat(reader->url, path, NULL);
}

/* A Pipeline has no `builtOn`, and a job's name may give no platform: the logs may tell. */
static void adopt_fact(json_t *report, const json_t *attachment, const char *key)
{
    const json_t *signatures = json_object_get(attachment, "signatures");
    for (size_t i = 0; !find_text(report, key) && i < json_array_size(signatures); i++)
        set_text(report, key, find_text(json_array_get(signatures, i), key));
}

static gboolean attach(BuildReader *reader)
{
    if (!carry_on(reader))
        return FALSE;
    json_t *attachment = reader->client->reply;
    if (attachment) {
        set_text(attachment, "name", reader->file_name);
        set_text(attachment, "url", reader->file_url);
        adopt_fact(reader->report, attachment, "machine");
        adopt_fact(reader->report, attachment, "platform");
        json_array_append(json_object_get(reader->report, "attachments"), attachment);
    }
    return TRUE;
}

static void file_read(void *context)
{
    if (attach(context))
        read_next_artifact(context);
}

static void read_next_artifact(BuildReader *reader)
{
    const json_t *artifacts = json_object_get(reader->build, "artifacts");
    while (reader->next_artifact < json_array_size(artifacts) &&
           reader->artifacts_read < MAX_ARTIFACTS) {
        const char *path =
            find_text(json_array_get(artifacts, reader->next_artifact++), "relativePath");
        g_autofree char *name = path ? g_path_get_basename(path) : NULL;
        if (!name || !site_list_matches(reader->site, "artifacts", name))
            continue;
        g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
        g_autofree char *location = g_strconcat("artifact/", escaped, NULL);
        name_file(reader, name, location);
        reader->artifacts_read++;
        client_get_log(reader->client, reader->file_url, file_read, reader);
        return;
    }
    json_array_append(reader->reports, reader->report);
    read_next_build(reader);
}

static void pick_failed_tests(void *context)
{
    BuildReader *reader = context;
    reader->failed_tests = test_report_failures(reader->client->reply);
    g_clear_pointer(&reader->client->reply, json_decref);
}

static void failed_tests_picked(void *context)
{
    BuildReader *reader = context;
    name_file(reader, "test report", "testReport/");
    if (reader->failed_tests)
        client_read_log(reader->client, reader->file_url, reader->failed_tests, file_read, reader);
    else
        read_next_artifact(reader);
}

static void test_report_arrived(void *context)
{
    BuildReader *reader = context;
    const Client *client = reader->client;
    gboolean too_large = client->outcome == CM_REFUSED && client->status / 100 != 4;
    if (too_large && reader->with_output) {
        reader->with_output = FALSE;
        read_test_report(reader);
    } else if (client->outcome == CM_GONE) {
        site_log(reader->site, CM_LOG_INFO, "%s: there is no test report", client->address);
        read_next_artifact(reader);
    } else if (carry_on(reader)) {
        reader->site->host->work(client->task, pick_failed_tests, failed_tests_picked, reader);
    }
}

static void read_test_report(BuildReader *reader)
{
    g_autofree char *page = g_strconcat(reader->url, "testReport/", NULL);
    g_autofree char *tree = test_report_tree(reader->with_output);
    g_autofree char *url = api_url(page, tree);
    client_get_json(reader->client, url, reader->with_output ? MAX_REPORT_BYTES_WITH_OUTPUT : 0,
                    test_report_arrived, reader);
}

static void console_read(void *context)
{
    if (attach(context))
        read_test_report(context);
}

static json_t *describe_build(const BuildReader *reader)
{
    const BuildAddress *address = reader->address;
    const char *project = site_project(reader->site);
    g_autofree char *job = g_strjoin("/", address->job, address->configuration, NULL);
    g_autofree char *title = g_strdup_printf("%s #%" G_GINT64_FORMAT, job, address->number);
    g_autofree char *platform = build_platform(reader->build, address);
    g_autofree char *range = build_commit_range(reader->build, reader->good, project);
    const char *machine = find_text(reader->build, "builtOn");

    json_t *report = json_pack("{ss ss s[]}", "event", "report", "kind", "build", "attachments");
    set_text(report, "id", reader->url);
    set_text(report, "url", reader->url);
    set_text(report, "project", project);
    set_text(report, "title", title);
    set_text(report, "job", job);
    set_text(report, "machine", machine && *machine ? machine : NULL);
    set_text(report, "platform", platform);
    set_text(report, "commit_range", range);
    set_time(report, "created_at", finishing_time(reader->build));
    if (site_flag(reader->site, "comment_on_pull_requests")) {
        g_autofree char *pull_request = build_pull_request(reader->build, address, project);
        set_text(report, "pull_request", pull_request);
    }
    return report;
}

static void read_console(BuildReader *reader)
{
    reader->report = describe_build(reader);
    name_file(reader, "console", "console");
    g_autofree char *url = g_strconcat(reader->url, "consoleText", NULL);
    client_get_log(reader->client, url, console_read, reader);
}

/* A matrix build also lists runs of earlier builds, for configurations that it left out. */
static void queue_failed_runs(BuildReader *reader)
{
    const json_t *runs = json_object_get(reader->build, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        if (number_at(run, "number") != reader->address->number || !build_failed(run) ||
            !find_text(run, "url"))
            continue;
        g_autofree char *configuration = configuration_in_url(find_text(run, "url"));
        if (configuration)
            g_queue_push_tail(
                &reader->waiting,
                build_address_new(reader->address->job, configuration, reader->address->number));
    }
    reader->in_matrix = reader->waiting.length > 0;
}

static void read_runs_or_console(BuildReader *reader)
{
    if (reader->in_matrix)
        read_next_build(reader);
    else
        read_console(reader);
}

static void good_build_arrived(void *context)
{
    BuildReader *reader = context;
    if (reader->client->outcome != CM_GONE && !carry_on(reader))
        return;
    reader->good = json_incref(reader->client->reply);
    read_runs_or_console(reader);
}

static void read_good_build(BuildReader *reader)
{
    BuildAddress good = {reader->address->job, NULL, reader->order.last_good};
    g_autofree char *page = build_url(reader->site->url, &good);
    g_autofree char *url = api_url(page, "number," REVISION_TREE);
    client_get_json(reader->client, url, 0, good_build_arrived, reader);
}

static void run_arrived(void *context)
{
    BuildReader *reader = context;
    if (!carry_on(reader))
        return;
    reader->build = json_incref(reader->client->reply);
    if (reader->build)
        read_console(reader);
    else
        read_next_build(reader);
}

static void build_arrived(void *context)
{
    BuildReader *reader = context;
    if (reader->client->reply && !json_object_get(reader->client->reply, "result"))
        client_set_problem(reader->client, CM_RETRY, "the reply is not a build");
    if (reader->client->problem) {
        conclude(reader, BUILD_UNREADABLE);
        return;
    }
    reader->build = json_incref(reader->client->reply);
    queue_failed_runs(reader);
    gboolean failed = reader->in_matrix || build_failed(reader->build);
    if (!reader->order.any_state && build_is_running(reader->build))
        conclude(reader, BUILD_RUNNING);
    else if (!reader->order.any_state && !failed)
        conclude(reader, build_passed(reader->build) ? BUILD_PASSED : BUILD_IGNORED);
    else if (reader->order.last_good)
        read_good_build(reader);
    else
        read_runs_or_console(reader);
}

static void read_next_build(BuildReader *reader)
{
    clear_build(reader);
    reader->address = g_queue_pop_head(&reader->waiting);
    if (!reader->address) {
        conclude(reader, BUILD_READ);
        return;
    }
    reader->url = build_url(reader->site->url, reader->address);
    g_autofree char *url = api_url(reader->url, BUILD_TREE);
    client_get_json(reader->client, url, 0, reader->in_matrix ? run_arrived : build_arrived,
                    reader);
}

BuildReader *build_reader_start(const BuildAddress *address, const BuildOrder *order)
{
    BuildReader *reader = g_new0(BuildReader, 1);
    reader->order = *order;
    reader->client = order->client;
    reader->site = order->client->site;
    reader->reports = json_array();
    g_queue_push_tail(&reader->waiting,
                      build_address_new(address->job, address->configuration, address->number));
    read_next_build(reader);
    return reader;
}
