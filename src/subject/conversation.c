#include "subject/conversation.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/children.h"
#include "base/clock.h"
#include "base/files.h"

#define LONGEST_WAIT 0.02
#define START_WAIT 0.002

enum turn { ANSWERED, THINKING, DIED, HUNG, RAMBLED };

static struct ovid_question *question_at(struct ovid_conversation *conversation, uint32_t index)
{
    return &conversation->questions[(conversation->first + index) % OVID_WINDOW];
}

static double cpu_time_of(pid_t pid)
{
    clockid_t clock;

    return clock_getcpuclockid(pid, &clock) == 0 ? ovid_clock(clock) : NAN;
}

static void start_clocks(struct ovid_conversation *conversation, struct ovid_evaluator *ev)
{
    pid_t pid = conversation->resident.pid;

    conversation->since = ovid_now();
    if (!ev->spec->measures)
        return;
    conversation->cpu_before = cpu_time_of(pid);
    if (ev->spec->measures >> OVID_PEAK_MEMORY & 1)
        ovid_file_write(ovid_arena_printf(&ev->arena, "/proc/%d/clear_refs", pid), "5", 1, 0);
}

/* A spec that reads measures has one run in flight, so the process's are that run's. */
OVID_COLD static void take_measures(const struct ovid_conversation *conversation,
                                    const struct ovid_question *question)
{
    struct ovid_value *values = question->run->values;
    struct ovid_buffer status = {0};

    values[OVID_WALL_TIME] = ovid_float(ovid_now() - conversation->since);
    values[OVID_CPU_TIME] =
        ovid_float(cpu_time_of(conversation->resident.pid) - conversation->cpu_before);
    ovid_file_read(
        ovid_arena_printf(&question->ev->arena, "/proc/%d/status", conversation->resident.pid),
        SIZE_MAX, &status);
    const char *peak = strstr(ovid_buffer_text(&status), "VmHWM:");
    values[OVID_PEAK_MEMORY] =
        peak ? ovid_int(1024 * strtol(peak + strlen("VmHWM:"), NULL, 10)) : ovid_none();
    ovid_buffer_free(&status);
}

static void wait_for(struct ovid_conversation *first, const struct ovid_conversation *end)
{
    size_t count = 0;
    bool starting = false;

    for (const struct ovid_conversation *each = first; each != end; each = each->next)
        count += each->resident.pid != 0;
    struct pollfd watched[count + 1][OVID_RESIDENT_FDS];
    count = 0;
    for (struct ovid_conversation *each = first; each != end; each = each->next) {
        if (each->resident.pid)
            ovid_resident_watch(&each->resident, watched[count++]);
        starting |= each->resident.pid && !each->resident.has_read;
    }
    poll(watched[0], count * OVID_RESIDENT_FDS,
         ovid_milliseconds(starting ? START_WAIT : LONGEST_WAIT));
    count = 0;
    for (struct ovid_conversation *each = first; each != end; each = each->next) {
        struct ovid_buffer *inbox = &each->resident.inbox;
        bool had_read = each->resident.has_read;
        if (!each->resident.pid)
            continue;
        if (each->taken)
            memmove(inbox->data, inbox->data + each->taken, inbox->size -= each->taken);
        each->taken = 0;
        ovid_resident_read(&each->resident, watched[count++]);
        /* The time that a program takes to start is not its first run's. */
        if (!had_read && each->resident.has_read && each->count)
            start_clocks(each, question_at(each, 0)->ev);
    }
}

void ovid_conversations_wait(struct ovid_conversation *first)
{
    wait_for(first, NULL);
}

static bool next_answer(struct ovid_conversation *conversation, struct ovid_value *answer)
{
    const struct ovid_buffer *inbox = &conversation->resident.inbox;
    const struct ovid_dialect *dialect = conversation->dialect;

    while (conversation->taken < inbox->size) {
        const char *start = inbox->data + conversation->taken;
        size_t left = inbox->size - conversation->taken,
               size = dialect->measure(start, left, conversation->searched);
        conversation->searched = size ? 0 : left;
        conversation->taken += size;
        *answer = ovid_text(start, size);
        if (!size || !dialect->is_padding || !dialect->is_padding(*answer))
            return size;
    }
    return false;
}

static enum turn without_answer(const struct ovid_conversation *conversation, double timeout)
{
    const struct ovid_resident *resident = &conversation->resident;

    if (resident->has_ended)
        return DIED;
    if (resident->inbox.size - conversation->taken > OVID_MAX_TEXT)
        return RAMBLED;
    return ovid_now() - conversation->since >
                   (resident->has_read ? timeout : fmax(timeout, OVID_START_SECONDS))
               ? HUNG
               : THINKING;
}

static enum turn await_turn(struct ovid_conversation *conversation, double timeout,
                            struct ovid_value *answer)
{
    enum turn turn = THINKING;

    while (turn == THINKING) {
        wait_for(conversation, conversation->next);
        turn = next_answer(conversation, answer) ? ANSWERED : without_answer(conversation, timeout);
    }
    return turn;
}

