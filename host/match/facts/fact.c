#include "match/facts/fact.h"

#include <string.h>

#include "extract/causes/distinct.h"
#include "match/facts/form.h"
#include "match/facts/offsets.h"
#include "match/facts/payload.h"
#include "match/facts/run_fact.h"
#include "match/remarks/statements.h"
#include "match/suggestions/places.h"
#include "match/suspects/commit_graph.h"
#include "model/text.h"
#include "model/versions.h"

enum {
    MAX_REFERENCES = 16,
    MAX_CHOSEN = 64,
    MAX_MENTIONS = 8,
    MAX_FILES = 32,
    WORDED_FRAMES = 3,
    WORDS_PER_COMMENT = 48,
    COMMENT_WORDS_PER_REPORT = 128,
};

#define NAME_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_"

void fact_free(Fact *fact)
{
    if (!fact)
        return;
    g_free(fact->subject);
    g_free(fact->slot);
    g_bytes_unref(fact->payload);
    g_free(fact);
}

/* Takes the slot and the payload. */
static Fact *fact_new(const char *subject, char *slot, gint64 time, gboolean private,
                      GByteArray *payload)
{
    Fact *fact = g_new(Fact, 1);
    *fact = (Fact){g_strdup(subject), NULL, time, private, g_byte_array_free_to_bytes(payload)};
    fact->slot = slot;
    return fact;
}

static void add_fact(GPtrArray *facts, const Report *report, char *slot, gint64 time,
                     gboolean private, GByteArray *payload)
{
    g_ptr_array_add(facts, fact_new(report->id, slot, MAX(time, report->created_at),
                                    private || report->private, payload));
}

static gboolean is_evidence(const Piece *piece)
{
    return !piece->bot && !(piece->author && is_bot_name(piece->author));
}

static gboolean came_with_report(const Piece *piece, const Report *report)
{
    return piece->attachment && piece->created_at <= report->created_at &&
           (!piece->private || report->private);
}

static gboolean counts(const Piece *piece, const Report *report, gboolean as_filed)
{
    return is_evidence(piece) && (!as_filed || came_with_report(piece, report));
}

static void add_distinct(GPtrArray *all, GHashTable *seen, const GPtrArray *signatures)
{
    for (guint i = 0; i < signatures->len; i++) {
        Signature *signature = signatures->pdata[i];
        if (!seen || g_hash_table_add(seen, signature->fingerprint))
            g_ptr_array_add(all, signature);
    }
}

GPtrArray *signatures_in_evidence(const Report *report, gboolean as_filed)
{
    gboolean is_build = report->kind == REPORT_BUILD;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) seen = is_build ? NULL : g_hash_table_new(g_str_hash, g_str_equal);
    add_distinct(all, seen, report->signatures);
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (counts(piece, report, as_filed))
            add_distinct(all, seen, piece->signatures);
    }
    return is_build ? distinct_failures(all) : g_steal_pointer(&all);
}

static void add_failures(GByteArray *payload, TermSet *terms, const GPtrArray *signatures,
                         const Report *report)
{
    guint count = MIN(signatures->len, failures_learned(report->kind));
    g_autofree HashedSignature *failures = g_new(HashedSignature, count);
    for (guint i = 0; i < count; i++) {
        failures[i] = signature_hashed(signatures->pdata[i], report);
        /* A later stack with no failure of its own is a thread of a dump, most likely idle. */
        failures[i].generic |= i > 0 && !failures[i].kind;
        signature_add_terms(&failures[i], terms);
    }
    payload_add(payload, SECTION_FAILURES, failures, count * sizeof *failures);
}

/* The first failure's words count, though they may stand deep in a log or in an attachment. */
static void add_failure_words(TermSet *terms, const Signature *signature)
{
    terms_add_words(terms, signature->kind);
    terms_add_words(terms, signature->message);
    terms_add_words(terms, signature->test);
    terms_add_words(terms, signature->subsystem);
    for (guint i = 0; i < MIN(signature->frames->len, WORDED_FRAMES); i++)
        terms_add_words(terms, signature->frames->pdata[i]);
}

