/* meter TIMES COMMAND...: runs a command and prints its wall and CPU seconds on a last line.
 *
 * The meter adopts orphans, so a process that its parent never waits for is counted too. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    struct rusage usage;
    double started = now();

    if (argc < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1))
        return 2;
    for (long times = strtol(argv[1], NULL, 10); times > 0; times--) {
        pid_t child;
        int status;
        if (posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ) ||
            waitpid(child, &status, 0) < 0 || status)
            return 1;
    }
    while (wait(NULL) > 0)
        continue;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("\n%f %f\n", now() - started, seconds(usage.ru_utime) + seconds(usage.ru_stime));
    return 0;
}
