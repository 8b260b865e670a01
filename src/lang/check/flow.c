#include "lang/check/flow.h"

#include <stdlib.h>

enum { MOST_WARNINGS = 50 };

/* Beside the runs in which an input is changed: its drawn value is not used at all. */
enum { REPLACED = OVID_OF_ANY + 1 };

struct checker {
    struct ovid_spec *spec;
    struct ovid_error *err;
    struct ovid_reach reach;
    bool *tolerant_locals; /* by slot: the relation's functions that take a tolerance */
};

/* Finding a place's line takes a pass over its file, so warnings must not be countless. */
static bool may_warn(const struct checker *checker)
{
    return checker->spec->warning_count < MOST_WARNINGS;
}

static void warn(struct checker *checker)
{
    struct ovid_spec *spec = checker->spec;
    struct ovid_buffer text = {0};

    ovid_error_write(checker->err, "warning: ", &text);
    OVID_APPEND(&spec->arena, spec->warnings, spec->warning_count,
                ovid_arena_copy(&spec->arena, text.data, text.size));
    ovid_buffer_free(&text);
}

static bool refuse(struct checker *checker, struct ovid_place place, const char *subject,
                   const char *what, const char *hint)
{
    ovid_fail_at(checker->err, place, "%s %s", subject, what);
    return ovid_hint(checker->err, "%s", hint);
}

static bool check_input_order(struct checker *checker, const struct ovid_definition *input)
{
    const struct ovid_spec *spec = checker->spec;

    for (uint32_t slot = input->slot; slot < spec->input_end; slot++) {
        if (checker->reach.reads[slot]) {
            ovid_fail_at(checker->err, input->place, "`%s` uses `%s`, which is not drawn yet",
                         input->name, spec->names[slot].name);
            return ovid_hint(checker->err, "an input can use only the inputs above it");
        }
    }
    return true;
}

static bool check_definition(struct checker *checker, struct ovid_definition *definition)
{
    struct ovid_reach *reach = &checker->reach;
    enum ovid_role role = definition->role;
    struct ovid_place place = definition->place;
    const char *name = role == OVID_DOMAIN
                           ? "a top-level `assume`"
                           : ovid_arena_printf(&checker->spec->arena, "`%s`", definition->name);

    ovid_reach_clear(reach);
    ovid_reach_node(reach, definition->node);
    definition->effects = (uint8_t)reach->effects;
    definition->recursive =
        (role == OVID_LET || role == OVID_LET_FUNCTION) && reach->reads[definition->slot];
    if (role == OVID_LET_FUNCTION)
        return true;
    if (reach->effects & OVID_READS_FOLLOW_UP)
        return refuse(checker, place, name, "belongs to one run, so it cannot use a primed name",
                      "compare runs inside a relation");
    if (reach->effects & OVID_MAKES_RUNS)
        return refuse(checker, place, name, "belongs to one run, so it cannot call `run`",
                      "make further runs inside a relation");
    if ((reach->effects & OVID_DRAWS) && role != OVID_INPUT)
        return refuse(checker, place, name, "cannot draw",
                      role == OVID_LET ? "make it an `input`, a function such as `let f() = ...`, "
                                         "or a `let` inside a relation"
                                       : "draw the value in an `input`, and use that");
    if (role == OVID_LET)
        return !definition->recursive ||
               refuse(checker, place, name, "depends on itself", "only a function can recurse");
    if (ovid_reach_outputs(reach))
        return refuse(
            checker, place, name, "is needed to make a run, so it cannot use the run's output",
            role == OVID_DOMAIN ? "move it into a relation"
            : role == OVID_KEY  ? "`output` makes `out` from `stdout`, `stderr` and `status`"
                                : "only a relation can build inputs from outputs");
    return role != OVID_INPUT || check_input_order(checker, definition);
}

static bool check_definitions(struct checker *checker, struct ovid_definition *definitions,
                              uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (definitions[i].node && !check_definition(checker, &definitions[i]))
            return false;
    return true;
}

/* Whether a tolerance could reach a comparison in `node`. It enters functions, but a `let` that is
 * a plain value has the default one, whoever reads it. */
