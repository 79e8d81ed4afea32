/* A headless OpenGL device. This module is the only caller of EGL and GL. One device is open at a
 * time, on one thread. */
#pragma once

#include "base/error.h"
#include "base/rounding.h"
#include "gpu/device_info.h"

typedef struct LbvhGpu LbvhGpu;

/* Devices that are opened from now on, also by child processes, compile debug_print and
 * debug_assert in. */
void lbvh_gpu_enable_debugging(void);

/* The same for the kernels that this device compiles from now on. Returns the setting before. */
bool lbvh_gpu_set_debugging(LbvhGpu *gpu, bool debugging);

/* Joining a shader's files takes a millisecond. From now on that is done once for each shader and
 * set of macros, so later changes to the files may go unseen. */
void lbvh_gpu_read_shaders_once(LbvhGpu *gpu);

/* Devices that are opened from now on, also by child processes, take this table after the stock
 * one. NULL stands for none. */
void lbvh_gpu_use_tuning_file(const char *path);
const char *lbvh_gpu_tuning_file(void); /* or NULL */

/* Replaces one entry of the device's tuning, for the jobs that are made from now on. */
void lbvh_gpu_tune(LbvhGpu *gpu, const char *key, LbvhTuning entry);

/* GL_RENDERER, without the versions of the compiler and the kernel that radeonsi puts in it. The
 * caller frees it. */
char *lbvh_device_name(const char *renderer);

/* `device` is an index, a UUID or "software". NULL takes the first GPU that the job may use, and
 * software only where there is none. */
LbvhGpu *lbvh_gpu_open(const char *device, GError **error);
void lbvh_gpu_close(LbvhGpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LbvhGpu, lbvh_gpu_close)

/* The LbvhGpuInfo of each device that gives a context. Call it while none is open. */
GPtrArray *lbvh_gpu_list(void);

const LbvhGpuInfo *lbvh_gpu_info(const LbvhGpu *gpu);
bool lbvh_gpu_has_extension(const LbvhGpu *gpu, const char *name);

/* Starts the queued work, and does not wait for it. */
void lbvh_gpu_flush(LbvhGpu *gpu);

/* Waits for all work. Fails with the first fault since the last call: a GL error, a kernel
 * that lacks a buffer or a uniform, or LBVH_ERROR_CUT_SHORT. */
bool lbvh_gpu_finish(LbvhGpu *gpu, GError **error);

/* The driver's performance warnings so far, each once. Borrowed. */
const GPtrArray *lbvh_gpu_findings(const LbvhGpu *gpu);
