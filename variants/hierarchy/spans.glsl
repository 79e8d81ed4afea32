//! summary: Each inner node finds its children's boxes as unions over spans of leaves; no climb
//! source: This project; the tree and its numbering are those of Karras 2012
//! reference: lbvh
//! provides: topology boxes
//! ordering: memory
//! moves: 104
//! parameter: tile = 320 (64..512) Leaves a group, a multiple of 32
//! require: mod(tile, 32) == 0; spans.tile must be a multiple of 32
//! uniform: tiles = count / tile
//! define: TILE_BITS = bits(tile - 1)
//! define: PLACES = key_bits + tile_bits + 2
//! buffer: OpenSplits = 128 * places * tiles
//! cleared: OpenDepths = 32 * tiles
//! define: FAN_OUT_BITS = 2
//! define: FAN_OUT = 2^fan_out_bits
//! uniform: level_count = max(bits(tiles - 1) / fan_out_bits, 1)
//! uniform: upper_entries = tiles / (fan_out - 1)
//! uniform: summary_count = upper_entries + (fan_out + 1) * level_count + tiles
//! cleared: Summaries = 32 * summary_count
// Few tiles are padded, so that no multiprocessor has room for more than its share of them.
//! parameter: shared_words = 0 (0..65536) Of a multiprocessor; 0 leaves the placement alone
//! define: PADDING_WORDS = max(shared_words / max(ceil(tiles / multiprocessors), 1.5) - 7.5 * tile - 64, 0)
//! parameter: prefetch = 0 (0..1) Whether an extra group of each pass fetches its code early
//! pass: within; groups = tiles + prefetch
// With many tiles, the sum of the walks counts, and not the longest.
//! define: COPIES_SUMMARIES = tiles <= 32 * multiprocessors
//! define: TILES_A_GROUP = copies_summaries ? 8 : 2
//! pass: across; groups = tiles / tiles_a_group + prefetch; file = spans/across.glsl

// The first pass: a thread a split. Spans grow through the subgroup by shuffles, then through the
// tile in shared memory. The few that leave the tile are left to spans/across.glsl.
#define GROUP_SIZE TILE
#define OPEN_ACCESS writeonly
#include "spans/split.glsl"
#include <leaves.glsl>
#include <subgroup.glsl>

restrict buffer OpenDepths { uint open_depth_words[]; };
restrict buffer Summaries { OrderedBox summaries[]; };

// What a subgroup shows the others: the depth of each split that is open on a side, with its box
// on that side. Its shallowest split is open on both, and keeps its left box in a place of its own.
shared uint open_depths[TILE + PADDING_WORDS];
shared float open_boxes[6][TILE + 2u * SUBGROUPS];
shared uint open_lanes[2][SUBGROUPS], least_depths[SUBGROUPS];
const uint SHALLOWEST_LEFT_BOXES = TILE, WHOLE_BOXES = TILE + SUBGROUPS;

shared OrderedBox tile_summary;

void show_box(uint place, Box box)
{
    for (uint axis = 0u; axis < 3u; axis++) {
        open_boxes[axis][place] = box.lo[axis];
        open_boxes[axis + 3u][place] = box.hi[axis];
    }
}

Box shown_box(uint place)
{
    return Box(vec3(open_boxes[0][place], open_boxes[1][place], open_boxes[2][place]),
               vec3(open_boxes[3][place], open_boxes[4][place], open_boxes[5][place]));
}

