/* `lbvh fetch`, against a server on loopback. */
#include "expect.h"

#include "scene/catalogue.h"

#include <gio/gio.h>
#include <stdatomic.h>
#include <sys/stat.h>

static const char MESH[] = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 2 3\nf 1 2 4\n";

static struct {
    GSocketListener *listener;
    char *body;
    gsize size;
    atomic_bool ignores_ranges;
    atomic_int answers_left; /* after them it answers 503 */
    atomic_size_t bytes_per_answer, bytes_sent;
} server;

static void answer(GIOStream *connection)
{
    char request[4096] = "";
    g_input_stream_read(g_io_stream_get_input_stream(connection), request, sizeof request - 1, NULL,
                        NULL);
    const char *range = server.ignores_ranges ? NULL : strstr(request, "Range: bytes=");
    gsize from = range ? g_ascii_strtoull(strchr(range, '=') + 1, NULL, 10) : 0;
    int status = server.answers_left-- <= 0 ? 503 : from >= server.size ? 416 : range ? 206 : 200;
    gsize length = status < 300 ? server.size - from : 0,
          sent = MIN(length, server.bytes_per_answer);
    g_autoptr(GString) reply = g_string_new(NULL);
    g_string_printf(reply, "HTTP/1.1 %d X\r\nContent-Length: %zu\r\n", status, length);
    if (status == 206)
        g_string_append_printf(reply, "Content-Range: bytes %zu-%zu/%zu\r\n", from, server.size - 1,
                               server.size);
    g_string_append_len(g_string_append(reply, "\r\n"), server.body + (sent ? from : 0),
                        (gssize)sent);
    server.bytes_sent += sent;
    g_output_stream_write_all(g_io_stream_get_output_stream(connection), reply->str, reply->len,
                              NULL, NULL, NULL);
}

static void *serve(G_GNUC_UNUSED void *data)
{
    for (GSocketConnection *connection;
         (connection = g_socket_listener_accept(server.listener, NULL, NULL, NULL));) {
        answer(G_IO_STREAM(connection));
        g_object_unref(connection);
    }
    return NULL;
}

/* Serves the file `name`, as the scene `tent` of a catalogue that also has `keys`. */
static void offer(const char *name, const char *keys)
{
    cr_assert(g_file_get_contents(scratch_path(name), &server.body, &server.size, NULL));
    server.answers_left = 100;
    server.bytes_per_answer = SIZE_MAX;
    server.listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) loopback = g_inet_socket_address_new_from_string("127.0.0.1", 0),
                              bound = NULL;
    cr_assert(g_socket_listener_add_address(server.listener, loopback, G_SOCKET_TYPE_STREAM,
                                            G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    g_autofree char *catalogue = g_strdup_printf(
        "[tent]\ncredit = Us\nlicence = MIT\nsource = here\ntriangles = 2\n"
        "view1 = 0.5, 1, 2,  0, 0, 0,  0, 1, 0,  45\nurl = http://127.0.0.1:%u/%s\n%s\n",
        g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)), name, keys);
    g_setenv("LBVH_CATALOGUE", scratch_file("catalogue.ini", catalogue, -1), true);
    g_setenv("LBVH_SCENES", scratch_path("cache"), true);
    g_setenv("no_proxy", "127.0.0.1", true);
    g_thread_unref(g_thread_new("server", serve, NULL));
}

static void expect_fetched(void)
{
    g_autoptr(Outcome) outcome = run_lbvh("fetch");
    cr_assert_eq(outcome->status, 0, "%s%s", outcome->out, outcome->err);
    g_autoptr(LbvhScene) scene = expect_scene("Tent");
    cr_expect_str_eq(scene->name, "tent");
    cr_expect_eq(lbvh_scene_area(scene), 7);
    cr_expect_eq(scene->views.count, 1);
    cr_expect_arr_eq(scene->views.at[0].eye, ((double[]){1, 3, 8}), sizeof(double[3]));
}

static void expect_not_fetched(const char *cause)
{
    g_autoptr(Outcome) outcome = run_lbvh("fetch", "tent");
    cr_expect_eq(outcome->status, 2);
    cr_expect(strstr(outcome->out, cause), "%s", outcome->out);
    cr_expect(strstr(outcome->err, scratch_path("cache/tent.obj")), "%s", outcome->err);
    expect_refusal("tent", "is not at hand");
}

static void offer_archive(const char *name)
{
    scratch_file("folder/other.obj", "v 0 0 0", -1);
    scratch_file("folder/tent.obj", MESH, -1);
    char *argv[] = {"bsdtar", "-caf", (char *)name, "folder", NULL};
    cr_assert(g_spawn_sync(scratch_path("."), argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                           NULL, NULL, NULL));
    offer(name, "member = tent.obj");
}

Test(catalogue, reads_as_windows_saves_it)
{
    const char *text = "\xef\xbb\xbf[tent]\r\ncredit = Studio #9\r\nlicence = MIT\r\n\r\n"
                       "source = here\r\ntriangles = 2\r\n";
    g_setenv("LBVH_CATALOGUE", scratch_file("catalogue.ini", text, -1), true);
    g_autoptr(GPtrArray) catalogue = lbvh_catalogue_load(NULL);
    cr_assert_not_null(catalogue);
    const LbvhCatalogueEntry *entry = lbvh_catalogue_find(catalogue, "tent");
    cr_assert_not_null(entry);
    cr_expect_str_eq(entry->credit, "Studio #9");
}

