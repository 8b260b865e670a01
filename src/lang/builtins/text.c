/* Python's methods of text. */
#include "lang/builtins/text.h"

#include "base/utf8.h"
#include "lang/access.h"
#include "lang/builtins/builtin.h"
#include "value/array.h"
#include "value/compare.h"

enum { LEFT = 1, RIGHT = 2 };

static const char *end_of(struct ovid_value text)
{
    return text.text + text.size;
}

static struct ovid_value between(const char *start, const char *end)
{
    return ovid_text(start, (size_t)(end - start));
}

static const char *search(const char *at, const char *end, struct ovid_value part)
{
    return part.size ? memmem(at, (size_t)(end - at), part.text, part.size) : at;
}

static bool is_among(uint32_t character, struct ovid_value characters)
{
    if (!ovid_is_set(characters))
        return ovid_is_space(character);
    for (const char *at = characters.text; at < end_of(characters);)
        if (ovid_utf8_next(&at, end_of(characters)) == character)
            return true;
    return false;
}

/* Moves past the characters that are (or are not) among `characters`. */
static const char *skip(const char *at, const char *end, struct ovid_value characters, bool among)
{
    for (const char *next = at;
         at < end && is_among(ovid_utf8_next(&next, end), characters) == among;)
        at = next;
    return at;
}

static struct ovid_value stripped(struct ovid_value text, struct ovid_value characters, int sides)
{
    const char *start = sides & LEFT ? skip(text.text, end_of(text), characters, true) : text.text,
               *end = start;

    if (!(sides & RIGHT))
        return between(start, end_of(text));
    for (const char *at = start; at < end_of(text);)
        if (!is_among(ovid_utf8_next(&at, end_of(text)), characters))
            end = at;
    return between(start, end);
}

struct ovid_value ovid_strip_space(struct ovid_value text)
{
    return stripped(text, ovid_unset(), LEFT | RIGHT);
}

static OVID_BUILTIN(strip)
{
    return stripped(args[0], args[1], call->builtin->variant);
}

static OVID_BUILTIN(join)
{
    size_t start = ev->scratch.size;

    for (uint32_t i = 0; i < args[1].size && ev->scratch.size - start <= OVID_MAX_TEXT; i++) {
        struct ovid_value item = args[1].items[i];
        if (item.type != OVID_TEXT) {
            ovid_error(ev, "`join` takes a list of text, but one item is %s", ovid_show(ev, item));
            return ovid_advise(ev, "write \",\".join(str(v) for v in xs)");
        }
        ovid_buffer_add(&ev->scratch, args[0].text, i ? args[0].size : 0);
        ovid_buffer_add(&ev->scratch, item.text, item.size);
    }
    return ovid_take_text(ev, start);
}

/* A negative or absent limit is none. */
static uint64_t limit_of(struct ovid_value limit)
{
    return ovid_is_set(limit) && ovid_as_wide(limit) >= 0 ? limit.u : UINT64_MAX;
}

static OVID_BUILTIN(split)
{
    struct ovid_value parts = ovid_list(NULL, 0), separator = args[1];
    const char *at = args[0].text, *end = end_of(args[0]);

    if (ovid_is_set(separator) && !separator.size) {
        ovid_error(ev, "the separator is empty");
        return ovid_advise(ev, "`list(text)` gives the characters");
    }
    for (uint64_t left = limit_of(args[2]); at; left--) {
        if (!separator.size && (at = skip(at, end, separator, true)) == end)
            break;
        const char *cut = !left            ? NULL
                          : separator.size ? search(at, end, separator)
                                           : skip(at, end, separator, false);
        if (!ovid_push(ev, &parts, between(at, cut ? cut : end)))
            return ovid_unset();
        at = cut ? cut + separator.size : NULL;
    }
    return parts;
}

static OVID_BUILTIN(splitlines)
{
    struct ovid_value lines = ovid_list(NULL, 0),
                      breaks = ovid_string("\n\r\v\f\x1c\x1d\x1e\xc2\x85\u2028\u2029");
    const char *end = end_of(args[0]);

    for (const char *at = args[0].text, *next; at < end; at = next) {
        const char *cut = at;
        while (cut < end && *cut >= ' ' && *cut <= '~')
            cut++;
        next = cut = skip(cut, end, breaks, false);
        if (next < end && ovid_utf8_next(&next, end) == '\r' && next < end && *next == '\n')
            next++;
        if (!ovid_push(ev, &lines, between(at, ovid_truth(args[1]) ? next : cut)))
            return ovid_unset();
    }
    return lines;
}

