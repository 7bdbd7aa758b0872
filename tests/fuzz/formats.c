/* Any bytes as a user's formats, rules and hints are refused with a message, or read a log to
 * well-formed findings. The log is what follows the first NUL. crash_seeds.py writes seeds. */
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>

#include "extract/extract.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *data;
    size_t left;
} Log;

static gssize read_block(void *context, const void **bytes)
{
    Log *log = context;
    gssize length = (gssize)log->left;
    *bytes = log->data;
    log->left = 0;
    return length;
}

/* With nothing shipped, a load is quick. */
static char *make_empty_data_folder(void)
{
    char *folder = g_dir_make_tmp("fuzz-formats-XXXXXX", NULL);
    for (const char *const *name = (const char *[]){"rules", "formats", "hints", NULL}; *name;
         name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_assert_cmpint(g_mkdir(path, 0700), ==, 0);
    }
    return folder;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *folder;
    if (!folder)
        folder = make_empty_data_folder();
    size_t length = size ? strnlen((const char *)data, size) : 0;
    g_autofree char *path = g_build_filename(folder, "own.format", NULL);
    g_assert_true(g_file_set_contents_full(path, (const char *)data, (gssize)length,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(Rules) rules = rules_load(folder, (const char *[]){path, NULL}, &error);
    g_unlink(path);
    g_assert_true(!rules != !error);
    if (!rules)
        return 0;
    Log log = {data + length, size - length};
    g_autoptr(Findings) findings = extract_stream(rules, NULL, "log", NULL, read_block, &log);
    for (guint i = 0; i < findings->signatures->len; i++) {
        const Signature *signature = findings->signatures->pdata[i];
        g_assert_true(signature->fingerprint && signature->log_line > 0);
        g_assert_true(g_utf8_validate(signature->summary, -1, NULL));
        json_decref(signature_to_json(signature));
    }
    return 0;
}
