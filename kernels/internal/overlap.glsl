// Follows a shader whose dispatches are ordered through memory: see harness/gpu/overlap.h.
#undef main
#if CAPS_LOOPS
#define main kernel_main
#endif
#include <fences.glsl>
#include <waits.glsl>

// What wait_word must have reached, with LBVH_TURN_WAITS and LBVH_TURN_COUNTS in its low bits.
uniform uint overlap_turn;

#ifndef IS_PREFETCH_GROUP
#define IS_PREFETCH_GROUP false
#endif

shared bool has_turn;

bool wait_for_turn()
{
    if (gl_LocalInvocationIndex == 0u) {
        uint looks = 0u;
        int ahead = -1;
        while (ahead < 0 && may_wait(looks))
            ahead = int(wait_word - overlap_turn / LBVH_WAIT_STEP * LBVH_WAIT_STEP);
        has_turn = ahead >= 0 && (uint(ahead) & LBVH_WAIT_FAILED) == 0u;
        after_atomic();
    }
    barrier();
    return has_turn;
}

void main()
{
    bool waits = (overlap_turn & LBVH_TURN_WAITS) != 0u, runs = true;
    if (waits && !IS_PREFETCH_GROUP)
        runs = wait_for_turn();
    if (runs)
        overlapped_main();
    if ((overlap_turn & LBVH_TURN_COUNTS) == 0u)
        return;
    // Counted early, it would stand in for an unfinished group of the dispatch before.
    if (waits && IS_PREFETCH_GROUP)
        wait_for_turn();
    // One fence after the barrier publishes what the whole group has written.
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        memoryBarrierBuffer();
        atomicAdd(wait_word, LBVH_WAIT_STEP);
    }
}
