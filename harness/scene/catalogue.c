#include "scene/catalogue.h"

#include "base/paths.h"
#include "base/text_file.h"
#include "scene/file.h"
#include "scene/generators.h"

#include <math.h>
#include <string.h>

/* Copies of a scene differ: exporters drop degenerate triangles, and some leave out a small part.
 */
static const double COUNT_TOLERANCE = 0.1;

static void entry_free(void *data)
{
    LbvhCatalogueEntry *entry = data;
    char *texts[] = {entry->name, entry->credit, entry->licence, entry->source,   entry->cite,
                     entry->url,  entry->sha256, entry->member,  entry->installed};
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++)
        g_free(texts[index]);
    g_free(entry);
}

static char *read_text(GKeyFile *file, const char *group, const char *key)
{
    char *text = g_key_file_get_value(file, group, key, NULL);
    return text ? g_strstrip(text) : NULL;
}

static bool read_view(GKeyFile *file, const char *key, LbvhCatalogueEntry *entry, GError **error)
{
    g_autofree char *text = read_text(file, entry->name, key);
    if (lbvh_views_parse(&entry->views, text, error))
        return true;
    g_prefix_error(error, "%s: ", key);
    return false;
}

static bool read_entry(GKeyFile *file, LbvhCatalogueEntry *entry, GError **error)
{
    static const char *const plain_keys[] = {"credit",    "licence",     "source", "cite",
                                             "url",       "sha256",      "member", "installed",
                                             "triangles", "coordinates", NULL};
    g_auto(GStrv) keys = g_key_file_get_keys(file, entry->name, NULL, NULL);
    for (char **key = keys; *key; key++) {
        if (g_str_has_prefix(*key, "view")) {
            if (!read_view(file, *key, entry, error))
                return false;
        } else if (!g_strv_contains(plain_keys, *key))
            return lbvh_fail(error, LBVH_ERROR_INPUT, "unknown key '%s'", *key);
    }
    entry->credit = read_text(file, entry->name, "credit");
    entry->licence = read_text(file, entry->name, "licence");
    entry->source = read_text(file, entry->name, "source");
    entry->cite = read_text(file, entry->name, "cite");
    entry->url = read_text(file, entry->name, "url");
    entry->sha256 = read_text(file, entry->name, "sha256");
    entry->member = read_text(file, entry->name, "member");
    entry->installed = read_text(file, entry->name, "installed");
    g_autofree char *coordinates = read_text(file, entry->name, "coordinates");
    entry->views_in_file = coordinates;
    if (coordinates && g_ascii_strcasecmp(coordinates, "file") != 0)
        return lbvh_fail(error, LBVH_ERROR_INPUT, "coordinates can only be 'file'");
    g_autofree char *triangles = read_text(file, entry->name, "triangles");
    if (!entry->credit || !entry->licence || !entry->source || !triangles)
        return lbvh_fail(error, LBVH_ERROR_INPUT, "needs credit, licence, source and triangles");
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(triangles, 10, 1, LBVH_SCENE_MAX_PRIMITIVES, &count, error))
        return false;
    entry->triangles = (uint32_t)count;
    return true;
}

GPtrArray *lbvh_catalogue_load(GError **error)
{
    const char *chosen = g_getenv("LBVH_CATALOGUE");
    g_autofree char *path =
        chosen && *chosen ? g_strdup(chosen) : lbvh_data_path("datasets/catalogue.ini");
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        lbvh_fail(error, LBVH_ERROR_INPUT, "%s: the catalogue is missing, or not a plain file",
                  path);
        return NULL;
    }
    /* Not lbvh_read_ini, which would cut a credit at a #. */
    g_autofree char *text = lbvh_read_text(path, error);
    if (!text)
        return NULL;
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, (gsize)-1, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    g_autoptr(GPtrArray) catalogue = g_ptr_array_new_with_free_func(entry_free);
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    for (char **name = names; *name; name++) {
        LbvhCatalogueEntry *entry = g_new0(LbvhCatalogueEntry, 1);
        entry->name = g_strdup(*name);
        g_ptr_array_add(catalogue, entry);
        if (!read_entry(file, entry, error)) {
            g_prefix_error(error, "%s: [%s]: ", path, *name);
            return NULL;
        }
    }
    return g_steal_pointer(&catalogue);
}

