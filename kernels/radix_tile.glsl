// One tile's part in a pass of a stable radix sort: it ranks its keys by one digit, orders them in
// shared memory so that stores coalesce, and moves them with their ids. Define GROUP_SIZE,
// KEYS_PER_THREAD and DIGIT_BITS first.
//
// Thread t < PAIRS holds the counts and offsets of digits 2t and 2t + 1.
#include <key.glsl>
#include <internal/radix_counts.glsl>
#include <scan.glsl>

// With SWAPS_BUFFERS, one dispatch runs many passes, and the odd ones go from Out to In.
#if defined(SWAPS_BUFFERS) && SWAPS_BUFFERS
coherent restrict buffer KeysIn { uint keys_in[]; };
coherent restrict buffer OrderIn { uint ids_in[]; };
coherent restrict buffer KeysOut { uint keys_out[]; };
coherent restrict buffer OrderOut { uint ids_out[]; };
#define PASS_LOAD(from, to, index) (pass % 2u == 0u ? from[index] : to[index])
#define PASS_STORE(from, to, index, value)                                                         \
    if (pass % 2u == 0u) to[index] = value; else from[index] = value
#else
readonly restrict buffer KeysIn { uint keys_in[]; };
readonly restrict buffer OrderIn { uint ids_in[]; };
writeonly restrict buffer KeysOut { uint keys_out[]; };
writeonly restrict buffer OrderOut { uint ids_out[]; };
#define PASS_LOAD(from, to, index) from[index]
#define PASS_STORE(from, to, index, value) to[index] = value
#endif

// A sort of the top word alone may define PAIRED_PASSES as its count of passes. Between those, that
// word and its id then lie side by side, and a tile's stores touch a third fewer cache lines.
#ifndef PAIRED_PASSES
#define PAIRED_PASSES 0
#endif
#define READS_ITEMS (PAIRED_PASSES != 0 && pass != 0u)
#define WRITES_ITEMS (PAIRED_PASSES != 0 && pass + 1u < PAIRED_PASSES)
readonly restrict buffer ItemsIn { uvec2 items_in[]; };
writeonly restrict buffer ItemsOut { uvec2 items_out[]; };

// In pass 0 an id is its position, and OrderIn is not read. A sort may provide these otherwise.
#ifndef OWN_PASS_DESCRIPTION
uniform uint pass, digit_word, digit_shift;
#endif

// What takes a key from its place in the ordered tile to its place in the output.
shared uint digit_offsets[DIGITS];

// The sort defines these two. Threads below PAIRS call the first, with the tile's counts, and it
// returns their digits' counts in all tiles. Every thread calls the second, which must have each
// of those threads call place_digits, and then end with a barrier.
uvec2 tile_counted(uint tile, uvec2 counts);
void tile_needs_places(uint tile, uvec2 counts);

uvec2 own_offsets = uvec2(0);

void place_digits(uvec2 counts_in_earlier_tiles)
{
    digit_offsets[2u * THREAD] = own_offsets.x + counts_in_earlier_tiles.x;
    digit_offsets[2u * THREAD + 1u] = own_offsets.y + counts_in_earlier_tiles.y;
}

uint digit_of(uint word)
{
    return word >> digit_shift & DIGITS - 1u;
}

// Each subgroup holds a consecutive part of the tile.
uint first_position(uint tile)
{
    return tile * TILE + SUBGROUP * LANES * KEYS_PER_THREAD + LANE;
}

// Runs the statements for each of the thread's keys `i`. If the loop stayed one, each load would wait
// for the one before, and the arrays would go to local memory.
#if KEEPS_LOOPS
#define TWICE(statements) statements statements
#define FOUR_TIMES(statements) TWICE(TWICE(statements))
#define KEY_COPIES(statements)                                                                     \
    if (KEYS_PER_THREAD % 2 != 0) { statements }                                                   \
    if (KEYS_PER_THREAD / 2 % 2 != 0) { TWICE(statements) }                                        \
    for (uint fours = 0u; fours < KEYS_PER_THREAD / 32 * 8; fours++) { FOUR_TIMES(statements) }    \
    if (KEYS_PER_THREAD / 4 % 2 != 0) { FOUR_TIMES(statements) }                                   \
    if (KEYS_PER_THREAD / 8 % 2 != 0) { FOUR_TIMES(TWICE(statements)) }                            \
    if (KEYS_PER_THREAD / 16 % 2 != 0) { FOUR_TIMES(FOUR_TIMES(statements)) }
#define UNROLLED(statements) { uint i = 0u; KEY_COPIES({ statements; i++; }) }
#else
#define UNROLLED(statements) for (uint i = 0u; i < KEYS_PER_THREAD; i++) { statements; }
#endif

// The same with each key's `position`. Past the end, that is the last key's, and all bits of
// `padding` are set.
#define FOR_EACH_KEY(tile, statement)                                                              \
    if (reference_count - tile * TILE >= TILE) {                                                   \
        UNROLLED(uint position = first_position(tile) + i * LANES; uint padding = 0u; statement)   \
    } else {                                                                                       \
        UNROLLED(uint wanted = first_position(tile) + i * LANES;                                   \
                 uint position = min(wanted, reference_count - 1u);                                \
                 uint padding = uint(int(position - wanted) >> 31); statement)                     \
    }