static OVID_BUILTIN(partition)
{
    const char *end = end_of(args[0]), *found = search(args[0].text, end, args[1]);
    const char *cuts[] = {args[0].text, found ? found : end, found ? found + args[1].size : end,
                          end};
    struct ovid_value *parts = ovid_items(&ev->arena, 3);

    for (int i = 0; i < 3; i++)
        parts[i] = between(cuts[i], cuts[i + 1]);
    return args[1].size ? ovid_list(parts, 3) : ovid_error(ev, "the separator is empty");
}

static OVID_BUILTIN(replace)
{
    const char *at = args[0].text, *end = end_of(args[0]), *from = at, *found;
    size_t start = ev->scratch.size;

    for (uint64_t left = limit_of(args[3]); left && ev->scratch.size - start <= OVID_MAX_TEXT;
         left--) {
        found = from;
        if (args[1].size && !(found = search(from, end, args[1])))
            break;
        ovid_buffer_add(&ev->scratch, at, (size_t)(found - at));
        ovid_buffer_add(&ev->scratch, args[2].text, args[2].size);
        at = from = found + args[1].size;
        if (from == end && !args[1].size)
            break;
        if (!args[1].size)
            ovid_utf8_next(&from, end);
    }
    ovid_buffer_add(&ev->scratch, at, (size_t)(end - at));
    return ovid_take_text(ev, start);
}

/* The part of args[0] from args[2] to args[3], and where it starts; -1 if it lies past the end. */
static struct ovid_value window(struct ovid_evaluator *ev, const struct ovid_value *args,
                                int64_t *start)
{
    ovid_wide length = ovid_length(ev, args[0]), from = ovid_as_wide(ovid_or(args[2], ovid_int(0))),
              to = ovid_as_wide(ovid_or(args[3], ovid_integer(length)));

    from = from < 0 ? OVID_MAX(from + length, 0) : from;
    to = to < 0 ? OVID_MAX(to + length, 0) : OVID_MIN(to, length);
    *start = from <= to ? (int64_t)from : -1;
    return ovid_slice(ev, args[0], (struct ovid_value[]){args[2], args[3], ovid_none()});
}

static bool is_searchable(struct ovid_evaluator *ev, const struct ovid_value *args,
                          const struct ovid_node *call)
{
    if (ovid_has_items(args[0]) || (ovid_is_string(args[0]) && args[1].type == args[0].type))
        return true;
    ovid_error(ev, "`%s` cannot look for %s in %s", call->builtin->name, ovid_type_name(args[1]),
               ovid_type_name(args[0]));
    return false;
}

static OVID_BUILTIN(count)
{
    int64_t start, total = 0;

    if (!is_searchable(ev, args, call))
        return ovid_unset();
    struct ovid_value within = window(ev, args, &start);
    if (!ovid_is_set(within))
        return within;
    if (ovid_has_items(within)) {
        for (uint32_t i = 0; i < within.size; i++)
            total += ovid_equal(ovid_item_in(&ev->arena, within, i), args[1]);
    } else if (args[1].size == 0) {
        total = start < 0 ? 0 : ovid_length(ev, within) + 1;
    } else {
        for (const char *at = within.text; (at = search(at, end_of(within), args[1]));
             at += args[1].size)
            total++;
    }
    return ovid_int(total);
}

enum { FIRST, LAST, FIRST_OR_FAIL };

static OVID_BUILTIN(find)
{
    int64_t start, index = -1;

    if (!is_searchable(ev, args, call))
        return ovid_unset();
    struct ovid_value within = window(ev, args, &start);
    if (!ovid_is_set(within))
        return within;
    if (ovid_has_items(within)) {
        for (uint32_t i = 0; i < within.size && index < 0; i++)
            index = ovid_equal(ovid_item_in(&ev->arena, within, i), args[1]) ? (int64_t)i : -1;
    } else if (start >= 0) {
        const char *found = search(within.text, end_of(within), args[1]);
        for (const char *later; call->builtin->variant == LAST && found && found < end_of(within) &&
                                (later = search(found + 1, end_of(within), args[1]));)
            found = later;
        within.size = found ? (uint32_t)(found - within.text) : 0;
        index = found ? (int64_t)ovid_length(ev, within) : -1;
    }
    if (index < 0 && call->builtin->variant == FIRST_OR_FAIL)
        return ovid_error(ev, "%s is not in %s", ovid_show(ev, args[1]), ovid_show(ev, args[0]));
    return ovid_int(index < 0 ? -1 : start + index);
}

static bool has_affix(struct ovid_value text, struct ovid_value affix, int side)
{
    return affix.size <= text.size &&
           (!affix.size || memcmp(side == LEFT ? text.text : end_of(text) - affix.size, affix.text,
                                  affix.size) == 0);
}

