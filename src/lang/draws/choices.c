#include "lang/draws/choices.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "value/compare.h"

static struct ovid_value clamp(struct ovid_value value, struct ovid_value low,
                               struct ovid_value high)
{
    return ovid_order(value, low) == OVID_BELOW    ? low
           : ovid_order(value, high) == OVID_ABOVE ? high
                                                   : value;
}

struct ovid_value ovid_choice_origin(const struct ovid_choice *choice)
{
    return clamp(choice->kind == OVID_CHOICE_FLOAT ? ovid_float(0) : ovid_int(0), choice->low,
                 choice->high);
}

size_t ovid_record_end(const struct ovid_record *record, size_t index)
{
    size_t end = index + 1;

    while (end < record->count && record->choices[end].depth > record->choices[index].depth)
        end++;
    return end;
}

void ovid_record_copy(struct ovid_record *into, const struct ovid_record *from)
{
    OVID_RESERVE(into->choices, into->capacity, from->count);
    into->count = from->count;
    if (from->count)
        memcpy(into->choices, from->choices, from->count * sizeof *from->choices);
}

void ovid_record_free(struct ovid_record *record)
{
    free(record->choices);
    *record = (struct ovid_record){0};
}

static bool script_goes_on(const struct ovid_chooser *chooser)
{
    return chooser->script && chooser->at < chooser->script->count &&
           chooser->script->choices[chooser->at].depth >= chooser->depth;
}

const struct ovid_choice *ovid_chooser_peek(const struct ovid_chooser *chooser,
                                            enum ovid_choice_kind kind)
{
    return script_goes_on(chooser) && chooser->script->choices[chooser->at].kind == kind
               ? &chooser->script->choices[chooser->at]
               : NULL;
}

static struct ovid_value replay(struct ovid_chooser *chooser, const struct ovid_choice *wanted)
{
    const struct ovid_record *script = chooser->script;
    const struct ovid_choice *found = ovid_chooser_peek(chooser, wanted->kind);

    if (!found) {
        if (script_goes_on(chooser))
            chooser->at = ovid_record_end(script, chooser->at);
        return wanted->kind == OVID_CHOICE_BRANCH ? wanted->value : ovid_choice_origin(wanted);
    }
    size_t first = ++chooser->at;
    if (wanted->kind != OVID_CHOICE_LIST)
        return clamp(found->value, wanted->low, wanted->high);

    int64_t length = 0;
    for (size_t i = first; i < script->count && script->choices[i].depth > found->depth; i++)
        length += script->choices[i].depth == found->depth + 1;
    return clamp(ovid_int(length), wanted->low, wanted->high);
}

struct ovid_value ovid_chooser_note(struct ovid_chooser *chooser, enum ovid_choice_kind kind,
                                    struct ovid_value drawn, struct ovid_value low,
                                    struct ovid_value high)
{
    struct ovid_record *record = chooser->record;
    struct ovid_choice choice = {kind, chooser->depth, chooser->site, drawn, low, high};

    if (chooser->script)
        choice.value = replay(chooser, &choice);
    OVID_RESERVE(record->choices, record->capacity, record->count + 1);
    record->choices[record->count++] = choice;
    chooser->depth += kind >= OVID_CHOICE_BRANCH;
    return choice.value;
}

void ovid_chooser_leave(struct ovid_chooser *chooser)
{
    while (script_goes_on(chooser))
        chooser->at++;
    chooser->depth--;
}

/* A pick that is taken or out of range gives way to the first index that is free. */
static void replay_picks(struct ovid_chooser *chooser, uint32_t *picks, uint32_t count,
                         uint32_t size)
{
    bool *taken = ovid_alloc(size + 1);
    uint32_t first_free = 0;

    for (uint32_t i = 0; i < count; i++) {
        picks[i] = (uint32_t)ovid_chooser_note(chooser, OVID_CHOICE_INDEX, ovid_int(0), ovid_int(0),
                                               ovid_int(size - 1))
                       .i;
        while (taken[first_free])
            first_free++;
        if (taken[picks[i]])
            picks[i] = first_free;
        taken[picks[i]] = true;
        chooser->record->choices[chooser->record->count - 1].value = ovid_int(picks[i]);
    }
    free(taken);
}

