#include "github/api/download.h"

#include "github/api/quota.h"

enum { BYTES_PER_MEGABYTE = 1024 * 1024 };

typedef struct {
    Flow *flow;
    Download download;
    char *url;
    char *job;
} Transfer;

static void transfer_free(void *pointer)
{
    Transfer *transfer = pointer;
    json_decref(transfer->download.data);
    g_free(transfer->url);
    g_free(transfer->job);
    g_free(transfer);
}

size_t download_limit(const Flow *flow)
{
    return (size_t)site_number(&flow->github->site, "max_attachment_mb") * BYTES_PER_MEGABYTE;
}

void download_warn_of_limits(const Flow *flow, const Answer *answer)
{
    github_log(flow->github, CM_LOG_WARNING,
               "%s is left unread: %s (see max_attachment_mb and attachment_hosts)",
               answer->address, answer->problem);
}

static void on_answer(void *pointer, Answer *answer)
{
    const Transfer *transfer = pointer;
    transfer->download.handler(transfer->flow, answer, transfer->download.data);
}

static void start(void *pointer)
{
    Transfer *transfer = pointer;
    Flow *flow = transfer->flow;
    const Download *download = &transfer->download;
    if (g_str_has_prefix(transfer->url, flow->github->api))
        quota_spend_one(flow);
    const CmRequest request = {
        .url = transfer->url,
        .authorization = download->with_token ? flow->repository->access->authorization : NULL,
        .anonymous_redirects = true,
        .max_bytes = download->limited ? download_limit(flow) : 0,
    };
    if (transfer->job)
        request_job_log(flow, &request, transfer->job, download->result, on_answer, transfer);
    else
        request_log(flow, &request, on_answer, transfer);
}

void download(Flow *flow, const Download *download)
{
    Transfer *transfer = g_new(Transfer, 1);
    *transfer = (Transfer){flow, *download, g_strdup(download->url), g_strdup(download->job)};
    json_incref(download->data);
    flow_then_with(flow, start, transfer, transfer_free);
}
