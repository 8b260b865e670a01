#include "cfront/prototype.h"

#include <limits.h>
#include <stdlib.h>

#include "cfront/scanner.h"
#include "cfront/scope.h"

#define IGNORED                                                                                    \
    "volatile restrict __restrict __restrict__ register extern static inline __inline __inline__ " \
    "typedef __extension__ _Noreturn _Nullable _Nonnull _Null_unspecified"
#define ATTRIBUTES "__attribute__ __attribute __declspec __asm__ __asm asm"
#define WRAP_HINT                                                                                  \
    "write a small C function that takes numbers, arrays and text, and test that through `source`"

enum { DEEPEST_TYPEDEF = 100 };

struct parser {
    struct ovid_scanner token;
    const char *scope, *scope_end; /* where typedefs are looked for; NULL for nowhere */
    int depth;
    bool lenient; /* reads types that cannot be passed as well */
    struct ovid_arena *arena;
    struct ovid_error *err;
};

/* A type while it is being read. */
struct partial {
    struct ovid_c_type type;
    bool top_is_const, is_array;
};

static bool read_base(struct parser *parser, struct partial *partial);

static bool accept(struct parser *parser, const char *words)
{
    return ovid_scan_accept(&parser->token, words);
}

static bool sees(const struct parser *parser, const char *words)
{
    return ovid_token_among(&parser->token, words) >= 0;
}

static char peek(const struct parser *parser)
{
    return *ovid_scan_ahead(&parser->token).start;
}

static const char *copy_token(const struct parser *parser)
{
    return ovid_arena_copy(parser->arena, parser->token.start,
                           (size_t)ovid_token_size(&parser->token));
}

static bool unexpected(const struct parser *parser, const char *wanted)
{
    if (*parser->token.start)
        ovid_fail(parser->err, "expected %s in the prototype, found `%s`", wanted,
                  copy_token(parser));
    else
        ovid_fail(parser->err, "the prototype ends where %s should be", wanted);
    return ovid_hint(parser->err, "write it as in C: \"double f(double x, int n)\"");
}

static bool cannot_pass(const struct parser *parser, const char *what)
{
    if (parser->lenient)
        return true;
    ovid_fail(parser->err, "%s cannot be passed", what);
    return ovid_hint(parser->err, WRAP_HINT);
}

/* Such as SQLITE_API or ZEXPORT, which headers put around a prototype. */
static bool is_linkage_macro(const struct ovid_scanner *token)
{
    static const char *const marks[] = {"API", "EXPORT", "EXTERN", "PUBLIC"};
    size_t size = (size_t)ovid_token_size(token);
    bool marked = false;

    for (size_t i = 0; i < OVID_COUNT(marks); i++)
        marked |= memmem(token->start, size, marks[i], strlen(marks[i])) != NULL;
    return marked && strspn(token->start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == size;
}

/* Moves past one thing that does not bear on how the function is called. */
static bool skip_ornament(struct parser *parser)
{
    if (accept(parser, ATTRIBUTES) || (sees(parser, "[") && peek(parser) == '[')) {
        ovid_scan_past_group(&parser->token);
        return true;
    }
    if (*parser->token.start == '#' ||
        (!parser->scope && is_linkage_macro(&parser->token) && peek(parser) != '(')) {
        ovid_scan_next(&parser->token);
        return true;
    }
    return accept(parser, IGNORED);
}

static bool read_standard_name(struct parser *parser, struct ovid_c_type *type)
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
        {"uint32_t uint_least32_t char32_t wint_t uid_t gid_t mode_t", OVID_C_UNSIGNED, 4},
        {"int64_t int_least64_t int_fast64_t intmax_t", OVID_C_SIGNED, 8},
        {"uint64_t uint_least64_t uint_fast64_t uintmax_t", OVID_C_UNSIGNED, 8},
        {"int_fast16_t int_fast32_t", OVID_C_SIGNED, sizeof(int_fast32_t)},
        {"uint_fast16_t uint_fast32_t", OVID_C_UNSIGNED, sizeof(uint_fast32_t)},
        {"ssize_t ptrdiff_t intptr_t off_t time_t clock_t", OVID_C_SIGNED, sizeof(long)},
        {"size_t uintptr_t", OVID_C_UNSIGNED, sizeof(long)},
    };

    for (size_t i = 0; i < OVID_COUNT(known); i++) {
        if (accept(parser, known[i].names)) {
            type->base = known[i].base;
            type->size = known[i].size;
            return true;
        }
    }
    return false;
}

