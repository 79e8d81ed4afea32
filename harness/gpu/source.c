#include "gpu/source.h"

#include "base/compare.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "gpu/debug_calls.h"
#include "gpu/device_table.h"
#include "gpu/overlap.h"

#include <string.h>

#define FILE_TAG "/lbvh_file_%u_"

typedef struct {
    const LbvhShader *shader;
    LbvhSource *source;
    GRegex *include, *branch;
    GPtrArray *open_paths;
    bool debugging;
} Expansion;

static char *find_file(const char *name, const char *folder)
{
    if (g_path_is_absolute(name))
        return g_strdup(name);
    if (folder) {
        g_autofree char *beside = g_canonicalize_filename(name, folder);
        if (g_file_test(beside, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&beside);
    }
    g_autofree char *kernels = lbvh_data_path("kernels");
    return g_canonicalize_filename(name, kernels);
}

static unsigned file_number(LbvhSource *source, const char *path)
{
    unsigned number = source->paths->len;
    if (!g_ptr_array_find_with_equal_func(source->paths, path, g_str_equal, &number))
        g_ptr_array_add(source->paths, g_strdup(path));
    return number;
}

static bool expand_file(Expansion *expansion, const char *path, GError **error);

static bool expand_include(Expansion *expansion, const GMatchInfo *match, const char *includer,
                           GError **error)
{
    g_autofree char *quote = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    g_autofree char *folder = *quote == '"' ? g_path_get_dirname(includer) : NULL;
    GHashTable *includes = expansion->shader->includes;
    const char *named = includes && !folder ? g_hash_table_lookup(includes, name) : NULL;
    g_autofree char *path = find_file(named ? named : name, folder);
    if (named && !strstr(expansion->source->title->str, named))
        g_string_append_printf(expansion->source->title, " with %s", named);
    return expand_file(expansion, path, error);
}

/* With its debugging calls turned into GLSL, whose functions are then included before it. */
static GStrv read_shader(Expansion *expansion, const char *path, GError **error)
{
    g_auto(GStrv) lines = lbvh_read_lines(path, error);
    bool has_calls = false;
    if (!lines || !lbvh_debug_calls_rewrite(&lines, path, expansion->debugging, &has_calls, error))
        return NULL;
    if (!has_calls || !expansion->debugging)
        return g_steal_pointer(&lines);
    expansion->source->is_instrumented = true;
    g_autofree char *functions = find_file("internal/debug_log.glsl", NULL);
    return expand_file(expansion, functions, error) ? g_steal_pointer(&lines) : NULL;
}

/* A guard keeps a file to one copy even where its first #include lies in a branch not taken. */
static bool expand_file(Expansion *expansion, const char *path, GError **error)
{
    if (g_ptr_array_find_with_equal_func(expansion->open_paths, path, g_str_equal, NULL))
        return true;
    g_auto(GStrv) lines = read_shader(expansion, path, error);
    if (!lines)
        return false;

    GString *text = expansion->source->text;
    unsigned number = file_number(expansion->source, path);
    g_ptr_array_add(expansion->open_paths, (char *)path);
    g_string_append_printf(text, "#ifndef LBVH_FILE_%u\n#define LBVH_FILE_%u\n", number, number);
    bool renumber = true;
    for (unsigned i = 0; lines[i]; i++) {
        if (renumber)
            g_string_append_printf(text, "#line %u \"" FILE_TAG "\"\n", i + 1, number);
        g_autoptr(GMatchInfo) match = NULL;
        bool is_directive = strchr(lines[i], '#') != NULL;
        renumber = is_directive && g_regex_match(expansion->include, lines[i], 0, &match);
        if (!renumber) {
            g_string_append_c(g_string_append(text, lines[i]), '\n');
            /* A skipped branch skips its #line directives too. */
            renumber = is_directive && g_regex_match(expansion->branch, lines[i], 0, NULL);
        } else if (!expand_include(expansion, match, path, error)) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return false;
        }
    }
    g_string_append(text, "#endif\n");
    g_ptr_array_remove(expansion->open_paths, (char *)path);
    return true;
}

