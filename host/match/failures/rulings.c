#include "match/failures/rulings.h"

#include "match/failures/clusters.h"
#include "match/failures/joining.h"
#include "match/failures/news.h"

static Ruling *ruling_at(const Catalogue *catalogue, guint index)
{
    return &array_index(catalogue->rulings, Ruling, index);
}

/* Under new rules a fingerprint may be gone, and the report's first failure is meant. */
static guint32 occurrence_meant(const Matcher *matcher, guint32 record, guint32 fingerprint)
{
    guint32 named = fingerprint ? occurrence_in(matcher, record, fingerprint) : 0;
    return named ? named : entry_of(&matcher->catalogue, record).occurrences;
}

static guint32 failure_meant(const Matcher *matcher, guint32 record, guint32 fingerprint)
{
    return failure_of_occurrence(&matcher->catalogue,
                                 occurrence_meant(matcher, record, fingerprint));
}

/* Whether the last that anyone said of the two reports is that they differ. */
static gboolean rejection_stands(const Matcher *matcher, const Ruling *ruling)
{
    const DuplicateLink *newest = NULL;
    for (guint32 at = record_at(matcher, ruling->record)->links; at;) {
        const DuplicateLink *link = pool_at(matcher->texts, at);
        if (link->target == ruling->target && (!newest || link->time > newest->time))
            newest = link;
        at = link->next;
    }
    return newest && !newest->same;
}

static gboolean has_cluster(const Catalogue *catalogue, guint32 record, guint32 cluster)
{
    guint32 each = entry_of(catalogue, record).occurrences;
    while (each && occurrence_at(catalogue, each)->cluster != cluster)
        each = occurrence_at(catalogue, each)->next;
    return each != 0;
}

static gboolean is_split_off(const Matcher *matcher, guint32 number)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Occurrence *occurrence = occurrence_at(catalogue, number);
    for (guint i = 1; i < catalogue->rulings->len; i++) {
        const Ruling *ruling = ruling_at(catalogue, i);
        if (ruling->record != occurrence->record)
            continue;
        guint32 meant = occurrence_meant(matcher, ruling->record, ruling->fingerprint);
        if (ruling->type == DECISION_SPLIT &&
            occurrence_at(catalogue, meant)->home == occurrence->home)
            return TRUE;
        if (ruling->type == DECISION_DIFFERENT && rejection_stands(matcher, ruling) &&
            has_cluster(catalogue, ruling->target, occurrence->home))
            return TRUE;
    }
    return FALSE;
}

/* A report's signatures that leave one cluster stay together. */
static guint32 refuge_for(Matcher *matcher, guint32 number)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Occurrence *occurrence = occurrence_at(catalogue, number);
    for (guint32 each = entry_of(catalogue, occurrence->record).occurrences; each;
         each = occurrence_at(catalogue, each)->next) {
        const Occurrence *sibling = occurrence_at(catalogue, each);
        if (sibling->home == occurrence->home && sibling->cluster &&
            sibling->cluster != sibling->home)
            return sibling->cluster;
    }
    return cluster_found(matcher, number);
}

static void apply_splits(Matcher *matcher, guint32 record)
{
    const Catalogue *catalogue = &matcher->catalogue;
    for (guint32 each = entry_of(catalogue, record).occurrences; each;
         each = occurrence_at(catalogue, each)->next) {
        const Occurrence *occurrence = occurrence_at(catalogue, each);
        gboolean apart = is_split_off(matcher, each);
        if (apart == (occurrence->cluster != occurrence->home))
            continue;
        cluster_move(matcher, each, 0);
        if (apart)
            cluster_disown(matcher, each);
        cluster_move(matcher, each, apart ? refuge_for(matcher, each) : occurrence->home);
        cluster_absorb(matcher, each);
    }
}

static void merge(const Catalogue *catalogue, guint32 first, guint32 second)
{
    guint32 kept = MIN(first, second);
    guint32 last = MAX(first, second);
    if (!kept || kept == last)
        return;
    guint32 after = cluster_at(catalogue, kept)->next_merged;
    cluster_at(catalogue, kept)->next_merged = last;
    for (guint32 each = last; each; each = cluster_at(catalogue, each)->next_merged) {
        cluster_at(catalogue, each)->merged_into = kept;
        last = each;
    }
    cluster_at(catalogue, last)->next_merged = after;
}

/* Whether a person has said that a report of one failure is not one of the other. */
static gboolean are_kept_apart(const Matcher *matcher, guint32 first, guint32 second, guint after)
{
    const Catalogue *catalogue = &matcher->catalogue;
    for (guint i = after + 1; i < catalogue->rulings->len; i++) {
        const Ruling *ruling = ruling_at(catalogue, i);
        if (ruling->type != DECISION_DIFFERENT || !rejection_stands(matcher, ruling))
            continue;
        guint32 one = failure_meant(matcher, ruling->record, 0);
        guint32 other = failure_meant(matcher, ruling->target, 0);
        if (MIN(one, other) == MIN(first, second) && MAX(one, other) == MAX(first, second))
            return TRUE;
    }
    return FALSE;
}

