/* spec.h: a spec, read, checked and compiled. It never changes once loaded. */
#ifndef OVID_LANG_SPEC_H
#define OVID_LANG_SPEC_H

#include "lang/syntax/node.h"

enum {
    OVID_MAX_SPEC_SIZE = 16 << 20,
    OVID_MAX_NAMES = 4096, /* at the top level, and in one relation or function */
    OVID_MAX_NESTING = 100,
    OVID_MAX_HEIGHT = 1000, /* operators in a row */
    OVID_MAX_TALLIED = 32,  /* `expect sometimes` and `expect rate` lines in a relation */
};

/* The slots that every run has. Inputs follow, then `let`s. */
enum { OVID_OUT, OVID_CPU_TIME, OVID_WALL_TIME, OVID_PEAK_MEMORY, OVID_SEED, OVID_FIRST_INPUT };
#define OVID_RESERVED_NAMES                                                                        \
    {                                                                                              \
        "out", "cpu_time", "wall_time", "peak_memory", "seed"                                      \
    }

/* The first locals of a subject's keys. Only `output` sees those after `scratch`. */
enum { OVID_SCRATCH, OVID_STDOUT, OVID_STDERR, OVID_STATUS, OVID_BODY, OVID_KEY_LOCALS };
#define OVID_KEY_LOCAL_NAMES                                                                       \
    {                                                                                              \
        "scratch", "stdout", "stderr", "status", "body"                                            \
    }

enum ovid_role { OVID_RESERVED, OVID_INPUT, OVID_LET, OVID_LET_FUNCTION, OVID_DOMAIN, OVID_KEY };

/* Anything at the top level that has an expression: a name, an `assume` or a subject's key. */
struct ovid_definition {
    enum ovid_role role;
    const char *name;
    struct ovid_place place;
    struct ovid_node *node; /* NULL for a bare input */
    uint32_t frame_size;
    uint32_t slot;
    struct ovid_node *parameters; /* a function's, as a list of names */
    bool optional, recursive;
    uint8_t effects;
    uint8_t key_locals; /* a bit for each that a key reads */
};

enum ovid_action {
    OVID_DO_LET,
    OVID_DO_SET,
    OVID_DO_ASSUME,
    OVID_DO_EXPECT,
    /* Added by the checker, where a run's inputs can change no more. */
    OVID_SETTLE_SOURCE,
    OVID_SETTLE_FOLLOW_UP,
};

enum ovid_quantifier { OVID_ALWAYS, OVID_SOMETIMES, OVID_RATE };
/* What an `expect` compares: one group's runs, or their means or distributions over seeds. The
 * condition of the last two is OVID_COMPARE nodes joined by OVID_AND. */
enum ovid_summary { OVID_EACH_RUN, OVID_MEAN, OVID_DISTRIBUTION, OVID_MOST_REPEATS };
enum ovid_unit { OVID_ABSOLUTE, OVID_PERCENT, OVID_ULP, OVID_UNITS };

struct ovid_statement {
    enum ovid_action action;
    struct ovid_node *target; /* a pattern, or an input with indexes after it */
    struct ovid_node *node;
    struct ovid_node *within; /* a list of tolerances with each one's unit in `target`, or NULL */
    enum ovid_quantifier quantifier;
    enum ovid_summary summary;
    double rate;        /* of `expect rate`: a share above 0 and below 1 */
    uint32_t tally;     /* its number among the relation's expects that are not `always` */
    bool builds_inputs; /* so an overflow discards the group */
    bool sets_both;     /* the follow-up takes the source's new value */
    struct ovid_place place;
};

struct ovid_local {
    const char *name;
    uint32_t slot;
    bool is_run, is_function;
    const struct ovid_node *node; /* what a `let` of this one name gives it, or NULL */
};

struct ovid_relation {
    const char *name;
    struct ovid_place place;
    uint64_t hash; /* of the name: it keys the relation's stream of choices */
    struct ovid_statement *statements;
    struct ovid_local *locals;
    uint32_t statement_count, local_count, frame_size, tally_count;
    bool has_follow_up, has_expect;
};

struct ovid_spec {
    struct ovid_arena arena, constants;
    const struct ovid_source *source;
    struct ovid_album *album;

    /* By slot: the reserved names, inputs, `let`s and functions. */
    struct ovid_definition *names;
    uint32_t input_end, let_end, name_count;
    struct ovid_dict *slots;          /* from name to slot */
    struct ovid_dict *standard_slots; /* the same, as the standard library sees them */

    struct ovid_definition *domain, *keys;
    struct ovid_relation *relations;
    uint32_t domain_count, key_count, relation_count;
    struct ovid_place subject; /* no place if there is none */

    unsigned measures; /* a bit for each measure's slot that the spec reads */
    struct ovid_value *secrets;
    const char **warnings; /* each written out, with its place */
    uint32_t secret_count, warning_count;
};

/* Both return NULL, with `err` filled, for a spec that is not sound. Files that `text` includes or
 * reads are found beside `path`. */
struct ovid_spec *ovid_spec_load(const char *path, struct ovid_error *err);
struct ovid_spec *ovid_spec_from_text(const char *path, const char *text, struct ovid_error *err);
void ovid_spec_free(struct ovid_spec *spec);

/* NULL if there is none. */
const struct ovid_definition *ovid_spec_name(const struct ovid_spec *spec, const char *name);
const struct ovid_definition *ovid_spec_key(const struct ovid_spec *spec, const char *name);

/* Evaluates an expression that stands alone. `label` names it in errors. */
bool ovid_parse_constant(struct ovid_arena *arena, const char *label, const char *text,
                         struct ovid_value *value, struct ovid_error *err);

#endif
