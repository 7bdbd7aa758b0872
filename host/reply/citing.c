#include "reply/citing.h"

#include <math.h>
#include <string.h>

#include "model/reason.h"
#include "model/text.h"

enum { MAX_REASONS = 2 };

static Report *look_up(const Citer *citer, const char *id)
{
    return citer->venue.lookup(id, citer->venue.lookup_context);
}

void cite_report_and_title(const Citer *citer, const Report *other)
{
    write_report_link(citer->writer, &citer->venue, other);
    if (other->kind != REPORT_BUILD && other->title && *other->title) {
        write_words(citer->writer, " ");
        write_prose(citer->writer, other->title);
    }
}

typedef struct {
    const Citer *citer;
    gboolean starts;
    gboolean is_lost;
} Sentence;

static void write_reason_part(ReasonPart part, const char *text, void *context)
{
    Sentence *sentence = context;
    Writer *writer = sentence->citer->writer;
    const char *number =
        part == REASON_REPORT ? venue_local_number(&sentence->citer->venue, writer, text) : NULL;
    if (part == REASON_WORDS)
        write_words(writer, "%c%s", sentence->starts ? g_ascii_toupper(*text) : *text, text + 1);
    else if (number)
        write_words(writer, "%s", number);
    else
        write_code(writer, text);
    sentence->starts = FALSE;
}

/* Nothing in a lone word shows that it is a password. */
static gboolean is_word_of_a_secret(const Citer *citer, const char *quote)
{
    const Report *report = citer->subject;
    Redactor *redactor = citer->writer->redactor;
    return report && !strchr(quote, ' ') &&
           (redactor_hides_word(redactor, report->title, quote) ||
            redactor_hides_word(redactor, text_or(report->evidence, report->body), quote));
}

/* A reason may name a report that has since been deleted or made private. */
static void check_reason_part(ReasonPart part, const char *text, void *context)
{
    Sentence *sentence = context;
    sentence->is_lost |= part == REASON_QUOTE && is_word_of_a_secret(sentence->citer, text);
    if (part != REASON_REPORT)
        return;
    g_autoptr(Report) named = look_up(sentence->citer, text);
    sentence->is_lost |= !named;
}

static void write_sentence(const Citer *citer, const GPtrArray *reasons, guint most,
                           const char *opening, const char *joint)
{
    Sentence sentence = {citer, !*opening, FALSE};
    for (guint i = 0, written = 0; i < reasons->len && written < most; i++) {
        sentence.is_lost = FALSE;
        reason_visit(reasons->pdata[i], check_reason_part, &sentence);
        if (sentence.is_lost)
            continue;
        write_words(citer->writer, "%s%s", written ? joint : ". ", written ? "" : opening);
        written++;
        reason_visit(reasons->pdata[i], write_reason_part, &sentence);
    }
    write_words(citer->writer, ".");
}

void cite_reasons(const Citer *citer, const GPtrArray *reasons, guint most)
{
    write_sentence(citer, reasons, most, "", "; ");
}

int shown_percent(double probability)
{
    return CLAMP((int)lround(probability * 100), 1, 99);
}

static void write_person(const Citer *citer, const char *name, gboolean may_mention)
{
    if (may_mention && citer->mention && citer->writer->markup == CM_MARKUP_MARKDOWN &&
        g_regex_match_simple("^[A-Za-z0-9][\\w.-]*\\z", name, 0, 0))
        write_words(citer->writer, "@%s", name);
    else
        write_code(citer->writer, name);
}

void cite_suspects(const Citer *citer, const GPtrArray *suspects)
{
    for (guint i = 0; i < suspects->len; i++) {
        const Suggestion *suspect = suspects->pdata[i];
        g_autoptr(Report) change = suspect->shown ? look_up(citer, suspect->name) : NULL;
        if (!change)
            continue;
        write_heading(citer->writer, "Suspect change");
        cite_report_and_title(citer, change);
        write_words(citer->writer, " (");
        if (change->author) {
            write_words(citer->writer, "by ");
            write_person(citer, change->author, FALSE);
            write_words(citer->writer, ", ");
        }
        write_words(citer->writer, "%d%%)", shown_percent(suspect->probability));
        write_sentence(citer, suspect->reasons, G_MAXUINT, "It ", ", and ");
        write_words(citer->writer, "\n");
    }
}

static void write_suggestions(const Citer *citer, const char *heading, const GPtrArray *suggestions,
                              gboolean people)
{
    guint written = 0;
    for (guint i = 0; i < suggestions->len; i++) {
        const Suggestion *suggestion = suggestions->pdata[i];
        if (!suggestion->shown)
            continue;
        if (written++)
            write_words(citer->writer, " ");
        else
            write_heading(citer->writer, heading);
        write_person(citer, suggestion->name, people);
        if (!suggestion->unmeasured)
            write_words(citer->writer, " (%d%%)", shown_percent(suggestion->probability));
        cite_reasons(citer, suggestion->reasons, written == 1 ? MAX_REASONS : 1);
    }
    write_words(citer->writer, "%s", written ? "\n" : "");
}

void cite_recommendations(const Citer *citer, const Triage *triage)
{
    write_suggestions(citer, "Recommended Components", triage->components, FALSE);
    write_suggestions(citer, "Recommended Assignees", triage->assignees, TRUE);
}
