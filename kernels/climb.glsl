// Bottom-up building: of a node's two children, the one that arrives second goes on with it.
#define NODES_ACCESS coherent
#include <arrivals.glsl>
#include <nodes.glsl>

// Stores a child in its slot. The first to arrive gets 0, and must stop. The second gets the
// first's `token`, which is not 0, and `box` grows to their parent's.
uint arrive(uint slot, inout Box box, uvec2 link, uint token)
{
    store_node(slot, box, link);
    uint sibling_token = trade_tokens(slot, token);
    if (sibling_token == 0u)
        return 0u;
    box = box_union(box, node_box(slot ^ 1u));
    return sibling_token;
}
