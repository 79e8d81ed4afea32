#include "bench/request.h"

#include "base/paths.h"
#include "base/text_file.h"
#include "bench/outside_command.h"

#include <stdio.h>
#include <string.h>

#define ON_SOFTWARE ".software"
#define UNTIMED "(untimed)"

json_t *lbvh_request_new(void)
{
    return json_pack("{s:{},s:[{}]}", "settings", "sweeps");
}

GStrv lbvh_request_values(const json_t *section, const char *key)
{
    const json_t *values = json_object_get(section, key);
    size_t count = json_array_size(values);
    GStrv texts = count ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        const char *text = json_string_value(json_array_get(values, i));
        texts[i] = g_strdup(text ? text : "");
    }
    return texts;
}

static GStrv key_names(bool in_sweep)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const LbvhRequestKey *key = lbvh_request_keys; key->name; key++)
        if (key->in_sweep == in_sweep)
            g_strv_builder_add(names, key->name);
    for (int axis = 0; in_sweep && axis < LBVH_AXIS_COUNT; axis++)
        g_strv_builder_add(names, lbvh_axis_names[axis]);
    if (!in_sweep)
        g_strv_builder_add(names, "variants");
    return g_strv_builder_end(names);
}

/* Paths are stored absolute, so that a run can be repeated from any folder. */
static char *existing_path(const char *path, const char *folder, GFileTest kind)
{
    g_autofree char *base = g_canonicalize_filename(folder, NULL);
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(base, path, NULL);
    return g_file_test(absolute, kind) ? g_steal_pointer(&absolute) : NULL;
}

static GStrv split_value(const char *key, const char *text, const char *folder)
{
    bool is_scene = g_str_has_prefix(key, "scene");
    bool is_folder = g_str_has_prefix(key, "variants");
    if (is_scene || is_folder || g_str_has_prefix(key, "load-rays")) {
        GFileTest kind = is_folder ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR;
        g_autofree char *whole = existing_path(text, folder, kind);
        GStrv items = is_scene && !whole ? lbvh_scene_split(text) : g_strsplit(text, "\n", 1);
        for (char **item = items; *item; item++) {
            g_autofree char *given = *item;
            *item = existing_path(given, folder, kind);
            *item = *item ? *item : g_steal_pointer(&given);
        }
        return items;
    }
    if (g_str_has_prefix(key, "program"))
        return g_regex_split_simple(
            "(?:'[^']*'|\"(?:\\\\.|[^\"])*\"|\\\\.)(*SKIP)(*FAIL)|;(?=\\s*[\\w-]+\\s*=)", text,
            G_REGEX_RAW, 0);
    /* Parameters stand apart by spaces or semicolons, but a comma list may have spaces too. */
    return g_regex_split_simple(g_str_has_prefix(key, "set") ? "[\\s;]+(?=[^\\s,=;]+\\s*=)" : "\n",
                                text, G_REGEX_RAW, 0);
}

static bool append_value(json_t *values, const char *key, const char *text, const char *folder,
                         GError **error)
{
    g_auto(GStrv) items = split_value(key, text, folder);
    for (char **item = items; *item && g_str_has_prefix(key, "program"); item++) {
        char *resolved = lbvh_outside_command_resolve(*item, folder, error);
        if (!resolved)
            return false;
        g_free(*item);
        *item = resolved;
    }
    for (char **item = items; *item; item++)
        if (json_array_append_new(values, json_string(*item)) != 0)
            return lbvh_fail(error, LBVH_ERROR_INPUT, "%s: '%s' is not UTF-8", key, *item);
    return *items || lbvh_fail(error, LBVH_ERROR_INPUT, "%s has no value", key);
}

bool lbvh_request_override(json_t *request, const char *key, char *const *arguments, GError **error)
{
    g_autoptr(json_t) values = json_array();
    for (; *arguments; arguments++)
        if (!append_value(values, key, *arguments, ".", error))
            return false;
    g_auto(GStrv) sweep_keys = key_names(true);
    g_autoptr(json_t) sections = g_strv_contains((const char *const *)sweep_keys, key)
                                     ? json_incref(json_object_get(request, "sweeps"))
                                     : json_pack("[O]", json_object_get(request, "settings"));
    g_autofree char *on_software = g_strconcat(key, ON_SOFTWARE, NULL);
    for (size_t i = 0; i < json_array_size(sections); i++) {
        json_object_set(json_array_get(sections, i), key, values);
        json_object_del(json_array_get(sections, i), on_software);
        json_object_del(json_array_get(sections, i), "origin"); /* a fault may be the option's */
    }
    if (strcmp(key, "scene") == 0)
        json_object_del(request, "scenes_are_optional");
    return true;
}

