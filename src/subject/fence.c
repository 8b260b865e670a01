#include "subject/fence.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FENCE = 1 << 16, SIGNAL_STACK = 1 << 16 };

#define CANARY "\xA5\x5A\xC3\x3C\x96\x69\xE1\x1E"

/* Lies at the bottom of the signal stack, where the handler can find it without a global. */
struct watch {
    struct ovid_fence *const *list;
    struct ovid_pulse *pulse;
};

OVID_COLD static bool grow(struct ovid_fence *fence, size_t size)
{
    size_t room = (2 * size / FENCE + 1) * FENCE;
    char *memory =
        mmap(NULL, room + 2 * (size_t)FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED || mprotect(memory + FENCE, room, PROT_READ | PROT_WRITE) != 0)
        return false;
    if (fence->start)
        munmap(fence->start - FENCE, (size_t)(fence->end - fence->start) + 2 * (size_t)FENCE);
    fence->start = memory + FENCE;
    fence->end = fence->start + room;
    return true;
}

void *ovid_fence_take(struct ovid_fence *fence, size_t size)
{
    size_t needed = size + strlen(CANARY);

    if (needed > (uintptr_t)fence->end - (uintptr_t)fence->start && !grow(fence, needed))
        return NULL;
    return mempcpy(fence->end - needed, CANARY, strlen(CANARY));
}

bool ovid_fence_intact(const void *memory)
{
    return memcmp((const char *)memory - strlen(CANARY), CANARY, strlen(CANARY)) == 0;
}

/* Returns to the fault, which then kills the process. */
static void name_fence(int number, siginfo_t *info, void *context OVID_UNUSED)
{
    const char *address = info->si_addr;
    stack_t stack;

    sigaltstack(NULL, &stack);
    const struct watch *watch = (const struct watch *)stack.ss_sp - 1;
    for (const struct ovid_fence *fence = stack.ss_sp ? *watch->list : NULL; fence;
         fence = fence->next) {
        if (fence->end && address >= fence->end && address < fence->end + FENCE) {
            char *words = stpcpy(watch->pulse->last_words, "it read or wrote past the end of `");
            stpcpy(stpncpy(words, fence->name, 64), "`");
        }
    }
    raise(number);
}

void ovid_fences_watch(struct ovid_fence *const *list, struct ovid_pulse *pulse)
{
    struct watch *watch = ovid_alloc(sizeof *watch + SIGNAL_STACK);

    *watch = (struct watch){list, pulse};
    sigaltstack(&(stack_t){.ss_sp = watch + 1, .ss_size = SIGNAL_STACK}, NULL);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = name_fence,
                                  .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)},
              NULL);
}
