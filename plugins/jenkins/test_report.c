#include "test_report.h"

#include "common/events.h"

enum { MAX_FAILED_TESTS = 500 };

typedef struct {
    GString *xml;
    int count;
} Failures;

char *test_report_tree(gboolean with_output)
{
    const char *output = with_output ? "stdout,stderr," : "";
    g_autofree char *suites = g_strdup_printf(
        "suites[%scases[%sclassName,name,status,errorDetails,errorStackTrace]]", output, output);
    return g_strdup_printf("%s,childReports[result[%s]]", suites, suites);
}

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

static void append_suite(Failures *failures, const json_t *suite)
{
    const json_t *tests = json_object_get(suite, "cases");
    int before = failures->count;
    for (size_t i = 0; i < json_array_size(tests) && failures->count < MAX_FAILED_TESTS; i++) {
        const char *status = find_text(json_array_get(tests, i), "status");
        if (g_strcmp0(status, "FAILED") != 0 && g_strcmp0(status, "REGRESSION") != 0)
            continue;
        if (failures->count++ == before)
            g_string_append(failures->xml, "<testsuite>\n");
        append_case(failures->xml, json_array_get(tests, i));
    }
    if (failures->count > before) {
        append_output(failures->xml, suite);
        g_string_append(failures->xml, "</testsuite>\n");
    }
}

static void append_suites(Failures *failures, const json_t *result)
{
    const json_t *suites = json_object_get(result, "suites");
    for (size_t i = 0; i < json_array_size(suites); i++)
        append_suite(failures, json_array_get(suites, i));
}

GBytes *test_report_failures(const json_t *report)
{
    g_autoptr(GString) xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    Failures failures = {xml, 0};
    append_suites(&failures, report);
    const json_t *children = json_object_get(report, "childReports");
    for (size_t i = 0; i < json_array_size(children); i++)
        append_suites(&failures, json_object_get(json_array_get(children, i), "result"));
    if (!failures.count)
        return NULL;
    g_string_append(xml, "</testsuites>\n");
    return g_string_free_to_bytes(g_steal_pointer(&xml));
}
