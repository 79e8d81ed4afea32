// Waiting for other groups, on a device where those run on meanwhile. A wait that goes on for about
// a second gives up, and so do all after it. The host then reports an error, and takes no result.
//
// The word counts the finished groups of overlapped dispatches in steps of LBVH_WAIT_STEP. So one
// load tells a group both whether its turn has come, and whether a wait has failed.
coherent volatile restrict buffer Waits { uint wait_word; };

const uint MOST_LOOKS = 1u << 21;

// Call it before each further look at what is awaited, with `looks` at 0 when the wait starts.
bool may_wait(inout uint looks)
{
    looks++;
    if (looks % 256u != 0u)
        return true;
    if (looks == MOST_LOOKS)
        atomicOr(wait_word, LBVH_WAIT_FAILED);
    return (wait_word & LBVH_WAIT_FAILED) == 0u;
}
