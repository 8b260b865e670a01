#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 16384 };

static bool close_after(int fd, bool ok)
{
    int cause = errno;

    if (close(fd) != 0 && ok)
        return false;
    errno = cause;
    return ok;
}

bool ovid_file_read(const char *path, size_t limit, struct ovid_buffer *out)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got;

    if (fd < 0)
        return false;
    while ((got = read(fd, ovid_buffer_room(out, READ_SIZE), READ_SIZE)) > 0) {
        out->size += (size_t)got;
        if (out->size > limit) {
            errno = EFBIG;
            break;
        }
    }
    return close_after(fd, got == 0);
}

bool ovid_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(fd, (const char *)data + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += (size_t)OVID_MAX(wrote, 0);
    }
    return true;
}

bool ovid_file_write(const char *path, const void *data, size_t size, int flags)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);

    return fd >= 0 && close_after(fd, ovid_write_all(fd, data, size));
}

bool ovid_make_parents(const char *path)
{
    char folder[PATH_MAX];

    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

const char *ovid_temporary_folder(struct ovid_arena *arena)
{
    const char *parent = getenv("TMPDIR");
    char absolute[PATH_MAX];

    if (!realpath(parent && *parent ? parent : "/tmp", absolute))
        return NULL;
    return mkdtemp(ovid_arena_printf(arena, "%s/ovid-XXXXXX", absolute));
}

void ovid_remove_tree(const char *path)
{
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);

    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_accpath, 0700); /* a subject may leave a read-only folder */
        else
            remove(entry->fts_accpath);
    }
    if (walk)
        fts_close(walk);
}

const char *ovid_path_join(struct ovid_arena *arena, const char *folder, const char *path)
{
    if (path[0] == '/' || strcmp(folder, ".") == 0)
        return path;
    return ovid_arena_printf(arena, "%s/%s", folder, path);
}

const char *ovid_path_folder(struct ovid_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? ovid_arena_copy(arena, path, (size_t)OVID_MAX(slash - path, 1)) : ".";
}

size_t ovid_bom_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

void ovid_normalise_text(struct ovid_buffer *text)
{
    char *data = ovid_buffer_text(text);
    size_t kept = 0;

    for (size_t i = ovid_bom_size(data, text->size); i < text->size; i++) {
        if (data[i] != '\r')
            data[kept++] = data[i];
        else if (data[i + 1] != '\n')
            data[kept++] = '\n';
    }
    text->size = kept;
}
