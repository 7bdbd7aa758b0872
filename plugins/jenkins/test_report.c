/* For a case that has no output of its own, Jenkins gives its suite's. A report with all output
 * would thus grow by output times cases. So the report is read without it, and the output of each
 * suite and case that failed is then asked for by its place. */
#include "test_report.h"

#include "junit.h"

#define SUITES_FIELD "suites[name,cases[className,name,status,errorDetails,errorStackTrace]]"

enum { MAX_FAILED_TESTS = 500, MAX_OUTPUT_REQUESTS = 200, MAX_OUTPUT_BYTES = 32 << 20 };

typedef struct {
    Reading *reading;
    char *url;
    AnswerHandler done;
    void *context;
    json_t *report;
    /* With their failed cases alone. Each suite and case has its `place`, and a suite of an
     * aggregated report has the place of its `child`. */
    json_t *suites;
    int failed_tests;
    int output_requests;
    size_t output_bytes;
    GBytes *xml;
} TestReport;

typedef struct {
    TestReport *tests;
    json_t *suite;
    json_t *test; /* NULL for the suite's own output */
} Output;

static void test_report_free(void *pointer)
{
    TestReport *tests = pointer;
    g_free(tests->url);
    json_decref(tests->report);
    json_decref(tests->suites);
    g_clear_pointer(&tests->xml, g_bytes_unref);
    g_free(tests);
}

static const json_t *first_of(const json_t *object, const char *list)
{
    return json_array_get(json_object_get(object, list), 0);
}

static void keep_stream(const Output *output, const json_t *found, const char *stream)
{
    json_t *text = json_object_get(found, stream);
    if (!output->test)
        json_object_set(output->suite, stream, text);
    else if (!json_equal(text, json_object_get(output->suite, stream)))
        json_object_set(output->test, stream, text);
}

static void output_arrived(void *context, Answer *answer)
{
    const Output *output = context;
    if (!reading_accepts(output->tests->reading, answer)) {
        output->tests->output_requests = MAX_OUTPUT_REQUESTS;
        return;
    }
    output->tests->output_bytes += answer->response->body_length;
    const json_t *child = first_of(answer->json, "childReports");
    const json_t *suite =
        first_of(child ? json_object_get(child, "result") : answer->json, "suites");
    const json_t *found = output->test ? first_of(suite, "cases") : suite;
    if (!g_str_equal(text_at(found, "name"),
                     text_at(output->test ? output->test : output->suite, "name")))
        return;
    keep_stream(output, found, "stdout");
    keep_stream(output, found, "stderr");
}

/* Makes `tree` the fields of the one item at `place` of a list. */
static void narrow(GString *tree, const char *list, gint64 place)
{
    g_string_prepend(g_string_prepend_c(tree, '['), list);
    g_string_append_printf(tree, "]{%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "}", place, place + 1);
}

static void request_output(void *pointer)
{
    Output *output = pointer;
    TestReport *tests = output->tests;
    if (tests->output_requests++ >= MAX_OUTPUT_REQUESTS || tests->output_bytes > MAX_OUTPUT_BYTES ||
        tests->reading->trouble.problem)
        return;
    g_autoptr(GString) tree = g_string_new("name,stdout,stderr");
    if (output->test)
        narrow(tree, "cases", number_at(output->test, "place"));
    narrow(tree, "suites", number_at(output->suite, "place"));
    if (json_object_get(output->suite, "child")) {
        g_string_append_c(g_string_prepend(tree, "result["), ']');
        narrow(tree, "childReports", number_at(output->suite, "child"));
    }
    jenkins_get(tests->reading->flow, tests->url, tree->str, output_arrived, output);
}

static void then_output(TestReport *tests, json_t *suite, json_t *test)
{
    Output *output = g_new(Output, 1);
    *output = (Output){tests, suite, test};
    flow_then_with(tests->reading->flow, request_output, output, g_free);
}

