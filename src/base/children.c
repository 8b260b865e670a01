#include "base/children.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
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

    sigset_t none;

    setpgid(0, 0); /* so that a subject that signals its group spares the keeper */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* If a subject takes all memory, the kernel should end it and nothing else. */
    ovid_file_write("/proc/self/oom_score_adj", "1000", 4, 0);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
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

/* A dying process closes its descriptors, which ends the child, before it gives up its children. */
static bool has_died(pid_t ovid)
{
    struct pollfd channel = {.fd = OVID_CHANNEL};

    return getppid() != ovid || (poll(&channel, 1, 0) > 0 && (channel.revents & POLLHUP));
}

static _Noreturn void keep(pid_t ovid, const struct ovid_confinement *confinement,
                           void (*main)(void *), void *context)
{
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setsid(); /* away from the terminal and its Ctrl-C */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    keep_only_our_descriptors(confinement);

    pid_t child = getppid() == ovid ? fork() : -1;
    if (child == 0) {
        become_child();
        main(context);
        _exit(0);
    }
    prctl(PR_SET_NAME, "keeper"); /* so that it survives a SIGKILL sent to Ovid by name */
    if (child > 0)
        watch(child, confinement->status);
    ovid_children_kill();
    if (confinement->litter && has_died(ovid))
        ovid_remove_tree(confinement->litter);
    _exit(0); /* closes the channel's last copy, which tells Ovid that the status is there */
}

/* A keeper must never meet a signal with Ovid's handlers, so all stay blocked in it. */
static pid_t fork_keeper(void)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t keeper = fork();
    if (keeper != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return keeper;
}

pid_t ovid_confine(const struct ovid_confinement *confinement, void (*main)(void *), void *context)
{
    pid_t ovid = getpid(), keeper = fork_keeper();

    if (keeper == 0)
        keep(ovid, confinement, main, context);
    return keeper;
}

/* In shared memory. */
struct errand {
    bool (*job)(void *context, struct ovid_error *err);
    void *context;
    int status;
    bool done;
    struct ovid_error err;
};

static void run_errand(void *shared)
{
    struct errand *errand = shared;

    errand->done = errand->job(errand->context, &errand->err);
}

bool ovid_confined_call(bool (*job)(void *context, struct ovid_error *err), void *context,
                        const char *litter, struct ovid_error *err)
{
    struct errand *errand =
        mmap(NULL, sizeof *errand, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];

    if (errand == MAP_FAILED)
        return ovid_fail(err, "cannot start a process: %s", strerror(errno));
    *errand = (struct errand){
        .job = job, .context = context, .err.message = "a process of Ovid's ended unexpectedly"};
    bool piped = pipe2(ends, O_CLOEXEC) == 0;
    pid_t keeper =
        piped ? ovid_confine(&(struct ovid_confinement){ends[1], -1, litter, &errand->status},
                             run_errand, errand)
              : -1;
    if (keeper < 0)
        ovid_fail(&errand->err, "cannot start a process: %s", strerror(errno));
    if (piped)
        close(ends[1]);
    if (keeper > 0) {
        while (poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, -1) < 0 && errno == EINTR)
            continue;
        ovid_keeper_stop(keeper);
    }
    if (piped)
        close(ends[0]);
    bool done = errand->done;
    if (!done)
        *err = errand->err;
    munmap(errand, sizeof *errand);
    return done;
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
