#include "web/pages/pages.h"

#include "evaluate/database.h"

json_t *accuracy_survey(Engine *reader, Progress progress, GError **error)
{
    return evaluate_database(engine_store(reader), engine_weights(reader), progress, error);
}

json_t *page_accuracy(const Visit *visit, G_GNUC_UNUSED GError **error)
{
    json_auto_t *evaluation = NULL;
    json_t *json = survey_consult(visit->surveys->accuracy, visit->reader, &evaluation);
    json_object_set_new(json, "evaluation", evaluation ? json_deep_copy(evaluation) : json_null());
    return json;
}
