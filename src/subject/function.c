/* A subject that is a C function, called in the worker's own process. */
#include <errno.h>
#include <unistd.h>

#include "base/children.h"
#include "cfront/build.h"
#include "lang/check/resolve.h"
#include "subject/call.h"
#include "subject/inside.h"
#include "value/compare.h"

enum key { FUNCTION, LIBRARY, SOURCE, CFLAGS, HEADERS, SETUP, KEYS };

/* One function, ready to call. Keys that use inputs give a subject several. */
struct target {
    struct target *next;
    struct ovid_value identity; /* the keys' values */
    struct ovid_c_type result;
    struct ovid_argument *arguments;
    uint32_t count;
    struct ovid_dict *record;    /* the keys of `out`, if a pointer is writable */
    bool follows_pointers;       /* to read a writable one */
    struct ovid_float_mode mode; /* kept here between calls, if there are several targets */
    struct ovid_call call;
};

struct function {
    struct ovid_subject subject;
    const struct ovid_definition *keys[KEYS];
    bool varies;
    struct target *targets;
    struct ovid_fence *fences;
    struct ovid_inside inside;
};

typedef void submitter(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run);

/* The C library's headers write `__x` for `x`. */
static const char *name_in_spec(const struct ovid_spec *spec, const char *name)
{
    return name && strncmp(name, "__", 2) == 0 && name[2] && !ovid_spec_name(spec, name) ? name + 2
                                                                                         : name;
}

static bool bind_parameter(const struct ovid_spec *spec, const struct ovid_c_parameter *parameter,
                           struct ovid_argument *argument, struct ovid_error *err)
{
    const struct ovid_definition *name =
        parameter->name ? ovid_spec_name(spec, parameter->name) : NULL;

    *argument =
        (struct ovid_argument){.type = parameter->type, .name = parameter->name, .slot = OVID_OUT};
    if (!parameter->name) {
        ovid_fail(err, "a parameter has no name");
        return ovid_hint(err, "parameters take the input or `let` of their name");
    }
    if (name && name->slot >= OVID_SEED && name->slot < spec->let_end) {
        bool circular = ovid_needs_output(spec, name->slot);
        argument->slot = circular ? OVID_OUT : name->slot;
        if (circular && !ovid_is_writable(&parameter->type))
            return ovid_fail(err, "the parameter `%s` takes a `let` that needs the run's output",
                             name->name);
    }
    if (argument->slot != OVID_OUT || (parameter->type.pointers && !parameter->type.is_const &&
                                       parameter->type.base != OVID_C_VOID))
        return true;
    ovid_fail(err, "no input or `let` gives the parameter `%s`", parameter->name);
    ovid_hint(err, "add `input %s = ...` or `let %s = ...`", parameter->name, parameter->name);
    ovid_hint_names(spec, parameter->name, OVID_SEED, spec->let_end, err);
    return false;
}

static bool bind(struct function *function, struct ovid_prototype *prototype, struct target *target,
                 struct ovid_error *err)
{
    struct ovid_arena *arena = &function->subject.arena;
    bool sound = true;

    target->result = prototype->result;
    target->arguments = OVID_NEW(arena, struct ovid_argument, prototype->count);
    for (uint32_t i = 0; sound && i < prototype->count; i++) {
        prototype->parameters[i].name =
            name_in_spec(function->subject.spec, prototype->parameters[i].name);
        sound = bind_parameter(function->subject.spec, &prototype->parameters[i],
                               &target->arguments[target->count++], err);
        if (!sound || !ovid_is_writable(&prototype->parameters[i].type))
            continue;
        target->follows_pointers |= prototype->parameters[i].type.pointers > 1;
        if (!target->record)
            target->record = ovid_dict_new(arena);
        /* A void function's parameter may well be called `result`. */
        if (!target->record->size)
            ovid_dict_set(arena, target->record, "result", ovid_none());
        ovid_dict_set(arena, target->record, prototype->parameters[i].name, ovid_none());
        if (strcmp(prototype->parameters[i].name, "result") == 0 &&
            (prototype->result.base != OVID_C_VOID || prototype->result.pointers)) {
            ovid_fail(err,
                      "`out.result` would be both the return value and the parameter `result`");
            sound =
                ovid_hint(err, "give the parameter another name here; the source can keep its own");
        }
    }
    return sound;
}

static bool describe_build(struct function *function, struct ovid_keys *keys,
                           struct ovid_build *build)
{
    const struct ovid_definition *const *given = function->keys;
    struct ovid_value text = ovid_key_value(keys, given[FUNCTION]);