// Both spans, cut at the subgroup's edges. `run` holds the union of the `size` leaves from this
// lane on, and a span takes one run for each set bit of its length.
void span_subgroup(uint split, uint depth, Box leaf, out Span left, out Span right)
{
    uint shallower = subgroup_lanes_less(depth, DEPTH_BITS);
    int before = findMSB(shallower & LANES_BELOW), after = findLSB(shallower & LANES_ABOVE);
    uint left_length = LANE - uint(before + 1), right_length = min(uint(after), LANES - 1u) - LANE;
    uint depth_before = subgroup_shuffle(depth, uint(before));
    uint depth_after = subgroup_shuffle(depth, uint(after));
    left = Span(leaf, split - left_length, before < 0 ? OPEN : depth_before);
    right = Span(EMPTY_BOX, split + right_length, after < 0 ? OPEN : depth_after);

    Box run = leaf;
    for (uint bit = 0u; bit < LANE_BITS; bit++) {
        uint size = 1u << bit;
        uint left_lane = LANE - (left_length & 2u * size - 1u);
        uint right_lane = LANE + 1u + (right_length & size - 1u);
        // Only one of the spans can hold half of the subgroup.
        bool is_half = bit + 1u == LANE_BITS;
        right_lane = is_half && left_length >= size ? left_lane : right_lane;
        Box rightward = subgroup_shuffle(run, right_lane);
        Box leftward = is_half ? rightward : subgroup_shuffle(run, left_lane);
        if ((left_length & size) != 0u)
            left.box = box_union(left.box, leftward);
        if ((right_length & size) != 0u)
            right.box = box_union(right.box, rightward);
        if (!is_half)
            run = box_union(run, bit == 0u ? rightward : subgroup_shuffle(run, LANE + size));
    }
}

void show_open_splits(uint depth, Span left, Span right)
{
    bool left_open = depth != OPEN && left.end_depth == OPEN;
    bool right_open = depth != OPEN && right.end_depth == OPEN;
    uint left_lanes = subgroup_ballot(left_open), right_lanes = subgroup_ballot(right_open);
    open_depths[THREAD] = depth;
    if (left_open || right_open)
        show_box(THREAD, right_open ? right.box : left.box);
    if (left_open && right_open) {
        show_box(SHALLOWEST_LEFT_BOXES + SUBGROUP, left.box);
        show_box(WHOLE_BOXES + SUBGROUP, box_union(left.box, right.box));
        open_lanes[LEFT][SUBGROUP] = left_lanes;
        open_lanes[RIGHT][SUBGROUP] = right_lanes;
        least_depths[SUBGROUP] = depth;
    }
}

// Takes whole subgroups until one has a shallower split. The nearest such split is open towards
// us, and its box on that side is just what the span still lacks.
void span_tile(const uint side, uint tile, uint depth, inout Span span)
{
    uint subgroup = SUBGROUP;
    for (;;) {
        if (subgroup == (side == LEFT ? 0u : SUBGROUPS - 1u))
            return;
        subgroup += side == LEFT ? ~0u : 1u;
        if (least_depths[subgroup] < depth)
            break;
        span.box = box_union(span.box, shown_box(WHOLE_BOXES + subgroup));
    }

    uint lanes = open_lanes[side ^ 1u][subgroup], thread = 0u;
    while (span.end_depth > depth) {
        uint lane = uint(side == LEFT ? findMSB(lanes) : findLSB(lanes));
        lanes ^= 1u << lane;
        thread = subgroup * LANES + lane;
        span.end_depth = open_depths[thread];
    }
    bool is_shallowest = side == RIGHT && lanes == 0u;
    uint place = is_shallowest ? SHALLOWEST_LEFT_BOXES + subgroup : thread;
    span.box = box_union(span.box, shown_box(place));
    span.end = tile * TILE + thread + uint(side == LEFT);
}

// The lane with that bit clear gives its `b` for the `a` of the lane with it set.
void trade_halves(const uint bit, inout uvec4 a, inout uvec4 b)
{
    bvec4 upper = bvec4((LANE & bit) != 0u);
    uvec4 traded = subgroup_shuffle(mix(b, a, upper), LANE ^ bit);
    a = mix(a, traded, upper);
    b = mix(traded, b, upper);
}

