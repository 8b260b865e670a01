#include "lang/nodes.h"

#include "lang/access.h"
#include "lang/builtins/builtin.h"
#include "lang/bulk.h"
#include "lang/draws/draws.h"
#include "lang/format.h"
#include "lang/judge.h"
#include "lang/operators.h"
#include "lang/runs.h"
#include "value/write.h"

/* Declares `name` as the value of a kid, and passes a failure on. */
#define OPERAND(name, index)                                                                       \
    struct ovid_value name = ovid_evaluate(ev, node->kids[index]);                                 \
    if (OVID_UNLIKELY(!ovid_is_set(name)))                                                         \
    return name

static struct ovid_value evaluate_list(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_value *items = ovid_items(&ev->arena, node->count);

    for (uint32_t i = 0; i < node->count; i++) {
        OPERAND(item, i);
        items[i] = item;
    }
    return ovid_placed(ev, node, ovid_bounded(ev, ovid_list(items, node->count)));
}

static struct ovid_value gather(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_value list = ovid_list(NULL, 0);

    for (uint32_t i = 0; i < node->count; i++) {
        OPERAND(item, i);
        struct ovid_value items =
            node->kids[i]->kind == OVID_SPREAD ? ovid_to_list(ev, item) : ovid_list(&item, 1);
        for (uint32_t j = 0; j < items.size; j++)
            if (!ovid_push(ev, &list, items.items[j]))
                items = ovid_unset();
        if (!ovid_is_set(items))
            return ovid_placed(ev, node->kids[i], items);
    }
    return list;
}

static struct ovid_value evaluate_spread_list(struct ovid_evaluator *ev,
                                              const struct ovid_node *node)
{
    return ovid_placed(ev, node, ovid_bounded(ev, gather(ev, node)));
}

static struct ovid_value evaluate_operand(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    return ovid_evaluate(ev, node->kids[0]);
}

static enum ovid_progress add_entry(struct ovid_evaluator *ev, const struct ovid_node *entry,
                                    void *dict)
{
    struct ovid_value first = ovid_evaluate(ev, entry->kids[0]);

    if (!ovid_is_set(first))
        return OVID_FAULT;
    if (entry->kind == OVID_PAIR && first.type != OVID_FUNCTION) {
        struct ovid_value value = ovid_evaluate(ev, entry->kids[1]);
        ovid_dict_put(&ev->arena, dict, first, value);
        return ovid_is_set(value) ? OVID_GO_ON : OVID_FAULT;
    }
    if (first.type != OVID_DICT) {
        ovid_placed(ev, entry,
                    ovid_error(ev,
                               entry->kind == OVID_PAIR ? "a key cannot be %s"
                                                        : "`**` takes a dict, not %s",
                               ovid_type_name(first)));
        return OVID_FAULT;
    }
    for (uint32_t i = 0; i < first.size; i++)
        ovid_dict_put(&ev->arena, dict, first.dict->keys[i], first.dict->values[i]);
    return OVID_GO_ON;
}

static struct ovid_value evaluate_dict(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_dict *dict = ovid_dict_new(&ev->arena);

    for (uint32_t i = 0; i < node->count; i++)
        if (add_entry(ev, node->kids[i], dict) == OVID_FAULT)
            return ovid_unset();
    return ovid_placed(ev, node, ovid_bounded(ev, ovid_dict_value(dict)));
}

static struct ovid_value evaluate_unary(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(a, 0);
    return ovid_placed(ev, node, ovid_unary(ev, node->op, a));
}

static struct ovid_value evaluate_binary(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(a, 0);
    OPERAND(b, 1);
    if (a.type == OVID_FLOAT && b.type == OVID_FLOAT && node->op <= OVID_POWER)
        return ovid_float(ovid_float_operation(node->op, a.f, b.f));
    return ovid_placed(ev, node, ovid_binary(ev, node->op, a, b));
}

static struct ovid_value evaluate_logic(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(a, 0);
    return ovid_truth(a) == (node->kind == OVID_OR) ? a : ovid_evaluate(ev, node->kids[1]);
}

