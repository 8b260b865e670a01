/* Python's expression grammar, by recursive descent. */
#include "base/suggest.h"
#include "lang/syntax/parser.h"

#define KEYWORDS "and or not in is if else for lambda None True False"

typedef struct ovid_node *rule(struct ovid_lexer *lexer);

static struct ovid_node *parse_or(struct ovid_lexer *lexer);
static struct ovid_node *parse_unary(struct ovid_lexer *lexer);

static struct ovid_node *begin(struct ovid_lexer *lexer, enum ovid_kind kind)
{
    return ovid_node_new(lexer->arena, kind, lexer->place);
}

static void add(struct ovid_lexer *lexer, struct ovid_node *node, struct ovid_node *kid)
{
    ovid_node_add(lexer->arena, node, kid);
    if (node->height > OVID_MAX_HEIGHT)
        ovid_lexer_fail(lexer, lexer->place, "use a list and `sum`, or split it with `let`",
                        "an expression can have at most %d operators in a row", OVID_MAX_HEIGHT);
}

/* A node that starts with `first`, which has been read. */
static struct ovid_node *extend(struct ovid_lexer *lexer, enum ovid_kind kind,
                                struct ovid_node *first, uint32_t start)
{
    struct ovid_node *node = begin(lexer, kind);

    node->place.start = start;
    add(lexer, node, first);
    return node;
}

static struct ovid_node *finish(struct ovid_lexer *lexer, struct ovid_node *node)
{
    node->place = ovid_lexer_span(lexer, node->place.start);
    return node;
}

static struct ovid_node *constant(struct ovid_lexer *lexer, struct ovid_value value)
{
    return ovid_node_constant(lexer->arena, value, lexer->place);
}

static struct ovid_node *nested(struct ovid_lexer *lexer, rule *parse)
{
    if (lexer->nesting >= OVID_MAX_NESTING) {
        ovid_lexer_fail(lexer, lexer->place, "split it with `let`",
                        "an expression can nest at most %d deep", OVID_MAX_NESTING);
        return constant(lexer, ovid_none());
    }
    lexer->nesting++;
    struct ovid_node *node = parse(lexer);
    lexer->nesting--;
    return node;
}

static struct ovid_place open_bracket(struct ovid_lexer *lexer)
{
    struct ovid_place opening = lexer->place;

    lexer->brackets++;
    ovid_lexer_next(lexer);
    return opening;
}

static void close_bracket(struct ovid_lexer *lexer, struct ovid_place opening, const char *closer)
{
    const char *text = opening.source->text;

    lexer->brackets--;
    if (lexer->failed || ovid_lexer_accept(lexer, closer))
        return;
    /* Something odd at the start of a later line is more likely the next statement. */
    if (lexer->token == OVID_AT_END ||
        memchr(text + lexer->previous_end, '\n', lexer->place.start - lexer->previous_end))
        ovid_lexer_fail(lexer, opening,
                        ovid_arena_printf(lexer->arena, "add `%s`, or a comma before line %u",
                                          closer, ovid_place_line(lexer->place)),
                        "this `%c` is not closed", text[opening.start]);
    else
        ovid_lexer_unexpected(lexer, ovid_arena_printf(lexer->arena, "`,` or `%s`", closer));
}

static bool at_keyword(const struct ovid_lexer *lexer)
{
    struct ovid_value typed = ovid_place_text(lexer->place);

    return lexer->token == OVID_AT_NAME && ovid_word_index(KEYWORDS, typed.text, typed.size) >= 0;
}

static struct ovid_node *parse_word(struct ovid_lexer *lexer, const char *wanted)
{
    struct ovid_node *node = begin(lexer, OVID_NAME);

    node->name = ovid_lexer_word(lexer);
    node->primed = lexer->primed;
    if (lexer->token != OVID_AT_NAME)
        ovid_lexer_unexpected(lexer, wanted);
    ovid_lexer_next(lexer);
    return node;
}

