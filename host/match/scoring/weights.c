/* The weights file. Each number in it is a whole count of ten-thousandths. */
#include <math.h>

#include "match/scoring/network.h"
#include "model/error.h"

enum { WEIGHTS_FORMAT = 1, PARTS_OF_ONE = 10000 };

Weights *weights_new(void)
{
    return g_atomic_rc_box_new0(Weights);
}

Weights *weights_ref(Weights *weights)
{
    return g_atomic_rc_box_acquire(weights);
}

void weights_unref(Weights *weights)
{
    if (weights)
        g_atomic_rc_box_release(weights);
}

char *weights_checksum(const Weights *weights)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const float *values = (const float *)weights->networks;
    for (gsize i = 0; i < TASKS * sizeof(Network) / sizeof *values; i++) {
        gint32 parts = GINT32_TO_LE((gint32)lrint((double)values[i] * PARTS_OF_ONE));
        g_checksum_update(checksum, (const guchar *)&parts, sizeof parts);
    }
    return g_strdup(g_checksum_get_string(checksum));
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

static gboolean read_network(Network *network, Task task, const json_t *rows, GError **error)
{
    guint count = 0;
    const Feature *features = task_features(task, &count);
    for (guint i = 0; i < count; i++)
        if (!read_row(rows, features[i].name, &network->linear[i], network->hidden[i], error))
            return FALSE;
    float unused = 0;
    return read_row(rows, "bias", &network->offset, network->bias, error) &&
           read_row(rows, "output", &unused, network->output, error);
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
    g_autofree char *checksum = weights_checksum(weights);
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