static bool takes_tolerance(const struct checker *checker, const struct ovid_node *node)
{
    const struct ovid_definition *named =
        node->kind == OVID_RUN_VALUE ? &checker->spec->names[node->slot] : NULL;
    const struct ovid_definition *function =
        node->kind == OVID_CALL_FUNCTION                           ? node->definition
        : named && named->node && named->node->kind == OVID_LAMBDA ? named
                                                                   : NULL;
    bool takes = (function && (function->effects & OVID_TOLERATES)) ||
                 (node->kind == OVID_LOCAL && checker->tolerant_locals[node->slot]);

    for (uint32_t i = 0; i < node->count && !takes; i++)
        takes = (node->kind == OVID_COMPARE && i && ovid_is_tolerant(node->kids[i]->comparison)) ||
                takes_tolerance(checker, node->kids[i]);
    return takes;
}

static bool check_expect(struct checker *checker, struct ovid_relation *relation,
                         struct ovid_statement *statement)
{
    const struct ovid_node *node = statement->node;

    if (node->kind == OVID_COMPREHENSION || node->kind == OVID_MAKE_LIST ||
        node->kind == OVID_LAMBDA || node->kind == OVID_RUN_RECORD)
        return refuse(checker, node->place, "this",
                      "is not a condition, and would nearly always count as true",
                      "for a list of conditions, write all(...) or any(...)");
    if (statement->within && !takes_tolerance(checker, node))
        return refuse(checker, statement->within->place, "`within`",
                      "has no tolerant comparison to serve",
                      "compare with `~=`, `<~` or `>~`, here or in a function that this calls");
    if (statement->quantifier != OVID_ALWAYS)
        statement->tally = relation->tally_count++;
    if (relation->tally_count > OVID_MAX_TALLIED)
        return refuse(checker, statement->place, "this relation",
                      "has too many `expect sometimes` and `expect rate` lines", "split it");
    relation->has_expect = true;
    return true;
}

struct flow {
    const struct ovid_statement *started[OVID_OF_FOLLOW_UP + 1]; /* the first to need each output */
    unsigned outputs;
    uint8_t *changed;                   /* by slot: in which runs */
    uint32_t last_source_set, last_set; /* how many statements come before the run is settled */
};

static bool check_set(struct checker *checker, struct flow *flow, struct ovid_statement *statement,
                      uint32_t index)
{
    const struct ovid_node *target = statement->target;
    unsigned whose = target->primed ? OVID_OF_FOLLOW_UP : OVID_OF_PRESENT;
    const struct ovid_statement *started =
        flow->started[whose] ? flow->started[whose] : flow->started[OVID_OF_FOLLOW_UP];

    if (started) {
        ovid_fail_at(
            checker->err, target->place,
            "`%s` cannot be set here: the run starts on line %u, where its output is first needed",
            target->name, ovid_place_line(started->place));
        return ovid_hint(
            checker->err,
            target->primed
                ? "set all its inputs before that, or make a further run with run(%s = ...)"
                : "to build an input from an output, set the follow-up's: %s' = ...",
            target->name);
    }
    statement->sets_both = !target->primed && !(flow->changed[target->slot] & OVID_OF_FOLLOW_UP);
    flow->changed[target->slot] |=
        (uint8_t)(whose | (target->primed || target->count ? 0 : REPLACED));
    flow->last_set = index + 1;
    if (!target->primed)
        flow->last_source_set = index + 1;
    return true;
}

static bool check_statement(struct checker *checker, struct ovid_relation *relation,
                            struct flow *flow, uint32_t index)
{
    struct ovid_statement *statement = &relation->statements[index];
    struct ovid_reach *reach = &checker->reach;

