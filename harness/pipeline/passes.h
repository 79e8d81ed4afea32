/* The harness's own steps (passes.c), and those that run the hook of a lone .glsl (hooks.c). */
#pragma once

#include "pipeline/variant.h"

extern const LbvhVariantCode lbvh_pass_clear, lbvh_pass_bounds, lbvh_pass_refit;

/* The code that runs a variant: its own, or else the hook of its stage. */
const LbvhVariantCode *lbvh_variant_code(const LbvhVariant *variant);

/* How the bounds pass hands centres to the key pass: as floats, or as kernels/sketch.glsl says. */
bool lbvh_step_sketches_centres(const LbvhStep *step);
unsigned lbvh_step_centre_words(const LbvhStep *step);
