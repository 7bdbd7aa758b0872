/* The reasons for matches. Their words come from the new report and are checked against the
 * matcher's hashes, so they hold nothing that the matcher did not know. */
#include <string.h>

#include "match/duplicates/likeness.h"
#include "match/facts/offsets.h"
#include "match/suggestions/owners.h"
#include "model/reason.h"

enum { SHOWN_FRAMES = 9, LONGEST_NAME = 56, SHORTEST_MESSAGE = 8 };

#define LEAST_WORTH_OF_BEST 0.15F

typedef struct {
    const Query *query;
    const Report *report;
    const GPtrArray *signatures;
} Subject;

static gboolean is_assertion(const Signature *signature)
{
    return g_strcmp0(signature->kind, "assert") == 0;
}

/* A long name without its packages. */
static const char *short_name(const char *name)
{
    const char *parts[] = {name, name};
    for (const char *at = name; *at && strlen(name) > LONGEST_NAME; at++) {
        if (*at == '.' || (*at == ':' && at[1] != ':')) {
            parts[0] = parts[1];
            parts[1] = at + 1;
        }
    }
    return parts[0];
}

static char *site_reason(const Signature *signature, const Likeness *likeness)
{
    g_autofree char *site = g_strdup_printf("%s:%d", signature->file, signature->line);
    const char *what = is_assertion(signature) ? "assertion" : "failure";
    if ((guint32)signature->line == likeness->other->line)
        return reason_new("same %s at %q", what, site);
    return reason_new("same %s at %q (line %d there)", what, site, likeness->other->line);
}

static char *frames_reason(const Signature *signature, const Likeness *likeness)
{
    const char *top = short_name(signature->frames->pdata[0]);
    guint common = likeness->common_top_frames;
    if (likeness->other->prose || g_strcmp0(signature->format, "prose") == 0)
        return reason_new("both name %q", top);
    if (likeness->same_kind && likeness->bond == BOND_SAME && !is_assertion(signature))
        return common > 1 ? reason_new("same %q in %q, with the same top %d frames",
                                       signature->kind, top, MIN(common, SHOWN_FRAMES))
                          : reason_new("same %q in %q", signature->kind, top);
    return common > 1 ? reason_new("same top %d frames, from %q", MIN(common, SHOWN_FRAMES), top)
                      : reason_new("same top frame, %q", top);
}

static char *deeper_frame_reason(const Subject *subject, const Likeness *likeness)
{
    const HashedSignature *own = &subject->query->failures[likeness->own_index];
    const Signature *signature = subject->signatures->pdata[likeness->own_index];
    Chosen other = {likeness->other->frames, likeness->other->depth};
    guint first = 0;
    guint shared = 0;
    for (guint i = own->depth; i-- > 0;) {
        if (chosen_has(other, own->frames[i])) {
            first = i;
            shared++;
        }
    }
    return reason_new(shared > 1 ? "both stacks pass through %q, and share %d frames"
                                 : "both stacks pass through %q",
                      short_name(signature->frames->pdata[first]), shared);
}

static char *machine_reason(const Subject *subject, const Signature *signature)
{
    const char *machine = signature->machine ? signature->machine : subject->report->machine;
    return reason_new("also %q in %q on the machine %q, within a week", signature->kind,
                      signature->subsystem, machine);
}

static void explain_failure(const Subject *subject, const Likeness *likeness, GPtrArray *reasons)
{
    if (likeness->bond <= BOND_GENERIC)
        return;
    const Signature *signature = subject->signatures->pdata[likeness->own_index];
    if (likeness->bond == BOND_MACHINE)
        g_ptr_array_add(reasons, machine_reason(subject, signature));
    if (likeness->bond >= BOND_SITE && likeness->near_line &&
        (is_assertion(signature) || !likeness->common_top_frames))
        g_ptr_array_add(reasons, site_reason(signature, likeness));
    if (likeness->common_top_frames)
        g_ptr_array_add(reasons, frames_reason(signature, likeness));
    else if (likeness->bond == BOND_STACK)
        g_ptr_array_add(reasons, deeper_frame_reason(subject, likeness));
    if (likeness->message == 1 && (!reasons->len || strlen(signature->message) >= SHORTEST_MESSAGE))
        g_ptr_array_add(reasons, reason_new("same message, %q", signature->message));
    if (likeness->same_test)
        g_ptr_array_add(reasons, reason_new("same test, %q", signature->test));
    if (likeness->bond == BOND_SAME && !reasons->len)
        g_ptr_array_add(reasons,
                        reason_new("same failure, %q",
                                   signature->summary ? signature->summary : signature->kind));
}

static char *spell(const Report *report, guint32 key)
{
    char *word = term_spelling(report->title, key);
    return word ? word : term_spelling(report->evidence ? report->evidence : report->body, key);
}

/* A plain word tells little unless it is in a title. */
static float worth_of_word(const Query *query, guint index, const Passage *other)
{
    guint32 own = query->entries[index];
    for (guint i = 0; i < other->term_count && entry_class(own) <= TERM_CODE; i++) {
        guint32 entry = other->entries[i];
        if (entry >> TERM_SHIFT != own >> TERM_SHIFT)
            continue;
        gboolean tells = entry_class(own) == TERM_CODE || ((own | entry) & MARK_TITLE);
        float rarity = query->rarities[index];
        return rarity * rarity * entry_weight(own) * entry_weight(entry) * (tells ? 1 : 0.1F);
    }
    return 0;
}

static gboolean overlaps_any(const GPtrArray *words, const char *word)
{
    for (guint i = 0; i < words->len; i++)
        if (strcasestr(words->pdata[i], word) || strcasestr(word, words->pdata[i]))
            return TRUE;
    return FALSE;
}

