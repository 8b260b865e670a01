#include "cfront/prototype.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/suggest.h"

#define IGNORED                                                                                    \
    "volatile restrict __restrict __restrict__ register extern static inline __inline __inline__"
#define WRAP_HINT                                                                                  \
    "write a small C function that takes numbers, arrays and text, and test that through `source`"

struct scanner {
    const char *at, *start; /* the token lies between them */
    struct ovid_arena *arena;
    struct ovid_error *err;
};

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (isspace((unsigned char)*at))
            at++;
        else
            return at;
    }
}

/* A literal or a directive is one token. */
static void advance(struct scanner *scanner)
{
    const char *at = scanner->start = skip_blanks(scanner->at);

    if (is_word_byte(*at)) {
        while (is_word_byte(*at))
            at++;
    } else if (*at == '"' || *at == '\'' || *at == '#') {
        char closer = (char)(*at == '#' ? '\n' : *at);
        for (at++; *at && *at != closer && *at != '\n';)
            at += *at == '\\' && at[1] ? 2 + (at[1] == '\r') * (at[2] == '\n') : 1;
        at += *at != 0;
    } else if (*at) {
        at++;
    }
    scanner->at = at;
}

static size_t token_size(const struct scanner *scanner)
{
    return (size_t)(scanner->at - scanner->start);
}

static int token_among(const struct scanner *scanner, const char *words)
{
    return ovid_word_index(words, scanner->start, token_size(scanner));
}

static bool accept(struct scanner *scanner, const char *words)
{
    bool found = token_among(scanner, words) >= 0;

    if (found)
        advance(scanner);
    return found;
}

static bool unexpected(const struct scanner *scanner, const char *wanted)
{
    if (token_size(scanner))
        ovid_fail(scanner->err, "expected %s in the prototype, found `%.*s`", wanted,
                  (int)token_size(scanner), scanner->start);
    else
        ovid_fail(scanner->err, "the prototype ends where %s should be", wanted);
    return ovid_hint(scanner->err, "write it as in C: \"double f(double x, int n)\"");
}

static bool read_typedef(struct scanner *scanner, struct ovid_c_type *type)
{
    static const struct {
        const char *names;
        enum ovid_c_class base;
        uint8_t size;
    } known[] = {
        {"void", OVID_C_VOID, 1},
        {"bool _Bool", OVID_C_BOOL, sizeof(bool)},
        {"float", OVID_C_REAL, sizeof(float)},
        {"int8_t int_least8_t int_fast8_t", OVID_C_SIGNED, 1},
        {"uint8_t uint_least8_t uint_fast8_t", OVID_C_UNSIGNED, 1},
        {"int16_t int_least16_t", OVID_C_SIGNED, 2},
        {"uint16_t uint_least16_t char16_t", OVID_C_UNSIGNED, 2},
        {"int32_t int_least32_t wchar_t pid_t", OVID_C_SIGNED, 4},
        {"uint32_t uint_least32_t char32_t wint_t", OVID_C_UNSIGNED, 4},
        {"int64_t int_least64_t int_fast64_t intmax_t", OVID_C_SIGNED, 8},
        {"uint64_t uint_least64_t uint_fast64_t uintmax_t", OVID_C_UNSIGNED, 8},
        {"int_fast16_t int_fast32_t", OVID_C_SIGNED, sizeof(int_fast32_t)},
        {"uint_fast16_t uint_fast32_t", OVID_C_UNSIGNED, sizeof(uint_fast32_t)},
        {"ssize_t ptrdiff_t intptr_t off_t time_t", OVID_C_SIGNED, sizeof(long)},
        {"size_t uintptr_t", OVID_C_UNSIGNED, sizeof(long)},
    };

    for (size_t i = 0; i < OVID_COUNT(known); i++) {
        if (accept(scanner, known[i].names)) {
            type->base = known[i].base;
            type->size = known[i].size;
            return true;
        }
    }
    return false;
}

static bool read_base(struct scanner *scanner, struct ovid_c_type *type)
{
    enum { CONST, SIGNED, UNSIGNED, CHAR, SHORT, INT, LONG, DOUBLE, WORDS };
    int seen[WORDS] = {0}, words = 0;

    for (;;) {
        int word = token_among(scanner, "const signed unsigned char short int long double");
        if (word >= 0) {
            seen[word]++;
            words += word != CONST;
            advance(scanner);
        } else if (!accept(scanner, IGNORED) &&
                   (words || type->size || !read_typedef(scanner, type))) {
            break;
        }
    }
    type->is_const = seen[CONST];
    if (!words && !type->size && is_word_byte(*scanner->start)) {
        if (*skip_blanks(scanner->at) == '(')
            return unexpected(scanner, "the result's type");
        ovid_fail(scanner->err, "the type `%.*s` is not known", (int)token_size(scanner),
                  scanner->start);
        return ovid_hint(scanner->err, token_among(scanner, "struct union") >= 0
                                           ? WRAP_HINT
                                           : "write the plain type that it stands for, such as "
                                             "`int` or `double`, before each name");
    }
    if (!words || type->size)
        return (type->size && !words) || unexpected(scanner, "a type");
    if (seen[DOUBLE]) {
        type->base = OVID_C_REAL;
        type->size = seen[LONG] ? sizeof(long double) : sizeof(double);
        return true;
    }
    type->is_char = seen[CHAR] && words == 1;
    type->base =
        seen[UNSIGNED] || (type->is_char && CHAR_MIN == 0) ? OVID_C_UNSIGNED : OVID_C_SIGNED;
    type->size = (uint8_t)(seen[CHAR]       ? 1
                           : seen[SHORT]    ? sizeof(short)
                           : seen[LONG] > 1 ? sizeof(long long)
                           : seen[LONG]     ? sizeof(long)
                                            : sizeof(int));
    return true;
}

