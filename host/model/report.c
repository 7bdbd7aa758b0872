#include "model/report.h"

#include "model/error.h"
#include "model/fields.h"
#include "model/text.h"

static const char *const kinds[] = {"issue", "thread", "build", "change", NULL};
static const char *const roles[] = {"", "none", "member", "write", NULL};
static const char *const resolutions[] = {"", "fixed", "duplicate", "rejected", NULL};
static const char *const results[] = {"", "failed", "passed", NULL};

static const Field piece_fields[] = {
    FIELD(Piece, id, FIELD_TEXT),         FIELD(Piece, name, FIELD_TEXT),
    FIELD(Piece, url, FIELD_TEXT),        FIELD(Piece, link, FIELD_TEXT),
    FIELD(Piece, author, FIELD_TEXT),     CHOICE(Piece, role, roles),
    FIELD(Piece, bot, FIELD_FLAG),        FIELD(Piece, private, FIELD_FLAG),
    FIELD(Piece, created_at, FIELD_TIME), FIELD(Piece, updated_at, FIELD_TIME),
    FIELD(Piece, body, FIELD_TEXT),       FIELD(Piece, evidence, FIELD_TEXT),
    FIELD(Piece, claims, FIELD_NAMES),    {0},
};

static const Field report_fields[] = {
    CHOICE(Report, kind, kinds),
    FIELD(Report, id, FIELD_TEXT),
    FIELD(Report, project, FIELD_TEXT),
    FIELD(Report, source, FIELD_TEXT),
    FIELD(Report, url, FIELD_TEXT),
    FIELD(Report, title, FIELD_TEXT),
    FIELD(Report, body, FIELD_TEXT),
    FIELD(Report, evidence, FIELD_TEXT),
    FIELD(Report, author, FIELD_TEXT),
    CHOICE(Report, role, roles),
    FIELD(Report, bot, FIELD_FLAG),
    FIELD(Report, private, FIELD_FLAG),
    FIELD(Report, created_at, FIELD_TIME),
    FIELD(Report, updated_at, FIELD_TIME),
    FIELD(Report, triaged_at, FIELD_TIME),
    FIELD(Report, closed_at, FIELD_TIME),
    FIELD(Report, labels, FIELD_NAMES),
    FIELD(Report, components, FIELD_NAMES),
    FIELD(Report, assignees, FIELD_NAMES),
    CHOICE(Report, resolution, resolutions),
    FIELD(Report, duplicate_of, FIELD_TEXT),
    FIELD(Report, references, FIELD_NAMES),
    FIELD(Report, versions, FIELD_NAMES),
    FIELD(Report, fix_versions, FIELD_NAMES),
    FIELD(Report, version_line, FIELD_TEXT),
    FIELD(Report, fixed_by, FIELD_TEXT),
    FIELD(Report, files, FIELD_NAMES),
    FIELD(Report, functions, FIELD_NAMES),
    FIELD(Report, commit, FIELD_TEXT),
    FIELD(Report, parent, FIELD_TEXT),
    CHOICE(Report, result, results),
    FIELD(Report, branch, FIELD_TEXT),
    FIELD(Report, attempt, FIELD_NUMBER),
    FIELD(Report, fork, FIELD_FLAG),
    FIELD(Report, job, FIELD_TEXT),
    FIELD(Report, machine, FIELD_TEXT),
    FIELD(Report, platform, FIELD_TEXT),
    FIELD(Report, commit_range, FIELD_TEXT),
    FIELD(Report, pull_request, FIELD_TEXT),
    FIELD(Report, bot_components, FIELD_NAMES),
    FIELD(Report, bot_assignees, FIELD_NAMES),
    FIELD(Report, rules, FIELD_TEXT),
    FIELD(Report, claims, FIELD_NAMES),
    {0},
};

static gboolean read_signatures(GPtrArray *signatures, const json_t *object, GError **error)
{
    const json_t *array = json_object_get(object, "signatures");
    return !array || signatures_read(signatures, array, error);
}

static json_t *with_signatures(json_t *object, const GPtrArray *signatures)
{
    if (signatures->len)
        json_object_set_new(object, "signatures", signatures_to_json(signatures));
    return object;
}