static struct ovid_value evaluate_not(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(a, 0);
    return ovid_bool(!ovid_truth(a));
}

static struct ovid_value evaluate_if(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(condition, 0);
    return ovid_evaluate(ev, node->kids[ovid_truth(condition) ? 1 : 2]);
}

static struct ovid_value evaluate_index(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(container, 0);
    OPERAND(key, 1);
    if (container.type == OVID_LIST && key.type == OVID_INT && key.u < container.size)
        return container.items[key.u];
    return ovid_placed(ev, node, ovid_index(ev, container, key));
}

static struct ovid_value evaluate_slice(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    OPERAND(container, 0);
    OPERAND(start, 1);
    OPERAND(stop, 2);
    OPERAND(step, 3);
    return ovid_placed(ev, node,
                       ovid_slice(ev, container, (struct ovid_value[]){start, stop, step}));
}

static struct ovid_value evaluate_join(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    size_t start = ev->scratch.size;

    for (uint32_t i = 0; i < node->count && ev->scratch.size - start <= OVID_MAX_TEXT; i++) {
        const struct ovid_node *piece = node->kids[i];
        if (piece->kind == OVID_CONSTANT) {
            ovid_buffer_add(&ev->scratch, piece->value.text, piece->value.size);
            continue;
        }
        struct ovid_value value = ovid_evaluate(ev, piece->kids[0]);
        struct ovid_value format = ovid_is_set(value) ? ovid_evaluate(ev, piece->kids[1]) : value;
        if (piece->op && ovid_is_set(format)) {
            size_t mark = ev->scratch.size;
            ovid_write(&ev->scratch, value, piece->op == 'r' ? OVID_REPR : OVID_STR);
            value = ovid_take_text(ev, mark);
        }
        if (!ovid_is_set(value) || !ovid_is_set(format) || !ovid_format(ev, value, format)) {
            ev->scratch.size = start;
            return ovid_placed(ev, piece, ovid_unset());
        }
    }
    return ovid_placed(ev, node, ovid_take_text(ev, start));
}

bool ovid_bind(struct ovid_evaluator *ev, const struct ovid_node *pattern, struct ovid_value value)
{
    if (pattern->kind == OVID_LOCAL) {
        ev->frame[pattern->slot] = value;
        return ovid_is_set(value);
    }
    value = ovid_to_list(ev, value);
    if (ovid_is_set(value) && value.size != pattern->count)
        value = ovid_error(ev, "%u names cannot take the %u items of %s", pattern->count,
                           value.size, ovid_show(ev, value));
    for (uint32_t i = 0; i < value.size; i++)
        if (!ovid_bind(ev, pattern->kids[i], value.items[i]))
            return false;
    return ovid_is_set(ovid_placed(ev, pattern, value));
}

struct loop {
    const struct ovid_node *node;
    ovid_visitor *visit;
    void *context;
};

static enum ovid_progress run_clause(struct ovid_evaluator *ev, const struct loop *loop,
                                     uint32_t index)
{
    const struct ovid_node *clause = loop->node->kids[index];

    if (index + 1 == loop->node->count)
        return loop->visit(ev, clause, loop->context);
    if (clause->kind != OVID_FOR) {
        struct ovid_value condition = ovid_evaluate(ev, clause);
        if (!ovid_is_set(condition))
            return OVID_FAULT;
        return ovid_truth(condition) ? run_clause(ev, loop, index + 1) : OVID_GO_ON;
    }
    struct ovid_value list =
        ovid_placed(ev, clause->kids[1], ovid_to_list(ev, ovid_evaluate(ev, clause->kids[1])));
    enum ovid_progress progress = ovid_is_set(list) ? OVID_GO_ON : OVID_FAULT;

    /* With a span for each turn, dropping an item of the list can drop its draws too. */
    bool spanned = (loop->node->effects & OVID_DRAWS) && ev->chooser.record;
    if (spanned)
        ovid_chooser_open(&ev->chooser, OVID_CHOICE_SERIES, clause);
    for (uint32_t i = 0; i < list.size && progress == OVID_GO_ON; i++) {
        if (spanned)
            ovid_chooser_open(&ev->chooser, OVID_CHOICE_SPAN, clause->kids[0]);
        progress = ovid_step(ev) && ovid_bind(ev, clause->kids[0], list.items[i])
                       ? run_clause(ev, loop, index + 1)
                       : OVID_FAULT;
        if (spanned)
            ovid_chooser_close(&ev->chooser);
    }
    if (spanned)
        ovid_chooser_close(&ev->chooser);
    return progress;
}

