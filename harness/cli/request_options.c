#include "cli/request_options.h"

void lbvh_request_options_add(LbvhRequestOptions *request_options, GOptionContext *options)
{
    unsigned count = 0;
    while (lbvh_request_keys[count].name)
        count++;
    request_options->given = g_new0(LbvhGivenOption, count);
    for (unsigned i = 0; i < count; i++) {
        const LbvhRequestKey *key = &lbvh_request_keys[i];
        LbvhGivenOption *given = &request_options->given[i];
        /* As file names, which GLib hands over in any locale without converting them. */
        GOptionArg kind = key->placeholder ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE;
        void *target = key->placeholder ? (void *)&given->arguments : &given->flag;
        const GOptionEntry entries[] = {
            {key->name, 0, 0, kind, target, key->help, key->placeholder}, {0}};
        g_option_context_add_main_entries(options, entries, NULL);
    }
    lbvh_selection_add_options(&request_options->selection, options);
}

void lbvh_request_options_clear(LbvhRequestOptions *request_options)
{
    for (unsigned i = 0; request_options->given && lbvh_request_keys[i].name; i++)
        g_strfreev(request_options->given[i].arguments);
    g_free(request_options->given);
    lbvh_selection_clear(&request_options->selection);
}

static void spell(GStrvBuilder *words, const char *name, char *const *arguments)
{
    g_autofree char *option = g_strconcat("--", name, NULL);
    for (; arguments && *arguments; arguments++)
        g_strv_builder_add_many(words, option, *arguments, NULL);
}

GStrv lbvh_request_options_spell(const LbvhRequestOptions *request_options, bool of_rows)
{
    const LbvhSelection *selection = &request_options->selection;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int axis = 0; of_rows && axis < LBVH_AXIS_COUNT; axis++)
        spell(words, lbvh_axis_names[axis], selection->axes.lists[axis]);
    for (unsigned i = 0; lbvh_request_keys[i].name; i++) {
        bool is_shard = g_str_equal(lbvh_request_keys[i].name, "shard");
        if ((lbvh_request_keys[i].in_sweep || is_shard) != of_rows)
            continue;
        spell(words, lbvh_request_keys[i].name, request_options->given[i].arguments);
        g_autofree char *flag = g_strconcat("--", lbvh_request_keys[i].name, NULL);
        if (request_options->given[i].flag)
            g_strv_builder_add(words, flag);
    }
    if (!of_rows) {
        spell(words, "variants", selection->variant_dirs);
        spell(words, "device", (char *[]){selection->device, NULL});
    }
    return g_strv_builder_end(words);
}

char **lbvh_request_options_find(const LbvhRequestOptions *request_options, const char *key)
{
    for (unsigned i = 0; lbvh_request_keys[i].name; i++)
        if (g_str_equal(lbvh_request_keys[i].name, key))
            return request_options->given[i].arguments;
    return NULL;
}

bool lbvh_request_options_name_variants(const LbvhRequestOptions *request_options)
{
    for (int axis = 0; axis < LBVH_AXIS_COUNT; axis++)
        if (request_options->selection.axes.lists[axis])
            return true;
    return lbvh_request_options_find(request_options, "query") != NULL;
}

bool lbvh_request_options_name_rows(const LbvhRequestOptions *request_options)
{
    if (lbvh_request_options_name_variants(request_options))
        return true;
    for (unsigned i = 0; lbvh_request_keys[i].name; i++)
        if (lbvh_request_keys[i].in_sweep && request_options->given[i].arguments)
            return true;
    return false;
}

static bool override(json_t *request, const char *key, char *const *arguments, GError **error)
{
    return !arguments || lbvh_request_override(request, key, arguments, error);
}

bool lbvh_request_options_lay_over(const LbvhRequestOptions *request_options, json_t *request,
                                   GError **error)
{
    const LbvhSelection *selection = &request_options->selection;
    for (int axis = 0; axis < LBVH_AXIS_COUNT; axis++)
        if (!override(request, lbvh_axis_names[axis], selection->axes.lists[axis], error))
            return false;
    for (unsigned i = 0; lbvh_request_keys[i].name; i++) {
        const LbvhGivenOption *given = &request_options->given[i];
        if (!override(request, lbvh_request_keys[i].name,
                      given->flag ? (char *[]){"true", NULL} : given->arguments, error))
            return false;
    }
    return override(request, "variants", selection->variant_dirs, error) &&
           lbvh_request_default_scenes(request, error) &&
           lbvh_settings_parse(request, &(LbvhSettings){0}, error);
}

json_t *lbvh_request_options_apply(const LbvhRequestOptions *request_options, const char *source,
                                   const char *fallback, GError **error)
{
    if (!source && !lbvh_request_options_name_rows(request_options))
        source = fallback;
    g_autoptr(json_t) request = source ? lbvh_request_load(source, error) : lbvh_request_new();
    if (!request || !lbvh_request_options_lay_over(request_options, request, error))
        return NULL;
    return g_steal_pointer(&request);
}
