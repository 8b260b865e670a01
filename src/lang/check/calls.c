/* Resolves calls: finds the function and matches arguments to its parameters. */
#include <stdlib.h>

#include "lang/builtins/builtin.h"
#include "lang/check/scope.h"

struct callee {
    const char *name, *usage;
    uint32_t count;
    const char **names;
    const char *marks; /* one for each parameter, as in a built-in's signature; 0 for none */
};

void ovid_name_to_lambda(struct ovid_scope *scope, struct ovid_node *node, uint32_t parameter_count)
{
    struct ovid_arena *arena = &scope->spec->arena;

    ovid_node_wrap(arena, node, OVID_CALL);
    ovid_node_wrap(arena, node, OVID_LAMBDA);
    struct ovid_node *call = node->kids[0];
    node->count = 0;
    for (uint32_t i = 0; i < 2 * parameter_count; i++) {
        struct ovid_node *name = ovid_node_new(arena, OVID_NAME, node->place);
        name->name = ovid_arena_printf(arena, "argument %u", i / 2);
        ovid_node_add(arena, i % 2 ? call : node, name);
    }
    ovid_node_add(arena, node, call);
}

static bool bind_keyword(struct ovid_scope *scope, const struct callee *callee,
                         struct ovid_node *argument, struct ovid_node **bound)
{
    struct ovid_suggestion suggestion = {.typed = argument->keyword};

    for (uint32_t i = 0; i < callee->count; i++) {
        ovid_suggest(&suggestion, callee->names[i], strlen(callee->names[i]));
        if (strcmp(callee->names[i], argument->keyword) != 0 || callee->marks[i] == '*')
            continue;
        if (bound[i])
            return ovid_fail_at(scope->err, argument->place, "`%s` is given twice",
                                argument->keyword);
        bound[i] = argument;
        return true;
    }
    ovid_fail_at(scope->err, argument->place, "`%s` has no parameter `%s`", callee->name,
                 argument->keyword);
    ovid_hint(scope->err, "call it as %s", callee->usage);
    return ovid_hint_suggestion(scope->err, &suggestion);
}

/* Leaves the call with one kid for each parameter: NULL for an optional one that is left out. */
static bool bind_arguments(struct ovid_scope *scope, struct ovid_node *call, uint32_t first,
                           const struct callee *callee)
{
    struct ovid_arena *arena = &scope->spec->arena;
    struct ovid_node **bound = OVID_NEW(arena, struct ovid_node *, callee->count + 1);
    uint32_t next = 0;

    for (uint32_t i = 0; i < callee->count; i++)
        if (callee->marks[i] == '*')
            bound[i] = ovid_node_new(arena, OVID_MAKE_LIST, call->place);
    for (uint32_t i = first; i < call->count; i++) {
        struct ovid_node *argument = call->kids[i];
        if (argument->keyword) {
            if (!bind_keyword(scope, callee, argument, bound))
                return false;
            continue;
        }
        if (i > first && call->kids[i - 1]->keyword)
            return ovid_fail_at(scope->err, argument->place,
                                "an argument without a name cannot follow a named one");
        if (next == callee->count || callee->marks[next] == '=') {
            ovid_fail_at(scope->err, argument->place, "too many arguments for `%s`", callee->name);
            return ovid_hint(scope->err, "call it as %s", callee->usage);
        }
        if (callee->marks[next] == '*')
            ovid_node_add(arena, bound[next], argument);
        else if (argument->kind == OVID_SPREAD)
            return ovid_fail_at(scope->err, argument->place,
                                "`%s` takes a fixed number of arguments, so `*` cannot spread them",
                                callee->name);
        else
            bound[next++] = argument;
    }
    for (uint32_t i = 0; i < callee->count; i++) {
        if (!bound[i] && !callee->marks[i]) {
            ovid_fail_at(scope->err, call->place, "`%s` needs the argument `%s`", callee->name,
                         callee->names[i]);
            return ovid_hint(scope->err, "call it as %s", callee->usage);
        }
    }
    call->kids = bound;
    call->count = callee->count;
    return true;
}

/* The lambda that a callee is known to be, or NULL. */
static const struct ovid_node *lambda_of(const struct ovid_scope *scope,
                                         const struct ovid_node *callee)
{
    if (callee->kind == OVID_LOCAL)
        callee = ovid_scope_find(scope, callee->name)->node;
    else if (callee->kind == OVID_RUN_VALUE)
        callee = scope->spec->names[callee->slot].node;
    return callee && callee->kind == OVID_LAMBDA ? callee : NULL;
}

static bool check_arity(struct ovid_scope *scope, const struct ovid_node *callee, uint32_t count)
{
    const struct ovid_node *lambda = lambda_of(scope, callee);

    return !lambda || lambda->count - 1 == count ||
           ovid_fail_at(scope->err, callee->place, "this function takes %u argument%s, not %u",
                        lambda->count - 1, lambda->count == 2 ? "" : "s", count);
}

