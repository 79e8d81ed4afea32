#include "base/text_file.h"

#include "base/error.h"

#include <string.h>
#include <sys/stat.h>

enum {
    MAX_TEXT_BYTES = 16 << 20,
    MAX_INI_BYTES = 1 << 20
};

char *lbvh_read_text(const char *path, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size > MAX_TEXT_BYTES) {
        lbvh_fail(error, LBVH_ERROR_INPUT, "%s: is larger than the limit of 16 MiB", path);
        return NULL;
    }
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &contents, &length, error))
        return NULL;
    if (strlen(contents) != length) {
        lbvh_fail(error, LBVH_ERROR_INPUT, "%s: holds zero bytes, as UTF-16 does; save it as UTF-8",
                  path);
        return NULL;
    }
    size_t start = g_str_has_prefix(contents, byte_order_mark) ? strlen(byte_order_mark) : 0;
    /* Text pasted from a web page has no-break spaces. */
    g_autoptr(GString) text = g_string_new(contents + start);
    g_string_replace(text, "\u00a0", " ", 0);
    g_autoptr(GRegex) line_end = g_regex_new("\r\n?", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(line_end, text->str, -1, 0, "\n", 0, NULL);
}

GStrv lbvh_read_lines(const char *path, GError **error)
{
    g_autofree char *text = lbvh_read_text(path, error);
    return text ? g_strsplit(text, "\n", -1) : NULL;
}

GKeyFile *lbvh_read_ini(const char *path, GError **error)
{
    struct stat file;
    /* Reading says why a file cannot be opened. */
    if (stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || file.st_size > MAX_INI_BYTES)) {
        lbvh_fail(error, LBVH_ERROR_INPUT, "%s: expected a plain file of at most 1 MiB", path);
        return NULL;
    }
    g_autofree char *text = lbvh_read_text(path, error);
    if (!text)
        return NULL;
    /* GKeyFile takes only whole lines that start with # as comments. */
    g_autoptr(GRegex) comment =
        g_regex_new("^\\h*;.*|\\h+#.*", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *clean = g_regex_replace_literal(comment, text, -1, 0, "", 0, NULL);
    g_autoptr(GKeyFile) ini = g_key_file_new();
    if (g_key_file_load_from_data(ini, clean, (size_t)-1, 0, error))
        return g_steal_pointer(&ini);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}
