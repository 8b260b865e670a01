/* Files, blocks and statements. */
#include "base/files.h"
#include "base/suggest.h"
#include "lang/syntax/parser.h"
#include "lang/syntax/sources.h"

#define TOP_WORDS "include subject input optional let assume relation"

struct reader {
    struct ovid_spec *spec;
    struct ovid_error *err;
    struct ovid_dict *files; /* those read or being read, by their real paths */
    unsigned depth;
};

static bool read_file(struct reader *reader, const struct ovid_source *source,
                      struct ovid_place asked);

static void skip_newlines(struct ovid_lexer *lexer)
{
    while (lexer->token == OVID_AT_NEWLINE)
        ovid_lexer_next(lexer);
}

static void end_statement(struct ovid_lexer *lexer)
{
    if (lexer->token > OVID_AT_NEWLINE && !ovid_lexer_at(lexer, "}"))
        ovid_lexer_unexpected(lexer, "the end of the line");
    skip_newlines(lexer);
}

static struct ovid_place open_block(struct ovid_lexer *lexer)
{
    skip_newlines(lexer);
    struct ovid_place opening = lexer->place;
    ovid_lexer_expect(lexer, "{");
    skip_newlines(lexer);
    return opening;
}

static bool block_goes_on(struct ovid_lexer *lexer, struct ovid_place opening)
{
    struct ovid_lexer ahead = ovid_lexer_peek(lexer);
    bool top_level = ovid_lexer_at(lexer, "relation") || ovid_lexer_at(lexer, "input");

    if (lexer->token == OVID_AT_END || (top_level && ahead.token == OVID_AT_NAME))
        ovid_lexer_fail(lexer, opening,
                        lexer->token ? ovid_arena_printf(
                                           lexer->arena,
                                           "add `}` before line %u, which belongs at the top level",
                                           ovid_place_line(lexer->place))
                                     : "add `}`",
                        "this `{` is not closed");
    return !lexer->failed && !ovid_lexer_accept(lexer, "}");
}

static void fail_unknown_statement(struct ovid_lexer *lexer, const char *words,
                                   const char *otherwise)
{
    struct ovid_suggestion suggestion = {.typed = ovid_lexer_word(lexer)};

    if (lexer->failed)
        return;
    if (lexer->token != OVID_AT_NAME) {
        ovid_lexer_unexpected(lexer, "a statement");
        return;
    }
    ovid_lexer_fail(lexer, lexer->place, otherwise, "no statement here starts with `%s`",
                    suggestion.typed);
    ovid_suggest_words(&suggestion, words);
    ovid_hint_suggestion(lexer->err, &suggestion);
}

static struct ovid_node *parse_value(struct ovid_lexer *lexer)
{
    ovid_lexer_expect(lexer, "=");
    return ovid_parse_expression(lexer);
}

static void parse_within(struct ovid_lexer *lexer, struct ovid_statement *statement)
{
    statement->within = ovid_node_new(lexer->arena, OVID_MAKE_LIST, lexer->place);
    do {
        ovid_lexer_next(lexer);
        struct ovid_node *amount = ovid_parse_atom(lexer);
        if (ovid_lexer_accept(lexer, "%"))
            amount->target = OVID_PERCENT;
        else if (ovid_lexer_accept(lexer, "ulp") || ovid_lexer_accept(lexer, "ulps"))
            amount->target = OVID_ULP;
        if (amount->target == OVID_ULP && statement->summary != OVID_EACH_RUN)
            ovid_lexer_fail(lexer, ovid_lexer_span(lexer, amount->place.start),
                            "give an absolute tolerance, or one in %",
                            "an estimate over seeds has no tolerance in ulp");
        ovid_node_add(lexer->arena, statement->within, amount);
    } while (ovid_lexer_at(lexer, ","));
    if (lexer->token > OVID_AT_NEWLINE && !ovid_lexer_at(lexer, "}"))
        ovid_lexer_fail(lexer, lexer->place,
                        "put a computed tolerance in parentheses: within (1e-9 * n)",
                        "a tolerance is a number, a name or an expression in parentheses");
}

