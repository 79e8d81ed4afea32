#include "query/resident.h"

#include "abi.h"

enum {
    /* Trees of like depth share a program. */
    STACK_LEAST = 32,
    STACK_STEP = 16
};

LbvhBuffer *lbvh_site_upload(LbvhSite site, const char *name, const void *data, uint64_t bytes,
                             GError **error)
{
    LbvhBuffer *buffer = lbvh_buffer_new(site.gpu, name, bytes, error);
    if (buffer)
        lbvh_buffer_write(buffer, 0, bytes, data);
    return buffer;
}

uint32_t lbvh_resident_slot(const LbvhResident *resident, uint32_t index)
{
    return (index ? index : LBVH_NODE_COUNT(resident->site.scene->count)) - 1;
}

static bool is_exact_leaf(const LbvhNode *node, const LbvhTree *tree, const LbvhScene *scene)
{
    LbvhBox box = lbvh_primitive_box(&scene->primitives[tree->indices[node->first]]);
    bool exact = node->count == 1;
    for (int axis = 0; axis < 3; axis++)
        exact = exact && node->min[axis] == box.min[axis] && node->max[axis] == box.max[axis];
    return exact;
}

LbvhResident *lbvh_resident_new(LbvhSite site, const LbvhPipeline *pipeline, const LbvhTree *tree,
                                GError **error)
{
    g_autoptr(LbvhResident) resident = g_new(LbvhResident, 1);
    *resident = (LbvhResident){.site = site,
                               .pipeline = pipeline,
                               .inner_count = tree->node_count / 2,
                               .metrics = lbvh_tree_measure(tree)};
    /* One slot more gives the root a sibling to read, whose box touches nothing. */
    size_t slot_count = 2 * (size_t)site.scene->count;
    g_autofree LbvhNode *slots = g_new0(LbvhNode, slot_count);
    slots[slot_count - 1] = lbvh_node_make(LBVH_BOX_EMPTY, 0, 0);
    bool exact = true;
#pragma omp parallel for reduction(&& : exact) if (tree->node_count > 1 << 16)
    for (uint32_t index = 0; index < tree->node_count; index++) {
        LbvhNode node = tree->nodes[index];
        if (node.count)
            exact = exact && is_exact_leaf(&node, tree, site.scene);
        else
            node.first = lbvh_resident_slot(resident, node.first);
        slots[lbvh_resident_slot(resident, index)] = node;
    }
    resident->exact_leaves = exact;
    resident->nodes = lbvh_site_upload(site, "Nodes", slots, slot_count * sizeof *slots, error);
    if (resident->nodes)
        resident->order = lbvh_site_upload(site, "Order", tree->indices,
                                           tree->index_count * sizeof *tree->indices, error);
    return resident->order ? g_steal_pointer(&resident) : NULL;
}

void lbvh_resident_free(LbvhResident *resident)
{
    if (!resident)
        return;
    lbvh_buffer_free(resident->nodes);
    lbvh_buffer_free(resident->order);
    g_free(resident);
}

static void bind(const LbvhLoneStep *step, const LbvhBinding *binding)
{
    for (; binding->name; binding++)
        g_hash_table_insert(binding->buffer ? step->buffers : step->macros, (char *)binding->name,
                            binding->buffer ? binding->buffer : GUINT_TO_POINTER(binding->value));
}

LbvhBuild *lbvh_resident_step(const LbvhResident *resident, const LbvhVariant *variant,
                              const LbvhVariantCode *hook, const LbvhBinding *bindings,
                              GError **error)
{
    if (variant && resident->metrics.depth > LBVH_QUERY_MAX_DEPTH) {
        lbvh_fail(error, LBVH_ERROR_LIMIT,
                  "the tree's depth of %u is past the queries' limit of %d",
                  resident->metrics.depth, LBVH_QUERY_MAX_DEPTH);
        return NULL;
    }
    const LbvhBinding tree[] = {
        {"Primitives", resident->site.primitives, 0},
        {"Nodes", resident->nodes, 0},
        {"Order", resident->order, 0},
        {"STACK_SIZE", NULL,
         (unsigned)lbvh_round_up(MAX(resident->metrics.depth + 1, STACK_LEAST), STACK_STEP)},
        {"LARGEST_LEAF", NULL, 1u << g_bit_storage(resident->metrics.largest_leaf * 2 - 1) >> 1},
        {"EXACT_LEAVES", NULL, resident->exact_leaves},
        {0},
    };
    g_autoptr(GHashTable) buffers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);
    LbvhLoneStep step = {variant, variant && variant->code ? variant->code : hook, buffers, macros};
    bind(&step, tree);
    bind(&step, bindings);
    LbvhBuild *build = lbvh_build_new_lone(resident->site.gpu, resident->pipeline, &step, error);
    if (build)
        lbvh_build_set(build, "inner_count", resident->inner_count);
    return build;
}