static void add_pointer(struct partial *partial, bool is_array)
{
    partial->type.is_const = partial->top_is_const;
    partial->type.pointers = (uint8_t)OVID_MIN(partial->type.pointers + 1, UINT8_MAX);
    partial->type.length = 0;
    partial->top_is_const = false;
    partial->is_array = is_array;
}

static void read_brackets(struct parser *parser, struct partial *partial)
{
    struct ovid_scanner inner = ovid_scan_ahead(&parser->token);

    add_pointer(partial, true);
    while (ovid_scan_accept(&inner, "const " IGNORED))
        continue;
    if (isdigit((unsigned char)*inner.start) && *ovid_scan_ahead(&inner).start == ']')
        partial->type.length = (uint32_t)OVID_MIN(strtoul(inner.start, NULL, 0), UINT32_MAX);
    ovid_scan_past_group(&parser->token);
}

static bool skip_function_pointer(struct parser *parser, struct ovid_c_type *type)
{
    while (sees(parser, "( ["))
        ovid_scan_past_group(&parser->token);
    *type = (struct ovid_c_type){.base = OVID_C_OTHER, .pointers = 1};
    return cannot_pass(parser, "a pointer to a function or to an array");
}

static bool read_declarator(struct parser *parser, struct partial *partial, const char **name)
{
    bool nested = false;

    for (;;) {
        if (accept(parser, "*")) {
            nested |= partial->is_array;
            add_pointer(partial, false);
        } else if (accept(parser, "const")) {
            partial->top_is_const = true;
        } else if (!skip_ornament(parser)) {
            break;
        }
    }
    *name = ovid_is_c_word_byte(*parser->token.start) ? copy_token(parser) : NULL;
    if (*name)
        ovid_scan_next(&parser->token);
    else if (sees(parser, "(") && peek(parser) == '*')
        return skip_function_pointer(parser, &partial->type);
    while (sees(parser, "[") && peek(parser) != '[') {
        nested |= partial->is_array;
        read_brackets(parser, partial);
    }
    while (skip_ornament(parser))
        continue;
    partial->type.base = nested ? OVID_C_OTHER : partial->type.base;
    return !nested || cannot_pass(parser, "an array of arrays");
}

static bool read_typedef(struct parser *parser, const char *declaration, struct partial *partial)
{
    struct parser inner = *parser;
    const char *wanted = copy_token(parser), *name = NULL;
    struct partial base = {0};

    inner.token = ovid_scan(declaration);
    inner.scope_end = declaration;
    if (++inner.depth > DEEPEST_TYPEDEF)
        return ovid_fail(parser->err, "the typedefs behind `%s` nest too deeply", wanted);
    if (!read_base(&inner, &base))
        return false;
    do {
        *partial = base;
        if (!read_declarator(&inner, partial, &name))
            return false;
    } while (!(name && strcmp(name, wanted) == 0) && accept(&inner, ","));
    if (!name || strcmp(name, wanted) != 0)
        return ovid_fail(parser->err, "the typedef of `%s` cannot be read", wanted);
    if (!partial->type.pointers)
        partial->type.spelling = wanted;
    ovid_scan_next(&parser->token);
    return true;
}

/* What follows `enum`, `struct` or `union`. */
static void read_tag(struct parser *parser, const char *keyword, struct ovid_c_type *type)
{
    while (skip_ornament(parser))
        continue;
    if (ovid_is_c_word_byte(*parser->token.start)) {
        type->spelling = ovid_arena_printf(parser->arena, "%s %s", keyword, copy_token(parser));
        ovid_scan_next(&parser->token);
    }
    if (sees(parser, "{"))
        ovid_scan_past_group(&parser->token);
}

