#include "engine/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/children.h"
#include "base/clock.h"
#include "base/process.h"
#include "engine/serve.h"
#include "subject/keys.h"

enum { READ_SIZE = 1 << 16, KEPT_OUTPUT = 1 << 16 };
#define LONGEST_WAIT 0.02

static bool launch(struct ovid_worker *worker, const struct ovid_engine *engine, bool watched)
{
    int channel[2], output[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return false;
    bool piped = pipe2(output, O_CLOEXEC) == 0;
    worker->keeper =
        piped ? ovid_confine(&(struct ovid_confinement){channel[1], output[1],
                                                        engine->subject->temporary,
                                                        &worker->board->status},
                             ovid_serve, &(struct ovid_assignment){engine, worker->board, watched})
              : -1;
    int cause = errno;
    for (int end = worker->keeper > 0; end < 2; end++) {
        close(channel[end]);
        if (piped)
            close(output[end]);
    }
    errno = cause;
    if (worker->keeper < 0)
        return false;
    worker->channel = channel[0];
    worker->output = output[0];
    fcntl(worker->output, F_SETFL, O_NONBLOCK);
    return true;
}

bool ovid_worker_start(struct ovid_worker *worker, const struct ovid_engine *engine, bool watched,
                       struct ovid_error *err)
{
    /* A new board each time, kept from later workers, so that a subject can reach only its own. */
    struct ovid_board *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (board == MAP_FAILED)
        return ovid_fail(err, "cannot start a worker: %s", strerror(errno));
    if (worker->board)
        munmap(worker->board, sizeof *board);
    worker->board = board;
    if (!launch(worker, engine, watched)) {
        ovid_fail(err, "cannot start a worker: %s", strerror(errno));
        return ovid_hint(err, "try fewer --jobs");
    }
    madvise(board, sizeof *board, MADV_DONTFORK);
    worker->state = OVID_STARTING;
    worker->beats = worker->reusable = worker->inbox.size = worker->printed.size = 0;
    return true;
}

bool ovid_worker_greet(struct ovid_worker *worker, const struct ovid_spec *spec,
                       struct ovid_error *err)
{
    if (worker->news == OVID_SAID_READY)
        return true;
    if (worker->news == OVID_SAID_UNABLE) {
        struct ovid_reader reader = ovid_worker_message(worker);
        ovid_read_raw(&reader, err, sizeof *err);
    } else {
        struct ovid_arena arena = {0};
        ovid_fail_at(err, spec->subject, "%s", ovid_worker_fault(worker, spec, &arena).message);
        ovid_arena_free(&arena);
    }
    ovid_worker_stop(worker);
    return false;
}

bool ovid_worker_make_ready(struct ovid_worker *worker, const struct ovid_engine *engine,
                            bool watched, struct ovid_error *err)
{
    if (worker->state == OVID_ABSENT && !ovid_worker_start(worker, engine, watched, err))
        return false;
    while (worker->state == OVID_STARTING) {
        if (ovid_interrupted(engine->settings))
            return ovid_fail(err, "interrupted");
        ovid_workers_wait(worker, 1);
        if (worker->news != OVID_SAW_NOTHING &&
            !ovid_worker_greet(worker, engine->subject->spec, err))
            return false;
    }
    return true;
}

void ovid_worker_begin(struct ovid_worker *worker, const struct ovid_engine *engine,
                       enum ovid_message message, const void *data, size_t size)
{
    ovid_tally_clear(&worker->board->tally);
    ovid_message_begin(&worker->outbox, message, data, size);
    ovid_reuse_brief(&engine->reuse, &worker->reusable, &worker->outbox);
}

struct ovid_reader ovid_worker_answer(const struct ovid_worker *worker, struct ovid_engine *engine,
                                      double seconds)
{
    struct ovid_reader reader = ovid_worker_message(worker);

    engine->reuse.seconds += seconds;
    engine->reuse.runs += (double)worker->board->tally.runs;
    ovid_reuse_debrief(&engine->reuse, &reader);
    return reader;
}

void ovid_worker_ask(struct ovid_worker *worker)
{
    worker->state = OVID_BUSY;
    worker->inbox.size = worker->printed.size = 0;
    ovid_message_send(worker->channel, &worker->outbox);
}

static bool read_printed(struct ovid_worker *worker)
{
    struct ovid_buffer *printed = &worker->printed;

    if (printed->size > (size_t)2 * KEPT_OUTPUT) {
        memmove(printed->data, printed->data + printed->size - KEPT_OUTPUT, KEPT_OUTPUT);
        printed->size = KEPT_OUTPUT;
    }
    ssize_t count = read(worker->output, ovid_buffer_room(printed, READ_SIZE), READ_SIZE);
    printed->size += count < 0 ? 0 : (size_t)count;
    return count > 0;
}

static enum ovid_message read_channel(struct ovid_worker *worker)
{
    struct ovid_buffer *inbox = &worker->inbox;
    ssize_t count =
        recv(worker->channel, ovid_buffer_room(inbox, READ_SIZE), READ_SIZE, MSG_DONTWAIT);
    const struct ovid_header *header = (const struct ovid_header *)inbox->data;

    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR) ? OVID_SAW_NOTHING : OVID_SAW_DEATH;
    inbox->size += (size_t)count;
    if (inbox->size < sizeof *header)
        return OVID_SAW_NOTHING;
    if (header->message < OVID_SAID_READY || header->message >= OVID_SAW_NOTHING)
        return OVID_SAW_DEATH;
    return inbox->size - sizeof *header < header->size ? OVID_SAW_NOTHING
                                                       : (enum ovid_message)header->message;
}

