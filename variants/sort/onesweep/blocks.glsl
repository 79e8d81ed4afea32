// A part of look_back.glsl. Where all tiles run at once, none finds a total near it. So each also
// adds its counts to those of its block of tiles. With no more blocks than a block has tiles, one
// round trip then reads all that a tile needs.

// For each pass, block and digit: the count so far. The top byte counts the tiles that are in it.
coherent volatile restrict buffer BlockCounts { uvec2 block_counts[]; };
const uint ARRIVAL = 1u << 24;

uint block_index(uint block)
{
    return (pass * BLOCK_TILES + block) * PAIRS + THREAD;
}

void add_to_block(uint tile, uvec2 counts)
{
    atomicAdd(block_counts[block_index(tile / BLOCK_TILES)].x, counts.x + ARRIVAL);
    atomicAdd(block_counts[block_index(tile / BLOCK_TILES)].y, counts.y + ARRIVAL);
}

// Adds up the blocks before the tile's own, and the earlier tiles of that one. If they do not all
// arrive in time, it returns false and leaves `sum` alone.
bool add_up_blocks(uint tile, inout uvec2 sum)
{
    const uint MOST = BLOCK_TILES - 1u;
    uint blocks = tile / BLOCK_TILES, tiles = tile % BLOCK_TILES, polls = PATIENCE;
    uint first_block = block_index(0u), first_tile = status_index(tile - tiles);
    bool has_all = false;
    while (!has_all && polls > 0u) {
        // A load behind a branch would wait for the one before it. So there are spare loads, in
        // which all lanes take one word.
        uvec2 of_blocks[MOST], of_tiles[MOST];
        for (uint i = 0u; i < MOST; i++)
            of_blocks[i] = block_counts[i < blocks ? first_block + i * PAIRS : first_block - LANE];
        for (uint i = 0u; i < MOST; i++)
            of_tiles[i] = status[i < tiles ? first_tile + i * PAIRS : status_index(tile) - LANE];

        uvec2 in_blocks = uvec2(0), in_tiles = uvec2(0), least = uvec2(OWN);
        for (uint i = 0u; i < MOST; i++) {
            in_blocks += of_blocks[i] * uint(i < blocks);
            in_tiles += of_tiles[i] * uint(i < tiles);
            least = min(least, of_tiles[i] | (i < tiles ? 0u : OWN));
        }
        has_all = (in_blocks / ARRIVAL == uvec2(tile - tiles) && least == uvec2(OWN)) ||
                  IS_PREFETCH_GROUP;
        if (has_all)
            sum = in_blocks % ARRIVAL + (in_tiles & COUNT);
        // Not a plain counter, or NVIDIA's compiler would unroll all the polls.
        polls -= uint(!has_all);
    }
    return has_all;
}
