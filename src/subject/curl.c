#include "subject/curl.h"

#include <dlfcn.h>

bool ovid_curl_load(struct ovid_curl *curl, struct ovid_error *err)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    bool found = library;

#define LOAD(name) found = found && (*(void **)&curl->name##_ = dlsym(library, "curl_" #name));
    OVID_CURL_FUNCTIONS(LOAD)
    if (found)
        return true;
    ovid_fail(err, "a `url` subject needs libcurl: %s", dlerror());
    return ovid_hint(err, "install it, as with `apt install libcurl4`");
}
