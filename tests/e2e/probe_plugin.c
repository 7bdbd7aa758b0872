/* A plugin that tries the host's services, and logs what it sees. Macros vary what it declares. */
#include <crashmatch/plugin.h>
#include <stdlib.h>
#include <string.h>

#ifndef ACTIONS
#define ACTIONS 0
#endif
#ifndef MINOR
#define MINOR CM_ABI_MINOR
#endif
#ifndef REQUEST_SIZE
#define REQUEST_SIZE sizeof(CmRequest)
#endif
#ifndef BACKLOG_MB
#define BACKLOG_MB 0
#endif
#ifndef ALLOWANCE
#define ALLOWANCE CM_ALLOW_ANONYMOUS
#endif

typedef struct {
    const CmHost *host;
    CmSource *source;
    CmTask *task;
} Probe;

static void answered(void *context, const CmResponse *response)
{
    const Probe *probe = context;
    probe->host->finish(probe->task, response->error ? CM_REFUSED : CM_DONE,
                        response->error ? response->error : response->body, 0);
}

/* With BACKLOG_MB, the request streams into an extraction that is already that far behind. */
static CmExtraction *busy_sink(const Probe *probe, CmTask *task)
{
    static char lines[1 << 20];
    static const char line[] = "Exception: slow to read\n";
    for (size_t i = 0; i < sizeof lines; i++)
        lines[i] = line[i % strlen(line)];
    CmExtraction *sink = BACKLOG_MB ? probe->host->extract_open(task, "backlog") : NULL;
    for (int left = BACKLOG_MB; left > 0; left--)
        probe->host->extract_feed(sink, lines, sizeof lines);
    return sink;
}

static void check(void *self, CmTask *task)
{
    Probe *probe = self;
    const CmRequest request = {.size = REQUEST_SIZE,
                               .url = probe->host->option_text(probe->source, "url"),
                               .authorization = "Bearer secret",
                               .max_bytes = 10,
                               .sink = busy_sink(probe, task)};
    probe->task = task;
    probe->host->request(task, &request, NULL, answered, probe);
}

static void poll(void *self, CmTask *task)
{
    const Probe *probe = self;
    probe->host->submit(task, probe->host->option_text(probe->source, "events"));
    probe->host->finish(task, CM_DONE, NULL, 0);
}

static void publish(void *self, CmTask *task, const CmAction *action)
{
    const Probe *probe = self;
    probe->host->log(probe->source, CM_LOG_INFO, "got action %d", action->type);
    probe->host->finish(task, CM_DONE, action->type == CM_FIND_COMMENT ? NULL : "1", 0);
}

static void *start(const CmHost *host, CmSource *source)
{
    const char *allowed = host->option_text(source, "allow");
    if (allowed && !host->allow(source, allowed, ALLOWANCE)) {
        host->log(source, CM_LOG_ERROR, "the host refuses to allow that");
        return NULL;
    }
    Probe *probe = malloc(sizeof *probe);
    *probe = (Probe){.host = host, .source = source};
    return probe;
}

static const struct {
    CmOption option;
#ifdef WIDE_OPTIONS
    const char *later_field;
#endif
} options[] = {{.option = {"allow", CM_OPTION_TEXT, NULL}},
               {.option = {"url", CM_OPTION_TEXT, NULL}},
               {.option = {"events", CM_OPTION_TEXT, "[]"}},
               {.option = {0}}};

const CmPlugin crashmatch_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = MINOR,
    .name = "probe",
    .options = &options[0].option,
    .start = start,
    .stop = free,
    .check = check,
    .poll = poll,
    .publish = publish,
    .option_size = sizeof options[0],
    .actions = ACTIONS,
};
