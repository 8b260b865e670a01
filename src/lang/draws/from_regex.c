/* Draws text that matches a pattern.
 *
 * The pattern is read only as far as its structure goes: alternatives, groups and repeats. Which
 * characters a class or escape stands for is asked of the regex engine, and so is whether the whole
 * text matches, which takes care of anchors and look-arounds. */
#include <ctype.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "lang/builtins/regex.h"
#include "lang/draws/bias.h"
#include "lang/draws/draws.h"

enum { OPEN_REPEATS = 10, MOST_GROUPS = 100, TRIES = 100 };

/* Simplest first. A class draws from those of these that it takes, and from those that it names. */
#define CANDIDATES                                                                                 \
    "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ "                              \
    "_-.,:;!?\"#$%&'()*+/<=>@[\\]^`{|}~\t\n\r"
#define FOREIGN "\u00e9\u00df\u03a9\u0436\u4e2d\U0001F600"

enum kind { CHARACTERS, SEQUENCE, ALTERNATIVES, REPEAT, BACK_REFERENCE };

struct piece {
    enum kind kind;
    struct piece **parts;
    uint32_t count, least, most, group;
    struct ovid_value source; /* of a class */
    const uint32_t *characters;
};

struct reader {
    struct ovid_arena *arena;
    const char *at, *end;
    uint32_t groups;
    bool unsupported;
};

static struct piece *read_alternatives(struct reader *reader);

static struct piece *new_piece(struct reader *reader, enum kind kind)
{
    struct piece *piece = OVID_NEW(reader->arena, struct piece, 1);

    piece->kind = kind;
    return piece;
}

static bool accept(struct reader *reader, const char *text)
{
    bool found = strncmp(reader->at, text, strlen(text)) == 0;

    reader->at += found ? strlen(text) : 0;
    return found;
}

static void skip_past(struct reader *reader, char byte)
{
    const char *found = strchr(reader->at, byte);

    reader->at = found ? found + 1 : reader->end;
}

static struct piece *read_group(struct reader *reader)
{
    bool looks = accept(reader, "?=") || accept(reader, "?!") || accept(reader, "?<=") ||
                 accept(reader, "?<!");
    uint32_t group = 0;

    if (!looks && (accept(reader, "?P<") || accept(reader, "?<"))) {
        skip_past(reader, '>');
        group = ++reader->groups;
    } else if (!looks && accept(reader, "?")) {
        reader->at += strspn(reader->at, "ims");
        reader->unsupported |= !accept(reader, ":") && *reader->at != ')';
    } else if (!looks) {
        group = ++reader->groups;
    }
    struct piece *inner = read_alternatives(reader);
    accept(reader, ")");
    inner->group = group < MOST_GROUPS ? group : 0;
    return looks ? new_piece(reader, SEQUENCE) : inner;
}

static void skip_escape(struct reader *reader)
{
    char letter = *reader->at;

    reader->unsupported |= strchr("QEgkK", letter) != NULL;
    if (reader->at < reader->end)
        ovid_utf8_next(&reader->at, reader->end);
    if (strchr("xpP", letter) && *reader->at == '{')
        skip_past(reader, '}');
    else if (letter == 'x')
        reader->at += OVID_MIN(strspn(reader->at, "0123456789abcdefABCDEF"), 2);
}

static void skip_class(struct reader *reader)
{
    accept(reader, "^");
    accept(reader, "]");
    while (reader->at < reader->end && !accept(reader, "]")) {
        if (accept(reader, "[:"))
            skip_past(reader, ']');
        else if (*reader->at++ == '\\')
            skip_escape(reader);
    }
}

static struct piece *read_atom(struct reader *reader)
{
    const char *start = reader->at;
    uint32_t character = ovid_utf8_next(&reader->at, reader->end);
    struct piece *piece = new_piece(reader, CHARACTERS);

    if (character == '(')
        return read_group(reader);
    if (character == '^' || character == '$' ||
        (character == '\\' && strchr("bBAZz", *reader->at) && reader->at++)) {
        piece->kind = SEQUENCE;
    } else if (character == '\\' && *reader->at >= '1' && *reader->at <= '9') {
        piece->kind = BACK_REFERENCE;
        piece->least = (uint32_t)(*reader->at++ - '0');
    } else if (character == '\\') {
        skip_escape(reader);
    } else if (character == '[') {
        skip_class(reader);
    }
    piece->source = ovid_text(start, (size_t)(reader->at - start));
    return piece;
}

