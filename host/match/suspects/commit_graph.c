#include "match/suspects/commit_graph.h"

#include <string.h>

#include "match/state.h"
#include "match/suspects/ranking.h"
#include "model/text.h"

enum { SHORT_HASH = 7 };

/* One that is only named as a parent has no entry. */
typedef struct {
    guint32 tracker;
    guint32 parent;
    guint32 entry;
    guint32 child;
    guint32 same_prefix;
} Commit;

/* A change. Its footprint follows it, and then what it reverts, as a string. */
typedef struct {
    guint32 record;
    guint32 commit;
    Footprint footprint;
} KnownChange;

void commit_graph_init(CommitGraph *graph)
{
    *graph =
        (CommitGraph){.by_prefix = table_new(), .by_record = table_new(), .entries = pool_new()};
    registry_init(&graph->commits, sizeof(Commit), TRUE);
}

void commit_graph_arrays(const CommitGraph *graph, GPtrArray *arrays)
{
    Array *all[] = {graph->commits.numbers, graph->commits.starts, graph->commits.text,
                    graph->commits.records, graph->by_prefix,      graph->by_record,
                    graph->entries};
    for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
        g_ptr_array_add(arrays, all[i]);
}

void commit_graph_describe(GByteArray *payload, const Report *change)
{
    g_autofree Footprint *footprint = footprint_new(change);
    payload_add(payload, SECTION_FOOTPRINT, footprint, footprint_bytes(footprint));
    if (!change->commit || !*change->commit)
        return;
    g_autoptr(GPtrArray) commits = names_new();
    names_add(commits, change->commit);
    if (change->parent)
        names_add(commits, change->parent);
    payload_add_names(payload, SECTION_ANCESTRY, commits);
    g_autofree char *reverts = change_reverts(change);
    payload_add_name(payload, SECTION_TARGET, reverts);
}

static Commit *commit_at(const CommitGraph *graph, guint32 number)
{
    return &array_index(graph->commits.records, Commit, number);
}

static guint32 prefix_key(const char *name)
{
    char prefix[SHORT_HASH + 1];
    g_strlcpy(prefix, name, sizeof prefix);
    return hash_name(prefix);
}

/* A commit is registered as its project's number, a space and its hash. */
static const char *hash_of(const CommitGraph *graph, guint32 commit)
{
    return strchr(registry_name(&graph->commits, commit), ' ') + 1;
}

/* A project's commit, or with `tracker` 0 any project's. Returns 0 if the name is not known, or
 * abbreviates two hashes. */
static guint32 find_commit(const CommitGraph *graph, guint32 tracker, const char *name)
{
    gsize compared = strlen(name) < SHORT_HASH ? SHORT_HASH : strlen(name);
    guint32 found = 0;
    for (guint32 commit = table_get(graph->by_prefix, prefix_key(name)); commit;
         commit = commit_at(graph, commit)->same_prefix) {
        const char *hash = hash_of(graph, commit);
        if ((tracker && commit_at(graph, commit)->tracker != tracker) ||
            g_ascii_strncasecmp(hash, name, compared) != 0)
            continue;
        if (!hash[strlen(name)])
            return commit;
        if (found && g_ascii_strcasecmp(hash, hash_of(graph, found)) != 0)
            return 0;
        found = commit;
    }
    return found;
}

static guint32 meet_commit(CommitGraph *graph, guint32 tracker, const char *hash)
{
    if (!hash || !*hash)
        return 0;
    g_autofree char *name = g_strdup_printf("%u %s", tracker, hash);
    guint known = graph->commits.records->len;
    guint32 commit = registry_add(&graph->commits, name);
    if (commit >= known) {
        *commit_at(graph, commit) = (Commit){
            .tracker = tracker, .same_prefix = table_get(graph->by_prefix, prefix_key(hash))};
        table_set(graph->by_prefix, prefix_key(hash), commit);
    }
    return commit;
}

/* NULL if the commit has no change, or that has been withdrawn or has moved to another commit. */
static const KnownChange *change_at(const Matcher *matcher, guint32 commit)
{
    const CommitGraph *graph = &matcher->graph;
    guint32 offset = commit_at(graph, commit)->entry;
    const KnownChange *entry = offset ? pool_at(graph->entries, offset) : NULL;
    return entry && record_at(matcher, entry->record)->order &&
                   table_get(graph->by_record, entry->record) == offset
               ? entry
               : NULL;
}

