/* A growing array in pages of its own. It grows without being copied, and a large one gets huge
 * pages, which the index's scattered reads need. */
#pragma once

#include <glib.h>

typedef struct {
    char *data;
    guint len;
    guint element_size;
    gsize capacity; /* in bytes; those past the elements are zero */
} Array;

#define array_index(array, type, index) (((type *)(void *)(array)->data)[(index)])

/* New elements are zero, here and in array_resize. */
Array *array_new(guint element_size, guint length);
void array_free(Array *array);
Array *array_resize(Array *array, guint length);
/* `elements` must not lie in the array. */
void array_append(Array *array, const void *elements, guint count);
void array_remove(Array *array, guint index);
/* Leaves it empty, and gives back its memory. */
void array_release(Array *array);

static inline gsize array_bytes(const Array *array)
{
    return (gsize)array->len * array->element_size;
}