static void parse_rate(struct ovid_lexer *lexer, struct ovid_statement *statement)
{
    ovid_lexer_next(lexer);
    struct ovid_place place = lexer->place;
    bool number = lexer->token == OVID_AT_NUMBER;
    double percent = number ? ovid_as_double(lexer->number) : 0;

    ovid_lexer_next(lexer);
    statement->quantifier = OVID_RATE;
    statement->rate = percent / 100;
    if (!number || !ovid_lexer_accept(lexer, "%"))
        ovid_lexer_fail(lexer, place, "write `expect rate 95%: condition`",
                        "a rate is a number with `%%` after it");
    else if (statement->rate <= 0 || statement->rate >= 1)
        ovid_lexer_fail(lexer, place,
                        percent > 0 ? "for every group, write a plain `expect condition`"
                                    : "for at least one group, write `expect sometimes: condition`",
                        "a rate lies above 0%% and below 100%%");
    ovid_lexer_expect(lexer, ":");
}

static void check_summary(struct ovid_lexer *lexer, enum ovid_summary summary,
                          const struct ovid_node *node)
{
    bool sound = node->kind == OVID_COMPARE || node->kind == OVID_AND;

    for (uint32_t i = 0; sound && i < node->count; i++) {
        enum ovid_comparison comparison = node->kids[i]->comparison;
        if (node->kind == OVID_AND)
            check_summary(lexer, summary, node->kids[i]);
        else if (i)
            sound = summary == OVID_MEAN ? comparison < OVID_IN : comparison == OVID_NEAR;
    }
    if (!sound && summary == OVID_MEAN)
        ovid_lexer_fail(lexer, node->place,
                        "write `expect mean: a < b`, and join several with `and`",
                        "`expect mean` takes comparisons of numbers");
    else if (!sound)
        ovid_lexer_fail(lexer, node->place,
                        "write `expect distribution: a ~= b`, and join several with `and`",
                        "`expect distribution` compares with `~=` only");
}

static void parse_label(struct ovid_lexer *lexer, struct ovid_statement *statement)
{
    struct ovid_lexer ahead = ovid_lexer_peek(lexer);
    bool labelled = ovid_lexer_at(&ahead, ":");

    if (ovid_lexer_at(lexer, "rate") && (labelled || ahead.token == OVID_AT_NUMBER)) {
        parse_rate(lexer, statement);
        return;
    }
    if (ovid_lexer_at(lexer, "sometimes") && (labelled || ahead.token == OVID_AT_NAME)) {
        statement->quantifier = OVID_SOMETIMES;
        ovid_lexer_next(lexer);
        statement->summary = ovid_lexer_accept(lexer, "mean") ? OVID_MEAN : OVID_EACH_RUN;
    } else if (!labelled) {
        return;
    } else if (ovid_lexer_accept(lexer, "mean")) {
        statement->summary = OVID_MEAN;
    } else if (ovid_lexer_accept(lexer, "distribution")) {
        statement->summary = OVID_DISTRIBUTION;
    } else {
        fail_unknown_statement(
            lexer, "sometimes rate mean distribution",
            "the labels are `sometimes:`, `rate 95%:`, `mean:` and `distribution:`");
    }
    ovid_lexer_expect(lexer, ":");
}

static void parse_expect(struct ovid_lexer *lexer, struct ovid_statement *statement)
{
    parse_label(lexer, statement);
    statement->node = ovid_parse_expression(lexer);
    if (statement->summary != OVID_EACH_RUN)
        check_summary(lexer, statement->summary, statement->node);
    if (ovid_lexer_at(lexer, "within"))
        parse_within(lexer, statement);
}

static void parse_local(struct ovid_lexer *lexer, struct ovid_statement *statement)
{
    statement->target = ovid_parse_pattern(lexer);
    if (statement->target->kind != OVID_NAME || !ovid_lexer_at(lexer, "(")) {
        statement->node = parse_value(lexer);
        return;
    }
    statement->node = ovid_parse_parameters(lexer);
    statement->node->kind = OVID_LAMBDA;
    ovid_node_add(lexer->arena, statement->node, parse_value(lexer));
}

static struct ovid_statement parse_statement(struct ovid_lexer *lexer)
{
    struct ovid_statement statement = {.action = OVID_DO_SET};
    struct ovid_lexer ahead = ovid_lexer_peek(lexer);
    uint32_t start = lexer->place.start;