/* Reading a clock for each run would cost more than many runs do, so Ovid watches from outside. */
static bool hangs(struct ovid_worker *worker, double now)
{
    uint64_t beats = worker->board->pulse.beats;

    if (beats != worker->beats) {
        worker->beats = beats;
        worker->beats_since = now;
    }
    return (beats & 1) && now - worker->beats_since > worker->board->pulse.timeout &&
           worker->board->pulse.beats == beats;
}

void ovid_workers_wait(struct ovid_worker *workers, unsigned count)
{
    struct pollfd watched[OVID_MAX_JOBS][2];

    for (unsigned i = 0; i < count; i++) {
        bool active = workers[i].state == OVID_STARTING || workers[i].state == OVID_BUSY;
        watched[i][0] = (struct pollfd){.fd = active ? workers[i].channel : -1, .events = POLLIN};
        watched[i][1] = (struct pollfd){.fd = active ? workers[i].output : -1, .events = POLLIN};
    }
    poll(watched[0], 2 * (nfds_t)count, ovid_milliseconds(LONGEST_WAIT));
    double now = ovid_now();
    for (unsigned i = 0; i < count; i++) {
        struct ovid_worker *worker = &workers[i];
        if (watched[i][1].revents)
            read_printed(worker);
        worker->news = watched[i][0].revents                         ? read_channel(worker)
                       : watched[i][0].fd >= 0 && hangs(worker, now) ? OVID_SAW_HANG
                                                                     : OVID_SAW_NOTHING;
        if (worker->news < OVID_SAW_NOTHING)
            worker->state = OVID_READY;
        else if (worker->news != OVID_SAW_NOTHING)
            ovid_worker_stop(worker);
    }
}

struct ovid_reader ovid_worker_message(const struct ovid_worker *worker)
{
    struct ovid_reader reader = ovid_reader_of(&worker->inbox);

    reader.at += sizeof(struct ovid_header);
    return reader;
}

struct ovid_fault ovid_worker_fault(const struct ovid_worker *worker, const struct ovid_spec *spec,
                                    struct ovid_arena *arena)
{
    const struct ovid_pulse *pulse = &worker->board->pulse;
    bool inside = pulse->beats & 1, hung = worker->news == OVID_SAW_HANG;
    bool starting = !pulse->beats || pulse->ordinal == OVID_IN_SETUP;
    const char *who = inside ? (starting ? "loading the subject, or its `setup`," : "the function")
                             : "the process that runs the subject";
    struct ovid_buffer how = {0};
    struct ovid_evaluator ev;

    if (hung)
        ovid_buffer_printf(&how, "did not return within %g s", (double)pulse->timeout);
    else
        ovid_describe_status(worker->board->status, &how);
    if (pulse->last_words[0])
        ovid_buffer_printf(&how, ": %.*s", (int)sizeof pulse->last_words, pulse->last_words);
    ovid_evaluator_init(&ev, spec, NULL);
    ovid_raise(&ev, hung ? OVID_TIMEOUT : OVID_CRASH, "%s %s", who, ovid_buffer_text(&how));
    ovid_quote_output(&ev, "output", ovid_text(worker->printed.data, worker->printed.size));
    struct ovid_fault fault = {
        .kind = inside && starting ? OVID_BROKEN : ev.fault.kind,
        .message = ovid_arena_printf(arena, "%s", ev.fault.message),
        .hint = hung ? "if it only needs longer, raise the subject's `timeout`"
                : !inside && !starting
                    ? "it ended between two calls: an earlier one may have overwritten memory"
                    : NULL};
    ovid_evaluator_free(&ev);
    ovid_buffer_free(&how);
    return fault;
}

struct ovid_ending_of_run ovid_worker_ending(const struct ovid_worker *worker,
                                             const struct ovid_spec *spec, struct ovid_arena *arena)
{
    return (struct ovid_ending_of_run){.ordinal = worker->board->pulse.ordinal,
                                       .fault = ovid_worker_fault(worker, spec, arena)};
}

void ovid_worker_stop(struct ovid_worker *worker)
{
    if (worker->state == OVID_ABSENT)
        return;
    ovid_keeper_stop(worker->keeper);
    read_printed(worker);
    close(worker->channel);
    close(worker->output);
    worker->state = OVID_ABSENT;
}

bool ovid_workers_dismiss(struct ovid_worker *workers, unsigned count, struct ovid_error *err)
{
    double deadline = ovid_now() + OVID_LEAVING_SECONDS + OVID_CHILD_GRACE;
    bool sound = true;

    for (unsigned i = 0; i < count; i++) {
        if (workers[i].state != OVID_READY) {
            ovid_worker_stop(&workers[i]);
            continue;
        }
        shutdown(workers[i].channel, SHUT_WR);
        workers[i].state = OVID_BUSY;
        workers[i].inbox.size = 0;
    }
    for (struct ovid_worker *each = workers; each < workers + count; each++) {
        while (each->state == OVID_BUSY && ovid_now() < deadline)
            ovid_workers_wait(each, 1);
        if (each->state == OVID_READY && each->news == OVID_SAID_UNABLE) {
            struct ovid_reader reader = ovid_worker_message(each);
            ovid_read_raw(&reader, err, sizeof *err);
            sound = false;
        }
        ovid_worker_stop(each);
    }
    return sound;
}

void ovid_worker_free(struct ovid_worker *worker)
{
    ovid_worker_stop(worker);
    if (worker->board)
        munmap(worker->board, sizeof *worker->board);
    ovid_buffer_free(&worker->outbox);
    ovid_buffer_free(&worker->inbox);
    ovid_buffer_free(&worker->printed);
}
