/* A snapshot is a header, then each of the matcher's arrays after its length. */
#include <string.h>

#include "match/suggestions/project_rules.h"
#include "model/error.h"

/* Raised when the state's layout or meaning changes. */
enum { SNAPSHOT_VERSION = 9 };

typedef struct {
    guint32 version;
    guint32 fact_version;
    guint32 record_sizes;
    char weights[68];
} Stamp;

typedef struct {
    SnapshotReader read;
    void *context;
    gsize left;
} Cursor;

static Stamp stamp_of(const Weights *weights)
{
    Stamp stamp = {SNAPSHOT_VERSION, FACT_VERSION,
                   hash_pair(sizeof(Record) << 16 | sizeof(Tracker), sizeof(HashedSignature)), ""};
    g_autofree char *checksum = weights_checksum(weights);
    g_strlcpy(stamp.weights, checksum, sizeof stamp.weights);
    return stamp;
}

GPtrArray *matcher_save(Matcher *matcher)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Stamp stamp = stamp_of(matcher->weights);
    g_ptr_array_add(parts, g_bytes_new(&stamp, sizeof stamp));
    g_ptr_array_add(parts, g_bytes_new(&matcher->totals, sizeof matcher->totals));
    g_autoptr(GPtrArray) arrays = matcher_arrays(matcher);
    for (guint i = 0; i < arrays->len; i++) {
        const Array *array = arrays->pdata[i];
        g_ptr_array_add(parts, g_bytes_new(&array->len, sizeof array->len));
        g_ptr_array_add(parts, g_bytes_new_static(array->data, array_bytes(array)));
    }
    return parts;
}

static gboolean take_into(Cursor *cursor, void *destination, gsize length)
{
    if (length > cursor->left)
        return FALSE;
    cursor->left -= length;
    return cursor->read(destination, length, cursor->context);
}

static gboolean read_state(Matcher *matcher, Cursor *cursor)
{
    if (!take_into(cursor, &matcher->totals, sizeof matcher->totals))
        return FALSE;
    g_autoptr(GPtrArray) arrays = matcher_arrays(matcher);
    for (guint i = 0; i < arrays->len; i++) {
        Array *array = arrays->pdata[i];
        guint length = 0;
        if (!take_into(cursor, &length, sizeof length) || !length)
            return FALSE;
        gsize bytes = (gsize)length * array->element_size;
        if (bytes > cursor->left || !take_into(cursor, array_resize(array, length)->data, bytes))
            return FALSE;
    }
    return cursor->left == 0;
}

Matcher *matcher_load(Weights *weights, gsize size, SnapshotReader read, void *context,
                      GError **error)
{
    Cursor cursor = {read, context, size};
    Stamp expected = stamp_of(weights);
    Stamp stamp;
    if (!take_into(&cursor, &stamp, sizeof stamp) || memcmp(&stamp, &expected, sizeof stamp) != 0) {
        fail(error, ERROR_INPUT, "another version or other weights wrote it");
        return NULL;
    }
    g_autoptr(Matcher) matcher = matcher_new(weights);
    if (!read_state(matcher, &cursor)) {
        fail(error, ERROR_INPUT, "it is damaged");
        return NULL;
    }
    for (guint32 tracker = 1; tracker < matcher->trackers.records->len; tracker++)
        project_rules_refresh(matcher, tracker);
    return g_steal_pointer(&matcher);
}
