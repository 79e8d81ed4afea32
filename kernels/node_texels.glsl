// The tree through the texture unit, for kernels that only read it. NVIDIA's driver spends four
// instructions on checking the bounds of a storage load, and none on a texel. Texels come more
// slowly, so a kernel that is bound by instructions does best with half its nodes from each.
#include <nodes.glsl>

uniform usamplerBuffer NodesTexels;

struct NodeHalves {
    uvec4 lo, hi;
};

NodeHalves load_node(uint slot)
{
    return NodeHalves(node_halves[2u * slot], node_halves[2u * slot + 1u]);
}

NodeHalves fetch_node(uint slot)
{
    return NodeHalves(texelFetch(NodesTexels, int(2u * slot)),
                      texelFetch(NodesTexels, int(2u * slot + 1u)));
}

Box box_of(NodeHalves node)
{
    return box_of_halves(node.lo, node.hi);
}
