/* files.h: whole files and folders. A call that returns false or NULL leaves the cause in errno. */
#ifndef OVID_BASE_FILES_H
#define OVID_BASE_FILES_H

#include "base/arena.h"
#include "base/buffer.h"

/* Appends the file to `out`; EFBIG past `limit` bytes. */
bool ovid_file_read(const char *path, size_t limit, struct ovid_buffer *out);

/* `flags` adds to open()'s: O_TRUNC to replace a file, O_EXCL to refuse to. */
bool ovid_file_write(const char *path, const void *data, size_t size, int flags);

bool ovid_write_all(int fd, const void *data, size_t size);

/* Makes the folders above `path`. */
bool ovid_make_parents(const char *path);

/* A new private folder under $TMPDIR, by its absolute path. */
const char *ovid_temporary_folder(struct ovid_arena *arena);

/* Follows no symbolic link. */
void ovid_remove_tree(const char *path);

/* `path` itself if it is absolute. */
const char *ovid_path_join(struct ovid_arena *arena, const char *folder, const char *path);
const char *ovid_path_folder(struct ovid_arena *arena, const char *path);

/* Drops a UTF-8 byte-order mark and turns CRLF and CR into LF, as Python's text mode does. */
void ovid_normalise_text(struct ovid_buffer *text);

/* The size of the byte-order mark that starts `text`, or 0. */
size_t ovid_bom_size(const char *text, size_t size);

#endif