static void write_xml(void *pointer)
{
    TestReport *tests = pointer;
    tests->xml = junit_from_suites(tests->suites);
}

static void extract_xml(void *pointer)
{
    TestReport *tests = pointer;
    read_log(tests->reading->flow, tests->url, tests->xml, tests->done, tests->context);
}

static void extract_failures(void *pointer)
{
    TestReport *tests = pointer;
    flow_work(tests->reading->flow, write_xml, extract_xml, tests);
}

/* The suites come first: where a JVM dies, its last words are its suite's. */
static void read_outputs(void *pointer)
{
    TestReport *tests = pointer;
    for (size_t i = 0; i < json_array_size(tests->suites); i++)
        then_output(tests, json_array_get(tests->suites, i), NULL);
    for (size_t i = 0; i < json_array_size(tests->suites); i++) {
        json_t *suite = json_array_get(tests->suites, i);
        const json_t *cases = json_object_get(suite, "cases");
        for (size_t j = 0; j < json_array_size(cases); j++)
            then_output(tests, suite, json_array_get(cases, j));
    }
    if (tests->failed_tests)
        reading_then(tests->reading, extract_failures, tests);
}

static json_t *failed_cases(TestReport *tests, const json_t *cases)
{
    json_t *failed = json_array();
    for (size_t i = 0; i < json_array_size(cases) && tests->failed_tests < MAX_FAILED_TESTS; i++) {
        json_t *test = json_array_get(cases, i);
        const char *status = text_at(test, "status");
        if (!g_str_equal(status, "FAILED") && !g_str_equal(status, "REGRESSION"))
            continue;
        set_number(test, "place", (gint64)i);
        json_array_append(failed, test);
        tests->failed_tests++;
    }
    return failed;
}

/* `child` is -1 for the report's own suites. */
static void pick_suites(TestReport *tests, const json_t *result, gint64 child)
{
    const json_t *suites = json_object_get(result, "suites");
    for (size_t i = 0; i < json_array_size(suites); i++) {
        json_t *suite = json_array_get(suites, i);
        json_auto_t *failed = failed_cases(tests, json_object_get(suite, "cases"));
        if (!json_array_size(failed))
            continue;
        json_object_set(suite, "cases", failed);
        set_number(suite, "place", (gint64)i);
        if (child >= 0)
            set_number(suite, "child", child);
        json_array_append(tests->suites, suite);
    }
}

static void pick_failures(void *pointer)
{
    TestReport *tests = pointer;
    pick_suites(tests, tests->report, -1);
    const json_t *children = json_object_get(tests->report, "childReports");
    for (size_t i = 0; i < json_array_size(children); i++)
        pick_suites(tests, json_object_get(json_array_get(children, i), "result"), (gint64)i);
    g_clear_pointer(&tests->report, json_decref);
}

static void report_arrived(void *context, Answer *answer)
{
    TestReport *tests = context;
    Flow *flow = tests->reading->flow;
    if (answer->outcome == CM_GONE) {
        site_log(flow->core.site, CM_LOG_INFO, "%s: there is no test report", answer->address);
    } else if (reading_accepts(tests->reading, answer)) {
        tests->report = g_steal_pointer(&answer->json);
        flow_work(flow, pick_failures, read_outputs, tests);
    }
}

static void request_report(void *pointer)
{
    TestReport *tests = pointer;
    jenkins_get(tests->reading->flow, tests->url,
                SUITES_FIELD ",childReports[result[" SUITES_FIELD "]]", report_arrived, tests);
}

void test_report_read(Reading *reading, const char *url, AnswerHandler done, void *context)
{
    TestReport *tests = g_new(TestReport, 1);
    *tests = (TestReport){.reading = reading,
                          .url = g_strdup(url),
                          .done = done,
                          .context = context,
                          .suites = json_array()};
    reading_then(reading, request_report, tests);
    flow_then_release(reading->flow, tests, test_report_free);
}
