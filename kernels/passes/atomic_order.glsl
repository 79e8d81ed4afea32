// Tries whether shared atomics on one word take their turns in the order of a subgroup's lanes.
#define GROUP_SIZE 128
#include <subgroup.glsl>

writeonly restrict buffer Verdict { uint is_out_of_order; };

const uint BITS = 8u;
shared uint counters[SUBGROUPS << BITS];

void main()
{
    for (uint i = THREAD; i < SUBGROUPS << BITS; i += GROUP_SIZE)
        counters[i] = 0u;
    barrier();
    uint random = gl_GlobalInvocationID.x;
    // From all lanes on one word to few that meet.
    for (uint bits = 0u; bits <= BITS; bits++) {
        random = (random ^ random >> 15) * 0x2c1b3c6du + 1u;
        uint digit = random >> 24 & (1u << bits) - 1u, index = (SUBGROUP << BITS) + digit;
        uint below = subgroup_lanes_equal(digit, BITS) & LANES_BELOW;
        uint expected = counters[index] + bitCount(below);
        barrier();
        if (atomicAdd(counters[index], 1u) != expected)
            is_out_of_order = 1u;
        barrier();
    }
}
