/* Failed tests as JUnit XML, which extraction reads. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* `suites` is a list of suites as Jenkins gives them, each holding only its failed `cases`. */
GBytes *junit_from_suites(const json_t *suites);
