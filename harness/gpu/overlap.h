/* Dispatches that are ordered through memory, with no glMemoryBarrier between them. A driver then
 * starts one while the last still runs. Each group adds to a counter as it ends, and each group of
 * the next dispatch first waits for that counter: see kernels/internal/overlap.glsl.
 *
 * Only a barrier empties the multiprocessors' own caches, and stores leave lines there too. So all
 * storage blocks become `coherent`, except for the inputs that no such dispatch writes. A shader
 * with `#pragma cached_reads` keeps its blocks as they are, and so the barrier before it. */
#pragma once

#include "gpu/buffer.h"

typedef struct LbvhProgram LbvhProgram;

/* For each multiprocessor. Past these, the groups' looks or fences cost more than a barrier. */
enum {
    LBVH_MOST_WAITING_GROUPS = 128,
    LBVH_MOST_COUNTED_GROUPS = 32
};

typedef struct {
    bool is_tried, is_safe; /* by lbvh_probe_overlap */
    uint32_t counted;       /* what the counter will come to */
    bool is_open;           /* the last dispatch has no barrier after it yet */
    bool has_waited;        /* since the counter was last checked */
} LbvhOverlap;

/* Makes the shader's storage blocks coherent. */
void lbvh_overlap_rewrite(GString *text);

/* Before a dispatch of `groups`, or of 0 for an indirect one. It issues the barrier if there must
 * be one, and returns the value of the uniform `overlap_turn`. */
uint32_t lbvh_overlap_begin(LbvhGpu *gpu, const LbvhProgram *program, uint32_t groups);

/* Issues the barrier that the last dispatch still lacks, if any. */
void lbvh_overlap_end(LbvhGpu *gpu);

/* Waits for the device. False if a shader has given up a wait since the last call. */
bool lbvh_overlap_waits_ended(LbvhGpu *gpu);
