#include "match/failures/catalogue.h"

#include "match/failures/clusters.h"
#include "match/failures/joining.h"
#include "match/failures/news.h"
#include "match/failures/rulings.h"
#include "match/failures/runs.h"
#include "match/index/index.h"
#include "match/judge/judge.h"

void catalogue_init(Catalogue *catalogue)
{
    *catalogue = (Catalogue){
        .entries = array_new(sizeof(Entry), 1),
        .occurrences = array_new(sizeof(Occurrence), 1),
        .clusters = array_new(sizeof(Cluster), 1),
        .cluster_of_identity = table_new(),
        .anchor_chains = table_new(),
        .anchors = pool_new(),
        .rulings = array_new(sizeof(Ruling), 1),
        .changes = array_new(sizeof(guint32), 1),
        .runs = array_new(sizeof(Run), 1),
        .line_numbers = table_new(),
        .lines = array_new(sizeof(RunLine), 1),
        .retry_chains = table_new(),
    };
    registry_init(&catalogue->ids, sizeof(guint32), FALSE);
    registry_init(&catalogue->commits, sizeof(Commit), TRUE);
    registry_init(&catalogue->names, 1, FALSE);
}

void catalogue_arrays(const Catalogue *catalogue, GPtrArray *arrays)
{
    const Registry *registries[] = {&catalogue->ids, &catalogue->commits, &catalogue->names};
    for (gsize i = 0; i < G_N_ELEMENTS(registries); i++)
        registry_arrays(registries[i], arrays);
    Array *others[] = {
        catalogue->entries,       catalogue->occurrences, catalogue->clusters,
        catalogue->anchor_chains, catalogue->anchors,     catalogue->cluster_of_identity,
        catalogue->rulings,       catalogue->changes,     catalogue->runs,
        catalogue->line_numbers,  catalogue->lines,       catalogue->retry_chains,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        g_ptr_array_add(arrays, others[i]);
}

Entry *catalogue_entry(Catalogue *catalogue, guint32 record)
{
    if (record >= catalogue->entries->len)
        array_resize(catalogue->entries, record + 1);
    return &array_index(catalogue->entries, Entry, record);
}

const HashedSignature *signature_at(const Matcher *matcher, guint32 offset)
{
    return pool_at(matcher->texts, offset);
}

guint32 occurrence_in(const Matcher *matcher, guint32 record, guint32 fingerprint)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 each = entry_of(catalogue, record).occurrences;
    while (each && signature_at(matcher, occurrence_at(catalogue, each)->signature)->fingerprint !=
                       fingerprint)
        each = occurrence_at(catalogue, each)->next;
    return each;
}

gboolean report_has_failure(const Catalogue *catalogue, guint32 record, guint32 failure)
{
    guint32 each = entry_of(catalogue, record).occurrences;
    while (each && failure_of_occurrence(catalogue, each) != failure)
        each = occurrence_at(catalogue, each)->next;
    return each != 0;
}

Placement catalogue_place(const Matcher *matcher, const Payload *payload)
{
    const HashedSignature *keyed = payload->sections[SECTION_FAILURES];
    Placement placement = {0};
    for (guint i = 0; i < MIN(payload_failure_count(payload), MAX_REPORT_OCCURRENCES); i++) {
        HashedSignature signature = signature_indexed(matcher, keyed[i]);
        placement.clusters[i] = cluster_to_join(matcher, &signature, payload->head.kind);
    }
    return placement;
}

static gboolean has_specific_failure(const Matcher *matcher, guint32 record)
{
    const Catalogue *catalogue = &matcher->catalogue;
    for (guint32 each = entry_of(catalogue, record).occurrences; each;
         each = occurrence_at(catalogue, each)->next) {
        const Occurrence *occurrence = occurrence_at(catalogue, each);
        if (occurrence->issue && !signature_at(matcher, occurrence->signature)->prose)
            return TRUE;
    }
    return FALSE;
}

/* An issue is about what it was filed with or, failing that, what its reporter adds. A Known Issue
 * block speaks for the first failure of a build that it matches. */
static guint32 issue_shown(Matcher *matcher, guint32 number, const Passage *passage, guint index,
                           const Payload *payload)
{
    const Record *record = record_at(matcher, number);
    if (record->kind == REPORT_BUILD)
        return index == 0 && !run_of_record(&matcher->catalogue, number)->fork
                   ? registry_find(&matcher->records, payload_name(payload, SECTION_CLAIMS, NULL))
                   : 0;
    if (record->kind != REPORT_ISSUE || passage_signatures(passage)[index].generic)
        return 0;
    gboolean by_reporter = !passage->author || passage->author == record->author;
    return passage->source == SOURCE_REPORT ||
                   (by_reporter && !has_specific_failure(matcher, number))
               ? number
               : 0;
}