enum ovid_progress ovid_iterate(struct ovid_evaluator *ev, const struct ovid_node *node,
                                ovid_visitor *visit, void *context)
{
    enum ovid_progress progress = run_clause(ev, &(struct loop){node, visit, context}, 0);

    if (progress == OVID_FAULT)
        ovid_placed(ev, node, ovid_unset());
    return progress;
}

static enum ovid_progress add_item(struct ovid_evaluator *ev, const struct ovid_node *element,
                                   void *list)
{
    return ovid_push(ev, list, ovid_evaluate(ev, element)) ? OVID_GO_ON : OVID_FAULT;
}

static struct ovid_value evaluate_comprehension(struct ovid_evaluator *ev,
                                                const struct ovid_node *node)
{
    struct ovid_dict *dict =
        ovid_last_kid(node)->kind == OVID_PAIR ? ovid_dict_new(&ev->arena) : NULL;
    struct ovid_value list = ovid_list(NULL, 0);

    if ((dict ? ovid_iterate(ev, node, add_entry, dict)
              : ovid_iterate(ev, node, add_item, &list)) == OVID_FAULT)
        return ovid_unset();
    return ovid_placed(ev, node, ovid_bounded(ev, dict ? ovid_dict_value(dict) : list));
}

static struct ovid_value evaluate_lambda(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_closure *closure = OVID_NEW(&ev->arena, struct ovid_closure, 1);
    struct ovid_value *captured = ovid_items(&ev->arena, node->slot);

    memcpy(captured, ev->frame, node->slot * sizeof *captured);
    *closure =
        (struct ovid_closure){node, captured, node->effects & OVID_READS_RUN ? ev->run : NULL};
    return (struct ovid_value){.type = OVID_FUNCTION, .closure = closure};
}

struct ovid_value ovid_call(struct ovid_evaluator *ev, struct ovid_value function,
                            const struct ovid_value *arguments, uint32_t count)
{
    if (function.type != OVID_FUNCTION)
        return ovid_error(ev, "%s cannot be called: it is %s", ovid_type_name(function),
                          ovid_show(ev, function));
    const struct ovid_node *lambda = function.closure->node;
    if (count != lambda->count - 1)
        return ovid_error(ev, "this function takes %u arguments, not %u", lambda->count - 1, count);
    if (!ovid_enter(ev))
        return ovid_unset();

    struct ovid_value frame[lambda->slot_end + 1], *outer_frame = ev->frame;
    struct ovid_run *outer_run = ev->run;
    memcpy(frame, function.closure->frame, lambda->slot * sizeof *frame);
    memcpy(frame + lambda->slot, arguments, count * sizeof *frame);
    ev->frame = frame;
    ev->run = function.closure->run ? function.closure->run : outer_run;
    struct ovid_value value = ovid_evaluate(ev, ovid_last_kid(lambda));
    ev->frame = outer_frame;
    ev->run = outer_run;
    ovid_leave(ev);
    return value;
}

static struct ovid_value evaluate_call(struct ovid_evaluator *ev, const struct ovid_node *node)
{
    struct ovid_value parts = gather(ev, node);

    return ovid_is_set(parts)
               ? ovid_placed(ev, node,
                             ovid_call(ev, parts.items[0], parts.items + 1, parts.size - 1))
               : parts;
}

