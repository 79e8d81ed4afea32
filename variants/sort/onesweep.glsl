//! summary: Radix sort that reads the keys once a digit; tiles look back at each other's counts
//! source: Adinets and Merrill 2022, Onesweep: A Faster Least Significant Digit Radix Sort for GPUs
//! ordering: memory
//! parameter: group_size = 0 (0..1024) Threads a tile, a multiple of 32 from 128; 0 chooses
//! parameter: keys_per_thread = 0 (0..32) 0 chooses by the device and the count
//! parameter: digit_bits = 0 (0..10) 8, or 10 for three passes over 30 bits; 0 chooses
//! parameter: fused = yes (yes, no) Count the digits in the pass that makes the keys
//! parameter: shortcut = auto (auto, yes, no) Sort wide keys by their top word, then runs that tie
//! parameter: counting = 1024 (0..16384) The most keys that are sorted by comparison counting
//! parameter: blocks = 0 (0..1) Whether tiles that all run at once add up their counts in blocks
//! parameter: prefetch = 0 (0..1) Whether an extra group then fetches the passes' code early
//! parameter: patience = 256 (0..4096) Polls before a tile counts its predecessor's keys itself
//! parameter: ranking = auto (auto, ballots, atomics) Of equal digits; auto takes atomics in order

// One pass, in which tiles look back.
#include "onesweep/look_back.glsl"
#include <ordinal.glsl>

readonly restrict buffer Histograms { uvec2 histograms[]; };
restrict buffer Tickets { uint tickets[]; };

shared uint ticket;

void main()
{
    start_pass(dispatch_ordinal());
    if (IS_PREFETCH_GROUP && pass != 0u)
        return;
    totals = histograms[pass * PAIRS + THREAD % PAIRS];
#if !ORDERED_LAUNCH
    // Tiles go in the order that groups start, so a tile waits only for groups that are running.
    if (THREAD == 0u)
        ticket = IS_PREFETCH_GROUP ? 0u : atomicAdd(tickets[pass], 1u);
    barrier();
    if (!IS_SURPLUS(ticket * TILE))
        sort_tile(ticket);
#else
    // Groups start in order, and all persistent ones fit on the device at once. If they ever did
    // not, recounting would still be right.
    if (IS_SURPLUS(GROUP_NUMBER * TILE))
        return;
    if (PERSISTENT == 0) {
        sort_tile(GROUP_NUMBER);
        return;
    }
    load_tile(gl_WorkGroupID.x);
    for (uint tile = gl_WorkGroupID.x; tile < TILE_COUNT; tile += gl_NumWorkGroups.x) {
        sort_loaded_tile(tile, tile + gl_NumWorkGroups.x);
        barrier();
    }
#endif
}
