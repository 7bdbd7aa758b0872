#include "web/json_answer.h"

#include <microhttpd.h>

#include "model/error.h"
#include "model/text.h"

guint status_of_error(const GError *error)
{
    return g_error_matches(error, CRASHMATCH_ERROR, ERROR_STORAGE) ? MHD_HTTP_SERVICE_UNAVAILABLE
                                                                   : MHD_HTTP_BAD_REQUEST;
}

void json_answer(Exchange *exchange, const json_t *json, const GError *error)
{
    if (error) {
        exchange_refuse(exchange, status_of_error(error), error->message);
        return;
    }
    g_autofree char *line = json_to_line(json);
    exchange_answer(exchange, MHD_HTTP_OK, "application/json", line);
}
