#include "model/signature.h"

#include "model/error.h"
#include "model/fields.h"

const char *const failure_class_names[] = {"crash", "test", "build", "infrastructure", NULL};

static const Field fields[] = {
    FIELD(Signature, format, FIELD_TEXT),       CHOICE(Signature, class, failure_class_names),
    FIELD(Signature, kind, FIELD_TEXT),         FIELD(Signature, message, FIELD_TEXT),
    FIELD(Signature, file, FIELD_TEXT),         FIELD(Signature, line, FIELD_NUMBER),
    FIELD(Signature, frames, FIELD_NAMES),      FIELD(Signature, module, FIELD_TEXT),
    FIELD(Signature, subsystem, FIELD_TEXT),    FIELD(Signature, test, FIELD_TEXT),
    FIELD(Signature, platform, FIELD_TEXT),     FIELD(Signature, machine, FIELD_TEXT),
    FIELD(Signature, version, FIELD_TEXT),      FIELD(Signature, vm_version, FIELD_TEXT),
    FIELD(Signature, gc, FIELD_TEXT),           FIELD(Signature, vm_state, FIELD_TEXT),
    FIELD(Signature, vendor, FIELD_TEXT),       FIELD(Signature, os, FIELD_TEXT),
    FIELD(Signature, flags, FIELD_TEXT),        FIELD(Signature, memory, FIELD_TEXT),
    FIELD(Signature, memory_limit, FIELD_TEXT), FIELD(Signature, heap, FIELD_TEXT),
    FIELD(Signature, hint, FIELD_TEXT),         FIELD(Signature, commit_range, FIELD_TEXT),
    FIELD(Signature, references, FIELD_NAMES),  FIELD(Signature, summary, FIELD_TEXT),
    FIELD(Signature, fingerprint, FIELD_TEXT),  FIELD(Signature, log_line, FIELD_NUMBER),
    FIELD(Signature, repeats, FIELD_NUMBER),    FIELD(Signature, generic, FIELD_FLAG),
    FIELD(Signature, own, FIELD_FLAG),          {0},
};

Signature *signature_new(void)
{
    Signature *signature = g_new0(Signature, 1);
    fields_init(fields, signature);
    return signature;
}

Signature *signature_copy(const Signature *signature)
{
    Signature *copy = g_new0(Signature, 1);
    fields_copy(fields, copy, signature);
    return copy;
}

void signature_free(Signature *signature)
{
    if (signature)
        fields_clear(fields, signature);
    g_free(signature);
}

json_t *signature_to_json(const Signature *signature)
{
    return fields_write(fields, signature);
}

GPtrArray *signatures_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)signature_free);
}

void signatures_append_copies(GPtrArray *signatures, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        g_ptr_array_add(signatures, signature_copy(others->pdata[i]));
}

gboolean signatures_read(GPtrArray *signatures, const json_t *array, GError **error)
{
    if (!json_is_array(array) && !json_is_null(array))
        return fail(error, ERROR_INPUT, "\"signatures\" must be a list");
    g_ptr_array_set_size(signatures, 0);
    for (size_t i = 0; i < json_array_size(array); i++) {
        g_autoptr(Signature) signature = signature_new();
        if (!fields_read(fields, signature, json_array_get(array, i), error))
            return FALSE;
        if (!signature->format || !signature->fingerprint)
            return fail(error, ERROR_INPUT, "a signature needs \"format\" and \"fingerprint\"");
        g_ptr_array_add(signatures, g_steal_pointer(&signature));
    }
    return TRUE;
}

json_t *signatures_to_json(const GPtrArray *signatures)
{
    json_t *array = json_array();
    for (guint i = 0; i < signatures->len; i++)
        json_array_append_new(array, signature_to_json(signatures->pdata[i]));
    return array;
}
