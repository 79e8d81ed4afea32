// A group's stack of tasks. Its top is held in shared memory, and the rest is spilled to global
// memory. The pairs that the group has found wait at the other end of the same array.
#include "meet.glsl"

// A step can make four entries a thread. Four groups fit in a multiprocessor's 48 KiB.
const uint ENTRIES = 23u * THREADS / 4u;
shared uvec2 held[ENTRIES];
#define FOUND_PAIR(index) held[ENTRIES - 1u - (index)]
coherent restrict buffer Stacks { uvec2 spilled_tasks[]; };

// These are the same in all threads of a group. `counts` has the held tasks in its low half, and
// the found pairs in its high half.
uint counts = 0u, spilled = 0u, width_limit = THREADS;
#define HELD_COUNT (counts % FOUND)
#define FOUND_COUNT (counts / FOUND)
#define TASK_COUNT (spilled + HELD_COUNT)

// As the stack fills its SHARE, fewer threads take a task in a step, down to a single one, which
// adds at most three for each level of the tree. So STACK_TASKS cannot overflow.
void set_spilled(uint count)
{
    spilled = count;
    width_limit = clamp((SHARE - min(count, uint(SHARE))) / 8u, 1u, uint(THREADS));
}

#define SPILLED_TASK(index) spilled_tasks[gl_WorkGroupID.x * STACK_TASKS + (index)]

uvec2 load_task(uint index)
{
    if (index < spilled)
        return SPILLED_TASK(index);
    return held[index - spilled];
}

void store_task(uint index, uvec2 task)
{
    if (index < spilled)
        SPILLED_TASK(index) = task;
    else
        held[index - spilled] = task;
}

// Any thread may bring back what another has spilled.
void spill_tasks()
{
    for (uint i = THREAD; i < HELD_COUNT; i += THREADS)
        SPILLED_TASK(spilled + i) = held[i];
    set_spilled(TASK_COUNT);
    counts -= HELD_COUNT;
    groupMemoryBarrier();
    barrier();
}

// The few tasks that are held move up, to stay on top.
void refill_tasks()
{
    uint count = min(spilled, uint(THREADS));
    set_spilled(spilled - count);
    uvec2 newer = held[THREAD], older = SPILLED_TASK(spilled + min(THREAD, count - 1u));
    barrier();
    if (THREAD < HELD_COUNT)
        held[count + THREAD] = newer;
    if (THREAD < count)
        held[THREAD] = older;
    counts += count;
    barrier();
}
