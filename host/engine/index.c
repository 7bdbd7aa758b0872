#include "engine/index.h"

#include "engine/failure_table.h"
#include "engine/snapshot.h"
#include "match/failures/changes.h"
#include "store/corrections.h"
#include "store/failures.h"
#include "store/occurrences.h"

/* A shorter journal is learned again within a second or so, and triage waits for that. */
enum { LEAST_FACTS_FOR_SUCCESSOR = 10000 };

struct Index {
    StoreView view;
    Weights *weights;
    char *path;
    Matcher *matcher;
    JournalPlace place;
    gint64 unsaved_facts;
    pid_t snapshot_writer; /* positive until it has been waited for */
    gint64 learned_facts;
    gboolean rebuilding;
    gboolean caught_up;
    gboolean answers_meanwhile;
    Index *successor; /* is being rebuilt, while this one answers */

    gint64 deadline;
    RehearsalListener listen;
    void *listener_context;
};

static void start_again(Index *index)
{
    g_clear_pointer(&index->matcher, matcher_free);
    index->matcher = matcher_new(index->weights);
    matcher_recall_ids(index->matcher, store_recall_failure_id, &index->view);
    index->place = journal_start(index->view.store, index->view.audience);
    index->rebuilding = TRUE;
    index->caught_up = FALSE;
    index->learned_facts = 0;
}

static gboolean fits_journal(Index *index, const SnapshotLabel *label)
{
    return label->place.epoch == journal_start(index->view.store, index->view.audience).epoch &&
           label->journal_mark == journal_mark(index->view.store, label->place.seq);
}

static Index *index_new(StoreView view, Weights *weights)
{
    Index *index = g_new0(Index, 1);
    index->view = view;
    index->weights = weights_ref(weights);
    return index;
}

Index *index_open(Store *store, Audience audience, Weights *weights, gboolean serving)
{
    Index *index = index_new((StoreView){store, audience}, weights);
    index->answers_meanwhile = serving;
    if (!store_path(store) || store_is_copy(store)) {
        start_again(index);
        return index;
    }
    index->path = g_strconcat(store_path(store),
                              audience == AUDIENCE_PUBLIC ? ".index" : ".private-index", NULL);
    SnapshotLabel label;
    g_autoptr(GError) error = NULL;
    index->matcher = snapshot_load(index->path, weights, &label, &error);
    if (index->matcher && fits_journal(index, &label)) {
        index->place = label.place;
        matcher_recall_ids(index->matcher, store_recall_failure_id, &index->view);
        matcher_confirm_changes(index->matcher, FALSE);
        return index;
    }
    if (journal_length(store) > 0)
        g_message("the index %s %s: rebuilding it from the database", index->path,
                  error ? error->message : "is stale");
    start_again(index);
    return index;
}

static void free_alone(Index *index)
{
    matcher_free(index->matcher);
    weights_unref(index->weights);
    g_free(index->path);
    g_free(index);
}

static void note_unsaved(Index *index, const GError *error)
{
    index->unsaved_facts = MAX(index->unsaved_facts, 1);
    g_warning("the index is not saved, so the next start will be slower: %s", error->message);
}

static void await_snapshot(Index *index)
{
    g_autoptr(GError) error = NULL;
    if (index->snapshot_writer > 0 && !snapshot_wait(index->path, index->snapshot_writer, &error))
        note_unsaved(index, error);
    index->snapshot_writer = 0;
}

static void save(Index *index, pid_t *writer)
{
    if (!index->path || index->successor)
        return;
    const SnapshotLabel label = {index->place, journal_mark(index->view.store, index->place.seq)};
    g_autoptr(GError) error = NULL;
    if (snapshot_save(index->path, &label, index->matcher, writer, &error))
        index->unsaved_facts = 0;
    else
        note_unsaved(index, error);
}

void index_save(Index *index, gint64 facts)
{
    if (index->snapshot_writer <= 0 && index->unsaved_facts >= facts)
        save(index, index->answers_meanwhile ? &index->snapshot_writer : NULL);
}

void index_close(Index *index, gboolean saving)
{
    await_snapshot(index);
    if (saving && index->unsaved_facts)
        save(index, NULL);
    g_clear_pointer(&index->successor, free_alone);
    free_alone(index);
}