    ovid_reach_clear(reach);
    ovid_reach_node(reach, statement->node);
    ovid_reach_node(reach, statement->within);
    ovid_reach_node(reach, statement->target);
    flow->outputs |= ovid_reach_outputs(reach);
    for (unsigned whose = OVID_OF_PRESENT; whose <= OVID_OF_FOLLOW_UP; whose++)
        if (!flow->started[whose] && (flow->outputs & whose))
            flow->started[whose] = statement;
    if ((reach->effects & OVID_READS_FOLLOW_UP) && !relation->has_follow_up)
        return refuse(checker, statement->place, "this",
                      "reads the follow-up, but the relation sets no input of it",
                      "set one first, as in x' = -x; to repeat a run unchanged, use run()");
    if (statement->action == OVID_DO_LET && statement->node->kind == OVID_LAMBDA)
        checker->tolerant_locals[statement->target->slot] =
            takes_tolerance(checker, statement->node);
    if (statement->action == OVID_DO_SET)
        return check_set(checker, flow, statement, index);
    return statement->action != OVID_DO_EXPECT || check_expect(checker, relation, statement);
}

static void mark_locals(const struct ovid_node *node, bool building, bool *needed)
{
    if (node->kind == OVID_LOCAL && building)
        needed[node->slot] = true;
    building |= node->kind == OVID_NEW_RUN ||
                (node->kind == OVID_CALL_FUNCTION && (node->definition->effects & OVID_MAKES_RUNS));
    for (uint32_t i = 0; i < node->count; i++)
        mark_locals(node->kids[i], building, needed);
}

static bool binds_needed(const struct ovid_node *pattern, const bool *needed)
{
    bool found = pattern->kind == OVID_LOCAL && needed[pattern->slot];

    for (uint32_t i = 0; i < pattern->count; i++)
        found |= binds_needed(pattern->kids[i], needed);
    return found;
}

/* Backwards, as a `let` builds inputs only if something later puts it into one. */
static void find_input_builders(struct ovid_relation *relation)
{
    bool *needed = ovid_alloc(relation->frame_size + 1);

    for (uint32_t i = relation->statement_count; i-- > 0;) {
        struct ovid_statement *statement = &relation->statements[i];
        statement->builds_inputs |=
            statement->action == OVID_DO_SET ||
            (statement->action == OVID_DO_LET && binds_needed(statement->target, needed));
        mark_locals(statement->node, statement->builds_inputs, needed);
    }
    free(needed);
}

static void insert_settling(struct ovid_spec *spec, struct ovid_relation *relation,
                            const struct flow *flow)
{
    struct ovid_statement *written = relation->statements;
    uint32_t count = relation->statement_count;

    relation->statement_count = 0;
    for (uint32_t i = 0; i <= count; i++) {
        if (i == flow->last_source_set && spec->domain_count)
            OVID_APPEND(&spec->arena, relation->statements, relation->statement_count,
                        ((struct ovid_statement){.action = OVID_SETTLE_SOURCE}));
        if (i == flow->last_set && relation->has_follow_up)
            OVID_APPEND(&spec->arena, relation->statements, relation->statement_count,
                        ((struct ovid_statement){.action = OVID_SETTLE_FOLLOW_UP}));
        if (i < count)
            OVID_APPEND(&spec->arena, relation->statements, relation->statement_count, written[i]);
    }
}

static void mark_run_arguments(const struct ovid_node *node, uint8_t *changed)
{
    for (uint32_t i = 0; i < node->count; i++) {
        if (node->kind == OVID_NEW_RUN)
            changed[node->kids[i]->target] |= OVID_OF_OTHER;
        mark_run_arguments(node->kids[i], changed);
    }
}

static void warn_of_stale_inputs(struct checker *checker, const struct ovid_relation *relation,
                                 uint8_t *changed)
{
    const struct ovid_spec *spec = checker->spec;

    for (uint32_t i = 0; i < relation->statement_count; i++)
        mark_run_arguments(relation->statements[i].node, changed);
    for (uint32_t slot = OVID_FIRST_INPUT; slot < spec->input_end; slot++) {
        const struct ovid_definition *input = &spec->names[slot];
        if (!may_warn(checker) || input->optional || (changed[slot] & REPLACED) ||
            !(input->effects & OVID_READS_RUN))
            continue;
        ovid_reach_clear(&checker->reach);
        ovid_reach_node(&checker->reach, input->node);
        for (uint32_t used = OVID_FIRST_INPUT; used < slot; used++) {
            if (checker->reach.reads[used] && (changed[used] & ~changed[slot] & OVID_OF_ANY)) {
                ovid_fail_at(checker->err, input->place,
                             "`%s` is computed from `%s`, and keeps its value when relation `%s` "
                             "changes that",
                             input->name, spec->names[used].name, relation->name);
                ovid_hint(checker->err,
                          "if it should follow, make it a `let`, or set it in the relation too");
                warn(checker);
                break;
            }
        }
    }
}

