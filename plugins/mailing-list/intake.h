/* Reads mailboxes for one task, and submits their new messages a batch at a time. */
#pragma once

#include "list.h"
#include "threads.h"

typedef struct {
    List *list;
    Flow *flow;
    Threads threads;
    GHashTable *links;   /* pipermail's pages by topic, or NULL */
    char *default_link;  /* for a topic that `links` lacks */
    gint64 budget;       /* bytes of text; reading stops soon after it is spent */
    gboolean incomplete; /* an attachment may be readable later */

    Mbox *mbox;
    char *address;
    int messages;
    gboolean ended; /* the mailbox has no more */
    GPtrArray *mails;
    GQueue files;
} Intake;

/* Makes the flow, too. */
void intake_init(Intake *intake, List *list, CmTask *task, gboolean remembers);
void intake_clear(Intake *intake);
/* Schedules the steps. Takes the mailbox, which stays in `mbox`. `address` is for messages. */
void intake_then_read(Intake *intake, Mbox *mbox, const char *address);
