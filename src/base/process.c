#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/children.h"
#include "base/clock.h"
#include "base/files.h"

enum { INPUT, OUTPUT, ERRORS, EXIT, WATCHED };
enum { READ_SIZE = 65536, LAUNCH_STACK = 32768 };

static bool is_program(const char *path)
{
    struct stat file;

    if (stat(path, &file) != 0)
        return false;
    errno = EISDIR;
    return !S_ISDIR(file.st_mode) && access(path, X_OK) == 0;
}

const char *ovid_find_program(struct ovid_arena *arena, const char *name, const char *folder,
                              const char *search_path)
{
    if (strchr(name, '/')) {
        const char *path = ovid_path_join(arena, folder, name);
        return is_program(path) ? path : NULL;
    }
    if (!search_path)
        search_path = getenv("PATH");
    for (const char *at = search_path ? search_path : "/usr/bin:/bin"; *at;) {
        size_t size = strcspn(at, ":");
        const char *path = ovid_path_join(
            arena, folder,
            ovid_arena_printf(arena, "%.*s/%s", size ? (int)size : 1, size ? at : ".", name));
        if (is_program(path))
            return path;
        at += size + (at[size] == ':');
    }
    errno = ENOENT;
    return NULL;
}

struct launch {
    const struct ovid_program *program;
    const int *streams;
    int count, cause;
};

/* Shares our memory, while we wait, until it has become the program. */
static int become_program(void *context)
{
    struct launch *launch = context;
    const struct ovid_program *program = launch->program;
    bool ready = setpgid(0, 0) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR;

    for (int i = 0; ready && i < launch->count; i++)
        ready = (launch->streams[i] == i ? fcntl(i, F_SETFD, 0) : dup2(launch->streams[i], i)) >= 0;
    if (ready && (!program->folder || chdir(program->folder) == 0))
        execve(program->path, program->argv, program->env ? program->env : environ);
    launch->cause = errno;
    return 1;
}

/* posix_spawn adds a hundred system calls to disarm signal handlers, a twentieth of a quick
 * command's cost. A confined child has reset them already. */
pid_t ovid_spawn(const struct ovid_program *program, const int *streams, int count)
{
    struct launch launch = {program, streams, count, 0};
    _Alignas(16) char stack[LAUNCH_STACK];
    pid_t pid =
        clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);

    if (pid < 0 || !launch.cause)
        return pid;
    waitpid(pid, NULL, 0);
    errno = launch.cause;
    return -1;
}

static void stop_watching(struct pollfd *watched)
{
    if (watched->fd >= 0)
        close(watched->fd);
    watched->fd = -1;
}

/* The input is a file in memory, so a program that never reads it cannot block us. */
static int input_file(const struct ovid_process *process)
{
    int fd = memfd_create("stdin", MFD_CLOEXEC);

    if (fd >= 0 &&
        (!ovid_write_all(fd, process->input, process->input_size) || lseek(fd, 0, SEEK_SET) != 0)) {
        close(fd);
        return -1;
    }
    return fd;
}

static pid_t start(const struct ovid_program *program, const struct ovid_process *process,
                   struct pollfd *watched)
{
    int streams[] = {input_file(process), -1, -1};
    bool ready = streams[INPUT] >= 0;

    for (int i = OUTPUT; ready && i <= ERRORS; i++) {
        int ends[2] = {-1, -1};
        ready = pipe2(ends, O_CLOEXEC) == 0;
        watched[i].fd = ends[0];
        streams[i] = ends[1];
    }
    pid_t pid = ready ? ovid_spawn(program, streams, OVID_COUNT(streams)) : -1;
    if (pid > 0)
        watched[EXIT].fd = (int)syscall(SYS_pidfd_open, pid, 0);

    int cause = errno;
    for (size_t i = 0; i < OVID_COUNT(streams); i++)
        close(streams[i]);
    errno = cause;
    return pid;
}

static void drain(struct pollfd *watched, struct ovid_buffer *into)
{
    ssize_t got = 0;

    if (watched->revents & POLLIN)
        got = read(watched->fd, ovid_buffer_room(into, READ_SIZE), READ_SIZE);
    if (got > 0)
        into->size += (size_t)got;
    if (watched->revents && got < READ_SIZE && (got == 0 || (watched->revents & POLLHUP)))
        stop_watching(watched);
}

static enum ovid_ending follow(pid_t pid, struct ovid_process *process, struct pollfd *watched)
{
    double deadline = ovid_now() + process->timeout;

    if (process->unattended > 0)
        poll(&watched[EXIT], 1, ovid_milliseconds(process->unattended));
    while (watched[OUTPUT].fd >= 0 || watched[ERRORS].fd >= 0 || watched[EXIT].fd >= 0) {
        double left = deadline - ovid_now();
        int ready = poll(watched, WATCHED, ovid_milliseconds(left));
        if (ready < 0)
            continue;
        drain(&watched[OUTPUT], &process->out);
        drain(&watched[ERRORS], &process->err);
        if (OVID_MAX(process->out.size, process->err.size) > process->output_limit)
            return OVID_TOO_LOUD;
        if (watched[EXIT].revents) {
            wait4(pid, &process->status, 0, &process->usage);
            stop_watching(&watched[EXIT]);
            deadline = ovid_now() + OVID_CHILD_GRACE;
        } else if (left <= 0 && watched[EXIT].fd >= 0) {
            return OVID_TOO_SLOW;
        } else if (left <= 0 && (ready == 0 || ovid_children_remain(0))) {
            return OVID_LEFT_CHILDREN;
        }
    }
    return ovid_children_remain(OVID_CHILD_GRACE) ? OVID_LEFT_CHILDREN : OVID_ENDED;
}

void ovid_reset_peak_memory(void)
{
    malloc_trim(0);
    ovid_file_write("/proc/self/clear_refs", "5", 1, 0);
}

enum ovid_ending ovid_process_run(const struct ovid_program *program, struct ovid_process *process)
{
    struct pollfd watched[WATCHED];

    for (int i = 0; i < WATCHED; i++)
        watched[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    process->out.size = process->err.size = 0;

    pid_t pid = start(program, process, watched);
    enum ovid_ending ending =
        watched[EXIT].fd < 0 ? OVID_NOT_STARTED : follow(pid, process, watched);
    int cause = errno;
    if (pid > 0 && ending != OVID_ENDED) {
        kill(-pid, SIGKILL);
        ovid_children_kill();
    }
    for (int i = 0; i < WATCHED; i++)
        stop_watching(&watched[i]);
    errno = cause;
    return ending;
}