const LbvhCatalogueEntry *lbvh_catalogue_find(const GPtrArray *catalogue, const char *name)
{
    for (guint index = 0; index < catalogue->len; index++) {
        const LbvhCatalogueEntry *entry = catalogue->pdata[index];
        if (g_ascii_strcasecmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

char *lbvh_catalogue_names(const GPtrArray *catalogue)
{
    GString *names = g_string_new(NULL);
    for (guint index = 0; index < catalogue->len; index++) {
        const LbvhCatalogueEntry *entry = catalogue->pdata[index];
        g_string_append_printf(names, "%s%s", index ? ", " : "", entry->name);
    }
    return g_string_free(names, false);
}

static char *cache_file(const LbvhCatalogueEntry *entry, const char *ending, const char *packing)
{
    g_autofree char *name = g_strconcat(entry->name, ending, packing, NULL);
    const char *folder = g_getenv("LBVH_SCENES");
    return folder && *folder
               ? g_build_filename(folder, name, NULL)
               : g_build_filename(g_get_user_cache_dir(), "lbvh", "scenes", name, NULL);
}

char *lbvh_catalogue_cache_path(const LbvhCatalogueEntry *entry)
{
    const char *origin = entry->member ? entry->member : entry->url;
    const LbvhSceneFormat *format = origin ? lbvh_scene_format_find(origin) : NULL;
    bool packed = origin && g_str_has_suffix(origin, ".gz");
    return cache_file(entry, format ? format->ending : ".obj", packed ? ".gz" : "");
}

char *lbvh_catalogue_locate(const LbvhCatalogueEntry *entry)
{
    for (const LbvhSceneFormat *format = lbvh_scene_formats; format->ending; format++)
        for (int packed = 0; packed < 2; packed++) {
            g_autofree char *path = cache_file(entry, format->ending, packed ? ".gz" : "");
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    bool installed = entry->installed && g_file_test(entry->installed, G_FILE_TEST_IS_REGULAR);
    return installed ? g_strdup(entry->installed) : NULL;
}

bool lbvh_catalogue_check_count(const LbvhCatalogueEntry *entry, const char *path, uint32_t count,
                                GError **error)
{
    return fabs((double)count - entry->triangles) <= COUNT_TOLERANCE * entry->triangles ||
           lbvh_fail(error, LBVH_ERROR_INPUT,
                     "%s has %u primitives, but %s has %u, so it is another scene; move it out of "
                     "the cache and run 'lbvh fetch %s'",
                     path, count, entry->name, entry->triangles, entry->name);
}

/* As far as can be told without reading a whole file. */
static const char *presence(const LbvhCatalogueEntry *entry)
{
    g_autofree char *path = lbvh_catalogue_locate(entry);
    uint32_t count = 0;
    if (!path)
        return "missing";
    lbvh_file_peek(path, &count, NULL);
    return !count || lbvh_catalogue_check_count(entry, path, count, NULL) ? "at hand" : "wrong";
}

bool lbvh_scenes_print(FILE *stream, GError **error)
{
    g_autoptr(GPtrArray) catalogue = lbvh_catalogue_load(error);
    if (!catalogue)
        return false;
    fputs("Catalogue ('lbvh fetch NAME' gets what is missing):\n", stream);
    for (guint index = 0; index < catalogue->len; index++) {
        const LbvhCatalogueEntry *entry = catalogue->pdata[index];
        fprintf(stream, "  %-11s %9u triangles  %-7s  %s\n", entry->name, entry->triangles,
                presence(entry), entry->credit);
    }
    lbvh_generators_print(stream);
    return true;
}