/* Without a body, it has every macro. */
static GString *preamble(const LbvhShader *shader, const LbvhGpuInfo *device, const char *body)
{
    GString *text = g_string_new("#version 450\n"
                                 "#extension GL_ARB_shading_language_include : enable\n");
    for (const char *const *name = shader->extensions; name && *name; name++)
        g_string_append_printf(text, "#extension %s : require\n", *name);
    lbvh_device_append_macros(device, text);
    if (shader->overlaps || device->caps_loops)
        g_string_append_printf(text, "#define main %s_main\n",
                               shader->overlaps ? "overlapped" : "kernel");
    g_autoptr(GList) names = lbvh_sorted_names(shader->defines);
    for (const GList *name = names; name; name = name->next)
        if (!body || strstr(body, name->data))
            g_string_append_printf(text, "#define %s %s\n", (char *)name->data,
                                   (char *)g_hash_table_lookup(shader->defines, name->data));
    return text;
}

char *lbvh_shader_describe(const LbvhShader *shader, const LbvhGpuInfo *device)
{
    GString *text = preamble(shader, device, NULL);
    g_string_append_printf(text, "%s\n%s\n%d\n", shader->file, shader->folder ? shader->folder : "",
                           device->debugging);
    g_autoptr(GList) names = lbvh_sorted_names(shader->includes);
    for (const GList *name = names; name; name = name->next) {
        const char *file = g_hash_table_lookup(shader->includes, name->data);
        g_string_append_printf(text, "%s %s\n", (char *)name->data, file ? file : "");
    }
    return g_string_free(text, false);
}

LbvhSource *lbvh_source_new(const LbvhShader *shader, const LbvhGpuInfo *device, GError **error)
{
    g_autoptr(LbvhSource) source = g_new(LbvhSource, 1);
    *source = (LbvhSource){g_string_new(NULL), g_ptr_array_new_with_free_func(g_free),
                           g_string_new(shader->file), false, false};
    g_autoptr(GRegex) include =
        g_regex_new("^\\s*#\\s*include\\s*([<\"])([^>\"]+)[>\"]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) branch = g_regex_new("^\\s*#\\s*(else|elif|endif)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) open_paths = g_ptr_array_new();
    Expansion expansion = {shader, source, include, branch, open_paths, device->debugging};

    g_autofree char *prelude = find_file("internal/prelude.glsl", NULL);
    g_autofree char *loop_cap = find_file("internal/loop_cap.glsl", NULL);
    g_autofree char *overlap = find_file("internal/overlap.glsl", NULL);
    g_autofree char *path = find_file(shader->file, shader->folder);
    if (!expand_file(&expansion, prelude, error) || !expand_file(&expansion, path, error) ||
        (shader->overlaps && !expand_file(&expansion, overlap, error)) ||
        (device->caps_loops && !expand_file(&expansion, loop_cap, error)))
        return NULL;
    source->reads_cached =
        g_regex_match_simple("^\\h*#\\h*pragma\\h+cached_reads\\b", source->text->str,
                             G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    if (shader->overlaps && !source->reads_cached)
        lbvh_overlap_rewrite(source->text);
    g_autoptr(GString) head = preamble(shader, device, source->text->str);
    g_string_prepend(source->text, head->str);
    return g_steal_pointer(&source);
}

void lbvh_source_free(LbvhSource *source)
{
    if (!source)
        return;
    g_string_free(source->text, true);
    g_string_free(source->title, true);
    g_ptr_array_unref(source->paths);
    g_free(source);
}

char *lbvh_source_explain(const LbvhSource *source, const char *log)
{
    GString *text = g_string_new(log);
    for (unsigned number = 0; number < source->paths->len; number++) {
        g_autofree char *tag = g_strdup_printf(FILE_TAG, number);
        g_autofree char *quoted = g_strdup_printf("\"%s\"", tag);
        g_string_replace(text, quoted, tag, 0);
        g_string_replace(text, tag, source->paths->pdata[number], 0);
    }
    return g_strchomp(g_string_free(text, false));
}
