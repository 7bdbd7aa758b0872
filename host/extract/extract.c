#include "extract/extract.h"

#include <string.h>

#include "extract/lines.h"
#include "extract/scan.h"
#include "model/text.h"

/* `texts` are paragraphs of one text; any may be NULL. */
static void extract_texts(const Rules *rules, const KnownIssues *known, const char *id,
                          const char *const texts[2], LogFacts facts, GPtrArray *signatures,
                          GPtrArray *claims)
{
    /* A block's own pattern is no occurrence of the failure. */
    gboolean block = texts[1] && known_issue_block_present(texts[1]);
    Scan *scan = scan_new(rules, block ? NULL : known, id ? id : "the text", &facts);
    int title_lines = 2;
    for (const char *at = texts[0]; at && (at = strchr(at, '\n')); at++)
        title_lines++;
    scan_skip_lines(scan, title_lines);
    for (int i = 0; i < 2; i++) {
        if (texts[i])
            scan_feed(scan, texts[i], strlen(texts[i]));
        /* A failed build's title is no part of its log. */
        const char *gap = facts.failed && i == 0 ? "\n" EXCERPT_BREAK "\n" : "\n\n";
        scan_feed(scan, gap, strlen(gap));
    }
    g_autoptr(Findings) findings = scan_finish(scan);
    for (guint i = 0; known && i < findings->problems->len; i++)
        g_warning("%s", (char *)findings->problems->pdata[i]);
    for (guint i = signatures->len; i-- > 0;)
        if (!((Signature *)signatures->pdata[i])->own)
            g_ptr_array_remove_index(signatures, i);
    g_ptr_array_extend_and_steal(signatures, findings->signatures);
    findings->signatures = signatures_new();
    g_ptr_array_set_size(claims, 0);
    for (guint i = 0; i < findings->claims->len; i++)
        names_add(claims, findings->claims->pdata[i]);
}

static LogFacts facts_of_text(const Report *report, gboolean may_be_log)
{
    gboolean log = may_be_log && report && report->kind == REPORT_BUILD;
    return (LogFacts){.failed = log && report->result != RESULT_PASSED, .pasted = !log};
}

void extract_head(const Rules *rules, const KnownIssues *known, Report *report)
{
    const char *texts[] = {report->title, report->evidence ? report->evidence : report->body};
    if (report->kind != REPORT_CHANGE)
        extract_texts(rules, known, report->id, texts, facts_of_text(report, TRUE),
                      report->signatures, report->claims);
}

void extract_piece_of(const Rules *rules, const KnownIssues *known, const Report *report,
                      Piece *piece)
{
    const char *texts[] = {NULL, piece->evidence ? piece->evidence : piece->body};
    extract_texts(rules, known, piece->id, texts, facts_of_text(report, piece->attachment),
                  piece->signatures, piece->claims);
}

void extract_report(const Rules *rules, const KnownIssues *known, Report *report)
{
    extract_head(rules, known, report);
    for (guint i = 0; i < report->pieces->len; i++)
        extract_piece_of(rules, known, report, report->pieces->pdata[i]);
}

static gboolean says(const Report *report, Pattern *pattern)
{
    return pattern_find(pattern, report->title, NULL) ||
           pattern_find(pattern, report->evidence ? report->evidence : report->body, NULL);
}

const char *missing_crash_file(const Report *report)
{
    PATTERN(crashed, "(?i)\\b(?:J?VM|java|JDK|JRE|hotspot|openj9)\\b[^.\\n]{0,40}\\b(?:crash|"
                     "segfault|core dump|SIG(?:SEGV|BUS|ILL))"
                     "|\\b(?:crash|segfault)\\w* (?:in |of )?(?:the )?J?VM\\b|fatal error has been "
                     "detected by the Java|\\bvmState=");
    PATTERN(openj9, "(?i)openj9|semeru|\\bJ9\\b|javacore|vmState=|JVMDUMP");
    PATTERN(other_runtime, "(?i)\\b(?:mono|xamarin|android|dalvik|dotnet|coreclr)\\b");
    if (report->kind != REPORT_ISSUE || !says(report, &crashed) || says(report, &other_runtime))
        return NULL;
    g_autoptr(GPtrArray) signatures = report_all_signatures(report);
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        if (!g_str_equal(signature->format, "prose") && (signature->frames->len || signature->file))
            return NULL;
    }
    return says(report, &openj9) || pattern_find(&openj9, report->project, NULL)
               ? "javacore*.txt"
               : "hs_err_pid*.log";
}
