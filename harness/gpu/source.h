/* Joins a shader and its includes into one text. Drivers' own #include reports wrong lines. */
#pragma once

#include "gpu/device_info.h"

typedef struct {
    const char *file;   /* absolute, or relative to `folder`, or else to kernels/ */
    const char *folder; /* may be NULL */
    /* Each may be NULL. */
    GHashTable *defines;           /* macro -> its text */
    GHashTable *includes;          /* NAME -> the file that `#include <NAME>` stands for */
    const char *const *extensions; /* to require; ends with NULL */
    bool overlaps;                 /* its dispatches are ordered through memory */
} LbvhShader;

/* Equal descriptions give equal sources, as long as no file changes. The caller frees it. */
char *lbvh_shader_describe(const LbvhShader *shader, const LbvhGpuInfo *device);

/* The text names its files by number, so that it is the same wherever they lie. */
typedef struct {
    GString *text;
    GPtrArray *paths;
    GString *title;       /* for messages: its file, and those that named includes stood for */
    bool is_instrumented; /* debug_print or debug_assert is compiled in */
    bool reads_cached;    /* it has `#pragma cached_reads`: see overlap.h */
} LbvhSource;

/* Each file is included once. Macros that the text never mentions are left out, so that pipelines
 * share the programs of the stages that they have in common. */
LbvhSource *lbvh_source_new(const LbvhShader *shader, const LbvhGpuInfo *device, GError **error);
void lbvh_source_free(LbvhSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LbvhSource, lbvh_source_free)

/* A compiler's log with the files' paths put back. The caller frees it. */
char *lbvh_source_explain(const LbvhSource *source, const char *log);
