/* The options that say what a benchmark runs, which `bench` and `gate` share. */
#pragma once

#include "bench/request.h"
#include "cli/selection.h"

typedef struct {
    char **arguments;
    gboolean flag;
} LbvhGivenOption;

typedef struct {
    LbvhSelection selection;
    LbvhGivenOption *given; /* one for each of lbvh_request_keys */
} LbvhRequestOptions;

/* `request_options` starts zeroed, and is filled when the options are parsed. */
void lbvh_request_options_add(LbvhRequestOptions *request_options, GOptionContext *options);
void lbvh_request_options_clear(LbvhRequestOptions *request_options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LbvhRequestOptions, lbvh_request_options_clear)

/* The options that were given, as arguments for another process: those that choose the rows, or
 * else the others. The caller frees them. */
GStrv lbvh_request_options_spell(const LbvhRequestOptions *request_options, bool of_rows);

/* The arguments of one of lbvh_request_keys, or NULL. Borrowed. */
char **lbvh_request_options_find(const LbvhRequestOptions *request_options, const char *key);

/* Whether they name a scene, an axis, a query or frames. */
bool lbvh_request_options_name_rows(const LbvhRequestOptions *request_options);

/* Whether they name an axis or a query. */
bool lbvh_request_options_name_variants(const LbvhRequestOptions *request_options);

/* Puts them in the place of the request's own values, and gives it scenes if it has none. */
bool lbvh_request_options_lay_over(const LbvhRequestOptions *request_options, json_t *request,
                                   GError **error);

/* The options laid over `source`, as lbvh_request_load takes it. With no source, the scenes and
 * axes that they name are the sweep; if they name none, `fallback` is the source. */
json_t *lbvh_request_options_apply(const LbvhRequestOptions *request_options, const char *source,
                                   const char *fallback, GError **error);
