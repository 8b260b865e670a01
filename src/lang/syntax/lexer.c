#include "lang/syntax/lexer.h"

#include <ctype.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "value/number.h"

#define QUOTE_HINT "write text in double quotes; ' after a name marks the follow-up"

void ovid_lexer_fail(struct ovid_lexer *lexer, struct ovid_place place, const char *hint,
                     const char *format, ...)
{
    struct ovid_buffer message = {0};
    va_list args;

    lexer->token = OVID_AT_END;
    if (lexer->failed)
        return;
    lexer->failed = true;
    va_start(args, format);
    ovid_buffer_vprintf(&message, format, args);
    va_end(args);
    ovid_fail_at(lexer->err, place, "%s", ovid_buffer_text(&message));
    ovid_hint(lexer->err, "%s", hint ? hint : "");
    ovid_buffer_free(&message);
}

static const char *hint_for_slip(struct ovid_value typed)
{
    static const struct {
        const char *typed, *hint;
    } slips[] = {
        {"=", "to compare, write `==`"},
        {"&& &&=", "write `and`"},
        {"||", "write `or`"},
        {"!", "write `not`"},
        {"<> =! \u2260", "write `!=`"},
        {"=< \u2264", "write `<=`"},
        {"=> \u2265", "write `>=`"},
        {"=~ ~ \u2248", "to compare with a tolerance, write `~=`"},
        {"+= -= *= /=", "values never change in place: write `x' = x + 1`"},
        {"? then", "write `a if condition else b`"},
        {"' \u2018 ` \u201c \u201d", QUOTE_HINT},
        {"\u2019 \u2032", "mark the follow-up with a plain apostrophe: x'"},
        {"\u2212 \u2013", "write a plain `-`"},
        {"//", "comments start with `#`"},
        {";", "write one statement a line"},
        {"within", "`within` comes once, at the very end of an `expect`"},
    };

    for (size_t i = 0; i < OVID_COUNT(slips); i++)
        if (ovid_word_index(slips[i].typed, typed.text, typed.size) >= 0)
            return slips[i].hint;
    return NULL;
}

void ovid_lexer_unexpected(struct ovid_lexer *lexer, const char *wanted)
{
    struct ovid_value typed = ovid_place_text(lexer->place);

    if (lexer->token == OVID_AT_NEWLINE)
        ovid_lexer_fail(lexer, lexer->place,
                        "a statement goes on over several lines only inside brackets",
                        "expected %s, found the end of the line", wanted);
    else if (lexer->token == OVID_AT_END)
        ovid_lexer_fail(lexer, lexer->place, NULL, "expected %s, found the end of the file",
                        wanted);
    else if (lexer->token == OVID_AT_TEXT)
        ovid_lexer_fail(lexer, lexer->place, NULL, "expected %s, found text", wanted);
    else
        ovid_lexer_fail(lexer, lexer->place, hint_for_slip(typed), "expected %s, found `%.*s`",
                        wanted, (int)typed.size, typed.text);
}

static const char *skip_blanks(const char *at, const char *end, bool newlines_too)
{
    while (at < end) {
        const char *next = at;
        uint32_t character = ovid_utf8_next(&next, end);
        if (character == '#')
            at += strcspn(at, "\n");
        else if (character == '\\' && *next == '\n')
            at = next + 1;
        else if (character == '\n' ? newlines_too : ovid_is_space(character) || character == 0xFEFF)
            at = next;
        else
            break;
    }
    return at;
}

static const char *skip_word(const char *at, const char *end)
{
    for (const char *next = at; at < end; at = next) {
        uint32_t character = ovid_utf8_next(&next, end);
        if (character != '_' && !ovid_is_letter(character) && !ovid_is_digit(character))
            break;
    }
    return at;
}

static void take(struct ovid_lexer *lexer, enum ovid_token token, const char *end)
{
    lexer->token = token;
    lexer->place.end = (uint32_t)(end - lexer->place.source->text);
}

static void read_number(struct ovid_lexer *lexer, const char *start, const char *end)
{
    bool based = start[0] == '0' && start[1] && strchr("xXoObB", start[1]);
    const char *at = start + (based ? 0 : strspn(start, "0123456789_."));

    if (!based && tolower(at[0]) == 'e' &&
        (isdigit(at[1]) || ((at[1] == '+' || at[1] == '-') && isdigit(at[2]))))
        at += 2 + strspn(at + 2, "0123456789_");
    /* `4ulp` reads as it looks. */
    if (strncmp(at, "ulp", 3) != 0)
        at = skip_word(at, end);
    take(lexer, OVID_AT_NUMBER, at);

    int size = (int)(at - start);
    enum ovid_parsed parsed = ovid_parse_integer(start, size, based ? 0 : 10, &lexer->number);
    if (parsed == OVID_TOO_LARGE)
        ovid_lexer_fail(lexer, lexer->place, "add `.0` to make it a float",
                        "this int does not fit in 64 bits");
    else if (parsed == OVID_PARSED && !based && start[0] == '0' && lexer->number.u)
        ovid_lexer_fail(lexer, lexer->place, "drop it, or write 0o for octal",
                        "an int cannot start with a zero");
    else if (parsed != OVID_PARSED && (based || !ovid_parse_float(start, size, &lexer->number)))
        ovid_lexer_fail(lexer, lexer->place, "to multiply, write `*`", "`%.*s` is not a number",
                        size, start);
}