void ovid_choose_picks(struct ovid_chooser *chooser, uint32_t *picks, uint32_t count, uint32_t size)
{
    struct ovid_random random = chooser->stream.random;

    ovid_chooser_open(chooser, OVID_CHOICE_PICKS, chooser->site);
    if (chooser->script) {
        replay_picks(chooser, picks, count, size);
    } else {
        for (uint32_t i = 0; i < size; i++)
            picks[i] = i;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t other = i + (uint32_t)ovid_random_below(&random, size - i),
                     pick = picks[other];
            picks[other] = picks[i];
            picks[i] = pick;
        }
        chooser->stream.random = random;
        for (uint32_t i = 0; chooser->record && i < count; i++)
            ovid_chooser_note(chooser, OVID_CHOICE_INDEX, ovid_int(picks[i]), ovid_int(0),
                              ovid_int(size - 1));
    }
    ovid_chooser_close(chooser);
}

/* Each element's span keeps the value that it was pinned to, which gives its shape in a replay. */
static struct ovid_value pinned_list(struct ovid_chooser *chooser, struct ovid_arena *arena,
                                     struct ovid_value list)
{
    uint32_t count = (uint32_t)ovid_chooser_note(chooser, OVID_CHOICE_LIST, ovid_int(list.size),
                                                 ovid_int(0), ovid_int(list.size))
                         .i;
    struct ovid_value *items = ovid_items(arena, count);

    for (uint32_t i = 0; i < count; i++) {
        struct ovid_value shape =
            ovid_chooser_note(chooser, OVID_CHOICE_SPAN, list.items[i], ovid_none(), ovid_none());
        items[i] = ovid_choose_pinned(chooser, arena, shape);
        ovid_chooser_leave(chooser);
    }
    ovid_chooser_leave(chooser);
    return ovid_list(items, count);
}

/* Characters are dropped but never changed: nothing says which others the subject takes. */
static struct ovid_value pinned_text(struct ovid_chooser *chooser, struct ovid_arena *arena,
                                     struct ovid_value text)
{
    int64_t length = (int64_t)ovid_utf8_length(text.text, text.size);
    int64_t count = ovid_chooser_note(chooser, OVID_CHOICE_LIST, ovid_int(length), ovid_int(0),
                                      ovid_int(length))
                        .i;
    struct ovid_buffer kept = {0};

    for (const char *at = text.text; count-- > 0; ovid_chooser_leave(chooser)) {
        const char *start = at;
        ovid_utf8_next(&at, text.text + text.size);
        struct ovid_value character =
            ovid_chooser_note(chooser, OVID_CHOICE_SPAN, ovid_text(start, (size_t)(at - start)),
                              ovid_none(), ovid_none());
        if (character.type == OVID_TEXT)
            ovid_buffer_add(&kept, character.text, character.size);
    }
    ovid_chooser_leave(chooser);
    text = ovid_text_copy(arena, kept.data, kept.size);
    ovid_buffer_free(&kept);
    return text;
}

struct ovid_value ovid_choose_pinned(struct ovid_chooser *chooser, struct ovid_arena *arena,
                                     struct ovid_value value)
{
    if (!chooser->record)
        return value;
    switch (value.type) {
    case OVID_BOOL:
        return ovid_bool(ovid_chooser_note(chooser, OVID_CHOICE_INDEX, ovid_int(value.i),
                                           ovid_int(0), ovid_int(1))
                             .i);
    case OVID_INT:
    case OVID_UINT:
        return ovid_chooser_note(chooser, OVID_CHOICE_INTEGER, value, ovid_int(INT64_MIN),
                                 ovid_integer(UINT64_MAX));
    case OVID_FLOAT:
        return isfinite(value.f) ? ovid_chooser_note(chooser, OVID_CHOICE_FLOAT, value,
                                                     ovid_float(-DBL_MAX), ovid_float(DBL_MAX))
                                 : value;
    case OVID_TEXT: return pinned_text(chooser, arena, value);
    case OVID_LIST: return pinned_list(chooser, arena, value);
    case OVID_DICT: {
        struct ovid_dict *dict = ovid_dict_clone(arena, value.dict);
        for (uint32_t i = 0; i < dict->size; i++)
            dict->values[i] = ovid_choose_pinned(chooser, arena, dict->values[i]);
        return ovid_dict_value(dict);
    }
    default: return value;
    }
}
