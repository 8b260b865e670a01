#include "api/callback.h"

#include "subject/inside.h"

struct callback {
    struct ovid_subject subject;
    struct ovid_callbacks callbacks;
    struct ovid_host host;
    struct ovid_inside inside;
    ovid_call call;
};

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach,
                    struct ovid_error *err OVID_UNUSED)
{
    const struct ovid_spec *spec = subject->spec;
    ovid_call *call = &((struct callback *)subject)->call;

    call->input_names =
        OVID_NEW(&subject->arena, const char *, spec->input_end - OVID_FIRST_INPUT + 1);
    for (uint32_t slot = OVID_FIRST_INPUT; slot < spec->input_end; slot++) {
        call->input_names[slot - OVID_FIRST_INPUT] = spec->names[slot].name;
        ovid_reach_name(reach, slot);
    }
    call->needs_output = OVID_NEW(&subject->arena, bool, spec->let_end);
    for (uint32_t slot = spec->input_end; slot < spec->let_end; slot++)
        call->needs_output[slot] = ovid_needs_output(spec, slot);
    return true;
}

static bool start(struct ovid_subject *subject, struct ovid_error *err)
{
    struct callback *callback = (struct callback *)subject;
    const struct ovid_callbacks *callbacks = &callback->callbacks;
    const struct ovid_host *host = &callback->host;

    if (!ovid_inside_start(&callback->inside, err))
        return false;
    ovid_inside_begin_set_up(subject);
    uselocale(host->locale);
    fesetmode(&host->mode);
    bool ready = !callbacks->setup || callbacks->setup(callbacks->context);
    ovid_inside_set_up(&callback->inside, subject, NULL);
    return ready || ovid_fail(err, "the set-up callback returned false");
}

void *ovid_call_stop(ovid_call *call)
{
    if (call->fault.kind == OVID_NO_FAULT)
        call->fault = call->ev->fault;
    return NULL;
}

OVID_COLD static struct ovid_value no_output(ovid_call *call)
{
    if (call->fault.kind != OVID_NO_FAULT) {
        call->ev->fault = call->fault;
        call->fault.kind = OVID_NO_FAULT;
        return ovid_unset();
    }
    ovid_raise(call->ev, OVID_REJECTED, "the callback returned NULL");
    return ovid_advise(call->ev,
                       "return ovid_make_none(call) for no output, or say what went wrong "
                       "with ovid_call_fail");
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct callback *callback = (struct callback *)runner;
    ovid_call *call = &callback->call;

    call->ev = ev;
    call->run = run;
    if (!ovid_inside_enter(&callback->inside, &callback->subject, ev, run)) {
        ovid_run_fail(ev, run);
        return;
    }
    const ovid_value *made = callback->callbacks.run(call, callback->callbacks.context);
    struct ovid_value out = made && call->fault.kind == OVID_NO_FAULT ? *made : no_output(call);
    ovid_run_end(ev, run, ovid_inside_leave(&callback->inside, &callback->subject, ev, run, out));
}

static bool is_tidy(struct ovid_subject *subject)
{
    return ovid_inside_is_tidy(&((struct callback *)subject)->inside);
}

static const struct ovid_subject_kind kind = {
    .size = sizeof(struct callback),
    .default_timeout = 10,
    .prepare = prepare,
    .start = start,
    .is_tidy = is_tidy,
    .runner = {submit, NULL},
};

struct ovid_subject *ovid_callback_subject(const struct ovid_spec *spec,
                                           const struct ovid_callbacks *callbacks,
                                           const struct ovid_host *host, struct ovid_error *err)
{
    struct callback *callback = (struct callback *)ovid_subject_of_kind(spec, &kind, err);

    if (!callback)
        return NULL;
    callback->callbacks = *callbacks;
    callback->host = *host;
    return &callback->subject;
}