/* Up to three of the most telling words that both have. */
static char *shared_words_reason(const Subject *subject, const Passage *other)
{
    const Query *query = subject->query;
    float worth[MAX_TERMS] = {0};
    for (guint i = 0; i < query->term_count; i++)
        worth[i] = worth_of_word(query, i, other);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (float least = 0; words->len < 3;) {
        guint best = 0;
        for (guint i = 1; i < query->term_count; i++)
            best = worth[i] > worth[best] ? i : best;
        if (worth[best] <= least)
            break;
        g_autofree char *word = spell(subject->report, query->keys[best]);
        if (word && !overlaps_any(words, word)) {
            least = MAX(least, worth[best] * LEAST_WORTH_OF_BEST);
            g_ptr_array_add(words, g_steal_pointer(&word));
        }
        worth[best] = 0;
    }
    static const char *const forms[] = {"similar text", "both mention %q", "both mention %q and %q",
                                        "both mention %q, %q and %q"};
    guint count = words->len;
    g_ptr_array_set_size(words, 3);
    return reason_new(forms[count], words->pdata[0], words->pdata[1], words->pdata[2]);
}

/* One offset may be shared by chance. */
static gboolean shares_offsets(const Subject *subject, const Passage *other)
{
    const Report *report = subject->report;
    TermSet offsets = {0};
    offsets_add_terms(&offsets, report->evidence ? report->evidence : report->body);
    guint shared = 0;
    for (guint i = 0; i < offsets.count; i++) {
        guint32 term =
            table_get(subject->query->matcher->term_numbers, entry_key(offsets.entries[i]));
        for (guint j = 0; j < other->term_count; j++)
            shared += other->entries[j] >> TERM_SHIFT == term;
    }
    return shared > 1;
}

static void explain_text(const Subject *subject, const Record *record, GPtrArray *reasons)
{
    const Query *query = subject->query;
    const Passage *head = passage_at(query->matcher, record->head);
    Overlap overlap = query_overlap(query, record);
    float title = sketch_similarity(&query->title, &record->title);
    g_autofree char *identifier = overlap.rare_identifier && !reasons->len
                                      ? spell(subject->report, overlap.rare_identifier)
                                      : NULL;
    if (title > 0.8F)
        g_ptr_array_add(reasons,
                        reason_new(title > 0.999F ? "same title" : "nearly the same title"));
    if (identifier)
        g_ptr_array_add(reasons, reason_new("both mention the rare %q", identifier));
    if (!reasons->len && shares_offsets(subject, head))
        g_ptr_array_add(reasons, reason_new("the top frames' addresses end in the same digits"));
    if (!reasons->len)
        g_ptr_array_add(reasons, shared_words_reason(subject, head));
    if (query->author && record->author == query->author && record->created &&
        query->created - record->created < 3600)
        g_ptr_array_add(reasons, reason_new("filed by the same person within the hour"));
}

static gboolean holds(const Numbers *numbers, guint32 number)
{
    return chosen_has((Chosen){numbers->values, numbers->count}, number);
}

static void explain_match(const Subject *subject, Match *match)
{
    const Query *query = subject->query;
    const Matcher *matcher = query->matcher;
    guint32 shown = registry_find(&matcher->records, match->id);
    guint32 witness = match->through ? registry_find(&matcher->records, match->through) : shown;
    if (!record_at(matcher, witness)->head || !record_at(matcher, shown)->head)
        return;
    Likeness likeness = likeness_of(query, witness);
    if (likeness.bond > BOND_GENERIC && witness != shown) {
        Likeness direct = likeness_of(query, shown);
        if (direct.bond >= likeness.bond) {
            likeness = direct;
            witness = shown;
        }
    }
    explain_failure(subject, &likeness, match->reasons);
    gboolean named = numbers_reach(matcher, &query->references, shown);
    gboolean claimed = holds(&query->claims, shown);
    if (record_at(matcher, witness)->kind != REPORT_BUILD &&
        (match->reasons->len || !(named || claimed)))
        explain_text(subject, record_at(matcher, witness), match->reasons);
    if (witness != shown && match->reasons->len) {
        g_autofree char *evidence = match->reasons->pdata[0];
        match->reasons->pdata[0] =
            reason_new("through its duplicate %r: %s", match->through, evidence);
        g_ptr_array_set_size(match->reasons, 1);
    }
    if (named)
        g_ptr_array_add(match->reasons, reason_new(holds(&query->references, shown)
                                                       ? "this report names it"
                                                       : "this report names a duplicate of it"));
    if (claimed)
        g_ptr_array_insert(match->reasons, 0, reason_new("its Known Issue block matches this log"));
}

static gboolean shows_a_match(const Triage *triage)
{
    for (guint i = 0; i < triage->matches->len; i++)
        if (((const Match *)triage->matches->pdata[i])->verdict)
            return TRUE;
    return FALSE;
}

void matcher_explain(Matcher *matcher, Triage *triage, const Report *report, gint64 now,
                     G_GNUC_UNUSED ReportLookup lookup, G_GNUC_UNUSED void *context)
{
    g_autoptr(GPtrArray) signatures = signatures_in_evidence(report, triage->as_filed);
    g_ptr_array_set_size(triage->signatures, 0);
    signatures_append_copies(triage->signatures, signatures);
    owners_apply(matcher, triage, report, now);
    if (!shows_a_match(triage))
        return;
    g_autoptr(GBytes) filing = payload_of_filing(report, triage->as_filed);
    Query query;
    query_init(&query, matcher, report->id, filing, report->created_at, now);
    for (guint i = 0; i < triage->matches->len; i++) {
        Match *match = triage->matches->pdata[i];
        if (match->verdict)
            explain_match(&(Subject){&query, report, signatures}, match);
    }
}
