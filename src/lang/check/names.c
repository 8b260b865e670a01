/* Resolves the names in an expression. */
#include "lang/builtins/builtin.h"
#include "lang/check/resolve.h"
#include "lang/check/scope.h"
#include "lang/syntax/sources.h"

const struct ovid_local *ovid_scope_find(const struct ovid_scope *scope, const char *name)
{
    for (size_t i = scope->count; i-- > 0;)
        if (strcmp(scope->locals[i].name, name) == 0)
            return &scope->locals[i];
    return NULL;
}

const struct ovid_definition *ovid_scope_definition(const struct ovid_scope *scope,
                                                    const char *name)
{
    if (!scope->definition || !ovid_is_standard(scope->definition->place))
        return ovid_spec_name(scope->spec, name);
    const struct ovid_value *slot = ovid_dict_find(scope->spec->standard_slots, ovid_string(name));
    return slot ? &scope->spec->names[slot->i] : NULL;
}

bool ovid_declare(struct ovid_scope *scope, struct ovid_node *pattern)
{
    const struct ovid_definition *shadowed =
        pattern->name ? ovid_scope_definition(scope, pattern->name) : NULL;

    for (uint32_t i = 0; i < pattern->count; i++)
        if (!ovid_declare(scope, pattern->kids[i]))
            return false;
    if (pattern->kind != OVID_NAME)
        return true;
    if (shadowed && shadowed->role == OVID_RESERVED)
        return ovid_fail_at(scope->err, pattern->place, "`%s` is reserved: every run has it",
                            pattern->name);
    if (scope->frame_size == OVID_MAX_NAMES)
        return ovid_fail_at(scope->err, pattern->place,
                            "a relation or function can have at most %d names", OVID_MAX_NAMES);
    pattern->kind = OVID_LOCAL;
    pattern->slot = scope->frame_size++;
    OVID_RESERVE(scope->locals, scope->capacity, scope->count + 1);
    scope->locals[scope->count++] =
        (struct ovid_local){.name = pattern->name, .slot = pattern->slot};
    return true;
}

static void suggest_names(struct ovid_suggestion *suggestion, const struct ovid_spec *spec,
                          uint32_t first, uint32_t end)
{
    for (uint32_t slot = first; slot < end; slot++)
        ovid_suggest(suggestion, spec->names[slot].name, strlen(spec->names[slot].name));
}

void ovid_hint_names(const struct ovid_spec *spec, const char *typed, uint32_t first, uint32_t end,
                     struct ovid_error *err)
{
    struct ovid_suggestion suggestion = {.typed = typed};

    suggest_names(&suggestion, spec, first, end);
    ovid_hint_suggestion(err, &suggestion);
}

static const char *hint_for_stranger(const char *name)
{
    static const struct {
        const char *names, *hint;
    } strangers[] = {
        {"math np numpy statistics", "call its functions without a prefix: sin(x), mean(xs)"},
        {"stdout stderr status body",
         "only the subject's `output` sees it; `out` is what `output` gives"},
        {"scratch", "only the subject's keys see it"},
        {"result output y",
         "the subject's output is `out`; declare other names with `input` or `let`"},
        {"set frozenset", "there are no sets: `sorted(unique(xs))` compares like one"},
        {"null NULL nil", "write `None`"},
        {"random rand randint randrange", "draw with `integers(lo, hi)` or `floats(lo, hi)`"},
        {"ln", "write `log`"},
        {"length size", "write `len`"},
    };

    for (size_t i = 0; i < OVID_COUNT(strangers); i++)
        if (ovid_is_one_of(name, strangers[i].names))
            return strangers[i].hint;
    return NULL;
}

