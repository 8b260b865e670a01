/* parser.h: from tokens to trees. No call returns NULL: after an error, which the lexer holds, the
 * tree is of no use but safe to walk. */
#ifndef OVID_LANG_SYNTAX_PARSER_H
#define OVID_LANG_SYNTAX_PARSER_H

#include "lang/spec.h"
#include "lang/syntax/lexer.h"

struct ovid_node *ovid_parse_expression(struct ovid_lexer *lexer);

/* A literal, a name or a bracketed expression; with `postfix`, also its indexes and calls. */
struct ovid_node *ovid_parse_atom(struct ovid_lexer *lexer);
struct ovid_node *ovid_parse_postfix(struct ovid_lexer *lexer);

/* A new name, unprimed. */
struct ovid_node *ovid_parse_name(struct ovid_lexer *lexer);

/* A name, or names to unpack a list into. */
struct ovid_node *ovid_parse_pattern(struct ovid_lexer *lexer);

/* Names in parentheses. */
struct ovid_node *ovid_parse_parameters(struct ovid_lexer *lexer);

/* Text literals in a row, which join. */
struct ovid_node *ovid_parse_text(struct ovid_lexer *lexer);

/* Adds the statements of the file at `path`, or of `text` if that is not NULL, to `spec`. Its
 * `names` are left in the order of writing. */
bool ovid_parse_spec(struct ovid_spec *spec, const char *path, const char *text,
                     struct ovid_error *err);

#endif
