#include "match/failures/joining.h"

#include "match/judge/judge.h"

enum { ANCHORED_FRAMES = 3, MAX_KEYS = ANCHORED_FRAMES + 5, CLUSTERS_PER_KEY = 10 };

/* In the pool of anchors: the clusters that share a key, the newest first. */
typedef struct {
    guint32 cluster;
    guint32 next;
} AnchorLink;

/* Equal for signatures that nothing tells apart. */
static guint32 identity_of(const HashedSignature *signature)
{
    guint32 hash = hash_pair(signature->fingerprint, signature->test);
    if (signature->generic)
        return hash;
    hash = hash_pair(hash_pair(hash, signature->message), signature->line + 1);
    for (guint i = 0; i < signature->depth; i++)
        hash = hash_pair(hash, signature->frames[i]);
    return hash;
}

static guint list_keys(const HashedSignature *signature, guint32 *keys)
{
    const guint32 parts[] = {signature->fingerprint, signature->test, key_of_message(signature),
                             signature->file};
    guint count = 0;
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            keys[count++] = hash_pair(i + 1, parts[i]);
    /* A title may give only the last part of a test's name. */
    if (signature->test_ending != signature->test)
        keys[count++] = hash_pair(2, signature->test_ending);
    for (guint i = 0; i < MIN(signature->depth, ANCHORED_FRAMES); i++)
        if (signature->frames[i])
            keys[count++] = hash_pair(0, signature->frames[i]);
    return count;
}

/* The mean over the typical members, so that a chain of near matches leads nowhere. A name in a
 * title speaks for a cluster only while it has no log. */
static float likelihood(const Matcher *matcher, const HashedSignature *signature,
                        const Cluster *cluster)
{
    float sums[2] = {0};
    float supports[2] = {0};
    for (const Exemplar *each = cluster->exemplars; each < cluster->exemplars + EXEMPLARS; each++) {
        if (!each->support)
            continue;
        const HashedSignature *typical = signature_at(matcher, each->signature);
        sums[typical->prose] += (float)each->support * judge_same(matcher, signature, typical);
        supports[typical->prose] += (float)each->support;
    }
    gboolean prose = supports[FALSE] == 0;
    return supports[prose] > 0 ? sums[prose] / supports[prose] : 0;
}

static guint list_candidates(const Catalogue *catalogue, const HashedSignature *signature,
                             guint32 *candidates)
{
    guint32 keys[MAX_KEYS];
    guint count = 0;
    for (guint i = list_keys(signature, keys); i-- > 0;) {
        guint32 offset = table_get(catalogue->anchor_chains, keys[i]);
        for (guint read = 0; offset && read < CLUSTERS_PER_KEY; read++) {
            const AnchorLink *link = pool_at(catalogue->anchors, offset);
            if (!chosen_has((Chosen){candidates, count}, link->cluster))
                candidates[count++] = link->cluster;
            offset = link->next;
        }
    }
    return count;
}

guint32 cluster_to_join(const Matcher *matcher, const HashedSignature *signature, ReportKind kind)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 identical = table_get(catalogue->cluster_of_identity, identity_of(signature));
    if (signature->generic ||
        (identical &&
         (kind == REPORT_BUILD ||
          likelihood(matcher, signature, cluster_at(catalogue, identical)) >= SAME_FAILURE)))
        return identical;
    guint32 candidates[MAX_KEYS * CLUSTERS_PER_KEY];
    guint32 best = 0;
    float best_likelihood = SAME_FAILURE;
    for (guint i = list_candidates(catalogue, signature, candidates); i-- > 0;) {
        float each = likelihood(matcher, signature, cluster_at(catalogue, candidates[i]));
        if (each > best_likelihood ||
            (each == best_likelihood && (!best || candidates[i] < best))) {
            best = candidates[i];
            best_likelihood = each;
        }
    }
    return best;
}

static void anchor(Catalogue *catalogue, guint32 key, guint32 cluster)
{
    guint32 newest = table_get(catalogue->anchor_chains, key);
    guint32 offset = newest;
    for (guint read = 0; offset && read < CLUSTERS_PER_KEY; read++) {
        const AnchorLink *link = pool_at(catalogue->anchors, offset);
        if (link->cluster == cluster)
            return;
        offset = link->next;
    }
    offset = pool_append(catalogue->anchors, sizeof(AnchorLink) / sizeof(guint32));
    *(AnchorLink *)pool_at(catalogue->anchors, offset) = (AnchorLink){cluster, newest};
    table_set(catalogue->anchor_chains, key, offset);
}

static Exemplar *exemplar_like(const Matcher *matcher, Cluster *cluster,
                               const HashedSignature *signature)
{
    for (Exemplar *each = cluster->exemplars; each < cluster->exemplars + EXEMPLARS; each++) {
        const HashedSignature *typical = signature_at(matcher, each->signature);
        if (each->support && typical->fingerprint == signature->fingerprint &&
            typical->prose == signature->prose)
            return each;
    }
    return NULL;
}

/* Frequent forms stay. The founder's is never dropped, which keeps a cluster from drifting. */
static void count_exemplar(const Matcher *matcher, Cluster *cluster, guint32 offset)
{
    Exemplar *like = exemplar_like(matcher, cluster, signature_at(matcher, offset));
    if (like) {
        like->support++;
        return;
    }
    Exemplar *weakest = cluster->exemplars;
    for (Exemplar *each = weakest + 1; weakest->support && each < cluster->exemplars + EXEMPLARS;
         each++)
        if (weakest == cluster->exemplars || each->support < weakest->support)
            weakest = each;
    if (weakest->support)
        weakest->support--;
    if (!weakest->support)
        *weakest = (Exemplar){offset, 1};
}

void cluster_absorb(Matcher *matcher, guint32 number)
{
    Catalogue *catalogue = &matcher->catalogue;
    const Occurrence *occurrence = occurrence_at(catalogue, number);
    const HashedSignature *signature = signature_at(matcher, occurrence->signature);
    count_exemplar(matcher, cluster_at(catalogue, occurrence->cluster), occurrence->signature);
    guint32 identity = identity_of(signature);
    guint32 holder = table_get(catalogue->cluster_of_identity, identity);
    if (holder == occurrence->cluster)
        return;
    if (!holder || !exemplar_like(matcher, cluster_at(catalogue, holder), signature))
        table_set(catalogue->cluster_of_identity, identity, occurrence->cluster);
    guint32 keys[MAX_KEYS];
    for (guint i = signature->generic ? 0 : list_keys(signature, keys); i-- > 0;)
        anchor(catalogue, keys[i], occurrence->cluster);
}

void cluster_disown(Matcher *matcher, guint32 number)
{
    const Occurrence *occurrence = occurrence_at(&matcher->catalogue, number);
    Exemplar *like = exemplar_like(matcher, cluster_at(&matcher->catalogue, occurrence->home),
                                   signature_at(matcher, occurrence->signature));
    if (like)
        like->support--;
}
