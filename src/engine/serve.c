#include "engine/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/children.h"
#include "engine/group.h"

/* A worker that has grown by this much is replaced, so that a leak cannot end a long campaign. */
enum { GROWTH_LIMIT_KIB = 512 << 10 };

struct server {
    struct ovid_subject *subject;
    struct ovid_board *board;
    struct ovid_plan plan;
    struct ovid_group *groups; /* a ring */
    uint64_t mask;
    struct ovid_buffer in, out;
    long first_size;
};

static long peak_size(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static bool receive(struct ovid_buffer *into, size_t size)
{
    for (into->size = 0; into->size < size;) {
        ssize_t count =
            read(OVID_CHANNEL, ovid_buffer_room(into, size - into->size), size - into->size);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        into->size += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static void collect(struct server *server, uint64_t from, uint64_t to)
{
    server->subject->runner.collect(&server->subject->runner);
    for (uint64_t number = from; number < to; number++) {
        struct ovid_group *group = &server->groups[number & server->mask];
        if (group->outcome == OVID_WAITING && !group->ev.running)
            ovid_group_resume(group);
    }
}

/* Groups are counted in order, whichever ends first. Returns the first that fails, if any. */
static const struct ovid_group *check_groups(struct server *server,
                                             const struct ovid_stretch *stretch)
{
    struct ovid_board *board = server->board;
    struct ovid_subject *subject = server->subject;
    uint64_t counted = stretch->first, started = counted, end = counted + stretch->count;

    ovid_tally_clear(&board->tally);
    board->group = counted;
    while (counted < end) {
        const struct ovid_group *oldest = &server->groups[counted & server->mask];
        if (counted < started && oldest->outcome != OVID_WAITING) {
            if (OVID_UNLIKELY(ovid_group_failed(oldest)))
                return oldest;
            ovid_group_count(oldest, &board->tally);
            atomic_store_explicit(&board->group, ++counted, memory_order_relaxed);
        } else if (started == end || started - counted >= subject->window ||
                   (subject->saturated && counted < started)) {
            collect(server, counted, started);
        } else if (atomic_load_explicit(&board->stop, memory_order_relaxed)) {
            end = started;
        } else {
            ovid_group_start(&server->groups[started & server->mask], &server->plan, started);
            started++;
        }
    }
    return NULL;
}

static void answer_groups(struct server *server, struct ovid_reader *reader)
{
    struct ovid_subject *subject = server->subject;
    struct ovid_stretch stretch;

    ovid_read_raw(reader, &stretch, sizeof stretch);
    server->plan.relation = &subject->spec->relations[stretch.relation];
    const struct ovid_group *failed = check_groups(server, &stretch);
    /* Looking for mess after every run would cost more than the run, so go back only if there is
     * some. */
    if (subject->kind->is_tidy && !subject->kind->is_tidy(subject)) {
        subject->careful = true;
        server->board->stop = false;
        stretch.count = server->board->group - stretch.first + (failed != NULL);
        failed = check_groups(server, &stretch);
    }
    if (!failed) {
        bool grown = peak_size() - server->first_size > GROWTH_LIMIT_KIB;
        ovid_message_begin(&server->out, OVID_SAID_DONE, &grown, sizeof grown);
        return;
    }
    ovid_message_begin(&server->out, OVID_SAID_FAILED, NULL, 0);
    for (uint32_t ordinal = 0; ordinal < failed->ev.made_count + 2; ordinal++) {
        const struct ovid_run *run = ovid_run_at(&failed->ev, ordinal);
        if (run && run->state >= OVID_DONE)
            ovid_encode_ending(&server->out, run);
    }
}

static void answer_run(struct server *server, struct ovid_reader *reader)
{
    struct ovid_evaluator *ev = &server->groups[0].ev;

    ovid_evaluator_reset(ev);
    ovid_read_raw(reader, &server->subject->timeout_cap, sizeof(double));
    for (uint32_t slot = OVID_SEED; slot < ev->spec->input_end; slot++)
        ev->source->values[slot] = ovid_decode(reader, &ev->arena);
    ovid_run_start(ev, ev->source);
    while (ev->running)
        ev->runner->collect(ev->runner);
    ovid_message_begin(&server->out, OVID_SAID_ENDING, NULL, 0);
    ovid_encode_ending(&server->out, ev->source);
}

static void make_groups(struct server *server)
{
    struct ovid_subject *subject = server->subject;

    while (server->mask + 1 < subject->window)
        server->mask = 2 * server->mask + 1;
    server->groups = OVID_NEW(&subject->arena, struct ovid_group, server->mask + 1);
    for (uint64_t i = 0; i <= server->mask; i++) {
        struct ovid_evaluator *ev = &server->groups[i].ev;
        ovid_evaluator_init(ev, subject->spec, &subject->runner);
        ev->may_suspend = true;
        ev->single_precision = subject->single_precision;
    }
}

static void silence(void)
{
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);

    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    close(nothing);
}

static void hide_secrets(struct ovid_subject *subject, char *text, size_t room)
{
    struct ovid_value hidden = ovid_redact(subject->spec, &subject->arena, ovid_string(text));

    if (hidden.text != text)
        snprintf(text, room, "%.*s", (int)hidden.size, hidden.text);
}

void ovid_serve(void *assignment)
{
    const struct ovid_assignment *given = assignment;
    struct ovid_subject *subject = given->engine->subject;
    struct server server = {
        .subject = subject,
        .board = given->board,
        .plan = {.seed = given->engine->settings->seed, .pins = given->engine->settings->pins}};
    struct ovid_error err = {0};

    __fpurge(stdout); /* what Ovid had not yet written is not the subject's output */
    subject->pulse = &server.board->pulse;
    subject->careful = given->watched;
    if (subject->kind->start && !subject->kind->start(subject, &err)) {
        hide_secrets(subject, err.message, sizeof err.message);
        hide_secrets(subject, err.hint, sizeof err.hint);
        ovid_message_begin(&server.out, OVID_SAID_UNABLE, &err, sizeof err);
        ovid_message_send(OVID_CHANNEL, &server.out);
        return;
    }
    if (!given->watched)
        silence();
    make_groups(&server);
    server.first_size = peak_size();
    ovid_message_begin(&server.out, OVID_SAID_READY, NULL, 0);
    while (ovid_message_send(OVID_CHANNEL, &server.out) &&
           receive(&server.in, sizeof(struct ovid_header))) {
        struct ovid_header header = *(struct ovid_header *)server.in.data;
        if (!receive(&server.in, header.size))
            return;
        struct ovid_reader reader = ovid_reader_of(&server.in);
        (header.message == OVID_ASK_GROUPS ? answer_groups : answer_run)(&server, &reader);
    }
    if (subject->kind->finish)
        subject->kind->finish(subject);
}