// Turns each subgroup's counts into the places where its keys start. Returns the tile's counts.
uvec2 scan_counts(uint tile)
{
    uvec2 counts = uvec2(0), totals = uvec2(0);
    if (THREAD < PAIRS) {
        counts = sum_counts();
        totals = tile_counted(tile, counts);
    }
    uvec2 starts = group_exclusive_add(uvec2(counts.x + counts.y, totals.x + totals.y), PAIRS);
    if (THREAD < PAIRS) {
        own_offsets = starts.y - starts.x + uvec2(0, totals.x - counts.x);
        counts_to_places(starts.x + uvec2(0, counts.x));
    }
    return counts;
}

#define TileWords uint[KEYS_PER_THREAD]

// Threads past the end repeat the last key's store, which is cheaper than a branch.
uint rank_to_store(uint tile, uint i)
{
    return min(i * GROUP_SIZE + THREAD, reference_count - 1u - tile * TILE);
}

uint place_of(uint word, uint rank)
{
    return digit_offsets[digit_of(word)] + rank;
}

void stage_words(TileWords words, TileWords ranks)
{
    barrier();
    for (uint i = 0u; i < KEYS_PER_THREAD; i++)
        tile_words[ranks[i]] = words[i];
}

#define TILE_COUNT ((reference_count + TILE - 1u) / TILE)

TileWords loaded_words, loaded_ids;

#define MOVES_ONE_WORD (PAIRED_PASSES != 0 || SORT_WORDS == 1)
#define DIGIT_WORD (MOVES_ONE_WORD ? SORT_WORDS - 1u : digit_word)

void load_tile(uint tile)
{
    uint plane = PLANE(DIGIT_WORD);
    if (READS_ITEMS) {
        FOR_EACH_KEY(tile, uvec2 item = items_in[position]; loaded_words[i] = item.x | padding;
                     loaded_ids[i] = item.y)
    } else {
        FOR_EACH_KEY(tile,
                     loaded_words[i] = PASS_LOAD(keys_in, keys_out, plane + position) | padding;
                     loaded_ids[i] = position)
    }
}

// Gives each key's rank in the ordered tile, and returns the tile's counts.
uvec2 rank_tile(uint tile, TileWords words, inout TileWords ids, out TileWords ranks)
{
    clear_counts();
    barrier();

    for (uint i = 0u; i < KEYS_PER_THREAD; i++)
        ranks[i] = rank_in_subgroup(digit_of(words[i]));
    // The ids are on their way while few threads have work.
    if (PAIRED_PASSES == 0 && pass != 0u) {
        FOR_EACH_KEY(tile, ids[i] = PASS_LOAD(ids_in, ids_out, position))
    }
    barrier();
    uvec2 counts = scan_counts(tile);
    barrier();
    for (uint i = 0u; i < KEYS_PER_THREAD; i++)
        ranks[i] += own_half(OWN_COUNTER(digit_of(words[i])));
    return counts;
}

// Sorts the tile that is loaded. While its keys go out, `next_tile` comes in, if there is one.
void sort_loaded_tile(uint tile, uint next_tile)
{
    uint word = DIGIT_WORD;
    TileWords words = loaded_words, ids = loaded_ids, ranks, places;
    uvec2 counts = rank_tile(tile, words, ids, ranks);
    stage_words(words, ranks);
    barrier();
    for (uint i = 0u; i < KEYS_PER_THREAD; i++)
        words[i] = tile_words[rank_to_store(tile, i)];
    stage_words(ids, ranks);
    tile_needs_places(tile, counts);
#ifdef IS_PREFETCH_GROUP
    if (IS_PREFETCH_GROUP)
        return;
#endif
    if (next_tile < TILE_COUNT)
        load_tile(next_tile);
    if (WRITES_ITEMS) {
        UNROLLED(uint rank = rank_to_store(tile, i);
                 items_out[place_of(words[i], rank)] = uvec2(words[i], tile_words[rank]))
        return;
    }
    for (uint i = 0u; i < KEYS_PER_THREAD; i++) {
        uint rank = rank_to_store(tile, i);
        places[i] = place_of(words[i], rank);
        PASS_STORE(keys_in, keys_out, PLANE(word) + places[i], words[i]);
        PASS_STORE(ids_in, ids_out, places[i], tile_words[rank]);
    }

    for (uint turn = 1u; !MOVES_ONE_WORD && turn < SORT_WORDS; turn++) {
        uint plane = PLANE((word + turn) % SORT_WORDS);
        FOR_EACH_KEY(tile, words[i] = PASS_LOAD(keys_in, keys_out, plane + position))
        stage_words(words, ranks);
        barrier();
        for (uint i = 0u; i < KEYS_PER_THREAD; i++) {
            PASS_STORE(keys_in, keys_out, plane + places[i], tile_words[rank_to_store(tile, i)]);
        }
    }
}

void sort_tile(uint tile)
{
    load_tile(tile);
    sort_loaded_tile(tile, ~0u);
}
