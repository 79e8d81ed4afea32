/* Brings a build's products to the host. */
#include "pipeline/step.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static_assert(sizeof(struct Node) == sizeof(LbvhNode), "nodes are read straight into the tree");

static void *read_whole(const LbvhBuffer *buffer)
{
    void *data = g_malloc(lbvh_buffer_bytes(buffer));
    lbvh_buffer_read(buffer, 0, lbvh_buffer_bytes(buffer), data);
    return data;
}

/* Where leaves hold many primitives, not every node is in use. Those that are close up and keep
 * their order, which queries feel. A broken tree stays broken, for the oracle to explain. */
static void drop_unused_nodes(LbvhTree *tree)
{
    uint32_t count = tree->node_count, reached_count = 1, used_count = 0;
    g_autofree uint32_t *reached = g_new0(uint32_t, count), *places = g_new0(uint32_t, count);
    g_autofree bool *used = g_new0(bool, count);
    used[0] = true;
    for (uint32_t i = 0; i < reached_count; i++) {
        const LbvhNode *node = &tree->nodes[reached[i]];
        for (uint32_t side = 0; side < 2 && !node->count && node->first < count - 1; side++) {
            if (!used[node->first + side])
                reached[reached_count++] = node->first + side;
            used[node->first + side] = true;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        places[i] = used_count;
        if (used[i])
            tree->nodes[used_count++] = tree->nodes[i];
    }
    tree->node_count = used_count;
    for (LbvhNode *node = tree->nodes; node < tree->nodes + used_count; node++)
        if (!node->count && node->first < count - 1)
            node->first = places[node->first];
}

/* The root lies last on the device and first on the host, so all others move up by one. */
static LbvhTree *read_tree(const LbvhStep *step)
{
    uint32_t count = step->build->count, last = LBVH_NODE_COUNT(count) - 1;
    const LbvhBuffer *nodes = lbvh_step_find(step, "Nodes");
    LbvhTree *tree = lbvh_tree_new(last + 1, count);
    lbvh_buffer_read(nodes, last * sizeof(LbvhNode), sizeof(LbvhNode), tree->nodes);
    lbvh_buffer_read(nodes, 0, last * sizeof(LbvhNode), tree->nodes + 1);
    lbvh_buffer_read(lbvh_step_find(step, "Order"), 0, count * sizeof(uint32_t), tree->indices);

    bool has_shared_leaves = false;
#pragma omp parallel for reduction(|| : has_shared_leaves) if (count > 1 << 16)
    for (uint32_t i = 0; i <= last; i++) {
        LbvhNode *node = &tree->nodes[i];
        node->first += node->count == 0;
        has_shared_leaves = has_shared_leaves || (node->count > 1 && node->count <= count);
    }
    if (has_shared_leaves)
        drop_unused_nodes(tree);
    return tree;
}

static bool has_finished(const LbvhBuild *build, GError **error)
{
    return lbvh_gpu_finish(build->gpu, error) && lbvh_buffers_are_intact(build->gpu, error);
}

LbvhTree *lbvh_build_download(LbvhBuild *build, GError **error)
{
    return has_finished(build, error) ? read_tree(lbvh_build_last_step(build)) : NULL;
}

static LbvhKey *read_keys(const LbvhStep *step, const LbvhBuffer *buffer)
{
    uint32_t count = step->build->count;
    unsigned first_plane = lbvh_step_tie_words(step), words = lbvh_step_key_words(step);
    g_autofree uint32_t *planes = read_whole(buffer);
    LbvhKey *keys = g_new0(LbvhKey, count);
#pragma omp parallel for if (count > 1 << 16)
    for (uint32_t i = 0; i < count; i++)
        for (size_t word = 0; word < words; word++)
            keys[i].words[word] =
                planes[(first_plane + word) * LBVH_PLANE_WORDS((size_t)count) + i];
    return keys;
}

double lbvh_build_duplicate_keys(LbvhBuild *build)
{
    for (unsigned i = 0; i < build->steps->len; i++) {
        const LbvhStep *step = build->steps->pdata[i];
        if (!(step->provides & LBVH_PRODUCT_SORTED_KEYS))
            continue;
        g_autofree LbvhKey *keys = read_keys(step, lbvh_step_find(step, "Keys"));
        uint32_t duplicates = 0;
#pragma omp parallel for reduction(+ : duplicates) if (build->count > 1 << 16)
        for (uint32_t k = 1; k < build->count; k++)
            duplicates += memcmp(&keys[k], &keys[k - 1], sizeof *keys) == 0;
        return (double)duplicates / build->count;
    }
    return NAN;
}

/* The inverse of ordered_bits in box.glsl. */
static float from_ordered_bits(uint32_t bits)
{
    union {
        uint32_t bits;
        float value;
    } word = {bits >> 31 ? bits & 0x7fffffff : ~bits};
    return word.value;
}

static LbvhBox *read_bounds(const LbvhStep *step)
{
    g_autofree struct OrderedBox *both = read_whole(lbvh_step_find(step, "Bounds"));
    LbvhBox *bounds = g_new(LbvhBox, 1);
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = from_ordered_bits(~both[step->build->parity].words[axis]);
        bounds->max[axis] = from_ordered_bits(both[step->build->parity].words[4 + axis]);
    }
    return bounds;
}

void lbvh_trace_keys(const LbvhStep *step)
{
    LbvhTrace *trace = step->build->trace;
    if (step->made_keys && !trace->keys)
        trace->keys = read_keys(step, step->made_keys);
}

void lbvh_trace_step(const LbvhStep *step)
{
    LbvhTrace *trace = step->build->trace;
    if (step->provides & LBVH_PRODUCT_BOUNDS && !step->variant)
        trace->bounds = read_bounds(step);
    if (!(step->provides & LBVH_PRODUCT_SORTED_KEYS)) {
        lbvh_trace_keys(step);
    } else if (!trace->sorted_keys) {
        trace->sorted_keys = read_keys(step, lbvh_step_find(step, "Keys"));
        trace->sorted_ids = read_whole(lbvh_step_find(step, "Order"));
    }
    if (step->provides & LBVH_PRODUCT_BOXES)
        g_ptr_array_add(trace->trees, read_tree(step));
}

LbvhTrace *lbvh_build_trace(LbvhBuild *build, GError **error)
{
    g_autoptr(LbvhTrace) trace = g_new0(LbvhTrace, 1);
    trace->trees = g_ptr_array_new_with_free_func((GDestroyNotify)lbvh_tree_free);
    build->trace = trace;
    lbvh_build_run(build);
    build->trace = NULL;
    return has_finished(build, error) ? g_steal_pointer(&trace) : NULL;
}

void lbvh_trace_free(LbvhTrace *trace)
{
    if (!trace)
        return;
    g_free(trace->bounds);
    g_free(trace->keys);
    g_free(trace->sorted_keys);
    g_free(trace->sorted_ids);
    g_ptr_array_unref(trace->trees);
    g_free(trace);
}
