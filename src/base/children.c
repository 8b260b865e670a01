#include "base/children.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

bool ovid_children_remain(double grace)
{
    double deadline = 0;

    for (;;) {
        pid_t ended = waitpid(-1, NULL, WNOHANG);
        if (ended < 0)
            return false;
        if (ended > 0)
            continue;
        if (deadline == 0)
            deadline = ovid_now() + grace;
        if (ovid_now() >= deadline)
            return true;
        usleep(500);
    }
}

void ovid_children_kill(void)
{
    struct ovid_buffer list = {0};

    /* Killing a child hands us its own children, so repeat until none is left. */
    while (ovid_children_remain(0)) {
        bool killed = false;
        list.size = 0;
        ovid_file_read("/proc/thread-self/children", SIZE_MAX, &list);
        char *at = ovid_buffer_text(&list);
        for (long pid; (pid = strtol(at, &at, 10)) > 0;)
            killed |= kill((pid_t)pid, SIGKILL) == 0;
        if (!killed)
            break;
        waitpid(-1, NULL, 0);
    }
    ovid_buffer_free(&list);
}

static void keep_only_our_descriptors(const struct ovid_confinement *confinement)
{
    int output =
        confinement->output < 0 ? -1 : fcntl(confinement->output, F_DUPFD, OVID_CHANNEL + 1);

    dup2(confinement->channel, OVID_CHANNEL);
    fcntl(OVID_CHANNEL, F_SETFD, FD_CLOEXEC);
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(output < 0 ? nothing : output, STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    close_range(STDERR_FILENO + 1, OVID_CHANNEL - 1, 0);
    closefrom(OVID_CHANNEL + 1);
}

static void become_child(void)
{
    const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    sigset_t none;

    setpgid(0, 0); /* so that a subject that signals its group spares the keeper */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (size_t i = 0; i < OVID_COUNT(handled); i++)
        signal(handled[i], SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void watch(pid_t child, int *status)
{
    sigset_t awaited;

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    while (waitpid(child, status, WNOHANG) == 0) {
        if (sigwaitinfo(&awaited, NULL) == SIGTERM) {
            kill(-child, SIGKILL);
            kill(child, SIGKILL);
        }
    }
}

static _Noreturn void keep(pid_t ovid, const struct ovid_confinement *confinement,
                           void (*main)(void *), void *context)
{
    setsid(); /* away from the terminal and its Ctrl-C */
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    keep_only_our_descriptors(confinement);

    pid_t child = getppid() == ovid ? fork() : -1;
    if (child == 0) {
        become_child();
        main(context);
        _exit(0);
    }
    if (child > 0)
        watch(child, confinement->status);
    ovid_children_kill();
    if (confinement->litter && getppid() != ovid)
        ovid_remove_tree(confinement->litter);
    _exit(0); /* closes the channel's last copy, which tells Ovid that the status is there */
}

pid_t ovid_confine(const struct ovid_confinement *confinement, void (*main)(void *), void *context)
{
    pid_t ovid = getpid();
    sigset_t all, before;

    /* The keeper must never meet a signal with Ovid's handlers. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t keeper = fork();
    if (keeper == 0)
        keep(ovid, confinement, main, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return keeper;
}

void ovid_keeper_stop(pid_t keeper)
{
    kill(keeper, SIGTERM);
    kill(keeper, SIGCONT);
    while (waitpid(keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void ovid_describe_status(int status, struct ovid_buffer *out)
{
    if (!WIFSIGNALED(status)) {
        ovid_buffer_printf(out, "exited with status %d", WEXITSTATUS(status));
        return;
    }
    const char *name = sigabbrev_np(WTERMSIG(status));
    ovid_buffer_printf(out, "was killed by SIG%s (%s)", name ? name : "RT",
                       strsignal(WTERMSIG(status)));
}
