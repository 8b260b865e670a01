#include "lang/check/compile.h"

#include <stdlib.h>

#include "lang/check/reach.h"
#include "lang/draws/draws.h"
#include "lang/nodes.h"

struct compiler {
    struct ovid_spec *spec;
    struct ovid_error *err;
    struct ovid_evaluator ev;
    unsigned unfoldable; /* effects that keep a node from being constant */
};

static unsigned own_effects(const struct ovid_spec *spec, const struct ovid_node *node)
{
    unsigned primed = node->primed ? OVID_READS_FOLLOW_UP : 0;

    switch (node->kind) {
    case OVID_RUN_VALUE:
        return primed |
               (node->slot < spec->input_end ? OVID_READS_RUN : spec->names[node->slot].effects);
    case OVID_CALL_BUILTIN: return node->builtin->effects;
    case OVID_CALL_FUNCTION: return primed | node->definition->effects;
    case OVID_FRESH: return OVID_DRAWS | OVID_READS_RUN;
    case OVID_NEW_RUN:
    case OVID_RUN_FIELD:
    case OVID_RUN_RECORD: return OVID_MAKES_RUNS;
    default: return 0;
    }
}

static void find_effects(const struct ovid_spec *spec, struct ovid_node *node)
{
    node->effects = (uint8_t)own_effects(spec, node);
    for (uint32_t i = 0; i < node->count; i++) {
        find_effects(spec, node->kids[i]);
        node->effects |= node->kids[i]->effects;
        if (node->kind == OVID_COMPARE && i && ovid_is_tolerant(node->kids[i]->comparison))
            node->effects |= OVID_TOLERATES;
    }
}

static void prepare(const struct ovid_spec *spec, struct ovid_node *node)
{
    if (node) {
        find_effects(spec, node);
        ovid_link(node);
    }
}

/* Whether a kid is evaluated whenever its parent is. */
static bool is_certain(const struct ovid_node *node, uint32_t index)
{
    switch (node->kind) {
    case OVID_AND:
    case OVID_OR:
    case OVID_IF:
    case OVID_COMPREHENSION: return index == 0;
    case OVID_COMPARE: return index < 2;
    default: return true;
    }
}

/* Converts a constant argument now, which also finds one of the wrong type. */
static bool convert_argument(struct compiler *compiler, struct ovid_node *call, uint32_t index)
{
    struct ovid_node *kid = call->kids[index];
    struct ovid_value value = kid->value;

    if (call->kind != OVID_CALL_BUILTIN || kid->kind != OVID_CONSTANT || !kid->accepts ||
        (kid->accepts >> value.type & 1))
        return true;
    if (!ovid_builtin_convert(&compiler->ev, call, index, &value))
        return false;
    kid->value = value;
    kid->accepts |= (uint16_t)(1 << value.type);
    return true;
}

static bool is_foldable(const struct compiler *compiler, const struct ovid_node *node)
{
    return node->evaluate && !node->open && !(node->effects & compiler->unfoldable) &&
           node->kind != OVID_SPREAD && node->kind != OVID_LAMBDA;
}

static bool fold(struct compiler *compiler, struct ovid_node *node, bool certain);

static bool fold_kids(struct compiler *compiler, struct ovid_node *node, bool certain)
{
    for (uint32_t i = 0; i < node->count; i++) {
        struct ovid_node *kid = node->kids[i];
        bool pattern = node->kind == OVID_FOR && i == 0,
             branches = node->kind == OVID_CALL_BUILTIN && node->builtin->call == ovid_draw_one_of;
        bool kid_certain = certain && is_certain(node, i);
        if (!pattern &&
            !(branches ? fold_kids(compiler, kid, kid_certain) : fold(compiler, kid, kid_certain)))
            return false;
        if (!convert_argument(compiler, node, i) && kid_certain)
            return ovid_fault_to_error(&compiler->ev.fault, compiler->err);
    }
    return true;
}

/* A draw with constant arguments fails always or never, so one try finds an empty range. */
static bool try_draw(struct compiler *compiler, const struct ovid_node *node)
{
    struct ovid_evaluator *ev = &compiler->ev;

    if (node->kind != OVID_CALL_BUILTIN || !(node->builtin->effects & OVID_DRAWS))
        return true;
    bool list = node->builtin->call == ovid_draw_list;
    for (uint32_t i = list; i < node->count; i++)
        if (node->kids[i]->kind != OVID_CONSTANT)
            return true;
    bool drawn =
        list ? ovid_choose_list_length(
                   ev, (struct ovid_value[]){node->kids[1]->value, node->kids[2]->value}, node) >= 0
             : ovid_is_set(ovid_evaluate(ev, node));
    if (drawn || ev->fault.kind != OVID_ERROR)
        return true;
    ovid_placed(ev, node, ovid_unset());
    return ovid_fault_to_error(&ev->fault, compiler->err);
}

static bool fold(struct compiler *compiler, struct ovid_node *node, bool certain)
{
    if (!node)
        return true;
    if (!is_foldable(compiler, node))
        return fold_kids(compiler, node, certain) && (!certain || try_draw(compiler, node));

    struct ovid_value value = ovid_evaluate(&compiler->ev, node);
    if (ovid_is_set(value)) {
        node->kind = OVID_CONSTANT;
        node->value = value;
        node->count = 0;
        return true;
    }
    compiler->ev.scratch.size = 0;
    return !certain || ovid_fault_to_error(&compiler->ev.fault, compiler->err);
}

