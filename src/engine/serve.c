#include "engine/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/children.h"
#include "engine/server.h"

/* A worker that has grown by this much is replaced, so that a leak cannot end a long campaign. */
enum { GROWTH_LIMIT_KIB = 512 << 10 };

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

/* Looking for mess after every run would cost more than the run, so go back only if there is some.
 */
static bool must_repeat(struct ovid_server *server)
{
    struct ovid_subject *subject = server->subject;

    if (!subject->kind->is_tidy || subject->kind->is_tidy(subject))
        return false;
    subject->careful = true;
    return true;
}

static void begin_work(struct ovid_server *server, struct ovid_reader *request)
{
    struct ovid_runner *runner = ovid_memo_brief(&server->memo, request);

    server->body.size = 0;
    for (uint64_t i = 0; i <= server->mask; i++) {
        struct ovid_group *group = &server->groups[i];
        group->ev.runner = runner;
        group->ev.chooser.record = NULL;
        group->ev.chooser.script = NULL;
        group->repeat = 0;
        group->takes_readings = false;
    }
}

static void end_work(struct ovid_server *server, enum ovid_message message)
{
    server->board->grown = peak_size() - server->first_size > GROWTH_LIMIT_KIB;
    ovid_message_begin(&server->out, message, NULL, 0);
    ovid_memo_debrief(&server->memo, &server->out);
    ovid_buffer_add(&server->out, server->body.data, server->body.size);
}

static void answer_groups(struct ovid_server *server, struct ovid_reader *request)
{
    struct ovid_stretch stretch;

    ovid_read_raw(request, &stretch, sizeof stretch);
    begin_work(server, request);
    server->plan =
        ovid_plan_for(server->settings, &server->subject->spec->relations[stretch.relation]);
    const struct ovid_group *failed = ovid_serve_groups(server, &stretch);
    if (must_repeat(server)) {
        server->board->stop = false;
        stretch.spare = 0;
        stretch.count = server->board->group - stretch.first + (failed != NULL);
        failed = ovid_serve_groups(server, &stretch);
    }
    if (failed)
        ovid_encode_endings(&server->body, &failed->ev);
    end_work(server, failed ? OVID_SAID_FAILED : OVID_SAID_DONE);
}

static void answer_probes(struct ovid_server *server, struct ovid_reader *request)
{
    struct ovid_errand errand;

    ovid_read_raw(request, &errand, sizeof errand);
    begin_work(server, request);
    server->plan =
        ovid_plan_for(server->settings, &server->subject->spec->relations[errand.relation]);
    ovid_serve_probes(server, errand.want, *request);
    if (must_repeat(server)) {
        server->body.size = 0;
        ovid_serve_probes(server, errand.want, *request);
    }
    end_work(server, OVID_SAID_DONE);
}

static void answer_run(struct ovid_server *server, struct ovid_reader *request)
{
    struct ovid_evaluator *ev = &server->groups[0].ev;

    ovid_evaluator_reset(ev);
    ovid_read_raw(request, &server->subject->timeout_cap, sizeof(double));
    for (uint32_t slot = OVID_SEED; slot < ev->spec->input_end; slot++)
        ev->source->values[slot] = ovid_decode(request, &ev->arena);
    ovid_run_start(ev, ev->source);
    while (ev->running)
        ev->runner->collect(ev->runner);
    ovid_message_begin(&server->out, OVID_SAID_ENDING, NULL, 0);
    ovid_encode_endings(&server->out, ev);
}

static void make_groups(struct ovid_server *server)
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
        server->groups[i].widest = server->board->tally.widest;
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

/* Calls one of the subject's hooks, which may be NULL, and tells Ovid if it fails. */
static bool call_hook(struct ovid_server *server,
                      bool (*hook)(struct ovid_subject *subject, struct ovid_error *err))
{
    struct ovid_error err = {0};

    if (!hook || hook(server->subject, &err))
        return true;
    hide_secrets(server->subject, err.message, sizeof err.message);
    hide_secrets(server->subject, err.hint, sizeof err.hint);
    ovid_message_begin(&server->out, OVID_SAID_UNABLE, &err, sizeof err);
    ovid_message_send(OVID_CHANNEL, &server->out);
    return false;
}

void ovid_serve(void *assignment)
{
    const struct ovid_assignment *given = assignment;
    struct ovid_subject *subject = given->engine->subject;
    struct ovid_server server = {.subject = subject,
                                 .board = given->board,
                                 .settings = given->engine->settings,
                                 .memo = {.subject = &subject->runner}};

    __fpurge(stdout); /* what Ovid had not yet written is not the subject's output */
    subject->pulse = &server.board->pulse;
    subject->careful = given->watched;
    if (!call_hook(&server, subject->kind->start))
        return;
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
        struct ovid_reader request = ovid_reader_of(&server.in);
        (header.message == OVID_ASK_GROUPS   ? answer_groups
         : header.message == OVID_ASK_PROBES ? answer_probes
                                             : answer_run)(&server, &request);
    }
    call_hook(&server, subject->kind->finish);
}
