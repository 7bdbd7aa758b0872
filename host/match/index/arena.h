/* The index's containers. They hold offsets and no pointers, so a snapshot is a copy of their
 * bytes. A pointer into one lasts until it next grows. */
#pragma once

#include "match/index/array.h"

/* Words, addressed by offset. Offset 0 is none. */
typedef Array Pool;

Pool *pool_new(void);
/* Returns the offset of `count` zeroed words. */
guint32 pool_append(Pool *pool, guint32 count);
/* Moves `used` words to a block twice that size. `used` is a power of two, or 0 for a new block
 * of two words. */
guint32 pool_double(Pool *pool, guint32 offset, guint32 used);

static inline void *pool_at(const Pool *pool, guint32 offset)
{
    return &array_index(pool, guint32, offset);
}

/* Values in order of arrival, of which the newest `depth` (a power of two) are kept. A removed
 * value reads as 0. */
typedef struct {
    guint32 where; /* a lone value itself, else an offset */
    guint32 count;
} List;

/* `list` must not lie in `pool`. */
void list_append(Pool *pool, List *list, guint32 value, guint32 depth);
/* Removes the newest value that equals `value` in the bits of `mask`. */
void list_remove(Pool *pool, List *list, guint32 value, guint32 mask, guint32 depth);

static inline const guint32 *list_values(const Pool *pool, const List *list)
{
    return list->count < 2 ? &list->where : pool_at(pool, list->where);
}

/* `age` is below MIN(count, depth); 0 is the newest. */
static inline guint32 list_recent(const Pool *pool, const List *list, guint32 age, guint32 depth)
{
    return list_values(pool, list)[(list->count - 1 - age) & (depth - 1)];
}

/* Maps keys to values. An absent key's value is 0. */
typedef Array Table;

/* The first slot's value counts the keys in the rest. */
typedef struct {
    guint32 key;
    guint32 value;
} Slot;

Table *table_new(void);
/* `value` is not 0. */
void table_set(Table *table, guint32 key, guint32 value);

static inline guint32 table_home(const Table *table, guint32 key)
{
    return 1 + (guint32)((guint64)(key * 0x9E3779B1U) * (table->len - 1) >> 32);
}

/* The slot that has the key, or the empty one where it would go. */
static inline Slot *table_slot(const Table *table, guint32 key)
{
    Slot *slots = &array_index(table, Slot, 0);
    guint32 at = table_home(table, key);
    while (slots[at].value && slots[at].key != key)
        at = at + 1 < table->len ? at + 1 : 1;
    return &slots[at];
}

static inline guint32 table_get(const Table *table, guint32 key)
{
    return table_slot(table, key)->value;
}

/* Starts to load the memory that a look-up of `key` will need. */
static inline void table_prefetch(const Table *table, guint32 key)
{
    __builtin_prefetch(&array_index(table, Slot, table_home(table, key)));
}

/* Numbers strings from 1, and gives each a zeroed record. Number 0 stands for none. */
typedef struct {
    Table *numbers;
    Array *starts;
    Array *text;
    Array *records;
    gboolean fold_case;
} Registry;

void registry_init(Registry *registry, guint record_size, gboolean fold_case);
/* Both return 0 for NULL or "". */
guint32 registry_find(const Registry *registry, const char *name);
guint32 registry_add(Registry *registry, const char *name);
/* Appends the arrays that it is made of. */
void registry_arrays(const Registry *registry, GPtrArray *arrays);

static inline const char *registry_name(const Registry *registry, guint32 number)
{
    return registry->text->data + array_index(registry->starts, guint32, number);
}

/* These are the same on every machine. hash_name ignores ASCII case, and is 0 only for NULL or "".
 */
guint32 hash_name(const char *name);

static inline guint32 hash_pair(guint32 first, guint32 second)
{
    guint64 mixed = ((guint64)first << 32 | second) * 0x9E3779B97F4A7C15U;
    return (guint32)(((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U) >> 32);
}
