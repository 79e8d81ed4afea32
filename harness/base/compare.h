#pragma once

#include <glib.h>
#include <string.h>

/* -1, 0 or 1. */
#define LBVH_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For qsort: ascending. */
static inline int lbvh_compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return LBVH_COMPARE(a, b);
}

/* The keys of a table of strings, which may be NULL. The caller frees the list. */
static inline GList *lbvh_sorted_names(GHashTable *table)
{
    return table ? g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp) : NULL;
}