static void read_word(struct ovid_lexer *lexer, const char *start, const char *end)
{
    bool prefix = end - start <= 2 && strspn(start, "fFrRbB") >= (size_t)(end - start);

    lexer->primed = *end == '\'';
    if (prefix && *end == '"') {
        take(lexer, OVID_AT_TEXT, end + 1);
        return;
    }
    take(lexer, OVID_AT_NAME, end + lexer->primed);
    if (lexer->primed && end[1] == '\'')
        ovid_lexer_fail(lexer, lexer->place, "make further runs with `let again = run(x = ...)`",
                        "a relation has only one primed follow-up");
    else if (lexer->primed && prefix &&
             (isalnum(end[1]) || end[1] == '{' || end[1] == '\\' || strncmp(end + 1, "--", 2) == 0))
        ovid_lexer_fail(lexer, lexer->place, QUOTE_HINT, "text cannot be in single quotes");
}

static void read_symbol(struct ovid_lexer *lexer, const char *at, const char *end)
{
    const char *pairs = "** // << >> == != <= >= ~= <~ >~ && || <> =< => += -= *= /=";
    const char *next = at;

    if (at + 1 < end && ovid_word_index(pairs, at, 2) >= 0)
        next += 2;
    else
        ovid_utf8_next(&next, end);
    take(lexer, OVID_AT_SYMBOL, next);
}

void ovid_lexer_resume(struct ovid_lexer *lexer, uint32_t offset)
{
    const struct ovid_source *source = lexer->place.source;
    const char *end = source->text + source->size;

    if (lexer->failed)
        return;
    const char *at = skip_blanks(source->text + offset, end, lexer->brackets > 0);
    const char *word_end = skip_word(at, end);
    lexer->previous_end = offset;
    lexer->place.start = (uint32_t)(at - source->text);
    lexer->primed = false;
    if (at == end)
        take(lexer, OVID_AT_END, at);
    else if (*at == '\n')
        take(lexer, OVID_AT_NEWLINE, at + 1);
    else if (*at == '"')
        take(lexer, OVID_AT_TEXT, at + 1);
    else if (isdigit(at[0]) || (at[0] == '.' && isdigit(at[1])))
        read_number(lexer, at, end);
    else if (word_end > at)
        read_word(lexer, at, word_end);
    else
        read_symbol(lexer, at, end);
}

void ovid_lexer_next(struct ovid_lexer *lexer)
{
    ovid_lexer_resume(lexer, lexer->place.end);
}

void ovid_lexer_start(struct ovid_lexer *lexer, const struct ovid_source *source,
                      struct ovid_arena *arena, struct ovid_error *err)
{
    *lexer = (struct ovid_lexer){.arena = arena, .err = err, .place.source = source};
    ovid_lexer_next(lexer);
}

bool ovid_lexer_at(const struct ovid_lexer *lexer, const char *text)
{
    struct ovid_value typed = ovid_place_text(lexer->place);

    return (lexer->token == OVID_AT_NAME || lexer->token == OVID_AT_SYMBOL) &&
           strncmp(typed.text, text, typed.size) == 0 && !text[typed.size];
}

bool ovid_lexer_accept(struct ovid_lexer *lexer, const char *text)
{
    if (!ovid_lexer_at(lexer, text))
        return false;
    ovid_lexer_next(lexer);
    return true;
}

void ovid_lexer_expect(struct ovid_lexer *lexer, const char *text)
{
    if (!ovid_lexer_accept(lexer, text))
        ovid_lexer_unexpected(lexer, ovid_arena_printf(lexer->arena, "`%s`", text));
}

struct ovid_lexer ovid_lexer_peek(const struct ovid_lexer *lexer)
{
    struct ovid_lexer ahead = *lexer;

    ovid_lexer_next(&ahead);
    return ahead;
}

const char *ovid_lexer_word(const struct ovid_lexer *lexer)
{
    struct ovid_value typed = ovid_place_text(lexer->place);

    return ovid_arena_copy(lexer->arena, typed.text, typed.size - lexer->primed);
}

struct ovid_place ovid_lexer_span(const struct ovid_lexer *lexer, uint32_t start)
{
    return (struct ovid_place){lexer->place.source, start, OVID_MAX(start, lexer->previous_end)};
}
