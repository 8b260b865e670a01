/* builtin.h: the built-in functions and methods. */
#ifndef OVID_LANG_BUILTINS_BUILTIN_H
#define OVID_LANG_BUILTINS_BUILTIN_H

#include "base/suggest.h"
#include "lang/evaluator.h"

enum { OVID_MAX_PARAMETERS = 8 };

/* `args` has a value of the right type for each parameter, unset where one was left out. */
typedef struct ovid_value ovid_builtin_function(struct ovid_evaluator *ev,
                                                const struct ovid_value *args,
                                                const struct ovid_node *call);

#define OVID_BUILTIN(name)                                                                         \
    struct ovid_value name(struct ovid_evaluator *ev OVID_UNUSED,                                  \
                           const struct ovid_value *args OVID_UNUSED,                              \
                           const struct ovid_node *call OVID_UNUSED)

/* A method's name starts with a dot, and its first parameter is the value before the dot.
 *
 * The signature lists parameters as `name:type`. Types are `a` any, `n` number, `m` number or
 * array, `i` int, `t` text, `b` text or bytes, `d` dict, `f` function, `s` anything that a `for`
 * takes (passed as a list), `e` the same or an array, and `l` lazy (not evaluated). Then `?` makes
 * it optional, `=` optional and by keyword only, and
 * `*` gathers all remaining arguments into a list. None for an optional parameter that cannot
 * take it counts as left out. */
struct ovid_builtin {
    const char *name, *signature;
    ovid_builtin_function *call;
    union {
        int variant; /* tells apart built-ins that share a function */
        double (*unary)(double);
        double (*binary)(double, double);
    };
    uint8_t effects;
};

struct ovid_parameter {
    char name[16];
    char type, mark;
    uint16_t accepts;
};

/* Each table ends in an entry without a name. */
extern const struct ovid_builtin ovid_list_builtins[], ovid_convert_builtins[],
    ovid_math_builtins[], ovid_integer_builtins[], ovid_statistics_builtins[],
    ovid_series_builtins[], ovid_text_builtins[], ovid_data_builtins[], ovid_array_builtins[],
    ovid_image_builtins[], ovid_draw_builtins[];

const struct ovid_builtin *ovid_builtin_find(const char *name);

/* pi, e, tau, inf and nan; unset for any other name. */
struct ovid_value ovid_builtin_constant(const char *name);

/* Offers the methods if the typed name starts with a dot, else the functions and constants. */
void ovid_suggest_builtins(struct ovid_suggestion *suggestion);

/* Returns how many there are. */
uint32_t ovid_builtin_parameters(const struct ovid_builtin *builtin,
                                 struct ovid_parameter *parameters);

/* As a user would call it: "sorted(xs, key=, reverse=)". */
const char *ovid_builtin_usage(struct ovid_arena *arena, const struct ovid_builtin *builtin);

/* The value of one of the call's arguments, converted to its parameter's type. False with a
 * fault. */
bool ovid_builtin_convert(struct ovid_evaluator *ev, const struct ovid_node *call, uint32_t index,
                          struct ovid_value *value);

ovid_evaluation ovid_evaluate_builtin;

/* Makes the error a fault that names the call. */
struct ovid_value ovid_pass_on(struct ovid_evaluator *ev, const struct ovid_node *call,
                               const struct ovid_error *err);

/* False, with a fault that names the call, unless each item is a number (or else an int). */
bool ovid_all_numbers(struct ovid_evaluator *ev, const struct ovid_node *call,
                      struct ovid_value list, bool whole);

/* The items in order, or NULL with a fault. Stable. `keys` may be NULL. */
struct ovid_value *ovid_sort(struct ovid_evaluator *ev, struct ovid_value list,
                             const struct ovid_value *keys, bool descending);

static inline struct ovid_value ovid_or(struct ovid_value argument, struct ovid_value otherwise)
{
    return ovid_is_set(argument) ? argument : otherwise;
}

#endif