static void choose_in_section(json_t *section, bool software)
{
    const char *key = NULL;
    json_t *values = NULL;
    g_autoptr(json_t) given = json_copy(section);
    json_object_foreach(given, key, values)
    {
        if (!g_str_has_suffix(key, ON_SOFTWARE))
            continue;
        g_autofree char *plain = g_strndup(key, strlen(key) - strlen(ON_SOFTWARE));
        if (software)
            json_object_set(section, plain, values);
        json_object_del(section, key);
    }
}

void lbvh_request_choose_device(json_t *request, bool software)
{
    choose_in_section(json_object_get(request, "settings"), software);
    const json_t *sweeps = json_object_get(request, "sweeps");
    for (size_t i = 0; i < json_array_size(sweeps); i++)
        choose_in_section(json_array_get(sweeps, i), software);
}

/* A file's name may itself start with a quote. */
static bool check_unquoted(const char *key, const json_t *values, GError **error)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *text = json_string_value(json_array_get(values, i));
        if (g_regex_match_simple("(^|[,=])\\s*[\"'“”„‘’]", text, 0, 0) && !g_path_is_absolute(text))
            return lbvh_fail(error, LBVH_ERROR_INPUT,
                             "%s: %s has quotes, which a suite does not take; write the value "
                             "without them, even if it has spaces",
                             key, text);
    }
    return true;
}

static bool read_section(GKeyFile *suite, const char *group, bool is_sweep, const char *folder,
                         json_t *section, GError **error)
{
    g_auto(GStrv) known = key_names(is_sweep);
    g_auto(GStrv) keys = g_key_file_get_keys(suite, group, NULL, NULL);
    for (char **written = keys; *written; written++) {
        g_autofree char *key = g_ascii_strdown(*written, -1);
        g_autofree char *plain = g_strndup(
            key, strlen(key) - (g_str_has_suffix(key, ON_SOFTWARE) ? strlen(ON_SOFTWARE) : 0));
        if (!g_strv_contains((const char *const *)known, plain)) {
            g_autofree char *names = g_strjoinv(", ", known);
            return lbvh_fail(error, LBVH_ERROR_INPUT, "there is no key '%s' here; there are %s%s",
                             *written, names, is_sweep ? ". Settings go under [settings]" : "");
        }
        if (json_object_get(section, key))
            return lbvh_fail(error, LBVH_ERROR_INPUT, "'%s' is given twice", key);
        g_autofree char *text = g_key_file_get_value(suite, group, *written, NULL);
        json_t *values = json_array();
        json_object_set_new(section, key, values);
        if (!append_value(values, key, g_strstrip(text), folder, error) ||
            (!g_str_has_prefix(key, "program") && !check_unquoted(key, values, error)))
            return false;
    }
    return true;
}

/* Here a message can still name the file. Later the options are mixed in. */
static bool check_settings(const json_t *request, GError **error)
{
    for (int software = 0; software < 2; software++) {
        g_autoptr(json_t) chosen = json_deep_copy(request);
        lbvh_request_choose_device(chosen, software);
        if (!lbvh_settings_parse(chosen, &(LbvhSettings){0}, error))
            return false;
    }
    return true;
}

