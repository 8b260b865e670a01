/* curl.h: libcurl, loaded on use: linked in, it would take longer to load than most commands to
 * run. */
#ifndef OVID_SUBJECT_CURL_H
#define OVID_SUBJECT_CURL_H

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#include "base/error.h"

/* clang-format off */
#define OVID_CURL_FUNCTIONS(X)                                                                     \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror)                                   \
    X(multi_init) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle)                       \
    X(multi_perform) X(multi_wait) X(multi_info_read)                                              \
    X(url) X(url_set) X(url_get) X(url_cleanup) X(free)
/* clang-format on */

struct ovid_curl {
#define OVID_CURL_MEMBER(name) __typeof__(curl_##name) *name##_;
    OVID_CURL_FUNCTIONS(OVID_CURL_MEMBER)
};

bool ovid_curl_load(struct ovid_curl *curl, struct ovid_error *err);

#endif
