#include "cfront/scope.h"

#include "cfront/scanner.h"

struct declaration {
    const char *start, *end; /* less a function's body */
    bool is_typedef, has_body;
    bool names_function, names_other; /* what it makes of the name that is looked for */
};

static struct declaration read_declaration(struct ovid_scanner *scanner, const char *name)
{
    struct declaration found = {.start = scanner->start};
    bool is_tag = false, has_parameters = false;

    while (*scanner->start && *scanner->start != ';') {
        char first = *scanner->start;
        if (first == '(' || first == '[' || first == '{') {
            found.end = scanner->start;
            ovid_scan_past_group(scanner);
            found.has_body = first == '{' && has_parameters && !found.is_typedef;
            if (found.has_body)
                return found;
            has_parameters |= first == '(';
            is_tag = false;
            continue;
        }
        bool named = !is_tag && ovid_token_among(scanner, name) == 0;
        is_tag = ovid_token_among(scanner, "struct union enum") >= 0;
        found.is_typedef |= ovid_token_among(scanner, "typedef") == 0;
        ovid_scan_next(scanner);
        found.names_function |= named && *scanner->start == '(';
        found.names_other |= named && *scanner->start != '(';
    }
    found.end = scanner->start;
    ovid_scan_next(scanner);
    return found;
}

const char *ovid_find_typedef(const char *text, const char *end, const char *name)
{
    for (struct ovid_scanner scanner = ovid_scan(text); scanner.start < end;) {
        struct declaration declaration = read_declaration(&scanner, name);
        if (declaration.is_typedef && declaration.names_other)
            return declaration.start;
    }
    return NULL;
}

static const char *on_one_line(struct ovid_arena *arena, const struct declaration *declaration)
{
    struct ovid_buffer head = {0};

    for (struct ovid_scanner scanner = ovid_scan(declaration->start);
         scanner.start < declaration->end; ovid_scan_next(&scanner)) {
        char first = *scanner.start;
        if (first == '#')
            continue;
        if (head.size && (ovid_is_c_word_byte(first) || first == '*') &&
            !strchr("(*[", head.data[head.size - 1]))
            ovid_buffer_putc(&head, ' ');
        ovid_buffer_add(&head, scanner.start, (size_t)ovid_token_size(&scanner));
    }
    const char *line = ovid_arena_printf(arena, "%s", ovid_buffer_text(&head));
    ovid_buffer_free(&head);
    return line;
}

const char *ovid_find_function(struct ovid_arena *arena, const char *text, const char *name,
                               bool or_declared)
{
    struct declaration found = {0};

    for (struct ovid_scanner scanner = ovid_scan(text); *scanner.start && !found.has_body;) {
        struct declaration declaration = read_declaration(&scanner, name);
        if (declaration.names_function && !declaration.is_typedef &&
            (declaration.has_body || or_declared))
            found = declaration;
    }
    return found.start ? on_one_line(arena, &found) : NULL;
}
