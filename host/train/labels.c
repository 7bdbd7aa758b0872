#include "train/labels.h"

#include "model/error.h"
#include "store/history_file.h"

static void pair_free(LabelledPair *pair)
{
    g_free(pair->earlier);
    g_array_unref(pair->evidence);
    g_free(pair);
}

Labels *labels_new(void)
{
    Labels *labels = g_new0(Labels, 1);
    labels->pairs = g_ptr_array_new_with_free_func((GDestroyNotify)pair_free);
    labels->by_later =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return labels;
}

void labels_free(Labels *labels)
{
    g_ptr_array_unref(labels->pairs);
    g_hash_table_unref(labels->by_later);
    g_free(labels);
}

static gboolean read_pair(Labels *labels, const GString *line)
{
    json_auto_t *json = json_loadb(line->str, line->len, 0, NULL);
    const char *later = NULL;
    const char *earlier = NULL;
    const char *label = NULL;
    if (json_unpack(json, "{s:s, s:s, s:s}", "new", &later, "old", &earlier, "label", &label) != 0)
        return FALSE;
    if (!g_str_equal(label, "same") && !g_str_equal(label, "different"))
        return g_str_equal(label, "unsure");
    LabelledPair *pair = g_new(LabelledPair, 1);
    *pair = (LabelledPair){.earlier = g_strdup(earlier),
                           .same = g_str_equal(label, "same"),
                           .evidence = g_array_new(FALSE, FALSE, sizeof(Evidence))};
    g_ptr_array_add(labels->pairs, pair);
    if (!g_hash_table_contains(labels->by_later, later))
        g_hash_table_insert(labels->by_later, g_strdup(later), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(labels->by_later, later), pair);
    return TRUE;
}

gboolean labels_read(Labels *labels, const char *path, GError **error)
{
    g_autoptr(HistoryFile) file = history_file_open(path, error);
    if (!file)
        return FALSE;
    GError *failure = NULL;
    guint number = 0;
    for (GString *next; (next = history_file_next_line(file, &number, &failure));) {
        g_autoptr(GString) line = next;
        if (!read_pair(labels, line))
            return fail(error, ERROR_INPUT,
                        "%s:%u: a pair needs the ids \"new\" and \"old\", and a \"label\" of "
                        "\"same\", \"different\" or \"unsure\"",
                        path, number);
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

void labels_preview(Matcher *matcher, const Fact *filed, void *pointer)
{
    const Labels *labels = pointer;
    const GPtrArray *pairs = g_hash_table_lookup(labels->by_later, filed->subject);
    for (guint i = 0; pairs && i < pairs->len; i++) {
        LabelledPair *pair = pairs->pdata[i];
        if (pair->found)
            continue;
        pair->found = matcher_list_evidence(matcher, filed, pair->earlier, pair->evidence);
        pair->history = labels->history;
    }
}

guint labels_found(const Labels *labels)
{
    guint count = 0;
    for (guint i = 0; i < labels->pairs->len; i++)
        count += ((const LabelledPair *)labels->pairs->pdata[i])->found;
    return count;
}
