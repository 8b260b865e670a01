#include "lang/builtins/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>
#include <stdlib.h>

#include "value/compare.h"

/* Patterns may be drawn, so the cache is emptied when it is full. */
enum { CACHED = 64 };

struct regex {
    struct ovid_value pattern;
    bool whole;
    pcre2_code *code;
    pcre2_match_data *match;
    void *annex;
};

struct ovid_regexes {
    struct ovid_arena arena;
    struct regex cached[CACHED];
    size_t count;
};

static void empty(struct ovid_regexes *regexes)
{
    while (regexes->count) {
        struct regex *regex = &regexes->cached[--regexes->count];
        pcre2_match_data_free(regex->match);
        pcre2_code_free(regex->code);
    }
    ovid_arena_free(&regexes->arena);
}

void ovid_regexes_free(struct ovid_regexes *regexes)
{
    if (regexes)
        empty(regexes);
    free(regexes);
}

static struct ovid_value fail(struct ovid_evaluator *ev, struct ovid_value pattern,
                              const char *what, int code)
{
    PCRE2_UCHAR cause[256];

    pcre2_get_error_message(code, cause, sizeof cause);
    return ovid_error(ev, "the pattern %s %s: %s", ovid_show(ev, pattern), what, (char *)cause);
}

struct ovid_value ovid_regex_spelling(struct ovid_arena *arena, struct ovid_value pattern)
{
    struct ovid_buffer out = {0};
    const char *at = ovid_as_c_string(arena, pattern), *end = at + pattern.size;

    for (size_t size; at < end; at += size) {
        size_t digits = at[0] != '\\' ? 0 : at[1] == 'u' ? 4 : at[1] == 'U' ? 8 : 0;
        size = at[0] == '\\' && at + 1 < end ? 2 : 1;
        if (digits && strspn(at + 2, "0123456789abcdefABCDEF") >= digits) {
            ovid_buffer_printf(&out, "\\x{%.*s}", (int)digits, at + 2);
            size += digits;
        } else if (strncmp(at, "\\Z", 2) == 0) {
            ovid_buffer_puts(&out, "\\z");
        } else if (strncmp(at, "{,", 2) == 0 && isdigit(at[2]) &&
                   at[2 + strspn(at + 2, "0123456789")] == '}') {
            ovid_buffer_puts(&out, "{0");
        } else {
            ovid_buffer_add(&out, at, size);
        }
    }
    pattern = ovid_text_copy(arena, out.data, out.size);
    ovid_buffer_free(&out);
    return pattern;
}

static struct regex *compiled(struct ovid_evaluator *ev, struct ovid_value pattern, bool whole)
{
    struct ovid_regexes *regexes =
        ev->regexes ? ev->regexes : (ev->regexes = ovid_alloc(sizeof *regexes));
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF |
                       (whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
    PCRE2_SIZE offset;
    int cause;

    for (size_t i = 0; i < regexes->count; i++)
        if (regexes->cached[i].whole == whole && ovid_equal(regexes->cached[i].pattern, pattern))
            return &regexes->cached[i];
    if (regexes->count == CACHED)
        empty(regexes);
    pattern = ovid_value_copy(&regexes->arena, pattern);
    struct ovid_value spelt = ovid_regex_spelling(&regexes->arena, pattern);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)spelt.text, spelt.size, options, &cause, &offset, NULL);
    if (!code) {
        fail(ev, pattern, ovid_arena_printf(&ev->arena, "is wrong at offset %zu", offset), cause);
        return NULL;
    }
    regexes->cached[regexes->count] = (struct regex){
        pattern, whole, code, pcre2_match_data_create_from_pattern(code, NULL), NULL};
    return &regexes->cached[regexes->count++];
}

void **ovid_regex_annex(struct ovid_evaluator *ev, struct ovid_value pattern,
                        struct ovid_arena **arena)
{
    struct regex *regex = compiled(ev, pattern, true);

    *arena = &ev->regexes->arena;
    return regex ? &regex->annex : NULL;
}

/* Giving up at a limit is an error, never "no match". */
static struct ovid_value search(struct ovid_evaluator *ev, const struct regex *regex,
                                struct ovid_value text)
{
    if (!regex)
        return ovid_unset();
    int result = pcre2_match(regex->code, (PCRE2_SPTR)(text.size ? text.text : ""), text.size, 0, 0,
                             regex->match, NULL);
    return result >= PCRE2_ERROR_NOMATCH ? ovid_bool(result >= 0)
                                         : fail(ev, regex->pattern, "could not be matched", result);
}

struct ovid_value ovid_regex_covers(struct ovid_evaluator *ev, struct ovid_value text,
                                    struct ovid_value pattern)
{
    return search(ev, compiled(ev, pattern, true), text);
}

struct ovid_value ovid_regex_match(struct ovid_evaluator *ev, struct ovid_value text,
                                   struct ovid_value pattern)
{
    struct regex *regex = compiled(ev, pattern, false);
    struct ovid_value found = search(ev, regex, text);

    if (!regex || !found.i)
        return ovid_is_set(found) ? ovid_none() : found;
    uint32_t count = pcre2_get_ovector_count(regex->match);
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->match);
    struct ovid_value *groups = ovid_items(&ev->arena, count);
    for (size_t i = 0; i < count; i++)
        groups[i] = ends[2 * i] == PCRE2_UNSET
                        ? ovid_none()
                        : ovid_text(text.text + ends[2 * i], ends[2 * i + 1] - ends[2 * i]);
    return count > 2 ? ovid_list(groups + 1, count - 1) : groups[count - 1];
}
