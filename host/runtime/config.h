/* The configuration file, with the plugins that it names. docs/configuration.md lists the keys. */
#pragma once

#include <confuse.h>
#include <crashmatch/plugin.h>
#include <glib.h>

typedef struct {
    const CmPlugin *plugin;
    const char *name;
    cfg_t *options;
    guint line;
} Section;

typedef struct {
    char *path; /* for messages */
    char *folder;
    char *text;
    gboolean reloadable; /* all of it came from the file */
    cfg_t *options;
    GPtrArray *plugins; /* the descriptors that the sections point to */
    GArray *sections;   /* the sources, in order */
} Config;

/* An error names the file and the line. */
Config *config_load(const char *path, GError **error);
Config *config_parse(const char *path, const char *text, GError **error);
Config *config_ref(Config *config);
void config_unref(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_unref)

/* A path as the file gives it, which is relative to the file's folder. NULL gives NULL. */
char *config_path(const Config *config, const char *path);
/* Adds a list option's strings to `names`. */
void config_list(cfg_t *options, const char *key, GPtrArray *names);
/* Reads the secret that NAME_env or NAME_file points to. With neither, `secret` is NULL. */
gboolean config_secret(const Config *config, cfg_t *options, const char *name, char **secret,
                       GError **error);