    *build = (struct ovid_build){.arena = &function->subject.arena,
                                 .folder = function->subject.spec->subject.source->folder,
                                 .temporary = function->subject.temporary,
                                 .blamed = "function"};
    if (text.type != OVID_TEXT)
        return ovid_key_mismatch(keys, given[FUNCTION], "a C prototype as text", text);
    build->function = ovid_key_word(keys, given[FUNCTION], text);
    build->libraries = ovid_key_words(keys, given[LIBRARY], true);
    build->sources = ovid_key_words(keys, given[SOURCE], true);
    build->cflags = ovid_key_words(keys, given[CFLAGS], false);
    build->headers = ovid_key_words(keys, given[HEADERS], true);
    if (given[SETUP])
        build->setup = ovid_key_word(keys, given[SETUP], ovid_key_value(keys, given[SETUP]));
    return build->function && build->libraries && build->sources && build->cflags &&
           build->headers && (build->setup || !given[SETUP]);
}

/* Turns a build's error into a fault at the key that it is about. */
static void blame(struct ovid_evaluator *ev, const struct ovid_build *build,
                  const struct ovid_error *err)
{
    struct ovid_value message = ovid_redact(ev->spec, &ev->arena, ovid_string(err->message));

    ovid_placed(ev, ovid_spec_key(ev->spec, build->blamed)->node,
                ovid_raise(ev, OVID_BROKEN, "%s", message.text));
    ovid_advise(ev, "%s", err->hint);
}

static bool read_in_child(void *build, struct ovid_error *err)
{
    return ovid_build_read(build, err);
}

/* With the compiler's help, which only a confined child may ask for. */
static bool resolve_prototype(struct function *function, struct ovid_prototype *prototype,
                              struct ovid_error *err)
{
    struct ovid_evaluator ev;
    struct ovid_build build;

    ovid_evaluator_init(&ev, function->subject.spec, NULL);
    bool sound = describe_build(function, &(struct ovid_keys){.ev = &ev}, &build);
    if (sound) {
        sound = ovid_confined_call(read_in_child, &build, build.temporary, err) &&
                ovid_build_read(&build, err);
        *prototype = build.prototype;
        if (!sound)
            blame(&ev, &build, err);
    }
    if (!sound)
        ovid_fault_to_error(&ev.fault, err);
    ovid_evaluator_free(&ev);
    return sound;
}

/* For a prototype that inputs complete: whether its first fixed piece makes the result a float. */
static bool starts_with_float(const struct ovid_node *node)
{
    static const char start[] = "float ";

    if (node->kind == OVID_CONSTANT)
        return node->value.type == OVID_TEXT && node->value.size >= strlen(start) &&
               memcmp(node->value.text, start, strlen(start)) == 0;
    for (uint32_t i = 0; i < node->count; i++)
        if (node->kids[i] && starts_with_float(node->kids[i]))
            return true;
    return false;
}

static bool is_float(const struct ovid_c_type *type)
{
    return type->base == OVID_C_REAL && type->size == sizeof(float);
}

static bool note_parameters(struct function *function, struct ovid_prototype *prototype,
                            struct ovid_reach *reach, struct ovid_error *err)
{
    struct target target = {0};

    if (!bind(function, prototype, &target, err)) {
        ovid_error_locate(err, function->keys[FUNCTION]->node->place);
        return false;
    }
    function->subject.single_precision = is_float(&target.result);
    for (uint32_t i = 0; i < target.count; i++) {
        const struct ovid_c_type *type = &target.arguments[i].type;
        ovid_reach_name(reach, target.arguments[i].slot);
        function->subject.single_precision |=
            target.result.base != OVID_C_REAL && ovid_is_writable(type) && is_float(type);
    }
    return true;
}

