#include "bench/about.h"

#include "base/paths.h"
#include "commit.h"

#include <math.h>
#include <string.h>

enum {
    SHADER_FOLDER_DEPTH = 3
};

static json_t *hash_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *hash = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    return lbvh_json_string(hash);
}

static void hash_shaders(json_t *hashes, const char *folder, const char *label, unsigned depth)
{
    g_autoptr(GDir) files = depth ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *key = g_build_filename(label, name, NULL);
        if (g_str_has_suffix(name, ".glsl") || g_str_has_suffix(name, ".h"))
            json_object_set_new(hashes, key, hash_file(path));
        else
            hash_shaders(hashes, path, key, depth - 1);
    }
}

static json_t *describe_shaders(const LbvhPlan *plan)
{
    json_t *hashes = json_object();
    static const char *const ours[] = {"kernels", "variants"};
    for (unsigned i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_autofree char *folder = lbvh_data_path(ours[i]);
        hash_shaders(hashes, folder, ours[i], SHADER_FOLDER_DEPTH);
    }
    g_auto(GStrv) users =
        lbvh_request_values(json_object_get(plan->request, "settings"), "variants");
    for (char **folder = users; folder && *folder; folder++)
        hash_shaders(hashes, *folder, *folder, SHADER_FOLDER_DEPTH);
    return hashes;
}

static json_t *describe_variants(const LbvhRegistry *registry)
{
    json_t *list = json_array();
    const GPtrArray *variants = lbvh_registry_variants(registry);
    for (unsigned i = 0; i < variants->len; i++) {
        const LbvhVariant *variant = variants->pdata[i];
        json_array_append_new(
            list, json_pack("{s:o,s:s,s:o,s:o}", "name", lbvh_json_string(variant->name), "kind",
                            variant->kind, "summary", lbvh_json_string(variant->summary), "source",
                            lbvh_json_string(variant->source)));
    }
    return list;
}

/* The column `set` leaves out a parameter that has its default. */
static json_t *describe_defaults(const LbvhRegistry *registry)
{
    json_t *defaults = json_object();
    const GPtrArray *variants = lbvh_registry_variants(registry);
    for (unsigned i = 0; i < variants->len; i++) {
        const LbvhVariant *variant = variants->pdata[i];
        for (unsigned k = 0; k < variant->parameters->len; k++) {
            const LbvhParameter *parameter = variant->parameters->pdata[k];
            g_autofree char *name = g_strjoin(".", variant->name, parameter->name, NULL);
            unsigned value = parameter->default_value;
            json_object_set_new(defaults, name,
                                parameter->choices ? lbvh_json_string(parameter->choices[value])
                                                   : json_integer(value));
        }
    }
    return defaults;
}

static json_t *describe_device(const LbvhGpuInfo *device)
{
    return json_pack("{s:o,s:o,s:o,s:b,s:s?}", "name", lbvh_json_string(device->name), "vendor",
                     lbvh_json_string(device->vendor), "driver", lbvh_json_string(device->driver),
                     "software", device->software, "uuid", device->uuid);
}

json_t *lbvh_about_new(const LbvhPlan *plan, const LbvhGpuInfo *device, char *const *command)
{
    const LbvhSettings *settings = &plan->settings;
    json_t *words = json_pack("[s]", "lbvh");
    for (; *command; command++)
        json_array_append_new(words, lbvh_json_string(*command));
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    g_autofree char *executable = lbvh_executable_path();

    json_t *about =
        json_pack("{s:i,s:s,s:s,s:o,s:s,s:b,s:o,s:[],s:[],s:s}", "format_version",
                  LBVH_RUN_FORMAT_VERSION, "version", LBVH_VERSION, "commit", LBVH_COMMIT,
                  "command", words, "started", started, "complete", false, "device",
                  describe_device(device), "clocks", "scenes", "sweep", plan->sweep_hash);
    json_object_set_new(
        about, "shard",
        json_pack("{s:i,s:i}", "index", settings->shard_index, "count", settings->shard_count));
    json_object_set_new(
        about, "sampling",
        json_pack("{s:s,s:f,s:f,s:I,s:s}", "cache", settings->flush_caches ? "flushed" : "warm",
                  "precision", settings->sampling.precision, "budget_s",
                  settings->sampling.budget_s, "seed", (json_int_t)settings->sampling.seed,
                  "checks", settings->check_once ? "once" : "full"));
    /* Through text, as the file holds them, so that a resumed run finds them equal. */
    g_autofree char *cost =
        g_strdup_printf("{\"traversal\": %.8e, \"intersection\": %.8e}",
                        settings->scoring.cost.traversal, settings->scoring.cost.intersection);
    json_object_set_new(about, "cost", json_loads(cost, 0, NULL));
    json_object_set(about, "request", plan->request);
    json_object_set_new(about, "variants", describe_variants(plan->registry));
    json_object_set_new(about, "defaults", describe_defaults(plan->registry));
    json_object_set_new(about, "executable", hash_file(executable));
    json_object_set_new(about, "shaders", describe_shaders(plan));
    return about;
}

bool lbvh_about_add_scene(json_t *about, const LbvhPlanScene *planned, const LbvhScene *scene,
                          GError **error)
{
    g_autofree char *hash = g_strdup_printf(LBVH_HASH_FORMAT, lbvh_scene_hash(scene));
    const json_t *known = lbvh_run_scene(about, planned->name);
    if (known)
        return strcmp(lbvh_json_text(known, "hash"), hash) == 0 ||
               lbvh_fail(error, LBVH_ERROR_INPUT, "%s has changed since this run began",
                         planned->spec);
    json_array_append_new(json_object_get(about, "scenes"),
                          json_pack("{s:s,s:s,s:I,s:s,s:[fff]}", "name", planned->name, "spec",
                                    planned->spec, "primitives", (json_int_t)scene->count, "hash",
                                    hash, "offset", scene->offset[0], scene->offset[1],
                                    scene->offset[2]));
    return true;
}

static json_t *known_mhz(unsigned mhz)
{
    return mhz ? json_integer(mhz) : json_null();
}

void lbvh_about_add_warmth(json_t *about, const char *scene, const LbvhWarmth *warmth)
{
    json_array_append_new(
        json_object_get(about, "clocks"),
        json_pack("{s:s,s:o,s:o,s:o,s:b,s:f,s:f}", "scene", scene, "mhz",
                  known_mhz(warmth->clock.mhz), "max_mhz", known_mhz(warmth->clock.max_mhz),
                  "memory_mhz", known_mhz(warmth->clock.memory_mhz), "steady", warmth->steady,
                  "copy_gb_per_s", warmth->gb_per_s, "timer_ratio", warmth->timer_ratio));
    double best = json_number_value(json_object_get(about, "copy_gb_per_s"));
    json_object_set_new(about, "copy_gb_per_s", json_real(fmax(best, warmth->gb_per_s)));
}

void lbvh_about_finish(json_t *about, const LbvhGpu *gpu, bool complete)
{
    json_t *findings = json_array();
    const GPtrArray *messages = lbvh_gpu_findings(gpu);
    for (unsigned i = 0; i < messages->len; i++)
        json_array_append_new(findings, lbvh_json_string(messages->pdata[i]));
    json_object_set_new(about, "driver_findings", findings);
    json_object_set_new(about, "large_buffers", json_pack("s?", lbvh_buffers_large_kind(gpu)));
    json_object_set_new(about, "complete", json_boolean(complete));
}
