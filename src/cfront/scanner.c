#include "cfront/scanner.h"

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

void ovid_scan_next(struct ovid_scanner *scanner)
{
    const char *at = scanner->start = skip_blanks(scanner->at);

    if (ovid_is_c_word_byte(*at)) {
        while (ovid_is_c_word_byte(*at))
            at++;
    } else if (*at == '"' || *at == '\'' || *at == '#') {
        char closer = (char)(*at == '#' ? '\n' : *at);
        for (at++; *at && *at != closer && *at != '\n';)
            at += *at == '\\' && at[1] ? 2 : 1;
        at += *at != 0;
    } else if (*at) {
        at++;
    }
    scanner->at = at;
}

struct ovid_scanner ovid_scan(const char *text)
{
    struct ovid_scanner scanner = {text, text};

    ovid_scan_next(&scanner);
    return scanner;
}

bool ovid_scan_accept(struct ovid_scanner *scanner, const char *words)
{
    bool found = ovid_token_among(scanner, words) >= 0;

    if (found)
        ovid_scan_next(scanner);
    return found;
}

void ovid_scan_past_group(struct ovid_scanner *scanner)
{
    for (int depth = 0; *scanner->start;) {
        char first = *scanner->start;
        depth += (first == '(' || first == '[' || first == '{') -
                 (first == ')' || first == ']' || first == '}');
        ovid_scan_next(scanner);
        if (depth <= 0)
            return;
    }
}
