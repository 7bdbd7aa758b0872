/* The weights file. Each number in it is a whole count of ten-thousandths. */
#include <math.h>
#include <string.h>

#include "match/scoring/network.h"
#include "model/error.h"

/* The checksum reads each network as at least CHECKSUM_ROWS rows, padded with zeros. */
enum { WEIGHTS_FORMAT = 1, PARTS_OF_ONE = 10000, CHECKSUM_ROWS = 96 };

Weights *weights_new(void)
{
    Weights *weights = g_aligned_alloc0(1, sizeof *weights, _Alignof(Weights));
    g_atomic_ref_count_init(&weights->references);
    for (guint clue = 0; clue < CLUE_COUNT; clue++)
        weights->judge[clue] = clue_list[clue].expected;
    return weights;
}

Weights *weights_ref(Weights *weights)
{
    g_atomic_ref_count_inc(&weights->references);
    return weights;
}

void weights_unref(Weights *weights)
{
    if (weights && g_atomic_ref_count_dec(&weights->references))
        g_aligned_free(weights);
}

void weights_complete(Weights *weights, const Weights *shipped)
{
    if (weights->has_judge)
        return;
    memcpy(weights->judge, shipped->judge, sizeof weights->judge);
    weights->has_judge = shipped->has_judge;
}

static void add_to_checksum(GChecksum *checksum, const float *values, guint count)
{
    for (guint i = 0; i < count; i++) {
        gint32 parts = values ? GINT32_TO_LE((gint32)lrint((double)values[i] * PARTS_OF_ONE)) : 0;
        g_checksum_update(checksum, (const guchar *)&parts, sizeof parts);
    }
}

/* `rows` is the file's, whose features alone count, or NULL for all. */
static void add_network(GChecksum *checksum, const Network *network, Task task, const json_t *rows)
{
    guint count = 0;
    const Feature *features = task_features(task, &count);
    float linear[MAX_FEATURES] = {0};
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (rows && !json_object_get(rows, features[i].name))
            continue;
        add_to_checksum(checksum, network->hidden[i], HIDDEN_UNITS);
        linear[kept++] = network->linear[i];
    }
    guint padded = MAX(kept, CHECKSUM_ROWS);
    add_to_checksum(checksum, NULL, (padded - kept) * HIDDEN_UNITS);
    add_to_checksum(checksum, network->bias, HIDDEN_UNITS);
    add_to_checksum(checksum, network->output, HIDDEN_UNITS);
    add_to_checksum(checksum, linear, padded);
    add_to_checksum(checksum, &network->offset, 1);
}

static char *checksum_as_in(const Weights *weights, const json_t *file)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (Task task = 0; task < TASKS; task++)
        add_network(checksum, &weights->networks[task], task,
                    json_object_get(file, task_name(task)));
    for (guint clue = 0; weights->has_judge && clue < CLUE_COUNT; clue++)
        if (!file || json_object_get(json_object_get(file, JUDGE_TASK), clue_list[clue].name))
            add_to_checksum(checksum, &weights->judge[clue], 1);
    return g_strdup(g_checksum_get_string(checksum));
}

char *weights_checksum(const Weights *weights)
{
    return checksum_as_in(weights, NULL);
}

static void write_row(GString *text, const char *name, float first, const float *units)
{
    g_string_append_printf(text, "\n  \"%s\": [%ld", name, lrint((double)first * PARTS_OF_ONE));
    for (guint unit = 0; unit < HIDDEN_UNITS; unit++)
        g_string_append_printf(text, ",%ld", lrint((double)units[unit] * PARTS_OF_ONE));
    g_string_append_c(text, ']');
}

