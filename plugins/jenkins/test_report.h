/* The failed tests of a build's test report. */
#pragma once

#include "reading.h"

/* Schedules the steps that read the report at `url`. If a test failed, they end in `done` with the
 * failures as an attachment. */
void test_report_read(Reading *reading, const char *url, AnswerHandler done, void *context);
