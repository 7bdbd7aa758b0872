#include "web/pages/pages.h"

#include "extract/clean.h"
#include "model/text.h"
#include "web/pages/asking.h"
#include "web/pages/failure_list.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"
#include "web/pages/paste.h"
#include "web/search/failure_words.h"
#include "web/search/named_reports.h"
#include "web/search/titles.h"

enum { FAILURES_PER_PAGE = 10, TITLES_PER_PAGE = 10, MAX_QUERY_CHARACTERS = 1000 };

/* `reports` has those that the query names or is the title of, and `titles` has the rest. */
static void add_reports(json_t *json, const Visit *visit, const SearchQuery *query, Paging paging)
{
    Store *store = visit->store;
    const char *project = visit_parameter(visit, "project");
    g_autoptr(GPtrArray) named = reports_named_by(store, search_query_line(query), project);
    g_auto(FoundTitles) titles =
        find_titles(store, query, project, paging_offset(paging), paging.size);
    for (guint i = 0; i < titles.whole->len; i++)
        names_add(named, titles.whole->pdata[i]);
    json_object_update_new(json,
                           json_pack("{so so so}", "reports", part_headings(store, named), "titles",
                                     part_headings(store, titles.others), "title_pages",
                                     paging_to_json(paging, titles.other_count)));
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
    asking_extract(visit, report);
    g_autoptr(SearchQuery) query = search_query_new(line, report->signatures);
    Question *question = question_ask(visit->engine_thread, report);
    json_object_set_new(json, "q", text_to_json(line));
    add_failures(json, visit, query, error);
    add_reports(json, visit, query, paging);
    asking_add_answer(json, visit, question, WAIT_BRIEFLY, *error ? NULL : error);
}

/* A line that is copied from a raw log may have its colours. */
static char *query_line(const Visit *visit)
{
    g_autofree char *typed = g_strdup(visit_parameter(visit, "q"));
    if (typed)
        typed[clean_for_triggers(typed, strlen(typed))] = '\0';
    return text_one_line(typed, MAX_QUERY_CHARACTERS);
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
    g_autofree char *line = query_line(visit);
    if (g_str_equal(visit->exchange->method, "POST"))
        paste_add_triage(json, visit, period, error);
    else if (*line)
        add_results(json, visit, line, error);
    return json;
}
