/* lexer.h: a cursor over a source's tokens.
 *
 * The first error sticks: from then on the cursor stands at the end, so that the parser unwinds
 * without checking each step. */
#ifndef OVID_LANG_SYNTAX_LEXER_H
#define OVID_LANG_SYNTAX_LEXER_H

#include "lang/syntax/node.h"

enum ovid_token {
    OVID_AT_END,
    OVID_AT_NEWLINE,
    OVID_AT_NAME,
    OVID_AT_NUMBER,
    OVID_AT_TEXT,
    OVID_AT_SYMBOL
};

struct ovid_lexer {
    struct ovid_arena *arena;
    struct ovid_error *err;
    bool failed;

    enum ovid_token token;
    struct ovid_place place; /* for text, the prefix and the first quote alone */
    bool primed;
    struct ovid_value number;
    uint32_t previous_end;

    unsigned brackets; /* open ones, inside which a line goes on */
    unsigned nesting;
};

void ovid_lexer_start(struct ovid_lexer *lexer, const struct ovid_source *source,
                      struct ovid_arena *arena, struct ovid_error *err);
void ovid_lexer_next(struct ovid_lexer *lexer);

/* Goes on at `offset`, after text that the caller has read itself. */
void ovid_lexer_resume(struct ovid_lexer *lexer, uint32_t offset);

/* Whether the token is this symbol or unprimed word. */
bool ovid_lexer_at(const struct ovid_lexer *lexer, const char *text);
bool ovid_lexer_accept(struct ovid_lexer *lexer, const char *text);
void ovid_lexer_expect(struct ovid_lexer *lexer, const char *text);

/* A copy of the cursor, one token on. */
struct ovid_lexer ovid_lexer_peek(const struct ovid_lexer *lexer);

/* The name under the cursor, without its prime. */
const char *ovid_lexer_word(const struct ovid_lexer *lexer);

/* From `start` to the end of the last token taken. */
struct ovid_place ovid_lexer_span(const struct ovid_lexer *lexer, uint32_t start);

/* `hint` may be NULL. */
void ovid_lexer_fail(struct ovid_lexer *lexer, struct ovid_place place, const char *hint,
                     const char *format, ...) OVID_PRINTF(4, 5);

/* "expected `wanted`, found ...", with a hint if the token is a known slip. */
void ovid_lexer_unexpected(struct ovid_lexer *lexer, const char *wanted);

#endif
