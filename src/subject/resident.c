#include "subject/resident.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { INPUT, OUTPUT, ERRORS, EXIT };
enum { READ_SIZE = 1 << 16, KEPT_ERRORS = 1 << 16 };

static void close_fd(struct ovid_resident *resident, int which)
{
    if (resident->fds[which] >= 0)
        close(resident->fds[which]);
    resident->fds[which] = -1;
}

bool ovid_resident_start(struct ovid_resident *resident, const struct ovid_program *program)
{
    int theirs[EXIT], piped = 0;

    *resident = (struct ovid_resident){.fds = {-1, -1, -1, -1},
                                       .outbox = resident->outbox,
                                       .inbox = resident->inbox,
                                       .printed = resident->printed};
    resident->outbox.size = resident->inbox.size = resident->printed.size = 0;
    for (int ends[2]; piped < EXIT && pipe2(ends, O_CLOEXEC) == 0; piped++) {
        resident->fds[piped] = ends[piped == INPUT];
        theirs[piped] = ends[piped != INPUT];
        fcntl(resident->fds[piped], F_SETFL, O_NONBLOCK);
    }
    pid_t pid = piped == EXIT ? ovid_spawn(program, theirs, EXIT) : -1;
    int cause = errno;
    while (piped-- > 0) {
        close(theirs[piped]);
        if (pid < 0)
            close_fd(resident, piped);
    }
    errno = cause;
    if (pid < 0)
        return false;
    resident->pid = pid;
    resident->fds[EXIT] = (int)syscall(SYS_pidfd_open, pid, 0);
    return true;
}

void ovid_resident_watch(struct ovid_resident *resident, struct pollfd *watched)
{
    struct ovid_buffer *outbox = &resident->outbox;

    if (resident->sent < outbox->size) {
        ssize_t count = write(resident->fds[INPUT], outbox->data + resident->sent,
                              outbox->size - resident->sent);
        resident->written += count < 0 ? 0 : (size_t)count;
        resident->sent += count >= 0        ? (size_t)count
                          : errno == EAGAIN ? 0
                                            : outbox->size - resident->sent;
    }
    if (resident->sent == outbox->size)
        resident->sent = outbox->size = 0;
    for (int i = 0; i < OVID_RESIDENT_FDS; i++)
        watched[i] = (struct pollfd){.fd = resident->fds[i], .events = POLLIN};
    watched[INPUT] =
        (struct pollfd){.fd = outbox->size ? resident->fds[INPUT] : -1, .events = POLLOUT};
}

static void drain(struct ovid_resident *resident, int which, struct ovid_buffer *into)
{
    if (which == ERRORS && into->size > (size_t)2 * KEPT_ERRORS) {
        memmove(into->data, into->data + into->size - KEPT_ERRORS, KEPT_ERRORS);
        into->size = KEPT_ERRORS;
    }
    /* One read empties a pipe. */
    ssize_t count = read(resident->fds[which], ovid_buffer_room(into, READ_SIZE), READ_SIZE);
    if (count > 0)
        into->size += (size_t)count;
    else if (count == 0)
        close_fd(resident, which);
}

void ovid_resident_read(struct ovid_resident *resident, const struct pollfd *watched)
{
    int unread;

    if (watched[OUTPUT].revents)
        drain(resident, OUTPUT, &resident->inbox);
    if (watched[ERRORS].revents)
        drain(resident, ERRORS, &resident->printed);
    if (!resident->has_read && ioctl(resident->fds[INPUT], FIONREAD, &unread) == 0)
        resident->has_read = (size_t)unread < resident->written;
    if (!watched[EXIT].revents && resident->fds[OUTPUT] >= 0)
        return;
    /* Without a stdout it can answer no more, but its status tells more than our signal would. */
    poll(&(struct pollfd){.fd = resident->fds[EXIT], .events = POLLIN}, 1,
         ovid_milliseconds(4 * OVID_CHILD_GRACE));
    drain(resident, OUTPUT, &resident->inbox);
    ovid_resident_stop(resident);
    resident->has_ended = true;
}

void ovid_resident_close_input(struct ovid_resident *resident)
{
    close_fd(resident, INPUT);
}

void ovid_resident_stop(struct ovid_resident *resident)
{
    if (!resident->pid)
        return;
    kill(-resident->pid, SIGKILL);
    kill(resident->pid, SIGKILL);
    waitpid(resident->pid, &resident->status, 0);
    drain(resident, ERRORS, &resident->printed);
    for (int i = 0; i < OVID_RESIDENT_FDS; i++)
        close_fd(resident, i);
    resident->pid = 0;
}

void ovid_resident_free(struct ovid_resident *resident)
{
    ovid_resident_stop(resident);
    ovid_buffer_free(&resident->outbox);
    ovid_buffer_free(&resident->inbox);
    ovid_buffer_free(&resident->printed);
}
