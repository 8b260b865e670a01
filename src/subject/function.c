/* A subject that is a C function, called in the worker's own process through libffi. */
#include <errno.h>
#include <ffi.h>
#include <unistd.h>

#include "cfront/build.h"
#include "lang/check/resolve.h"
#include "subject/inside.h"
#include "subject/marshal.h"
#include "value/compare.h"

enum key { FUNCTION, LIBRARY, SOURCE, CFLAGS, HEADERS, SETUP, KEYS };

/* One function, ready to call. Keys that use inputs give a subject several. */
struct target {
    struct target *next;
    struct ovid_value identity; /* the keys' values */
    struct ovid_c_type result;
    struct ovid_argument *arguments;
    uint32_t count;
    struct ovid_dict *record; /* the keys of `out`, if a pointer is writable */
    struct ovid_loaded loaded;
    ffi_cif interface;
    void **passed;
};

struct function {
    struct ovid_subject subject;
    const struct ovid_definition *keys[KEYS];
    bool varies;
    struct target *targets;
    struct ovid_fence *fences;
    struct ovid_inside inside;
};

static bool bind_parameter(const struct ovid_spec *spec, const struct ovid_c_parameter *parameter,
                           struct ovid_argument *argument, struct ovid_error *err)
{
    const struct ovid_definition *name =
        parameter->name ? ovid_spec_name(spec, parameter->name) : NULL;
    struct ovid_reach reach;

