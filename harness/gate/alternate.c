#include "gate/alternate.h"

/* New, base, base, new, ...: a steady drift then favours neither. */
static bool observe_pair(LbvhSides *sides, const LbvhObserver *observer, unsigned pair,
                         GError **error)
{
    for (unsigned turn = 0; turn < LBVH_SIDE_COUNT; turn++) {
        LbvhSide side = (pair + turn) % 2 ? LBVH_SIDE_BASE : LBVH_SIDE_NEW;
        LbvhRun *run = observer->observe(observer->context, side, pair, error);
        if (!run)
            return false;
        g_ptr_array_add(sides->runs[side], run);
    }
    return true;
}

/* Those that more pairs could settle; none if the gate is over. */
static GPtrArray *open_findings(const LbvhComparison *comparison, unsigned pairs,
                                const LbvhRules *rules)
{
    GPtrArray *findings = g_ptr_array_new();
    if (comparison->sides->incomparable ||
        lbvh_verdict_exit(comparison->worst) == LBVH_EXIT_WRONG || rules->quality_only ||
        pairs >= rules->max_pairs)
        return findings;
    LbvhVerdict open = pairs < LBVH_MIN_PAIRS ? LBVH_VERDICT_PASS : LBVH_VERDICT_UNDECIDED;
    for (unsigned i = 0; i < comparison->findings->len; i++)
        if (lbvh_finding_verdict(comparison->findings->pdata[i]) == open)
            g_ptr_array_add(findings, comparison->findings->pdata[i]);
    return findings;
}

LbvhComparison *lbvh_gate(LbvhSides *sides, const LbvhObserver *observer, const LbvhRules *rules,
                          GError **error)
{
    for (unsigned pairs = 0, look = 1;; look = lbvh_rules_next_look(rules, pairs)) {
        g_autoptr(GError) fault = NULL;
        while (pairs < look && observe_pair(sides, observer, pairs, &fault))
            pairs++;
        if (fault && lbvh_error_exit(fault) != LBVH_EXIT_NO_VERDICT) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
        if (fault)
            lbvh_sides_refuse(sides, "%s", fault->message);
        /* The first pair settles all but the times, for which it is too little. */
        LbvhRules for_now = *rules;
        for_now.quality_only |= pairs < LBVH_MIN_PAIRS;
        g_autoptr(LbvhComparison) comparison = lbvh_compare(sides, &for_now);
        g_autoptr(GPtrArray) open = open_findings(comparison, pairs, rules);
        if (!open->len)
            return g_steal_pointer(&comparison);
        /* Each look has its own share of the error probability, so a pass at any of them stands. */
        if (pairs >= LBVH_MIN_PAIRS && !observer->narrow(observer->context, open, pairs, error))
            return NULL;
    }
}
