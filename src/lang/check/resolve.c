#include "lang/check/resolve.h"

#include <stdlib.h>

#include "base/random.h"
#include "lang/check/scope.h"

static bool add_name(struct ovid_spec *spec, struct ovid_definition definition,
                     struct ovid_error *err)
{
    const struct ovid_definition *earlier = ovid_spec_name(spec, definition.name);
    bool standard = ovid_is_standard(definition.place);

    /* The user's names hide the standard library's, as they do built-ins. */
    bool hidden = earlier && standard;
    if (earlier && (standard || ovid_is_standard(earlier->place)))
        earlier = NULL;
    if (earlier && earlier->role == OVID_RESERVED) {
        ovid_fail_at(err, definition.place, "`%s` is reserved: every run has it", definition.name);
        return ovid_hint(err, "use it without declaring it, or choose another name");
    }
    if (earlier)
        return ovid_fail_at(err, definition.place, "`%s` is also declared at %s:%u",
                            definition.name, earlier->place.source->path,
                            ovid_place_line(earlier->place));
    definition.slot = spec->name_count++;
    spec->names[definition.slot] = definition;
    if (standard)
        ovid_dict_set(&spec->arena, spec->standard_slots, definition.name,
                      ovid_int(definition.slot));
    if (!hidden)
        ovid_dict_set(&spec->arena, spec->slots, definition.name, ovid_int(definition.slot));
    return true;
}

static bool assign_slots(struct ovid_spec *spec, struct ovid_error *err)
{
    static const char *const reserved[] = OVID_RESERVED_NAMES;
    const struct ovid_definition *written = spec->names;
    uint32_t count = spec->name_count;

    spec->names = OVID_NEW(&spec->arena, struct ovid_definition, OVID_FIRST_INPUT + count);
    spec->slots = ovid_dict_new(&spec->arena);
    spec->standard_slots = ovid_dict_new(&spec->arena);
    spec->name_count = 0;
    for (size_t i = 0; i < OVID_COUNT(reserved); i++)
        add_name(spec, (struct ovid_definition){.role = OVID_RESERVED, .name = reserved[i]}, err);
    for (enum ovid_role role = OVID_INPUT; role <= OVID_LET_FUNCTION; role++) {
        spec->input_end = spec->let_end;
        spec->let_end = spec->name_count;
        for (uint32_t i = 0; i < count; i++)
            if (written[i].role == role && !add_name(spec, written[i], err))
                return false;
    }
    return true;
}

static bool declare_parameters(struct ovid_scope *scope, struct ovid_node *parameters)
{
    for (uint32_t i = 0; parameters && i < parameters->count; i++) {
        struct ovid_node *parameter = parameters->kids[i];
        if (ovid_scope_find(scope, parameter->name))
            return ovid_fail_at(scope->err, parameter->place, "two parameters are called `%s`",
                                parameter->name);
        if (!ovid_declare(scope, parameter))
            return false;
    }
    return true;
}

static bool resolve_definition(struct ovid_spec *spec, struct ovid_definition *definition,
                               struct ovid_error *err)
{
    static const char *const key_locals[] = OVID_KEY_LOCAL_NAMES;
    struct ovid_scope scope = {.spec = spec, .err = err, .definition = definition};

    for (uint32_t i = 0; definition->role == OVID_KEY && i < OVID_KEY_LOCALS; i++) {
        bool visible = i == OVID_SCRATCH || strcmp(definition->name, "output") == 0;
        ovid_declare(&scope,
                     &(struct ovid_node){.kind = OVID_NAME, .name = visible ? key_locals[i] : ""});
    }
    bool sound = declare_parameters(&scope, definition->parameters) &&
                 (!definition->node || ovid_resolve(&scope, definition->node));
    definition->frame_size = scope.frame_size;
    free(scope.locals);
    return sound;
}

