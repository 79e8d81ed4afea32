#include "bench/run_json.h"

#include "base/git.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "bench/shader_files.h"
#include "commit.h"

#include <math.h>
#include <string.h>

/* The text of NAME.bib beside a variant, so that a report needs only the run. */
static json_t *bibtex_of(const LbvhVariant *variant)
{
    g_autofree char *path = g_strdup_printf("%s/%s.bib", variant->folder, variant->name);
    g_autoptr(GError) fault = NULL;
    g_autofree char *text = lbvh_read_text(path, &fault);
    if (!text && !g_error_matches(fault, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        g_printerr("lbvh: %s\n", fault->message);
    return lbvh_json_string(text);
}

static json_t *describe_variants(const LbvhRegistry *registry)
{
    json_t *list = json_array();
    const GPtrArray *variants = lbvh_registry_variants(registry);
    for (unsigned i = 0; i < variants->len; i++) {
        const LbvhVariant *variant = variants->pdata[i];
        json_array_append_new(
            list,
            json_pack("{s:o,s:s,s:o,s:o,s:o}", "name", lbvh_json_string(variant->name), "kind",
                      variant->kind, "summary", lbvh_json_string(variant->summary), "source",
                      lbvh_json_string(variant->source), "bibtex", bibtex_of(variant)));
    }
    return list;
}

static json_t *describe_folders(const LbvhRegistry *registry)
{
    json_t *list = json_array();
    const GPtrArray *folders = lbvh_registry_user_folders(registry);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *commit = lbvh_git_commit(folders->pdata[i]);
        json_array_append_new(list,
                              json_pack("{s:o,s:o}", "path", lbvh_json_string(folders->pdata[i]),
                                        "commit", lbvh_json_string(commit)));
    }
    return list;
}

/* The column `set` leaves out a parameter that has its default. */
static json_t *describe_defaults(const LbvhRegistry *registry)
{
    json_t *defaults = json_object();
    const GPtrArray *parameters = lbvh_registry_parameters(registry);
    for (unsigned i = 0; i < parameters->len; i++) {
        const LbvhParameter *parameter = parameters->pdata[i];
        g_autofree char *name = g_strjoin(".", parameter->owner, parameter->name, NULL);
        double value = parameter->default_value;
        json_object_set_new(defaults, name,
                            parameter->choices
                                ? lbvh_json_string(parameter->choices[(unsigned)value])
                            : parameter->is_float ? json_real(value)
                                                  : json_integer((json_int_t)value));
    }
    return defaults;
}

static json_t *describe_device(const LbvhGpuInfo *device)
{
    return json_pack("{s:o,s:o,s:o,s:b,s:s?,s:i,s:b,s:o,s:o}", "name",
                     lbvh_json_string(device->name), "vendor", lbvh_json_string(device->vendor),
                     "driver", lbvh_json_string(device->driver), "software", device->software,
                     "uuid", device->uuid, "lanes", device->subgroup_lanes, "native_subgroups",
                     device->native_subgroups, "tuning",
                     lbvh_json_string(device->own_entries ? device->own_entries : "stock"),
                     "tuning_file", lbvh_json_string(device->tuning_file));
}

json_t *lbvh_run_json_new(const LbvhPlan *plan, const LbvhGpuInfo *device, char *const *command)
{
    const LbvhSettings *settings = &plan->settings;
    json_t *words = json_pack("[s]", "lbvh");
    for (; *command; command++)
        json_array_append_new(words, lbvh_json_string(*command));
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    g_autofree char *executable = lbvh_executable_path();

    json_t *run_json =
        json_pack("{s:i,s:s,s:s,s:o,s:s,s:b,s:o,s:[],s:[],s:s}", "format_version",
                  LBVH_RUN_FORMAT_VERSION, "version", LBVH_VERSION, "commit", LBVH_COMMIT,
                  "command", words, "started", started, "complete", false, "device",
                  describe_device(device), "clocks", "scenes", "sweep", plan->sweep_hash);
    json_object_set_new(
        run_json, "shard",
        json_pack("{s:i,s:i}", "index", settings->shard_index, "count", settings->shard_count));
    json_object_set_new(
        run_json, "sampling",
        json_pack("{s:s,s:f,s:f,s:I,s:s}", "cache", settings->flush_caches ? "flushed" : "warm",
                  "precision", settings->sampling.precision, "budget_s",
                  settings->sampling.budget_s, "seed", (json_int_t)settings->sampling.seed,
                  "checks", settings->check_once ? "once" : "full"));
    const LbvhScoring *scoring = &settings->scoring;
    json_object_set_new(run_json, "cost",
                        json_pack("{s:f,s:f}", "traversal", scoring->cost.traversal, "intersection",
                                  scoring->cost.intersection));
    json_object_set_new(run_json, "metrics",
                        json_pack("{s:b,s:b}", "epo", scoring->epo, "relative", scoring->relative));
    json_object_set(run_json, "request", plan->request);
    json_object_set_new(run_json, "variants", describe_variants(plan->registry));
    json_object_set_new(run_json, "variant_folders", describe_folders(plan->registry));
    json_object_set_new(run_json, "defaults", describe_defaults(plan->registry));
    json_object_set_new(run_json, "program", lbvh_json_string(executable));
    json_object_set_new(run_json, "executable", lbvh_json_file_hash(executable));
    json_object_set_new(run_json, "shaders", lbvh_shader_files_hash(plan->registry));
    return run_json;
}

static bool check_unchanged(const json_t *known, const LbvhPlanScene *planned, const char *hash,
                            GError **error)
{
    return strcmp(lbvh_json_text(known, "hash"), hash) == 0 ||
           lbvh_fail(error, LBVH_ERROR_INPUT,
                     "%s has changed since this run began; choose another --out", planned->spec);
}

bool lbvh_run_json_check_scenes(const json_t *run_json, const LbvhPlan *plan, GError **error)
{
    for (unsigned i = 0; i < plan->scenes->len; i++) {
        const LbvhPlanScene *planned = plan->scenes->pdata[i];
        const json_t *known = lbvh_run_scene(run_json, planned->name);
        if (!known || planned->absence)
            continue;
        g_autoptr(LbvhScene) scene = lbvh_scene_open(planned->spec, error);
        if (!scene)
            return false;
        g_autofree char *hash = g_strdup_printf(LBVH_HASH_FORMAT, lbvh_scene_hash(scene));
        if (!check_unchanged(known, planned, hash, error))
            return false;
    }
    return true;
}

bool lbvh_run_json_add_scene(json_t *run_json, const LbvhPlanScene *planned, const LbvhScene *scene,
                             GError **error)
{
    g_autofree char *hash = g_strdup_printf(LBVH_HASH_FORMAT, lbvh_scene_hash(scene));
    const json_t *known = lbvh_run_scene(run_json, planned->name);
    if (known)
        return check_unchanged(known, planned, hash, error);
    json_array_append_new(
        json_object_get(run_json, "scenes"),
        json_pack("{s:s,s:s,s:I,s:s,s:[fff],s:O*}", "name", planned->name, "spec", planned->spec,
                  "primitives", (json_int_t)scene->count, "hash", hash, "offset", scene->offset[0],
                  scene->offset[1], scene->offset[2], "rays",
                  json_object_size(planned->rays.keys) ? planned->rays.keys : NULL));
    return true;
}

static json_t *known_mhz(unsigned mhz)
{
    return mhz ? json_integer(mhz) : json_null();
}

void lbvh_run_json_add_warm_up(json_t *run_json, const char *scene, const LbvhWarmUp *warm_up)
{
    json_array_append_new(
        json_object_get(run_json, "clocks"),
        json_pack("{s:s,s:o,s:o,s:o,s:b,s:f,s:f}", "scene", scene, "mhz",
                  known_mhz(warm_up->clock.mhz), "max_mhz", known_mhz(warm_up->clock.max_mhz),
                  "memory_mhz", known_mhz(warm_up->clock.memory_mhz), "steady", warm_up->steady,
                  "copy_gb_per_s", warm_up->gb_per_s, "timer_ratio", warm_up->timer_ratio));
    double best = json_number_value(json_object_get(run_json, "copy_gb_per_s"));
    json_object_set_new(run_json, "copy_gb_per_s", json_real(fmax(best, warm_up->gb_per_s)));
}

void lbvh_run_json_finish(json_t *run_json, const LbvhGpu *gpu, bool complete)
{
    json_t *findings = json_array();
    const GPtrArray *messages = lbvh_gpu_findings(gpu);
    for (unsigned i = 0; i < messages->len; i++)
        json_array_append_new(findings, lbvh_json_string(messages->pdata[i]));
    json_object_set_new(run_json, "driver_findings", findings);
    json_object_set_new(run_json, "large_buffers", json_pack("s?", lbvh_buffers_large_kind(gpu)));
    json_object_set_new(run_json, "complete", json_boolean(complete));
}
