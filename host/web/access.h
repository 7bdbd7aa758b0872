/* Who is asking, and from where. */
#pragma once

#include "runtime/http_server.h"

gboolean access_has_token(const Exchange *exchange, const char *token);
/* Whether the client is local, or has the token, which may be NULL. */
gboolean access_is_granted(const Exchange *exchange, const char *token);
/* Whether a browser says that a page of another site made the request. */
gboolean access_is_cross_site(const Exchange *exchange);
/* What to call the client in a decision. The caller frees it. */
char *access_client_name(const Exchange *exchange);