struct ovid_node *ovid_parse_name(struct ovid_lexer *lexer)
{
    if (at_keyword(lexer))
        ovid_lexer_fail(lexer, lexer->place, "choose another name, or add `_` to it",
                        "`%s` is a word of the language", ovid_lexer_word(lexer));
    if (lexer->primed)
        ovid_lexer_fail(
            lexer, lexer->place,
            "to set the follow-up's input, write `x' = ...` alone on a line of a relation",
            "a name cannot have a prime here");
    return parse_word(lexer, "a name");
}

/* Adds comma-separated items up to `closer`. */
static void parse_items(struct ovid_lexer *lexer, struct ovid_node *node, const char *closer,
                        rule *item)
{
    while (!ovid_lexer_at(lexer, closer)) {
        add(lexer, node, item(lexer));
        if (!ovid_lexer_accept(lexer, ","))
            break;
    }
}

static struct ovid_node *parse_pattern_part(struct ovid_lexer *lexer)
{
    if (!ovid_lexer_at(lexer, "(") && !ovid_lexer_at(lexer, "["))
        return ovid_parse_name(lexer);
    const char *closer = ovid_lexer_at(lexer, "(") ? ")" : "]";
    struct ovid_place opening = open_bracket(lexer);
    struct ovid_node *pattern = nested(lexer, ovid_parse_pattern);
    close_bracket(lexer, opening, closer);
    if (*closer == ']' && pattern->kind == OVID_NAME)
        ovid_node_wrap(lexer->arena, pattern, OVID_MAKE_LIST);
    return pattern;
}

struct ovid_node *ovid_parse_pattern(struct ovid_lexer *lexer)
{
    struct ovid_node *first = parse_pattern_part(lexer);

    if (!ovid_lexer_at(lexer, ","))
        return first;
    struct ovid_node *node = extend(lexer, OVID_MAKE_LIST, first, first->place.start);
    while (ovid_lexer_accept(lexer, ",") && !ovid_lexer_at(lexer, "in") &&
           !ovid_lexer_at(lexer, ")"))
        add(lexer, node, parse_pattern_part(lexer));
    return finish(lexer, node);
}

static struct ovid_node *parse_parameter(struct ovid_lexer *lexer)
{
    struct ovid_node *name = ovid_parse_name(lexer);

    if (ovid_lexer_at(lexer, "="))
        ovid_lexer_fail(lexer, lexer->place, "pass the value in each call",
                        "a parameter cannot have a default");
    return name;
}

struct ovid_node *ovid_parse_parameters(struct ovid_lexer *lexer)
{
    struct ovid_node *node = begin(lexer, OVID_MAKE_LIST);
    struct ovid_place opening = open_bracket(lexer);

    parse_items(lexer, node, ")", parse_parameter);
    close_bracket(lexer, opening, ")");
    return finish(lexer, node);
}

/* `element` itself unless `for` follows it. */
static struct ovid_node *parse_clauses(struct ovid_lexer *lexer, struct ovid_node *element)
{
    if (!ovid_lexer_at(lexer, "for") || element->kind == OVID_SPREAD)
        return element;
    struct ovid_node *node = ovid_node_new(lexer->arena, OVID_COMPREHENSION, element->place);

    while (ovid_lexer_at(lexer, "for") || ovid_lexer_at(lexer, "if")) {
        if (node->count == OVID_MAX_NESTING)
            ovid_lexer_fail(lexer, lexer->place, NULL,
                            "a comprehension can have at most %d clauses", OVID_MAX_NESTING);
        if (ovid_lexer_accept(lexer, "if")) {
            add(lexer, node, parse_or(lexer));
            continue;
        }
        struct ovid_node *clause = begin(lexer, OVID_FOR);
        ovid_lexer_next(lexer);
        add(lexer, clause, ovid_parse_pattern(lexer));
        ovid_lexer_expect(lexer, "in");
        add(lexer, clause, parse_or(lexer));
        add(lexer, node, finish(lexer, clause));
    }
    add(lexer, node, element);
    return finish(lexer, node);
}

