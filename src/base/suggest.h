/* suggest.h: picks the known name that a misspelt one most likely meant. */
#ifndef OVID_BASE_SUGGEST_H
#define OVID_BASE_SUGGEST_H

#include "base/error.h"

struct ovid_suggestion {
    const char *typed;
    char best[64]; /* empty until a candidate is close enough */
    size_t distance;
};

void ovid_suggest(struct ovid_suggestion *suggestion, const char *candidate, size_t size);

/* Offers each of the space-separated `words`. */
void ovid_suggest_words(struct ovid_suggestion *suggestion, const char *words);

/* Adds "did you mean" to `err` if there is a suggestion. Returns false, like ovid_hint. */
bool ovid_hint_suggestion(struct ovid_error *err, const struct ovid_suggestion *suggestion);

/* The position of `word` among the space-separated `words`, or -1. */
int ovid_word_index(const char *words, const char *word, size_t size);

static inline bool ovid_is_one_of(const char *word, const char *words)
{
    return ovid_word_index(words, word, strlen(word)) >= 0;
}

#endif
