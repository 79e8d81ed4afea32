#include "check/rows.h"

#define WIDE "32,63,64,96"

static const LbvhAxis variant_axes[] = {LBVH_AXIS_KEY,      LBVH_AXIS_SORT,   LBVH_AXIS_HIERARCHY,
                                        LBVH_AXIS_OPTIMIZE, LBVH_AXIS_LAYOUT, LBVH_AXIS_FORMAT,
                                        LBVH_AXIS_PREPARE};

typedef struct {
    const char *bits, *settings;
} Setting;

/* Each choice at least once. */
static const Setting grids[] = {
    {"32", "grid.order=xzy grid.scale=cell-count grid.centre=centroid grid.shape=cubic"},
    {"64", "grid.order=yxz grid.scale=cell-count grid.centre=centroid grid.bounds=centres"},
    {"32", "grid.order=yzx grid.scale=cell-count grid.shape=cubic grid.bounds=centres"},
    {"96", "grid.order=zxy grid.centre=centroid grid.shape=cubic grid.bounds=centres"},
    {"30", "grid.order=zyx grid.scale=cell-count"},
    {"30", "grid.sketch=yes"},
    {"32", "grid.sketch=yes grid.order=zxy grid.scale=cell-count grid.centre=centroid"},
};

/* The default pipeline's paths for larger scenes, on the small cases too. */
static const Setting paths[] = {
    {"30", "onesweep.counting=0 onesweep.blocks=0 dispatch.ordering=barriers"},
    {"63", "onesweep.shortcut=yes onesweep.blocks=1 onesweep.prefetch=1 spans.prefetch=1"},
    {"63", "onesweep.shortcut=no"},
};

typedef struct {
    const LbvhRegistry *registry;
    const LbvhGpuInfo *device;
    GPtrArray *pipelines;
    GHashTable *names;
    bool frugal;
} Rows;

bool lbvh_check_names_variants(const LbvhAxes *axes)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(variant_axes); i++)
        if (axes->lists[variant_axes[i]])
            return true;
    return axes->lists[LBVH_AXIS_SET] != NULL;
}

char *lbvh_check_row_name(const LbvhPipeline *pipeline)
{
    GString *name = g_string_new(NULL);
    for (LbvhAxis axis = 0; axis < LBVH_AXIS_COUNT; axis++) {
        const char *value = pipeline->values[axis];
        if (!lbvh_axis_is_off(axis, value))
            g_string_append_printf(name, "%s%s", name->len ? " " : "", value);
    }
    return g_string_free(name, false);
}

static bool add_product(Rows *rows, const LbvhAxes *axes, GError **error)
{
    GPtrArray *product = lbvh_axes_expand(axes, rows->registry, rows->device, error);
    if (!product)
        return false;
    for (unsigned i = 0; i < product->len;) {
        if (g_hash_table_add(rows->names, lbvh_check_row_name(product->pdata[i])))
            i++;
        else
            g_ptr_array_remove_index(product, i);
    }
    if (rows->pipelines)
        g_ptr_array_extend_and_steal(rows->pipelines, product);
    else
        rows->pipelines = product;
    return true;
}

/* Only the sort sees the tie rule: later stages take its order as given. But most shaders are
 * compiled for it, so a full check in software tries it at one width. */
static bool add_widths(Rows *rows, LbvhAxes axes, const char *list, bool of_sort, GError **error)
{
    char *widths[] = {(char *)list, NULL}, *size[] = {"size", NULL};
    if (!axes.lists[LBVH_AXIS_BITS])
        axes.lists[LBVH_AXIS_BITS] = widths;
    if (!add_product(rows, &axes, error))
        return false;
    if (axes.lists[LBVH_AXIS_TIES] || !of_sort)
        return true;
    axes.lists[LBVH_AXIS_TIES] = size;
    if (rows->frugal)
        widths[0] = "64";
    return add_product(rows, &axes, error);
}

