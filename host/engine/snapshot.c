#include "engine/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "model/error.h"

#define MAGIC "CMINDEX1"

typedef struct {
    char magic[8];
    guint64 checksum; /* of everything after it */
    SnapshotLabel label;
} Header;
G_STATIC_ASSERT(sizeof(Header) == 64);

/* All that is needed to write a snapshot, so that a forked process need allocate nothing. */
typedef struct {
    const char *path;
    char *draft_path;
    int descriptor;
    Header header;
    GPtrArray *parts; /* of GBytes */
    XXH3_state_t *hash;
} Draft;

static void draft_clear(Draft *draft)
{
    g_free(draft->draft_path);
    g_ptr_array_unref(draft->parts);
    XXH3_freeState(draft->hash);
    if (draft->descriptor >= 0)
        close(draft->descriptor);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static gboolean write_all(int descriptor, const char *bytes, gsize length)
{
    for (gssize written = 0; length > 0; bytes += written, length -= written)
        if ((written = TEMP_FAILURE_RETRY(write(descriptor, bytes, length))) < 0)
            return FALSE;
    return TRUE;
}

static gboolean write_parts(Draft *draft)
{
    XXH3_64bits_reset(draft->hash);
    XXH3_64bits_update(draft->hash, &draft->header.label, sizeof draft->header.label);
    if (ftruncate(draft->descriptor, 0) != 0 ||
        lseek(draft->descriptor, sizeof(Header), SEEK_SET) < 0)
        return FALSE;
    for (guint i = 0; i < draft->parts->len; i++) {
        gsize length = 0;
        const char *bytes = g_bytes_get_data(draft->parts->pdata[i], &length);
        XXH3_64bits_update(draft->hash, bytes, length);
        if (!write_all(draft->descriptor, bytes, length))
            return FALSE;
    }
    draft->header.checksum = XXH3_64bits_digest(draft->hash);
    return pwrite(draft->descriptor, &draft->header, sizeof(Header), 0) == sizeof(Header);
}

/* Returns 0, or the number of the error. */
static int write_draft(Draft *draft)
{
    if (write_parts(draft) && rename(draft->draft_path, draft->path) == 0)
        return 0;
    int problem = errno;
    unlink(draft->draft_path);
    return problem;
}

/* The child sees the matcher as it is now. It must not keep the server's locks and sockets. */
static pid_t write_in_child(Draft *draft)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    draft->descriptor = dup2(draft->descriptor, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    _exit(write_draft(draft));
}

/* Whether the draft is this process's to write: another may hold it, or have just renamed it. */
static gboolean holds_draft(int descriptor, const char *draft)
{
    struct stat opened;
    struct stat named;
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &opened) == 0 &&
           stat(draft, &named) == 0 && opened.st_ino == named.st_ino;
}

static gboolean succeeded(const char *path, int problem, GError **error)
{
    return !problem || fail(error, ERROR_STORAGE, "%s.new: %s", path, g_strerror(problem));
}

gboolean snapshot_save(const char *path, const SnapshotLabel *label, Matcher *matcher,
                       pid_t *writer, GError **error)
{
    g_auto(Draft) draft = {.path = path,
                           .draft_path = g_strconcat(path, ".new", NULL),
                           .header = {.magic = MAGIC, .label = *label},
                           .parts = matcher_save(matcher),
                           .hash = XXH3_createState()};
    draft.descriptor = open(draft.draft_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (draft.descriptor < 0)
        return succeeded(path, errno, error);
    if (!holds_draft(draft.descriptor, draft.draft_path))
        return TRUE;
    if (writer && (*writer = write_in_child(&draft)) > 0)
        return TRUE;
    return succeeded(path, write_draft(&draft), error);
}

gboolean snapshot_wait(const char *path, pid_t writer, GError **error)
{
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(writer, &status, 0)) < 0)
        return succeeded(path, errno, error);
    if (WIFSIGNALED(status))
        return fail(error, ERROR_STORAGE, "%s.new: its writer was stopped: %s", path,
                    g_strsignal(WTERMSIG(status)));
    return succeeded(path, WEXITSTATUS(status), error);
}

gboolean snapshot_writer_has_ended(pid_t writer)
{
    siginfo_t ending = {0};
    return waitid(P_PID, writer, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
}

static gboolean read_bytes(void *bytes, gsize length, void *file)
{
    return fread(bytes, 1, length, file) == length;
}

static gboolean checksum_agrees(FILE *file, const Header *header)
{
    enum { BLOCK_BYTES = 1 << 18 };
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    XXH3_state_t *hash = XXH3_createState();
    XXH3_64bits_reset(hash);
    XXH3_64bits_update(hash, &header->label, sizeof header->label);
    for (gsize length; (length = fread(block, 1, BLOCK_BYTES, file)) > 0;)
        XXH3_64bits_update(hash, block, length);
    gboolean agrees = XXH3_64bits_digest(hash) == header->checksum;
    XXH3_freeState(hash);
    return agrees;
}

Matcher *snapshot_load(const char *path, Weights *weights, SnapshotLabel *label, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail(error, ERROR_STORAGE, errno == ENOENT ? "is missing" : "cannot be read");
        return NULL;
    }
    Header header;
    gboolean whole = fread(&header, sizeof header, 1, file) &&
                     memcmp(header.magic, MAGIC, sizeof header.magic) == 0 &&
                     checksum_agrees(file, &header);
    gsize size = whole ? ftell(file) - sizeof header : 0;
    whole = whole && fseek(file, sizeof header, SEEK_SET) == 0;
    Matcher *matcher = whole ? matcher_load(weights, size, read_bytes, file, NULL) : NULL;
    fclose(file);
    if (matcher)
        *label = header.label;
    else
        fail(error, ERROR_STORAGE,
             whole ? "was made by another version or with other weights" : "is damaged");
    return matcher;
}
