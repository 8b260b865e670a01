/* request.h: a run's HTTP request, from the subject's keys. Inputs stay text in every part of it.
 */
#ifndef OVID_SUBJECT_REQUEST_H
#define OVID_SUBJECT_REQUEST_H

#include "subject/curl.h"
#include "subject/keys.h"

struct ovid_request_keys {
    const struct ovid_definition *url, *method, *headers, *body;
};

/* Lives in the run's arena. */
struct ovid_http_request {
    const char *url, *method;
    struct curl_slist *headers;
    struct ovid_value body; /* None if there is none */
};

/* False with a fault. */
bool ovid_build_request(const struct ovid_request_keys *given, struct ovid_keys *keys,
                        struct ovid_http_request *request);

#endif