static OVID_BUILTIN(starts_or_ends)
{
    struct ovid_value affixes = args[1].type == OVID_LIST ? args[1] : ovid_list(&args[1], 1);
    int64_t start;
    struct ovid_value within = window(ev, args, &start);

    for (uint32_t i = 0; i < affixes.size; i++) {
        if (affixes.items[i].type != args[0].type)
            return ovid_error(ev, "`%s` takes text, not %s", call->builtin->name,
                              ovid_show(ev, affixes.items[i]));
        if (start >= 0 && has_affix(within, affixes.items[i], call->builtin->variant))
            return ovid_bool(true);
    }
    return ovid_bool(false);
}

static OVID_BUILTIN(remove_affix)
{
    uint32_t size = has_affix(args[0], args[1], call->builtin->variant) ? args[1].size : 0;

    return ovid_text(args[0].text + (call->builtin->variant == LEFT ? size : 0),
                     args[0].size - size);
}

static OVID_BUILTIN(change_case)
{
    size_t start = ev->scratch.size;

    ovid_utf8_change_case(args[0].text, args[0].size, call->builtin->variant, &ev->scratch);
    return ovid_take_text(ev, start);
}

enum { DIGITS = 1, LETTERS = 2, SPACES = 4 };

static OVID_BUILTIN(consists_of)
{
    for (const char *at = args[0].text; at < end_of(args[0]);) {
        uint32_t character = ovid_utf8_next(&at, end_of(args[0]));
        int kind = ovid_is_digit(character)    ? DIGITS
                   : ovid_is_letter(character) ? LETTERS
                   : ovid_is_space(character)  ? SPACES
                                               : 0;
        if (!(kind & call->builtin->variant))
            return ovid_bool(false);
    }
    return ovid_bool(args[0].size);
}

/* zfill is the one without a side. */
static OVID_BUILTIN(pad)
{
    int side = call->builtin->variant;
    struct ovid_value text = args[0],
                      fill = side ? ovid_or(args[2], ovid_string(" ")) : ovid_string("0");
    ovid_wide missing = ovid_as_wide(args[1]) - ovid_length(ev, text);
    size_t start = ev->scratch.size;
    size_t head =
        side == LEFT ? text.size : !side && text.size && (*text.text == '+' || *text.text == '-');

    if (ovid_length(ev, fill) != 1)
        return ovid_error(ev, "the fill is one character, not %s", ovid_show(ev, fill));
    if (!ovid_text_fits(ev, missing * fill.size))
        return ovid_unset();
    ovid_buffer_add(&ev->scratch, text.text, head);
    while (missing-- > 0)
        ovid_buffer_add(&ev->scratch, fill.text, fill.size);
    ovid_buffer_add(&ev->scratch, text.text + head, text.size - head);
    return ovid_take_text(ev, start);
}

const struct ovid_builtin ovid_text_builtins[] = {
    {".join", "text:t xs:s", join, {0}, 0},
    {".split", "text:t sep:t? maxsplit:i?", split, {0}, 0},
    {".splitlines", "text:t keepends:a?", splitlines, {0}, 0},
    {".partition", "text:t sep:t", partition, {0}, 0},
    {".strip", "text:t chars:t?", strip, {LEFT | RIGHT}, 0},
    {".lstrip", "text:t chars:t?", strip, {LEFT}, 0},
    {".rstrip", "text:t chars:t?", strip, {RIGHT}, 0},
    {".replace", "text:t old:t new:t count:i?", replace, {0}, 0},
    {".count", "text:a part:a start:i? end:i?", count, {0}, 0},
    {".find", "text:b part:b start:i? end:i?", find, {FIRST}, 0},
    {".rfind", "text:b part:b start:i? end:i?", find, {LAST}, 0},
    {".index", "text:a part:a start:i? end:i?", find, {FIRST_OR_FAIL}, 0},
    {".startswith", "text:b prefix:a start:i? end:i?", starts_or_ends, {LEFT}, 0},
    {".endswith", "text:b suffix:a start:i? end:i?", starts_or_ends, {RIGHT}, 0},
    {".removeprefix", "text:t prefix:t", remove_affix, {LEFT}, 0},
    {".removesuffix", "text:t suffix:t", remove_affix, {RIGHT}, 0},
    {".upper", "text:t", change_case, {true}, 0},
    {".lower", "text:t", change_case, {false}, 0},
    {".isdigit", "text:t", consists_of, {DIGITS}, 0},
    {".isalpha", "text:t", consists_of, {LETTERS}, 0},
    {".isalnum", "text:t", consists_of, {DIGITS | LETTERS}, 0},
    {".isspace", "text:t", consists_of, {SPACES}, 0},
    {".ljust", "text:t width:i fill:t?", pad, {LEFT}, 0},
    {".rjust", "text:t width:i fill:t?", pad, {RIGHT}, 0},
    {".zfill", "text:t width:i", pad, {0}, 0},
    {0},
};
