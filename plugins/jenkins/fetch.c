/* Reads the build at an address that a person gave. */
#include "build.h"
#include "entries.h"

#include <string.h>

typedef struct {
    Flow *flow;
    BuildAddress *address;
    const char *linked_from;
} Fetch;

static void fetch_free(void *pointer)
{
    Fetch *fetch = pointer;
    build_address_free(fetch->address);
    g_free(fetch);
}

static void emit_attachments(Flow *flow, const json_t *report, const char *to)
{
    const json_t *attachments = json_object_get(report, "attachments");
    for (size_t i = 0; i < json_array_size(attachments); i++) {
        json_t *event = json_array_get(attachments, i);
        set_text(event, "report", to);
        flow_emit(flow, "attachment", json_incref(event));
    }
}

/* The failed runs of a matrix build are triaged as one, under the first. */
static void build_done(void *context, const BuildResult *result)
{
    const Fetch *fetch = context;
    const char *to = fetch->linked_from;
    for (size_t i = 0; i < json_array_size(result->reports); i++) {
        json_t *report = json_array_get(result->reports, i);
        if (to) {
            emit_attachments(fetch->flow, report, to);
        } else {
            flow_emit(fetch->flow, "report", json_incref(report));
            to = text_at(report, "id");
        }
    }
    if (result->reading.trouble.problem)
        answer_fail(fetch->flow, &result->reading.trouble);
    else if (result->running)
        flow_fail(fetch->flow, CM_RETRY, "the build is still running");
}

static void read_build(void *pointer)
{
    Fetch *fetch = pointer;
    build_read(fetch->flow, &(BuildOrder){.address = fetch->address,
                                          .any_state = !fetch->linked_from,
                                          .done = build_done,
                                          .context = fetch});
}

static void folder_arrived(void *context, Answer *answer)
{
    Fetch *fetch = context;
    fetch->address->in_multibranch = is_multibranch_class(text_at(answer->json, "_class"));
}

static void read_folder(void *pointer)
{
    Fetch *fetch = pointer;
    g_autofree char *folder = g_path_get_dirname(fetch->address->job);
    g_autofree char *url = job_url(fetch->flow->core.site->url, folder);
    jenkins_get(fetch->flow, url, "name", folder_arrived, fetch);
}

void jenkins_fetch(void *self, CmTask *task, const char *url, const char *linked_from)
{
    Jenkins *jenkins = self;
    const Site *site = &jenkins->site;
    BuildAddress *address =
        g_str_has_prefix(url, site->url) ? build_address_parse(url + strlen(site->url)) : NULL;
    if (!address) {
        site->host->finish(task, CM_GONE, "that is not the address of a build", 0);
        return;
    }
    Flow *flow = jenkins_flow_new(jenkins, task);
    /* Anyone can write a link, and it must not make public what only the bot's account may see. */
    flow->anonymous = linked_from && !job_is_watched(jenkins->patterns, address->job) &&
                      !site_flag(site, "private");
    Fetch *fetch = g_new(Fetch, 1);
    *fetch = (Fetch){flow, address, linked_from};
    if (strchr(address->job, '/'))
        flow_then_with(flow, read_folder, fetch, NULL);
    flow_then_with(flow, read_build, fetch, NULL);
    flow_then_release(flow, fetch, fetch_free);
    flow_run(flow);
}
