/* It reads nothing itself. Being a plugin gives its sections every source's options. */
#include "runtime/submit_source.h"

#include <glib.h>

typedef struct {
    const CmHost *host;
} Submit;

static const CmOption options[] = {{"token", CM_OPTION_SECRET, NULL}, {0}};

static void *start(const CmHost *host, G_GNUC_UNUSED CmSource *source)
{
    return g_memdup2(&(Submit){host}, sizeof(Submit));
}

static void check(void *self, CmTask *task)
{
    ((Submit *)self)->host->finish(task, CM_DONE, "takes runs at /api/builds", 0);
}

static void poll(void *self, CmTask *task)
{
    ((Submit *)self)->host->finish(task, CM_DONE, NULL, 0);
}

const CmPlugin submit_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = CM_ABI_MINOR,
    .name = "submit",
    .options = options,
    .option_size = sizeof(CmOption),
    .markup = CM_MARKUP_MARKDOWN,
    .start = start,
    .stop = g_free,
    .check = check,
    .poll = poll,
};