static bool check_relation(struct checker *checker, struct ovid_relation *relation)
{
    struct flow flow = {.changed = ovid_alloc(checker->spec->input_end)};
    bool sound = true;

    checker->tolerant_locals = OVID_NEW(&checker->spec->arena, bool, relation->frame_size + 1);
    for (uint32_t i = 0; i < relation->statement_count; i++)
        relation->has_follow_up |=
            relation->statements[i].action == OVID_DO_SET && relation->statements[i].target->primed;
    for (uint32_t i = 0; sound && i < relation->statement_count; i++) {
        sound = check_statement(checker, relation, &flow, i);
        relation->statements[i].builds_inputs =
            relation->statements[i].action == OVID_DO_ASSUME && !flow.outputs;
    }
    if (sound && may_warn(checker) &&
        (!relation->has_expect || !flow.outputs ||
         (relation->has_follow_up && !flow.started[OVID_OF_FOLLOW_UP]))) {
        ovid_fail_at(checker->err, relation->place, "relation `%s` %s", relation->name,
                     !relation->has_expect ? "expects nothing"
                     : !flow.outputs       ? "reads no output, so it never runs the subject"
                                           : "sets a follow-up but never reads its output, `out'`");
        warn(checker);
    }
    if (sound) {
        warn_of_stale_inputs(checker, relation, flow.changed);
        find_input_builders(relation);
        insert_settling(checker->spec, relation, &flow);
    }
    free(flow.changed);
    return sound;
}

bool ovid_check_flow(struct ovid_spec *spec, struct ovid_error *err)
{
    struct checker checker = {.spec = spec, .err = err};

    ovid_reach_init(&checker.reach, spec);
    bool sound = check_definitions(&checker, spec->names, spec->name_count) &&
                 check_definitions(&checker, spec->domain, spec->domain_count) &&
                 check_definitions(&checker, spec->keys, spec->key_count);
    for (uint32_t i = 0; sound && i < spec->relation_count; i++)
        sound = check_relation(&checker, &spec->relations[i]);
    ovid_reach_free(&checker.reach);
    return sound;
}

static bool check_change(const struct ovid_reach *subject, uint32_t slot, struct ovid_place place,
                         struct ovid_error *err)
{
    if (subject->reads[slot])
        return true;
    ovid_fail_at(err, place, "changing `%s` changes nothing: the subject never sees it",
                 subject->spec->names[slot].name);
    return ovid_hint(err, "use it in the subject, or in a `let` that the subject uses; inputs that "
                          "were computed from it are not computed again");
}

static bool check_run_arguments(const struct ovid_reach *subject, const struct ovid_node *node,
                                struct ovid_error *err)
{
    for (uint32_t i = 0; node && i < node->count; i++) {
        const struct ovid_node *kid = node->kids[i];
        if ((node->kind == OVID_NEW_RUN && !check_change(subject, kid->target, kid->place, err)) ||
            !check_run_arguments(subject, kid, err))
            return false;
    }
    return true;
}

bool ovid_check_changes(const struct ovid_spec *spec, const struct ovid_reach *subject,
                        struct ovid_error *err)
{
    for (uint32_t slot = spec->let_end; slot < spec->name_count; slot++)
        if (!check_run_arguments(subject, spec->names[slot].node, err))
            return false;
    for (uint32_t i = 0; i < spec->relation_count; i++) {
        for (uint32_t j = 0; j < spec->relations[i].statement_count; j++) {
            const struct ovid_statement *statement = &spec->relations[i].statements[j];
            if (statement->action == OVID_DO_SET &&
                !check_change(subject, statement->target->slot, statement->target->place, err))
                return false;
            if (!check_run_arguments(subject, statement->node, err))
                return false;
        }
    }
    return true;
}
