#pragma once

#include <glib.h>

/* A text file of up to 16 MiB, without a byte order mark or no-break spaces. Its line ends become
 * \n. */
char *lbvh_read_text(const char *path, GError **error);

/* The same as lines, without their ends. */
GStrv lbvh_read_lines(const char *path, GError **error);

/* An INI file that a user wrote. A comment may also start with ; or follow a value. */
GKeyFile *lbvh_read_ini(const char *path, GError **error);