static bool check_new_locals(struct ovid_scope *scope, const struct ovid_node *pattern)
{
    for (uint32_t i = 0; i < pattern->count; i++)
        if (!check_new_locals(scope, pattern->kids[i]))
            return false;
    if (pattern->kind != OVID_NAME || strcmp(pattern->name, "_") == 0)
        return true;

    const struct ovid_definition *definition = ovid_spec_name(scope->spec, pattern->name);
    if (ovid_scope_find(scope, pattern->name))
        return ovid_fail_at(scope->err, pattern->place, "this relation already has a `%s`",
                            pattern->name);
    if (definition && definition->role == OVID_INPUT) {
        ovid_fail_at(scope->err, pattern->place, "`%s` is an input", pattern->name);
        return ovid_hint(
            scope->err,
            "to replace it in the source run, drop the `let`; else choose another name");
    }
    return true;
}

static bool resolve_let(struct ovid_scope *scope, struct ovid_statement *statement)
{
    bool is_run = false, single = statement->target->kind == OVID_NAME;

    if (!(single ? ovid_resolve_handle(scope, statement->node, &is_run)
                 : ovid_resolve(scope, statement->node)))
        return false;
    if (!check_new_locals(scope, statement->target) || !ovid_declare(scope, statement->target))
        return false;
    scope->locals[scope->count - 1].is_run = is_run;
    scope->locals[scope->count - 1].is_function = single && statement->node->kind == OVID_LAMBDA;
    scope->locals[scope->count - 1].node = single ? statement->node : NULL;
    return true;
}

/* Leaves the target as the input's node, with the keys of the part as its kids. */
static bool resolve_target(struct ovid_scope *scope, struct ovid_node **target)
{
    struct ovid_node *node = *target;

    if (node->kind == OVID_INDEX) {
        if (!resolve_target(scope, &node->kids[0]) || !ovid_resolve(scope, node->kids[1]))
            return false;
        node->kids[1]->keyword = node->name;
        *target = node->kids[0];
        ovid_node_add(&scope->spec->arena, *target, node->kids[1]);
        return true;
    }
    if (node->kind != OVID_NAME)
        return ovid_fail_at(scope->err, node->place,
                            "only an input, or one item or field of it, can be set");
    const struct ovid_definition *input = ovid_find_input(scope, node->name, node->place);
    node->kind = OVID_MAKE_LIST;
    node->slot = input ? input->slot : 0;
    return input;
}

static bool resolve_statement(struct ovid_scope *scope, struct ovid_statement *statement)
{
    if (statement->action == OVID_DO_LET)
        return resolve_let(scope, statement);
    if (statement->action == OVID_DO_SET && !resolve_target(scope, &statement->target))
        return false;
    return ovid_resolve(scope, statement->node) &&
           (!statement->within || ovid_resolve(scope, statement->within));
}

static bool resolve_relation(struct ovid_spec *spec, struct ovid_relation *relation,
                             struct ovid_error *err)
{
    struct ovid_scope scope = {.spec = spec, .err = err};
    bool sound = true;

    relation->hash = ovid_hash_bytes(0, relation->name, strlen(relation->name));
    for (uint32_t i = 0; sound && i < relation->statement_count; i++)
        sound = resolve_statement(&scope, &relation->statements[i]);
    for (size_t i = 0; i < scope.count; i++)
        OVID_APPEND(&spec->arena, relation->locals, relation->local_count, scope.locals[i]);
    relation->frame_size = scope.frame_size;
    free(scope.locals);
    return sound;
}

static bool resolve_all(struct ovid_spec *spec, struct ovid_definition *definitions, uint32_t count,
                        struct ovid_error *err)
{
    for (uint32_t i = 0; i < count; i++)
        if (!resolve_definition(spec, &definitions[i], err))
            return false;
    return true;
}

bool ovid_resolve_spec(struct ovid_spec *spec, struct ovid_error *err)
{
    struct ovid_dict *seen = ovid_dict_new(&spec->arena);

    if (!assign_slots(spec, err) || !resolve_all(spec, spec->keys, spec->key_count, err) ||
        !resolve_all(spec, spec->names, spec->name_count, err) ||
        !resolve_all(spec, spec->domain, spec->domain_count, err))
        return false;
    for (uint32_t i = 0; i < spec->relation_count; i++) {
        struct ovid_relation *relation = &spec->relations[i];
        ovid_dict_set(&spec->arena, seen, relation->name, ovid_none());
        if (seen->size == i)
            return ovid_fail_at(err, relation->place, "there is already a relation called `%s`",
                                relation->name);
        if (!resolve_relation(spec, relation, err))
            return false;
    }
    return true;
}
