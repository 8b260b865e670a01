/* host.h: keeps Ovid and the program that embeds it out of each other's way. */
#ifndef OVID_API_HOST_H
#define OVID_API_HOST_H

#include <fenv.h>
#include <locale.h>
#include <stdbool.h>

/* The calling thread's own settings. */
struct ovid_host {
    locale_t locale;
    femode_t mode;
};

/* Returns `work(host, context)`, done in the C locale and the usual floating-point environment,
 * with cancellation off. No C++ exception gets past this call. */
bool ovid_as_guest(bool (*work)(const struct ovid_host *host, void *context), void *context);

#endif