static bool check_branches(struct ovid_scope *scope, const struct ovid_node *call)
{
    const struct ovid_node *branches = call->kids[0];
    bool sound =
        branches->count > 1 || (branches->count == 1 && branches->kids[0]->kind != OVID_MAKE_LIST);

    for (uint32_t i = 0; i < branches->count; i++)
        sound &= branches->kids[i]->kind != OVID_SPREAD;
    if (sound)
        return true;
    ovid_fail_at(scope->err, call->place, "`one_of` takes its branches one by one");
    return ovid_hint(scope->err, "to pick from a list, use `choice`");
}

static bool call_builtin(struct ovid_scope *scope, struct ovid_node *call, uint32_t first,
                         const struct ovid_builtin *builtin)
{
    struct ovid_arena *arena = &scope->spec->arena;
    struct ovid_parameter parameters[OVID_MAX_PARAMETERS];
    const char *names[OVID_MAX_PARAMETERS];
    char marks[OVID_MAX_PARAMETERS];
    struct callee callee = {builtin->name, ovid_builtin_usage(arena, builtin),
                            ovid_builtin_parameters(builtin, parameters), names, marks};

    if (strcmp(builtin->name, "integers") == 0 || strcmp(builtin->name, "floats") == 0) {
        if (call->count == first + 1 && !call->kids[first]->keyword) {
            ovid_fail_at(scope->err, call->place, "`%s` takes both bounds or none", builtin->name);
            return ovid_hint(scope->err, "write %s(lo, hi), or name the one bound: %s(lo=0)",
                             builtin->name, builtin->name);
        }
    }
    for (uint32_t i = 0; i < callee.count; i++) {
        names[i] = parameters[i].name;
        marks[i] = parameters[i].mark;
    }
    if (!bind_arguments(scope, call, first, &callee))
        return false;
    call->kind = OVID_CALL_BUILTIN;
    call->builtin = builtin;
    for (uint32_t i = 0; i < callee.count; i++) {
        bool given = call->kids[i];
        if (!given)
            call->kids[i] = ovid_node_constant(arena, ovid_unset(), call->place);
        call->kids[i]->accepts = given ? parameters[i].accepts : 1 << OVID_UNSET;
        call->kids[i]->optional = marks[i];
        call->kids[i]->takes_function = parameters[i].type == 'f';
    }
    bool sound = (strcmp(builtin->name, "one_of") != 0 || check_branches(scope, call)) &&
                 ovid_resolve_kids(scope, call);
    for (uint32_t i = 0; sound && i < callee.count; i++)
        sound = parameters[i].type != 'f' || check_arity(scope, call->kids[i], 1);
    return sound;
}

static bool call_function(struct ovid_scope *scope, struct ovid_node *call,
                          const struct ovid_definition *function)
{
    struct ovid_arena *arena = &scope->spec->arena;
    const struct ovid_node *parameters = function->parameters;
    struct ovid_value typed = ovid_place_text(parameters->place);
    struct callee callee = {
        function->name,
        ovid_arena_printf(arena, "%s%.*s", function->name, (int)typed.size, typed.text),
        parameters->count, OVID_NEW(arena, const char *, parameters->count),
        OVID_NEW(arena, char, parameters->count)};

    for (uint32_t i = 0; i < callee.count; i++)
        callee.names[i] = parameters->kids[i]->name;
    call->kind = OVID_CALL_FUNCTION;
    call->definition = function;
    call->primed = call->kids[0]->primed;
    if (!bind_arguments(scope, call, 1, &callee))
        return false;
    for (uint32_t i = 0; i < call->count; i++)
        call->kids[i]->takes_function = true;
    return ovid_resolve_kids(scope, call);
}

static bool call_method(struct ovid_scope *scope, struct ovid_node *call)
{
    struct ovid_node *field = call->kids[0];
    struct ovid_suggestion suggestion = {
        .typed = ovid_arena_printf(&scope->spec->arena, ".%s", field->name)};
    const struct ovid_builtin *method = ovid_builtin_find(suggestion.typed);

    call->kids[0] = field->kids[0];
    if (method)
        return call_builtin(scope, call, 0, method);
    if (!ovid_resolve(scope, call->kids[0]))
        return false;
    ovid_fail_at(scope->err, field->kids[1]->place, "there is no method `%s`", field->name);
    if (ovid_is_one_of(field->name, "append extend insert remove pop sort reverse update copy"))
        return ovid_hint(scope->err, "values never change: build new ones with `+`, slices, "
                                     "`sorted`, `reversed` and {**d, \"k\": v}");
    if (strcmp(field->name, "format") == 0)
        return ovid_hint(scope->err, "use an f-string: f\"{x:.3f}\"");
    if (ovid_builtin_find(field->name))
        return ovid_hint(scope->err, "call it as a function: %s(...)", field->name);
    ovid_suggest_builtins(&suggestion);
    return ovid_hint_suggestion(scope->err, &suggestion);
}

