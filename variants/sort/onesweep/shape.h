/* The digits and the tiles of onesweep's passes. */
#pragma once

#include "pipeline/variant.h"

enum {
    LEAST_TILE = 1024,
    MOST_BLOCK_TILES = 15 /* their arrivals are counted in a byte */
};

typedef struct {
    bool is_paired; /* the passes move the top word alone, beside its id */
    unsigned first_word, first_bit, digit_bits, passes;
    unsigned group_size, keys_per_thread;
    uint32_t tiles;
    unsigned look;        /* tiles that one step of a look back reads */
    unsigned block_tiles; /* of onesweep/blocks.glsl, or 0 */
    bool prefetches;
} Shape;

static inline uint64_t row_bytes(Shape shape)
{
    return sizeof(uint32_t) << shape.digit_bits;
}

static inline uint64_t status_bytes(Shape shape)
{
    return (shape.look + (uint64_t)shape.passes * shape.tiles) * row_bytes(shape);
}

/* As radix_tile.glsl lays it out. */
static inline unsigned shared_bytes(const LbvhGpuInfo *device, Shape shape)
{
    unsigned digits = 1u << shape.digit_bits;
    unsigned rows = lbvh_divide_up(shape.group_size, 2 * device->subgroup_lanes);
    unsigned tile_words = MAX(shape.group_size * shape.keys_per_thread, rows * digits);
    return (tile_words + 2 * digits) * sizeof(uint32_t);
}

/* Where one tile fills a multiprocessor, the tiles should come in whole waves, and as few as can
 * be. Gives the keys a thread, and sets `look`. */
static inline unsigned fit_tiles(LbvhStep *step, Shape *shape)
{
    uint32_t count = lbvh_step_count(step);
    uint32_t share = lbvh_divide_up(count, lbvh_step_device(step)->multiprocessors);
    unsigned most = (shape->digit_bits == 10 ? 20u : 21u) * 512 / MAX(shape->group_size, 512);
    unsigned waves = lbvh_divide_up(share, shape->group_size * most);
    unsigned fixed_keys = lbvh_step_tuning(step, "onesweep.keys_per_thread");
    /* In a lone wave no tile finds a total near it. */
    shape->look = fixed_keys                ? 2
                  : waves > 1               ? 3
                  : shape->digit_bits == 10 ? 4
                  : share <= LEAST_TILE     ? 12
                                            : 6;
    if (fixed_keys)
        return fixed_keys;
    return lbvh_divide_up(MAX(share, LEAST_TILE), shape->group_size * waves);
}

static inline Shape with_counts(const LbvhStep *step, Shape shape)
{
    shape.passes = (lbvh_step_sort_words(step) - shape.first_word) * (32 / shape.digit_bits);
    shape.tiles = lbvh_divide_up(lbvh_step_count(step), shape.group_size * shape.keys_per_thread);
    return shape;
}

static inline Shape with_blocks(LbvhStep *step, Shape shape)
{
    uint32_t multiprocessors = lbvh_step_device(step)->multiprocessors;
    if (!lbvh_step_parameter(step, "blocks") ||
        shape.tiles > MIN(multiprocessors, MOST_BLOCK_TILES * MOST_BLOCK_TILES))
        return shape;
    /* In steps of 3, so that few programs serve all sizes. */
    while (shape.block_tiles * shape.block_tiles < shape.tiles)
        shape.block_tiles += 3;
    shape.look = 2;
    shape.prefetches = shape.tiles < multiprocessors && lbvh_step_parameter(step, "prefetch");
    return shape;
}

static inline void check_shape(LbvhStep *step, Shape shape, bool may_take_ten_bits)
{
    const LbvhGpuInfo *device = lbvh_step_device(step);
    unsigned digits = 1u << shape.digit_bits;
    if (shape.digit_bits != 8 && shape.digit_bits != 10)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED, "onesweep.digit_bits must be 8 or 10");
    if (shape.group_size < digits / 2 || shape.group_size % 32)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED,
                       "onesweep.group_size must be a multiple of 32 from %u", digits / 2);
    if (shape.digit_bits == 10 && !may_take_ten_bits)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED,
                       "onesweep.digit_bits=10 needs 30-bit keys with ties by index, or the "
                       "shortcut for two words");
    if (shared_bytes(device, shape) > device->max_shared_bytes)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED,
                       "onesweep's tile does not fit this device's %u bytes of shared memory",
                       device->max_shared_bytes);
}

static inline Shape choose_shape(LbvhStep *step, bool is_paired)
{
    unsigned words = lbvh_step_sort_words(step),
             top_bits = (lbvh_step_pipeline(step)->bits - 1) % 32 + 1;
    Shape shape = {is_paired, .first_word = is_paired ? words - 1 : 0};
    bool ten_bits = lbvh_step_parameter(step, "digit_bits") == 10;
    shape.group_size = lbvh_step_choose(
        step, "group_size", ten_bits ? 512 : lbvh_step_tuning(step, "onesweep.group_size"));
    shape.group_size = MAX(shape.group_size, 1);
    bool may_take_ten_bits = is_paired && (words == 1 ? top_bits == 30 : words == 2);
    bool three_passes = may_take_ten_bits && shape.group_size == 512 &&
                        lbvh_step_tuning(step, "onesweep.three_passes");
    shape.digit_bits = lbvh_step_choose(step, "digit_bits", three_passes ? 10 : 8);
    shape.first_bit = shape.digit_bits == 10 ? top_bits - 30 : 0;
    shape.keys_per_thread = lbvh_step_choose(step, "keys_per_thread", fit_tiles(step, &shape));
    check_shape(step, shape, may_take_ten_bits);
    return with_blocks(step, with_counts(step, shape));
}

/* Of the sort that stands by behind the shortcut. */
static inline Shape full_shape(LbvhStep *step, unsigned group_size)
{
    Shape shape = {.digit_bits = 8, .group_size = group_size};
    shape.keys_per_thread = fit_tiles(step, &shape);
    return with_counts(step, shape);
}

static inline void define_shape(LbvhStep *step, Shape shape)
{
    lbvh_step_define(step, "PAIRED_PASSES", shape.is_paired ? shape.passes : 0);
    lbvh_step_define(step, "FIRST_WORD", shape.first_word);
    lbvh_step_define(step, "FIRST_BIT", shape.first_bit);
    lbvh_step_define(step, "DIGIT_BITS", shape.digit_bits);
    lbvh_step_define(step, "PASSES_PER_WORD", 32 / shape.digit_bits);
    lbvh_step_define(step, "GROUP_SIZE", shape.group_size);
    lbvh_step_define(step, "KEYS_PER_THREAD", shape.keys_per_thread);
    lbvh_step_define(step, "LOOK", shape.look);
    lbvh_step_define(step, "BLOCK_TILES", shape.block_tiles);
    lbvh_step_define(step, "PREFETCH", shape.prefetches);
}
