/* pipe LONGEST GROUPS WORKER...: writes a worker a batch of runs, then reads and compares the
 * answers. A LONGEST of 0 asks for sines instead of sorted lists. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "draw.h"

/* A batch must fit the pipe, as nothing is read until all of it is written. */
enum { BATCH = 256, PIPE_SIZE = 1 << 20, INT_SIZE = 7, LINE_SIZE = 64 };

static void ask_sine(FILE *to, double x)
{
    fprintf(to, "{\"inputs\": {\"x\": %.17g}, \"seed\": 1234567890}\n", x);
}

static void ask_sort(FILE *to, const int *xs, size_t count)
{
    fputs("{\"inputs\": {\"xs\": [", to);
    for (size_t i = 0; i < count; i++)
        fprintf(to, i ? ", %d" : "%d", xs[i]);
    fputs("]}, \"seed\": 1234567890}\n", to);
}

static void ask_group(FILE *to, uint64_t *state, size_t longest)
{
    static int xs[LONGEST_LIST], shuffled[LONGEST_LIST];

    if (longest) {
        size_t count = draw_lists(state, longest, xs, shuffled);
        ask_sort(to, xs, count);
        ask_sort(to, shuffled, count);
    } else {
        double x = draw_angle(state);
        ask_sine(to, x);
        ask_sine(to, M_PI - x);
    }
}

/* Lists are compared as text, which is all that a loop written for this one job needs. */
static bool group_holds(FILE *from, size_t longest)
{
    static char out[LONGEST_LIST * INT_SIZE + LINE_SIZE], follow_up[sizeof out];
    size_t skipped = strlen("{\"out\":");

    if (!fgets(out, sizeof out, from) || !fgets(follow_up, sizeof follow_up, from))
        return false;
    return longest ? strcmp(out, follow_up) == 0
                   : fabs(strtod(out + skipped, NULL) - strtod(follow_up + skipped, NULL)) <= 1e-12;
}

int main(int argc, char **argv)
{
    static char buffers[2][PIPE_SIZE];
    posix_spawn_file_actions_t actions;
    size_t longest = argc > 3 ? strtoul(argv[1], NULL, 10) : SIZE_MAX;
    uint64_t state = 1;
    int in[2], out[2], status;
    pid_t child;

    if (longest > LONGEST_LIST || pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) ||
        fcntl(in[1], F_SETPIPE_SZ, PIPE_SIZE) < 0 || fcntl(out[1], F_SETPIPE_SZ, PIPE_SIZE) < 0)
        return 2;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], 0);
    posix_spawn_file_actions_adddup2(&actions, out[1], 1);
    if (posix_spawnp(&child, argv[3], &actions, NULL, argv + 3, environ))
        return 2;
    close(in[0]);
    close(out[1]);
    FILE *to = fdopen(in[1], "w"), *from = fdopen(out[0], "r");
    setvbuf(to, buffers[0], _IOFBF, PIPE_SIZE);
    setvbuf(from, buffers[1], _IOFBF, PIPE_SIZE);

    long fitting = PIPE_SIZE / 2 / (long)(longest * INT_SIZE + LINE_SIZE),
         batch = fitting < BATCH ? fitting : BATCH;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left -= batch) {
        for (long i = 0; i < batch && i < left; i++)
            ask_group(to, &state, longest);
        fflush(to);
        for (long i = 0; i < batch && i < left; i++)
            if (!group_holds(from, longest))
                return 1;
    }
    fclose(to);
    return waitpid(child, &status, 0) < 0 || status;
}