    *argument =
        (struct ovid_argument){.type = parameter->type, .name = parameter->name, .slot = OVID_OUT};
    if (!parameter->name) {
        ovid_fail(err, "a parameter has no name");
        return ovid_hint(err, "parameters take the input or `let` of their name");
    }
    if (name && name->slot >= OVID_SEED && name->slot < spec->let_end) {
        ovid_reach_init(&reach, spec);
        ovid_reach_name(&reach, name->slot);
        bool circular = ovid_reach_outputs(&reach);
        ovid_reach_free(&reach);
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

static bool bind(struct function *function, struct ovid_value text,
                 struct ovid_prototype *prototype, struct target *target, struct ovid_error *err)
{
    struct ovid_arena *arena = &function->subject.arena;
    bool sound = text.type == OVID_TEXT
                     ? ovid_prototype_parse(arena, ovid_as_c_string(arena, text), prototype, err)
                     : ovid_fail(err, "`function` takes a C prototype as text");

    target->arguments = OVID_NEW(arena, struct ovid_argument, sound ? prototype->count : 0);
    for (uint32_t i = 0; sound && i < prototype->count; i++) {
        sound = bind_parameter(function->subject.spec, &prototype->parameters[i],
                               &target->arguments[target->count++], err);
        if (!sound || !ovid_is_writable(&prototype->parameters[i].type))
            continue;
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
    if (sound)
        target->result = prototype->result;
    else
        ovid_error_locate(err, function->keys[FUNCTION]->node->place);
    return sound;
}

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach, struct ovid_error *err)
{
    static const char *const names[] = {"function", "library", "source",
                                        "cflags",   "headers", "setup"};
    struct function *function = (struct function *)subject;
    const struct ovid_definition **keys = function->keys;
    struct ovid_prototype prototype;
    struct target target = {0};

    for (int i = 0; i < KEYS; i++) {
        keys[i] = ovid_spec_key(subject->spec, names[i]);
        function->varies |= !ovid_key_is_constant(keys[i]);
    }
    if (!keys[LIBRARY] && !keys[SOURCE]) {
        ovid_fail_at(err, keys[FUNCTION]->place, "a `function` needs a `library` or a `source`");
        return ovid_hint(err, "add source = \"file.c\", or library = \"libc.so.6\"");
    }
    if (!ovid_key_is_constant(keys[FUNCTION])) {
        for (uint32_t slot = OVID_FIRST_INPUT; slot < subject->spec->input_end; slot++)
            ovid_reach_name(reach, slot);
    } else if (!bind(function, keys[FUNCTION]->node->value, &prototype, &target, err)) {
        return false;
    }
    subject->single_precision =
        target.result.base == OVID_C_REAL && target.result.size == sizeof(float);
    for (uint32_t i = 0; i < target.count; i++) {
        const struct ovid_c_type *type = &target.arguments[i].type;
        ovid_reach_name(reach, target.arguments[i].slot);
        subject->single_precision |= target.result.base != OVID_C_REAL && ovid_is_writable(type) &&
                                     type->base == OVID_C_REAL && type->size == sizeof(float);
    }
    return (!keys[SOURCE] && !keys[SETUP]) || ovid_subject_needs_folder(subject, err);
}

static ffi_type *ffi_type_of(const struct ovid_c_type *type)
{
    ffi_type *const integers[][4] = {
        {&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32, &ffi_type_uint64},
        {&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32, &ffi_type_sint64}};

    if (type->pointers || type->base == OVID_C_VOID)
        return type->pointers ? &ffi_type_pointer : &ffi_type_void;
    if (type->base == OVID_C_REAL)
        return type->size == sizeof(float)    ? &ffi_type_float
               : type->size == sizeof(double) ? &ffi_type_double
                                              : &ffi_type_longdouble;
    return integers[type->base == OVID_C_SIGNED][__builtin_ctz(type->size)];
}

static void add_target(struct function *function, struct target *target)
{
    struct ovid_arena *arena = &function->subject.arena;
    ffi_type **types = OVID_NEW(arena, ffi_type *, target->count);

    target->passed = OVID_NEW(arena, void *, target->count);
    for (uint32_t i = 0; i < target->count; i++) {
        struct ovid_argument *argument = &target->arguments[i];
        types[i] = ffi_type_of(&argument->type);
        target->passed[i] = &argument->passed;
        argument->fence = (struct ovid_fence){.name = argument->name, .next = function->fences};
        function->fences = &argument->fence;
    }
    ffi_prep_cif(&target->interface, FFI_DEFAULT_ABI, target->count, ffi_type_of(&target->result),
                 types);
    target->next = function->targets;
    function->targets = target;
}

static bool describe_build(struct function *function, struct ovid_keys *keys,
                           struct ovid_build *build)
{
    const struct ovid_definition *setup = function->keys[SETUP];

    build->folder = function->subject.spec->subject.source->folder;
    build->temporary = function->subject.temporary;
    return (build->libraries = ovid_key_words(keys, function->keys[LIBRARY], true)) &&
           (build->sources = ovid_key_words(keys, function->keys[SOURCE], true)) &&
           (build->cflags = ovid_key_words(keys, function->keys[CFLAGS], false)) &&
           (build->headers = ovid_key_words(keys, function->keys[HEADERS], true)) &&
           (!setup || (build->setup = ovid_key_word(keys, setup, ovid_key_value(keys, setup))));
}

static struct target *load_target(struct function *function, struct ovid_keys *keys,
                                  struct ovid_value identity)
{
    struct ovid_subject *subject = &function->subject;
    struct target *target = OVID_NEW(&subject->arena, struct target, 1);
    struct ovid_prototype prototype;
    struct ovid_build build = {.prototype = &prototype};
    const char *blamed = "function";
    struct ovid_error err;

    if (!describe_build(function, keys, &build))
        return NULL;
    if (!bind(function, identity.items[FUNCTION], &prototype, target, &err) ||
        !ovid_build_load(&subject->arena, &build, &target->loaded, &blamed, &err)) {
        ovid_placed(keys->ev, ovid_spec_key(subject->spec, blamed)->node,
                    ovid_raise(keys->ev, OVID_BROKEN, "%s", err.message));
        ovid_advise(keys->ev, "%s", err.hint);
        return NULL;
    }
    ovid_inside_set_up(&function->inside, subject, target->loaded.setup);
    target->identity = ovid_value_copy(&subject->arena, identity);
    add_target(function, target);
    return target;
}

OVID_COLD static struct target *find_target(struct function *function, struct ovid_evaluator *ev,
                                            struct ovid_run *run)
{
    struct ovid_keys keys = {.ev = ev, .run = run};
    struct ovid_value values[KEYS], identity = ovid_list(values, KEYS);

    for (int i = 0; i < KEYS; i++)
        if (!ovid_is_set(values[i] = ovid_key_value(&keys, function->keys[i])))
            return NULL;
    for (struct target *target = function->targets; target; target = target->next)
        if (ovid_equal(target->identity, identity))
            return target;
    return load_target(function, &keys, identity);
}

static bool start(struct ovid_subject *subject, struct ovid_error *err)
{
    struct function *function = (struct function *)subject;
    const char *folder = subject->spec->subject.source->folder;
    struct ovid_evaluator ev;

    if (chdir(folder) != 0)
        return ovid_fail(err, "cannot work in %s: %s", folder, strerror(errno));
    if (!ovid_inside_start(&function->inside, err))
        return false;
    ovid_fences_watch(&function->fences, subject->pulse);
    ovid_evaluator_init(&ev, subject->spec, NULL);
    bool started =
        function->varies || find_target(function, &ev, NULL) || ovid_fault_to_error(&ev.fault, err);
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
        if (argument->passed.pointer && !ovid_fence_intact(argument->passed.pointer))
            return ovid_raise(ev, OVID_CRASH, "the function wrote before the start of `%s`",
                              argument->name);
        bool own_key = next < record->size && record->keys[next].text == argument->name;
        record->values[own_key ? next++ : 0] = ovid_unmarshal_argument(ev, argument);
    }
    return ovid_dict_value(record);
}

static struct ovid_value call(struct function *function, struct target *target,
                              struct ovid_evaluator *ev, struct ovid_run *run)
{
    union ovid_c_value result;

    for (uint32_t i = 0; i < target->count; i++) {
        struct ovid_argument *argument = &target->arguments[i];
        struct ovid_value value =
            argument->slot == OVID_OUT ? ovid_unset() : ovid_run_value(ev, run, argument->slot);
        if (OVID_UNLIKELY(!ovid_is_set(value)) && argument->slot != OVID_OUT)
            return ev->fault.kind == OVID_OVERFLOW ? ovid_discard(ev, OVID_BY_OVERFLOW) : value;
        if (!ovid_marshal(ev, argument, value))
            return ovid_unset();
    }
    if (!ovid_inside_enter(&function->inside, &function->subject, ev, run))
        return ovid_unset();
    ffi_call(&target->interface, target->loaded.function, &result, target->passed);
    struct ovid_value out = ovid_inside_leave(&function->inside, &function->subject, ev, run,
                                              ovid_unmarshal_result(ev, &target->result, &result));
    return target->record && ovid_is_set(out) ? make_record(ev, target, out) : out;
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct function *function = (struct function *)runner;
    struct target *target = function->varies ? find_target(function, ev, run) : function->targets;

    ovid_run_end(ev, run, target ? call(function, target, ev, run) : ovid_unset());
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