static struct ovid_node *parse_prefixed(struct ovid_lexer *lexer, enum ovid_kind kind,
                                        rule *operand)
{
    struct ovid_node *node = begin(lexer, kind);

    ovid_lexer_next(lexer);
    add(lexer, node, nested(lexer, operand));
    return finish(lexer, node);
}

static struct ovid_node *parse_item(struct ovid_lexer *lexer)
{
    return ovid_lexer_at(lexer, "*") ? parse_prefixed(lexer, OVID_SPREAD, parse_or)
                                     : ovid_parse_expression(lexer);
}

static struct ovid_node *parse_entry(struct ovid_lexer *lexer)
{
    uint32_t start = lexer->place.start;

    if (ovid_lexer_at(lexer, "**"))
        return parse_prefixed(lexer, OVID_SPREAD, parse_or);
    struct ovid_node *pair = extend(lexer, OVID_PAIR, ovid_parse_expression(lexer), start);
    if (ovid_lexer_at(lexer, "="))
        ovid_lexer_fail(lexer, lexer->place, "write a dict as {\"key\": value}",
                        "expected `:`, found `=`");
    if (!ovid_lexer_accept(lexer, ":"))
        ovid_lexer_fail(lexer, lexer->place,
                        "there are no sets: use a list, with `unique` if need be",
                        "expected `:` after a dict's key");
    add(lexer, pair, ovid_parse_expression(lexer));
    return finish(lexer, pair);
}

static struct ovid_node *parse_display(struct ovid_lexer *lexer, const char *closer)
{
    rule *item = *closer == '}' ? parse_entry : parse_item;
    struct ovid_node *node = begin(lexer, *closer == '}' ? OVID_MAKE_DICT : OVID_MAKE_LIST);
    struct ovid_place opening = open_bracket(lexer);

    if (!ovid_lexer_at(lexer, closer)) {
        struct ovid_node *first = item(lexer), *whole = parse_clauses(lexer, first);
        if (whole != first) {
            node = whole;
            node->place = opening;
        } else if (*closer == ')' && first->kind != OVID_SPREAD && !ovid_lexer_at(lexer, ",")) {
            close_bracket(lexer, opening, closer);
            return first;
        } else {
            add(lexer, node, first);
            if (ovid_lexer_accept(lexer, ","))
                parse_items(lexer, node, closer, item);
        }
    }
    close_bracket(lexer, opening, closer);
    return finish(lexer, node);
}

struct ovid_node *ovid_parse_atom(struct ovid_lexer *lexer)
{
    struct ovid_node *node;

    if (lexer->token == OVID_AT_TEXT)
        return ovid_parse_text(lexer);
    if (ovid_lexer_at(lexer, "("))
        return parse_display(lexer, ")");
    if (ovid_lexer_at(lexer, "["))
        return parse_display(lexer, "]");
    if (ovid_lexer_at(lexer, "{"))
        return parse_display(lexer, "}");
    if (lexer->token == OVID_AT_NAME && !at_keyword(lexer))
        return parse_word(lexer, "a value");

    if (lexer->token == OVID_AT_NUMBER) {
        node = constant(lexer, lexer->number);
    } else if (ovid_lexer_at(lexer, "True") || ovid_lexer_at(lexer, "False")) {
        node = constant(lexer, ovid_bool(ovid_lexer_at(lexer, "True")));
    } else {
        node = constant(lexer, ovid_none());
        if (!ovid_lexer_at(lexer, "None"))
            ovid_lexer_unexpected(lexer, "a value");
    }
    ovid_lexer_next(lexer);
    return node;
}

static struct ovid_node *parse_argument(struct ovid_lexer *lexer)
{
    if (lexer->token == OVID_AT_NAME) {
        struct ovid_lexer ahead = ovid_lexer_peek(lexer);
        if (ovid_lexer_at(&ahead, "=")) {
            const char *keyword = ovid_parse_name(lexer)->name;
            ovid_lexer_next(lexer);
            struct ovid_node *argument = ovid_parse_expression(lexer);
            argument->keyword = keyword;
            return argument;
        }
    }
    return parse_clauses(lexer, parse_item(lexer));
}

