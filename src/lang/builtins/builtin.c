#include "lang/builtins/builtin.h"

#include <math.h>

#include "lang/access.h"
#include "value/array.h"

#define CONSTANT_NAMES "pi e tau inf nan"

static const struct ovid_builtin *const tables[] = {
    ovid_draw_builtins,    ovid_list_builtins,       ovid_convert_builtins, ovid_math_builtins,
    ovid_integer_builtins, ovid_statistics_builtins, ovid_series_builtins,  ovid_text_builtins,
    ovid_data_builtins,    ovid_array_builtins,      ovid_image_builtins};

const struct ovid_builtin *ovid_builtin_find(const char *name)
{
    for (size_t i = 0; i < OVID_COUNT(tables); i++)
        for (const struct ovid_builtin *builtin = tables[i]; builtin->name; builtin++)
            if (strcmp(builtin->name, name) == 0)
                return builtin;
    return NULL;
}

struct ovid_value ovid_builtin_constant(const char *name)
{
    static const double values[] = {M_PI, M_E, 2 * M_PI, INFINITY, NAN};
    int index = ovid_word_index(CONSTANT_NAMES, name, strlen(name));

    return index < 0 ? ovid_unset() : ovid_float(values[index]);
}

void ovid_suggest_builtins(struct ovid_suggestion *suggestion)
{
    bool method = suggestion->typed[0] == '.';

    if (!method)
        ovid_suggest_words(suggestion, CONSTANT_NAMES " True False None run fresh");
    for (size_t i = 0; i < OVID_COUNT(tables); i++)
        for (const struct ovid_builtin *builtin = tables[i]; builtin->name; builtin++)
            if ((builtin->name[0] == '.') == method)
                ovid_suggest(suggestion, builtin->name, strlen(builtin->name));
}

static uint16_t types_of(char type)
{
    const uint16_t whole = 1 << OVID_BOOL | 1 << OVID_INT | 1 << OVID_UINT;

    switch (type) {
    case 'm':
    case 'n': return whole | 1 << OVID_FLOAT;
    case 'i': return whole;
    case 't': return 1 << OVID_TEXT;
    case 'b': return 1 << OVID_TEXT | 1 << OVID_BYTES;
    case 'd': return 1 << OVID_DICT;
    case 'f': return 1 << OVID_FUNCTION;
    case 'e':
    case 's': return 1 << OVID_LIST;
    case 'l': return 0;
    default: return UINT16_MAX & ~(1 << OVID_UNSET);
    }
}

uint32_t ovid_builtin_parameters(const struct ovid_builtin *builtin,
                                 struct ovid_parameter *parameters)
{
    uint32_t count = 0;

    for (const char *at = builtin->signature; *at; at += strspn(at, "?=* ")) {
        struct ovid_parameter *parameter = &parameters[count++];
        size_t size = strcspn(at, ":");
        *parameter =
            (struct ovid_parameter){.type = at[size + 1], .accepts = types_of(at[size + 1])};
        memcpy(parameter->name, at, size);
        at += size + 2;
        if (*at != ' ')
            parameter->mark = *at;
    }
    return count;
}

const char *ovid_builtin_usage(struct ovid_arena *arena, const struct ovid_builtin *builtin)
{
    struct ovid_parameter parameters[OVID_MAX_PARAMETERS];
    uint32_t count = ovid_builtin_parameters(builtin, parameters), first = builtin->name[0] == '.';
    const char *list = "";

    for (uint32_t i = first; i < count; i++) {
        char mark = parameters[i].mark;
        list = ovid_arena_printf(arena, "%s%s%s%s%s", list, i > first ? ", " : "",
                                 mark == '?' ? "[" : "", parameters[i].name,
                                 mark == '?'   ? "]"
                                 : mark == '=' ? "="
                                 : mark == '*' ? "..."
                                               : "");
    }
    return ovid_arena_printf(arena, "%s(%s)", builtin->name, list);
}

static const char *type_wanted(char type)
{
    static const char *const names[] = {"a number",   "an int", "text",   "text or bytes", "a dict",
                                        "a function", "a list", "a list", "a number"};
    const char *types = "nitbdfsem";

    return names[strchr(types, type) - types];
}

bool ovid_builtin_convert(struct ovid_evaluator *ev, const struct ovid_node *call, uint32_t index,
                          struct ovid_value *value)
{
    struct ovid_parameter parameters[OVID_MAX_PARAMETERS] = {0}, *parameter = &parameters[index];

    if (ovid_is_array(*value)) {
        ovid_builtin_parameters(call->builtin, parameters);
        if (parameter->type == 'e' || parameter->type == 'm')
            return true;
    }
    if (call->kids[index]->accepts == 1 << OVID_LIST &&
        (ovid_is_string(*value) || value->type == OVID_DICT || value->type == OVID_ARRAY)) {
        *value = ovid_to_list(ev, *value);
        return ovid_is_set(*value);
    }
    if (!ovid_is_set(*value))
        return false;
    if (value->type == OVID_NONE && call->kids[index]->optional) {
        *value = ovid_unset();
        return true;
    }
    ovid_builtin_parameters(call->builtin, parameters);
    if (index == 0 && call->builtin->name[0] == '.')
        ovid_error(ev, "`%s` is a method of %s, but this is %s: %s", call->builtin->name,
                   type_wanted(parameter->type), ovid_type_name(*value), ovid_show(ev, *value));
    else
        ovid_error(ev, "`%s` takes %s as `%s`, not %s: %s", call->builtin->name,
                   type_wanted(parameter->type), parameter->name, ovid_type_name(*value),
                   ovid_show(ev, *value));
    if (parameter->type == 'i' && value->type == OVID_FLOAT)
        ovid_advise(ev, "convert it with `int` or `round`, or divide with `//`");
    ev->fault.place = call->kids[index]->place;
    return false;
}

struct ovid_value ovid_evaluate_builtin(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_value args[OVID_MAX_PARAMETERS];

    for (uint32_t i = 0; i < node->count; i++) {
        const struct ovid_node *kid = node->kids[i];
        args[i] = kid->accepts ? ovid_evaluate(ev, kid) : ovid_unset();
        if (OVID_UNLIKELY(!(kid->accepts >> args[i].type & 1)) && kid->accepts &&
            !ovid_builtin_convert(ev, node, i, &args[i]))
            return ovid_placed(ev, node, ovid_unset());
    }
    return ovid_placed(ev, node, node->builtin->call(ev, args, node));
}

struct ovid_value ovid_pass_on(struct ovid_evaluator *ev, const struct ovid_node *call,
                               const struct ovid_error *err)
{
    ovid_error(ev, "`%s`: %s", call->builtin->name, err->message);
    return err->hint[0] ? ovid_advise(ev, "%s", err->hint) : ovid_unset();
}

bool ovid_all_numbers(struct ovid_evaluator *ev, const struct ovid_node *call,
                      struct ovid_value list, bool whole)
{
    for (uint32_t i = 0; i < list.size; i++) {
        if (!(whole ? ovid_is_integer(list.items[i]) : ovid_is_number(list.items[i]))) {
            ovid_error(ev, "`%s` takes %s, not %s", call->builtin->name, whole ? "ints" : "numbers",
                       ovid_show(ev, list.items[i]));
            return false;
        }
    }
    return true;
}