static json_t *load_suite(const char *path, GError **error)
{
    g_autoptr(GKeyFile) suite = lbvh_read_ini(path, error);
    if (!suite)
        return NULL;
    g_autoptr(json_t) request =
        json_pack("{s:{},s:[],s:b}", "settings", "sweeps", "scenes_are_optional", true);
    json_t *sweeps = json_object_get(request, "sweeps");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *file = g_filename_display_basename(path);
    g_auto(GStrv) groups = g_key_file_get_groups(suite, NULL);
    for (char **group = groups; *group; group++) {
        bool is_sweep = g_ascii_strcasecmp(*group, "settings") != 0;
        json_t *section = is_sweep ? json_object() : json_object_get(request, "settings");
        if (is_sweep)
            json_array_append_new(sweeps, section);
        if (!read_section(suite, *group, is_sweep, folder, section, error) ||
            (!is_sweep && !check_settings(request, error))) {
            g_prefix_error(error, "%s: [%s]: ", path, *group);
            return NULL;
        }
        if (is_sweep)
            json_object_set_new(section, "origin", json_sprintf("%s: [%s]", file, *group));
        g_autofree char *name = g_strstrip(g_ascii_strdown(*group, -1));
        if (g_str_has_suffix(name, UNTIMED))
            json_object_set_new(section, "untimed", json_true());
    }
    if (json_array_size(sweeps))
        return g_steal_pointer(&request);
    lbvh_fail(error, LBVH_ERROR_INPUT, "%s: no section but [settings], so nothing to run", path);
    return NULL;
}

/* A stored run may be anyone's, so its commands are only a record. */
static json_t *without_programs(json_t *request, const char *path)
{
    const json_t *sweeps = json_object_get(request, "sweeps");
    bool had_any = false;
    for (size_t i = 0; i < json_array_size(sweeps); i++) {
        had_any |= json_object_del(json_array_get(sweeps, i), "program") == 0;
        had_any |= json_object_del(json_array_get(sweeps, i), "program" ON_SOFTWARE) == 0;
    }
    if (had_any)
        fprintf(stderr, "lbvh: %s names outside programs; only those given by --program run\n",
                path);
    return request;
}

static json_t *load_stored(const char *path, GError **error)
{
    g_autoptr(json_t) run_json = lbvh_run_json_load(path, error);
    json_t *request = json_object_get(run_json, "request");
    if (json_is_object(json_object_get(request, "settings")) &&
        json_array_size(json_object_get(request, "sweeps")))
        return without_programs(json_incref(request), path);
    if (run_json)
        lbvh_fail(error, LBVH_ERROR_INPUT, "%s: it holds no request to repeat", path);
    return NULL;
}

static json_t *load_named_suite(const char *name, GError **error)
{
    g_autofree char *folder = lbvh_data_path("datasets");
    g_autoptr(GDir) files = g_dir_open(folder, 0, error);
    if (!files)
        return NULL;
    g_autofree char *wanted = g_strconcat(name, g_str_has_suffix(name, ".ini") ? "" : ".ini", NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (const char *file; (file = g_dir_read_name(files));) {
        if (!g_str_has_suffix(file, ".ini") || strcmp(file, "catalogue.ini") == 0)
            continue;
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (strcmp(file, wanted) == 0)
            return load_suite(path, error);
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", file);
    }
    lbvh_fail(error, LBVH_ERROR_INPUT,
              "there is no suite or run '%s'; our suites are %s. A scene goes after --scene", name,
              names->str);
    return NULL;
}

json_t *lbvh_request_load(const char *path, GError **error)
{
    g_autofree char *run_json = g_build_filename(path, "run.json", NULL);
    if (g_file_test(run_json, G_FILE_TEST_EXISTS))
        return load_stored(run_json, error);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_DIR))
        return load_named_suite(path, error);
    return g_str_has_suffix(path, ".json") ? load_stored(path, error) : load_suite(path, error);
}

bool lbvh_request_default_scenes(json_t *request, GError **error)
{
    const json_t *sweeps = json_object_get(request, "sweeps");
    for (size_t i = 0; i < json_array_size(sweeps); i++) {
        json_t *sweep = json_array_get(sweeps, i);
        if (json_object_get(sweep, "scene"))
            continue;
        g_autoptr(json_t) suite = load_named_suite("default", error);
        if (!suite)
            return false;
        const json_t *core = json_array_get(json_object_get(suite, "sweeps"), 0);
        json_object_set(sweep, "scene", json_object_get(core, "scene"));
        if (!json_object_get(sweep, "scene" ON_SOFTWARE))
            json_object_set(sweep, "scene" ON_SOFTWARE, json_object_get(core, "scene" ON_SOFTWARE));
        json_object_set_new(request, "scenes_are_optional", json_true());
    }
    return true;
}
