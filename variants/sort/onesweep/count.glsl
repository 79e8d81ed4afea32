// Counts the digits of all passes at once. With MAKE_KEYS it is the key pass too.
#if MAKE_KEYS
#define KEEPS_GROUP_SIZE
#include <internal/key_pass.glsl>
#else
#include <key.glsl>
#include <subgroup.glsl>
readonly restrict buffer Keys { uvec4 key_quads[]; };
#endif

restrict buffer Histograms { uint histograms[]; };

#include "counters.glsl"

shared uint counters[COUNTERS];

void key_made(uint id, uint plane, uint word)
{
    for (uint i = 0u; plane >= FIRST_WORD && i < PASSES_PER_WORD; i++)
        atomicAdd(counters[counter_of(plane, i, word)], 1u);
}

void main()
{
    for (uint i = THREAD; i < COUNTERS; i += GROUP_SIZE)
        counters[i] = 0u;
    barrier();
#if MAKE_KEYS
    make_keys();
#else
    // Backwards, so that the first keys are in the cache when the sort starts.
    const uint AT_ONCE = 4u;
    uint quads = (reference_count + 3u) / 4u, stride = gl_NumWorkGroups.x * GROUP_SIZE;
    for (uint done = gl_GlobalInvocationID.x; done < quads; done += AT_ONCE * stride) {
        for (uint plane = FIRST_WORD; plane < SORT_WORDS; plane++) {
            uvec4 words[AT_ONCE];
            for (uint i = 0u; i < AT_ONCE; i++)
                words[i] =
                    key_quads[PLANE(plane) / 4u + quads - min(done + i * stride + 1u, quads)];
            for (uint i = 0u; i < AT_ONCE; i++)
                for (uint k = 0u; k < 4u; k++)
                    if (4u * (quads - 1u - done - i * stride) + k < reference_count)
                        key_made(0u, plane, words[i][k]);
        }
    }
#endif
    barrier();
    for (uint i = THREAD; i < COUNTERS; i += GROUP_SIZE)
        if (counters[i] != 0u)
            atomicAdd(histograms[i], counters[i]);
}