static bool read_bounds(struct reader *reader, struct piece *repeat)
{
    char *at;

    if (*reader->at && strchr("*+?", *reader->at)) {
        repeat->least = *reader->at == '+';
        repeat->most = *reader->at++ == '?' ? 1 : OPEN_REPEATS;
        return true;
    }
    if (reader->at[0] != '{' || !isdigit(reader->at[1]))
        return false;
    repeat->least = repeat->most = (uint32_t)strtoul(reader->at + 1, &at, 10);
    if (*at == ',')
        repeat->most =
            isdigit(*++at) ? (uint32_t)strtoul(at, &at, 10) : repeat->least + OPEN_REPEATS;
    if (*at == '}')
        reader->at = at + 1;
    return *at == '}';
}

static struct piece *read_alternatives(struct reader *reader)
{
    struct piece *alternatives = new_piece(reader, ALTERNATIVES);

    do {
        struct piece *sequence = new_piece(reader, SEQUENCE);
        while (reader->at < reader->end && *reader->at != '|' && *reader->at != ')') {
            struct piece *piece = read_atom(reader), *repeat = new_piece(reader, REPEAT);
            if (read_bounds(reader, repeat)) {
                reader->at += *reader->at == '?' || *reader->at == '+';
                OVID_APPEND(reader->arena, repeat->parts, repeat->count, piece);
                piece = repeat;
            }
            OVID_APPEND(reader->arena, sequence->parts, sequence->count, piece);
        }
        OVID_APPEND(reader->arena, alternatives->parts, alternatives->count, sequence);
    } while (accept(reader, "|"));
    return alternatives;
}

/* Candidates for a class: the usual ones, then those that it names and some between them. */
static void list_candidates(struct ovid_value source, struct ovid_buffer *out)
{
    const char *end = source.text + source.size;
    uint32_t previous = 0;

    ovid_buffer_puts(out, CANDIDATES);
    if (*source.text != '\\' || source.size > 2)
        ovid_buffer_puts(out, FOREIGN);
    for (uint32_t code = 0; memmem(source.text, source.size, "\\x", 2) && code < 256; code++)
        ovid_utf8_put(out, code);
    for (const char *at = source.text; at < end;) {
        uint32_t code = strncmp(at, "\\x{", 3) == 0 ? (uint32_t)strtoul(at + 3, (char **)&at, 16)
                                                    : ovid_utf8_next(&at, end);
        for (uint32_t step = 1 + (code - previous) / 64; previous > 127 && code > previous + step;
             previous += step)
            ovid_utf8_put(out, previous + step);
        if (code > 127)
            previous = code;
        ovid_utf8_put(out, code);
    }
    ovid_buffer_puts(out, source.size == 2 && *source.text == '\\' && strchr("afe", source.text[1])
                              ? "\a\f\x1b"
                              : "");
}

static bool fill_classes(struct ovid_evaluator *ev, struct ovid_evaluator *prober,
                         struct ovid_arena *arena, struct piece *piece)
{
    struct ovid_buffer candidates = {0};
    uint32_t *characters = NULL;

    for (uint32_t i = 0; piece->kind != CHARACTERS && i < piece->count; i++)
        if (!fill_classes(ev, prober, arena, piece->parts[i]))
            return false;
    if (piece->kind != CHARACTERS)
        return true;
    list_candidates(piece->source, &candidates);
    for (const char *at = candidates.data, *end = at + candidates.size; at < end;) {
        const char *start = at;
        uint32_t code = ovid_utf8_next(&at, end);
        bool first = memmem(candidates.data, candidates.size, start, (size_t)(at - start)) == start;
        if (first &&
            ovid_regex_covers(prober, ovid_text(start, (size_t)(at - start)), piece->source).i)
            OVID_APPEND(arena, characters, piece->count, code);
    }
    ovid_buffer_free(&candidates);
    piece->characters = characters;
    if (!characters) {
        ovid_error(ev, "`from_regex` knows no character that matches %s",
                   ovid_show(ev, piece->source));
        ovid_advise(ev, "name the characters in a class, as in [\u03b1-\u03c9]");
    }
    return characters;
}