Test(catalogue, must_be_a_plain_file)
{
    g_setenv("LBVH_CATALOGUE", "/dev/null", true);
    g_autoptr(GError) error = NULL;
    cr_assert_null(lbvh_catalogue_load(&error));
    cr_expect_str_eq(error->message, "/dev/null: the catalogue is missing, or not a plain file");
}

Test(fetch, unpacks_a_zip_and_downloads_it_once)
{
    offer_archive("tent.zip");
    expect_fetched();
    expect_fetched();
    cr_expect_eq(server.bytes_sent, server.size);
}

Test(fetch, asks_npm_where_a_package_is)
{
    offer_archive("tent.tgz");
    g_autoptr(GPtrArray) catalogue = lbvh_catalogue_load(NULL);
    cr_assert_not_null(catalogue);
    g_autofree char *npm = g_strdup_printf("#!/bin/sh\n[ \"$4\" = tent@1 ] && echo %s\n",
                                           ((LbvhCatalogueEntry *)catalogue->pdata[0])->url);
    chmod(scratch_file("bin/npm", npm, -1), 0700);
    g_autofree char *path = g_strjoin(":", scratch_path("bin"), g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    g_autoptr(GKeyFile) file = g_key_file_new();
    cr_assert(g_key_file_load_from_file(file, g_getenv("LBVH_CATALOGUE"), 0, NULL));
    g_key_file_set_string(file, "tent", "url", "npm:tent@1");
    cr_assert(g_key_file_save_to_file(file, g_getenv("LBVH_CATALOGUE"), NULL));
    expect_fetched();
}

Test(fetch, goes_on_where_an_earlier_run_stopped)
{
    offer_archive("tent.tar.gz");
    server.bytes_per_answer = server.size / 3;
    server.answers_left = 1;
    expect_not_fetched("503");
    server.answers_left = 100;
    expect_fetched();
    cr_expect_eq(server.bytes_sent, server.size);
}

Test(fetch, starts_again_if_the_earlier_part_is_of_no_use)
{
    scratch_file("tent.obj", MESH, -1);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, MESH, -1);
    g_autofree char *keys = g_strconcat("sha256 = ", sum, NULL), *too_long = g_strnfill(999, '#');
    offer("tent.obj", keys);
    const char *parts[] = {"v 9", too_long, "v 0"};
    for (size_t index = 0; index < G_N_ELEMENTS(parts); index++) {
        server.ignores_ranges = index == 2;
        scratch_file("cache/tent.obj.part", parts[index], -1);
        expect_fetched();
        remove(scratch_path("cache/tent.obj"));
    }
}

Test(fetch, refuses_a_wrong_checksum)
{
    scratch_file("tent.obj", MESH, -1);
    offer("tent.obj", "sha256 = 00");
    expect_not_fetched("SHA-256");
}

Test(fetch, refuses_a_wrong_count_and_takes_a_file_put_by_hand)
{
    scratch_file("tent.obj", MESH, sizeof MESH - sizeof "f 1 2 4\n");
    offer("tent.obj", "");
    expect_not_fetched("1 primitives, not 2");
    scratch_gzip("cache/tent.obj.gz", MESH, strlen(MESH), 1);
    expect_fetched();
}

Test(fetch, a_cached_file_far_from_the_count_does_not_get_the_name)
{
    g_setenv("LBVH_SCENES", scratch_path("cache"), true);
    scratch_file("cache/dragon.obj", MESH, -1);
    expect_refusal("dragon", "dragon.obj has 2 primitives, but dragon has 871414");
    g_autoptr(Outcome) outcome = run_lbvh("fetch", "dragon");
    cr_expect(outcome->status == 2 && strstr(outcome->out, "another scene"), "%s", outcome->out);
    cr_expect_str_eq(text_of("cache/dragon.obj"), MESH);

    const LbvhCatalogueEntry sponza = {.name = "sponza", .triangles = 262267};
    cr_expect(lbvh_catalogue_check_count(&sponza, "sponza.ply", 262205, NULL));
    cr_expect_not(lbvh_catalogue_check_count(&sponza, "sponza.ply", 2 * 262267, NULL));
}

Test(fetch, refuses_a_web_page_for_an_archive)
{
    scratch_file("tent.zip", "<html>Log in</html>", -1);
    offer("tent.zip", "member = tent.obj");
    expect_not_fetched("Unrecognized archive format");
}

Test(catalogue, names_the_standard_scenes_with_views)
{
    g_autoptr(GPtrArray) catalogue = lbvh_catalogue_load(NULL);
    cr_assert_not_null(catalogue);
    g_autofree char *names = lbvh_catalogue_names(catalogue);
    cr_expect_str_eq(
        names,
        "bunny, dragon, buddha, sponza, conference, sibenik, hairball, san-miguel, powerplant");
    for (guint index = 0; index < catalogue->len; index++)
        cr_expect_gt(((LbvhCatalogueEntry *)catalogue->pdata[index])->views.count, 0);
    g_autoptr(LbvhScene) bunny = expect_scene("bunny");
    cr_expect_eq(bunny->count, lbvh_catalogue_find(catalogue, "bunny")->triangles);
}
