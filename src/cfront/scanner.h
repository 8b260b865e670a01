/* scanner.h: the tokens of C text. A literal or a directive is one token. */
#ifndef OVID_CFRONT_SCANNER_H
#define OVID_CFRONT_SCANNER_H

#include <ctype.h>

#include "base/suggest.h"

/* The token lies from `start` to `at`; it is empty at the end of the text. */
struct ovid_scanner {
    const char *start, *at;
};

/* At the first token of `text`. */
struct ovid_scanner ovid_scan(const char *text);
void ovid_scan_next(struct ovid_scanner *scanner);

/* Moves past the token if it is one of the space-separated `words`. */
bool ovid_scan_accept(struct ovid_scanner *scanner, const char *words);

/* From an opening bracket of any kind to the token after its closer. */
void ovid_scan_past_group(struct ovid_scanner *scanner);

static inline struct ovid_scanner ovid_scan_ahead(const struct ovid_scanner *scanner)
{
    return ovid_scan(scanner->at);
}

static inline int ovid_token_size(const struct ovid_scanner *scanner)
{
    return (int)(scanner->at - scanner->start);
}

/* Its position among the space-separated `words`, or -1. */
static inline int ovid_token_among(const struct ovid_scanner *scanner, const char *words)
{
    return ovid_word_index(words, scanner->start, (size_t)ovid_token_size(scanner));
}

static inline bool ovid_is_c_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

#endif
