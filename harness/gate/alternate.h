/* Runs two builds in turn until there is a verdict. A process is one observation. */
#pragma once

#include "gate/comparison.h"

typedef struct {
    /* The run of one more process. Fails with LBVH_ERROR_NO_VERDICT if that side cannot give one.
     */
    LbvhRun *(*observe)(void *context, LbvhSide side, unsigned pair, GError **error);
    /* From now on, processes need only run the rows of these findings. `pair` is the next one. */
    bool (*narrow)(void *context, const GPtrArray *findings, unsigned pair, GError **error);
    void *context;
} LbvhObserver;

/* Adds the runs to `sides`, which may hold untimed ones already and must outlive the result. */
LbvhComparison *lbvh_gate(LbvhSides *sides, const LbvhObserver *observer, const LbvhRules *rules,
                          GError **error);
