/* fence.h: memory for a pointer argument, which ends at a page that cannot be touched. */
#ifndef OVID_SUBJECT_FENCE_H
#define OVID_SUBJECT_FENCE_H

#include "subject/subject.h"

struct ovid_fence {
    char *start, *end; /* usable; a zeroed fence has none yet */
    const char *name;  /* of the parameter */
    struct ovid_fence *next;
};

/* `size` bytes that end at the fence, or NULL with errno. */
void *ovid_fence_take(struct ovid_fence *fence, size_t size);

/* Whether the bytes just before memory that was taken are as they were. */
bool ovid_fence_intact(const void *memory);

/* From now on, a crash at one of the listed fences names it in the pulse. */
void ovid_fences_watch(struct ovid_fence *const *list, struct ovid_pulse *pulse);

#endif
