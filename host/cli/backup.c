#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "model/error.h"

gboolean command_backup(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, 1, 1, error))
        return FALSE;
    const char *path = invocation_database(invocation, error);
    const char *target = invocation->arguments[0];
    g_autoptr(Store) store = path ? store_open(path, STORE_AS_IS, error) : NULL;
    if (!store)
        return FALSE;
    if (!store_path(store))
        return fail(error, ERROR_INPUT, "%s does not exist", path);
    if (access(target, F_OK) == 0)
        return fail(error, ERROR_INPUT, "%s exists already, and a backup replaces nothing", target);

    g_autofree char *draft = g_strconcat(target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp(draft);
    if (descriptor < 0)
        return fail(error, ERROR_STORAGE, "%s: %s", target, g_strerror(errno));
    gboolean copied = store_backup(store, draft, error) &&
                      ((fsync(descriptor) == 0 && rename(draft, target) == 0) ||
                       fail(error, ERROR_STORAGE, "%s: %s", target, g_strerror(errno)));
    close(descriptor);
    if (!copied)
        unlink(draft);
    return copied;
}
