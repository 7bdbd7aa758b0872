/* One function a command. Each returns FALSE on failure, with `error` set unless it has already
 * said why. ERROR_USAGE exits with 2, and any other failure with 1. */
#pragma once

#include "cli/invocation.h"

gboolean command_backup(Invocation *invocation, GError **error);
gboolean command_check(Invocation *invocation, GError **error);
gboolean command_digest(Invocation *invocation, GError **error);
gboolean command_duplicates(Invocation *invocation, GError **error);
gboolean command_evaluate(Invocation *invocation, GError **error);
gboolean command_export(Invocation *invocation, GError **error);
gboolean command_extract(Invocation *invocation, GError **error);
gboolean command_import(Invocation *invocation, GError **error);
gboolean command_replay(Invocation *invocation, GError **error);
gboolean command_serve(Invocation *invocation, GError **error);
gboolean command_submit(Invocation *invocation, GError **error);
gboolean command_suspects(Invocation *invocation, GError **error);
gboolean command_sync(Invocation *invocation, GError **error);
gboolean command_train(Invocation *invocation, GError **error);
gboolean command_triage(Invocation *invocation, GError **error);