// Four lanes trade the four halves of their children, so that each store writes 64 bytes in a row.
// A slot from the root's on stands for none.
void store_children(uint slot, uint split, Span left, Span right)
{
    uvec2 left_link = child_link(left, split), right_link = child_link(right, split + 1u);
    uvec4 halves[4] = uvec4[4](lo_half(left.box, left_link.x), hi_half(left.box, left_link.y),
                               lo_half(right.box, right_link.x), hi_half(right.box, right_link.y));
    trade_halves(1u, halves[0], halves[1]);
    trade_halves(1u, halves[2], halves[3]);
    trade_halves(2u, halves[0], halves[2]);
    trade_halves(2u, halves[1], halves[3]);
    for (uint i = 0u; i < 4u; i++) {
        uint its_slot = subgroup_shuffle(slot, LANE & ~3u | i);
        if (its_slot < ROOT_SLOT)
            node_halves[2u * its_slot + LANE % 4u] = halves[i];
    }
}

void store_open_side(uint start, uint split, uint depth, Span span, uint length)
{
    open_halves[start] = lo_half(span.box, split);
    open_halves[start + 1u] = hi_half(span.box, depth | span.end_depth << 8 | length << 16);
}

void leave_open(uint tile, uint split, uint depth, Span left, Span right)
{
    uint side = left.end_depth == OPEN ? LEFT : RIGHT;
    bool is_shallowest = left.end_depth == right.end_depth;
    uint start = open_split_start(tile, side, is_shallowest ? SHALLOWEST : depth);
    store_open_side(start, split, depth, left, split - left.end);
    store_open_side(start + 2u, split, depth, right, right.end - split);
    if (is_shallowest)
        tile_summary = ordered_box(box_union(left.box, right.box), ~depth);
    else
        atomicOr(open_depth_words[4u * (2u * tile + side) + depth / 32u], 1u << depth % 32u);
}

// One subgroup adds the tile to all levels.
void summarise(uint tile)
{
    for (uint i = LANE; i < 8u * level_count; i += LANES) {
        uint level = i / 8u, entry = summary_index(level, tile >> level * FAN_OUT_BITS);
        atomicMax(summaries[entry].words[i % 8u], tile_summary.words[i % 8u]);
    }
}

void build_tile(uint tile, uint depth, Box box)
{
    uint split = tile * TILE + THREAD;
    bool exists = split < reference_count;
    Span left, right;
    span_subgroup(split, depth, box, left, right);
    show_open_splits(depth, left, right);
    barrier();
    if (exists && left.end_depth == OPEN)
        span_tile(LEFT, tile, depth, left);
    if (exists && right.end_depth == OPEN && depth != 0u)
        span_tile(RIGHT, tile, depth, right);

    bool stores = exists && !IS_PREFETCH_GROUP;
    bool is_open = max(left.end_depth, right.end_depth) == OPEN;
    uint slot = stores && !is_open ? 2u * inner_number(left, right) : ROOT_SLOT;
    store_children(slot, split, left, right);
    if (stores && is_open)
        leave_open(tile, split, depth, left, right);
    uint shallowest = subgroup_ballot(stores && min(left.end_depth, right.end_depth) == OPEN);
    subgroup_in_step();
    if (shallowest != 0u)
        summarise(tile);
}

// Threads past the last leaf take a depth that ends no span.
uint split_depth(uint split)
{
    uint last = reference_count - 1u;
    Key key = leaf_key(min(split, last)), next_key = leaf_key(min(split + 1u, last));
    // Spans end only among sorted keys.
    if (IS_PREFETCH_GROUP)
        key = next_key;
    uint depth = uint(delta(int(split), key, int(split + 1u), next_key) + 1);
    depth -= depth > KEY_BITS ? 32u - POSITION_BITS : 0u;
    return split < last ? depth : split == last ? 0u : OPEN;
}

void main()
{
    uint tile = GROUP_NUMBER, split = tile * TILE + THREAD;
    if (IS_SURPLUS(tile * TILE))
        return;
    uint id = leaf_ids[min(split, reference_count - 1u)], depth = split_depth(split);
    build_tile(tile, depth, reference_box(IS_PREFETCH_GROUP ? 0u : id));
}