    if (ovid_lexer_accept(lexer, "let")) {
        statement.action = OVID_DO_LET;
        parse_local(lexer, &statement);
    } else if (ovid_lexer_accept(lexer, "assume")) {
        statement.action = OVID_DO_ASSUME;
        statement.node = ovid_parse_expression(lexer);
    } else if (ovid_lexer_accept(lexer, "expect")) {
        statement.action = OVID_DO_EXPECT;
        parse_expect(lexer, &statement);
    } else if (lexer->token == OVID_AT_NAME && ahead.token == OVID_AT_SYMBOL) {
        statement.target = ovid_parse_postfix(lexer);
        if (ovid_lexer_at(lexer, "==") || ovid_lexer_at(lexer, "~="))
            ovid_lexer_fail(
                lexer, lexer->place,
                "start the line with `expect` or `assume`, or write `=` to set an input",
                "a comparison cannot stand alone");
        statement.node = parse_value(lexer);
    } else {
        fail_unknown_statement(
            lexer, "let assume expect",
            "a relation holds `let`, `assume`, `expect` and lines that set inputs");
    }
    statement.place = ovid_lexer_span(lexer, start);
    return statement;
}

static void parse_relation(struct ovid_lexer *lexer, struct ovid_spec *spec)
{
    struct ovid_node *name = ovid_parse_name(lexer);
    struct ovid_relation relation = {.name = name->name, .place = name->place};

    if (lexer->token > OVID_AT_NEWLINE && !ovid_lexer_at(lexer, "{"))
        ovid_lexer_fail(
            lexer, lexer->place,
            "a name is one word of letters, digits and `_`, and the body goes in braces",
            "expected `{` after the relation's name");
    for (struct ovid_place opening = open_block(lexer); block_goes_on(lexer, opening);
         end_statement(lexer))
        OVID_APPEND(lexer->arena, relation.statements, relation.statement_count,
                    parse_statement(lexer));
    OVID_APPEND(lexer->arena, spec->relations, spec->relation_count, relation);
}

static struct ovid_definition parse_defined_name(struct ovid_lexer *lexer, enum ovid_role role)
{
    struct ovid_node *name = ovid_parse_name(lexer);

    return (struct ovid_definition){.role = role, .name = name->name, .place = name->place};
}

static void parse_subject(struct ovid_lexer *lexer, struct ovid_spec *spec)
{
    if (spec->subject.source)
        ovid_lexer_fail(lexer, lexer->place,
                        "to compare two programs, let an input choose between them in one subject",
                        "there is already a subject, at %s:%u", spec->subject.source->path,
                        ovid_place_line(spec->subject));
    spec->subject = lexer->place;
    ovid_lexer_next(lexer);
    for (struct ovid_place opening = open_block(lexer); block_goes_on(lexer, opening);
         skip_newlines(lexer)) {
        struct ovid_definition key = parse_defined_name(lexer, OVID_KEY);
        if (ovid_spec_key(spec, key.name))
            ovid_lexer_fail(lexer, key.place, NULL, "the subject already has `%s`", key.name);
        key.node = parse_value(lexer);
        OVID_APPEND(lexer->arena, spec->keys, spec->key_count, key);
        if (!ovid_lexer_accept(lexer, ","))
            end_statement(lexer);
    }
}

static void parse_input(struct ovid_lexer *lexer, struct ovid_spec *spec)
{
    bool optional = ovid_lexer_accept(lexer, "optional");

    ovid_lexer_expect(lexer, "input");
    struct ovid_definition input = parse_defined_name(lexer, OVID_INPUT);
    input.optional = optional;
    if (lexer->token > OVID_AT_NEWLINE)
        input.node = parse_value(lexer);
    OVID_APPEND(lexer->arena, spec->names, spec->name_count, input);
}

static void parse_let(struct ovid_lexer *lexer, struct ovid_spec *spec)
{
    struct ovid_definition let = parse_defined_name(lexer, OVID_LET);

    if (ovid_lexer_at(lexer, "(")) {
        let.role = OVID_LET_FUNCTION;
        let.parameters = ovid_parse_parameters(lexer);
    }
    let.node = parse_value(lexer);
    OVID_APPEND(lexer->arena, spec->names, spec->name_count, let);
}

