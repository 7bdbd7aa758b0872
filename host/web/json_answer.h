/* How the API answers. */
#pragma once

#include <jansson.h>

#include "runtime/http_server.h"

/* 503 if the storage failed, and otherwise 400. */
guint status_of_error(const GError *error);
/* Refuses the request instead, if there is an error. */
void json_answer(Exchange *exchange, const json_t *json, const GError *error);