void commit_graph_learn(Matcher *matcher, guint32 record, const Payload *payload)
{
    CommitGraph *graph = &matcher->graph;
    const Footprint *footprint = payload->sections[SECTION_FOOTPRINT];
    gsize bytes = payload->lengths[SECTION_FOOTPRINT];
    const char *name = payload_name(payload, SECTION_ANCESTRY, NULL);
    if (bytes < sizeof *footprint || bytes != footprint_bytes(footprint))
        return;
    guint32 tracker = record_at(matcher, record)->project;
    guint32 commit = meet_commit(graph, tracker, name);
    guint32 parent =
        meet_commit(graph, tracker, commit ? payload_name(payload, SECTION_ANCESTRY, name) : NULL);
    if (parent) {
        commit_at(graph, commit)->parent = parent;
        commit_at(graph, parent)->child = commit;
    }
    gsize target_bytes = payload->lengths[SECTION_TARGET];
    guint32 offset =
        pool_append(graph->entries, (sizeof(KnownChange) + bytes + target_bytes) / sizeof(guint32));
    KnownChange *entry = pool_at(graph->entries, offset);
    *entry = (KnownChange){.record = record, .commit = commit};
    char *target = mempcpy((char *)entry + offsetof(KnownChange, footprint), footprint, bytes);
    if (target_bytes)
        memcpy(target, payload->sections[SECTION_TARGET], target_bytes);
    table_set(graph->by_record, record, offset);
    if (!commit)
        return;
    /* Two sources may tell of one commit. The one that knows its functions is kept. */
    const KnownChange *other = change_at(matcher, commit);
    if (!other || (footprint->function_count && !other->footprint.function_count) ||
        (footprint->size && !other->footprint.size))
        commit_at(graph, commit)->entry = offset;
}

const Footprint *commit_graph_footprint(const Matcher *matcher, guint32 record)
{
    guint32 offset = table_get(matcher->graph.by_record, record);
    return offset ? &((const KnownChange *)pool_at(matcher->graph.entries, offset))->footprint
                  : NULL;
}

static const Record *record_of(const Matcher *matcher, guint32 commit)
{
    const KnownChange *entry = change_at(matcher, commit);
    return entry ? record_at(matcher, entry->record) : NULL;
}

static void add_change(const Matcher *matcher, guint32 commit, GHashTable *listed, GArray *changes)
{
    const KnownChange *entry = change_at(matcher, commit);
    if (!entry || !g_hash_table_add(listed, (void *)record_id(matcher, entry->record)))
        return;
    const char *reverts = (const char *)&entry->footprint + footprint_bytes(&entry->footprint);
    Change change = {record_id(matcher, entry->record), hash_of(&matcher->graph, commit),
                     *reverts ? reverts : NULL, &entry->footprint};
    g_array_append_val(changes, change);
}

/* The first second after `good`, or 0 if that is not known. */
static guint32 time_after(const Matcher *matcher, guint32 good)
{
    const Record *own = record_of(matcher, good);
    const Record *child = record_of(matcher, commit_at(&matcher->graph, good)->child);
    if (own)
        return own->created ? own->created + 1 : 0;
    return child ? child->created : 0;
}

static void add_merged_between(const Matcher *matcher, guint32 good, guint32 bad, GArray *commits)
{
    const Record *last = record_of(matcher, bad);
    guint32 start = time_after(matcher, good);
    for (guint32 commit = matcher->graph.commits.records->len; last && start && --commit > 0;) {
        const Record *record = record_of(matcher, commit);
        if (record && record->project == last->project && record->created >= start &&
            record->created <= last->created && commit_at(&matcher->graph, commit)->parent != bad)
            g_array_append_val(commits, commit);
    }
}

/* Follows first parents. Where they break off, or a merge lists no files, the times decide. */
static GArray *commits_between(const Matcher *matcher, guint32 good, guint32 bad)
{
    GArray *commits = g_array_new(FALSE, FALSE, sizeof(guint32));
    const Record *oldest = NULL;
    gboolean has_gap = FALSE;
    guint32 commit = bad;
    for (; commit && commit != good && commits->len <= MAX_RANGE;
         commit = commit_at(&matcher->graph, commit)->parent) {
        const KnownChange *entry = change_at(matcher, commit);
        has_gap |= !entry || !entry->footprint.size;
        oldest = entry ? record_at(matcher, entry->record) : oldest;
        g_array_append_val(commits, commit);
    }
    guint32 start = time_after(matcher, good);
    if (commit != good && (commit || !oldest || !start || oldest->created < start))
        return g_array_set_size(commits, 0);
    if (has_gap || commit != good)
        add_merged_between(matcher, good, bad, commits);
    return commits;
}

void commit_graph_list(const Matcher *matcher, guint32 tracker, const char *good, const char *bad,
                       GArray *changes)
{
    const CommitGraph *graph = &matcher->graph;
    guint32 last = find_commit(graph, tracker, bad);
    if (!last)
        last = find_commit(graph, 0, bad);
    guint32 first = last ? find_commit(graph, commit_at(graph, last)->tracker, good) : 0;
    if (!first)
        return;
    g_autoptr(GArray) commits = commits_between(matcher, first, last);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    guint before = changes->len;
    for (guint i = 0; i < before; i++)
        g_hash_table_add(listed, (void *)g_array_index(changes, Change, i).id);
    for (guint i = 0; i < commits->len; i++)
        add_change(matcher, g_array_index(commits, guint32, i), listed, changes);
    if (changes->len > MAX_RANGE)
        g_array_set_size(changes, before);
}