char *weights_to_text(const Weights *weights)
{
    g_autofree char *checksum = weights_checksum(weights);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\"format\": %d,\n \"checksum\": \"%s\"", WEIGHTS_FORMAT, checksum);
    for (guint clue = 0; weights->has_judge && clue < CLUE_COUNT; clue++)
        g_string_append_printf(text, "%s\n  \"%s\": %ld%s",
                               clue ? "," : ",\n \"" JUDGE_TASK "\": {", clue_list[clue].name,
                               lrint((double)weights->judge[clue] * PARTS_OF_ONE),
                               clue == CLUE_COUNT - 1 ? "}" : "");
    for (Task task = 0; task < TASKS; task++) {
        const Network *network = &weights->networks[task];
        guint count = 0;
        const Feature *features = task_features(task, &count);
        g_string_append_printf(text, ",\n \"%s\": {", task_name(task));
        for (guint i = 0; i < count; i++) {
            write_row(text, features[i].name, network->linear[i], network->hidden[i]);
            g_string_append_c(text, ',');
        }
        write_row(text, "bias", network->offset, network->bias);
        g_string_append_c(text, ',');
        write_row(text, "output", 0, network->output);
        g_string_append_c(text, '}');
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}

static gboolean read_row(const json_t *rows, const char *name, float *first, float *units,
                         GError **error)
{
    const json_t *row = json_object_get(rows, name);
    for (guint i = 0; i <= HIDDEN_UNITS; i++) {
        const json_t *parts = json_array_get(row, i);
        if (!json_is_integer(parts) || json_array_size(row) != HIDDEN_UNITS + 1)
            return fail(error, ERROR_INPUT, "\"%s\" must be a list of %d whole numbers", name,
                        HIDDEN_UNITS + 1);
        *(i ? &units[i - 1] : first) = (float)(json_number_value(parts) / PARTS_OF_ONE);
    }
    return TRUE;
}

/* A feature that is newer than the file weighs nothing, as it did when the file was fitted. */
static gboolean read_network(Network *network, Task task, const json_t *rows, GError **error)
{
    guint count = 0;
    const Feature *features = task_features(task, &count);
    for (guint i = 0; i < count; i++)
        if (json_object_get(rows, features[i].name) &&
            !read_row(rows, features[i].name, &network->linear[i], network->hidden[i], error))
            return FALSE;
    float unused = 0;
    return read_row(rows, "bias", &network->offset, network->bias, error) &&
           read_row(rows, "output", &unused, network->output, error);
}

static void read_judge(Weights *weights, const json_t *clues)
{
    weights->has_judge = clues != NULL;
    for (guint clue = 0; clues && clue < CLUE_COUNT; clue++)
        weights->judge[clue] =
            (float)(json_number_value(json_object_get(clues, clue_list[clue].name)) / PARTS_OF_ONE);
}

static gboolean read_weights(Weights *weights, GBytes *contents, GError **error)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(contents, &length);
    json_error_t syntax;
    json_auto_t *json = json_loadb(length ? bytes : "", length, 0, &syntax);
    if (!json)
        return fail(error, ERROR_INPUT, "line %d: %s", syntax.line, syntax.text);
    if (json_integer_value(json_object_get(json, "format")) != WEIGHTS_FORMAT)
        return fail(error, ERROR_INPUT, "\"format\" must be %d", WEIGHTS_FORMAT);
    for (Task task = 0; task < TASKS; task++) {
        const json_t *rows = json_object_get(json, task_name(task));
        if (!read_network(&weights->networks[task], task, rows, error)) {
            g_prefix_error(error, "in \"%s\", ", task_name(task));
            return FALSE;
        }
    }
    read_judge(weights, json_object_get(json, JUDGE_TASK));
    g_autofree char *checksum = checksum_as_in(weights, json);
    if (g_strcmp0(json_string_value(json_object_get(json, "checksum")), checksum) != 0)
        return fail(error, ERROR_INPUT, "the numbers do not match the checksum");
    return TRUE;
}

Weights *weights_parse(const char *name, GBytes *contents, GError **error)
{
    g_autoptr(Weights) weights = weights_new();
    if (read_weights(weights, contents, error))
        return g_steal_pointer(&weights);
    g_prefix_error(error, "%s: the weights file is damaged or from another version: ", name);
    return NULL;
}
