#include "lang/album.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "value/compare.h"

enum { FULL = 256 << 20 };

struct ovid_album {
    /* Nobody waits for it, as a process that is forked while it is set would wait for ever. */
    atomic_flag busy;
    struct timespec opened;
    struct ovid_arena arena;
    struct ovid_dict *pages; /* from [name, channels] to [file, image] */
};

struct ovid_album *ovid_album_new(void)
{
    struct ovid_album *album = ovid_alloc(sizeof *album);

    atomic_flag_clear(&album->busy);
    clock_gettime(CLOCK_REALTIME_COARSE, &album->opened); /* the clock that dates files */
    return album;
}

void ovid_album_free(struct ovid_album *album)
{
    if (album)
        ovid_arena_free(&album->arena);
    free(album);
}

/* What a subject has just written will not be read again, and would only fill the album. */
static bool is_older(const char *path, struct timespec moment)
{
    struct stat status;

    return stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec == moment.tv_sec ? status.st_ctim.tv_nsec <= moment.tv_nsec
                                                   : status.st_ctim.tv_sec < moment.tv_sec);
}

const struct ovid_array *ovid_album_decode(struct ovid_album *album, struct ovid_arena *arena,
                                           const char *path, struct ovid_value name,
                                           struct ovid_value file, int channels,
                                           struct ovid_error *err)
{
    struct ovid_value key = ovid_list((struct ovid_value[]){name, ovid_int(channels)}, 2);
    bool mine = !atomic_flag_test_and_set(&album->busy);
    const struct ovid_value *page = mine && album->pages ? ovid_dict_find(album->pages, key) : NULL;
    const struct ovid_array *image =
        page && ovid_equal(page->items[0], file) ? page->items[1].array : NULL;

    if (!image) {
        bool keeps = mine && album->arena.size < FULL && is_older(path, album->opened);
        arena = keeps ? &album->arena : arena;
        struct ovid_array *decoded = ovid_image_decode(arena, file, channels, err);
        if (decoded)
            decoded->origin = ovid_value_copy(arena, name);
        if (decoded && keeps) {
            struct ovid_value *both = ovid_items(arena, 2);
            both[0] = ovid_value_copy(arena, file);
            both[1] = ovid_array_value(decoded);
            album->pages = album->pages ? album->pages : ovid_dict_new(arena);
            ovid_dict_put(arena, album->pages, ovid_value_copy(arena, key), ovid_list(both, 2));
        }
        image = decoded;
    }
    if (mine)
        atomic_flag_clear(&album->busy);
    return image;
}
