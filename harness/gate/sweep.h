/* A finding's row as a sweep of a request, so that it can run again by itself. */
#pragma once

#include "gate/finding.h"

/* Its scene, axes, queries, frames and rays, as bench/request.h has them. The caller frees it. */
json_t *lbvh_finding_sweep(const LbvhFinding *finding);