static void parse_domain(struct ovid_lexer *lexer, struct ovid_spec *spec)
{
    struct ovid_definition domain = {
        .role = OVID_DOMAIN, .name = "assume", .node = ovid_parse_expression(lexer)};

    domain.place = domain.node->place;
    OVID_APPEND(lexer->arena, spec->domain, spec->domain_count, domain);
}

static void parse_include(struct ovid_lexer *lexer, struct reader *reader)
{
    struct ovid_node *name = ovid_parse_expression(lexer);

    if (name->kind != OVID_CONSTANT || name->value.type != OVID_TEXT)
        ovid_lexer_fail(lexer, name->place, "write include \"other.mr\"",
                        "expected a file's name in double quotes");
    if (reader->depth == OVID_MAX_NESTING)
        ovid_lexer_fail(lexer, name->place, NULL, "includes can nest at most %d deep",
                        OVID_MAX_NESTING);
    if (lexer->failed)
        return;

    const struct ovid_source *source = ovid_included_source(
        lexer->arena, ovid_as_c_string(lexer->arena, name->value), name->place, reader->err);
    reader->depth++;
    if (!read_file(reader, source, name->place)) {
        lexer->failed = true;
        lexer->token = OVID_AT_END;
    }
    reader->depth--;
}

static void parse_top_level(struct ovid_lexer *lexer, struct reader *reader)
{
    struct ovid_spec *spec = reader->spec;

    if (ovid_lexer_accept(lexer, "include"))
        parse_include(lexer, reader);
    else if (ovid_lexer_at(lexer, "subject"))
        parse_subject(lexer, spec);
    else if (ovid_lexer_at(lexer, "input") || ovid_lexer_at(lexer, "optional"))
        parse_input(lexer, spec);
    else if (ovid_lexer_accept(lexer, "let"))
        parse_let(lexer, spec);
    else if (ovid_lexer_accept(lexer, "assume"))
        parse_domain(lexer, spec);
    else if (ovid_lexer_accept(lexer, "relation"))
        parse_relation(lexer, spec);
    else if (ovid_lexer_at(lexer, "effect"))
        ovid_lexer_fail(lexer, lexer->place, NULL, "`effect` blocks are not supported");
    else if (ovid_lexer_at(lexer, "expect") || lexer->primed)
        ovid_lexer_fail(lexer, lexer->place, "put it in `relation NAME { ... }`",
                        "this line belongs in a relation");
    else
        fail_unknown_statement(
            lexer, TOP_WORDS,
            "start it with `input` for a drawn value, or `let` for a computed one");
    if (OVID_MAX(spec->name_count, OVID_MAX(spec->key_count, spec->domain_count)) > OVID_MAX_NAMES)
        ovid_lexer_fail(lexer, lexer->place, "keep many values in one list",
                        "a spec can have at most %d names", OVID_MAX_NAMES);
}

/* `source` is NULL if it could not be loaded. */
static bool read_file(struct reader *reader, const struct ovid_source *source,
                      struct ovid_place asked)
{
    struct ovid_spec *spec = reader->spec;

    struct ovid_lexer lexer;

    if (!source)
        return false;
    struct ovid_value identity =
        ovid_string(ovid_path_join(&spec->arena, source->folder, basename(source->path)));
    const struct ovid_value *finished = ovid_dict_find(reader->files, identity);
    if (finished)
        return finished->i || ovid_fail_at(reader->err, asked, "%s includes itself", source->path);
    ovid_dict_put(&spec->arena, reader->files, identity, ovid_bool(false));
    if (!spec->source)
        spec->source = source;

    ovid_lexer_start(&lexer, source, &spec->arena, reader->err);
    for (skip_newlines(&lexer); lexer.token != OVID_AT_END; end_statement(&lexer))
        parse_top_level(&lexer, reader);
    ovid_dict_put(&spec->arena, reader->files, identity, ovid_bool(true));
    return !lexer.failed;
}

bool ovid_parse_spec(struct ovid_spec *spec, const char *path, const char *text,
                     struct ovid_error *err)
{
    struct reader reader = {spec, err, ovid_dict_new(&spec->arena), 0};
    const struct ovid_source *source =
        ovid_load_source(&spec->arena, path, text, (struct ovid_place){0}, err);

    return read_file(&reader, source, (struct ovid_place){0});
}
