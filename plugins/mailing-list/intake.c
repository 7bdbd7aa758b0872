#include "intake.h"

#include "hyperkitty.h"

enum { BATCH_MAILS = 200, BATCH_BYTES = 1 << 20 };

typedef struct {
    const Mail *mail;
    const MailFile *file;
    char *id;
    char *report;
} WaitingFile;

static void read_batch(void *pointer);
static void read_next_file(Intake *intake);

static void waiting_file_free(void *pointer)
{
    WaitingFile *waiting = pointer;
    g_free(waiting->id);
    g_free(waiting->report);
    g_free(waiting);
}

void intake_init(Intake *intake, List *list, CmTask *task, gboolean remembers)
{
    *intake = (Intake){.list = list,
                       .flow = flow_new(sizeof(Flow), &list->site, task),
                       .budget = G_MAXINT64,
                       .mails = g_ptr_array_new_with_free_func((GDestroyNotify)mail_free)};
    threads_init(&intake->threads, intake->flow, remembers);
}

void intake_clear(Intake *intake)
{
    threads_clear(&intake->threads);
    g_clear_pointer(&intake->links, g_hash_table_unref);
    g_free(intake->default_link);
    mbox_free(intake->mbox);
    g_free(intake->address);
    g_ptr_array_unref(intake->mails);
    g_queue_clear_full(&intake->files, waiting_file_free);
}

static void locate(const Intake *intake, Mail *mail)
{
    if (intake->list->kind == ARCHIVE_FILES || !mail->body)
        return;
    g_free(mail->url);
    if (intake->list->kind == ARCHIVE_HYPERKITTY) {
        mail->url = hyperkitty_page(intake->list->site.url, mail);
        return;
    }
    const char *page = intake->links ? g_hash_table_lookup(intake->links, mail->topic) : NULL;
    mail->url = g_strdup(page ? page : intake->default_link);
}

static void parse_batch(void *context)
{
    Intake *intake = context;
    g_ptr_array_set_size(intake->mails, 0);
    gint64 bytes = 0;
    while (intake->mails->len < BATCH_MAILS && bytes < BATCH_BYTES) {
        const RawMail *raw = mbox_next(intake->mbox);
        intake->ended = !raw;
        if (!raw)
            break;
        bytes += raw->bytes->len;
        Mail *mail = mail_parse(raw);
        locate(intake, mail);
        g_ptr_array_add(intake->mails, mail);
    }
    intake->budget -= bytes;
    intake->messages += (int)intake->mails->len;
}

static void queue_files(Intake *intake, const Mail *mail, const char *report)
{
    const char *archive = intake->list->site.url;
    for (guint i = 0; i < mail->files->len; i++) {
        const MailFile *file = mail->files->pdata[i];
        if (!file->content && !(archive && g_str_has_prefix(file->url, archive)))
            continue;
        WaitingFile *waiting = g_new(WaitingFile, 1);
        *waiting =
            (WaitingFile){mail, file, g_strdup_printf("%s/%u", mail->id, i + 1), g_strdup(report)};
        g_queue_push_tail(&intake->files, waiting);
    }
}

/* `unplaced` holds the batch by id, so that a reply that overtook its parent waits for it. */
static void place(Intake *intake, GHashTable *unplaced, const Mail *mail)
{
    const Site *site = &intake->list->site;
    g_hash_table_remove(unplaced, mail->id);
    const GPtrArray *ancestors = mail->ancestors;
    const Mail *parent =
        ancestors->len ? g_hash_table_lookup(unplaced, ancestors->pdata[ancestors->len - 1]) : NULL;
    if (parent)
        place(intake, unplaced, parent);
    if (!threads_is_new(&intake->threads, mail))
        return;
    if (mail->problem)
        site_log(site, CM_LOG_WARNING, "%s: %s", intake->address, mail->problem);
    g_autofree char *report = threads_add(&intake->threads, mail);
    queue_files(intake, mail, report);
}

static void batch_parsed(void *context)
{
    Intake *intake = context;
    g_autoptr(GHashTable) unplaced = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < intake->mails->len; i++)
        g_hash_table_insert(unplaced, ((Mail *)intake->mails->pdata[i])->id,
                            intake->mails->pdata[i]);
    for (guint i = 0; i < intake->mails->len; i++)
        place(intake, unplaced, intake->mails->pdata[i]);
    read_next_file(intake);
}

static void file_read(void *context, Answer *answer)
{
    Intake *intake = context;
    WaitingFile *waiting = g_queue_pop_head(&intake->files);
    if (answer->problem)
        answer_warn(intake->flow, answer);
    if (answer->outcome == CM_RETRY || answer->outcome == CM_WAIT) {
        threads_forget(&intake->threads, waiting->mail->id);
        intake->incomplete = TRUE;
    }
    if (answer->json) {
        set_text(answer->json, "report", waiting->report);
        set_text(answer->json, "id", waiting->id);
        set_text(answer->json, "name", waiting->file->name);
        set_text(answer->json, "url", waiting->file->url);
        set_time(answer->json, "created_at", waiting->mail->date);
        flow_emit(intake->flow, "attachment", g_steal_pointer(&answer->json));
    }
    waiting_file_free(waiting);
    read_next_file(intake);
}

static void read_next_file(Intake *intake)
{
    const WaitingFile *waiting = g_queue_peek_head(&intake->files);
    if (waiting && waiting->file->content) {
        read_log(intake->flow, waiting->id, waiting->file->content, file_read, intake);
    } else if (waiting) {
        request_log(intake->flow, &(CmRequest){.url = waiting->file->url}, file_read, intake);
    } else {
        flow_then_submit(intake->flow);
        if (!intake->ended && intake->budget > 0)
            flow_then_with(intake->flow, read_batch, intake, NULL);
    }
}

static void read_batch(void *pointer)
{
    Intake *intake = pointer;
    flow_work(intake->flow, parse_batch, batch_parsed, intake);
}

void intake_then_read(Intake *intake, Mbox *mbox, const char *address)
{
    mbox_free(intake->mbox);
    g_free(intake->address);
    intake->mbox = mbox;
    intake->address = g_strdup(address);
    flow_then_with(intake->flow, read_batch, intake, NULL);
}
