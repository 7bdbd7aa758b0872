#include "match/suggestions/places.h"

#include <string.h>

enum { FRAMES_READ = 4 };

typedef struct {
    Place places[MAX_PLACES];
    guint count;
} PlaceList;

static void add(PlaceList *list, PlaceKind kind, guint32 key)
{
    for (guint i = 0; i < list->count; i++)
        if (list->places[i].key == key && list->places[i].kind == kind)
            return;
    if (key && list->count < MAX_PLACES)
        list->places[list->count++] = (Place){key, kind};
}

/* The innermost class or file of a qualified name, or NULL. The caller frees it. */
static char *unit_in(const char *name)
{
    g_auto(GStrv) parts = g_strsplit_set(name, ".:/#$ ", -1);
    const char *unit = NULL;
    for (char **part = parts; *part && part[1]; part++)
        if (g_ascii_isupper(**part) || (*part)[strspn(*part, G_CSET_a_2_z)] == '_')
            unit = *part;
    return g_strdup(unit);
}

static void add_frame(PlaceList *list, const char *frame)
{
    g_autofree char *unit = unit_in(frame);
    if (is_compound_name(bare_name(frame)))
        add(list, PLACE_FUNCTION, function_key(frame));
    if (unit)
        add(list, PLACE_FILE, file_key(unit).stem);
}

void places_describe(GByteArray *payload, const Signature *signature)
{
    PlaceList list = {0};
    if (signature->file)
        add(&list, PLACE_FILE, file_key(signature->file).stem);
    for (guint i = 0; i < MIN(signature->frames->len, FRAMES_READ); i++)
        add_frame(&list, signature->frames->pdata[i]);
    if (signature->test) {
        g_autofree char *unit = unit_in(signature->test);
        add(&list, PLACE_FILE, file_key(unit ? unit : signature->test).stem);
        add(&list, PLACE_FILE, tested_stem(unit ? unit : signature->test));
    }
    payload_add(payload, SECTION_PLACES, list.places, list.count * sizeof(Place));
}