static void add_some(GPtrArray *names, const GPtrArray *more, guint most)
{
    for (guint i = 0; i < more->len && names->len < most; i++)
        names_add(names, more->pdata[i]);
}

static void add_files(GByteArray *payload, TermSet *terms, const Report *change)
{
    g_autoptr(GPtrArray) files = names_new();
    add_some(files, change->files, MAX_FILES);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *base_name = g_path_get_basename(files->pdata[i]);
        terms_add_key(terms, key_of_file(base_name), 0);
        terms_add_words(terms, files->pdata[i]);
    }
    for (guint i = 0; i < MIN(change->functions->len, MAX_FILES); i++)
        terms_add_words(terms, change->functions->pdata[i]);
    payload_add_names(payload, SECTION_FILES, files);
}

/* "@name", or in Jira "[~name]". */
static void add_mentions(GByteArray *payload, const char *text)
{
    g_autoptr(GPtrArray) names = names_new();
    for (const char *at = text; at && (at = strpbrk(at, "@~")) && names->len < MAX_MENTIONS; at++) {
        int before = at > text ? at[-1] : ' ';
        if (*at == '~' ? before != '[' : g_ascii_isalnum(before))
            continue;
        gsize length = strspn(at + 1, *at == '~' ? NAME_BYTES "." : NAME_BYTES);
        if (!length)
            continue;
        g_autofree char *name = g_strndup(at + 1, length);
        names_add(names, name);
    }
    payload_add_names(payload, SECTION_MENTIONS, names);
}

static void add_references(GByteArray *payload, const Report *report, const char *text)
{
    g_autoptr(GPtrArray) ids = names_new();
    add_some(ids, report->references, MAX_REFERENCES);
    const char *texts[] = {report->title, text};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!texts[i] || report->kind == REPORT_BUILD)
            continue;
        g_autoptr(GPtrArray) named = references_in_text(report, texts[i]);
        add_some(ids, named, MAX_REFERENCES);
    }
    payload_add_names(payload, SECTION_REFERENCES, ids);
}

static void add_claims(GByteArray *payload, const Report *report, gboolean as_filed)
{
    g_autoptr(GPtrArray) ids = names_new();
    add_some(ids, report->claims, MAX_REFERENCES);
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (counts(piece, report, as_filed))
            add_some(ids, piece->claims, MAX_REFERENCES);
    }
    payload_add_names(payload, SECTION_CLAIMS, ids);
}

static void add_rejected(GByteArray *payload, const Report *report, gboolean as_filed)
{
    g_autoptr(GPtrArray) ids = names_new();
    g_autoptr(GPtrArray) statements = as_filed ? g_ptr_array_new() : statements_of_report(report);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        guint at = 0;
        if (statement->kind == STATEMENT_DIFFERENT)
            names_add(ids, statement->target);
        else if (g_ptr_array_find_with_equal_func(ids, statement->target, g_str_equal, &at))
            g_ptr_array_remove_index(ids, at);
    }
    for (guint i = 0; i < report->decisions->len; i++) {
        const Decision *decision = report->decisions->pdata[i];
        if (decision->type == DECISION_DIFFERENT && !decision->time)
            names_add(ids, decision->target);
    }
    payload_add_names(payload, SECTION_REJECTED, ids);
}

