/* Job names and addresses. Addresses are built from the configured one, since behind a proxy those
 * that Jenkins reports may be wrong. */
#pragma once

#include <glib.h>

typedef struct {
    char *job;           /* the full name, as "folder/job" */
    char *configuration; /* of a matrix run, as "label=linux"; or NULL */
    gint64 number;
    gboolean in_multibranch; /* the job is a branch or a pull request of its folder */
} BuildAddress;

BuildAddress *build_address_copy(const BuildAddress *address);
void build_address_free(BuildAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BuildAddress, build_address_free)

/* Reads the address of any page of a build, less the server's own. NULL if it is not one. */
BuildAddress *build_address_parse(const char *path);
/* The configuration that a matrix run's address names, or NULL. */
char *configuration_in_url(const char *url);

/* These end with a slash. The job "" is the server's top folder. */
char *job_url(const char *server, const char *job);
char *build_url(const char *server, const BuildAddress *address);

/* The name that the job has on every branch, with a matrix run's configuration. */
char *address_job_name(const BuildAddress *address);
/* The branch that a multibranch project's job is for, or NULL. */
char *address_branch(const BuildAddress *address);
gboolean is_multibranch_class(const char *class_name);

/* Whether a pattern names the job, or a folder above it. */
gboolean pattern_names_job(const char *pattern, const char *job);
gboolean job_is_watched(const char *const *patterns, const char *job);
gboolean folder_may_hold_watched(const char *const *patterns, const char *folder);