static bool add_setting(Rows *rows, LbvhAxes axes, const char *bits, const char *settings,
                        GError **error)
{
    g_auto(GStrv) list = g_strsplit(settings, " ", -1);
    char *width[] = {(char *)bits, NULL};
    axes.lists[LBVH_AXIS_SET] = list;
    if (!axes.lists[LBVH_AXIS_BITS])
        axes.lists[LBVH_AXIS_BITS] = width;
    return add_product(rows, &axes, error);
}

/* A parameter with named choices picks between paths of code. Keys of two words reach most. */
static bool add_choices(Rows *rows, LbvhAxes axes, const LbvhVariant *variant, GError **error)
{
    for (unsigned i = 0; i < variant->parameters->len; i++) {
        const LbvhParameter *parameter = variant->parameters->pdata[i];
        for (char **choice = parameter->choices; choice && *choice; choice++) {
            g_autofree char *setting =
                g_strdup_printf("%s.%s=%s", variant->name, parameter->name, *choice);
            if (!add_setting(rows, axes, "63", setting, error))
                return false;
        }
    }
    return true;
}

/* In software, a sort of wide keys costs more than the rest of a build, and shows nothing about a
 * variant of another stage. Such a variant meets the default sort at 30 bits alone. */
static bool add_variant(Rows *rows, LbvhAxes axes, const LbvhVariant *variant, GError **error)
{
    char *cpu[] = {"cpu", NULL};
    const char *widths = "30," WIDE;
    bool is_sort = axes.lists[LBVH_AXIS_SORT] != NULL;
    if (g_str_equal(variant->kind, "prepare") || g_str_equal(variant->kind, "format"))
        return add_product(rows, &axes, error) &&
               add_choices(rows, axes, variant, error); /* it never sees a key */
    if (rows->frugal && !is_sort && !axes.lists[LBVH_AXIS_BITS]) {
        if (!add_product(rows, &axes, error))
            return false;
        axes.lists[LBVH_AXIS_SORT] = cpu;
        widths = WIDE;
    }
    return add_widths(rows, axes, widths, is_sort, error) &&
           add_choices(rows, axes, variant, error);
}

static bool add_each_variant(Rows *rows, const LbvhAxes *asked, GError **error)
{
    const GPtrArray *variants = lbvh_registry_variants(rows->registry);
    for (unsigned v = 0; v < variants->len; v++) {
        const LbvhVariant *variant = variants->pdata[v];
        for (unsigned i = 0; i < G_N_ELEMENTS(variant_axes); i++) {
            char *list[] = {variant->name, NULL};
            LbvhAxes axes = *asked;
            axes.lists[variant_axes[i]] = list;
            if (strcmp(variant->kind, lbvh_axis_names[variant_axes[i]]) == 0 &&
                !add_variant(rows, axes, variant, error))
                return false;
        }
    }
    return true;
}

static bool add_settings(Rows *rows, const LbvhAxes *asked, GError **error)
{
    char *cpu[] = {"cpu", NULL};
    LbvhAxes axes = *asked;
    axes.lists[LBVH_AXIS_SORT] = rows->frugal ? cpu : NULL;
    for (unsigned i = 0; i < G_N_ELEMENTS(grids); i++)
        if (!add_setting(rows, axes, grids[i].bits, grids[i].settings, error))
            return false;
    for (unsigned i = 0; i < G_N_ELEMENTS(paths); i++)
        if (!add_setting(rows, *asked, paths[i].bits, paths[i].settings, error))
            return false;
    return true;
}

GPtrArray *lbvh_check_rows(const LbvhAxes *axes, const LbvhRegistry *registry,
                           const LbvhGpuInfo *device, bool thorough, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Rows rows = {registry, device, NULL, names,
                 device->software && !thorough && !lbvh_check_names_variants(axes)};
    bool listed =
        add_widths(&rows, *axes, "30," WIDE, axes->lists[LBVH_AXIS_SORT] != NULL, error) &&
        (lbvh_check_names_variants(axes) ||
         (add_each_variant(&rows, axes, error) && add_settings(&rows, axes, error)));
    if (!listed)
        g_clear_pointer(&rows.pipelines, g_ptr_array_unref);
    return rows.pipelines;
}
