#include "match/failures/clusters.h"

#include "match/failures/news.h"

static guint32 *cluster_named(const Catalogue *catalogue, guint32 id)
{
    return &array_index(catalogue->ids.records, guint32, id);
}

static void name_cluster(Catalogue *catalogue, guint32 number, guint32 id, gboolean inherited)
{
    Cluster *cluster = cluster_at(catalogue, number);
    *cluster_named(catalogue, cluster->id) = 0;
    *cluster_named(catalogue, id) = number;
    cluster->id = id;
    cluster->id_is_inherited = inherited;
}

/* It depends on the first occurrence alone, so every copy of a history gives the same ids. */
static guint32 fresh_id(Matcher *matcher, const Occurrence *founder)
{
    Catalogue *catalogue = &matcher->catalogue;
    for (guint attempt = 0;; attempt++) {
        g_autofree char *seed =
            g_strdup_printf("%s %u %u", record_id(matcher, founder->record),
                            signature_at(matcher, founder->signature)->fingerprint, attempt);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, seed, -1);
        g_autofree char *name = g_strdup_printf("f-%.12s", digest);
        guint32 id = registry_add(&catalogue->ids, name);
        if (!*cluster_named(catalogue, id))
            return id;
    }
}

static gboolean can_inherit(const Catalogue *catalogue, const Occurrence *occurrence)
{
    return occurrence->former_id && !*cluster_named(catalogue, occurrence->former_id);
}

guint32 cluster_found(Matcher *matcher, guint32 occurrence)
{
    Catalogue *catalogue = &matcher->catalogue;
    const Occurrence *founder = occurrence_at(catalogue, occurrence);
    guint32 number = catalogue->clusters->len;
    array_resize(catalogue->clusters, number + 1);
    gboolean inherits = can_inherit(catalogue, founder);
    name_cluster(catalogue, number, inherits ? founder->former_id : fresh_id(matcher, founder),
                 inherits);
    return number;
}

static void inherit_id(Matcher *matcher, guint32 cluster, const Occurrence *member)
{
    if (!can_inherit(&matcher->catalogue, member))
        return;
    name_cluster(&matcher->catalogue, cluster, member->former_id, TRUE);
    log_members(matcher, cluster);
}

void cluster_list_issue(Matcher *matcher, guint32 number)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Occurrence *occurrence = occurrence_at(catalogue, number);
    Cluster *cluster = cluster_at(catalogue, occurrence->cluster);
    guint32 last = cluster->issues.count
                       ? list_recent(matcher->lists, &cluster->issues, 0, ISSUE_LIST_DEPTH)
                       : cluster->first_issue;
    const Occurrence *listed = occurrence_at(catalogue, last);
    if (!occurrence->issue ||
        (listed->issue == occurrence->issue && listed->cluster == occurrence->cluster))
        return;
    if (cluster->first_issue)
        list_append(matcher->lists, &cluster->issues, number, ISSUE_LIST_DEPTH);
    else
        cluster->first_issue = number;
    log_cluster(matcher, occurrence->cluster);
}

static void leave(Matcher *matcher, Occurrence *occurrence)
{
    const Catalogue *catalogue = &matcher->catalogue;
    Cluster *cluster = cluster_at(catalogue, occurrence->cluster);
    *(occurrence->older ? &occurrence_at(catalogue, occurrence->older)->newer : &cluster->oldest) =
        occurrence->newer;
    *(occurrence->newer ? &occurrence_at(catalogue, occurrence->newer)->older : &cluster->newest) =
        occurrence->older;
    cluster->count -= occurrence->counted;
    occurrence->counted = FALSE;
    /* While an index is rebuilt, a member that is later split off may have lent its id. */
    if (cluster->id == occurrence->former_id)
        inherit_id(matcher, occurrence->cluster, occurrence_at(catalogue, cluster->oldest));
    log_cluster(matcher, occurrence->cluster);
    occurrence->cluster = 0;
}

static void enter(Matcher *matcher, guint32 number, guint32 into)
{
    const Catalogue *catalogue = &matcher->catalogue;
    Occurrence *occurrence = occurrence_at(catalogue, number);
    Cluster *cluster = cluster_at(catalogue, into);
    if (!cluster->id_is_inherited)
        inherit_id(matcher, into, occurrence);
    cluster->id_is_inherited |= cluster->id == occurrence->former_id;
    occurrence->cluster = into;
    occurrence->older = cluster->newest;
    occurrence->newer = 0;
    *(cluster->newest ? &occurrence_at(catalogue, cluster->newest)->newer : &cluster->oldest) =
        number;
    cluster->newest = number;
    log_occurrence(matcher, number);
    cluster_list_issue(matcher, number);
    log_cluster(matcher, into);
}

/* A report counts once in a cluster, however many of its signatures are there. */
static void count_report(const Catalogue *catalogue, guint32 record)
{
    guint32 first = entry_of(catalogue, record).occurrences;
    for (guint32 each = first; each; each = occurrence_at(catalogue, each)->next) {
        Occurrence *occurrence = occurrence_at(catalogue, each);
        guint32 earliest = first;
        while (occurrence_at(catalogue, earliest)->cluster != occurrence->cluster)
            earliest = occurrence_at(catalogue, earliest)->next;
        gboolean counted = occurrence->cluster && earliest == each;
        cluster_at(catalogue, occurrence->cluster)->count += counted - occurrence->counted;
        occurrence->counted = counted;
    }
}

void cluster_move(Matcher *matcher, guint32 number, guint32 cluster)
{
    Occurrence *occurrence = occurrence_at(&matcher->catalogue, number);
    if (occurrence->cluster)
        leave(matcher, occurrence);
    if (cluster)
        enter(matcher, number, cluster);
    count_report(&matcher->catalogue, occurrence->record);
}
