/* The dashboard: each page as HTML, or under /api/ as the JSON that the HTML is made from. Pages
 * are read on threads of their own, each with its own connection to the database. */
#pragma once

#include "runtime/bot.h"

/* A form spells some bytes with three, so this takes any log of 10 MiB, and most of 20. */
enum { MAX_PASTE_BYTES = 32 << 20 };

typedef struct Dashboard Dashboard;

Dashboard *dashboard_new(void);
/* Every page must have been answered. */
void dashboard_free(Dashboard *dashboard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dashboard, dashboard_free)

/* The page is the one that the path's last part names. */
void dashboard_serve_page(Bot *bot, Exchange *exchange);
/* The style sheet or the icon. */
void dashboard_serve_asset(Bot *bot, Exchange *exchange);
/* Answers with a page that says what is wrong. */
void dashboard_refuse(Exchange *exchange, guint status, const char *message);
