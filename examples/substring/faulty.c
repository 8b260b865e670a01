#include <stddef.h>

/* Finds a needle, which is not empty, in one pass over the haystack. */
const char *search(const char *haystack, const char *needle)
{
    size_t matched = 0;

    for (; *haystack; haystack++) {
        if (*haystack != needle[matched])
            matched = 0; /* The bug: a match may have begun inside the one that failed. */
        if (*haystack == needle[matched] && !needle[++matched])
            return haystack + 1 - matched;
    }
    return NULL;
}