static void apply_ruling(const Matcher *matcher, guint index)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Ruling *ruling = ruling_at(catalogue, index);
    guint32 meant = occurrence_meant(matcher, ruling->record, ruling->fingerprint);
    if (!meant)
        return;
    Cluster *cluster = cluster_at(catalogue, occurrence_at(catalogue, meant)->cluster);
    guint32 own = failure_of_occurrence(catalogue, meant);
    guint32 other = failure_meant(matcher, ruling->target, ruling->target_fingerprint);
    if (ruling->type == DECISION_MUTE)
        cluster->muted = TRUE;
    else if (ruling->type == DECISION_TIE || (ruling->type == DECISION_SAME && !other))
        cluster->tied_issue = ruling->target;
    else if ((ruling->type == DECISION_SAME || ruling->type == DECISION_MERGE) &&
             !are_kept_apart(matcher, own, other, index))
        merge(catalogue, own, other);
}

/* A cluster that rulings may bear on, as it was before they were applied again. */
typedef struct {
    guint32 number;
    Cluster before;
} Affected;

static void note_affected(const Catalogue *catalogue, guint32 record, GArray *affected)
{
    for (guint32 each = entry_of(catalogue, record).occurrences; each;
         each = occurrence_at(catalogue, each)->next) {
        guint32 cluster = failure_of_occurrence(catalogue, each);
        for (; cluster; cluster = cluster_at(catalogue, cluster)->next_merged)
            g_array_append_vals(affected, &(Affected){cluster, *cluster_at(catalogue, cluster)}, 1);
    }
}

static void apply_all(Matcher *matcher, const Ruling *withdrawn)
{
    const Catalogue *catalogue = &matcher->catalogue;
    g_autoptr(GArray) affected = g_array_new(FALSE, FALSE, sizeof(Affected));
    for (guint i = 0; i < catalogue->rulings->len; i++) {
        const Ruling *ruling = i ? ruling_at(catalogue, i) : withdrawn;
        note_affected(catalogue, ruling->record, affected);
        note_affected(catalogue, ruling->target, affected);
    }
    for (guint i = 0; i < affected->len; i++) {
        Cluster *cluster = cluster_at(catalogue, g_array_index(affected, Affected, i).number);
        cluster->merged_into = cluster->next_merged = cluster->tied_issue = cluster->muted = 0;
    }
    for (guint i = 1; i < catalogue->rulings->len; i++)
        apply_ruling(matcher, i);
    for (guint i = 0; i < affected->len; i++) {
        const Affected *each = &g_array_index(affected, Affected, i);
        const Cluster *now = cluster_at(catalogue, each->number);
        if (now->merged_into != each->before.merged_into)
            log_members(matcher, each->number);
        else if (now->next_merged != each->before.next_merged ||
                 now->tied_issue != each->before.tied_issue || now->muted != each->before.muted)
            log_cluster(matcher, each->number);
    }
}

void rulings_set(Matcher *matcher, Ruling ruling, gboolean stands)
{
    Catalogue *catalogue = &matcher->catalogue;
    Ruling withdrawn = {0};
    gboolean was_decided = entry_of(catalogue, ruling.record).decided;
    if (!stands && !was_decided)
        return;
    for (guint i = catalogue->rulings->len; i-- > 1;) {
        const Ruling *held = ruling_at(catalogue, i);
        if (held->record == ruling.record && held->slot == ruling.slot) {
            withdrawn = *held;
            array_remove(catalogue->rulings, i);
        }
    }
    if (stands) {
        array_append(catalogue->rulings, &ruling, 1);
        catalogue_entry(catalogue, ruling.record)->decided = TRUE;
        catalogue_entry(catalogue, ruling.target)->decided = ruling.target != 0;
    }
    apply_splits(matcher, ruling.record);
    apply_all(matcher, &withdrawn);
}

void rulings_revisit(Matcher *matcher, guint32 record)
{
    const Catalogue *catalogue = &matcher->catalogue;
    if (!entry_of(catalogue, record).decided)
        return;
    for (guint i = 1; i < catalogue->rulings->len; i++) {
        const Ruling *ruling = ruling_at(catalogue, i);
        if (ruling->record != record && ruling->target != record)
            continue;
        apply_splits(matcher, ruling->record);
        log_report(matcher, ruling->record);
    }
    apply_all(matcher, &(Ruling){0});
}
