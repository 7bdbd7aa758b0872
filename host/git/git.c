#include "git/git.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "model/error.h"
#include "model/text.h"

enum { LONGEST_PIECE = 4096, LONGEST_COMPLAINT = 300 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static char **command_line(const char *folder, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "git", "-C", folder, "--no-pager", NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    return g_strv_builder_end(words);
}

/* In a hook, git's own variables would name another repository than the folder. */
static char **environment(void)
{
    char **variables = g_environ_unsetenv(g_get_environ(), "GIT_DIR");
    variables = g_environ_unsetenv(variables, "GIT_WORK_TREE");
    return g_environ_setenv(variables, "GIT_ALLOW_PROTOCOL", "none", TRUE);
}

/* Cuts long pieces short. Returns whether it read to the end. */
static gboolean read_pieces(FILE *output, const GitCall *call)
{
    char piece[LONGEST_PIECE + 1];
    gsize length = 0;
    for (int byte; (byte = getc_unlocked(output)) != EOF;) {
        if (byte != call->delimiter) {
            piece[length] = (char)byte;
            length += length < LONGEST_PIECE;
            continue;
        }
        piece[length] = '\0';
        if (call->read && !call->read(piece, length, call->context))
            return FALSE;
        length = 0;
    }
    return TRUE;
}

static gboolean fail_as_git_did(FILE *complaints, GError **error)
{
    char bytes[LONGEST_PIECE] = "";
    if (fseek(complaints, 0, SEEK_SET) != 0 || !fread(bytes, 1, sizeof bytes - 1, complaints))
        return fail(error, ERROR_INPUT, "git failed");
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    g_autofree char *line = text_one_line(text, LONGEST_COMPLAINT);
    return fail(error, ERROR_INPUT, "git says: %s", line);
}

gboolean git_run(const char *folder, const GitCall *call, GError **error)
{
    g_autoptr(FILE) input = tmpfile();
    g_autoptr(FILE) complaints = tmpfile();
    if (!input || !complaints || fputs(call->input ? call->input : "", input) < 0 ||
        fseek(input, 0, SEEK_SET) != 0)
        return fail(error, ERROR_STORAGE, "cannot write a temporary file: %s", g_strerror(errno));
    g_auto(GStrv) words = command_line(folder, call->arguments);
    g_auto(GStrv) variables = environment();
    GPid child = 0;
    int descriptor = -1;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)words, (const char *const *)variables,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, fileno(input), -1,
            fileno(complaints), NULL, NULL, 0, &child, NULL, &descriptor, NULL, error))
        return FALSE;
    g_autoptr(FILE) output = fdopen(descriptor, "r");
    gboolean stopped = !read_pieces(output, call);
    if (stopped)
        kill(child, SIGTERM);
    int status = 0;
    waitpid(child, &status, 0);
    return stopped || status == 0 || fail_as_git_did(complaints, error);
}

static gboolean keep_first(const char *piece, G_GNUC_UNUSED gsize length, void *context)
{
    char **line = context;
    if (!*line)
        *line = g_strdup(piece);
    return TRUE;
}

char *git_line(const char *folder, const char *const *arguments, GError **error)
{
    g_autofree char *line = NULL;
    if (!git_run(folder, &(GitCall){arguments, NULL, '\n', keep_first, (void *)&line}, error))
        return NULL;
    return g_strdup(line ? line : "");
}
