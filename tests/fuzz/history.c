/* Any bytes as a history file give reports or an error that names the file, and a report that is
 * written out reads back the same. */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "match/remarks/statements.h"
#include "model/text.h"
#include "store/history_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const Report *report)
{
    json_auto_t *written = report_to_json(report);
    g_autofree char *line = json_to_line(written);
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) again = report_from_line(line, strlen(line), &error);
    g_assert_no_error(error);
    json_auto_t *rewritten = report_to_json(again);
    g_autofree char *second_line = json_to_line(rewritten);
    g_assert_cmpstr(line, ==, second_line);
}

static void check_statements(const Report *report)
{
    g_autoptr(GPtrArray) references = references_in_text(report, report->body);
    for (guint i = 0; i < references->len; i++)
        g_assert_true(g_utf8_validate(references->pdata[i], -1, NULL));
    g_autoptr(GPtrArray) statements = statements_of_report(report);
    for (guint i = 0; i < statements->len; i++)
        g_assert_cmpstr(((Statement *)statements->pdata[i])->target, !=, report->id);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("history", 0);
    ssize_t written = write(descriptor, data, size);
    g_assert_cmpint(written, ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;
    g_autoptr(HistoryFile) file = history_file_open(path, &error);
    close(descriptor);
    g_assert_no_error(error);
    for (Report *report; (report = history_file_next(file, &error)); report_unref(report)) {
        check_round_trip(report);
        check_statements(report);
    }
    g_assert_true(!error || g_str_has_prefix(error->message, path));
    return 0;
}