static GByteArray *write_filing(const Report *report, gboolean as_filed, TermSet *terms)
{
    GByteArray *payload = payload_new(
        (PayloadHead){report->kind, report->bot != FALSE,
                      report->kind == REPORT_CHANGE ? MIN(report->files->len, G_MAXUINT16) : 0});
    const char *text = report->evidence ? report->evidence : report->body;
    g_auto(Form) form = form_read(report->kind == REPORT_BUILD ? NULL : text);
    g_autoptr(GPtrArray) signatures = signatures_in_evidence(report, as_filed);
    if (report->kind != REPORT_BUILD)
        terms_add_title(terms, report->title);
    form_describe(&form, payload, terms);
    if (report->kind == REPORT_CHANGE) {
        add_files(payload, terms, report);
        commit_graph_describe(payload, report);
    } else {
        add_failures(payload, terms, signatures, report);
        add_claims(payload, report, as_filed);
        add_rejected(payload, report, as_filed);
        add_mentions(payload, form.written);
    }
    if (signatures->len) {
        add_failure_words(terms, signatures->pdata[0]);
        places_describe(payload, signatures->pdata[0]);
    }
    if (report->kind != REPORT_BUILD) {
        Sketch sketch = sketch_of(report->title);
        payload_add(payload, SECTION_SKETCH, &sketch, sizeof sketch);
        offsets_add_terms(terms, text);
        terms_add_body(terms, form.written);
    }
    payload_add(payload, SECTION_TERMS, terms->entries, terms->count * sizeof(guint32));
    payload_add_name(payload, SECTION_PROJECT, report->project);
    payload_add_name(payload, SECTION_AUTHOR, report->author);
    add_references(payload, report, text);
    if (report->kind == REPORT_BUILD || report->kind == REPORT_CHANGE)
        run_fact_write(payload, report);
    return payload;
}

GBytes *payload_of_filing(const Report *report, gboolean as_filed)
{
    TermSet terms = {0};
    return g_byte_array_free_to_bytes(write_filing(report, as_filed, &terms));
}

/* A comment adds a few words that its report lacks. */
static void add_new_words(TermSet *terms, const Piece *piece, const TermSet *filed, TermSet *said)
{
    if (piece->attachment || said->count >= COMMENT_WORDS_PER_REPORT)
        return;
    TermSet words = {0};
    terms_add_words(&words, piece->evidence ? piece->evidence : piece->body);
    guint added = 0;
    for (guint i = 0; i < words.count && added < WORDS_PER_COMMENT; i++) {
        guint32 key = entry_key(words.entries[i]);
        if (terms_contain(filed, key) || terms_contain(said, key))
            continue;
        terms_add_key(terms, key, 0);
        if (!piece->private)
            terms_add_key(said, key, 0);
        added++;
    }
}

static void add_pieces(GPtrArray *facts, const Report *report, const TermSet *filed)
{
    TermSet said = {0};
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (!is_evidence(piece) || came_with_report(piece, report))
            continue;
        GByteArray *payload = payload_new((PayloadHead){.kind = report->kind});
        TermSet terms = {0};
        add_failures(payload, &terms, piece->signatures, report);
        add_new_words(&terms, piece, filed, &said);
        payload_add(payload, SECTION_TERMS, terms.entries, terms.count * sizeof(guint32));
        payload_add_name(payload, SECTION_AUTHOR, piece->author);
        add_fact(facts, report, g_strconcat(SLOT_PIECE_PREFIX, piece->id, NULL), piece->created_at,
                 piece->private, payload);
    }
}

static guint add_chosen(GByteArray *payload, Section section, const GPtrArray *names,
                        const GPtrArray *by_bot)
{
    g_autoptr(GPtrArray) chosen = names_new();
    for (guint i = 0; i < names->len && chosen->len < MAX_CHOSEN; i++)
        if (!names_contain(by_bot, names->pdata[i]))
            names_add(chosen, names->pdata[i]);
    payload_add_names(payload, section, chosen);
    return chosen->len;
}

static void add_outcome(GPtrArray *facts, const Report *report)
{
    g_autoptr(GByteArray) payload = payload_new((PayloadHead){.kind = report->kind});
    guint names =
        add_chosen(payload, SECTION_COMPONENTS, report->components, report->bot_components) +
        add_chosen(payload, SECTION_ASSIGNEES, report->assignees, report->bot_assignees);
    payload_add_name(payload, SECTION_TARGET, report->duplicate_of);
    if (names || report->duplicate_of || report->triaged_at)
        add_fact(facts, report, g_strdup(SLOT_OUTCOME), report->triaged_at, FALSE,
                 g_steal_pointer(&payload));
}