/* The user cannot mend a line of the standard library, only the call to it. */
OVID_COLD static void blame_caller(struct ovid_evaluator *ev, const struct ovid_node *call)
{
    if ((ev->fault.kind == OVID_ERROR || ev->fault.kind == OVID_OVERFLOW) &&
        ovid_is_standard(ev->fault.place) && !ovid_is_standard(call->place)) {
        ev->fault.message =
            ovid_arena_printf(&ev->arena, "in `%s`: %s", call->definition->name, ev->fault.message);
        ev->fault.place = call->place;
    }
}

enum ovid_progress ovid_invoke(struct ovid_evaluator *ev, const struct ovid_node *call,
                               ovid_visitor *visit, void *context)
{
    const struct ovid_definition *function = call->definition;
    struct ovid_value frame[function->frame_size + 1], *outer_frame = ev->frame;
    struct ovid_run *outer_run = ev->run;

    for (uint32_t i = 0; i < call->count; i++) {
        frame[i] = ovid_evaluate(ev, call->kids[i]);
        if (!ovid_is_set(frame[i]))
            return OVID_FAULT;
    }
    if (!ovid_enter(ev)) {
        ovid_placed(ev, call, ovid_unset());
        return OVID_FAULT;
    }
    ev->frame = frame;
    ev->run = call->primed ? ev->follow_up : outer_run;
    if (function->effects & OVID_DRAWS)
        ovid_chooser_open(&ev->chooser, OVID_CHOICE_SPAN, function);
    enum ovid_progress progress = visit(ev, function->node, context);
    if (progress == OVID_FAULT)
        blame_caller(ev, call);
    if (function->effects & OVID_DRAWS)
        ovid_chooser_close(&ev->chooser);
    ev->frame = outer_frame;
    ev->run = outer_run;
    ovid_leave(ev);
    return progress;
}

static enum ovid_progress evaluate_body(struct ovid_evaluator *ev, const struct ovid_node *body,
                                        void *value)
{
    *(struct ovid_value *)value = ovid_evaluate(ev, body);
    return ovid_is_set(*(struct ovid_value *)value) ? OVID_GO_ON : OVID_FAULT;
}

static struct ovid_value evaluate_function_call(struct ovid_evaluator *ev,
                                                const struct ovid_node *node)
{
    struct ovid_value value = ovid_unset();

    ovid_invoke(ev, node, evaluate_body, &value);
    return value;
}

static ovid_evaluation *evaluation_of(const struct ovid_node *node)
{
    switch (node->kind) {
    case OVID_RUN_VALUE: return ovid_evaluate_run_value;
    case OVID_MAKE_LIST:
        for (uint32_t i = 0; i < node->count; i++)
            if (node->kids[i]->kind == OVID_SPREAD)
                return evaluate_spread_list;
        return evaluate_list;
    case OVID_MAKE_DICT: return evaluate_dict;
    case OVID_SPREAD: return evaluate_operand;
    case OVID_UNARY: return evaluate_unary;
    case OVID_BINARY: return evaluate_binary;
    case OVID_COMPARE: return ovid_evaluate_comparison;
    case OVID_AND:
    case OVID_OR: return evaluate_logic;
    case OVID_NOT: return evaluate_not;
    case OVID_IF: return evaluate_if;
    case OVID_INDEX: return evaluate_index;
    case OVID_SLICE: return evaluate_slice;
    case OVID_CALL: return evaluate_call;
    case OVID_CALL_BUILTIN: return ovid_evaluate_builtin;
    case OVID_CALL_FUNCTION: return evaluate_function_call;
    case OVID_LAMBDA: return evaluate_lambda;
    case OVID_COMPREHENSION: return evaluate_comprehension;
    case OVID_JOIN: return evaluate_join;
    case OVID_NEW_RUN: return ovid_evaluate_new_run;
    case OVID_RUN_FIELD: return ovid_evaluate_run_field;
    case OVID_RUN_RECORD: return ovid_evaluate_run_record;
    case OVID_FRESH: return ovid_evaluate_fresh;
    default: return NULL; /* leaves, and parts that their parent evaluates */
    }
}

void ovid_link(struct ovid_node *node)
{
    node->evaluate = evaluation_of(node);
    for (uint32_t i = 0; i < node->count; i++)
        ovid_link(node->kids[i]);
}
