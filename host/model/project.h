/* What is known of a project beyond its reports: from its source, and from the configuration. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A report fits a rule when a frame, source file, test or subsystem matches one of its globs. */
typedef struct {
    GPtrArray *patterns;
    GPtrArray *components;
    GPtrArray *people;
} OwnerRule;

typedef struct {
    char *project;
    char *source;
    gboolean private;
    GPtrArray *labels; /* those that exist today; empty when unknown */
    char *codeowners;
    char *new_issue_url;
    char *default_branch;

    GPtrArray *opted_out;
    GPtrArray *retired_labels;
    GPtrArray *owner_rules;
} Project;

Project *project_new(const char *name);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* Returns an empty rule that the project owns. */
OwnerRule *project_add_owner_rule(Project *project);
/* Sets the fields whose keys `object` has. */
gboolean project_read(Project *project, const json_t *object, GError **error);
json_t *project_to_json(const Project *project);
