/* Reads the thread or message at an address that a person gave. */
#include "hyperkitty.h"
#include "intake.h"
#include "pipermail.h"

#include <errno.h>
#include <string.h>

enum { MAX_THREAD_BYTES = 64 << 20 };

typedef struct {
    Intake intake;
    char *source;
    Mbox *mbox;
} Fetch;

static void fetch_free(void *pointer)
{
    Fetch *fetch = pointer;
    intake_clear(&fetch->intake);
    g_free(fetch->source);
    mbox_free(fetch->mbox);
    g_free(fetch);
}

static void unpack(Fetch *fetch, Answer *answer, const char *bytes, size_t length)
{
    fetch->mbox = mbox_new_from_bytes(bytes, length);
    if (fetch->mbox)
        mbox_verify(fetch->mbox, MAX_THREAD_BYTES);
    else
        answer_set_problem(answer, CM_RETRY, g_strerror(errno));
}

static void parse_export(void *context, Answer *answer)
{
    Fetch *fetch = context;
    if (answer_expect_data(fetch->intake.flow, answer))
        unpack(fetch, answer, answer->response->body, answer->response->body_length);
}

static void parse_page(void *context, Answer *answer)
{
    g_autofree char *text = pipermail_page_to_mbox(answer->response->body);
    if (text)
        unpack(context, answer, text, strlen(text));
    else
        answer_set_problem(answer, CM_GONE, "that is not the page of a message");
}

static void arrived(void *context, Answer *answer)
{
    Fetch *fetch = context;
    Intake *intake = &fetch->intake;
    if (answer->problem)
        answer_fail(intake->flow, answer);
    else
        intake_then_read(intake, g_steal_pointer(&fetch->mbox), intake->default_link);
}

static void request_mail(void *pointer)
{
    Fetch *fetch = pointer;
    request_bytes(fetch->intake.flow, &(CmRequest){.url = fetch->source},
                  fetch->intake.list->kind == ARCHIVE_HYPERKITTY ? parse_export : parse_page,
                  arrived, fetch);
}

static void expect_mail(void *pointer)
{
    const Intake *intake = &((Fetch *)pointer)->intake;
    if (mbox_damage(intake->mbox))
        flow_fail(intake->flow, CM_RETRY, "%s", mbox_damage(intake->mbox));
    else if (!intake->messages)
        flow_fail(intake->flow, CM_GONE, "the archive has no such message");
}

void list_fetch(void *self, CmTask *task, const char *url, const char *linked_from G_GNUC_UNUSED)
{
    List *list = self;
    const CmHost *host = list->site.host;
    gboolean hyperkitty = list->kind == ARCHIVE_HYPERKITTY;
    g_autofree char *source =
        hyperkitty ? hyperkitty_export_of_page(list->site.url, url) : g_strdup(url);
    if (!source) {
        host->finish(task, CM_GONE, "that is not the page of a thread or a message", 0);
        return;
    }
    Fetch *fetch = g_new0(Fetch, 1);
    intake_init(&fetch->intake, list, task, FALSE);
    fetch->intake.default_link = g_strdup(url);
    fetch->source = g_steal_pointer(&source);
    flow_then_with(fetch->intake.flow, request_mail, fetch, NULL);
    flow_then_with(fetch->intake.flow, expect_mail, fetch, fetch_free);
    flow_run(fetch->intake.flow);
}
