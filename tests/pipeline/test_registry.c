/* A user's folder, and the `//!` lines of its files. */
#include "base/random.h"
#include "registry/registry.h"
#include "support/errors.h"
#include "support/program.h"

#include <unistd.h>

static LbvhRegistry *open_folder(const char *name, GError **error)
{
    return lbvh_registry_new((const char *[]){scratch_path(name), NULL}, error);
}

static LbvhVariant *declare(const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return lbvh_variant_declare("hierarchy", "a", "a.glsl", lines, error);
}

Test(registry, reads_a_file_as_windows_saves_it)
{
    scratch_file("mine/hierarchy/Mine.GLSL",
                 "\xef\xbb\xbf//! Summary: one\r\n\r\n\t//!summary:two \r\n"
                 "//! PARAMETER: Radius = 8 ( 1 .. 16 ) Reach\r\n//! passes: LOG2+radius\r\n"
                 "//! provides: Topology,boxes\r\n//! counters: Arrivals 4\r\n//! reference: LBVH",
                 -1);
    g_autoptr(LbvhRegistry) registry = open_folder("mine", NULL);
    cr_assert_not_null(registry);
    const LbvhVariant *variant = lbvh_registry_find(registry, "hierarchy", "mine", NULL);
    cr_expect_str_eq(variant->summary, "one two");
    cr_expect_str_eq(variant->reference, "lbvh");
    cr_expect_eq(variant->needs, LBVH_PRODUCT_SORTED_KEYS);
    cr_expect_eq(variant->provides, LBVH_PRODUCT_TOPOLOGY | LBVH_PRODUCT_BOXES);
    cr_assert_eq(variant->statements->len, 2);
    cr_expect_eq(g_array_index(variant->statements, LbvhStatement, 1).kind,
                 LBVH_STATEMENT_COUNTERS);
    const LbvhParameter *radius = lbvh_variant_parameter(variant, "radius");
    cr_expect(radius->default_value == 8 && radius->min == 1 && radius->max == 16);
}

Test(registry, refuses_a_folder_that_would_add_nothing_or_repeat_a_name)
{
    scratch_file("flat/a.glsl", "", -1);
    scratch_file("twin/key/a.glsl", "", -1);
    scratch_file("twin/sort/A.glsl", "", -1);
    scratch_file("grid/key/Grid.glsl", "", -1);
    scratch_file("comma/key/a,b.glsl", "", -1);
    scratch_file("wide/key/a.glsl", "\xff\xfe/\0/\0", 6);
    cr_assert_eq(truncate(scratch_file("huge/key/a.glsl", "", -1), (16 << 20) + 1), 0);
    static const char *const cases[][2] = {
        {"missing", "missing: No such file"},
        {"flat", "expected STAGE/NAME.glsl"},
        {"twin", "'A' is taken"},
        {"grid", "is not 'none' or 'grid'"},
        {"comma", "only letters"},
        {"wide", "a.glsl: .*UTF-8"},
        {"huge", "a.glsl: is larger than the limit of 16 MiB"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        cr_expect_null(open_folder(cases[i][0], &error));
        expect_error(&error, LBVH_ERROR_INPUT, cases[i][1]);
    }
}

Test(registry, lets_a_users_variant_shadow_a_stock_one_of_any_kind)
{
    scratch_file("mine/hierarchy/ploc.glsl", "//! parameter: mine = 1 (0..1)", -1);
    scratch_file("mine/key/Collapse.glsl", "", -1);
    g_autoptr(LbvhRegistry) registry = open_folder("mine", NULL);
    const LbvhVariant *ploc = lbvh_registry_find(registry, "hierarchy", "ploc", NULL);
    cr_expect(ploc->shadows && !ploc->code && lbvh_registry_stock(registry, "ploc")->code);
    cr_expect_null(lbvh_parameter_find(lbvh_registry_parameters(registry), "ploc", "radius", NULL));
    cr_expect_str_eq(lbvh_registry_find(registry, NULL, "collapse", NULL)->kind, "key");
    cr_expect_not(lbvh_registry_find(registry, NULL, "karras", NULL)->shadows);
}

Test(declaration, names_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"\n\n//! sumary: a", "a.glsl:3: expected '//! FIELD"},
        {"//! parameter: a = 9 (1..8)", ":1: a takes 1..8, not '9'"},
        {"//! parameter: a = 1 (8..1)", "no range"},
        {"//! parameter: a = 1 ()", "no list of words"},
        {"//! parameter: a = c (a, b)", "takes a, b"},
        {"//! parameter: a 1", "a parameter reads"},
        {"//! parameter: a = 1 (1..2)\n//! parameter: A = 1 (1..2)", ":2: A is declared twice"},
        {"//! needs: sorted", "none of bounds"},
        {"//! buffer: Big 99999999999", "bytes a primitive"},
        {"//! passes: 1 +", ":1: in '1 \\+': Unexpected end"},
        {"//! moves: 1,5", "is a list"},
        {"//! parameter: a = 0.5 (1.0..2.0)", "a takes 1..2, not '0.5'"},
        {"//! pass: a", "needs one size"},
        {"//! pass: a; threads = 1; groups = 1", "needs one size"},
        {"//! pass: a; thread = 1", "'thread = 1' is no option"},
        {"//! pass: a; groups = 1; swap = A", "in pairs"},
        {"//! ordering: sometimes", "'barriers', 'memory' or"},
        {"//! pass: a; groups = 1; while = Flag", "while needs a repeat"},
        {"//! pass: a; groups = 1; repeat = 2; when = 1", "when needs a while"},
        {"//! pass: a; groups = 1; repeat = same", "needs a pass before"},
        {"//! pass: a; groups = 1\n//! pass: A; groups = 1", ":2: the pass A is declared twice"},
        {"//! define: 1 = 1", "NAME = EXPRESSION"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        cr_expect_null(declare(cases[i][0], &error));
        expect_error(&error, LBVH_ERROR_INPUT, cases[i][1]);
    }
}

Test(declaration, gives_a_usable_default_or_an_error_for_any_typo)
{
    static const char *const lines[] = {"//! parameter: a = 2 (1..30) x",
                                        "//! parameter: a = b (b, c)",
                                        "//! parameter: a = 0.1 (-1e3..2.5)"};
    static const char typos[] = " ,.()=:-0a\xff";
    LbvhRandom random = lbvh_random_stream(1, 0);
    for (unsigned trial = 0; trial < 1000; trial++) {
        g_autofree char *line = g_strdup(lines[trial % G_N_ELEMENTS(lines)]);
        for (unsigned typo = 0; typo < 2; typo++)
            line[lbvh_random_below(&random, (uint32_t)strlen(line))] =
                typos[lbvh_random_below(&random, sizeof typos - 1)];
        g_autoptr(GError) error = NULL;
        g_autoptr(LbvhVariant) variant = declare(line, &error);
        cr_assert(!variant != !error, "%s", line);
        if (variant && variant->parameters->len) {
            const LbvhParameter *parameter = variant->parameters->pdata[0];
            g_autofree char *text = lbvh_parameter_spell(parameter, parameter->default_value);
            double value = 0;
            cr_assert(lbvh_parameter_parse(parameter, text, &value, NULL) && *text, "%s", line);
            cr_assert_eq((float)value, (float)parameter->default_value);
        }
    }
}