static const struct piece *plan_for(struct ovid_evaluator *ev, struct ovid_value pattern)
{
    struct ovid_arena *arena;
    void **plan = ovid_regex_annex(ev, pattern, &arena);
    struct ovid_evaluator prober; /* its own cache leaves ours, which holds the plan, alone */

    if (!plan || *plan)
        return plan ? *plan : NULL;
    struct ovid_value spelt = ovid_regex_spelling(arena, pattern);
    struct reader reader = {.arena = arena, .at = spelt.text, .end = spelt.text + spelt.size};
    struct piece *whole = read_alternatives(&reader);
    if (reader.unsupported) {
        ovid_error(ev, "`from_regex` cannot draw from %s", ovid_show(ev, pattern));
        ovid_advise(ev,
                    "it knows classes, groups, `|`, repeats, anchors, look-arounds and \\1 to \\9");
        return NULL;
    }
    ovid_evaluator_init(&prober, ev->spec, NULL);
    *plan = fill_classes(ev, &prober, arena, whole) ? whole : NULL;
    ovid_evaluator_free(&prober);
    return *plan;
}

struct drawing {
    struct ovid_evaluator *ev;
    size_t start;
    uint32_t turns; /* of all repeats, which multiply when they nest */
    struct {
        size_t start, end;
    } groups[MOST_GROUPS];
};

static void draw(struct drawing *drawing, const struct piece *piece)
{
    struct ovid_chooser *chooser = &drawing->ev->chooser;
    struct ovid_buffer *out = &drawing->ev->scratch;
    size_t start = out->size;

    chooser->site = NULL; /* pieces do not outlast the cache */
    if (piece->kind == CHARACTERS) {
        ovid_utf8_put(
            out,
            piece->characters[piece->count > 1 ? ovid_choose_index(chooser, piece->count) : 0]);
    } else if (piece->kind == BACK_REFERENCE) {
        for (size_t i = drawing->groups[piece->least].start; i < drawing->groups[piece->least].end;
             i++)
            ovid_buffer_putc(out, out->data[i]);
    } else if (piece->kind == REPEAT) {
        for (uint32_t left = ovid_choose_length(chooser, piece->least, piece->most);
             left && out->size - drawing->start + drawing->turns++ <= OVID_MAX_ITEMS; left--) {
            ovid_chooser_open(chooser, OVID_CHOICE_SPAN, NULL);
            draw(drawing, piece->parts[0]);
            ovid_chooser_close(chooser);
        }
        ovid_chooser_close(chooser);
    } else if (piece->kind == ALTERNATIVES && piece->count > 1) {
        struct ovid_value drawn = ovid_int(
            chooser->script ? 0
                            : (int64_t)ovid_random_below(&chooser->stream.random, piece->count));
        draw(drawing, piece->parts[ovid_choose(chooser, OVID_CHOICE_BRANCH, drawn, ovid_int(0),
                                               ovid_int(piece->count - 1))
                                       .i]);
        ovid_chooser_close(chooser);
    } else {
        for (uint32_t i = 0; i < piece->count; i++)
            draw(drawing, piece->parts[i]);
    }
    drawing->groups[piece->group].start = start;
    drawing->groups[piece->group].end = out->size;
}

OVID_BUILTIN(ovid_draw_from_regex)
{
    struct ovid_chooser *chooser = &ev->chooser;
    const struct piece *plan = plan_for(ev, args[0]);
    size_t recorded = chooser->record ? chooser->record->count : 0;

    for (int tries = 0; plan && tries < (chooser->script ? 1 : TRIES); tries++) {
        struct drawing drawing = {.ev = ev, .start = ev->scratch.size};
        if (chooser->record)
            chooser->record->count = recorded;
        ovid_chooser_open(chooser, OVID_CHOICE_SPAN, call);
        draw(&drawing, plan);
        ovid_chooser_close(chooser);
        struct ovid_value text = ovid_take_text(ev, drawing.start);
        if (!ovid_is_set(text) || text.size + drawing.turns > OVID_MAX_ITEMS)
            return ovid_error(ev, "the repeats of %s make too long a text", ovid_show(ev, args[0]));
        struct ovid_value matches = ovid_regex_covers(ev, text, args[0]);
        if (!ovid_is_set(matches) || matches.i)
            return matches.i ? text : matches;
    }
    return plan ? ovid_discard(ev, OVID_BY_DRAW) : ovid_unset();
}
