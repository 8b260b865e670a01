/* Text literals: escapes, raw text, bytes and f-strings. */
#include <ctype.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "lang/syntax/parser.h"

struct literal {
    struct ovid_lexer *lexer;
    struct ovid_place opening;
    const char *text, *at, *quote;
    bool raw, formatted, bytes;
    struct ovid_buffer plain; /* read since the last piece was added */
};

static void read_pieces(struct literal *literal, struct ovid_node *join, const char *closer);

static struct ovid_place here(const struct literal *literal, uint32_t size)
{
    uint32_t start = (uint32_t)(literal->at - literal->text);

    return (struct ovid_place){literal->opening.source, start, start + size};
}

static void put_code(struct literal *literal, unsigned long code)
{
    if (literal->bytes)
        ovid_buffer_putc(&literal->plain, (char)code);
    else if (!ovid_utf8_put(&literal->plain, (uint32_t)code))
        ovid_lexer_fail(literal->lexer, here(literal, 2), NULL, "U+%lX is not a character", code);
}

static void read_escape(struct literal *literal)
{
    const char *names = "\\\"'abfnrtv", *at = literal->at + 1,
               *named = *at ? strchr(names, *at) : NULL;
    size_t size = 0;
    char digits[9] = "";

    if (literal->raw) {
        /* As in Python, a quote after a backslash does not end raw text. */
        size = *at == '"' || *at == '\\';
        ovid_buffer_add(&literal->plain, literal->at, 1 + size);
    } else if (named || *at == '\n') {
        size = 1;
        if (named)
            ovid_buffer_putc(&literal->plain, "\\\"'\a\b\f\n\r\t\v"[named - names]);
    } else if (*at >= '0' && *at <= '7') {
        size = OVID_MIN(strspn(at, "01234567"), 3);
        put_code(literal, strtoul(memcpy(digits, at, size), NULL, 8));
    } else if (*at == 'x' || (tolower(*at) == 'u' && !literal->bytes)) {
        size_t count = *at == 'x' ? 2 : *at == 'u' ? 4 : 8;
        if (strspn(at + 1, "0123456789abcdefABCDEF") < count) {
            ovid_lexer_fail(literal->lexer, here(literal, 2),
                            "for a plain backslash, write \\\\ or use r\"...\"",
                            "`\\%c` needs %zu hexadecimal digits", *at, count);
            return;
        }
        put_code(literal, strtoul(memcpy(digits, at + 1, count), NULL, 16));
        size = 1 + count;
    } else if (*at == 'N' && at[1] == '{') {
        ovid_lexer_fail(literal->lexer, here(literal, 2), "type the character, or its \\u number",
                        "characters cannot be given by name");
    } else {
        ovid_buffer_putc(&literal->plain, '\\');
    }
    literal->at = at + size;
}

static void flush(struct literal *literal, struct ovid_node *join)
{
    struct ovid_arena *arena = literal->lexer->arena;
    struct ovid_value text = ovid_text_copy(arena, literal->plain.data, literal->plain.size);

    text.type = literal->bytes ? OVID_BYTES : OVID_TEXT;
    ovid_node_add(arena, join, ovid_node_constant(arena, text, literal->opening));
    literal->plain.size = 0;
}

static struct ovid_node *read_field_value(struct literal *literal)
{
    struct ovid_lexer *lexer = literal->lexer;

    lexer->brackets++;
    ovid_lexer_resume(lexer, here(literal, 1).end);
    struct ovid_node *value = ovid_parse_expression(lexer);
    lexer->brackets--;
    literal->at = literal->text + lexer->place.start;
    return value;
}

/* {value=!r:format} */
static void read_field(struct literal *literal, struct ovid_node *join)
{
    struct ovid_lexer *lexer = literal->lexer;
    struct ovid_node *field = ovid_node_new(lexer->arena, OVID_FORMAT, here(literal, 1));
    struct ovid_node *format = ovid_node_new(lexer->arena, OVID_JOIN, field->place);
    const char *start = literal->at + 1;

    ovid_node_add(lexer->arena, field, read_field_value(literal));
    if (!lexer->failed && *literal->at == '=') {
        literal->at += 1 + strspn(literal->at + 1, " ");
        ovid_buffer_add(&literal->plain, start, (size_t)(literal->at - start));
        field->op = *literal->at == ':' ? 0 : 'r';
    }
    flush(literal, join);
    if (literal->at[0] == '!' && (literal->at[1] == 'r' || literal->at[1] == 's')) {
        field->op = (uint8_t)literal->at[1];
        literal->at += 2;
    }
    if (*literal->at == ':' && lexer->nesting < OVID_MAX_NESTING) {
        literal->at++;
        lexer->nesting++;
        read_pieces(literal, format, "}");
        lexer->nesting--;
    } else if (*literal->at == '}') {
        literal->at++;
    } else {
        ovid_lexer_fail(lexer, field->place, "for a plain brace, write {{",
                        "this `{` is not closed after its expression");
    }
    flush(literal, format);
    field->place.end = here(literal, 0).end;
    ovid_node_add(lexer->arena, field, format);
    ovid_node_add(lexer->arena, join, field);
}

static void read_pieces(struct literal *literal, struct ovid_node *join, const char *closer)
{
    while (!literal->lexer->failed) {
        char byte = *literal->at;
        bool brace = literal->formatted && (byte == '{' || byte == '}');
        if (strncmp(literal->at, closer, strlen(closer)) == 0) {
            literal->at += strlen(closer);
            return;
        }
        if (!byte || (byte == '\n' && !literal->quote[1])) {
            ovid_lexer_fail(literal->lexer, literal->opening,
                            "end it with \", or use \"\"\" for several lines",
                            "this text is not closed");
        } else if (byte == '\\') {
            read_escape(literal);
        } else if (!brace || literal->at[1] == byte) {
            ovid_buffer_putc(&literal->plain, byte);
            literal->at += 1 + brace;
        } else if (byte == '{') {
            read_field(literal, join);
        } else {
            ovid_lexer_fail(literal->lexer, here(literal, 1), "for a plain brace, write }}",
                            "this `}` closes nothing");
        }
    }
}

struct ovid_node *ovid_parse_text(struct ovid_lexer *lexer)
{
    struct ovid_node *join = ovid_node_new(lexer->arena, OVID_JOIN, lexer->place);
    struct literal literal = {.lexer = lexer, .text = lexer->place.source->text};

    for (bool first = true; lexer->token == OVID_AT_TEXT; first = false) {
        bool bytes = false;
        literal.opening = lexer->place;
        literal.raw = literal.formatted = false;
        for (literal.at = literal.text + lexer->place.start; *literal.at != '"'; literal.at++) {
            literal.raw |= tolower(*literal.at) == 'r';
            literal.formatted |= tolower(*literal.at) == 'f';
            bytes |= tolower(*literal.at) == 'b';
        }
        if ((!first && bytes != literal.bytes) || (bytes && literal.formatted))
            ovid_lexer_fail(lexer, lexer->place, NULL, "bytes and text do not mix");
        literal.bytes = bytes;
        literal.quote = strncmp(literal.at, "\"\"\"", 3) == 0 ? "\"\"\"" : "\"";
        literal.at += strlen(literal.quote);
        read_pieces(&literal, join, literal.quote);
        ovid_lexer_resume(lexer, here(&literal, 0).end);
    }
    flush(&literal, join);
    ovid_buffer_free(&literal.plain);

    struct ovid_node *node = join->count == 1 ? join->kids[0] : join;
    node->place = ovid_lexer_span(lexer, join->place.start);
    return node;
}