static submitter submit_numbers, submit_varying;

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach, struct ovid_error *err)
{
    static const char *const names[] = {"function", "library", "source",
                                        "cflags",   "headers", "setup"};
    struct function *function = (struct function *)subject;
    const struct ovid_definition **keys = function->keys;
    struct ovid_prototype prototype;

    for (int i = 0; i < KEYS; i++) {
        keys[i] = ovid_spec_key(subject->spec, names[i]);
        function->varies |= !ovid_key_is_constant(keys[i]);
    }
    if (function->varies)
        subject->runner.submit = submit_varying;
    const struct ovid_node *text = keys[FUNCTION]->node;
    bool has_scope = keys[SOURCE] || keys[HEADERS];
    if (!keys[LIBRARY] && !keys[SOURCE]) {
        ovid_fail_at(err, keys[FUNCTION]->place, "a `function` needs a `library` or a `source`");
        return ovid_hint(err, "add source = \"file.c\", or library = \"libc.so.6\"");
    }
    if ((has_scope || keys[SETUP]) && !ovid_subject_needs_folder(subject, err))
        return false;
    if (text->kind == OVID_CONSTANT && text->value.type == OVID_TEXT &&
        ovid_prototype_parse(&subject->arena, ovid_as_c_string(&subject->arena, text->value), NULL,
                             &prototype, err))
        return note_parameters(function, &prototype, reach, err);
    if (text->kind == OVID_CONSTANT && text->value.type == OVID_TEXT && !has_scope) {
        ovid_error_locate(err, text->place);
        return false;
    }
    *err = (struct ovid_error){0};
    if (!function->varies)
        return resolve_prototype(function, &prototype, err) &&
               note_parameters(function, &prototype, reach, err);
    for (uint32_t slot = OVID_FIRST_INPUT; slot < subject->spec->input_end; slot++)
        ovid_reach_name(reach, slot);
    subject->single_precision = starts_with_float(text);
    return true;
}

static bool load(struct function *function, struct ovid_build *build, struct target *target,
                 struct ovid_error *err)
{
    struct ovid_subject *subject = &function->subject;
    struct ovid_loaded loaded = {0};

    if (!ovid_build_read(build, err) || !bind(function, &build->prototype, target, err) ||
        !ovid_build_compile(build, err))
        return false;
    function->inside.mode.is_own = false;
    ovid_inside_begin_set_up(subject);
    bool found = ovid_build_load(build, &loaded, err);
    ovid_inside_set_up(&function->inside, subject, found ? loaded.setup : NULL);
    target->mode = function->inside.mode;
    ovid_call_prepare(&target->call, &subject->arena, loaded.function, &target->result,
                      target->arguments, target->count);
    return found;
}

static struct target *add_target(struct function *function, struct ovid_keys *keys,
                                 struct ovid_value identity)
{
    struct target *target = OVID_NEW(&function->subject.arena, struct target, 1);
    struct ovid_build build;
    struct ovid_error err = {0};

    if (!describe_build(function, keys, &build))
        return NULL;
    if (!load(function, &build, target, &err)) {
        blame(keys->ev, &build, &err);
        return NULL;
    }
    for (uint32_t i = 0; i < target->count; i++) {
        struct ovid_argument *argument = &target->arguments[i];
        ovid_argument_prepare(argument);
        argument->fence = (struct ovid_fence){.name = argument->name, .next = function->fences};
        function->fences = &argument->fence;
    }
    target->identity = ovid_value_copy(&function->subject.arena, identity);
    target->next = function->targets;
    function->targets = target;
    return target;
}

OVID_COLD static struct target *find_target(struct function *function, struct ovid_evaluator *ev,
                                            struct ovid_run *run)
{
    struct ovid_keys keys = {.ev = ev, .run = run};
    struct ovid_value values[KEYS], identity = ovid_list(values, KEYS);

    for (int i = 0; i < KEYS; i++) {
        values[i] = ovid_key_value(&keys, function->keys[i]);
        if (!ovid_is_set(values[i]))
            return NULL;
    }
    for (struct target *target = function->targets; target; target = target->next)
        if (ovid_alike(target->identity, identity, OVID_IDENTICAL))
            return target;
    return add_target(function, &keys, identity);
}

static bool takes_only_numbers(const struct target *target)
{
    for (uint32_t i = 0; i < target->count; i++)
        if (target->arguments[i].type.pointers)
            return false;
    return true;
}

static bool start(struct ovid_subject *subject, struct ovid_error *err)
{
    struct function *function = (struct function *)subject;
    const char *folder = subject->spec->subject.source->folder;
    struct ovid_evaluator ev;

    if (chdir(folder) != 0)
        return ovid_fail(err, "cannot work in %s: %s", folder, strerror(errno));
    uselocale(LC_GLOBAL_LOCALE); /* the library gave its caller's thread another */
    if (!ovid_inside_start(&function->inside, err))
        return false;
    ovid_fences_watch(&function->fences, subject->pulse);
    ovid_evaluator_init(&ev, subject->spec, NULL);
    bool started =
        function->varies || find_target(function, &ev, NULL) || ovid_fault_to_error(&ev.fault, err);
    if (function->targets && takes_only_numbers(function->targets))
        subject->runner.submit = submit_numbers;
    ovid_evaluator_free(&ev);
    return started;
}

