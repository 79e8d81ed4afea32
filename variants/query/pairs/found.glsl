// Writes out the pairs that wait in a group's array.
#include "stack.glsl"

#if EXACT_LEAVES

shared uint first_of_all;

uvec2 found_ids(uint index)
{
    uvec2 positions = FOUND_PAIR(index);
    return uvec2(leaf_ids[positions.x], leaf_ids[positions.y]);
}

void write_found()
{
    uint count = FOUND_COUNT;
    if (THREAD == 0u)
        first_of_all = reserve_pairs(count);
    uvec2 ids = THREAD < count ? found_ids(THREAD) : uvec2(0);
    barrier();
    if (THREAD < count)
        store_pair(first_of_all + THREAD, ids);
    for (uint i = THREADS + THREAD; i < count; i += THREADS)
        store_pair(first_of_all + i, found_ids(i));
    counts %= FOUND;
    barrier();
}

#else

// A team of threads shares the primitives of the first leaf.
void write_found()
{
    const uint TEAM = min(uint(LARGEST_LEAF + 15) / 16u, uint(THREADS));
    for (uint item = THREAD; item < FOUND_COUNT * TEAM; item += THREADS) {
        uvec2 slots = FOUND_PAIR(item / TEAM) & ~ALONE;
        uvec2 a = node_link(slots.x), b = node_link(slots.y);
        for (uint position = a.x + item % TEAM; position < a.x + a.y; position += TEAM)
            report_touching(leaf_ids[position], primitive_box(leaf_ids[position]),
                            slots.x == slots.y ? position + 1u : b.x, b.x + b.y);
    }
    counts %= FOUND;
    barrier();
}

#endif