static bool call_fresh(struct ovid_scope *scope, struct ovid_node *call)
{
    const struct ovid_node *name = ovid_last_kid(call);

    if (call->count != 2 || name->kind != OVID_NAME)
        return ovid_fail_at(scope->err, call->place, "`fresh` takes the name of an input");
    call->kind = OVID_FRESH;
    call->count = 0;
    call->primed = name->primed;
    call->definition = ovid_find_input(scope, name->name, name->place);
    if (call->definition && !call->definition->node)
        return ovid_fail_at(scope->err, name->place, "`%s` has no expression to draw from",
                            name->name);
    return call->definition;
}

static bool call_secret(struct ovid_scope *scope, struct ovid_node *call)
{
    struct ovid_spec *spec = scope->spec;
    const struct ovid_node *name = ovid_last_kid(call);

    if (!scope->definition || scope->definition->role != OVID_KEY)
        return ovid_fail_at(scope->err, call->place, "only the subject's keys can use `secret`");
    if (call->count != 2 || name->kind != OVID_CONSTANT || name->value.type != OVID_TEXT)
        return ovid_fail_at(scope->err, call->place,
                            "`secret` takes a variable's name in double quotes");
    const char *variable = ovid_as_c_string(&spec->arena, name->value), *value = getenv(variable);
    if (!value)
        return ovid_fail_at(scope->err, name->place, "the environment variable %s is not set",
                            variable);
    call->kind = OVID_CONSTANT;
    call->count = 0;
    call->value = ovid_text_copy(&spec->arena, value, strlen(value));
    OVID_APPEND(&spec->arena, spec->secrets, spec->secret_count, call->value);
    return true;
}

/* A user's name hides a built-in function only if it is declared as a function itself. */
static bool calls_builtin_name(const struct ovid_scope *scope, const struct ovid_node *call)
{
    const struct ovid_node *callee = call->kids[0];

    if (callee->kind != OVID_NAME || callee->primed)
        return false;
    const struct ovid_local *local = ovid_scope_find(scope, callee->name);
    const struct ovid_definition *definition = ovid_scope_definition(scope, callee->name);
    if (local && local->is_function)
        return false;
    return !definition || !(definition->role == OVID_LET_FUNCTION ||
                            (definition->node && definition->node->kind == OVID_LAMBDA));
}

bool ovid_is_run_call(const struct ovid_scope *scope, const struct ovid_node *node)
{
    return node->kind == OVID_CALL && calls_builtin_name(scope, node) &&
           strcmp(node->kids[0]->name, "run") == 0;
}

bool ovid_resolve_run_call(struct ovid_scope *scope, struct ovid_node *node)
{
    node->kind = OVID_NEW_RUN;
    node->kids++;
    node->count--;
    for (uint32_t i = 0; i < node->count; i++) {
        struct ovid_node *argument = node->kids[i];
        if (!argument->keyword) {
            ovid_fail_at(scope->err, argument->place, "`run` takes inputs by name");
            return ovid_hint(scope->err, "write run(x = ...)");
        }
        const struct ovid_definition *input =
            ovid_find_input(scope, argument->keyword, argument->place);
        if (!input)
            return false;
        argument->target = input->slot;
        for (uint32_t j = 0; j < i; j++)
            if (node->kids[j]->target == input->slot)
                return ovid_fail_at(scope->err, argument->place, "`%s` is given twice",
                                    input->name);
    }
    return ovid_resolve_kids(scope, node);
}

static bool call_value(struct ovid_scope *scope, struct ovid_node *call)
{
    const struct ovid_node *callee = call->kids[0];
    bool spread = false;

    for (uint32_t i = 1; i < call->count; i++) {
        spread |= call->kids[i]->kind == OVID_SPREAD;
        if (call->kids[i]->keyword)
            return ovid_fail_at(scope->err, call->kids[i]->place,
                                "this function takes no arguments by name");
    }
    if (!ovid_resolve_kids(scope, call))
        return false;
    if (callee->kind != OVID_CONSTANT &&
        !(callee->kind == OVID_RUN_VALUE && callee->slot < scope->spec->input_end))
        return spread || check_arity(scope, callee, call->count - 1);
    ovid_fail_at(scope->err, callee->place, "this is not a function");
    return ovid_hint(scope->err, "to multiply, write `*`; to index, write `[...]`");
}

bool ovid_resolve_call(struct ovid_scope *scope, struct ovid_node *node)
{
    const struct ovid_node *callee = node->kids[0];

    if (callee->kind == OVID_INDEX && callee->name)
        return call_method(scope, node);
    if (callee->kind != OVID_NAME)
        return call_value(scope, node);

    const struct ovid_definition *definition = ovid_scope_definition(scope, callee->name);
    if (definition && definition->role == OVID_LET_FUNCTION &&
        !ovid_scope_find(scope, callee->name))
        return call_function(scope, node, definition);
    if (!calls_builtin_name(scope, node))
        return call_value(scope, node);
    if (strcmp(callee->name, "fresh") == 0)
        return call_fresh(scope, node);
    if (strcmp(callee->name, "secret") == 0)
        return call_secret(scope, node);
    const struct ovid_builtin *builtin = ovid_builtin_find(callee->name);
    return builtin ? call_builtin(scope, node, 1, builtin) : call_value(scope, node);
}
