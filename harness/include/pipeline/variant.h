/* All that a variant's .c needs. It defines `const LbvhVariantCode LBVH_VARIANT`, whose members
 * registry/declaration.h describes.
 *
 * A step is a variant's part in one build. Buffers have names, and a kernel's storage block gets
 * the buffer of its own name. Calls in `create` need no checks: after the first failure they do
 * nothing and return NULL, and the build is not made. */
#pragma once

#include "abi.h"
#include "gpu/kernel.h"
#include "pipeline/pipeline.h"
#include "scene/scene.h"

/* The most references that a build can get, which sizes its buffers and dispatches. By default the
 * references are the primitives, and this is their count. */
uint32_t lbvh_step_count(const LbvhStep *step);
const LbvhGpuInfo *lbvh_step_device(const LbvhStep *step);
const LbvhPipeline *lbvh_step_pipeline(const LbvhStep *step);

/* A parameter of the variant. A choice gives its index. */
unsigned lbvh_step_parameter(const LbvhStep *step, const char *name);
double lbvh_step_float_parameter(const LbvhStep *step, const char *name);

/* Keys holds a plane of LBVH_PLANE_WORDS(count) words for each word that the sort orders by, the
 * least significant first: the size that breaks ties, if any, then the words of the key. */
unsigned lbvh_step_tie_words(const LbvhStep *step);
unsigned lbvh_step_key_words(const LbvhStep *step);
unsigned lbvh_step_sort_words(const LbvhStep *step); /* both together */

/* Groups for a kernel that strides over `items`: enough to fill the device, and no more. */
uint32_t lbvh_step_striding_groups(const LbvhStep *step, uint32_t items, uint32_t items_per_group);

/* --- In `create` --- */

/* The parameter's value, unless that is 0, as `auto` is when it is the first choice. Then it
 * returns `automatic`, and records that in the column `chosen`. */
unsigned lbvh_step_choose(LbvhStep *step, const char *name, unsigned automatic);

/* The value of "VARIANT.NAME" in the device's tuning, which may use the step's macros. */
unsigned lbvh_step_tuning(LbvhStep *step, const char *key);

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

/* Two halves of that size. A build works in the half that the uniform `build_parity` names, which
 * is zero when it starts, and must zero the other half for the next build. */
LbvhBuffer *lbvh_step_alternating(LbvhStep *step, const char *name, uint64_t half_bytes);

/* Zeroed as each build starts, at no cost of a dispatch. lbvh_step_find has it once in `run`. */
void lbvh_step_cleared(LbvhStep *step, const char *name, uint64_t bytes);

/* Gives a buffer a further name. */
void lbvh_step_name(LbvhStep *step, const char *name, LbvhBuffer *buffer);

/* For a step that writes the tree anew: Nodes is now a new buffer, and SourceNodes the old one. */
void lbvh_step_renew_nodes(LbvhStep *step);

/* Defines a macro for the step's later kernels. Its parameters are macros already. */
void lbvh_step_define(LbvhStep *step, const char *macro, unsigned value);

/* The value of a macro, such as a query's STACK_SIZE; 0 if it is not defined. */
unsigned lbvh_step_macro(const LbvhStep *step, const char *macro);

/* `file` is relative to the variant's folder, or else to kernels/; NULL is its own .glsl. */
LbvhKernel *lbvh_step_kernel(LbvhStep *step, const char *file);

/* Adds to the bytes that a build must read and write in a stage, for its share of bandwidth. */
void lbvh_step_moves(LbvhStep *step, LbvhStage stage, uint64_t bytes_per_reference);

/* --- In `create` or `run` --- */

/* NULL if no buffer has that name. */
LbvhBuffer *lbvh_step_find(const LbvhStep *step, const char *name);

/* --- In `run` --- */

/* Dispatches one of the passes that the variant's .glsl declares. */
void lbvh_step_run_pass(LbvhStep *step, const char *name);

/* Counts the work that follows to another stage, for a variant that fuses several. */
void lbvh_step_enter(LbvhStep *step, LbvhStage stage);

/* Between the host and a named buffer. Their time counts as transfer. */
void lbvh_step_read(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes, void *data);
void lbvh_step_write(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes,
                     const void *data);

/* The references in this build, for work on the host. Unless they are the primitives, only the
 * device knows, and asking is a transfer. */
uint32_t lbvh_step_live_count(LbvhStep *step);
