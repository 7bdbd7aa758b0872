/* A plugin's HTTP request: it goes only to allowed origins, and its credentials only to their own.
 */
#pragma once

#include <crashmatch/plugin.h>
#include <curl/curl.h>

void transfer_start(CmTask *task, const CmRequest *request, CmResponseCallback parse,
                    CmResponseCallback done, void *context);
/* The client's HttpFinished. */
void transfer_finished(void *transfer, CURLcode code);
