/* A fact is one thing that the matcher learns at one moment, in a compact form that holds hashes,
 * ids and names but no text. The matcher's state is a function of the facts, in the order given. */
#pragma once

#include "model/project.h"
#include "model/report.h"

/* Raised when a payload's meaning changes. Stored facts are then made again from the reports. */
#define FACT_VERSION 8

typedef struct {
    char *subject; /* a report's id, or a project's name */
    /* Which part of the subject this is. A later fact in the same slot replaces the earlier. */
    char *slot;
    gint64 time;      /* when it became known; never before the report was filed */
    gboolean private; /* kept from the public audience's matcher */
    GBytes *payload;  /* NULL withdraws the slot */
} Fact;

/* The slot of a report's first fact: its title, body and author. Withdrawn, the report is gone. */
#define SLOT_FILED "filed"
/* The slot of a project's only fact, whose time is 0. */
#define SLOT_PROJECT "project"

void fact_free(Fact *fact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fact, fact_free)

/* The facts of an extracted report, SLOT_FILED first. A public fact owes nothing to a private
 * piece. Pure, so any thread may call it. The caller unrefs the list. */
GPtrArray *facts_of_report(const Report *report);
/* Whether it holds or withdraws what a person said against the matcher. */
gboolean fact_is_correction(const Fact *fact);
gboolean fact_is_passed_run(const Fact *fact);
Fact *fact_of_project(const Project *project);
