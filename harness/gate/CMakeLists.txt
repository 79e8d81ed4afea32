lbvh_module(gate lbvh_results lbvh_scene)
