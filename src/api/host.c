/* This file is built without unwind tables. A worker is a fork with the host's frames on its stack,
 * and an exception from the subject would else reach a `catch` there and carry on as the host. With
 * no way past ovid_as_guest, it terminates the worker. */
#include "api/host.h"

#include <pthread.h>

bool ovid_as_guest(bool (*work)(const struct ovid_host *host, void *context), void *context)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    struct ovid_host host = {.locale = uselocale(plain)};
    fenv_t environment;
    int cancellation;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    fegetmode(&host.mode);
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    bool done = work(&host, context);
    fesetenv(&environment);
    uselocale(host.locale);
    freelocale(plain);
    pthread_setcancelstate(cancellation, NULL);
    return done;
}
