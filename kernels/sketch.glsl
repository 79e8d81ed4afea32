// A sketch is a centre in 8 bytes: on each axis, one of 2^21 steps about the middle of a frame.
// Its top bit marks a centre outside the frame.
#include <centres.glsl>

const uint SKETCH_BITS = 21u, SKETCH_STEPS = 1u << SKETCH_BITS;

// A centre is this many steps from its sketch at most: a half, and two roundings.
const float SKETCH_ERROR = 0.75;

struct SketchFrame {
    vec3 middle;
    ivec3 step_exponent;
};

// To each side it reaches 0.75 to 1.5 times the size of the box. No step is near the denormals.
SketchFrame sketch_frame_around(Box box)
{
    ivec3 size_exponent = (floatBitsToInt(1.5 * abs(box.hi - box.lo)) >> 23) - 127;
    return SketchFrame(box_centre(box), clamp(size_exponent, -80, 126) - int(SKETCH_BITS - 1u));
}

vec3 sketch_step(ivec3 exponent)
{
    return intBitsToFloat(exponent + 127 << 23);
}

uvec2 sketch_of(vec3 centre, vec3 middle, vec3 steps_per_unit)
{
    precise vec3 from_middle = (centre - middle) * steps_per_unit;
    if (any(greaterThan(abs(from_middle), vec3(SKETCH_STEPS / 2u - 1u))))
        return uvec2(~0u);
    uvec3 steps = uvec3(from_middle + float(SKETCH_STEPS / 2u));
    return steps.xy | uvec2(steps.z, steps.z >> 32u - SKETCH_BITS) << SKETCH_BITS;
}

bool sketch_is_in_frame(uvec2 sketch)
{
    return int(sketch.y) >= 0;
}

vec3 sketch_steps_from_middle(uvec2 sketch)
{
    uvec2 z = sketch >> SKETCH_BITS;
    vec3 steps = vec3(sketch % SKETCH_STEPS, z.x | z.y << 32u - SKETCH_BITS);
    return steps - (float(SKETCH_STEPS / 2u) - 0.5);
}