bool ovid_fail_unknown(struct ovid_scope *scope, const struct ovid_node *name)
{
    struct ovid_suggestion suggestion = {.typed = name->name};
    const char *hint = hint_for_stranger(name->name);

    for (size_t i = scope->count; i-- > 0;)
        ovid_suggest(&suggestion, scope->locals[i].name, strlen(scope->locals[i].name));
    suggest_names(&suggestion, scope->spec, OVID_FIRST_INPUT, scope->spec->name_count);
    suggest_names(&suggestion, scope->spec, 0, OVID_FIRST_INPUT);
    if (!hint)
        ovid_suggest_builtins(&suggestion);
    ovid_fail_at(scope->err, name->place, "unknown name `%s`", name->name);
    const char *library = ovid_standard_home(&scope->spec->arena, name->name);
    if (library)
        return ovid_hint(scope->err, "add the line: include \"%s\"", library);
    ovid_hint(scope->err, "%s", hint ? hint : "declare it with `input` or `let`");
    return ovid_hint_suggestion(scope->err, &suggestion);
}

const struct ovid_definition *ovid_find_input(struct ovid_scope *scope, const char *name,
                                              struct ovid_place place)
{
    const struct ovid_definition *definition = ovid_scope_definition(scope, name);

    if (definition && definition->role == OVID_INPUT)
        return definition;
    ovid_fail_at(scope->err, place, "`%s` is not an input", name);
    if (!definition) {
        ovid_hint(scope->err,
                  "declare it with `input %s = ...`, or make a local with `let %s = ...`", name,
                  name);
        ovid_hint_names(scope->spec, name, OVID_FIRST_INPUT, scope->spec->input_end, scope->err);
    } else if (definition->role != OVID_RESERVED) {
        ovid_hint(scope->err, "it is computed from the inputs; change those");
    } else {
        ovid_hint(
            scope->err,
            definition->slot == OVID_SEED
                ? "the runs of a group share their seed; declare an input to vary one yourself"
                : "it comes from the subject; to test it, write `expect`");
    }
    return NULL;
}

static bool resolve_local(struct ovid_scope *scope, struct ovid_node *node,
                          const struct ovid_local *local)
{
    if (node->primed) {
        ovid_fail_at(scope->err, node->place,
                     "`%s` is a local, the same for every run, so it has no follow-up", node->name);
        return ovid_hint(scope->err, "a top-level `let` has a value for each run");
    }
    node->kind = OVID_LOCAL;
    node->slot = local->slot;
    scope->lowest = OVID_MIN(scope->lowest, local->slot);
    if (scope->definition && scope->definition->role == OVID_KEY && local->slot < OVID_KEY_LOCALS)
        scope->definition->key_locals |= (uint8_t)(1 << local->slot);
    return true;
}

static void note_measure(struct ovid_spec *spec, const struct ovid_definition *definition)
{
    if (definition && definition->slot > OVID_OUT && definition->slot < OVID_SEED)
        spec->measures |= 1U << definition->slot;
}

static bool resolve_name(struct ovid_scope *scope, struct ovid_node *node)
{
    const struct ovid_local *local = ovid_scope_find(scope, node->name);
    const struct ovid_definition *definition = ovid_scope_definition(scope, node->name);

    if (local)
        return resolve_local(scope, node, local);
    if (definition && definition->role != OVID_LET_FUNCTION) {
        node->kind = OVID_RUN_VALUE;
        node->slot = definition->slot;
        note_measure(scope->spec, definition);
        return true;
    }
    node->value = ovid_builtin_constant(node->name);
    if (!definition && ovid_is_set(node->value) && !node->primed) {
        node->kind = OVID_CONSTANT;
        return true;
    }
    const struct ovid_builtin *builtin = ovid_builtin_find(node->name);
    if (!definition && (!builtin || node->primed))
        return ovid_fail_unknown(scope, node);
    if (!definition && !node->takes_function) {
        /* Far more often a name that the user forgot to declare than a function to pass on. */
        ovid_fail_at(scope->err, node->place, "`%s` is a built-in function, not a value",
                     node->name);
        return ovid_hint(scope->err,
                         "call it as %s, or declare a name of your own with `input` or `let`",
                         ovid_builtin_usage(&scope->spec->arena, builtin));
    }
    ovid_name_to_lambda(scope, node, definition ? definition->parameters->count : 1);
    return ovid_resolve(scope, node);
}