/* The commonest mistake in a worker looks like a hang, but it answers all at the end of input. */
static bool only_forgot_to_flush(struct ovid_conversation *conversation)
{
    struct ovid_value answer;

    if (conversation->has_answered || conversation->dialect->greet ||
        !conversation->resident.has_read)
        return false;
    ovid_resident_close_input(&conversation->resident);
    conversation->since = ovid_now();
    /* A worker that was only slow is unlikely to answer in this very moment. */
    return await_turn(conversation,
                      fmin(OVID_CHILD_GRACE, question_at(conversation, 0)->timeout / 5),
                      &answer) == ANSWERED;
}

static void raise_trouble(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                          enum turn turn, double timeout)
{
    struct ovid_resident *resident = &conversation->resident;
    const char *who = conversation->dialect->who;
    size_t start = ev->scratch.size;

    ovid_resident_stop(resident);
    if (turn == DIED) {
        ovid_describe_status(resident->status, &ev->scratch);
        ovid_raise(ev, OVID_CRASH, "%s %s before it answered", who, ovid_take_text(ev, start).text);
    } else if (turn == HUNG) {
        ovid_raise(ev, OVID_TIMEOUT, "%s did not %s within %g s", who,
                   resident->has_read ? "answer" : "read its input",
                   resident->has_read ? timeout : fmax(timeout, OVID_START_SECONDS));
        ovid_advise(ev, "if it only needs longer, raise the subject's `timeout`");
    } else {
        ovid_raise(ev, OVID_REJECTED, "%s wrote an answer of more than %d MiB", who,
                   OVID_MAX_TEXT >> 20);
    }
    /* No input is to blame for a program that never read one. */
    if (!resident->has_read) {
        ev->fault.kind = OVID_BROKEN;
        ev->fault.place = conversation->key->node->place;
    }
    if (turn == DIED && resident->inbox.size > conversation->taken)
        ovid_quote_output(ev, "stdout",
                          ovid_text(resident->inbox.data + conversation->taken,
                                    resident->inbox.size - conversation->taken));
    ovid_quote_output(ev, "stderr", ovid_text(resident->printed.data, resident->printed.size));
}

struct ovid_value ovid_conversation_await(struct ovid_conversation *conversation,
                                          struct ovid_evaluator *ev, double timeout)
{
    struct ovid_value answer;

    conversation->since = ovid_now();
    enum turn turn = await_turn(conversation, timeout, &answer);
    if (turn == ANSWERED)
        return answer;
    raise_trouble(conversation, ev, turn, timeout);
    return ovid_unset();
}

static bool launch(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                   struct ovid_run *run)
{
    struct ovid_keys keys = {.ev = ev, .run = run};
    const struct ovid_definition *named = ovid_spec_key(ev->spec, "interpreter"),
                                 *key = named ? named : conversation->key;
    struct ovid_program program = {.folder =
                                       ovid_key_folder(&keys, ovid_spec_key(ev->spec, "cwd"))};

    if (!program.folder || !conversation->dialect->describe(&keys, &program) ||
        !(program.path =
              ovid_key_program(&keys, key, program.argv[0], program.folder, program.env)))
        return false;
    if (!ovid_resident_start(&conversation->resident, &program)) {
        ovid_placed(
            ev, key->node,
            ovid_raise(ev, OVID_BROKEN, "cannot run `%s`: %s", program.argv[0], strerror(errno)));
        return false;
    }
    conversation->taken = conversation->searched = 0;
    if (conversation->dialect->greet && !conversation->dialect->greet(conversation, ev)) {
        ovid_resident_stop(&conversation->resident);
        ev->fault.kind = OVID_BROKEN;
        ovid_placed(ev, conversation->key->node, ovid_unset());
        return false;
    }
    conversation->resident.printed.size = 0;
    start_clocks(conversation, ev);
    return true;
}

bool ovid_conversation_open(struct ovid_conversation *conversation, struct ovid_evaluator *ev,
                            struct ovid_run *run)
{
    if (OVID_LIKELY(conversation->resident.pid) ||
        (conversation->resident.has_ended && conversation->count))
        return true;
    if (!launch(conversation, ev, run))
        return false;
    for (uint32_t i = 0; i < conversation->count; i++)
        conversation->dialect->ask(conversation, question_at(conversation, i)->ev,
                                   question_at(conversation, i)->run);
    return true;
}

bool ovid_conversation_ask(struct ovid_conversation *conversation,
                           const struct ovid_question *question)
{
    if (OVID_UNLIKELY(conversation->derailed.kind)) {
        question->ev->fault = conversation->derailed;
        return false;
    }
    if (!ovid_conversation_open(conversation, question->ev, question->run) ||
        !conversation->dialect->ask(conversation, question->ev, question->run))
        return false;
    if (!conversation->count) {
        conversation->resident.printed.size = 0;
        start_clocks(conversation, question->ev);
    }
    *question_at(conversation, conversation->count++) = *question;
    return true;
}

