#include "junit.h"

/* XML has no way to write most control characters. A colour code goes whole. */
static void append_escaped(GString *xml, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_string(value))
        return;
    g_autoptr(GRegex) unwritable =
        g_regex_new("\\e\\[[\\d;]*m|[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f]|\\xef\\xbf[\\xbe\\xbf]",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(
        unwritable, json_string_value(value), (gssize)json_string_length(value), 0, "", 0, NULL);
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    g_string_append(xml, escaped);
}

static void append_output(GString *xml, const json_t *owner)
{
    append_escaped(g_string_append(xml, "<system-out>"), owner, "stdout");
    append_escaped(g_string_append(xml, "</system-out>\n<system-err>"), owner, "stderr");
    g_string_append(xml, "</system-err>\n");
}

static void append_case(GString *xml, const json_t *test)
{
    append_escaped(g_string_append(xml, "<testcase classname=\""), test, "className");
    append_escaped(g_string_append(xml, "\" name=\""), test, "name");
    append_escaped(g_string_append(xml, "\">\n<failure message=\""), test, "errorDetails");
    append_escaped(g_string_append(xml, "\">"), test, "errorStackTrace");
    append_output(g_string_append(xml, "</failure>\n"), test);
    g_string_append(xml, "</testcase>\n");
}

GBytes *junit_from_suites(const json_t *suites)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (size_t i = 0; i < json_array_size(suites); i++) {
        const json_t *tests = json_object_get(json_array_get(suites, i), "cases");
        g_string_append(xml, "<testsuite>\n");
        for (size_t j = 0; j < json_array_size(tests); j++)
            append_case(xml, json_array_get(tests, j));
        append_output(xml, json_array_get(suites, i));
        g_string_append(xml, "</testsuite>\n");
    }
    return g_string_free_to_bytes(g_string_append(xml, "</testsuites>\n"));
}