Piece *piece_new(void)
{
    Piece *piece = g_new0(Piece, 1);
    fields_init(piece_fields, piece);
    piece->signatures = signatures_new();
    return piece;
}

static Piece *piece_copy(const Piece *piece)
{
    Piece *copy = g_new0(Piece, 1);
    fields_copy(piece_fields, copy, piece);
    copy->attachment = piece->attachment;
    copy->signatures = signatures_new();
    signatures_append_copies(copy->signatures, piece->signatures);
    return copy;
}

void piece_free(Piece *piece)
{
    if (!piece)
        return;
    fields_clear(piece_fields, piece);
    g_ptr_array_unref(piece->signatures);
    g_free(piece);
}

gboolean piece_read(Piece *piece, const json_t *object, GError **error)
{
    if (!fields_read(piece_fields, piece, object, error))
        return FALSE;
    piece->bot |= piece->body && g_str_has_prefix(piece->body, MARKER_START);
    return read_signatures(piece->signatures, object, error);
}

json_t *piece_to_json(const Piece *piece)
{
    return with_signatures(fields_write(piece_fields, piece), piece->signatures);
}

static Report *report_allocate(void)
{
    Report *report = g_atomic_rc_box_new0(Report);
    report->signatures = signatures_new();
    report->decisions = decisions_new();
    report->pieces = g_ptr_array_new_with_free_func((GDestroyNotify)piece_free);
    return report;
}

Report *report_new(void)
{
    Report *report = report_allocate();
    fields_init(report_fields, report);
    return report;
}

Report *report_ref(Report *report)
{
    return g_atomic_rc_box_acquire(report);
}

static void report_clear(void *pointer)
{
    Report *report = pointer;
    fields_clear(report_fields, report);
    g_ptr_array_unref(report->signatures);
    g_ptr_array_unref(report->pieces);
    g_ptr_array_unref(report->decisions);
    json_decref(report->failure_ids);
}

void report_unref(Report *report)
{
    if (report)
        g_atomic_rc_box_release_full(report, report_clear);
}

Report *report_copy(const Report *report)
{
    Report *copy = report_allocate();
    fields_copy(report_fields, copy, report);
    copy->bot_commented = report->bot_commented;
    signatures_append_copies(copy->signatures, report->signatures);
    for (guint i = 0; i < report->decisions->len; i++)
        g_ptr_array_add(copy->decisions, decision_copy(report->decisions->pdata[i]));
    for (guint i = 0; i < report->pieces->len; i++)
        g_ptr_array_add(copy->pieces, piece_copy(report->pieces->pdata[i]));
    return copy;
}

static int compare_ages(const void *first, const void *second)
{
    gint64 first_time = (*(Piece *const *)first)->created_at;
    gint64 second_time = (*(Piece *const *)second)->created_at;
    return (first_time > second_time) - (first_time < second_time);
}

/* A piece with no id is named by its place in the list. */
static gboolean read_pieces(Report *report, const json_t *object, const char *key, GError **error)
{
    const json_t *list = json_object_get(object, key);
    if (!list || json_is_null(list))
        return TRUE;
    if (!json_is_array(list))
        return fail(error, ERROR_INPUT, "\"%s\" must be a list", key);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < report->pieces->len; i++)
        g_hash_table_insert(places, g_strdup(((Piece *)report->pieces->pdata[i])->id),
                            GUINT_TO_POINTER(i + 1));
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_autoptr(Piece) piece = piece_new();
        piece->attachment = g_str_equal(key, "attachments");
        if (!piece_read(piece, json_array_get(list, i), error)) {
            g_prefix_error(error, "item %zu of \"%s\": ", i + 1, key);
            return FALSE;
        }
        if (!piece->id)
            piece->id = g_strdup_printf("%s-%zu", key, i + 1);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, piece->id));
        if (!place) {
            g_ptr_array_add(report->pieces, NULL);
            place = report->pieces->len;
            g_hash_table_insert(places, g_strdup(piece->id), GUINT_TO_POINTER(place));
        }
        piece_free(report->pieces->pdata[place - 1]);
        report->pieces->pdata[place - 1] = g_steal_pointer(&piece);
    }
    g_ptr_array_sort(report->pieces, compare_ages);
    return TRUE;
}

