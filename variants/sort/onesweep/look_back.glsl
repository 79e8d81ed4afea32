// Decoupled look-back (Merrill and Garland 2016): a tile adds up the counts of earlier tiles, until
// it meets one that knows its own sum. It counts a late tile itself (Smith, Levien and Owens 2025).
#include <prefetch.glsl>

// The passes take the digits of the keys from bit FIRST_BIT of word FIRST_WORD on.
uint pass = 0u, digit_word = 0u, digit_shift = 0u;
#define OWN_PASS_DESCRIPTION
#include <radix_tile.glsl>

void start_pass(uint number)
{
    pass = number;
    digit_word = FIRST_WORD + pass / PASSES_PER_WORD;
    digit_shift = FIRST_BIT + pass % PASSES_PER_WORD * DIGIT_BITS;
}

uvec2 totals = uvec2(0); // of the thread's two digits, from the pass's histogram

// For each pass, tile and digit: 0 at first, then the tile's count with OWN, then the count up to
// and with the tile, with TOTAL. A word is all that it tells, so no fence is needed.
coherent volatile restrict buffer Status { uvec2 status[]; };
const uint OWN = 1u << 30, TOTAL = 1u << 31, COUNT = OWN - 1u;

shared uint latest_missing_tile;
shared uint recounts[PAIRS];

// LOOK spare rows come first, so that a look past tile 0 stays within the buffer.
uint status_index(uint tile)
{
    return (LOOK + pass * TILE_COUNT + tile) * PAIRS + THREAD;
}

#if BLOCK_TILES
#include "blocks.glsl"
#endif

uvec2 tile_counted(uint tile, uvec2 counts)
{
    if (!IS_PREFETCH_GROUP) {
        status[status_index(tile)] = counts | (tile == 0u ? TOTAL : OWN);
#if BLOCK_TILES
        add_to_block(tile, counts);
#endif
    }
    latest_missing_tile = 0u;
    return totals;
}

// Adds up tiles from `missing - 1` down, until none is missing or the polls are used up. It reads
// several at a time, since each round trip costs the same.
void look_back(inout uint missing, inout uvec2 sum, inout uint polls)
{
    while (missing > 0u && polls > 0u) {
        uint nearest = status_index(missing - 1u);
        uvec2 seen[LOOK];
        for (uint i = 0u; i < LOOK; i++)
            seen[i] = status[nearest - i * PAIRS];

        // Masks, not branches: every later tile waits for this loop.
        uint unbroken = ~0u, finished = 0u, taken = 0u;
        for (uint i = 0u; i < LOOK; i++) {
            // The two words may be seen at different moments, and then neither flag holds.
            int flags = int(seen[i].x & seen[i].y);
            uint own = uint(flags << 1 >> 31), total = uint(flags >> 31);
            uint take = unbroken & (own | total);
            sum += seen[i] & take;
            taken -= take;
            finished |= unbroken & total;
            unbroken &= own;
        }
        missing = missing - taken & ~finished;
        polls -= uint(taken == 0u);
    }
    sum &= COUNT;
}

// The whole group counts the digits of a tile that has kept it waiting. Its input is complete.
uvec2 recount(uint tile)
{
    if (THREAD < PAIRS)
        recounts[THREAD] = 0u;
    barrier();
    latest_missing_tile = 0u;
    for (uint i = tile * TILE + THREAD; i < (tile + 1u) * TILE; i += GROUP_SIZE) {
        uint digit = digit_of(READS_ITEMS ? items_in[i].x
                                          : PASS_LOAD(keys_in, keys_out, PLANE(DIGIT_WORD) + i));
        atomicAdd(recounts[digit / 2u], 1u << digit % 2u * 16u);
    }
    barrier();
    return uvec2(recounts[THREAD % PAIRS]) >> uvec2(0, 16) & 0xffffu;
}

void tile_needs_places(uint tile, uvec2 counts)
{
    bool waiting = THREAD < PAIRS;
    uint missing = tile, polls = PATIENCE;
    uvec2 sum = uvec2(0);
#if BLOCK_TILES
    if (waiting && add_up_blocks(tile, sum))
        missing = 0u;
#endif
    for (;;) {
        if (waiting) {
            look_back(missing, sum, polls);
            waiting = missing > 0u;
            if (waiting) {
                atomicMax(latest_missing_tile, missing);
            } else {
                if (BLOCK_TILES == 0)
                    status[status_index(tile)] = sum + counts | TOTAL;
                place_digits(sum);
            }
        }
        barrier();
        uint stalled = latest_missing_tile;
        if (stalled == 0u)
            return;
        uvec2 recounted = recount(stalled - 1u);
        if (waiting && missing == stalled) {
            sum += recounted;
            missing--;
        }
        polls = min(PATIENCE, 1u);
    }
}
