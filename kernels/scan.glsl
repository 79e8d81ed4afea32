#include <subgroup.glsl>

shared uvec2 scan_totals[SUBGROUPS];

// For each of the first `threads` threads, the sum of `value` over those before it: two scans at
// once. Every thread calls it, and a barrier must come between two calls.
uvec2 group_exclusive_add(uvec2 value, const uint threads)
{
    uvec2 sum = value;
    if (NATIVE_SUBGROUPS == 0 || THREAD < threads)
        sum = subgroup_inclusive_add(value);
    if (LANE == LANES - 1u)
        scan_totals[SUBGROUP] = sum;
    barrier();
    if (THREAD < threads)
        for (uint subgroup = 0u; subgroup < threads / LANES - 1u; subgroup++)
            sum += subgroup < SUBGROUP ? scan_totals[subgroup] : uvec2(0);
    return sum - value;
}
