#include "web/pages/pages.h"

#include "model/error.h"
#include "model/text.h"
#include "store/failures.h"
#include "web/form.h"
#include "web/pages/failure_list.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"
#include "web/question.h"
#include "web/search/failure_words.h"
#include "web/search/named_reports.h"
#include "web/search/titles.h"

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
    return json_pack("{so so sb so}", "typed", part_text(kept ? report->body : NULL), "project",
                     part_text(report->project), "private", report->private, "signatures",
                     signatures_to_json(report->signatures));
}

/* The matcher knows a failure that has drifted. Without it, only a fingerprint tells. */
static json_t *failures_seen(const Visit *visit, const json_t *json, Period period)
{
    const json_t *triage = json_object_get(json, "triage");
    const json_t *list = json_is_object(triage)
                             ? json_object_get(triage, "failures")
                             : json_object_get(json_object_get(json, "paste"), "signatures");
    json_t *seen = json_array();
    g_autoptr(GPtrArray) listed = names_new();
    for (size_t i = 0; i < MIN(json_array_size(list), FAILURES_PER_PAGE); i++) {
        const json_t *each = json_array_get(list, i);
        g_autofree char *id = text_from_json(json_object_get(each, "id"));
        g_autoptr(Failure) failure = store_failure(visit->store, AUDIENCE_PRIVATE, id);
        if (!failure) {
            g_free(id);
            id = store_failure_of_fingerprint(
                visit->store, AUDIENCE_PRIVATE,
                json_string_value(json_object_get(each, "fingerprint")));
            failure = store_failure(visit->store, AUDIENCE_PRIVATE, id);
        }
        if (failure && !names_contain(listed, failure->id)) {
            names_add(listed, failure->id);
            json_array_append_new(seen, failure_entry(visit, failure, period));
        }
    }
    return seen;
}

static void add_paste(json_t *json, const Visit *visit, Period period, GError **error)
{
    Report *report = pasted_report(visit->exchange->body, error);
    if (!report)
        return;
    extract(visit, report);
    json_object_set_new(json, "paste", paste_to_json(visit, report));
    add_answer(json, visit, question_ask(visit->engine_thread, report),
               visit->wants_json ? WAIT_FOR_EVER : WAIT_UNLESS_REBUILDING, error);
    json_object_set_new(json, "failures", failures_seen(visit, json, period));
}

/* `reports` has those that the query names or is the title of, and `titles` has the rest. */
static void add_reports(json_t *json, const Visit *visit, TitleSearch *titles, Paging paging,
                        GError **error)
{
    Store *store = visit->store;
    g_autoptr(GPtrArray) named =
        reports_named_by(store, search_query_line(titles->query), titles->project);
    title_search_finish(titles, error);
    g_autoptr(GPtrArray) whole = titles->whole;
    g_autoptr(GPtrArray) others = titles->others;
    for (guint i = 0; i < whole->len; i++)
        names_add(named, whole->pdata[i]);
    json_object_update_new(json, json_pack("{so so so}", "reports", part_headings(store, named),
                                           "titles", part_headings(store, others), "title_pages",
                                           paging_to_json(paging, titles->other_count)));
}

static void add_failures(json_t *json, const Visit *visit, const SearchQuery *query, GError **error)
{
    g_auto(FoundWords) found = find_words(visit->store, query, visit_parameter(visit, "project"));
    json_object_update_new(json, failure_list(visit, &found, FAILURES_PER_PAGE, error));
    json_object_update_new(json, json_pack("{sb si}", "loosely", found.loosely, "text_limit",
                                           found.text_left ? MOST_TEXTS_READ : 0));
}

static void add_results(json_t *json, const Visit *visit, const char *line, GError **error)
{
    Paging paging;
    if (!paging_read(&paging, visit, "title_page", TITLES_PER_PAGE, error))
        return;
    Report *report = report_of_text(line, line, visit_parameter(visit, "project"));
    extract(visit, report);
    g_autoptr(SearchQuery) query = search_query_new(line, report->signatures);
    Question *question = question_ask(visit->engine_thread, report);
    json_object_set_new(json, "q", text_to_json(line));
    TitleSearch titles = {.query = query,
                          .project = visit_parameter(visit, "project"),
                          .offset = paging_offset(paging),
                          .most = paging.size};
    title_search_start(&titles, visit->store);
    add_failures(json, visit, query, error);
    add_reports(json, visit, &titles, paging, *error ? NULL : error);
    add_answer(json, visit, question, WAIT_BRIEFLY, *error ? NULL : error);
}

json_t *page_search(const Visit *visit, GError **error)
{
    static const char *const parameters[] = {"q", "project", NULL};
    Period period;
    if (!period_read(&period, visit, period_newest_report(visit), error))
        return NULL;
    json_t *json =
        json_pack("{sn s[] s[] so so so sn sn sn sb}", "q", "reports", "failures", "filter",
                  visit_filter(visit, parameters), "projects", part_projects(visit->store),
                  "period", period_to_json(period), "project", "triage", "comment", "more", FALSE);
    g_autofree char *line = text_one_line(visit_parameter(visit, "q"), MAX_QUERY_CHARACTERS);
    if (g_str_equal(visit->exchange->method, "POST"))
        add_paste(json, visit, period, error);
    else if (*line)
        add_results(json, visit, line, error);
    return json;
}
