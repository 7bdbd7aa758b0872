/* Reads the build at an address that a person gave. */
#include "build.h"
#include "jenkins.h"

#include <string.h>

typedef struct {
    Client client;
    const char *linked_from;
    BuildReader *reader;
} Fetch;

static void fetch_free(void *pointer)
{
    Fetch *fetch = pointer;
    g_clear_pointer(&fetch->reader, build_reader_free);
    client_clear(&fetch->client);
    g_free(fetch);
}

static void add_attachments(json_t *events, const json_t *report, const char *to)
{
    const json_t *attachments = json_object_get(report, "attachments");
    for (size_t i = 0; i < json_array_size(attachments); i++) {
        json_t *event = json_array_get(attachments, i);
        set_text(event, "event", "attachment");
        set_text(event, "report", to);
        json_array_append(events, event);
    }
}

static void build_read(void *context, BuildState state, json_t *reports)
{
    Fetch *fetch = context;
    if (state == BUILD_UNREADABLE) {
        client_give_up(&fetch->client);
        return;
    }
    /* The failed runs of a matrix build are triaged as one, under the first. */
    json_auto_t *events = json_array();
    json_t *first = json_array_get(reports, 0);
    if (first && !fetch->linked_from)
        json_array_append(events, first);
    for (size_t i = json_array_size(events); i < json_array_size(reports); i++)
        add_attachments(events, json_array_get(reports, i),
                        fetch->linked_from ? fetch->linked_from : find_text(first, "id"));
    events_submit(events, fetch->client.site, fetch->client.task);
    if (state == BUILD_RUNNING)
        client_finish(&fetch->client, CM_RETRY, "the build is still running");
    else
        client_finish(&fetch->client, CM_DONE, NULL);
}

void jenkins_fetch(void *self, CmTask *task, const char *url, const char *linked_from)
{
    Jenkins *jenkins = self;
    Site *site = &jenkins->site;
    g_autoptr(BuildAddress) address =
        g_str_has_prefix(url, site->url) ? build_address_parse(url + strlen(site->url)) : NULL;
    if (!address) {
        site->host->finish(task, CM_GONE, "that is not the address of a build", 0);
        return;
    }
    Fetch *fetch = g_new(Fetch, 1);
    *fetch = (Fetch){.client = {.site = site, .task = task}, .linked_from = linked_from};
    site->host->own(task, fetch, fetch_free);
    /* Anyone can write a link, and it must not make public what only the bot's account may see. */
    fetch->client.anonymous = linked_from && !job_is_watched(jenkins->patterns, address->job) &&
                              !site_flag(site, "private");
    BuildOrder order = {
        .client = &fetch->client, .any_state = !linked_from, .done = build_read, .context = fetch};
    fetch->reader = build_reader_start(address, &order);
}