static void add_statements(GPtrArray *facts, const Report *report)
{
    g_autoptr(GPtrArray) statements = statements_of_report(report);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        GByteArray *payload = payload_new((PayloadHead){report->kind, FALSE, statement->kind});
        payload_add_name(payload, SECTION_TARGET, statement->target);
        char *slot =
            g_strdup_printf(SLOT_STATEMENT_PREFIX "%" G_GINT64_FORMAT "%s:%s", statement->time,
                            statement->private ? "-private" : "", statement->target);
        for (guint earlier = facts->len; earlier-- > 0;)
            if (g_str_equal(((const Fact *)facts->pdata[earlier])->slot, slot))
                g_ptr_array_remove_index(facts, earlier);
        add_fact(facts, report, slot, statement->time, statement->private, payload);
    }
}

static void add_decisions(GPtrArray *facts, const Report *report)
{
    for (guint i = 0; i < report->decisions->len; i++) {
        const Decision *decision = report->decisions->pdata[i];
        if (decision->type == DECISION_DIFFERENT)
            continue; /* It is among the statements. */
        GByteArray *payload = payload_new((PayloadHead){report->kind, FALSE, decision->type});
        const char *const fingerprints[] = {decision->fingerprint, decision->target_fingerprint};
        payload_add_name(payload, SECTION_TARGET, decision->target);
        payload_add_texts(payload, fingerprints, G_N_ELEMENTS(fingerprints));
        g_autofree char *key = decision_key(decision);
        add_fact(facts, report, g_strconcat(SLOT_DECISION_PREFIX, key, NULL), decision->time,
                 decision->private, payload);
    }
}

static void add_closing(GPtrArray *facts, const Report *report)
{
    GByteArray *payload = payload_new((PayloadHead){report->kind, FALSE, report->resolution});
    g_autofree char *fixes = fixes_pack(report);
    payload_add_name(payload, SECTION_TARGET, report->fixed_by);
    payload_add_name(payload, SECTION_DETAILS, fixes);
    add_fact(facts, report, g_strdup(SLOT_CLOSED), report->closed_at, FALSE, payload);
}

static GByteArray *write_passed_run(const Report *run)
{
    GByteArray *payload = payload_new((PayloadHead){REPORT_BUILD, FALSE, RESULT_PASSED});
    payload_add_name(payload, SECTION_PROJECT, run->project);
    run_fact_write(payload, run);
    return payload;
}

GPtrArray *facts_of_report(const Report *report)
{
    GPtrArray *facts = g_ptr_array_new_with_free_func((GDestroyNotify)fact_free);
    if (report->kind == REPORT_BUILD && report->result == RESULT_PASSED) {
        add_fact(facts, report, g_strdup(SLOT_FILED), 0, FALSE, write_passed_run(report));
        return facts;
    }
    TermSet filed = {0};
    add_fact(facts, report, g_strdup(SLOT_FILED), 0, FALSE, write_filing(report, TRUE, &filed));
    if (report->kind == REPORT_CHANGE)
        return facts;
    add_pieces(facts, report, &filed);
    if (report->kind != REPORT_BUILD)
        add_outcome(facts, report);
    add_statements(facts, report);
    add_decisions(facts, report);
    if (report->closed_at && report->kind != REPORT_BUILD)
        add_closing(facts, report);
    return facts;
}

gboolean fact_is_passed_run(const Fact *fact)
{
    PayloadHead head = {0};
    if (fact->payload && g_bytes_get_size(fact->payload) >= sizeof head)
        memcpy(&head, g_bytes_get_data(fact->payload, NULL), sizeof head);
    return head.kind == REPORT_BUILD && head.detail == RESULT_PASSED &&
           g_str_equal(fact->slot, SLOT_FILED);
}

gboolean fact_is_correction(const Fact *fact)
{
    if (!g_str_has_prefix(fact->slot, SLOT_STATEMENT_PREFIX))
        return g_str_has_prefix(fact->slot, SLOT_DECISION_PREFIX);
    g_auto(Payload) payload;
    payload_read(&payload, fact->payload);
    return !fact->payload || payload.head.detail == STATEMENT_DIFFERENT;
}

Fact *fact_of_project(const Project *project)
{
    json_auto_t *json = project_to_json(project);
    g_autofree char *line = json_to_line(json);
    GByteArray *payload = payload_new((PayloadHead){0});
    payload_add_name(payload, SECTION_JSON, line);
    return fact_new(project->project, g_strdup(SLOT_PROJECT), 0, project->private, payload);
}
