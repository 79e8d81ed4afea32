/* What the files of this module share. */
#pragma once

#include "gpu/dispatch.h"
#include "gpu/overlap.h"
#include "gpu/pages.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

enum {
    LBVH_MAX_LABEL = 255 /* characters that every driver takes in a debug label */
};

struct LbvhBuffer {
    LbvhGpu *gpu;
    GLuint id;
    uint64_t offset, bytes;
    uint64_t committed_bytes; /* 0 for a view */
    uint64_t guard_bytes;     /* past its end, and bound with it */
};

struct LbvhGpu {
    EGLDisplay display;
    EGLContext context;
    LbvhGpuInfo info;
    GError *fault; /* the first since lbvh_gpu_finish */
    GPtrArray *findings;
    GHashTable *programs;             /* LbvhProgram, by the hash of its source */
    GHashTable *described_programs;   /* the same, by lbvh_shader_describe; or NULL */
    const LbvhKernel *current_kernel; /* only compared: it may have been freed */
    /* The group counts of the last indirect dispatch, unless a kernel may have written them since.
     * Another dispatch from them needs no barrier, which takes 4 us. */
    LbvhBuffer visible_counts;
    LbvhBuffer loop_cap_report; /* the program whose loops the device has cut short, or 0 */
    LbvhBuffer waits;           /* of kernels/waits.glsl */
    LbvhOverlap overlap;
    LbvhPageSource large_pages;
    LbvhBuffer canary; /* a large buffer with a known word, which shows if the driver loses them */
    LbvhKernel *fill, *copy, *poison;
    bool has_tried_atomics, atomics_keep_order;
    GLuint ordinal_marks, staging;
    void *staging_memory;
    LbvhBuffer *debug_log; /* NULL until a shader prints or asserts */
    LbvhDispatchObserver observe;
    void *observer_context;
};

/* Shaders may reach a buffer in whole vec4s. */
static inline uint64_t lbvh_buffer_bound_bytes(const LbvhBuffer *buffer)
{
    return lbvh_round_up(buffer->bytes, 16);
}

/* Keeps the first fault for lbvh_gpu_finish to report. */
#define lbvh_gpu_fault(gpu, code, ...)                                                             \
    lbvh_fail((gpu)->fault ? NULL : &(gpu)->fault, code, __VA_ARGS__)

/* lbvh_gpu_finish, without the wait. */
bool lbvh_gpu_take_fault(LbvhGpu *gpu, GError **error);

/* Asks the current context. */
bool lbvh_gpu_describe(LbvhGpu *gpu, unsigned index, GError **error);
/* Falls back to portable subgroups if the native ones fail their probe, and applies the user's
 * table, which may be NULL. */
bool lbvh_gpu_settle(LbvhGpu *gpu, const char *own_table, GError **error);
void lbvh_gpu_info_clear(LbvhGpuInfo *info);