static bool read_named_type(struct parser *parser, struct partial *partial)
{
    const char *name = copy_token(parser);

    if (accept(parser, "enum")) {
        partial->type =
            (struct ovid_c_type){.base = OVID_C_SIGNED, .size = sizeof(int), .is_enum = true};
        read_tag(parser, name, &partial->type);
        return true;
    }
    if (accept(parser, "struct union")) {
        partial->type = (struct ovid_c_type){.base = OVID_C_OTHER};
        read_tag(parser, name, &partial->type);
        return cannot_pass(parser, ovid_arena_printf(parser->arena, "a %s", name));
    }
    /* The user's own come first: old code has its `typedef int bool`. */
    const char *declaration = parser->scope && !sees(parser, "void float _Bool")
                                  ? ovid_find_typedef(parser->scope, parser->scope_end, name)
                                  : NULL;
    if (declaration)
        return read_typedef(parser, declaration, partial);
    if (read_standard_name(parser, &partial->type))
        return true;
    if (parser->lenient) { /* only the typedef of a pointer to a function is not found */
        ovid_scan_next(&parser->token);
        partial->type = (struct ovid_c_type){.base = OVID_C_OTHER, .pointers = 1};
        return true;
    }
    if (peek(parser) == '(')
        return unexpected(parser, "the result's type");
    ovid_fail(parser->err, "the type `%s` is not known%s", name,
              parser->scope ? ", or is a pointer to a function" : "");
    return ovid_hint(parser->err, "name the header that defines it in `headers`, or write the "
                                  "plain type that it stands for; each name needs its own type");
}

enum keyword { SIGNED, UNSIGNED, CHAR, SHORT, INT, LONG, DOUBLE, KEYWORDS };

static struct ovid_c_type type_of_keywords(const int *seen)
{
    bool is_char = seen[CHAR] && !seen[SIGNED] && !seen[UNSIGNED];

    if (seen[DOUBLE])
        return (struct ovid_c_type){.base = OVID_C_REAL,
                                    .size = seen[LONG] ? sizeof(long double) : sizeof(double)};
    return (struct ovid_c_type){
        .base = seen[UNSIGNED] || (is_char && CHAR_MIN == 0) ? OVID_C_UNSIGNED : OVID_C_SIGNED,
        .is_char = is_char,
        .size = (uint8_t)(seen[CHAR]    ? 1
                          : seen[SHORT] ? sizeof(short)
                          : seen[LONG]  ? sizeof(long)
                                        : sizeof(int))};
}

static bool read_base(struct parser *parser, struct partial *partial)
{
    _Static_assert(sizeof(long) == sizeof(long long), "Ovid runs on 64-bit systems");
    int seen[KEYWORDS] = {0}, keywords = 0;
    bool is_const = false, named = false, is_exotic = false;

    for (;;) {
        int keyword =
            ovid_token_among(&parser->token, "signed unsigned char short int long double");
        if (keyword >= 0 && !named) {
            seen[keyword]++;
            keywords++;
            ovid_scan_next(&parser->token);
        } else if (accept(parser, "const")) {
            is_const = true;
        } else if (sees(parser, "_Complex __int128 __int128_t __uint128_t _Float128 __float128") ||
                   (sees(parser, "complex") && !strchr(",)[(", peek(parser)))) {
            if (!cannot_pass(parser, "a complex or 128-bit number"))
                return false;
            is_exotic = true;
            keywords++;
            ovid_scan_next(&parser->token);
        } else if (!skip_ornament(parser)) {
            if (keywords || named || !ovid_is_c_word_byte(*parser->token.start))
                break;
            if (!read_named_type(parser, partial))
                return false;
            named = true;
        }
    }
    if (keywords)
        partial->type =
            is_exotic ? (struct ovid_c_type){.base = OVID_C_OTHER} : type_of_keywords(seen);
    *(partial->is_array ? &partial->type.is_const : &partial->top_is_const) |= is_const;
    return keywords || named || unexpected(parser, "a type");
}

static bool read_declaration(struct parser *parser, struct ovid_c_parameter *declared)
{
    struct partial partial = {0};

    if (!read_base(parser, &partial) || !read_declarator(parser, &partial, &declared->name))
        return false;
    declared->type = partial.type;
    return partial.type.pointers <= 1 + partial.type.is_char ||
           cannot_pass(parser, "a pointer to pointers");
}

