#include "lang/check/reach.h"

#include <stdlib.h>

#include "lang/builtins/builtin.h"

enum { WHOSE_BITS = 3 };

void ovid_reach_init(struct ovid_reach *reach, const struct ovid_spec *spec)
{
    size_t count = spec->name_count;

    *reach = (struct ovid_reach){.spec = spec,
                                 .reads = ovid_alloc(count),
                                 .walked = ovid_alloc(count),
                                 .queue = ovid_alloc(WHOSE_BITS * count * sizeof *reach->queue)};
}

void ovid_reach_free(struct ovid_reach *reach)
{
    free(reach->reads);
    free(reach->walked);
    free(reach->queue);
}

void ovid_reach_clear(struct ovid_reach *reach)
{
    memset(reach->reads, 0, reach->spec->name_count);
    memset(reach->walked, 0, reach->spec->name_count);
    reach->effects = 0;
}

/* Definitions wait in a queue, as a chain of them can be longer than the stack is deep. */
static void mark(struct ovid_reach *reach, uint32_t slot, unsigned whose, bool evaluated)
{
    reach->reads[slot] |= (uint8_t)whose;
    reach->effects |= (slot < reach->spec->input_end ? OVID_READS_RUN : 0) |
                      (whose == OVID_OF_FOLLOW_UP ? OVID_READS_FOLLOW_UP : 0);
    if ((evaluated || slot >= reach->spec->input_end) && !(reach->walked[slot] & whose)) {
        reach->walked[slot] |= (uint8_t)whose;
        reach->queue[reach->queued++] = slot << WHOSE_BITS | whose;
    }
}

static void walk(struct ovid_reach *reach, const struct ovid_node *node, unsigned present)
{
    unsigned whose = node->primed ? OVID_OF_FOLLOW_UP : present;

    switch (node->kind) {
    case OVID_RUN_VALUE: mark(reach, node->slot, whose, false); break;
    case OVID_RUN_FIELD: mark(reach, node->slot, OVID_OF_OTHER, false); break;
    case OVID_RUN_RECORD: mark(reach, OVID_OUT, OVID_OF_OTHER, false); break;
    case OVID_NEW_RUN: reach->effects |= OVID_MAKES_RUNS; break;
    case OVID_CALL_BUILTIN: reach->effects |= node->builtin->effects; break;
    case OVID_FRESH: reach->effects |= OVID_DRAWS; /* fall through */
    case OVID_CALL_FUNCTION: mark(reach, node->definition->slot, whose, true); break;
    default: break;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        if (node->kind == OVID_COMPARE && i && ovid_is_tolerant(node->kids[i]->comparison))
            reach->effects |= OVID_TOLERATES;
        walk(reach, node->kids[i], present);
    }
}

static void drain(struct ovid_reach *reach)
{
    while (reach->queued) {
        uint32_t entry = reach->queue[--reach->queued];
        walk(reach, reach->spec->names[entry >> WHOSE_BITS].node, entry & OVID_OF_ANY);
    }
}

void ovid_reach_node(struct ovid_reach *reach, const struct ovid_node *node)
{
    if (node)
        walk(reach, node, OVID_OF_PRESENT);
    drain(reach);
}

void ovid_reach_name(struct ovid_reach *reach, uint32_t slot)
{
    mark(reach, slot, OVID_OF_PRESENT, false);
    drain(reach);
}

unsigned ovid_reach_outputs(const struct ovid_reach *reach)
{
    unsigned whose = 0;

    for (uint32_t slot = 0; slot < OVID_SEED; slot++)
        whose |= reach->reads[slot];
    return whose;
}

bool ovid_needs_output(const struct ovid_spec *spec, uint32_t slot)
{
    struct ovid_reach reach;

    ovid_reach_init(&reach, spec);
    ovid_reach_name(&reach, slot);
    bool needs = ovid_reach_outputs(&reach);
    ovid_reach_free(&reach);
    return needs;
}
