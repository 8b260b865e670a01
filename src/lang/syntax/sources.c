#include "lang/syntax/sources.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "lang/spec.h"

static const char lists[] = {
#include "lang/std/lists.mr.inc"
    0};
static const char tables[] = {
#include "lang/std/tables.mr.inc"
    0};
static const char graphs[] = {
#include "lang/std/graphs.mr.inc"
    0};

static const struct ovid_source standard[] = {
    {"std/lists", "", lists, sizeof lists - 1},
    {"std/tables", "", tables, sizeof tables - 1},
    {"std/graphs", "", graphs, sizeof graphs - 1},
};

static bool check_encoding(const struct ovid_source *source, struct ovid_error *err)
{
    const char *invalid = ovid_utf8_invalid(source->text, source->size);
    size_t good =
        OVID_MIN(strlen(source->text), invalid ? (size_t)(invalid - source->text) : source->size);

    if (good == source->size)
        return true;
    ovid_fail(err, "%s:%u: this is not UTF-8 text", source->path,
              ovid_place_line((struct ovid_place){source, (uint32_t)good, 0}));
    return ovid_hint(err, "save the file with the encoding UTF-8");
}

const struct ovid_source *ovid_load_source(struct ovid_arena *arena, const char *path,
                                           const char *text, struct ovid_place asked,
                                           struct ovid_error *err)
{
    struct ovid_buffer contents = {0};
    struct ovid_source *source = NULL;
    char *folder = realpath(ovid_path_folder(arena, path), NULL);

    if (text)
        ovid_buffer_puts(&contents, text);
    if (folder && (text || ovid_file_read(path, OVID_MAX_SPEC_SIZE, &contents))) {
        ovid_normalise_text(&contents);
        source = OVID_NEW(arena, struct ovid_source, 1);
        source->path = ovid_arena_printf(arena, "%s", path);
        source->folder = ovid_arena_printf(arena, "%s", folder);
        source->text = ovid_arena_copy(arena, contents.data, contents.size);
        source->size = (uint32_t)contents.size;
    } else if (errno == EFBIG) {
        ovid_fail_at(err, asked, "%s is larger than the %d MiB that a spec can be", path,
                     OVID_MAX_SPEC_SIZE >> 20);
    } else {
        ovid_fail_at(err, asked, "cannot read %s: %s", path, strerror(errno));
    }
    free(folder);
    ovid_buffer_free(&contents);
    return source && check_encoding(source, err) ? source : NULL;
}

const struct ovid_source *ovid_included_source(struct ovid_arena *arena, const char *name,
                                               struct ovid_place asked, struct ovid_error *err)
{
    struct ovid_suggestion suggestion = {.typed = name};
    const char *parent = asked.source->path;

    for (size_t i = 0; i < OVID_COUNT(standard); i++) {
        if (strcmp(name, standard[i].path) == 0)
            return &standard[i];
        ovid_suggest(&suggestion, standard[i].path, strlen(standard[i].path));
    }
    if (strncmp(name, "std/", 4) == 0) {
        ovid_fail_at(err, asked, "the standard library has no `%s`", name);
        ovid_hint(err, "it has std/lists, std/tables and std/graphs; for a file, write \"./%s\"",
                  name);
        ovid_hint_suggestion(err, &suggestion);
        return NULL;
    }
    const char *path =
        strchr(parent, '/') ? ovid_path_join(arena, ovid_path_folder(arena, parent), name) : name;
    const struct ovid_source *source = ovid_load_source(arena, path, NULL, asked, err);
    if (!source)
        ovid_hint_suggestion(err, &suggestion);
    return source;
}

const char *ovid_standard_home(struct ovid_arena *arena, const char *name)
{
    const char *heading = ovid_arena_printf(arena, "\nlet %s(", name);

    for (size_t i = 0; i < OVID_COUNT(standard); i++)
        if (strstr(standard[i].text, heading))
            return standard[i].path;
    return NULL;
}