static bool read_declaration(struct scanner *scanner, struct ovid_c_parameter *declared)
{
    struct ovid_c_type *type = &declared->type;
    unsigned pointers = 0;

    if (!read_base(scanner, type))
        return false;
    while (token_among(scanner, "* const " IGNORED) >= 0) {
        pointers += *scanner->start == '*';
        advance(scanner);
    }
    if (is_word_byte(*scanner->start)) {
        declared->name = ovid_arena_copy(scanner->arena, scanner->start, token_size(scanner));
        advance(scanner);
    }
    for (; accept(scanner, "["); pointers++) {
        accept(scanner, "static const restrict");
        if (isdigit((unsigned char)*scanner->start) && *skip_blanks(scanner->at) == ']')
            type->length = (uint32_t)strtoul(scanner->start, NULL, 0);
        while (*scanner->start && !accept(scanner, "]"))
            advance(scanner);
    }
    type->pointers = (uint8_t)pointers;
    if (pointers <= 1U + type->is_char &&
        (declared->name || *scanner->start != '(' || *skip_blanks(scanner->at) != '*'))
        return true;
    ovid_fail(scanner->err, pointers > 1
                                ? "a pointer to pointers, or an array of arrays, cannot be passed"
                                : "a function pointer cannot be passed");
    return ovid_hint(scanner->err, WRAP_HINT);
}

bool ovid_prototype_parse(struct ovid_arena *arena, const char *text,
                          struct ovid_prototype *prototype, struct ovid_error *err)
{
    struct scanner scanner = {text, text, arena, err};
    struct ovid_c_parameter head = {0};

    advance(&scanner);
    if (!read_declaration(&scanner, &head))
        return false;
    if (!head.name || !accept(&scanner, "("))
        return unexpected(&scanner, head.name ? "`(`" : "the function's name");
    *prototype = (struct ovid_prototype){.name = head.name, .result = head.type};
    if (token_among(&scanner, "void") == 0 && *skip_blanks(scanner.at) == ')')
        advance(&scanner);
    while (!accept(&scanner, ")")) {
        if (prototype->count && !accept(&scanner, ","))
            return unexpected(&scanner, "`,` or `)`");
        if (*scanner.start == '.' || prototype->count == OVID_MAX_C_PARAMETERS) {
            ovid_fail(err, "a function must have a fixed number of parameters, at most %d",
                      OVID_MAX_C_PARAMETERS);
            return ovid_hint(err, WRAP_HINT);
        }
        struct ovid_c_parameter *parameter = &prototype->parameters[prototype->count++];
        if (!read_declaration(&scanner, parameter))
            return false;
        if (parameter->type.base == OVID_C_VOID && !parameter->type.pointers)
            return ovid_fail(err, "a parameter cannot be `void`");
    }
    accept(&scanner, ";");
    return !*scanner.start || unexpected(&scanner, "the end");
}

static bool types_agree(const struct ovid_c_type *a, const struct ovid_c_type *b)
{
    if (a->pointers && b->pointers && (a->base == OVID_C_VOID || b->base == OVID_C_VOID))
        return true;
    return a->pointers == b->pointers && a->size == b->size &&
           (a->base == b->base || (a->pointers && a->size == 1));
}

bool ovid_prototypes_agree(const struct ovid_prototype *a, const struct ovid_prototype *b)
{
    bool ignores_result =
        a->result.base == OVID_C_VOID && !a->result.pointers && b->result.size <= sizeof(double);
    bool agree = a->count == b->count && (ignores_result || types_agree(&a->result, &b->result));

    for (uint32_t i = 0; agree && i < a->count; i++)
        agree = types_agree(&a->parameters[i].type, &b->parameters[i].type);
    return agree;
}

const char *ovid_find_definition(struct ovid_arena *arena, const char *source, const char *name)
{
    struct scanner scanner = {.at = source};
    struct ovid_buffer head = {0};
    const char *found = NULL;
    int depth = 0, parentheses = 0;
    bool named = false;

    for (advance(&scanner); *scanner.start && !found; advance(&scanner)) {
        char first = *scanner.start;
        if (first == '{' && !depth && named)
            found = ovid_arena_copy(arena, head.data, head.size);
        depth += (first == '{') - (first == '}');
        if (depth || strchr(";}#", first)) {
            head.size = 0;
            named = false;
            continue;
        }
        named |=
            !parentheses && token_among(&scanner, name) == 0 && *skip_blanks(scanner.at) == '(';
        parentheses += (first == '(') - (first == ')');
        if (head.size && (is_word_byte(first) || first == '*') &&
            !strchr("(*[", head.data[head.size - 1]))
            ovid_buffer_putc(&head, ' ');
        ovid_buffer_add(&head, scanner.start, token_size(&scanner));
    }
    ovid_buffer_free(&head);
    return found;
}
