#include "evaluate/text.h"

#include "evaluate/tally.h"
#include "model/text.h"

enum { WIDTH = 92, MAX_NAME = 200 };

static const char legend[] =
    "\nHow to read the columns:\n"
    "  Speaks on             The share of issues where the bot was sure enough to say it.\n"
    "  Then right            How often people agreed when it did. This is what readers see.\n"
    "  First guess right     Where people gave an answer, how often it was the best guess.\n"
    "  Right answer          How often it was among the best few guesses.\n"
    "A setting goes in the source's section of the configuration.\n";

static int number(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static char *name(const json_t *object, const char *key)
{
    return text_one_line(json_string_value(json_object_get(object, key)), MAX_NAME);
}

/* Never rounds to "0%" or "100%". */
static char *percentage(const json_t *share)
{
    int count = number(share, "count"), of = number(share, "of");
    double percent = 100.0 * count / of;
    if (count && percent < 1)
        return g_strdup("<1%");
    return count < of && percent > 99 ? g_strdup(">99%") : g_strdup_printf("%.0f%%", percent);
}

char *evaluation_share_to_text(const json_t *share, gboolean with_total)
{
    int of = number(share, "of");
    if (of < TALLY_MIN_CASES)
        return of ? g_strdup_printf("%d of %d*", number(share, "count"), of) : g_strdup("-");
    g_autofree char *percent = percentage(share);
    return with_total ? g_strdup_printf("%s of %d", percent, of) : g_steal_pointer(&percent);
}

/* Returns whether the row has a figure from too few cases. */
static gboolean append_topic(GString *text, const json_t *topic, const char *title,
                             const char *lack)
{
    int known = number(json_object_get(topic, "first"), "of");
    int checked = number(json_object_get(topic, "right"), "of");
    g_autofree char *spoke = evaluation_share_to_text(json_object_get(topic, "spoke"), FALSE);
    g_string_append_printf(text, "  %-22s%-12s", title, spoke);
    if (!known) {
        g_string_append_printf(text, "Nothing to check against: %s\n", lack);
        return FALSE;
    }
    g_autofree char *right = evaluation_share_to_text(json_object_get(topic, "right"), TRUE);
    g_autofree char *first = evaluation_share_to_text(json_object_get(topic, "first"), TRUE);
    g_autofree char *top = evaluation_share_to_text(json_object_get(topic, "top"), FALSE);
    g_string_append_printf(text, "%-19s%-19s%s in the top %d\n", right, first, top,
                           number(topic, "top_size"));
    return known < TALLY_MIN_CASES || (checked && checked < TALLY_MIN_CASES);
}

static void append_switches(GString *text, const json_t *switches)
{
    size_t i;
    const json_t *each;
    json_array_foreach (switches, i, each) {
        const char *setting = json_string_value(json_object_get(each, "setting"));
        g_string_append_printf(text, "  %s: ", json_string_value(json_object_get(each, "topic")));
        if (setting)
            g_string_append_printf(text, "fit for `%s`", setting);
        g_string_append_printf(text, "%s (%s).\n", setting ? "" : "leave off",
                               json_string_value(json_object_get(each, "reason")));
    }
}

static void append_section(GString *text, const json_t *section, const char *title)
{
    static const char *const topics[][3] = {
        {"duplicates", "Duplicates", "none is marked as a duplicate"},
        {"components", "Components", "none has a component"},
        {"assignees", "Assignees", "none is assigned"},
        {"assignees_not_self", "  not self-assigned", "none is assigned to someone else"},
    };
    int judged = number(section, "judged");
    if (!json_is_true(json_object_get(section, "enough_data"))) {
        g_string_append_printf(text, "\n%s: too little data (%d judged, and it takes %d).\n", title,
                               judged, TALLY_MIN_CASES);
        return;
    }
    g_autofree char *spoke = percentage(json_object_get(section, "spoke"));
    g_autofree char *linked = percentage(json_object_get(section, "linked"));
    g_string_append_printf(text,
                           "\n%s: the bot would have spoken on %s of %d issues, with a link "
                           "on %s.\n",
                           title, spoke, judged, linked);
    g_string_append_printf(text, "  %-22s%-12s%-19s%-19s%s\n", "", "Speaks on", "Then right",
                           "First guess right", "Right answer");
    gboolean thin = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(topics); i++)
        thin |=
            append_topic(text, json_object_get(section, topics[i][0]), topics[i][1], topics[i][2]);
    if (thin)
        g_string_append(text, "  * too little data to give a rate\n");
    append_switches(text, json_object_get(section, "switches"));
}

static void append_notes(GString *text, const json_t *result, const char *key, const char *title)
{
    g_string_append_printf(text, "\n%s\n", title);
    size_t i;
    const json_t *note;
    json_array_foreach (json_object_get(result, key), i, note) {
        gsize line_start = text->len;
        g_string_append(text, "  -");
        g_auto(GStrv) words = g_strsplit(json_string_value(note), " ", -1);
        for (char **word = words; *word; word++) {
            if (text->len - line_start + strlen(*word) >= WIDTH) {
                line_start = text->len + 1;
                g_string_append(text, "\n   ");
            }
            g_string_append_printf(text, " %s", *word);
        }
        g_string_append_c(text, '\n');
    }
}

char *evaluation_to_text(const json_t *result)
{
    const json_t *overall = json_object_get(result, "overall");
    const json_t *projects = json_object_get(result, "projects");
    int issues = number(result, "issues");
    if (!json_is_true(json_object_get(overall, "enough_data")))
        return g_strdup_printf("There is too little data: the history has %d issue%s, and a first "
                               "estimate takes about %d.\n",
                               issues, issues == 1 ? "" : "s", 2 * TALLY_MIN_CASES);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text,
                           "Each of %d issues was triaged on what came before it.\n"
                           "The figures are for the newer half of each project's issues.\n",
                           issues);
    if (json_array_size(projects) > 1)
        append_section(text, overall, "All projects");
    size_t i;
    const json_t *project;
    json_array_foreach (projects, i, project) {
        g_autofree char *title = name(project, "project");
        append_section(text, project, title);
    }
    g_string_append(text, legend);
    append_notes(text, result, "flatters", "What flatters these figures:");
    append_notes(text, result, "understates", "What understates them:");
    return g_string_free(text, FALSE);
}