static gboolean learn(const Fact *fact, gboolean rehearse, void *context)
{
    Index *index = context;
    if (rehearse) {
        g_autoptr(Triage) triage = matcher_rehearse(index->matcher, fact);
        if (triage && index->listen)
            index->listen(index->matcher, index->view.audience, fact, triage,
                          index->listener_context);
    } else {
        matcher_learn(index->matcher, fact);
    }
    /* A rebuild rehearses the backlog as it was filed, which undoes its corrections. */
    if (index->listen && fact_is_correction(fact))
        store_pend_corrected(index->view.store, fact->subject, !index->rebuilding);
    index->unsaved_facts++;
    index->learned_facts++;
    return g_get_monotonic_time() < index->deadline;
}

static gboolean store_changes(Index *index)
{
    while (failure_table_advance(&index->view, index->matcher)) {
        index->unsaved_facts = MAX(index->unsaved_facts, 1);
        if (g_get_monotonic_time() >= index->deadline)
            return FALSE;
    }
    if (index->rebuilding)
        store_sweep_failures(index->view.store, index->view.audience);
    return TRUE;
}

static void rebuild(Index *index)
{
    Store *store = index->view.store;
    if (!index->answers_meanwhile || index->rebuilding ||
        (!index->successor && journal_length(store) < LEAST_FACTS_FOR_SUCCESSOR)) {
        start_again(index);
        return;
    }
    if (!index->successor)
        g_message("rebuilding the index; the old one answers meanwhile");
    g_clear_pointer(&index->successor, free_alone);
    index->successor = index_new(index->view, index->weights);
    start_again(index->successor);
}

void index_change_weights(Index *index, Weights *weights)
{
    weights_unref(index->weights);
    index->weights = weights_ref(weights);
    rebuild(index);
}

static gboolean learn_until(Index *index, gint64 deadline, RehearsalListener listen, void *context)
{
    index->deadline = deadline;
    index->listen = listen;
    index->listener_context = context;
    index->caught_up =
        journal_read(index->view.store, index->view.audience, &index->place, learn, index) &&
        (!listen || store_changes(index));
    return index->caught_up;
}

gboolean index_advance(Index *index, gint64 deadline, RehearsalListener listen, void *context)
{
    /* The epoch changes when the journal is put in a new order. */
    gint64 epoch = journal_start(index->view.store, index->view.audience).epoch;
    if (epoch && epoch != (index->successor ? index->successor : index)->place.epoch)
        rebuild(index);
    return learn_until(index, deadline, listen, context);
}

gboolean index_advance_successor(Index *index, gint64 deadline, RehearsalListener listen,
                                 void *context)
{
    if (index->successor)
        learn_until(index->successor, deadline, listen, context);
    return index->successor != NULL;
}

static void hand_over(Index *index)
{
    Index *successor = g_steal_pointer(&index->successor);
    Matcher *old = index->matcher;
    index->matcher = successor->matcher;
    index->place = successor->place;
    index->unsaved_facts = MAX(successor->unsaved_facts, 1);
    matcher_recall_ids(index->matcher, store_recall_failure_id, &index->view);
    successor->matcher = old;
    free_alone(successor);
    g_message("the index has been rebuilt");
}

gboolean index_confirm(Index *index, gboolean committed)
{
    if (index->snapshot_writer > 0 && snapshot_writer_has_ended(index->snapshot_writer))
        await_snapshot(index);
    Index *newest = index->successor ? index->successor : index;
    matcher_confirm_changes(index->matcher, committed);
    matcher_confirm_changes(newest->matcher, committed);
    if (!committed || !newest->caught_up || !newest->rebuilding)
        return FALSE;
    gboolean replaced = index->successor != NULL;
    if (replaced)
        hand_over(index);
    index->rebuilding = FALSE;
    index_save(index, 1);
    return replaced;
}

double index_progress(const Index *index)
{
    return (double)index->learned_facts /
           (double)MAX(index->place.ordered, index->learned_facts + 1);
}

Matcher *index_matcher(Index *index)
{
    return index->matcher;
}
