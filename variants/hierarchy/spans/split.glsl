// Split i stands between leaves i and i + 1, and is an inner node of the radix tree. On each side
// its child reaches as far as the nearest shallower split. So a child's box is the union over a
// span of leaves, and no node has to wait for another.
#include <key.glsl>
#include <nodes.glsl>
#include <prefetch.glsl>

const uint LEFT = 0u, RIGHT = 1u;

// A split's depth is 1 + its delta, less the top bits of a position, which are never set. Past
// either end of the leaves it is 0, which ends all spans. OPEN stands for the depth at the end of a
// span that has not been found yet.
const uint POSITION_BITS = 28u, DEEPEST = KEY_BITS + POSITION_BITS;
const uint DEPTH_BITS = DEEPEST < 63u ? 6u : 7u, OPEN = (1u << DEPTH_BITS) - 1u;

struct Span {
    Box box;
    uint end;       // the farthest leaf
    uint end_depth; // of the split beyond that leaf
};

// Nodes are numbered as by Karras 2012: a left child by its last leaf, and a right child or the
// root by its first. Then a split knows its children's numbers without finding their splits.
uint inner_number(Span left, Span right)
{
    return right.end_depth > left.end_depth ? right.end : left.end;
}

uvec2 child_link(Span span, uint nearest_leaf)
{
    return span.end == nearest_leaf ? leaf_link(nearest_leaf) : inner_link(nearest_leaf);
}

// The splits whose span leaves their tile. Each side is two halves of a box, cut at the tile's
// edge. Beside them lie the split's position, and its depth with the span's end_depth << 8 and
// length << 16.
OPEN_ACCESS restrict buffer OpenSplits { uvec4 open_halves[]; };

// The tile's shallowest split is open on both sides, and goes by this depth. Towards it, those that
// are open on one side get strictly shallower, so that their depths can give them their places.
const uint SHALLOWEST = 0u;

uint open_split_start(uint tile, uint open_side, uint depth)
{
    // In a tile, only one split lies between positions that differ above their low TILE_BITS.
    uint place = depth <= KEY_BITS ? depth
                                   : max(depth - (POSITION_BITS - 1u - TILE_BITS), KEY_BITS + 1u);
    return 4u * ((2u * tile + (depth == SHALLOWEST ? LEFT : open_side)) * PLACES + place);
}

// OpenDepths has four words for each tile and side: a bit for each depth that is open there alone.
const uint DEPTH_WORDS = DEEPEST / 32u + 1u;

// Summaries has an entry for each tile, then for each FAN_OUT of those, and so on for level_count
// levels: an OrderedBox with ~(the least depth) in word 3. The top level comes first. Siblings are
// read whole, so empty entries follow each level.
uniform uint level_count, upper_entries;

uint summary_index(uint level, uint entry)
{
    uint spare_entries = (level_count - 1u - level) * (FAN_OUT + 1u);
    return (upper_entries >> level * FAN_OUT_BITS) + spare_entries + entry;
}