bool ovid_resolve_handle(struct ovid_scope *scope, struct ovid_node *node, bool *is_run)
{
    const struct ovid_local *local =
        node->kind == OVID_NAME ? ovid_scope_find(scope, node->name) : NULL;

    *is_run = true;
    node->open = true;
    if (local && local->is_run)
        return resolve_local(scope, node, local);
    if (ovid_is_run_call(scope, node))
        return ovid_resolve_run_call(scope, node);
    *is_run = false;
    return ovid_resolve(scope, node);
}

static bool resolve_index(struct ovid_scope *scope, struct ovid_node *node)
{
    struct ovid_node *key = node->kids[1];
    bool named = key->kind == OVID_CONSTANT && key->value.type == OVID_TEXT, is_run = false;
    const char *name = named ? ovid_as_c_string(&scope->spec->arena, key->value) : "";
    const struct ovid_definition *field = ovid_scope_definition(scope, name);

    /* It may be a run's record by now. */
    note_measure(scope->spec, field);
    if (!named)
        return ovid_resolve_kids(scope, node);
    if (!ovid_resolve_handle(scope, node->kids[0], &is_run))
        return false;
    if (!is_run)
        return true;
    if (!field || field->role == OVID_LET_FUNCTION) {
        ovid_fail_at(scope->err, key->place, "a run has no `%s`", name);
        ovid_hint(
            scope->err,
            "it has `out`, the inputs and the top-level `let`s; a field of the output is `.out.%s`",
            name);
        ovid_hint_names(scope->spec, name, 0, scope->spec->let_end, scope->err);
        return false;
    }
    node->kind = OVID_RUN_FIELD;
    node->slot = field->slot;
    node->count = 1;
    return true;
}

/* Lambdas and comprehensions, whose names last to their end. */
static bool resolve_binder(struct ovid_scope *scope, struct ovid_node *node)
{
    size_t outer = scope->count;
    bool sound = true;

    node->slot = scope->frame_size;
    for (uint32_t i = 0; sound && i < node->count; i++) {
        struct ovid_node *kid = node->kids[i];
        if (kid->kind == OVID_FOR)
            sound = ovid_resolve(scope, kid->kids[1]) && ovid_declare(scope, kid->kids[0]);
        else if (node->kind == OVID_LAMBDA && i + 1 < node->count)
            sound = ovid_declare(scope, kid);
        else
            sound = ovid_resolve(scope, kid);
    }
    node->slot_end = scope->frame_size;
    scope->count = outer;
    return sound;
}

bool ovid_resolve_kids(struct ovid_scope *scope, struct ovid_node *node)
{
    for (uint32_t i = 0; i < node->count; i++)
        if (!ovid_resolve(scope, node->kids[i]))
            return false;
    return true;
}

static bool resolve_node(struct ovid_scope *scope, struct ovid_node *node)
{
    const struct ovid_local *local =
        node->kind == OVID_NAME ? ovid_scope_find(scope, node->name) : NULL;
    bool is_run;

    if ((local && local->is_run) || ovid_is_run_call(scope, node)) {
        ovid_node_wrap(&scope->spec->arena, node, OVID_RUN_RECORD);
        return ovid_resolve_handle(scope, node->kids[0], &is_run);
    }
    switch (node->kind) {
    case OVID_NAME: return resolve_name(scope, node);
    case OVID_INDEX: return resolve_index(scope, node);
    case OVID_CALL: return ovid_resolve_call(scope, node);
    case OVID_LAMBDA:
    case OVID_COMPREHENSION: return resolve_binder(scope, node);
    default: return ovid_resolve_kids(scope, node);
    }
}

bool ovid_resolve(struct ovid_scope *scope, struct ovid_node *node)
{
    uint32_t outer_lowest = scope->lowest, first_inner = scope->frame_size;

    scope->lowest = UINT32_MAX;
    bool sound = resolve_node(scope, node);
    node->open = scope->lowest < first_inner;
    scope->lowest = OVID_MIN(scope->lowest, outer_lowest);
    return sound;
}
