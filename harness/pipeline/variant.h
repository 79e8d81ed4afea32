/* All that a variant's .c needs. It defines `const LbvhVariantCode LBVH_VARIANT`.
 *
 * A step is a variant's part in one build. Buffers have names, and a kernel's storage block gets
 * the buffer of its own name. Calls in `create` need no checks: after the first failure they do
 * nothing and return NULL, and the build is not made. */
#pragma once

#include "abi.h"
#include "gpu/kernel.h"
#include "pipeline/pipeline.h"
#include "scene/scene.h"

typedef struct LbvhStep LbvhStep;

struct LbvhVariantCode {
    const char *declaration; /* the `//!` lines of a variant that has no .glsl */
    size_t state_size;       /* `state` is that many bytes, zeroed at first */
    /* May change what it declares that it needs and provides, for one pipeline. May be NULL. */
    void (*plan)(const LbvhPipeline *pipeline, unsigned *needs, unsigned *provides);
    void (*create)(LbvhStep *step, void *state); /* untimed: compiles and allocates */
    void (*run)(LbvhStep *step, void *state);    /* timed: all that a rebuild needs */
    void (*destroy)(void *state);                /* may be NULL; buffers and kernels go unasked */
};

uint32_t lbvh_step_count(const LbvhStep *step); /* of primitives */
const LbvhGpuInfo *lbvh_step_device(const LbvhStep *step);
const LbvhPipeline *lbvh_step_pipeline(const LbvhStep *step);
unsigned lbvh_step_parameter(const LbvhStep *step, const char *name);

/* Keys holds a plane of LBVH_PLANE_WORDS(count) words for each word that the sort orders by, the
 * least significant first: the size that breaks ties, if any, then the words of the key. */
unsigned lbvh_step_tie_words(const LbvhStep *step);
unsigned lbvh_step_key_words(const LbvhStep *step);
unsigned lbvh_step_sort_words(const LbvhStep *step); /* both together */

/* Groups for a kernel that strides over `items`: enough to fill the device, and no more. */
uint32_t lbvh_step_striding_groups(const LbvhStep *step, uint32_t items, uint32_t items_per_group);

/* --- In `create` --- */

/* Defines LEAST_SHARED_WORDS for a kernel of that many groups. If each could have a multiprocessor,
 * a shared array of that size sees to it; NVIDIA otherwise stacks some and leaves others idle. */
void lbvh_step_spread_groups(LbvhStep *step, uint32_t groups);

/* Gives up, with LBVH_ERROR_UNSUPPORTED or LBVH_ERROR_LIMIT for a skipped row. */
void lbvh_step_fail(LbvhStep *step, LbvhErrorCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Holds nothing of use when a build starts. A name that was in use passes to the new buffer, for
 * this step and those after it. */
LbvhBuffer *lbvh_step_buffer(LbvhStep *step, const char *name, uint64_t bytes);

/* Zero at first; each build must leave it so. */
LbvhBuffer *lbvh_step_counters(LbvhStep *step, const char *name, uint64_t bytes);

/* Zeroed as each build starts, at no cost of a dispatch. lbvh_step_find has it once in `run`. */
void lbvh_step_cleared(LbvhStep *step, const char *name, uint64_t bytes);

/* Gives a buffer a further name. */
void lbvh_step_name(LbvhStep *step, const char *name, LbvhBuffer *buffer);

/* For a step that writes the tree anew: Nodes is now a new buffer, and SourceNodes the old one. */
void lbvh_step_renew_nodes(LbvhStep *step);

/* Defines a macro for the step's later kernels. Its parameters are macros already. */
void lbvh_step_define(LbvhStep *step, const char *macro, unsigned value);

/* The value of a macro that is defined, such as a query's STACK_SIZE. */
unsigned lbvh_step_macro(const LbvhStep *step, const char *macro);

/* `file` is relative to the variant's folder, or else to kernels/; NULL is its own .glsl. */
LbvhKernel *lbvh_step_kernel(LbvhStep *step, const char *file);

/* Adds to the bytes that a build must read and write in a stage, for its share of bandwidth. */
void lbvh_step_moves(LbvhStep *step, LbvhStage stage, uint64_t bytes_per_primitive);

/* --- In `create` or `run` --- */

/* NULL if no buffer has that name. */
LbvhBuffer *lbvh_step_find(const LbvhStep *step, const char *name);

/* --- In `run` --- */

/* Counts the work that follows to another stage, for a variant that fuses several. */
void lbvh_step_enter(LbvhStep *step, LbvhStage stage);

/* Between the host and a named buffer. Their time counts as transfer. */
void lbvh_step_read(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes, void *data);
void lbvh_step_write(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes,
                     const void *data);