static void conclude(struct ovid_conversation *conversation, uint32_t index, struct ovid_value out)
{
    struct ovid_question question = *question_at(conversation, index);

    for (; index > 0; index--)
        *question_at(conversation, index) = *question_at(conversation, index - 1);
    conversation->first++;
    conversation->count--;
    ovid_run_end(question.ev, question.run, out);
}

/* A program that saves up its answers loses some when it dies, so the first open question need not
 * be the one that killed it. Each is put alone until one does it again; if none does, the first it
 * is. */
static uint32_t find_culprit(struct ovid_conversation *conversation)
{
    struct ovid_question *first = question_at(conversation, 0);
    struct ovid_fault fault = first->ev->fault;

    if (conversation->count > 1 && fault.kind != OVID_BROKEN &&
        launch(conversation, first->ev, first->run)) {
        for (uint32_t i = 0; i < conversation->count; i++) {
            const struct ovid_question *question = question_at(conversation, i);
            conversation->resident.printed.size = 0;
            conversation->dialect->ask(conversation, question->ev, question->run);
            if (!ovid_is_set(
                    ovid_conversation_await(conversation, question->ev, question->timeout)))
                return i;
        }
        ovid_resident_stop(&conversation->resident);
    }
    first->ev->fault = fault;
    return 0;
}

static void take_trouble(struct ovid_conversation *conversation, enum turn turn)
{
    const struct ovid_question *first = question_at(conversation, 0);

    if (turn == HUNG && only_forgot_to_flush(conversation)) {
        ovid_resident_stop(&conversation->resident);
        ovid_placed(first->ev, conversation->key->node,
                    ovid_raise(first->ev, OVID_BROKEN,
                               "%s gave no answer within %g s, but did once its input was closed",
                               conversation->dialect->who, first->timeout));
        ovid_advise(first->ev, "make it answer each line as it comes, and flush its output");
    } else {
        raise_trouble(conversation, first->ev, turn, first->timeout);
    }
    conclude(conversation, find_culprit(conversation), ovid_unset());
    conversation->resident.has_ended = false;
}

static struct ovid_value surplus(const struct ovid_conversation *conversation,
                                 struct ovid_evaluator *ev, struct ovid_value answer)
{
    return ovid_placed(ev, conversation->key->node,
                       ovid_raise(ev, OVID_BROKEN, "%s gave more answers than it was asked for: %s",
                                  conversation->dialect->who, ovid_show(ev, answer)));
}

static void derail(struct ovid_conversation *conversation, struct ovid_fault fault)
{
    fault.message = ovid_arena_printf(&conversation->arena, "%s", fault.message);
    fault.hint = fault.hint ? ovid_arena_printf(&conversation->arena, "%s", fault.hint) : NULL;
    conversation->derailed = fault;
    while (conversation->count) {
        question_at(conversation, 0)->ev->fault = fault;
        conclude(conversation, 0, ovid_unset());
    }
}

uint32_t ovid_conversation_settle(struct ovid_conversation *conversation)
{
    uint32_t open = conversation->count;
    struct ovid_value answer;

    while (conversation->count && next_answer(conversation, &answer)) {
        const struct ovid_question *question = question_at(conversation, 0);
        struct ovid_value out = conversation->dialect->read(conversation, question->ev, answer);
        if (question->ev->spec->measures)
            take_measures(conversation, question);
        if (conversation->count == 1 &&
            (ovid_is_set(out) || question->ev->fault.kind != OVID_BROKEN) &&
            next_answer(conversation, &answer))
            out = surplus(conversation, question->ev, answer);
        if (OVID_UNLIKELY(!ovid_is_set(out) && question->ev->fault.kind == OVID_BROKEN))
            derail(conversation, question->ev->fault);
        else
            conclude(conversation, 0, out);
    }
    if (conversation->count < open) {
        conversation->has_answered = true;
        conversation->since = ovid_now();
    } else if (open) {
        const struct ovid_question *first = question_at(conversation, 0);
        bool opened = ovid_conversation_open(conversation, first->ev, first->run);
        enum turn turn = without_answer(conversation, first->timeout);
        if (!opened)
            conclude(conversation, 0, ovid_unset());
        else if (turn != THINKING)
            take_trouble(conversation, turn);
    }
    return open - conversation->count;
}

bool ovid_conversation_audit(struct ovid_conversation *conversation, const struct ovid_spec *spec,
                             struct ovid_error *err)
{
    struct ovid_evaluator ev;
    struct ovid_value answer;
    bool sound = true;

    ovid_evaluator_init(&ev, spec, NULL);
    /* A farewell that is no answer does no harm. */
    while (sound && !conversation->count && next_answer(conversation, &answer))
        sound = !ovid_is_set(conversation->dialect->read(conversation, &ev, answer)) &&
                ev.fault.kind == OVID_BROKEN;
    if (!sound) {
        surplus(conversation, &ev, answer);
        ovid_fault_to_error(&ev.fault, err);
    }
    ovid_evaluator_free(&ev);
    return sound;
}
