/* A subject that is an HTTP service, with several requests in flight on connections that stay open.
 */
#include <signal.h>
#include <strings.h>

#include "base/clock.h"
#include "subject/headers.h"
#include "subject/request.h"

enum {
    DEFAULT_CONCURRENCY = 8,
    MOST_CONCURRENCY = 256,
    MOST_REDIRECTS = 10,
    RESPONSE_LIMIT = 64 << 20
};

struct transfer {
    CURL *easy;
    struct ovid_keys keys; /* its run is NULL while the transfer is free */
    struct ovid_http_request request;
    struct ovid_buffer response;
    double timeout, started;
    unsigned redirects;
    char error[CURL_ERROR_SIZE];
};

struct service {
    struct ovid_subject subject;
    struct ovid_request_keys keys;
    const struct ovid_definition *accepted, *output;
    struct ovid_curl curl;
    CURLM *multi;
    struct transfer *transfers;
    bool has_answered;
};

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach OVID_UNUSED,
                    struct ovid_error *err)
{
    struct service *service = (struct service *)subject;
    const struct ovid_spec *spec = subject->spec;
    const struct ovid_definition *concurrency = ovid_spec_key(spec, "concurrency");
    struct ovid_value wanted = !concurrency ? ovid_int(spec->measures ? 1 : DEFAULT_CONCURRENCY)
                               : ovid_key_is_constant(concurrency) ? concurrency->node->value
                                                                   : ovid_none();

    service->keys =
        (struct ovid_request_keys){ovid_spec_key(spec, "url"), ovid_spec_key(spec, "method"),
                                   ovid_spec_key(spec, "headers"), ovid_spec_key(spec, "body")};
    service->accepted = ovid_spec_key(spec, "accept_status");
    service->output = ovid_spec_key(spec, "output");
    if (concurrency && (wanted.type != OVID_INT || wanted.i < 1 || wanted.i > MOST_CONCURRENCY))
        return ovid_fail_at(err, concurrency->node->place,
                            "`concurrency` is a fixed int from 1 to %d", MOST_CONCURRENCY);
    if (spec->measures & ~(1U << OVID_WALL_TIME))
        return ovid_fail_at(
            err, service->keys.url->place,
            "of a service only `wall_time` can be measured, not `cpu_time` or `peak_memory`");
    subject->window = subject->at_once = (unsigned)wanted.i;
    subject->is_shared = true;
    return true;
}

static size_t receive(char *data, size_t size, size_t count, void *context)
{
    struct ovid_buffer *response = context;

    ovid_buffer_add(response, data, size * count);
    return response->size > RESPONSE_LIMIT ? 0 : size * count;
}

static bool start(struct ovid_subject *subject, struct ovid_error *err)
{
    struct service *service = (struct service *)subject;
    const struct ovid_curl *curl = &service->curl;

    if (!ovid_curl_load(&service->curl, err))
        return false;
    signal(SIGPIPE, SIG_IGN);
    service->multi = curl->multi_init_();
    curl->multi_setopt_(service->multi, CURLMOPT_MAXCONNECTS, 4L * subject->window);
    service->transfers = OVID_NEW(&subject->arena, struct transfer, subject->window);
    for (struct transfer *each = service->transfers; each < service->transfers + subject->window;
         each++) {
        if (!(each->easy = curl->easy_init_()))
            return ovid_fail(err, "libcurl cannot start");
        curl->easy_setopt_(each->easy, CURLOPT_PRIVATE, each);
        curl->easy_setopt_(each->easy, CURLOPT_WRITEFUNCTION, receive);
        curl->easy_setopt_(each->easy, CURLOPT_WRITEDATA, &each->response);
        curl->easy_setopt_(each->easy, CURLOPT_ERRORBUFFER, each->error);
        curl->easy_setopt_(each->easy, CURLOPT_NOSIGNAL, 1L);
        curl->easy_setopt_(each->easy, CURLOPT_PATH_AS_IS, 1L); /* an input of ".." stays one */

        curl->easy_setopt_(each->easy, CURLOPT_USERAGENT, "ovid/" OVID_VERSION);
    }
    return true;
}

