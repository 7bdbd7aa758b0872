#include "extract/causes/cues.h"

#include <string.h>

#include "extract/pattern.h"

/* A word of a sentence, and not a part of a path, an option or a name. */
#define WORD(words) "(?<![\\w/.=-])(?:" words ")(?![\\w/=-]|\\.\\w)"

enum { LONG_LINE_BYTES = 400, LONG_LINE_WEIGHT = -2 };

typedef struct {
    int weight;
    Pattern pattern;
} Cue;

/* Each that a line has adds its weight. */
static Cue alarms[] = {
    /* Labelled as an error */
    {4,
     {WORD("(?i:error|fatal|fail|failed|failure|panic)") " ?[:\\]![(]"
                                                         "|" WORD(
                                                             "ERROR|ERR!|FATAL|FAIL|FAILED|FAILURE|"
                                                             "CRITICAL|KO") "|^(?:E:|!|(?i:error|"
                                                                            "fatal)) "
                                                                            "|\\w(?:Error|"
                                                                            "Exception)(?::|$)|✖|✗|"
                                                                            "✘|❌|^× |^\\*\\*\\* ",
      NULL}},
    /* Says that something went wrong */
    {3,
     {"(?i)" WORD("errors?|fatal|fail(?:s|ed|ing|ures?)?|cannot|can't|could ?n[o']t|unable to"
                  "|not (?:found|installed|defined|supported|allowed|permitted|recognized|valid)"
                  "|no such|does ?n[o']t (?:exist|match)|did ?n[o']t|is not|are not|must|missing"
                  "|invalid|illegal|unexpected(?:ly)?|undefined|unknown|unrecognized|unresolved"
                  "|unsupported|unmet|denied|refused|rejected|forbidden|unauthorized|timed out"
                  "|expected|mismatch|differs?|conflicts?|abort(?:ed|ing)?|killed|crashed|broken"
                  "|segmentation fault|corrupt(?:ed)?|exceeded|exceeds|incorrect|wrong|malformed"
                  "|violations?|vulnerabilit(?:y|ies)|out of date|too (?:long|many|large|low)"
                  "|no \\w+ (?:\\w+ )?(?:found|available)|(?:issues|problems) found"),
      NULL}},
    /* Points into a file */
    {3,
     {"^[^ .]*+(?:\\.[^ .]*+)*?\\.\\w++(?::\\d|\\(\\d+[,)]|: ?line \\d)|\\bline \\d+(?:[:.]|,? "
      "col)",
      NULL}},
    /* Opens a diff, as formatters and checks of generated files print */
    {3, {"^(?:diff (?:--git|-\\w+) |Diff in |would reformat )", NULL}},
};

static Cue doubts[] = {
    {-5,
     {"(?i)" WORD("warn(?:ing)?|deprecat\\w+|notice|note|hint|ignor(?:ed|ing)|skip(?:ped|ping)?"
                  "|optional") "|^W: |\\wWarning:",
      NULL}},
    /* Something passed, whatever its name holds */
    {-8,
     {"^(?:ok\\b|✓|✔|√|PASS|\\[ (?:OK|RUN|PASSED) \\]|--- PASS|=== RUN|checking |-- Looking "
      "|-- Performing Test )|(?: \\.\\.\\.|:) (?:ok|OK|\\[OK\\])\\b|\\bPASSED\\b"
      "|(?i:(?<![\\d.])(?:0|no|without) (?:errors?|fail\\w+)|(?:errors?|fail\\w+)[:=] ?0\\b)",
      NULL}},
    /* Counts the failures that stand above it */
    {-3,
     {"(?i)(?<![\\w.:])\\d+ (?:\\w+ )?(?:errors?|fail\\w+|problems?)\\b|(?:errors|failures): \\d"
      "|\\b(?:see|for) (?:\\w+ ){0,3}(?:above|details|information)\\b|\\bprevious errors?\\b",
      NULL}},
    {-2, {WORD("INFO|DEBUG|TRACE|info|debug") "|(?i)\\b(?:retry|retrying|trying again)\\b", NULL}},
    /* Source code, a diff's line, or advice */
    {-3, {"^(?:[+-]\\S|\\d+ \\| |> \\d+ \\||echo |if |If )|[;{]$", NULL}},
};

static int weigh(Cue *cues, gsize count, const char *line)
{
    int weight = 0;
    for (gsize i = 0; i < count; i++)
        weight += pattern_find(&cues[i].pattern, line, NULL) ? cues[i].weight : 0;
    return weight;
}

int cues_weigh(const char *line)
{
    int weight = weigh(alarms, G_N_ELEMENTS(alarms), line);
    if (weight == 0)
        return 0;
    return weight + weigh(doubts, G_N_ELEMENTS(doubts), line) +
           (strlen(line) > LONG_LINE_BYTES ? LONG_LINE_WEIGHT : 0);
}

gboolean cues_is_filler(const char *line)
{
    static Pattern fillers[] = {
        /* No words; a service's own lines; a command's echo; a frame */
        {"^[^A-Za-z\\x80-\\xff]*$|^(?:travis_|section_(?:start|end):|##\\[|\\[Pipeline\\]|\\["
         "command\\]"
         "|\\$ |\\++ |> \\S+@\\S+ |at \\S.*[\\d)\\]]$|from \\S+:\\d+:in |File \".*\", line \\d"
         "|\\S+:\\d+:in [`'][^']*'$|\\.\\.\\. \\d+ more|The command \")",
         NULL},
        /* An exit status */
        {"(?i)exit(?:ed with \\d|(?:ed)?(?: with)?(?: (?:error|exit|non-zero))? "
         "?(?:code|status|value))",
         NULL},
        {"non-zero (?:exit|code|status)|returned (?:error )?code \\d", NULL},
        /* A verdict with no reason */
        {"(?i)^\\W*+(?:\\w++\\W++)?(?:(?:the )?(?:build|tests?|job|command|compilation|task) )?"
         "(?:fail(?:ed|ure)?|aborted|errors?)(?: in [\\dhms. ]+| with an exception)?\\W*$",
         NULL},
        /* What make, ninja, npm, Yarn, Maven, Gradle, Rake, Grunt and tox add to any failure */
        {"^(?:\\S*make(?:\\[\\d+\\])?: (?:\\*\\*\\* (?:\\[|Waiting)|Leaving|Entering|Target )"
         "|\\S*[Mm]akefile\\S*:\\d+: recipe for target|ninja: build stopped"
         "|npm (?:ERR!|error)(?:$| (?:code|errno|path|command|cwd|argv|node|npm|Linux|Darwin"
         "|System|Failed at|Test failed|Lifecycle|This is|A complete|Make sure|If you|not with"
         "|Tell the|You can|Or if|There is|Please include|not ok|\\S+@\\S+ \\S+: |\\S+\\.log$))"
         "|\\W*ELIFECYCLE|info Visit https://yarnpkg"
         "|\\[ERROR\\](?:$| (?:-> \\[Help|\\[Help|To see the|Re-run Maven|For more info|After corr"
         "|mvn <))|(?:> )?Run with --|\\(See full trace|Tasks: TOP|Aborted due to warnings"
         "|ERROR: (?:InvocationError|\\S+: commands failed))",
         NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(fillers); i++)
        if (pattern_find(&fillers[i], line, NULL))
            return TRUE;
    return FALSE;
}
