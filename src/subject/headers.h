/* headers.h: an HTTP request's headers: building them, and keeping their values out of reports. */
#ifndef OVID_SUBJECT_HEADERS_H
#define OVID_SUBJECT_HEADERS_H

#include "subject/curl.h"
#include "subject/keys.h"

/* Whether it can be a method or a header's name. */
bool ovid_is_http_token(struct ovid_value text);

/* `body_type` is NULL without a body, and empty for one of no known type. False with a fault. */
bool ovid_build_headers(struct ovid_keys *keys, const struct ovid_definition *key,
                        const char *body_type, struct curl_slist **headers);

/* The value without the run's header values, which a service may have echoed. */
struct ovid_value ovid_hide_headers(struct ovid_evaluator *ev, struct ovid_run *run,
                                    struct ovid_value value);

#endif
