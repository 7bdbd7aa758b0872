/* Who the bot is: a token's user, or a GitHub App with a token for each installation. */
#pragma once

#include "github/base/section.h"

/* Reads the App's key, if there is one. Logs why it refuses the options. */
gboolean auth_start(GitHub *github);
/* Schedules the fetching of a new installation token for the flow's repository. */
void auth_renew(Flow *flow);
/* Schedules the look-up of the bot's login, unless it is known or there is no token. */
void auth_identify(Flow *flow);
/* Corrects the login from the author of a comment that the bot has just written. */
void auth_confirm_login(Flow *flow, const char *login);
