#include "lang/syntax/node.h"

struct ovid_node *ovid_node_new(struct ovid_arena *arena, enum ovid_kind kind,
                                struct ovid_place place)
{
    struct ovid_node *node = OVID_NEW(arena, struct ovid_node, 1);

    node->kind = (uint8_t)kind;
    node->place = place;
    return node;
}

struct ovid_node *ovid_node_constant(struct ovid_arena *arena, struct ovid_value value,
                                     struct ovid_place place)
{
    struct ovid_node *node = ovid_node_new(arena, OVID_CONSTANT, place);

    node->value = value;
    return node;
}

void ovid_node_add(struct ovid_arena *arena, struct ovid_node *node, struct ovid_node *kid)
{
    OVID_APPEND(arena, node->kids, node->count, kid);
    if (kid->height >= node->height)
        node->height = (uint16_t)(kid->height + 1);
}

void ovid_node_wrap(struct ovid_arena *arena, struct ovid_node *node, enum ovid_kind kind)
{
    struct ovid_node *inner = OVID_NEW(arena, struct ovid_node, 1);

    *inner = *node;
    inner->keyword = NULL;
    node->kind = (uint8_t)kind;
    node->count = 0;
    ovid_node_add(arena, node, inner);
}
