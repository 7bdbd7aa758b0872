#include "reply/course.h"

#include "model/timestamp.h"

/* Two occurrences are this report and the one that it links. */
enum { OCCURRENCES_WORTH_TELLING = 3, LONGEST_SPAN_IN_DAYS = 120, MAX_FRAMES = 6 };

static void write_count(Writer *writer, const Failure *failure)
{
    gint64 days = (failure->last_seen - failure->first_seen) / SECONDS_PER_DAY + 1;
    write_words(writer, " Seen %d times", failure->occurrences);
    if (failure->first_seen && days > LONGEST_SPAN_IN_DAYS) {
        g_autofree char *since = timestamp_format(failure->first_seen, "%Y-%m");
        write_words(writer, " since %s", since);
    } else if (failure->first_seen && days > 1) {
        write_words(writer, " in %d days", (int)days);
    } else if (failure->first_seen) {
        write_words(writer, " within a day");
    }
    if (failure->confined_to) {
        write_words(writer, ", in runs on ");
        write_code(writer, failure->confined_to);
        write_words(writer, " alone");
    }
    write_words(writer, ".");
}

void write_course(Writer *writer, const Failure *failure)
{
    if (failure->occurrences >= OCCURRENCES_WORTH_TELLING)
        write_count(writer, failure);
    if (failure->flaky && failure->runs > failure->failed_runs)
        write_words(writer, " It is flaky: %d of %d runs had it.", failure->failed_runs,
                    failure->runs);
}

const char *signature_label(const Signature *signature)
{
    gboolean says_nothing =
        !signature->summary || g_ascii_strcasecmp(signature->summary, "failure") == 0;
    if (!says_nothing)
        return signature->summary;
    if (signature->test || signature->message)
        return signature->test ? signature->test : signature->message;
    return signature->frames->len ? signature->frames->pdata[0] : NULL;
}

void write_signature(Writer *writer, const Signature *signature)
{
    const char *label = signature_label(signature);
    write_words(writer, "```text\n");
    write_fenced_line(writer, "", label ? label : signature->kind);
    for (guint i = 0; i < MIN(signature->frames->len, MAX_FRAMES); i++)
        write_fenced_line(writer, "  at ", signature->frames->pdata[i]);
    write_words(writer, "```\n");
}
