#include "backlog/twins.h"

#include "backlog/resemblance.h"
#include "engine/ask.h"
#include "model/text.h"
#include "store/backlog.h"

/* A person looks at each pair, so less is needed than for a comment. */
#define LEAST_PROBABILITY 0.15
/* Below this forecast, a match is not weighed. */
#define LEAST_LINK 0.05
#define SAME_TITLE 0.8

static double probability_of(const json_t *twins)
{
    return json_number_value(json_object_get(twins, "probability"));
}

static int compare_surest_first(const void *first, const void *second)
{
    double one = probability_of(*(json_t *const *)first);
    double other = probability_of(*(json_t *const *)second);
    return (one < other) - (one > other);
}

/* NULL unless they are worth a look. */
static json_t *twins_to_json(const Report *earlier, const Report *later, const Match *match)
{
    Resemblance evidence = resemblance_of(earlier, later, match);
    double probability = resemblance_weigh(evidence);
    gboolean sure = match->same_failure || match->verdict == VERDICT_DUPLICATE;
    if (!sure && probability < LEAST_PROBABILITY &&
        !(match->verdict && evidence.title_overlap >= SAME_TITLE))
        return NULL;
    json_t *reasons = json_array();
    for (guint i = 0; i < match->reasons->len; i++)
        json_array_append_new(reasons, text_to_json(match->reasons->pdata[i]));
    return json_pack("{s[oo] s[oo] sf sb so so}", "ids", text_to_json(earlier->id),
                     text_to_json(later->id), "projects", text_to_json(earlier->project),
                     text_to_json(later->project), "probability", probability, "sure", sure,
                     "evidence", resemblance_to_json(evidence), "reasons", reasons);
}

static void add_twins(Engine *engine, const char *id, GHashTable *open, GPtrArray *found)
{
    Store *store = engine_store(engine);
    g_autoptr(Report) report = store_report(store, id, AUDIENCE_PRIVATE);
    g_autoptr(Triage) triage = report ? ask_for_matches(engine, report) : NULL;
    for (guint i = 0; triage && i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        gboolean likely = match->verdict || match->link_probability >= LEAST_LINK;
        g_autoptr(Report) earlier =
            likely && g_hash_table_contains(open, match->id) ? store_head(store, match->id) : NULL;
        json_t *twins = earlier ? twins_to_json(earlier, report, match) : NULL;
        if (twins)
            g_ptr_array_add(found, twins);
    }
}

json_t *twins_find(Engine *engine, const char *project, Progress progress, GError **error)
{
    Step step;
    while ((step = engine_step(engine, FALSE, error)) == STEP_INDEXING)
        if (!progress_tell(progress, 0, 1))
            return NULL;
    if (step == STEP_FAILED)
        return NULL;
    g_autoptr(GPtrArray) ids = backlog_open_issues(engine_store(engine), project);
    g_autoptr(GHashTable) open = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < ids->len; i++)
        g_hash_table_add(open, ids->pdata[i]);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (guint i = 0; i < ids->len; i++) {
        add_twins(engine, ids->pdata[i], open, found);
        if (!progress_tell(progress, i + 1, ids->len))
            return NULL;
    }
    g_ptr_array_sort(found, compare_surest_first);
    json_auto_t *list = json_array();
    for (guint i = 0; i < found->len; i++)
        json_array_append(list, found->pdata[i]);
    return store_check(engine_store(engine), error) ? json_incref(list) : NULL;
}