/* A test over seeds needs both sides of each comparison, even of a constant one. */
static bool fold_sides(struct compiler *compiler, struct ovid_node *node)
{
    if (node->kind == OVID_COMPARE)
        return fold_kids(compiler, node, true);
    return fold_sides(compiler, node->kids[0]) && fold_sides(compiler, node->kids[1]);
}

static bool compile_relation(struct compiler *compiler, const struct ovid_relation *relation)
{
    for (uint32_t i = 0; i < relation->statement_count; i++) {
        struct ovid_statement *statement = &relation->statements[i];
        struct ovid_node *list =
            statement->action == OVID_DO_SET ? statement->target : statement->within;
        prepare(compiler->spec, statement->node);
        prepare(compiler->spec, list);
        bool sound = statement->summary == OVID_EACH_RUN ? fold(compiler, statement->node, true)
                                                         : fold_sides(compiler, statement->node);
        if (!sound || (list && !fold_kids(compiler, list, true)))
            return false;
    }
    return true;
}

static bool fold_definitions(struct compiler *compiler, struct ovid_definition *definitions,
                             uint32_t count, const struct ovid_reach *output)
{
    for (uint32_t i = 0; i < count; i++) {
        struct ovid_definition *definition = &definitions[i];
        bool after_run = definition->role == OVID_KEY
                             ? strcmp(definition->name, "output") == 0
                             : definition->role == OVID_LET_FUNCTION && output->reads[i];
        /* What `output` reads, the run may just have written. */
        compiler->unfoldable = after_run ? ~0U : ~(unsigned)OVID_READS_FILES;
        if (!fold(compiler, definition->node, true))
            return false;
    }
    compiler->unfoldable = ~(unsigned)OVID_READS_FILES;
    return true;
}

enum { ENDLESS = 1 << 20 };

/* The fewest nested recursive calls in which a node can be evaluated. */
static uint32_t least_depth(struct ovid_node *node, const uint32_t *depths)
{
    ovid_builtin_function *builtin = node->kind == OVID_CALL_BUILTIN ? node->builtin->call : NULL;
    uint32_t depth = node->kind == OVID_CALL_FUNCTION && node->definition->recursive
                         ? 1 + depths[node->definition->slot]
                         : 0;
    struct ovid_node *parent = builtin == ovid_draw_one_of ? node->kids[0] : node;
    uint32_t *kids = ovid_alloc((parent->count + 1) * sizeof *kids), least = ENDLESS;

    for (uint32_t i = 0; i < parent->count; i++) {
        kids[i] = least_depth(parent->kids[i], depths);
        least = OVID_MIN(least, kids[i]);
        depth = OVID_MAX(depth, kids[i]);
    }
    node->recurses = depth > 0 && (builtin == ovid_draw_one_of || builtin == ovid_draw_list);
    for (uint32_t i = 0; builtin == ovid_draw_one_of && i < parent->count; i++)
        parent->kids[i]->winds_down = kids[i] == least;
    if (builtin == ovid_draw_one_of)
        depth = least;
    else if (node->kind == OVID_IF)
        depth = OVID_MIN(kids[1], kids[2]);
    else if (builtin == ovid_draw_list && node->kids[1]->kind == OVID_CONSTANT &&
             node->kids[1]->value.u == 0)
        depth = 0;
    free(kids);
    return OVID_MIN(depth, ENDLESS);
}

static void plan_grammars(struct ovid_spec *spec)
{
    uint32_t *depths = ovid_alloc(spec->name_count * sizeof *depths);

    for (uint32_t slot = spec->let_end; slot < spec->name_count; slot++)
        depths[slot] = ENDLESS;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t slot = spec->let_end; slot < spec->name_count; slot++) {
            uint32_t depth =
                spec->names[slot].recursive ? least_depth(spec->names[slot].node, depths) : 0;
            changed |= depth < depths[slot];
            depths[slot] = OVID_MIN(depth, depths[slot]);
        }
    }
    free(depths);
}

bool ovid_compile(struct ovid_spec *spec, struct ovid_error *err)
{
    struct compiler compiler = {.spec = spec, .err = err};
    const struct ovid_definition *output_key = ovid_spec_key(spec, "output");
    struct ovid_reach output;

    for (uint32_t i = 0; i < spec->name_count; i++)
        prepare(spec, spec->names[i].node);
    for (uint32_t i = 0; i < spec->domain_count; i++)
        prepare(spec, spec->domain[i].node);
    for (uint32_t i = 0; i < spec->key_count; i++)
        prepare(spec, spec->keys[i].node);
    ovid_reach_init(&output, spec);
    ovid_reach_node(&output, output_key ? output_key->node : NULL);
    ovid_evaluator_init(&compiler.ev, spec, NULL);
    compiler.ev.frame = ovid_alloc((OVID_MAX_NAMES + 1) * sizeof(struct ovid_value));

    bool sound = fold_definitions(&compiler, spec->names, spec->name_count, &output) &&
                 fold_definitions(&compiler, spec->domain, spec->domain_count, &output) &&
                 fold_definitions(&compiler, spec->keys, spec->key_count, &output);
    for (uint32_t i = 0; sound && i < spec->relation_count; i++)
        sound = compile_relation(&compiler, &spec->relations[i]);
    plan_grammars(spec);

    spec->constants = compiler.ev.arena;
    compiler.ev.arena = (struct ovid_arena){0};
    free(compiler.ev.frame);
    ovid_evaluator_free(&compiler.ev);
    ovid_reach_free(&output);
    return sound;
}
