#include "web/form.h"

#include <string.h>

/* Unlike g_uri_parse_params, this takes any bytes, as a log may hold. */
GBytes *form_bytes(const GString *form, const char *name)
{
    gsize name_length = strlen(name);
    for (const char *field = form->str; *field;) {
        gsize length = strcspn(field, "&");
        if (length > name_length + 1 && g_str_has_prefix(field, name) &&
            field[name_length] == '=') {
            g_autofree char *value = g_strndup(field + name_length + 1, length - name_length - 1);
            return g_uri_unescape_bytes(g_strdelimit(value, "+", ' '), -1, NULL, NULL);
        }
        field += length + (field[length] == '&');
    }
    return NULL;
}

char *form_text(const GString *form, const char *name)
{
    g_autoptr(GBytes) bytes = form_bytes(form, name);
    return bytes ? g_utf8_make_valid(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes))
                 : NULL;
}
