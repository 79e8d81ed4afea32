// Few keys are sorted by comparison counting (Knuth, Sorting and Searching, section 5.2): a key's
// place is the number of keys that go before it. A group places OWN_KEYS of them, and the threads
// of each key share out all the others.
layout(local_size_x = COUNTING_THREADS) in;
#include <key.glsl>

readonly restrict buffer UnsortedKeys { uvec4 unsorted_quads[]; };
writeonly restrict buffer Keys { uint key_planes[]; };
writeonly restrict buffer Order { uint ids[]; };

#define THREAD gl_LocalInvocationID.x
const uint THREADS_A_KEY = COUNTING_THREADS / OWN_KEYS, AT_ONCE = 4u;

shared uvec4 quads[SORT_WORDS][MOST_KEYS / 4];
shared uint places[OWN_KEYS];
uint own_words[SORT_WORDS];

// If the top bit is free, a subtraction compares, at half the cost.
bool has_free_bit(uint word)
{
    return word == SORT_WORDS - 1u && KEY_BITS % 32 != 0;
}

uvec4 ids_of(uint quad)
{
    return 4u * quad + uvec4(0, 1, 2, 3);
}

// Keys past the end are the greatest, and so go before none.
void load_keys(uint quad_count)
{
    for (uint word = 0u; word < SORT_WORDS; word++) {
        uvec4 greatest = uvec4(~0u >> uint(has_free_bit(word)));
        for (uint first = 0u; first < MOST_KEYS / 4; first += COUNTING_THREADS) {
            uint quad = min(first + THREAD, quad_count - 1u);
            bvec4 exist = lessThan(ids_of(quad), uvec4(reference_count));
            quads[word][quad] = mix(greatest, unsorted_quads[PLANE(word) / 4u + quad], exist);
        }
    }
}

// 1 for each of the four that goes before the thread's own key.
uvec4 go_before(uint quad, bvec4 wins_tie)
{
    bvec4 before = wins_tie;
    for (uint word = 0u; word < SORT_WORDS; word++) {
        uvec4 others = quads[word][quad], own = uvec4(own_words[word]);
        if (has_free_bit(word))
            return others - (own + uvec4(before)) >> 31;
        before = mix(lessThan(others, own), lessThanEqual(others, own), before);
    }
    return uvec4(before);
}

uvec4 count_up_to(uint end, inout uint quad, const bool wins_tie)
{
    uvec4 counts = uvec4(0);
    for (; quad + (AT_ONCE - 1u) * THREADS_A_KEY < end; quad += AT_ONCE * THREADS_A_KEY)
        for (uint i = 0u; i < AT_ONCE; i++)
            counts += go_before(quad + i * THREADS_A_KEY, bvec4(wins_tie));
    for (; quad < end; quad += THREADS_A_KEY)
        counts += go_before(quad, bvec4(wins_tie));
    return counts;
}

void main()
{
    uint first = gl_WorkGroupID.x * OWN_KEYS, quad_count = (reference_count + 3u) / 4u;
    if (IS_SURPLUS(first))
        return;
    load_keys(quad_count);
    if (THREAD < OWN_KEYS)
        places[THREAD] = 0u;
    barrier();
    uint id = first + THREAD % OWN_KEYS, quad = THREAD / OWN_KEYS;
    for (uint word = 0u; word < SORT_WORDS; word++)
        own_words[word] = quads[word][min(id / 4u, quad_count - 1u)][id % 4u];

    // Ties go by id, which needs a test only among the group's own keys.
    uvec4 counts = count_up_to(first / 4u, quad, true);
    for (; quad < min((first + OWN_KEYS) / 4u, quad_count); quad += THREADS_A_KEY)
        counts += go_before(quad, lessThan(ids_of(quad), uvec4(id)));
    counts += count_up_to(quad_count, quad, false);
    atomicAdd(places[THREAD % OWN_KEYS], counts.x + counts.y + counts.z + counts.w);
    barrier();

    if (THREAD >= OWN_KEYS || id >= reference_count)
        return;
    uint place = min(places[THREAD], reference_count - 1u); // a faulty key may have its top bit set
    ids[place] = id;
    for (uint word = 0u; word < SORT_WORDS; word++)
        key_planes[PLANE(word) + place] = own_words[word];
}