gboolean report_read(Report *report, const json_t *object, GError **error)
{
    if (!fields_read(report_fields, report, object, error))
        return FALSE;
    if (!report->id || !*report->id)
        return fail(error, ERROR_INPUT, "\"id\" is missing");
    if (!report->project || !*report->project)
        return fail(error, ERROR_INPUT, "\"project\" is missing");
    report->bot_commented |= json_is_string(json_object_get(object, "comment_id"));
    json_decref(report->failure_ids);
    report->failure_ids = json_incref(json_object_get(object, "failure_ids"));
    return decisions_read(report->decisions, object, error) &&
           read_signatures(report->signatures, object, error) &&
           read_pieces(report, object, "comments", error) &&
           read_pieces(report, object, "attachments", error);
}

Report *report_from_line(const char *line, gsize length, GError **error)
{
    json_error_t syntax;
    length -= length && line[length - 1] == '\n';
    json_auto_t *json = json_loadb(line, length, JSON_ALLOW_NUL, &syntax);
    if (!json) {
        fail(error, ERROR_INPUT, "column %d: %s", syntax.column, syntax.text);
        return NULL;
    }
    g_autoptr(Report) report = report_new();
    return report_read(report, json, error) ? g_steal_pointer(&report) : NULL;
}

static json_t *write_fields(const Report *report)
{
    json_t *object = fields_write(report_fields, report);
    decisions_write(report->decisions, object);
    return with_signatures(object, report->signatures);
}

json_t *report_head_to_json(const Report *report)
{
    Report head = *report;
    head.body = NULL;
    return write_fields(&head);
}

json_t *report_to_json(const Report *report)
{
    json_t *object = write_fields(report);
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        const char *key = piece->attachment ? "attachments" : "comments";
        if (!json_object_get(object, key))
            json_object_set_new(object, key, json_array());
        json_array_append_new(json_object_get(object, key), piece_to_json(piece));
    }
    return object;
}

gboolean is_usual_main_branch(const char *name)
{
    return g_strv_contains((const char *const[]){"main", "master", "trunk", "develop", NULL}, name);
}

Piece *report_find_piece(const Report *report, const char *id)
{
    for (guint i = 0; i < report->pieces->len; i++)
        if (g_str_equal(((Piece *)report->pieces->pdata[i])->id, id))
            return report->pieces->pdata[i];
    return NULL;
}

void report_put_piece(Report *report, Piece *piece)
{
    guint place = report->pieces->len;
    Piece *previous = report_find_piece(report, piece->id);
    if (previous && g_ptr_array_find(report->pieces, previous, &place))
        g_ptr_array_remove_index(report->pieces, place);
    g_ptr_array_insert(report->pieces, (int)place, piece);
    g_ptr_array_sort(report->pieces, compare_ages);
}

void report_remove_private_pieces(Report *report)
{
    for (guint i = report->pieces->len; i-- > 0;)
        if (((Piece *)report->pieces->pdata[i])->private)
            g_ptr_array_remove_index(report->pieces, i);
    for (guint i = report->decisions->len; i-- > 0;)
        if (((Decision *)report->decisions->pdata[i])->private)
            g_ptr_array_remove_index(report->decisions, i);
}

static void add_distinct(GPtrArray *all, GHashTable *seen, const GPtrArray *signatures)
{
    for (guint i = 0; i < signatures->len; i++) {
        Signature *signature = signatures->pdata[i];
        if (g_hash_table_add(seen, signature->fingerprint))
            g_ptr_array_add(all, signature);
    }
}

GPtrArray *report_all_signatures(const Report *report)
{
    GPtrArray *all = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    add_distinct(all, seen, report->signatures);
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (!piece->bot)
            add_distinct(all, seen, piece->signatures);
    }
    return all;
}

const char *report_kind_name(ReportKind kind)
{
    return kinds[kind];
}

gboolean id_rename_project(char **id, const char *project, const char *to)
{
    if (!*id || !g_str_has_prefix(*id, project) || (*id)[strlen(project)] != '#')
        return FALSE;
    g_autofree char *old = *id;
    *id = g_strconcat(to, old + strlen(project), NULL);
    return TRUE;
}
