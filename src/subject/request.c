#include "subject/request.h"

#include <ctype.h>
#include <strings.h>

#include "subject/headers.h"
#include "value/write.h"

#define UNRESERVED "-._~"

static bool is_kept(unsigned char byte, const char *marks)
{
    return byte < 0x80 && byte && (isalnum(byte) || strchr(marks, byte));
}

static void add_encoded(struct ovid_buffer *out, struct ovid_value text, const char *kept)
{
    for (uint32_t i = 0; i < text.size; i++) {
        if (is_kept((unsigned char)text.text[i], kept))
            ovid_buffer_putc(out, text.text[i]);
        else
            ovid_buffer_printf(out, "%%%02X", (unsigned char)text.text[i]);
    }
}

/* The marks that a value may keep, by where the URL has got to: all in the host and between the
 * query's pairs, and hardly any in the path or a query's value. Only what is the same for all runs
 * can add steps to the path. */
static const char *marks_allowed(const char *url, const struct ovid_node *piece)
{
    const char *host = strstr(url, "://"), *query = strchr(url, '?');
    const char *pair = query && strrchr(query, '&') ? strrchr(query, '&') : query;

    if (piece->kind == OVID_FORMAT && query && strchr(pair, '='))
        return UNRESERVED ",:";
    if (piece->kind == OVID_FORMAT && !query && host && strchr(host + 3, '/'))
        return piece->kids[0]->kind == OVID_CONSTANT ? UNRESERVED ",:@/" : UNRESERVED ",:@";
    return UNRESERVED ":/?#[]@!$&'()*+,;=%";
}

static const char *build_url(const struct ovid_definition *key, struct ovid_keys *keys)
{
    struct ovid_evaluator *ev = keys->ev;
    struct ovid_node piece = *key->node;
    struct ovid_definition part = *key;
    bool joined = piece.kind == OVID_JOIN;
    struct ovid_buffer url = {0};
    struct ovid_value text = ovid_string("");

    part.node = &piece;
    for (uint32_t i = 0; text.type == OVID_TEXT && i < (joined ? key->node->count : 1); i++) {
        if (joined) {
            piece.kids = &key->node->kids[i];
            piece.count = 1;
        }
        text = ovid_key_value(keys, &part);
        if (text.type == OVID_TEXT)
            add_encoded(&url, text,
                        marks_allowed(ovid_buffer_text(&url), joined ? piece.kids[0] : &piece));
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
    if (!ovid_is_http_token(method))
        return ovid_key_mismatch(keys, given->method, "a word such as \"POST\"", method);
    char *word = ovid_arena_copy(&ev->arena, method.text, method.size);
    for (char *at = word; *at; at++)
        *at = (char)toupper(*at);
    request->method = word;
    return ovid_build_headers(keys, given->headers,
                              is_json                           ? "application/json"
                              : request->body.type != OVID_NONE ? ""
                                                                : NULL,
                              &request->headers);
}
