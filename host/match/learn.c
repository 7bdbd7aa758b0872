/* Applies facts. Each slot is first undone, so a fact that comes again never counts twice. */
#include <string.h>

#include "match/failures/news.h"
#include "match/failures/rulings.h"
#include "match/failures/runs.h"
#include "match/index/groups.h"
#include "match/index/index.h"
#include "match/remarks/statements.h"
#include "match/scoring/calibration.h"
#include "match/suggestions/authorship.h"
#include "match/suggestions/outcomes.h"
#include "match/suggestions/project_rules.h"

static void list_filing(Matcher *matcher, guint32 number, gboolean add)
{
    const Record *record = record_at(matcher, number);
    if (!record->order || record->kind == REPORT_BUILD)
        return;
    matcher->totals.texts += add ? 1 : -1;
    if (record->kind == REPORT_CHANGE)
        enlist(matcher, &tracker_at(matcher, record->project)->changes, number, add);
    else if (record->author)
        enlist(matcher, &person_at(matcher, record->author)->reports, number, add);
    outcomes_list(matcher, number, add);
}

static void learn_paths(Matcher *matcher, const Payload *payload, guint32 tracker)
{
    for (const char *path = NULL; (path = payload_name(payload, SECTION_FILES, path));) {
        g_autofree char *base_name = g_path_get_basename(path);
        table_set(matcher->path_of_file, hash_pair(tracker, hash_name(base_name)),
                  registry_add(&matcher->paths, path));
    }
}

static void learn_filing(Matcher *matcher, guint32 number, const Fact *fact, const Payload *payload)
{
    guint32 time = clock_time(fact->time);
    guint32 tracker =
        registry_add(&matcher->trackers, payload_name(payload, SECTION_PROJECT, NULL));
    guint32 author = person_meet(matcher, payload_name(payload, SECTION_AUTHOR, NULL), time);
    Record *record = record_at(matcher, number);
    gboolean is_edit = record->order && record->project == tracker && record->author == author &&
                       record->kind == payload->head.kind;
    if (record->head)
        index_remove(matcher, number, record->head);
    record->head = 0;
    if (!is_edit)
        list_filing(matcher, number, FALSE);
    if (!tracker) {
        record->order = 0;
        return;
    }
    gboolean is_new = !record->order;
    if (is_new)
        record->order = ++matcher->totals.filed;
    record->project = tracker;
    record->author = author;
    record->created = time;
    record->kind = payload->head.kind;
    if (payload->lengths[SECTION_SKETCH] == sizeof(Sketch))
        record->title = *(const Sketch *)payload->sections[SECTION_SKETCH];
    if (author && payload->head.bot)
        person_at(matcher, author)->bot = TRUE;
    gboolean is_change = record->kind == REPORT_CHANGE;
    if (is_change)
        record->size = payload->head.detail;
    record->head = index_add(matcher, number, payload, is_change ? SOURCE_CHANGE : SOURCE_REPORT);
    index_measure(matcher, number, is_new);
    learn_paths(matcher, payload, tracker);
    if (!is_edit)
        list_filing(matcher, number, TRUE);
    if (is_new && record->kind == REPORT_ISSUE) {
        tracker_at(matcher, tracker)->filed++;
        calibration_update(matcher, tracker, time);
    }
}

static void learn_report(Matcher *matcher, guint32 number, const Fact *fact, const Payload *payload)
{
    guint32 time = clock_time(fact->time);
    gboolean replaces = record_at(matcher, number)->head != 0;
    Placement placement = catalogue_place(matcher, payload);
    authorship_learn(matcher, number, FALSE);
    learn_filing(matcher, number, fact, payload);
    commit_graph_learn(matcher, number, payload);
    authorship_learn(matcher, number, TRUE);
    outcomes_credit_author(matcher, number);
    if (payload->head.kind == REPORT_BUILD)
        runs_learn(matcher, number, payload, time);
    else
        runs_forget(matcher, number);
    if (payload->head.kind == REPORT_CHANGE)
        runs_learn_change(matcher, number, payload, time);
    catalogue_add(matcher, number, record_at(matcher, number)->head, &placement, payload, time);
    if (replaces)
        catalogue_prune(matcher, number);
    log_report(matcher, number);
}

/* It has no record, unless a build with its id was known to have failed. */
static void learn_passed_run(Matcher *matcher, const Fact *fact, const Payload *payload)
{
    guint32 failed = registry_find(&matcher->records, fact->subject);
    if (failed)
        learn_report(matcher, failed, fact, &(Payload){0});
    runs_learn(matcher, 0, payload, clock_time(fact->time));
}

static void count_piece(Matcher *matcher, Record *record, const Passage *piece, gboolean add)
{
    record->size += add ? 1 : -1;
    if (!record->order || !piece->author || piece->author == record->author)
        return;
    enlist(matcher, &tracker_at(matcher, record->project)->commenters, piece->author, add);
    enlist(matcher, &person_at(matcher, piece->author)->discussed, record_number(matcher, record),
           add);
}

static gboolean remove_piece(Matcher *matcher, guint32 number, guint32 slot)
{
    Record *record = record_at(matcher, number);
    for (gsize list = 0; list < G_N_ELEMENTS(record->pieces); list++) {
        for (guint32 *at = &record->pieces[list]; *at; at = &passage_at(matcher, *at)->next) {
            const Passage *piece = passage_at(matcher, *at);
            if (piece->slot != slot)
                continue;
            index_remove(matcher, number, *at);
            count_piece(matcher, record, piece, FALSE);
            *at = piece->next;
            return TRUE;
        }
    }
    return FALSE;
}

