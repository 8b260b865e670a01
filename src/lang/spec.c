#include "lang/spec.h"

#include <stdlib.h>

#include "lang/album.h"
#include "lang/check/compile.h"
#include "lang/check/flow.h"
#include "lang/check/noise.h"
#include "lang/check/resolve.h"
#include "lang/syntax/parser.h"

struct ovid_spec *ovid_spec_from_text(const char *path, const char *text, struct ovid_error *err)
{
    struct ovid_spec *spec = ovid_alloc(sizeof *spec);

    spec->album = ovid_album_new();
    if (ovid_parse_spec(spec, path, text, err) && ovid_resolve_spec(spec, err) &&
        ovid_check_flow(spec, err) && ovid_compile(spec, err)) {
        for (uint32_t i = 0; spec->measures && i < spec->relation_count; i++)
            ovid_mark_noisy_expects(spec, &spec->relations[i]);
        return spec;
    }
    ovid_spec_free(spec);
    return NULL;
}

struct ovid_spec *ovid_spec_load(const char *path, struct ovid_error *err)
{
    return ovid_spec_from_text(path, NULL, err);
}

void ovid_spec_free(struct ovid_spec *spec)
{
    if (spec) {
        ovid_album_free(spec->album);
        ovid_arena_free(&spec->constants);
        ovid_arena_free(&spec->arena);
    }
    free(spec);
}

const struct ovid_definition *ovid_spec_name(const struct ovid_spec *spec, const char *name)
{
    const struct ovid_value *slot = ovid_dict_find(spec->slots, ovid_string(name));

    return slot ? &spec->names[slot->i] : NULL;
}

const struct ovid_definition *ovid_spec_key(const struct ovid_spec *spec, const char *name)
{
    for (uint32_t i = 0; i < spec->key_count; i++)
        if (strcmp(spec->keys[i].name, name) == 0)
            return &spec->keys[i];
    return NULL;
}

bool ovid_parse_constant(struct ovid_arena *arena, const char *label, const char *text,
                         struct ovid_value *value, struct ovid_error *err)
{
    struct ovid_spec *spec =
        ovid_spec_from_text(label, ovid_arena_printf(arena, "let value = %s", text), err);
    const struct ovid_node *node = spec ? ovid_spec_name(spec, "value")->node : NULL;
    bool constant = node && node->kind == OVID_CONSTANT;

    if (constant)
        *value = ovid_value_copy(arena, node->value);
    else if (node)
        ovid_fail_at(err, node->place, "this is not a constant");
    ovid_spec_free(spec);
    return constant;
}
