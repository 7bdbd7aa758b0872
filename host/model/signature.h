/* One failure, as read from text. Unknown strings are NULL, and lists are never NULL. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum { CLASS_CRASH, CLASS_TEST, CLASS_BUILD, CLASS_INFRASTRUCTURE } FailureClass;

/* By FailureClass, and ended by NULL. */
extern const char *const failure_class_names[];

typedef struct {
    char *format;
    FailureClass class;
    char *kind;
    char *message;
    char *file; /* its base name */
    int line;
    GPtrArray *frames; /* normalised, the crash site first, less those that are nobody's */
    char *module;
    char *subsystem;
    char *test;
    char *platform;
    char *machine;
    char *version;    /* of the JDK or runtime */
    char *vm_version; /* OpenJ9's own, such as 0.48.0 */
    char *gc;
    char *vm_state;
    char *vendor; /* of the JDK */
    char *os;
    char *flags;        /* those that tune the VM, with spaces between */
    char *memory;       /* the machine's, such as "15.5 GB" */
    char *memory_limit; /* a container's */
    char *heap;         /* the most that it may take */
    char *hint;         /* what kind of crash it is, and what to send or try */
    char *commit_range;
    GPtrArray *references; /* the issues and bugs that the text names, as it spells them */
    char *summary;
    char *fingerprint;
    int log_line;     /* where it stands in its text, from 1 */
    int repeats;      /* further times that the text holds this failure */
    gboolean generic; /* nothing in it is particular to one bug */
    gboolean own;     /* made by a plugin, so re-extraction keeps it */
} Signature;

Signature *signature_new(void);
Signature *signature_copy(const Signature *signature);
void signature_free(Signature *signature);
json_t *signature_to_json(const Signature *signature);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signature, signature_free)

/* A list that owns its signatures. */
GPtrArray *signatures_new(void);
void signatures_append_copies(GPtrArray *signatures, const GPtrArray *others);
/* Replaces the list's contents. */
gboolean signatures_read(GPtrArray *signatures, const json_t *array, GError **error);
json_t *signatures_to_json(const GPtrArray *signatures);
