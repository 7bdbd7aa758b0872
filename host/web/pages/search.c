#include "web/pages/pages.h"

#include "model/error.h"
#include "model/text.h"
#include "store/inbox.h"
#include "store/search.h"
#include "web/form.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"
#include "web/question.h"
#include "web/search/find.h"

enum {
    FAILURES_PER_PAGE = 10,
    TITLES_PER_PAGE = 10,
    MAX_QUERY_CHARACTERS = 1000,
    MAX_KEPT_PASTE_BYTES = 256 << 10,
};

static void extract(const Visit *visit, Report *report)
{
    g_autoptr(Rules) rules = NULL;
    g_autoptr(KnownIssues) known = NULL;
    engine_extraction_tools(visit->engine, &rules, &known);
    extract_head(rules, known, report);
}

static void add_answer(json_t *json, const Visit *visit, Question *question, Patience patience,
                       GError **error)
{
    g_autoptr(Answer) answer = question_wait(question, patience, error);
    json_object_set_new(json, "matcher_busy", json_boolean(!answer));
    if (answer)
        json_object_update_new(json, json_pack("{so so so}", "project",
                                               part_text(answer->report->project), "triage",
                                               part_triage(visit, answer->triage), "comment",
                                               part_text(answer->comment)));
    json_t *components = json_object_get(json_object_get(json, "triage"), "components");
    json_object_set(json, "area",
                    json_array_size(components) ? json_array_get(components, 0) : json_null());
}

static Report *pasted_report(const GString *form, GError **error)
{
    g_autoptr(GBytes) text = form_bytes(form, "text");
    g_autofree char *project = form_text(form, "project");
    g_autofree char *private = form_text(form, "private");
    if (!text) {
        fail(error, ERROR_INPUT, "\"text\" is needed, as a URL-encoded form field");
        return NULL;
    }
    Report *report =
        report_of_bytes(g_bytes_get_data(text, NULL), g_bytes_get_size(text), project, error);
    if (!report)
        return NULL;
    report->private = g_strcmp0(private, "true") == 0;
    /* A log has no title, and its first line may be the start of a trace. */
    char *whole = g_strconcat(report->title, "\n", report->body, NULL);
    g_free(report->body);
    report->body = whole;
    return report;
}

/* What the form is filled with again. */
static json_t *paste_to_json(const Visit *visit, const Report *report)
{
    gboolean kept = !visit->wants_json && strlen(report->body) <= MAX_KEPT_PASTE_BYTES;
    return json_pack("{so so sb so}", "text", part_text(kept ? report->body : NULL), "project",
                     part_text(report->project), "private", report->private, "signatures",
                     signatures_to_json(report->signatures));
}

static void add_paste(json_t *json, const Visit *visit, GError **error)
{
    Report *report = pasted_report(visit->exchange->body, error);
    if (!report)
        return;
    extract(visit, report);
    g_autoptr(GPtrArray) fingerprints = names_new();
    for (guint i = 0; i < MIN(report->signatures->len, FAILURES_PER_PAGE); i++)
        names_add(fingerprints, ((Signature *)report->signatures->pdata[i])->fingerprint);
    json_object_set_new(json, "paste", paste_to_json(visit, report));
    json_object_set_new(json, "failures",
                        part_failures(visit->store, fingerprints, period_of(visit->store)));
    add_answer(json, visit, question_ask(visit->engine_thread, report),
               visit->wants_json ? WAIT_FOR_EVER : WAIT_UNLESS_REBUILDING, error);
}

/* `reports` has those that the query names or is the title of, and `titles` has the rest. */
static void add_reports(json_t *json, const Visit *visit, const char *line,
                        const SearchQuery *query, Paging paging)
{
    Store *store = visit->store;
    const char *project = visit_parameter(visit, "project");
    g_autoptr(GPtrArray) named = find_named_reports(store, line, project);
    FoundTitles found = find_titles(store, query, project);
    g_autoptr(GArray) keys = found.keys;
    guint whole = MIN(found.whole, TITLES_PER_PAGE);
    for (guint i = 0; i < whole; i++) {
        g_autofree char *id = search_report_id(store, g_array_index(keys, gint64, i));
        if (id)
            names_add(named, id);
    }
    g_autoptr(GPtrArray) titled = names_new();
    for (guint i = whole + paging_offset(paging); i < keys->len && titled->len < TITLES_PER_PAGE;
         i++)
        g_ptr_array_add(titled, search_report_id(store, g_array_index(keys, gint64, i)));
    json_object_update_new(json, json_pack("{so so so}", "reports", part_headings(store, named),
                                           "titles", part_headings(store, titled), "title_pages",
                                           paging_to_json(paging, keys->len - whole)));
}

static void add_failures(json_t *json, const Visit *visit, const SearchQuery *query, Paging paging)
{
    Store *store = visit->store;
    const char *project = visit_parameter(visit, "project");
    FoundWords found = find_words(store, query, project);
    g_autofree char *keys = found.keys;
    gint64 count = 0;
    g_autoptr(GPtrArray) page =
        search_failures(store, keys, project, paging_offset(paging), paging.size, &count);
    json_object_update_new(
        json,
        json_pack("{so so sI sb sb si}", "failures", part_failures(store, page, period_of(store)),
                  "pages", paging_to_json(paging, count), "count", (json_int_t)count, "more",
                  paging_offset(paging) + paging.size < count, "loosely", found.loosely,
                  "text_limit", found.text_left ? SEARCHED_REPORTS : 0));
}

static void add_results(json_t *json, const Visit *visit, const char *line, GError **error)
{
    Paging failures, titles;
    if (!paging_read(&failures, visit, "page", FAILURES_PER_PAGE, error) ||
        !paging_read(&titles, visit, "title_page", TITLES_PER_PAGE, error))
        return;
    Report *report = report_of_text(line, line, visit_parameter(visit, "project"));
    extract(visit, report);
    g_autoptr(SearchQuery) query = search_query_new(line, report->signatures);
    Question *question = question_ask(visit->engine_thread, report);
    json_object_set_new(json, "q", text_to_json(line));
    add_reports(json, visit, line, query, titles);
    add_failures(json, visit, query, failures);
    add_answer(json, visit, question, WAIT_BRIEFLY, error);
}

json_t *page_search(const Visit *visit, GError **error)
{
    static const char *const parameters[] = {"q", "project", NULL};
    json_t *json = json_pack(
        "{sn s[] s[] so so so sn sn sn sb}", "q", "reports", "failures", "filter",
        visit_filter(visit, parameters), "projects", part_projects(visit->store), "period",
        period_to_json(period_of(visit->store)), "project", "triage", "comment", "more", FALSE);
    g_autofree char *line = text_one_line(visit_parameter(visit, "q"), MAX_QUERY_CHARACTERS);
    if (g_str_equal(visit->exchange->method, "POST"))
        add_paste(json, visit, error);
    else if (*line)
        add_results(json, visit, line, error);
    return json;
}
