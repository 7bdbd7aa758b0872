/* Runs the `git` program in a repository, and never lets it use the network. */
#pragma once

#include <glib.h>

/* Takes each piece of the output, less its delimiter. Returns FALSE when it has had enough. */
typedef gboolean (*GitReader)(const char *piece, gsize length, void *context);

typedef struct {
    const char *const *arguments; /* ended by NULL */
    const char *input;            /* may be NULL */
    char delimiter;
    GitReader read; /* may be NULL */
    void *context;
} GitCall;

/* Fails with what git said, if it did not exit with 0. */
gboolean git_run(const char *folder, const GitCall *call, GError **error);
/* The first line that a command prints, or NULL. The caller frees it. */
char *git_line(const char *folder, const char *const *arguments, GError **error);
