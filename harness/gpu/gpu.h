/* A headless OpenGL device. This module is the only caller of EGL and GL. One device is open at a
 * time, on one thread. */
#pragma once

#include "base/error.h"
#include "base/rounding.h"

#include <stdint.h>

typedef struct LbvhGpu LbvhGpu;

typedef struct {
    unsigned index; /* what --device takes */
    char *name;     /* GL_RENDERER */
    char *vendor;
    char *driver; /* GL_VERSION */
    char *uuid;   /* "GPU-xxxxxxxx-...", as NVML writes it; NULL where the driver has none */
    bool software;
    bool forward_progress; /* a group that has started is known to run on while another waits */
    bool native_subgroups; /* otherwise shared memory stands in for them */
    unsigned subgroup_lanes;
    unsigned multiprocessors; /* a guess where the driver does not say */
    uint32_t max_groups, max_shared_bytes, max_texels;
    uint64_t max_buffer_bytes;
    uint64_t memory_bytes; /* 0 where the driver does not say */
} LbvhGpuInfo;

/* `device` is an index, a UUID or "software". NULL takes the first GPU that CUDA_VISIBLE_DEVICES
 * allows, and software only where there is no GPU. */
LbvhGpu *lbvh_gpu_open(const char *device, GError **error);
void lbvh_gpu_close(LbvhGpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LbvhGpu, lbvh_gpu_close)

/* The LbvhGpuInfo of each device that gives a context. Call it while none is open. */
GPtrArray *lbvh_gpu_list(void);

const LbvhGpuInfo *lbvh_gpu_info(const LbvhGpu *gpu);
bool lbvh_gpu_has_extension(const LbvhGpu *gpu, const char *name);

/* Starts the queued work, and does not wait for it. */
void lbvh_gpu_flush(LbvhGpu *gpu);

/* Waits for all work. Fails with the first GL error since the last call. */
bool lbvh_gpu_finish(LbvhGpu *gpu, GError **error);

/* The driver's performance warnings so far, each once. Borrowed. */
const GPtrArray *lbvh_gpu_findings(const LbvhGpu *gpu);
