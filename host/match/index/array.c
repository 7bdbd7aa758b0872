#include "match/index/array.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* A smaller array would waste too much of a huge page. */
enum { FIRST_BYTES = 1 << 16, LEAST_BYTES_FOR_HUGE_PAGES = 1 << 21 };

static void reserve(Array *array, gsize bytes)
{
    gsize capacity = MAX(array->capacity, FIRST_BYTES);
    while (capacity < bytes)
        capacity *= 2;
    array->data = array->data ? mremap(array->data, array->capacity, capacity, MREMAP_MAYMOVE)
                              : mmap(NULL, capacity, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (array->data == MAP_FAILED)
        g_error("the index cannot grow: %s", g_strerror(errno));
    array->capacity = capacity;
    if (capacity >= LEAST_BYTES_FOR_HUGE_PAGES)
        madvise(array->data, capacity, MADV_HUGEPAGE);
}

Array *array_new(guint element_size, guint length)
{
    Array *array = g_new(Array, 1);
    *array = (Array){.len = length, .element_size = element_size};
    reserve(array, array_bytes(array));
    return array;
}

void array_free(Array *array)
{
    munmap(array->data, array->capacity);
    g_free(array);
}

Array *array_resize(Array *array, guint length)
{
    gsize bytes = (gsize)length * array->element_size;
    if (bytes > array->capacity)
        reserve(array, bytes);
    else if (length < array->len)
        memset(array->data + bytes, 0, array_bytes(array) - bytes);
    array->len = length;
    return array;
}

void array_append(Array *array, const void *elements, guint count)
{
    gsize end = array_bytes(array);
    array_resize(array, array->len + count);
    memcpy(array->data + end, elements, array_bytes(array) - end);
}

void array_remove(Array *array, guint index)
{
    char *element = array->data + (gsize)index * array->element_size;
    memmove(element, element + array->element_size,
            (gsize)(array->len - index - 1) * array->element_size);
    array_resize(array, array->len - 1);
}

void array_release(Array *array)
{
    if (array->capacity > FIRST_BYTES)
        madvise(array->data, array->capacity, MADV_DONTNEED);
    else
        memset(array->data, 0, array_bytes(array));
    array->len = 0;
}