static void add_piece(Matcher *matcher, guint32 number, const Fact *fact, const Payload *payload)
{
    Placement placement = catalogue_place(matcher, payload);
    Record *record = record_at(matcher, number);
    if (!record->order)
        record->kind = payload->head.kind;
    record->active = MAX(record->active, clock_time(fact->time));
    guint32 offset = index_add(matcher, number, payload, SOURCE_PIECE);
    Passage *piece = pool_at(matcher->texts, offset);
    guint32 *list = &record->pieces[piece->failure_count == 0];
    piece->slot = hash_name(fact->slot);
    piece->author =
        person_meet(matcher, payload_name(payload, SECTION_AUTHOR, NULL), clock_time(fact->time));
    piece->next = *list;
    *list = offset;
    count_piece(matcher, record, piece, TRUE);
    catalogue_add(matcher, number, offset, &placement, payload, clock_time(fact->time));
}

static void learn_piece(Matcher *matcher, guint32 number, const Fact *fact, const Payload *payload)
{
    gboolean replaces = remove_piece(matcher, number, hash_name(fact->slot));
    if (fact->payload)
        add_piece(matcher, number, fact, payload);
    if (replaces)
        catalogue_prune(matcher, number);
}

/* A link may change which issue stands for a failure. */
static void set_link(Matcher *matcher, guint32 number, DuplicateLink link)
{
    guint32 original = record_at(matcher, number)->original;
    groups_set_link(matcher, number, link);
    if (record_at(matcher, number)->original != original)
        log_report(matcher, number);
}

static void learn_outcome(Matcher *matcher, guint32 number, const Fact *fact,
                          const Payload *payload)
{
    guint32 target = registry_add(&matcher->records, payload_name(payload, SECTION_TARGET, NULL));
    set_link(matcher, number,
             (DuplicateLink){.slot = LINK_SLOT_OUTCOME, .target = target, .same = TRUE});
    outcomes_learn(matcher, number, fact->payload ? payload : NULL, clock_time(fact->time));
}

static void learn_statement(Matcher *matcher, guint32 number, const Fact *fact,
                            const Payload *payload)
{
    DuplicateLink link = {
        .slot = hash_name(fact->slot),
        .target = registry_add(&matcher->records, payload_name(payload, SECTION_TARGET, NULL)),
        .same = payload->head.detail == STATEMENT_DUPLICATE,
        .time = clock_time(fact->time),
    };
    set_link(matcher, number, link);
    rulings_set(matcher, (Ruling){number, link.slot, DECISION_DIFFERENT, .target = link.target},
                link.target && !link.same);
}

static void learn_decision(Matcher *matcher, guint32 number, const Fact *fact,
                           const Payload *payload)
{
    const char *fingerprints[2];
    payload_texts(payload, fingerprints, G_N_ELEMENTS(fingerprints));
    Ruling ruling = {
        .record = number,
        .slot = hash_name(fact->slot),
        .type = payload->head.detail,
        .fingerprint = fingerprint_hash(fingerprints[0]),
        .target = registry_add(&matcher->records, payload_name(payload, SECTION_TARGET, NULL)),
        .target_fingerprint = fingerprint_hash(fingerprints[1]),
    };
    rulings_set(matcher, ruling, fact->payload != NULL);
}

static void learn_closing(Matcher *matcher, guint32 number, const Fact *fact,
                          const Payload *payload)
{
    Record *record = record_at(matcher, number);
    record->closed = fact->payload ? MAX(clock_time(fact->time), 1) : 0;
    record->resolution = payload->head.detail;
    catalogue_learn_closing(matcher, number, payload);
    outcomes_learn_fix(
        matcher, number,
        registry_add(&matcher->records, payload_name(payload, SECTION_TARGET, NULL)));
}

static void learn_project(Matcher *matcher, const Fact *fact, const Payload *payload)
{
    guint32 tracker = registry_add(&matcher->trackers, fact->subject);
    if (!tracker)
        return;
    tracker_at(matcher, tracker)->description =
        registry_add(&matcher->descriptions, payload_name(payload, SECTION_JSON, NULL));
    project_rules_refresh(matcher, tracker);
}

void matcher_learn(Matcher *matcher, const Fact *fact)
{
    g_auto(Payload) payload;
    payload_read(&payload, fact->payload);
    if (g_str_equal(fact->slot, SLOT_PROJECT)) {
        learn_project(matcher, fact, &payload);
        return;
    }
    if (fact_is_passed_run(fact)) {
        learn_passed_run(matcher, fact, &payload);
        return;
    }
    guint32 number = registry_add(&matcher->records, fact->subject);
    if (!number || number >> (32 - RECORD_SHIFT))
        return;
    if (g_str_equal(fact->slot, SLOT_FILED))
        learn_report(matcher, number, fact, &payload);
    else if (g_str_has_prefix(fact->slot, SLOT_PIECE_PREFIX))
        learn_piece(matcher, number, fact, &payload);
    else if (g_str_equal(fact->slot, SLOT_OUTCOME))
        learn_outcome(matcher, number, fact, &payload);
    else if (g_str_equal(fact->slot, SLOT_CLOSED))
        learn_closing(matcher, number, fact, &payload);
    else if (g_str_has_prefix(fact->slot, SLOT_STATEMENT_PREFIX))
        learn_statement(matcher, number, fact, &payload);
    else if (g_str_has_prefix(fact->slot, SLOT_DECISION_PREFIX))
        learn_decision(matcher, number, fact, &payload);
}
