#include "subject/request.h"

#include <ctype.h>
#include <strings.h>

#include "value/write.h"

#define UNRESERVED "-._~"
#define TOKEN "!#$%&'*+-.^_`|~"

static bool is_one_of(unsigned char byte, const char *marks)
{
    return byte < 0x80 && byte && (isalnum(byte) || strchr(marks, byte));
}

static void add_encoded(struct ovid_buffer *out, struct ovid_value text, const char *kept)
{
    for (uint32_t i = 0; i < text.size; i++) {
        if (is_one_of((unsigned char)text.text[i], kept))
            ovid_buffer_putc(out, text.text[i]);
        else
            ovid_buffer_printf(out, "%%%02X", (unsigned char)text.text[i]);
    }
}

/* The marks that a value may keep, by where the URL has got to: all in the host and between the
 * query's pairs, `/` in the path, and none in a query's value. */
static const char *marks_allowed(const char *url, bool is_literal)
{
    const char *host = strstr(url, "://"), *query = strchr(url, '?');
    const char *pair = query && strrchr(query, '&') ? strrchr(query, '&') : query;

    if (!is_literal && query && strchr(pair, '='))
        return UNRESERVED ",:";
    if (!is_literal && !query && host && strchr(host + 3, '/'))
        return UNRESERVED ",:@/";
    return UNRESERVED ":/?#[]@!$&'()*+,;=%";
}

static const char *build_url(const struct ovid_definition *key, struct ovid_keys *keys)
{
    struct ovid_evaluator *ev = keys->ev;
    struct ovid_definition piece = *key;
    bool joined = key->node->kind == OVID_JOIN;
    struct ovid_buffer url = {0};
    struct ovid_value text = ovid_string("");

    for (uint32_t i = 0; text.type == OVID_TEXT && i < (joined ? key->node->count : 1); i++) {
        piece.node = joined ? key->node->kids[i] : key->node;
        text = ovid_key_value(keys, &piece);
        if (text.type == OVID_TEXT)
            add_encoded(&url, text,
                        marks_allowed(ovid_buffer_text(&url), ovid_key_is_constant(&piece)));
    }
    const char *built = ovid_arena_copy(&ev->arena, ovid_buffer_text(&url), url.size);
    ovid_buffer_free(&url);
    if (text.type == OVID_TEXT &&
        (strncasecmp(built, "http://", 7) == 0 || strncasecmp(built, "https://", 8) == 0))
        return built;
    ovid_key_mismatch(keys, key, "text that starts with http:// or https://",
                      text.type == OVID_TEXT ? ovid_string(built) : text);
    return NULL;
}

static bool is_token(struct ovid_value text)
{
    for (uint32_t i = 0; text.type == OVID_TEXT && i < text.size; i++)
        if (!is_one_of((unsigned char)text.text[i], TOKEN))
            return false;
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

    if (!is_token(name)) {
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

static bool build_headers(const struct ovid_definition *key, struct ovid_keys *keys, bool is_json,
                          struct ovid_http_request *request)
{
    struct ovid_evaluator *ev = keys->ev;
    struct ovid_value headers = ovid_key_value(keys, key);
    struct curl_slist **end = &request->headers;
    bool typed = false;

    if (headers.type != OVID_DICT && headers.type != OVID_NONE) {
        if (ovid_is_set(headers))
            ovid_error(ev, "`headers` takes a dict from name to value, not %s",
                       ovid_type_name(headers));
        return false;
    }
    for (uint32_t i = 0; i < headers.size; i++) {
        const char *line = header_line(ev, headers.dict->keys[i], headers.dict->values[i]);
        if (!line)
            return false;
        typed |= strncasecmp(line, "Content-Type:", strlen("Content-Type:")) == 0;
        end = add_header(ev, end, line);
    }
    /* Else libcurl would call any body a form, and wait for leave to send a large one. */
    if (request->body.type != OVID_NONE)
        end = add_header(ev, end, "Expect:");
    if (request->body.type != OVID_NONE && !typed)
        add_header(ev, end, is_json ? "Content-Type: application/json" : "Content-Type:");
    return true;
}

bool ovid_build_request(const struct ovid_request_keys *given, struct ovid_keys *keys,
                        struct ovid_http_request *request)
{
    struct ovid_evaluator *ev = keys->ev;
    size_t start = ev->scratch.size;

    *request = (struct ovid_http_request){.url = build_url(given->url, keys)};
    if (!request->url || !ovid_is_set(request->body = ovid_key_value(keys, given->body)))
        return false;
    bool is_json = request->body.type != OVID_NONE && !ovid_is_string(request->body);
    if (is_json) {
        ovid_write(&ev->scratch, request->body, OVID_JSON);
        if (!ovid_is_set(request->body = ovid_take_text(ev, start)))
            return false;
    }
    struct ovid_value method = given->method ? ovid_key_value(keys, given->method)
                                             : ovid_string(given->body ? "POST" : "GET");
    if (!is_token(method))
        return ovid_key_mismatch(keys, given->method, "a word such as \"POST\"", method);
    char *word = ovid_arena_copy(&ev->arena, method.text, method.size);
    for (char *at = word; *at; at++)
        *at = (char)toupper(*at);
    request->method = word;
    return build_headers(given->headers, keys, is_json, request);
}
