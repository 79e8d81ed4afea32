/* A gate on real processes: `PROGRAM bench` into FOLDER/SIDE/NAME. */
#pragma once

#include "gate/comparison.h"

/* What a gate writes in its folder besides the outputs; ends with NULL. */
extern const char *const lbvh_gate_folders[];

typedef struct {
    const char *programs[LBVH_SIDE_COUNT];
    /* As bench/request.h has it. Both sides get it as a file, since a suite's name could mean other
     * rows to each. */
    const json_t *request;
    char **options[LBVH_SIDE_COUNT]; /* of `bench`; they differ at most in --variants */
    char **row_options;              /* further ones, which choose the rows */
    const char *folder;              /* claimed */
    /* Whether sections that the base refuses, as it does later variants, are left to the new side.
     */
    bool base_may_lack_sections;
} LbvhProcesses;

/* As lbvh_gate. After bad input it removes the folders in which no run is stored. */
LbvhComparison *lbvh_gate_processes(LbvhSides *sides, const LbvhProcesses *processes,
                                    const LbvhRules *rules, GError **error);
