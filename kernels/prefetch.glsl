// With PREFETCH as 1, a dispatch has one more group, which fetches the kernel's code. A build of
// middling size evicts that from the cache, and all groups would wait together for each line of it.
//
// That group starts first and, where dispatches are ordered through memory, does not wait for its
// turn. So it runs the kernel on data that may be unfinished. It must stay within the buffers, end
// on any data, and store nothing.
#define IS_PREFETCH_GROUP (PREFETCH != 0 && gl_WorkGroupID.x == 0u)

// The number of a group among the others. For the one that prefetches it is 0 too.
#define GROUP_NUMBER (max(gl_WorkGroupID.x, PREFETCH) - PREFETCH)
