/* One run of `sort -n`, for the bare loop and for RapidCheck. */
#ifndef BENCH_SPAWN_SORT_H
#define BENCH_SPAWN_SORT_H

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEXT_SIZE = 32768 }; /* holds the longest list, and fits a pipe */

/* Leaves the output in `text`, and returns its size. */
static inline size_t spawn_sort(const int *xs, size_t count, char *text)
{
    char program[] = "/usr/bin/sort", option[] = "-n", *words[] = {program, option, NULL};
    posix_spawn_file_actions_t actions;
    int in[2], out[2], status;
    ssize_t size = 0, got;
    pid_t child;

    for (size_t i = 0; i < count; i++)
        size += snprintf(text + size, TEXT_SIZE - size, "%d\n", xs[i]);
    if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || write(in[1], text, size) != size)
        abort();
    close(in[1]);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], 0);
    posix_spawn_file_actions_adddup2(&actions, out[1], 1);
    if (posix_spawn(&child, program, &actions, NULL, words, environ))
        abort();
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    for (size = 0; (got = read(out[0], text + size, TEXT_SIZE - size)) > 0;)
        size += got;
    close(out[0]);
    if (waitpid(child, &status, 0) < 0 || status)
        abort();
    return size;
}

#endif
