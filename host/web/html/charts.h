/* The marks of each chart, in SVG. The templates hold the frames and the labels. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A bar for each count in a list, in a box 300 wide and 40 high. */
void chart_days(GString *html, const json_t *counts);
/* The count at the top of that box. */
void chart_scale(GString *html, const json_t *counts);
/* A dot for each bin of a calibration, in a square of 200. */
void chart_calibration(GString *html, const json_t *bins);