static struct ovid_node *parse_bound(struct ovid_lexer *lexer)
{
    bool absent = ovid_lexer_at(lexer, ":") || ovid_lexer_at(lexer, "]");

    return absent ? constant(lexer, ovid_none()) : ovid_parse_expression(lexer);
}

static void parse_subscript(struct ovid_lexer *lexer, struct ovid_node *node)
{
    struct ovid_place opening = open_bracket(lexer);
    struct ovid_node *key =
        ovid_lexer_at(lexer, ":") ? parse_bound(lexer) : ovid_parse_expression(lexer);

    if (ovid_lexer_accept(lexer, ",")) {
        key = extend(lexer, OVID_MAKE_LIST, key, key->place.start);
        parse_items(lexer, key, "]", parse_item);
        finish(lexer, key);
    }
    add(lexer, node, key);
    if (ovid_lexer_accept(lexer, ":")) {
        node->kind = OVID_SLICE;
        add(lexer, node, parse_bound(lexer));
        add(lexer, node,
            ovid_lexer_accept(lexer, ":") ? parse_bound(lexer) : constant(lexer, ovid_none()));
    }
    close_bracket(lexer, opening, "]");
}

static void parse_field(struct ovid_lexer *lexer, struct ovid_node *node)
{
    if (lexer->primed)
        ovid_lexer_fail(lexer, lexer->place, "put it on the first name, as in out'.x",
                        "a field cannot have a prime");
    struct ovid_node *field = parse_word(lexer, "a field's name");
    node->name = field->name;
    add(lexer, node, ovid_node_constant(lexer->arena, ovid_string(field->name), field->place));
}

struct ovid_node *ovid_parse_postfix(struct ovid_lexer *lexer)
{
    uint32_t start = lexer->place.start;
    struct ovid_node *node = ovid_parse_atom(lexer);

    for (;; finish(lexer, node)) {
        if (ovid_lexer_at(lexer, "(")) {
            node = extend(lexer, OVID_CALL, node, start);
            struct ovid_place opening = open_bracket(lexer);
            parse_items(lexer, node, ")", parse_argument);
            close_bracket(lexer, opening, ")");
        } else if (ovid_lexer_at(lexer, "[")) {
            node = extend(lexer, OVID_INDEX, node, start);
            parse_subscript(lexer, node);
        } else if (ovid_lexer_accept(lexer, ".")) {
            node = extend(lexer, OVID_INDEX, node, start);
            parse_field(lexer, node);
        } else {
            break;
        }
    }
    if (ovid_lexer_at(lexer, "'") && lexer->place.start == lexer->previous_end)
        ovid_lexer_fail(lexer, lexer->place, "put it on the name, as in out'[0] or len(xs')",
                        "a prime can only follow a name");
    return node;
}

/* The operator under the cursor if it is one of `symbols`, or -1. */
static int operator_among(const struct ovid_lexer *lexer, const char *symbols)
{
    static const char *const all[] = OVID_OPERATOR_SYMBOLS;
    struct ovid_value typed = ovid_place_text(lexer->place);

    if (lexer->token != OVID_AT_SYMBOL || ovid_word_index(symbols, typed.text, typed.size) < 0)
        return -1;
    int op = 0;
    while (op < OVID_INVERT && !ovid_lexer_at(lexer, all[op]))
        op++;
    return op;
}

static struct ovid_node *parse_unary(struct ovid_lexer *lexer)
{
    uint32_t start = lexer->place.start;
    int op = operator_among(lexer, "+ - ~");
    struct ovid_node *node =
        op < 0 ? ovid_parse_postfix(lexer) : parse_prefixed(lexer, OVID_UNARY, parse_unary);

    if (op >= 0) {
        node->op = (uint8_t)op;
    } else if (ovid_lexer_accept(lexer, "**")) {
        node = extend(lexer, OVID_BINARY, node, start);
        node->op = OVID_POWER;
        add(lexer, node, nested(lexer, parse_unary));
        finish(lexer, node);
    }
    return node;
}

