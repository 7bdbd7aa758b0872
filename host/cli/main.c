#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <uv.h>

#include "build_config.h"
#include "cli/commands.h"
#include "model/error.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *name;
    const char *usage;
    const char *summary;
    gboolean (*run)(Invocation *invocation, GError **error);
} Command;

static const Command commands[] = {
    {"serve", "serve [OWNER/REPO...]", "Run the bot", command_serve},
    {"sync", "sync [OWNER/REPO...]", "Poll, triage and post once, then exit", command_sync},
    {"check", "check [--offline]", "Test the configuration and each source's access",
     command_check},
    {"triage", "triage [--json] FILE|-|URL|ID", "Print the comment for one report", command_triage},
    {"digest", "digest [--since 24h|DATE]", "Show the red builds, grouped by failure",
     command_digest},
    {"duplicates", "duplicates [--project P]", "List the open issues that seem to be one",
     command_duplicates},
    {"submit", "submit --server URL --job J [FILE...]", "Send a CI run and its logs to the bot",
     command_submit},
    {"import", "import FILE...", "Store history files", command_import},
    {"export", "export", "Print the database as a history", command_export},
    {"backup", "backup FILE", "Copy the database, even while the bot runs", command_backup},
    {"extract", "extract [--json] FILE...", "Print the failures in logs", command_extract},
    {"suspects", "suspects GOOD..BAD LOG", "Name the commit that may have caused a failure",
     command_suspects},
    {"replay", "replay FILE", "Triage each report of a history on what came before it",
     command_replay},
    {"train", "train FILE...", "Fit the ranking weights", command_train},
    {"evaluate", "evaluate [FILE]", "Show how often the bot would speak, and be right",
     command_evaluate},
};

static void print_help(FILE *stream)
{
    fputs("Usage: crashmatch [--config FILE] [--db FILE] COMMAND\n\n"
          "Finds the duplicates of a crash report, its component and who should look.\n\n",
          stream);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-31s%s\n", commands[i].usage, commands[i].summary);
    fputs("\nRun `crashmatch COMMAND --help` for a command's options, or `crashmatch --version`.\n",
          stream);
}

/* Global options may stand before the command. */
static int find_command_word(int count, char **words)
{
    int at = 1;
    while (at < count && g_regex_match_simple("^--(config|db)(=|$)", words[at], G_REGEX_RAW, 0))
        at += strchr(words[at], '=') ? 1 : 2;
    return at;
}

static const Command *find_command(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_strcmp0(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

static int run(const Command *command, char **words, int command_word)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (int i = 0; words[i]; i++)
        if (i != command_word)
            g_strv_builder_add(arguments, words[i]);
    g_autoptr(Redactor) redactor = redactor_new();
    LogStyle log = {.redactor = redactor};
    log_install(&log);
    Invocation invocation = {.log = &log,
                             .command = command->name,
                             .usage = command->usage,
                             .summary = command->summary,
                             .arguments = g_strv_builder_end(arguments)};
    g_autoptr(GError) error = NULL;
    gboolean done = command->run(&invocation, &error);
    invocation_clear(&invocation);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        done = fail(&error, ERROR_STORAGE, "cannot write the output: %s", g_strerror(errno));
    log.timed = FALSE;
    if (error)
        g_message("%s", error->message);
    if (!g_error_matches(error, CRASHMATCH_ERROR, ERROR_USAGE))
        return done ? EXIT_SUCCESS : EXIT_FAILURE;
    fprintf(stderr, "Usage: crashmatch %s\n", command->usage);
    return EXIT_USAGE;
}

int main(int count, char **words)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    g_set_prgname("crashmatch");
    /* A limit on the size of files is an error to report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    int at = find_command_word(count, words);
    char *word = at < count ? words[at] : NULL;
    if (!word) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word)) {
        const Command *topic = find_command(words[at + 1]);
        if (topic)
            return run(topic, (char *[]){words[0], word, "--help", NULL}, 1);
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (g_str_equal(word, "--version")) {
        puts("crashmatch " CRASHMATCH_VERSION);
        return EXIT_SUCCESS;
    }
    const Command *command = find_command(word);
    if (command) {
        int status = run(command, words, at);
        /* Worker threads must end before OpenSSL does, or what it holds for them is never freed. */
        uv_library_shutdown();
        return status;
    }
    fprintf(stderr, "crashmatch: %s %s; see `crashmatch --help`\n",
            *word == '-' ? "a command must come before" : "there is no command", word);
    return EXIT_USAGE;
}
