/* node.h: expressions as trees. The parser builds them, and later passes rewrite them in place
 * until each node knows the function that evaluates it. */
#ifndef OVID_LANG_SYNTAX_NODE_H
#define OVID_LANG_SYNTAX_NODE_H

#include "base/error.h"
#include "value/value.h"

enum ovid_kind {
    OVID_CONSTANT,      /* value */
    OVID_NAME,          /* name, primed; gone once resolved */
    OVID_LOCAL,         /* slot of the frame */
    OVID_RUN_VALUE,     /* slot of the present run, or of the follow-up if primed */
    OVID_MAKE_LIST,     /* items, which may be spreads */
    OVID_MAKE_DICT,     /* pairs and spreads */
    OVID_PAIR,          /* key, value */
    OVID_SPREAD,        /* the operand of `*` or `**` */
    OVID_UNARY,         /* op: operand */
    OVID_BINARY,        /* op: left, right */
    OVID_COMPARE,       /* operands; each after the first holds its `comparison` */
    OVID_AND,           /* left, right */
    OVID_OR,            /* left, right */
    OVID_NOT,           /* operand */
    OVID_IF,            /* condition, then, else */
    OVID_INDEX,         /* container, key; `name` if written with a dot */
    OVID_SLICE,         /* container, start, stop, step */
    OVID_CALL,          /* callee, arguments */
    OVID_CALL_BUILTIN,  /* builtin: an argument for each parameter */
    OVID_CALL_FUNCTION, /* definition, primed: an argument for each parameter */
    OVID_LAMBDA,        /* parameters, body; its slots run from `slot` to `slot_end` */
    OVID_COMPREHENSION, /* `for` clauses and conditions, then the element or pair */
    OVID_FOR,           /* pattern, iterable */
    OVID_JOIN,          /* the pieces of an f-string */
    OVID_FORMAT,        /* value, format; op is the letter after `!` */
    OVID_NEW_RUN,       /* arguments, each with the input's slot in `target`; gives a handle */
    OVID_RUN_FIELD,     /* slot: handle */
    OVID_RUN_RECORD,    /* handle */
    OVID_FRESH,         /* definition, primed */
};

/* In the order of OVID_OPERATOR_SYMBOLS. */
enum ovid_operator {
    OVID_ADD,
    OVID_SUBTRACT,
    OVID_MULTIPLY,
    OVID_DIVIDE,
    OVID_FLOOR_DIVIDE,
    OVID_MODULO,
    OVID_POWER,
    OVID_SHIFT_LEFT,
    OVID_SHIFT_RIGHT,
    OVID_BIT_AND,
    OVID_BIT_OR,
    OVID_BIT_XOR,
    OVID_INVERT,
};
#define OVID_OPERATOR_SYMBOLS                                                                      \
    {                                                                                              \
        "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "~"                        \
    }

/* In the order of OVID_COMPARISON_SYMBOLS. */
enum ovid_comparison {
    OVID_EQ,
    OVID_NE,
    OVID_LT,
    OVID_LE,
    OVID_GT,
    OVID_GE,
    OVID_NEAR,
    OVID_NEAR_LE,
    OVID_NEAR_GE,
    OVID_IN,
    OVID_NOT_IN,
    OVID_IS,
    OVID_IS_NOT,
};
#define OVID_COMPARISON_SYMBOLS                                                                    \
    {                                                                                              \
        "==", "!=", "<", "<=", ">", ">=", "~=", "<~", ">~", "in", "not in", "is", "is not"         \
    }

static inline bool ovid_is_tolerant(enum ovid_comparison comparison)
{
    return comparison >= OVID_NEAR && comparison <= OVID_NEAR_GE;
}

/* What evaluating an expression may do besides giving a value. */
enum ovid_effect {
    OVID_DRAWS = 1,
    OVID_READS_RUN = 2, /* something that differs between runs */
    OVID_READS_FOLLOW_UP = 4,
    OVID_MAKES_RUNS = 8,
    OVID_TOLERATES = 16,
    OVID_READS_FILES = 32,
};

struct ovid_evaluator;
struct ovid_node;

/* Gives an unset value, and leaves a fault in the evaluator, when it fails. */
typedef struct ovid_value ovid_evaluation(struct ovid_evaluator *ev, const struct ovid_node *node);

struct ovid_node {
    ovid_evaluation *evaluate;
    struct ovid_node **kids;
    uint32_t count;
    uint32_t slot, slot_end;
    uint8_t kind, op, effects;
    bool primed;
    struct ovid_value value;
    const struct ovid_builtin *builtin;
    const struct ovid_definition *definition;

    /* What the node is to its parent. */
    uint16_t accepts; /* a bit for each type that needs no conversion */
    bool optional, takes_function;
    uint8_t comparison;
    bool winds_down; /* a branch of a grammar that ends the recursion soonest */
    uint32_t target;
    const char *keyword; /* of an argument; or of a key that is being set, if written with a dot */

    bool recurses; /* a draw that can lead back to itself */
    bool open;     /* reads locals that are bound outside it */
    uint16_t height;
    const char *name;
    struct ovid_place place;
};

static inline struct ovid_node *ovid_last_kid(const struct ovid_node *node)
{
    return node->kids[node->count - 1];
}

/* The node as it was typed. */
static inline struct ovid_value ovid_place_text(struct ovid_place place)
{
    return ovid_text(place.source->text + place.start, place.end - place.start);
}

struct ovid_node *ovid_node_new(struct ovid_arena *arena, enum ovid_kind kind,
                                struct ovid_place place);
struct ovid_node *ovid_node_constant(struct ovid_arena *arena, struct ovid_value value,
                                     struct ovid_place place);
void ovid_node_add(struct ovid_arena *arena, struct ovid_node *node, struct ovid_node *kid);

/* Turns `node` into a node of `kind` whose only kid is what it was. */
void ovid_node_wrap(struct ovid_arena *arena, struct ovid_node *node, enum ovid_kind kind);

#endif
