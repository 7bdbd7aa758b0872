/* Work over the whole history that takes too long for a page. It runs on a thread of its own when
 * someone asks, and its result is kept. Any thread may use a survey. */
#pragma once

#include "engine/engine.h"
#include "model/progress.h"

typedef struct Survey Survey;
/* Returns NULL with `error` set, or without if `progress` gave up. */
typedef json_t *(*SurveyWork)(Engine *reader, Progress progress, GError **error);

Survey *survey_new(SurveyWork work);
/* Gives up a run that is under way. */
void survey_free(Survey *survey);

/* Starts a run if the last is out of date. Returns `running`, `progress`, `problem`, and the last
 * run's `evaluated_at`. `result` gets that run's result or NULL, which must not be changed. */
json_t *survey_consult(Survey *survey, Engine *reader, json_t **result);
