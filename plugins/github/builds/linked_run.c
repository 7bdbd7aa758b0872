#include "github/builds/linked_run.h"

#include "github/builds/evidence.h"
#include "github/builds/jobs.h"
#include "github/tracker/repository.h"

enum { MAX_JOBS = 5 };

static void emit_attachments(Flow *flow, json_t *reading)
{
    size_t i;
    json_t *job;
    json_array_foreach (json_object_get(reading, "failed"), i, job) {
        size_t j;
        json_t *attachment;
        json_array_foreach (json_object_get(job, "attachments"), j, attachment) {
            g_autofree char *name =
                g_strconcat(text_at(attachment, "name"), " of ", text_at(job, "name"), NULL);
            set_text(attachment, "name", name);
            set_text(attachment, "report", text_at(reading, "report"));
            set_flag(attachment, "private", repository_is_private(flow));
            flow_emit(flow, "attachment", json_incref(attachment));
        }
    }
}

static void choose_jobs(Flow *flow, json_t *reading)
{
    json_t *failed = list_at(reading, "failed");
    gint64 linked = number_at(reading, "job");
    size_t i;
    json_t *job;
    json_array_foreach (json_object_get(reading, "jobs"), i, job)
        if (linked ? number_at(job, "id") == linked
                   : job_has_failed(job) && json_array_size(failed) < MAX_JOBS)
            json_array_append(failed, job);
    evidence_read(flow, reading);
    flow_then(flow, emit_attachments, reading);
}

void linked_run_read(Flow *flow, gint64 run, gint64 job, const char *report)
{
    json_auto_t *reading = json_pack("{sIsI}", "run", (json_int_t)run, "job", (json_int_t)job);
    set_text(reading, "report", report);
    jobs_read(flow, run, list_at(reading, "jobs"));
    flow_then(flow, choose_jobs, reading);
}