static struct ovid_node *parse_binary(struct ovid_lexer *lexer, size_t level)
{
    static const char *const levels[] = {"|", "^", "&", "<< >>", "+ -", "* / // %"};
    uint32_t start = lexer->place.start;

    if (level == OVID_COUNT(levels))
        return parse_unary(lexer);
    struct ovid_node *node = parse_binary(lexer, level + 1);
    for (int op; (op = operator_among(lexer, levels[level])) >= 0; finish(lexer, node)) {
        ovid_lexer_next(lexer);
        node = extend(lexer, OVID_BINARY, node, start);
        node->op = (uint8_t)op;
        add(lexer, node, parse_binary(lexer, level + 1));
    }
    return node;
}

static int accept_comparison(struct ovid_lexer *lexer)
{
    static const char *const symbols[] = OVID_COMPARISON_SYMBOLS;

    if (ovid_lexer_accept(lexer, "not")) {
        ovid_lexer_expect(lexer, "in");
        return OVID_NOT_IN;
    }
    for (int i = 0; i < (int)OVID_COUNT(symbols); i++)
        if (ovid_lexer_accept(lexer, symbols[i]))
            return i == OVID_IS && ovid_lexer_accept(lexer, "not") ? OVID_IS_NOT : i;
    return -1;
}

static struct ovid_node *parse_not(struct ovid_lexer *lexer)
{
    uint32_t start = lexer->place.start;

    if (ovid_lexer_at(lexer, "not"))
        return parse_prefixed(lexer, OVID_NOT, parse_not);
    struct ovid_node *first = parse_binary(lexer, 0), *node = first;
    for (int comparison; (comparison = accept_comparison(lexer)) >= 0; finish(lexer, node)) {
        if (node == first)
            node = extend(lexer, OVID_COMPARE, first, start);
        struct ovid_node *operand = parse_binary(lexer, 0);
        bool singleton = operand->kind == OVID_CONSTANT && operand->value.type <= OVID_BOOL;
        if (comparison >= OVID_IS && !singleton)
            ovid_lexer_fail(lexer, operand->place, "to compare values, write `==`",
                            "only None, True or False can follow `is`");
        operand->comparison = (uint8_t)comparison;
        add(lexer, node, operand);
    }
    return node;
}

static struct ovid_node *parse_logic(struct ovid_lexer *lexer, const char *word,
                                     enum ovid_kind kind, rule *operand)
{
    uint32_t start = lexer->place.start;
    struct ovid_node *node = operand(lexer);

    for (; ovid_lexer_accept(lexer, word); finish(lexer, node)) {
        node = extend(lexer, kind, node, start);
        add(lexer, node, operand(lexer));
    }
    return node;
}

static struct ovid_node *parse_and(struct ovid_lexer *lexer)
{
    return parse_logic(lexer, "and", OVID_AND, parse_not);
}

static struct ovid_node *parse_or(struct ovid_lexer *lexer)
{
    return parse_logic(lexer, "or", OVID_OR, parse_and);
}

static struct ovid_node *parse_lambda(struct ovid_lexer *lexer)
{
    struct ovid_node *node = begin(lexer, OVID_LAMBDA);

    ovid_lexer_next(lexer);
    parse_items(lexer, node, ":", parse_parameter);
    ovid_lexer_expect(lexer, ":");
    add(lexer, node, ovid_parse_expression(lexer));
    return finish(lexer, node);
}

static struct ovid_node *parse_conditional(struct ovid_lexer *lexer)
{
    uint32_t start = lexer->place.start;

    if (ovid_lexer_at(lexer, "lambda"))
        return parse_lambda(lexer);
    struct ovid_node *then = parse_or(lexer);
    if (!ovid_lexer_accept(lexer, "if"))
        return then;
    struct ovid_node *node = extend(lexer, OVID_IF, parse_or(lexer), start);
    add(lexer, node, then);
    ovid_lexer_expect(lexer, "else");
    add(lexer, node, ovid_parse_expression(lexer));
    return finish(lexer, node);
}

struct ovid_node *ovid_parse_expression(struct ovid_lexer *lexer)
{
    return nested(lexer, parse_conditional);
}