static guint32 sibling_cluster(const Matcher *matcher, guint32 record, guint32 offset)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const HashedSignature *signature = signature_at(matcher, offset);
    for (guint32 each = entry_of(catalogue, record).occurrences; each && !signature->generic;
         each = occurrence_at(catalogue, each)->next) {
        const Occurrence *sibling = occurrence_at(catalogue, each);
        const HashedSignature *other = signature_at(matcher, sibling->signature);
        if (!other->generic && judge_same(matcher, signature, other) >= SAME_FAILURE)
            return sibling->home;
    }
    return 0;
}

static guint32 recall_id(Matcher *matcher, const Occurrence *occurrence)
{
    Catalogue *catalogue = &matcher->catalogue;
    if (!catalogue->recall)
        return 0;
    g_autofree char *id = catalogue->recall(
        record_id(matcher, occurrence->record),
        signature_at(matcher, occurrence->signature)->fingerprint, catalogue->recall_context);
    return registry_add(&catalogue->ids, id);
}

static void add_occurrence(Matcher *matcher, Occurrence added)
{
    Catalogue *catalogue = &matcher->catalogue;
    guint32 last = 0;
    guint held = 0;
    for (guint32 each = entry_of(catalogue, added.record).occurrences; each; held++) {
        last = each;
        each = occurrence_at(catalogue, each)->next;
    }
    if (held >= MAX_REPORT_OCCURRENCES)
        return;
    if (!added.home)
        added.home = sibling_cluster(matcher, added.record, added.signature);
    added.former_id = recall_id(matcher, &added);
    guint32 number = catalogue->occurrences->len;
    array_append(catalogue->occurrences, &added, 1);
    *(last ? &occurrence_at(catalogue, last)->next
           : &catalogue_entry(catalogue, added.record)->occurrences) = number;

    Occurrence *occurrence = occurrence_at(catalogue, number);
    const Run *run = run_of_record(catalogue, added.record);
    if (!occurrence->home)
        occurrence->home = cluster_found(matcher, number);
    occurrence->on_base =
        base_has_failure(catalogue, run, failure_of_cluster(catalogue, occurrence->home));
    cluster_move(matcher, number, occurrence->home);
    /* A stranger's log does not shape a failure that others have shown. */
    if (!run->fork || !added.home)
        cluster_absorb(matcher, number);
}

void catalogue_add(Matcher *matcher, guint32 record, guint32 offset, const Placement *placement,
                   const Payload *payload, guint32 time)
{
    const Passage *passage = passage_at(matcher, offset);
    if (!passage || !record_at(matcher, record)->order ||
        (!passage->failure_count && passage->source != SOURCE_REPORT))
        return;
    for (guint i = 0; i < MIN(passage->failure_count, MAX_REPORT_OCCURRENCES); i++) {
        const HashedSignature *signature = &passage_signatures(passage)[i];
        Occurrence added = {
            .record = record,
            .signature = (const guint32 *)signature - (const guint32 *)pool_at(matcher->texts, 0),
            .time = time,
            .home = placement->clusters[i],
            .issue = issue_shown(matcher, record, passage, i, payload),
        };
        guint32 held = occurrence_in(matcher, record, signature->fingerprint);
        if (!held) {
            add_occurrence(matcher, added);
        } else if (passage->source == SOURCE_REPORT) {
            occurrence_at(&matcher->catalogue, held)->issue = added.issue;
            cluster_list_issue(matcher, held);
        }
    }
    rulings_revisit(matcher, record);
}

static gboolean still_holds(const Matcher *matcher, const Record *record, guint32 fingerprint)
{
    const Passage *head = passage_at(matcher, record->head);
    for (const Passage *passage = head; passage;
         passage = passage_at(matcher, passage == head ? record->pieces[0] : passage->next))
        for (guint i = 0; i < passage->failure_count; i++)
            if (passage_signatures(passage)[i].fingerprint == fingerprint)
                return TRUE;
    return FALSE;
}

void catalogue_prune(Matcher *matcher, guint32 record)
{
    Catalogue *catalogue = &matcher->catalogue;
    for (guint32 *at = &catalogue_entry(catalogue, record)->occurrences; *at;) {
        guint32 number = *at;
        Occurrence *occurrence = occurrence_at(catalogue, number);
        if (still_holds(matcher, record_at(matcher, record),
                        signature_at(matcher, occurrence->signature)->fingerprint)) {
            at = &occurrence->next;
            continue;
        }
        *at = occurrence->next;
        cluster_move(matcher, number, 0);
    }
    rulings_revisit(matcher, record);
}

void catalogue_learn_closing(Matcher *matcher, guint32 record, const Payload *payload)
{
    Catalogue *catalogue = &matcher->catalogue;
    Entry *entry = catalogue_entry(catalogue, record);
    entry->fixed_by = registry_add(&matcher->records, payload_name(payload, SECTION_TARGET, NULL));
    entry->fixes = registry_add(&catalogue->names, payload_name(payload, SECTION_DETAILS, NULL));
    log_report(matcher, record);
    rulings_revisit(matcher, record);
}
