#include "base/suggest.h"

#include <ctype.h>

enum { LONGEST = sizeof((struct ovid_suggestion *)0)->best };

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edit distance, where swapping two neighbours is one edit and letter case is free. */
static size_t distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    uint8_t cost[LONGEST][LONGEST] = {{0}};

    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = OVID_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = OVID_MIN(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = OVID_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_size][b_size];
}

void ovid_suggest(struct ovid_suggestion *suggestion, const char *candidate, size_t size)
{
    size_t typed_size = strlen(suggestion->typed);

    if (size >= LONGEST || typed_size >= LONGEST)
        return;
    size_t edits = distance(suggestion->typed, typed_size, candidate, size);
    if (edits > (OVID_MAX(size, typed_size) + 1) / 3 ||
        (suggestion->best[0] && edits >= suggestion->distance))
        return;
    memcpy(suggestion->best, candidate, size);
    suggestion->best[size] = '\0';
    suggestion->distance = edits;
}

void ovid_suggest_words(struct ovid_suggestion *suggestion, const char *words)
{
    while (*words) {
        size_t size = strcspn(words, " ");
        ovid_suggest(suggestion, words, size);
        words += size + (words[size] == ' ');
    }
}

bool ovid_hint_suggestion(struct ovid_error *err, const struct ovid_suggestion *suggestion)
{
    return suggestion->best[0] && ovid_hint(err, "did you mean `%s`?", suggestion->best);
}

int ovid_word_index(const char *words, const char *word, size_t size)
{
    for (int index = 0; *words; index++) {
        size_t length = strcspn(words, " ");
        if (length == size && memcmp(words, word, size) == 0)
            return index;
        words += length + (words[length] == ' ');
    }
    return -1;
}
