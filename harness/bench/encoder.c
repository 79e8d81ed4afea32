#include "bench/encoder.h"

#include "check/key_stage.h"
#include "pipeline/variant.h"

enum {
    CHAINS = 8,
    THREADS_PER_MULTIPROCESSOR = 2048,
    GPU_ROUNDS = 256,
    SOFTWARE_ROUNDS = 4,
    CHECKED_THREADS = 8,
};

static void create_loop(LbvhStep *step, void *state)
{
    *(LbvhKernel **)state = lbvh_step_kernel(step, "passes/encoder.glsl");
}

static void run_loop(LbvhStep *step, void *state)
{
    uint64_t threads = lbvh_buffer_bytes(lbvh_step_find(step, "Digests")) / sizeof(uint32_t);
    lbvh_kernel_dispatch_threads(*(LbvhKernel **)state, (uint32_t)threads);
}

static uint32_t round_count(const LbvhGpu *gpu)
{
    return lbvh_gpu_info(gpu)->software ? SOFTWARE_ROUNDS : GPU_ROUNDS;
}

/* Makes the loop, runs it once and reads the first `count` digests. */
static LbvhBuild *try_loop(const LbvhEncoder *encoder, LbvhGpu *gpu, unsigned chains,
                           uint32_t *digests, unsigned count, GError **error)
{
    static const LbvhVariantCode code = {
        .state_size = sizeof(LbvhKernel *), .create = create_loop, .run = run_loop};
    g_autoptr(GHashTable) buffers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(buffers, "Primitives", encoder->primitive);
    g_hash_table_insert(buffers, "Digests", encoder->digests);
    g_hash_table_insert(macros, "CHAINS", GUINT_TO_POINTER(chains));
    g_hash_table_insert(macros, "IDENTITY", GUINT_TO_POINTER(encoder->identity));
    LbvhLoneStep lone = {encoder->identity ? NULL : encoder->pipeline->key, &code, buffers, macros};
    g_autoptr(LbvhBuild) loop = lbvh_build_new_lone(gpu, encoder->pipeline, &lone, error);
    if (!loop)
        return NULL;
    lbvh_build_set(loop, "round_count", round_count(gpu));
    lbvh_buffer_fill(encoder->digests, LBVH_POISON);
    lbvh_build_run(loop);
    lbvh_buffer_read(encoder->digests, 0, count * sizeof *digests, digests);
    return lbvh_gpu_finish(gpu, error) ? g_steal_pointer(&loop) : NULL;
}

static LbvhCode oracle_key(const LbvhEncoder *encoder, const LbvhGrid *grid, LbvhCell cell)
{
    if (encoder->identity)
        return (LbvhCode)cell.at[2] << 64 | (LbvhCode)cell.at[1] << 32 | cell.at[0];
    return lbvh_oracle_curve(encoder->pipeline->key->reference)(grid, cell);
}

static uint32_t oracle_digest(const LbvhEncoder *encoder, uint32_t chain, uint32_t rounds)
{
    LbvhGrid grid = {.bits = encoder->pipeline->bits};
    uint32_t seed = chain + 1, state[3] = {seed * 0x9e3779b1, seed * 0x85ebca6b, seed * 0xc2b2ae35};
    for (uint32_t round = 0; round < rounds; round++) {
        LbvhCell cell;
        for (unsigned axis = 0; axis < 3; axis++)
            cell.at[axis] = state[axis] >> (32 - lbvh_grid_axis_bits(&grid, axis));
        LbvhCode key = oracle_key(encoder, &grid, cell);
        for (unsigned word = 0; word < 3; word++)
            state[word] += (uint32_t)(key >> 32 * word) + state[(word + 2) % 3];
    }
    return state[0] ^ state[1] ^ state[2];
}

bool lbvh_encoder_has_reference(const LbvhEncoder *encoder)
{
    return encoder->identity || lbvh_oracle_curve(encoder->pipeline->key->reference);
}

static bool check(const LbvhEncoder *encoder, LbvhGpu *gpu, const uint32_t *digests, GError **error)
{
    uint32_t chains[CHECKED_THREADS * CHAINS];
    bool has_reference = lbvh_encoder_has_reference(encoder);
    for (uint32_t chain = 0; has_reference && chain < G_N_ELEMENTS(chains); chain++)
        chains[chain] = oracle_digest(encoder, chain, round_count(gpu));
    g_autoptr(LbvhBuild) plain =
        has_reference ? NULL : try_loop(encoder, gpu, 1, chains, G_N_ELEMENTS(chains), error);
    if (!has_reference && !plain)
        return false;
    for (unsigned thread = 0; thread < CHECKED_THREADS; thread++) {
        uint32_t right = 0;
        for (unsigned i = 0; i < CHAINS; i++)
            right += chains[thread * CHAINS + i];
        if (digests[thread] != right)
            return lbvh_fail(error, LBVH_ERROR_TREE, "%s; 'lbvh check' names a wrong key",
                             has_reference ? "its keys are not the oracle's"
                                           : "its keys depend on more than the cell");
    }
    return true;
}

bool lbvh_encoder_prepare(LbvhEncoder *encoder, LbvhGpu *gpu, GError **error)
{
    if (!encoder->identity && encoder->pipeline->key->code)
        return lbvh_fail(error, LBVH_ERROR_UNSUPPORTED,
                         "only a lone .glsl has a key_encode to time");
    uint64_t threads = (uint64_t)lbvh_gpu_info(gpu)->multiprocessors * THREADS_PER_MULTIPROCESSOR;
    encoder->keys = (double)threads * CHAINS * round_count(gpu);
    encoder->primitive = lbvh_buffer_new(gpu, "Primitives", sizeof(LbvhPrimitive), error);
    encoder->digests = encoder->primitive
                           ? lbvh_buffer_new(gpu, "Digests", threads * sizeof(uint32_t), error)
                           : NULL;
    uint32_t digests[CHECKED_THREADS];
    encoder->loop =
        encoder->digests ? try_loop(encoder, gpu, CHAINS, digests, CHECKED_THREADS, error) : NULL;
    return encoder->loop && check(encoder, gpu, digests, error);
}

void lbvh_encoder_clear(LbvhEncoder *encoder)
{
    g_clear_pointer(&encoder->loop, lbvh_build_free);
    g_clear_pointer(&encoder->digests, lbvh_buffer_free);
    g_clear_pointer(&encoder->primitive, lbvh_buffer_free);
}