static bool read_parameters(struct parser *parser, struct ovid_prototype *prototype)
{
    if (sees(parser, "void") && peek(parser) == ')')
        ovid_scan_next(&parser->token);
    while (!accept(parser, ")")) {
        /* Manual pages declare an array's length ahead of it: f(size_t n; char s[n], size_t n). */
        if (accept(parser, ";"))
            prototype->count = 0;
        else if (prototype->count && !accept(parser, ","))
            return unexpected(parser, "`,` or `)`");
        prototype->is_variadic = parser->lenient && sees(parser, ".");
        if (prototype->is_variadic)
            return true;
        if (sees(parser, ".") || prototype->count == OVID_MAX_C_PARAMETERS) {
            ovid_fail(parser->err, "a function must have a fixed number of parameters, at most %d",
                      OVID_MAX_C_PARAMETERS);
            return ovid_hint(parser->err, WRAP_HINT);
        }
        struct ovid_c_parameter *parameter = &prototype->parameters[prototype->count++];
        if (!read_declaration(parser, parameter))
            return false;
        if (sees(parser, "(") && !skip_function_pointer(parser, &parameter->type))
            return false;
        if (parameter->type.base == OVID_C_VOID && !parameter->type.pointers)
            return ovid_fail(parser->err, "a parameter cannot be `void`");
    }
    return true;
}

static bool read_prototype(struct parser *parser, struct ovid_prototype *prototype)
{
    struct ovid_c_parameter head = {0};

    parser->scope_end = parser->scope ? strchr(parser->scope, 0) : NULL;
    if (!read_declaration(parser, &head))
        return false;
    if (!head.name || !accept(parser, "("))
        return unexpected(parser, head.name ? "`(`" : "the function's name");
    *prototype = (struct ovid_prototype){.name = head.name, .result = head.type};
    if (!read_parameters(parser, prototype))
        return false;
    /* Attributes, often as macros: __THROW __nonnull ((1)). */
    while (*parser->token.start == '_' || isupper((unsigned char)*parser->token.start) ||
           sees(parser, "( [ noexcept asm"))
        ovid_scan_past_group(&parser->token);
    accept(parser, ";");
    return prototype->is_variadic || !*parser->token.start || unexpected(parser, "the end");
}

bool ovid_prototype_parse(struct ovid_arena *arena, const char *text, const char *scope,
                          struct ovid_prototype *prototype, struct ovid_error *err)
{
    return read_prototype(
        &(struct parser){.token = ovid_scan(text), .scope = scope, .arena = arena, .err = err},
        prototype);
}

const char *ovid_prototype_name(struct ovid_arena *arena, const char *text)
{
    struct parser parser = {.token = ovid_scan(text), .arena = arena};

    while (*parser.token.start) {
        if (skip_ornament(&parser))
            continue;
        if (ovid_is_c_word_byte(*parser.token.start) && !is_linkage_macro(&parser.token) &&
            peek(&parser) == '(')
            return copy_token(&parser);
        ovid_scan_past_group(&parser.token);
    }
    return NULL;
}

static bool is_untyped(const struct ovid_c_type *type)
{
    return type->base == OVID_C_VOID || type->base == OVID_C_OTHER;
}

static bool types_agree(const struct ovid_c_type *a, const struct ovid_c_type *b)
{
    bool whole = a->base != OVID_C_REAL && b->base != OVID_C_REAL;

    if (a->pointers && b->pointers && (is_untyped(a) || is_untyped(b)))
        return true;
    /* Bytes are bytes, and the compiler chooses the sign of an enum. */
    return a->pointers == b->pointers && a->size == b->size &&
           (a->base == b->base ||
            (whole && ((a->pointers && a->size == 1) || a->is_enum || b->is_enum)));
}

bool ovid_prototype_fits(struct ovid_arena *arena, const struct ovid_prototype *prototype,
                         const char *declaration, const char *scope)
{
    struct ovid_error ignored;
    struct parser parser = {.token = ovid_scan(declaration),
                            .scope = scope,
                            .lenient = true,
                            .arena = arena,
                            .err = &ignored};
    struct ovid_prototype declared = {0};

    if (!read_prototype(&parser, &declared))
        return true;
    /* A result can be ignored if it comes back in a register. */
    bool ignores_result = prototype->result.base == OVID_C_VOID && !prototype->result.pointers &&
                          (declared.result.pointers || (declared.result.base != OVID_C_OTHER &&
                                                        declared.result.size <= sizeof(double)));
    bool fits = (declared.is_variadic ? prototype->count >= declared.count
                                      : prototype->count == declared.count) &&
                (ignores_result || types_agree(&prototype->result, &declared.result));

    for (uint32_t i = 0; fits && i < prototype->count; i++) {
        const struct ovid_c_type *type = &prototype->parameters[i].type;
        fits = i < declared.count
                   ? types_agree(type, &declared.parameters[i].type)
                   : type->pointers || type->base != OVID_C_REAL || type->size != sizeof(float);
    }
    return fits;
}
