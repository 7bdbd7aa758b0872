/* A message's record holds its `root`, and its `size` once it has been read; a root's also holds
 * the thread's `references`. A topic's holds the `root`, `date` and `print` of its latest thread.
 */
#include "threads.h"

#include "references.h"

enum {
    KEY_DIGITS = 24,
    SAME_TOPIC_SECONDS = 60 * 24 * 60 * 60,
    REPOST_SECONDS = 3 * 60 * 60,
    /* Earlier than any mail, so that a thread's real first message replaces its placeholder. */
    PLACEHOLDER_UPDATE = 1,
};

void threads_init(Threads *threads, Flow *flow, gboolean remembers)
{
    *threads = (Threads){flow, remembers ? NULL : json_object()};
}

void threads_clear(Threads *threads)
{
    json_decref(threads->records);
}

static char *digest(const char *prefix, const char *text)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("%s%.*s", prefix, KEY_DIGITS, sum);
}

static json_t *record(Threads *threads, const char *prefix, const char *name)
{
    g_autofree char *key = digest(prefix, name);
    return threads->records ? object_at(threads->records, key) : flow_cursor(threads->flow, key);
}

static json_t *message_record(Threads *threads, const char *id)
{
    return record(threads, "message/", id);
}

gboolean threads_is_new(Threads *threads, const Mail *mail)
{
    return mail->size > number_at(message_record(threads, mail->id), "size");
}

void threads_forget(Threads *threads, const char *id)
{
    json_object_del(message_record(threads, id), "size");
}

static char *print_of(const Mail *mail)
{
    g_autofree char *text = g_strjoin("\n", mail->evidence, mail->author, NULL);
    return digest("", text);
}

static const json_t *topic_within(Threads *threads, const Mail *mail, gint64 seconds)
{
    const json_t *topic = *mail->topic ? record(threads, "topic/", mail->topic) : NULL;
    return ABS(mail->date - number_at(topic, "date")) <= seconds ? topic : NULL;
}

/* The thread that the same text began a moment ago, when it was sent to another list. */
static const char *reposted_root(Threads *threads, const Mail *mail)
{
    const json_t *topic = mail->ancestors->len ? NULL : topic_within(threads, mail, REPOST_SECONDS);
    g_autofree char *print = print_of(mail);
    return g_strcmp0(find_text(topic, "print"), print) == 0 ? find_text(topic, "root") : NULL;
}

static const char *find_root(Threads *threads, const Mail *mail)
{
    const GPtrArray *ancestors = mail->ancestors;
    const char *root = find_text(message_record(threads, mail->id), "root");
    for (guint i = ancestors->len; !root && i > 0; i--)
        root = find_text(message_record(threads, ancestors->pdata[i - 1]), "root");
    if (!root && mail->reply && ancestors->len <= 1)
        root = find_text(topic_within(threads, mail, SAME_TOPIC_SECONDS), "root");
    if (!root)
        root = reposted_root(threads, mail);
    if (!root)
        root = ancestors->len ? ancestors->pdata[0] : mail->id;
    return root;
}

/* A private list's copy of a thread must not change the public one. */
static char *report_id(const Site *site, const char *root)
{
    if (site_flag(site, "private"))
        return g_strconcat(site->host->name(site->source), ":", root, NULL);
    return g_strdup(root);
}

static json_t *add_report_event(Threads *threads, const char *report)
{
    json_t *event = json_pack("{ss}", "kind", "thread");
    set_text(event, "id", report);
    set_text(event, "project", site_project(flow_core(threads->flow)->site));
    flow_emit(threads->flow, "report", event);
    return event;
}

static void set_message(json_t *event, const Mail *mail, gboolean repost)
{
    set_text(event, "author", mail->author);
    set_text(event, "body", mail->body);
    if (repost || !g_str_equal(mail->evidence, mail->body))
        set_text(event, "evidence", repost ? "" : mail->evidence);
    else
        json_object_set_new(event, "evidence", json_null());
}

static void add_head(Threads *threads, const char *report, const Mail *mail, gboolean placeholder)
{
    json_t *event = add_report_event(threads, report);
    set_text(event, "title", mail->subject);
    set_text(event, "url", mail->url);
    set_time(event, "created_at", mail->date);
    set_time(event, "updated_at", placeholder ? PLACEHOLDER_UPDATE : mail->date);
    if (!placeholder)
        set_message(event, mail, FALSE);
}

static void add_comment(Threads *threads, const char *report, const Mail *mail, gboolean repost)
{
    json_t *event = json_object();
    set_text(event, "report", report);
    set_text(event, "id", mail->id);
    set_text(event, "url", mail->url);
    set_time(event, "created_at", mail->date);
    set_message(event, mail, repost);
    flow_emit(threads->flow, "comment", event);
}

static void add_references(Threads *threads, const char *report, const char *root, const Mail *mail)
{
    const json_t *known = json_object_get(message_record(threads, root), "references");
    json_auto_t *all = known ? json_deep_copy(known) : json_array();
    for (guint i = 0; i < mail->references->len && json_array_size(all) < MAX_REFERENCES; i++)
        list_add_text(all, mail->references->pdata[i]);
    if (json_array_size(all) == json_array_size(known))
        return;
    json_object_set(message_record(threads, root), "references", all);
    json_object_set(add_report_event(threads, report), "references", all);
}

static void note_topic(Threads *threads, const char *root, const Mail *mail)
{
    if (!*mail->topic)
        return;
    json_t *topic = record(threads, "topic/", mail->topic);
    g_autofree char *print = print_of(mail);
    set_text(topic, "root", root);
    set_text(topic, "print", print);
    json_object_set_new(topic, "date", json_integer(mail->date));
}

static void note_root(Threads *threads, const char *id, const char *root)
{
    if (!find_text(message_record(threads, id), "root"))
        set_text(message_record(threads, id), "root", root);
}

char *threads_add(Threads *threads, const Mail *mail)
{
    json_object_set_new(message_record(threads, mail->id), "size", json_integer(mail->size));
    if (!mail->body)
        return NULL;
    g_autofree char *root = g_strdup(find_root(threads, mail));
    char *report = report_id(flow_core(threads->flow)->site, root);
    gboolean first = g_str_equal(root, mail->id);
    gboolean repost = reposted_root(threads, mail) != NULL;
    if (first || !find_text(message_record(threads, root), "root")) {
        add_head(threads, report, mail, !first);
        note_topic(threads, root, mail);
    }
    if (!first)
        add_comment(threads, report, mail, repost);
    add_references(threads, report, root, mail);
    note_root(threads, root, root);
    note_root(threads, mail->id, root);
    if (mail->ancestors->len)
        note_root(threads, mail->ancestors->pdata[mail->ancestors->len - 1], root);
    return report;
}
