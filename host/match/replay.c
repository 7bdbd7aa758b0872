#include "match/replay.h"

#include "match/failures/changes.h"
#include "match/state.h"

struct Replay {
    Matcher *matcher;
    Matcher *private_matcher; /* from the first private fact on */
    GSequence *future;        /* facts that are not known yet, by time and then by arrival */
    ReplayVisitor visit;
    void *context;
    ReplayPreview preview;
    GHashTable *failure_ids; /* of an export, by report */
};

static char *exported_id(GHashTable *failure_ids, const char *report, guint32 fingerprint,
                         const char *key)
{
    const json_t *list = g_hash_table_lookup(failure_ids, report);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *ids = json_array_get(list, i);
        if (fingerprint_hash(json_string_value(json_object_get(ids, "fingerprint"))) == fingerprint)
            return g_strdup(json_string_value(json_object_get(ids, key)));
    }
    return NULL;
}

static char *recall_id(const char *report, guint32 fingerprint, void *failure_ids)
{
    return exported_id(failure_ids, report, fingerprint, "failure");
}

static char *recall_private_id(const char *report, guint32 fingerprint, void *failure_ids)
{
    return exported_id(failure_ids, report, fingerprint, "private_failure");
}

/* Until now it would have learned just what the public one has. */
static Matcher *private_matcher(Replay *replay)
{
    if (!replay->private_matcher) {
        replay->private_matcher = matcher_copy(replay->matcher);
        matcher_recall_ids(replay->private_matcher, recall_private_id, replay->failure_ids);
    }
    return replay->private_matcher;
}

static void learn(Replay *replay, const Fact *fact)
{
    if (fact->private || replay->private_matcher)
        matcher_learn(private_matcher(replay), fact);
    if (!fact->private)
        matcher_learn(replay->matcher, fact);
}

Replay *replay_new(Weights *weights, const GPtrArray *projects, ReplayVisitor visit, void *context)
{
    Replay *replay = g_new(Replay, 1);
    *replay = (Replay){
        matcher_new(weights),
        NULL,
        g_sequence_new((GDestroyNotify)fact_free),
        visit,
        context,
        NULL,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_decref)};
    matcher_recall_ids(replay->matcher, recall_id, replay->failure_ids);
    for (guint i = 0; projects && i < projects->len; i++) {
        g_autoptr(Fact) fact = fact_of_project(projects->pdata[i]);
        learn(replay, fact);
    }
    return replay;
}

void replay_free(Replay *replay)
{
    matcher_free(replay->matcher);
    matcher_free(replay->private_matcher);
    g_sequence_free(replay->future);
    g_hash_table_unref(replay->failure_ids);
    g_free(replay);
}

Matcher *replay_matcher(Replay *replay)
{
    return replay->matcher;
}

void replay_only_learn(Replay *replay, ReplayPreview preview)
{
    replay->preview = preview;
}

/* GSequence puts a new item after its equals. */
static int compare_times(const void *first, const void *second, G_GNUC_UNUSED void *context)
{
    gint64 difference = ((const Fact *)first)->time - ((const Fact *)second)->time;
    return (difference > 0) - (difference < 0);
}

static void learn_until(Replay *replay, gint64 now)
{
    while (!g_sequence_is_empty(replay->future)) {
        GSequenceIter *first = g_sequence_get_begin_iter(replay->future);
        const Fact *fact = g_sequence_get(first);
        if (fact->time > now)
            return;
        learn(replay, fact);
        g_sequence_remove(first);
    }
}

static void learn_filing(Replay *replay, Report *report, const Fact *filed)
{
    Matcher *answering = filed->private ? private_matcher(replay) : replay->matcher;
    if (replay->preview) {
        replay->preview(answering, filed, replay->context);
        learn(replay, filed);
        return;
    }
    if (replay->private_matcher) {
        matcher_observe(replay->private_matcher, filed->private ? replay->matcher->observe : NULL,
                        replay->matcher->observer);
        if (!filed->private)
            triage_free(matcher_rehearse(replay->private_matcher, filed));
    }
    g_autoptr(Triage) triage = matcher_rehearse(answering, filed);
    if (triage) {
        matcher_explain(answering, triage, report, report->created_at, NULL, NULL);
        replay->visit(report, triage, replay->context);
    }
}

void replay_add_facts(Replay *replay, Report *report, GPtrArray *facts)
{
    learn_until(replay, report->created_at);
    if (report->failure_ids)
        g_hash_table_insert(replay->failure_ids, g_strdup(report->id),
                            json_incref(report->failure_ids));
    learn_filing(replay, report, facts->pdata[0]);
    for (guint i = 1; i < facts->len; i++)
        g_sequence_insert_sorted(replay->future, g_steal_pointer(&facts->pdata[i]), compare_times,
                                 NULL);
    g_ptr_array_set_size(facts, 0);
}

void replay_add(Replay *replay, Report *report)
{
    g_autoptr(GPtrArray) facts = facts_of_report(report);
    replay_add_facts(replay, report, facts);
}
