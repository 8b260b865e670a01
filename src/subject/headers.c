#include "subject/headers.h"

#include <ctype.h>
#include <strings.h>

#include "value/compare.h"
#include "value/write.h"

/* Hiding anything shorter would garble reports and protect nothing. */
enum { SHORTEST_HIDDEN = 4 };

bool ovid_is_http_token(struct ovid_value text)
{
    for (uint32_t i = 0; text.type == OVID_TEXT && i < text.size; i++) {
        unsigned char byte = (unsigned char)text.text[i];
        if (byte >= 0x80 || !byte || !(isalnum(byte) || strchr("!#$%&'*+-.^_`|~", byte)))
            return false;
    }
    return text.type == OVID_TEXT && text.size;
}

/* libcurl only reads the list, so it can live in our arena. */
static struct curl_slist **add_header(struct ovid_evaluator *ev, struct curl_slist **end,
                                      const char *line)
{
    *end = OVID_NEW(&ev->arena, struct curl_slist, 1);
    (*end)->data = (char *)line;
    return &(*end)->next;
}

/* Errors name the header but neither show its value nor point at the line that holds it. */
static const char *header_line(struct ovid_evaluator *ev, struct ovid_value name,
                               struct ovid_value value)
{
    size_t start = ev->scratch.size;

    if (!ovid_is_http_token(name)) {
        ovid_error(ev, "a header's name is letters, digits and `-`, with no `:` or space");
        return NULL;
    }
    ovid_write(&ev->scratch, name, OVID_STR);
    /* To libcurl "Name:" means no such header, and "Name;" an empty one. */
    ovid_buffer_puts(&ev->scratch, value.type == OVID_NONE                  ? ":"
                                   : value.type == OVID_TEXT && !value.size ? ";"
                                                                            : ": ");
    if (value.type != OVID_NONE)
        ovid_write(&ev->scratch, value, OVID_STR);
    struct ovid_value line = ovid_take_text(ev, start);
    if (!ovid_is_set(line) || (value.type <= OVID_TEXT && strcspn(line.text, "\r\n") == line.size))
        return ovid_is_set(line) ? line.text : NULL;
    ovid_error(ev, "the header %s must be text or a number, with no line break or NUL",
               ovid_show(ev, name));
    return NULL;
}

bool ovid_build_headers(struct ovid_keys *keys, const struct ovid_definition *key,
                        const char *body_type, struct curl_slist **headers)
{
    struct ovid_evaluator *ev = keys->ev;
    struct ovid_value given = ovid_key_value(keys, key);
    bool typed = false;

    if (given.type != OVID_DICT && given.type != OVID_NONE) {
        if (ovid_is_set(given))
            ovid_error(ev, "`headers` takes a dict from name to value, not %s",
                       ovid_type_name(given));
        return false;
    }
    for (uint32_t i = 0; i < given.size; i++) {
        const char *line = header_line(ev, given.dict->keys[i], given.dict->values[i]);
        if (!line)
            return false;
        typed |= strncasecmp(line, "Content-Type:", strlen("Content-Type:")) == 0;
        headers = add_header(ev, headers, line);
    }
    /* Else libcurl would call any body a form, and wait for leave to send a large one. */
    if (body_type)
        headers = add_header(ev, headers, "Expect:");
    if (body_type && !typed)
        add_header(ev, headers, ovid_arena_printf(&ev->arena, "Content-Type: %s", body_type));
    return true;
}

static bool is_public(const struct ovid_evaluator *ev, const struct ovid_run *run, const char *name,
                      struct ovid_value value)
{
    /* An input is shown anyway: without it there is no counterexample. */
    for (uint32_t slot = OVID_FIRST_INPUT; slot < ev->spec->input_end; slot++)
        if (ovid_is_set(run->values[slot]) && ovid_alike(run->values[slot], value, OVID_IDENTICAL))
            return true;
    return strcasecmp(name, "Content-Type") == 0 || strcasecmp(name, "Accept") == 0;
}

struct secrets {
    struct ovid_value *items;
    uint32_t count;
};

/* Of "Bearer abc" or "id=abc; x=y", a service may echo the whole or only "abc". */
static void add_secrets(struct ovid_arena *arena, struct secrets *secrets, const char *value)
{
    if (strlen(value) >= SHORTEST_HIDDEN)
        OVID_APPEND(arena, secrets->items, secrets->count, ovid_string(value));
    for (value += strcspn(value, " ="); *(value += strspn(value, " =;,\""));) {
        size_t size = strcspn(value, " =;,\"");
        if (size >= SHORTEST_HIDDEN)
            OVID_APPEND(arena, secrets->items, secrets->count, ovid_text(value, size));
        value += size;
    }
}

struct ovid_value ovid_hide_headers(struct ovid_evaluator *ev, struct ovid_run *run,
                                    struct ovid_value value)
{
    const struct ovid_definition *key = ovid_spec_key(ev->spec, "headers");
    struct ovid_fault fault = ev->fault;
    struct secrets secrets = {0};

    if (!key || !ovid_spec_key(ev->spec, "url") || run->state == OVID_IDLE)
        return value;
    struct ovid_value given = ovid_key_value(&(struct ovid_keys){.ev = ev, .run = run}, key);
    ev->fault = fault;
    for (uint32_t i = 0; given.type == OVID_DICT && i < given.size; i++) {
        struct ovid_value name = given.dict->keys[i], each = given.dict->values[i];
        if (name.type == OVID_TEXT && each.type == OVID_TEXT &&
            !is_public(ev, run, ovid_as_c_string(&ev->arena, name), each))
            add_secrets(&ev->arena, &secrets, ovid_as_c_string(&ev->arena, each));
    }
    return ovid_hide(ovid_list(secrets.items, secrets.count), &ev->arena, value);
}
