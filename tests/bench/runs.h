/* Short benchmark runs in software, and what they stored. */
#pragma once

#include "results/run.h"
#include "support/program.h"

#include <criterion/criterion.h>
#include <string.h>

#define QUICKLY "--device", "software", "--budget", "0.01", "--no-plots"

#define expect_outcome(outcome, wanted, words)                                                     \
    cr_assert((outcome)->status == (wanted) &&                                                     \
                  (strstr((outcome)->out, words) || strstr((outcome)->err, words)),                \
              "status %d\n%s%s", (outcome)->status, (outcome)->out, (outcome)->err)

static inline LbvhRun *stored_run(const char *folder)
{
    g_autoptr(GError) error = NULL;
    LbvhRun *run = lbvh_run_load(scratch_path(folder), &error);
    cr_assert_not_null(run, "%s", error ? error->message : "");
    return run;
}

static inline const char *cell(const LbvhRun *run, unsigned row, const char *column)
{
    cr_assert_lt(row, run->summary->rows->len);
    return lbvh_row_text(run->summary->rows->pdata[row], column);
}