static struct ovid_value make_record(struct ovid_evaluator *ev, const struct target *target,
                                     struct ovid_value result)
{
    struct ovid_dict *record = ovid_arena_alloc(&ev->arena, sizeof *record);
    uint32_t next = 1;

    *record = *target->record;
    record->values = ovid_items(&ev->arena, record->size);
    record->values[0] = result;
    for (uint32_t i = 0; i < target->count; i++) {
        const struct ovid_argument *argument = &target->arguments[i];
        if (!ovid_is_writable(&argument->type))
            continue;
        if (argument->passed->pointer && !ovid_fence_intact(argument->passed->pointer))
            return ovid_raise(ev, OVID_CRASH, "the function wrote before the start of `%s`",
                              argument->name);
        bool own_key = next < record->size && record->keys[next].text == argument->name;
        struct ovid_value value = ovid_unmarshal_argument(ev, argument);
        if (!ovid_is_set(value))
            return value;
        record->values[own_key ? next++ : 0] = value;
    }
    return ovid_dict_value(record);
}

__attribute__((always_inline)) static inline struct ovid_value make_call(struct target *target,
                                                                         struct ovid_evaluator *ev)
{
    union ovid_c_value result;

    ovid_call_make(&target->call, &result);
    return target->call.returns_real && target->result.size == sizeof(double)
               ? ovid_float(result.f)
               : ovid_unmarshal_result(ev, &target->result, &result);
}

static struct ovid_value call(struct function *function, struct target *target,
                              struct ovid_evaluator *ev, struct ovid_run *run)
{
    for (uint32_t i = 0; i < target->count; i++) {
        struct ovid_argument *argument = &target->arguments[i];
        struct ovid_value value =
            argument->slot == OVID_OUT ? ovid_unset() : ovid_run_value(ev, run, argument->slot);
        if (OVID_UNLIKELY(!ovid_is_set(value)) && argument->slot != OVID_OUT)
            return ev->fault.kind == OVID_OVERFLOW ? ovid_discard(ev, OVID_BY_OVERFLOW) : value;
        if (!ovid_marshal_quickly(argument, value) && !ovid_marshal(ev, argument, value))
            return ovid_unset();
    }
    if (!ovid_inside_enter(&function->inside, &function->subject, ev, run))
        return ovid_unset();
    struct ovid_value out = make_call(target, ev);
    /* A crash at a bad pointer is the call's; otherwise the time to read arrays is not. */
    if (target->follows_pointers && ovid_is_set(out))
        out = make_record(ev, target, out);
    out = ovid_inside_leave(&function->inside, &function->subject, ev, run, out);
    return target->record && !target->follows_pointers && ovid_is_set(out)
               ? make_record(ev, target, out)
               : out;
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct function *function = (struct function *)runner;

    ovid_run_end(ev, run, call(function, function->targets, ev, run));
}

/* Such a function may cost less than the general way of calling it. */
static void submit_numbers(struct ovid_runner *runner, struct ovid_evaluator *ev,
                           struct ovid_run *run)
{
    struct function *function = (struct function *)runner;
    struct target *target = function->targets;
    bool quick = function->inside.is_plain;

    for (uint32_t i = 0; quick && i < target->count; i++)
        quick = ovid_marshal_quickly(&target->arguments[i], run->values[target->arguments[i].slot]);
    if (OVID_UNLIKELY(!quick)) {
        submit(runner, ev, run);
        return;
    }
    ovid_inside_enter(&function->inside, &function->subject, ev, run);
    ovid_run_end(
        ev, run,
        ovid_inside_leave(&function->inside, &function->subject, ev, run, make_call(target, ev)));
}

static void submit_varying(struct ovid_runner *runner, struct ovid_evaluator *ev,
                           struct ovid_run *run)
{
    struct function *function = (struct function *)runner;
    struct target *target = find_target(function, ev, run);

    if (!target) {
        ovid_run_fail(ev, run);
        return;
    }
    function->inside.mode = target->mode;
    function->inside.is_plain = false;
    ovid_run_end(ev, run, call(function, target, ev, run));
    target->mode = function->inside.mode;
}

static bool is_tidy(struct ovid_subject *subject)
{
    return ovid_inside_is_tidy(&((struct function *)subject)->inside);
}

const struct ovid_subject_kind ovid_function_kind = {
    .key = "function",
    .further_keys = "library source cflags headers setup",
    .size = sizeof(struct function),
    .default_timeout = 10,
    .prepare = prepare,
    .start = start,
    .is_tidy = is_tidy,
    .runner = {submit, NULL},
};
