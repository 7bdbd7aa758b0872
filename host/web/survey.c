#include "web/survey.h"

#include <stdatomic.h>

#include "engine/reader.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/journal.h"

/* However often people ask, a survey takes at most one part in this many of a core. */
enum { REST_FACTOR = 20 };

struct Survey {
    SurveyWork work;
    atomic_bool cancelled;
    atomic_int percent;

    GMutex lock; /* guards the rest */
    GThread *thread;
    Engine *reader; /* while a run is under way */
    gint64 started_at;
    gint64 journal_length;
    gint64 rests_until; /* on the monotonic clock */
    GError *error;
    json_t *result;
    gint64 result_time;
};

Survey *survey_new(SurveyWork work)
{
    Survey *survey = g_new0(Survey, 1);
    survey->work = work;
    g_mutex_init(&survey->lock);
    return survey;
}

void survey_free(Survey *survey)
{
    survey->cancelled = true;
    g_clear_pointer(&survey->thread, g_thread_join);
    json_decref(survey->result);
    g_clear_error(&survey->error);
    g_mutex_clear(&survey->lock);
    g_free(survey);
}

static gboolean note_progress(double fraction, void *context)
{
    Survey *survey = context;
    survey->percent = (int)(100 * fraction);
    return !survey->cancelled;
}

static void *run(void *context)
{
    Survey *survey = context;
    gint64 start = g_get_monotonic_time();
    GError *error = NULL;
    json_t *result = survey->work(survey->reader, (Progress){note_progress, survey}, &error);
    engine_free(survey->reader);
    gint64 end = g_get_monotonic_time();

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    survey->reader = NULL;
    survey->rests_until = end + MAX(REST_FACTOR * (end - start), G_USEC_PER_SEC);
    survey->error = error;
    json_decref(survey->result);
    survey->result = result;
    survey->result_time = survey->started_at;
    return NULL;
}

static void start_if_due(Survey *survey, Engine *reader)
{
    if (survey->reader || g_get_monotonic_time() < survey->rests_until)
        return;
    gint64 length = journal_length(engine_store(reader));
    if (survey->result && length == survey->journal_length)
        return;
    g_clear_pointer(&survey->thread, g_thread_join);
    g_clear_error(&survey->error);
    survey->percent = 0;
    survey->started_at = timestamp_now();
    survey->journal_length = length;
    survey->reader = engine_open_reader(reader, &survey->error);
    if (survey->reader)
        survey->thread = g_thread_try_new("survey", run, survey, &survey->error);
    if (!survey->thread)
        g_clear_pointer(&survey->reader, engine_free);
}

json_t *survey_consult(Survey *survey, Engine *reader, json_t **result)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&survey->lock);
    start_if_due(survey, reader);
    *result = json_incref(survey->result);
    g_autofree char *time = survey->result ? timestamp_to_iso(survey->result_time) : NULL;
    return json_pack("{sb so? so? ss?}", "running", survey->reader != NULL, "progress",
                     survey->reader ? json_real(survey->percent / 100.0) : NULL, "problem",
                     survey->error ? text_to_json(survey->error->message) : NULL, "evaluated_at",
                     time);
}
