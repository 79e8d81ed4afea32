/* A valid tree in GPU memory, with all that a query may know of it. Ours and imported ones take the
 * same way here, and their nodes keep their order. */
#pragma once

#include "pipeline/build.h"
#include "tree/metrics.h"

enum {
    LBVH_QUERY_MAX_DEPTH = 1023
};

/* A scene on a device. All of it is borrowed. */
typedef struct {
    LbvhGpu *gpu;
    const LbvhScene *scene;
    LbvhBuffer *primitives;
} LbvhSite;

typedef struct {
    LbvhSite site;
    const LbvhPipeline *pipeline; /* for the parameters of queries */
    LbvhBuffer *nodes, *order;
    LbvhMetrics metrics;
    uint32_t inner_count;
    bool exact_leaves;
} LbvhResident;

/* `tree` must be valid, and is not kept. */
LbvhResident *lbvh_resident_new(LbvhSite site, const LbvhPipeline *pipeline, const LbvhTree *tree,
                                GError **error);
void lbvh_resident_free(LbvhResident *resident);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LbvhResident, lbvh_resident_free)

/* Where node `index` of the host's tree lies on the device. */
uint32_t lbvh_resident_slot(const LbvhResident *resident, uint32_t index);

/* A buffer or a macro that one step gets, besides the tree's. A list ends with no name. */
typedef struct {
    const char *name;
    LbvhBuffer *buffer; /* borrowed; NULL for a macro */
    unsigned value;
} LbvhBinding;

/* A build of one step over the tree. It runs the variant's own code, or else `hook`. A query of a
 * tree that is too deep fails with LBVH_ERROR_LIMIT. `variant` may be NULL. */
LbvhBuild *lbvh_resident_step(const LbvhResident *resident, const LbvhVariant *variant,
                              const LbvhVariantCode *hook, const LbvhBinding *bindings,
                              GError **error);

/* A buffer that holds a copy of `data`. */
LbvhBuffer *lbvh_site_upload(LbvhSite site, const char *name, const void *data, uint64_t bytes,
                             GError **error);