/* A proxy could not reach this machine's own services, and should not see their headers. */
static bool is_loopback(const char *url)
{
    const char *host = strstr(url, "://") + 3;
    size_t size = strcspn(host, ":/?");

    return (size == strlen("localhost") && strncasecmp(host, "localhost", size) == 0) ||
           (strncmp(host, "127.", 4) == 0 && strspn(host, "0123456789.") == size) ||
           strncmp(host, "[::1]", 5) == 0;
}

static void send_request(struct service *service, struct transfer *transfer)
{
    const struct ovid_curl *curl = &service->curl;
    const struct ovid_http_request *request = &transfer->request;
    CURL *easy = transfer->easy;

    curl->easy_setopt_(easy, CURLOPT_URL, request->url);
    curl->easy_setopt_(easy, CURLOPT_PROXY, is_loopback(request->url) ? "" : NULL);
    curl->easy_setopt_(easy, CURLOPT_HTTPGET, 1L);
    if (request->body.type != OVID_NONE || request->method[0] == 'P') {
        curl->easy_setopt_(easy, CURLOPT_POSTFIELDSIZE, (long)request->body.size);
        curl->easy_setopt_(easy, CURLOPT_POSTFIELDS, request->body.size ? request->body.text : "");
    }
    if (strcmp(request->method, "HEAD") == 0)
        curl->easy_setopt_(easy, CURLOPT_NOBODY, 1L);
    curl->easy_setopt_(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl->easy_setopt_(easy, CURLOPT_HTTPHEADER, request->headers);
    curl->easy_setopt_(easy, CURLOPT_TIMEOUT_MS, (long)ovid_milliseconds(transfer->timeout));
    transfer->response.size = 0;
    curl->multi_add_handle_(service->multi, easy);
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct service *service = (struct service *)runner;
    struct ovid_keys keys = {.ev = ev, .run = run};
    struct transfer *transfer = service->transfers;

    while (transfer->keys.run)
        transfer++;
    if (!ovid_build_request(&service->keys, &keys, &transfer->request) ||
        (transfer->timeout = ovid_subject_timeout(&service->subject, &keys)) == 0) {
        ovid_run_fail(ev, run);
        return;
    }
    transfer->keys = keys;
    transfer->redirects = 0;
    transfer->started = ev->spec->measures ? ovid_now() : 0;
    send_request(service, transfer);
}

/* The scheme, host and port; empty for what is no URL. */
static const char *origin_of(const struct ovid_curl *curl, struct ovid_arena *arena,
                             const char *url)
{
    const CURLUPart parts[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    const char *const after[] = {"://", ":", ""}, *origin = "";
    CURLU *parsed = curl->url_();
    bool sound = curl->url_set_(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;

    for (size_t i = 0; sound && i < OVID_COUNT(parts); i++) {
        char *part = NULL;
        sound = curl->url_get_(parsed, parts[i], &part, CURLU_DEFAULT_PORT) == CURLUE_OK;
        origin = sound ? ovid_arena_printf(arena, "%s%s%s", origin, part, after[i]) : "";
        curl->free_(part);
    }
    curl->url_cleanup_(parsed);
    return origin;
}

/* False, with a fault, for a redirect that must not be followed. */
static bool redirect(struct service *service, struct transfer *transfer, long status,
                     const char *target)
{
    struct ovid_evaluator *ev = transfer->keys.ev;
    struct ovid_http_request *request = &transfer->request;
    const char *origin = origin_of(&service->curl, &ev->arena, target);

    if (strcasecmp(origin, origin_of(&service->curl, &ev->arena, request->url)) != 0) {
        ovid_raise(ev, OVID_REJECTED,
                   "the service redirected (status %ld) to %s, which is not followed", status,
                   origin[0] ? origin : "something that is no web address");
        ovid_advise(
            ev, "requests go only where the spec says: change `url`, or add %ld to `accept_status`",
            status);
        return false;
    }
    if (++transfer->redirects > MOST_REDIRECTS) {
        ovid_raise(ev, OVID_REJECTED, "the service redirected more than %d times", MOST_REDIRECTS);
        return false;
    }
    request->url = ovid_arena_printf(&ev->arena, "%s", target);
    if (status == 303 || (status < 303 && strcmp(request->method, "POST") == 0)) {
        request->method = "GET";
        request->body = ovid_none();
    }
    send_request(service, transfer);
    return true;
}

static struct ovid_value without_response(struct service *service, struct transfer *transfer,
                                          CURLcode code)
{
    struct ovid_evaluator *ev = transfer->keys.ev;
    const char *why = transfer->error[0] ? transfer->error : service->curl.easy_strerror_(code);
    long sent = 0;

    service->curl.easy_getinfo_(transfer->easy, CURLINFO_REQUEST_SIZE, &sent);
    if (!sent && !service->has_answered) {
        ovid_placed(ev, service->keys.url->node,
                    ovid_raise(ev, OVID_BROKEN, "cannot reach the service: %s", why));
        return code == CURLE_COULDNT_CONNECT ? ovid_advise(ev, "start it first, and check the port")
                                             : ovid_unset();
    }
    if (code == CURLE_OPERATION_TIMEDOUT) {
        ovid_raise(ev, OVID_TIMEOUT, "the service did not answer within %g s", transfer->timeout);
        return ovid_advise(ev, "if it only needs longer, raise the subject's `timeout`");
    }
    if (code == CURLE_WRITE_ERROR)
        return ovid_raise(ev, OVID_REJECTED, "the service sent more than %d MiB",
                          RESPONSE_LIMIT >> 20);
    return ovid_raise(ev, OVID_CRASH, "the service gave no whole answer: %s", why);
}

/* False if the run goes on. */
static bool conclude(struct service *service, struct transfer *transfer, struct ovid_value *out)
{
    struct ovid_keys *keys = &transfer->keys;
    struct ovid_evaluator *ev = keys->ev;
    struct ovid_value body =
        ovid_text_copy(&ev->arena, transfer->response.data, transfer->response.size);
    const char *target = NULL;
    long status = 0;

    service->has_answered = true;
    service->curl.easy_getinfo_(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    *out = ovid_key_accepts(keys, service->accepted, (int)status, status / 100 == 2);
    if (!ovid_is_set(*out))
        return true;
    if (out->i) {
        keys->locals[OVID_BODY] = body;
        keys->locals[OVID_STATUS] = ovid_int(status);
        if (ev->spec->measures)
            keys->run->values[OVID_WALL_TIME] = ovid_float(ovid_now() - transfer->started);
        *out = ovid_key_output(keys, service->output, body);
    } else {
        *out = ovid_unset();
        service->curl.easy_getinfo_(transfer->easy, CURLINFO_REDIRECT_URL, &target);
        if (target)
            return !redirect(service, transfer, status, target);
        ovid_raise(ev, OVID_REJECTED, "the service answered with status %ld", status);
        ovid_advise(ev, "if that is no fault, add it to the subject's `accept_status`");
    }
    if (!ovid_is_set(*out))
        ovid_quote_output(ev, "body", ovid_hide_headers(ev, keys->run, body));
    return true;
}

static bool finish(struct service *service, CURL *easy, CURLcode code)
{
    struct transfer *transfer;
    struct ovid_value out;

    service->curl.easy_getinfo_(easy, CURLINFO_PRIVATE, &transfer);
    service->curl.multi_remove_handle_(service->multi, easy);
    transfer->keys.ev->busy_since = 0;
    if (code != CURLE_OK)
        out = without_response(service, transfer, code);
    else if (!conclude(service, transfer, &out))
        return false;
    ovid_run_end(transfer->keys.ev, transfer->keys.run, out);
    transfer->keys.run = NULL;
    return true;
}

static void collect(struct ovid_runner *runner)
{
    struct service *service = (struct service *)runner;
    const struct ovid_curl *curl = &service->curl;
    int ignored;

    for (bool ended = false;; curl->multi_wait_(service->multi, NULL, 0, 100, NULL)) {
        curl->multi_perform_(service->multi, &ignored);
        for (const CURLMsg *message; (message = curl->multi_info_read_(service->multi, &ignored));)
            ended |= finish(service, message->easy_handle, message->data.result);
        if (ended)
            return;
    }
}

const struct ovid_subject_kind ovid_url_kind = {
    .key = "url",
    .further_keys = "method headers body accept_status output concurrency",
    .size = sizeof(struct service),
    .default_timeout = 60,
    .output_locals = 1 << OVID_BODY | 1 << OVID_STATUS,
    .prepare = prepare,
    .start = start,
    .runner = {submit, collect},
};
