/* GitHub, GitHub Enterprise Server and Gitea as a source. docs/github.md is the manual. */
#include "entries.h"
#include "source.h"

const CmPlugin crashmatch_plugin = {
    .abi_major = CM_ABI_MAJOR,
    .abi_minor = CM_ABI_MINOR,
    .name = "github",
    .options = github_options,
    .markup = CM_MARKUP_MARKDOWN,
    .start = github_start,
    .stop = github_stop,
    .check = github_check,
    .poll = github_poll,
    .fetch = github_fetch,
    .publish = github_publish,
    .verify = github_verify,
    .receive = github_receive,
    .option_size = sizeof(CmOption),
    .actions = CM_ACTIONS_1_0 | CM_ACTION(CM_FIND_ISSUE) | CM_ACTION(CM_CREATE_ISSUE) |
               CM_ACTION(CM_REOPEN_ISSUE) | CM_ACTION(CM_CLOSE_AS_DUPLICATE) |
               CM_ACTION(CM_RERUN_FAILED_JOBS),
};
