/* A log that a plugin streams to an extractor on a thread of its own. */
#pragma once

#include <crashmatch/plugin.h>

/* The `extract_` services of plugin.h. */
CmExtraction *extraction_open(CmTask *task, const char *name);
void extraction_set_job(CmExtraction *extraction, const char *job, CmJobResult result);
void extraction_feed(CmExtraction *extraction, const char *bytes, size_t length);
void extraction_finish(CmExtraction *extraction, CmEvidenceCallback done, void *context);

/* Whether the feeder should pause. If so, the callback below comes when it may go on. */
bool extraction_is_behind(CmExtraction *extraction);
void extraction_on_drained(CmExtraction *extraction, CmCallback drained, void *context);
