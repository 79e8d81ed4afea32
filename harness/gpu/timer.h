/* GL timestamps. GL_TIME_ELAPSED is not used, since llvmpipe answers it with 0. */
#pragma once

#include "gpu/gpu.h"

typedef struct LbvhTimer LbvhTimer;

LbvhTimer *lbvh_timer_new(LbvhGpu *gpu);
void lbvh_timer_free(LbvhTimer *timer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LbvhTimer, lbvh_timer_free)

/* Forgets all stamps, and waits for the work so far. */
void lbvh_timer_reset(LbvhTimer *timer);

/* Stamps the moment at which the work before it ends. Returns the stamp's number, from 0. */
unsigned lbvh_timer_stamp(LbvhTimer *timer);

/* Waits for both stamps. */
double lbvh_timer_elapsed_ms(const LbvhTimer *timer, unsigned from_stamp, unsigned to_stamp);
