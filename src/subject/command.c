/* A subject that is one process for each run. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/children.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "subject/keys.h"

enum { DEFAULT_OUTPUT_LIMIT = 64 << 20, FITS_A_PIPE = 32 << 10 };
#define QUICK_RUN 0.05

struct command {
    struct ovid_subject subject;
    const struct ovid_definition *words, *input, *files, *env, *cwd, *accepted, *output;
    const char *scratch; /* one path for a worker, so that it cannot make two outputs differ */
    char *name, *path;   /* the last program that was looked up */
    struct ovid_process process;
    bool is_loud;
};

static bool prepare(struct ovid_subject *subject, struct ovid_reach *reach OVID_UNUSED,
                    struct ovid_error *err)
{
    struct command *command = (struct command *)subject;
    const struct ovid_spec *spec = subject->spec;
    const struct ovid_definition *limit = ovid_spec_key(spec, "max_output");

    command->words = ovid_spec_key(spec, "command");
    command->input = ovid_spec_key(spec, "stdin");
    command->files = ovid_spec_key(spec, "files");
    command->env = ovid_spec_key(spec, "env");
    command->cwd = ovid_spec_key(spec, "cwd");
    command->accepted = ovid_spec_key(spec, "accept_status");
    command->output = ovid_spec_key(spec, "output");
    if (limit && !(ovid_key_is_constant(limit) && ovid_is_duration(limit->node->value) &&
                   ovid_as_double(limit->node->value) <= OVID_MAX_TEXT))
        return ovid_fail_at(err, limit->node->place,
                            "`max_output` is a fixed number of bytes, up to %d", OVID_MAX_TEXT);
    command->process.output_limit =
        limit ? (size_t)ovid_as_double(limit->node->value) : DEFAULT_OUTPUT_LIMIT;

    bool needs_scratch = command->files;
    for (uint32_t i = 0; i < spec->key_count; i++)
        needs_scratch |= spec->keys[i].key_locals >> OVID_SCRATCH & 1;
    return !needs_scratch || ovid_subject_needs_folder(subject, err);
}

static const char *look_up(struct command *command, struct ovid_keys *keys,
                           const struct ovid_program *program)
{
    const char *name = program->argv[0];

    if (command->name && strcmp(command->name, name) == 0 && ovid_key_is_constant(command->cwd) &&
        ovid_key_is_constant(command->env))
        return command->path;
    const char *path = ovid_key_program(keys, command->words, name, program->folder, program->env);
    free(command->name);
    free(command->path);
    command->name = path ? strdup(name) : NULL;
    command->path = path ? strdup(path) : NULL;
    return path;
}

static bool describe_program(struct command *command, struct ovid_keys *keys,
                             struct ovid_program *program)
{
    program->argv = ovid_key_words(keys, command->words, false);
    program->env = program->argv ? ovid_key_environment(keys, command->env) : NULL;
    program->folder = program->env ? ovid_key_folder(keys, command->cwd) : NULL;
    if (!program->folder)
        return false;
    if (!program->argv[0])
        return ovid_key_mismatch(keys, command->words, "a program and its arguments",
                                 ovid_list(NULL, 0));
    program->path = look_up(command, keys, program);
    return program->path;
}

/* Looks for the program before any run, if the spec names it outright. */
static bool start(struct ovid_subject *subject, struct ovid_error *err)
{
    struct command *command = (struct command *)subject;
    const struct ovid_node *words = command->words->node;
    struct ovid_evaluator ev;
    struct ovid_keys keys = {.ev = &ev};
    struct ovid_program program;
    bool found = true;

    if (subject->temporary) {
        command->scratch =
            ovid_arena_printf(&subject->arena, "%s/%d", subject->temporary, getpid());
        ovid_remove_tree(command->scratch); /* a worker that was killed may have had this id */
    }
    if (!ovid_key_is_constant(command->env) || !ovid_key_is_constant(command->cwd))
        return true;
    ovid_evaluator_init(&ev, subject->spec, NULL);
    if (words->kind == OVID_CONSTANT) {
        found = describe_program(command, &keys, &program);
    } else if (words->kind == OVID_MAKE_LIST && words->kids[0]->kind == OVID_CONSTANT) {
        const char *name = ovid_key_word(&keys, command->words, words->kids[0]->value);
        found = name && (program.env = ovid_key_environment(&keys, command->env)) &&
                (program.folder = ovid_key_folder(&keys, command->cwd)) &&
                ovid_key_program(&keys, command->words, name, program.folder, program.env);
    }
    found = found || ovid_fault_to_error(&ev.fault, err);
    ovid_evaluator_free(&ev);
    return found;
}

static bool write_file(struct command *command, struct ovid_keys *keys, struct ovid_value name,
                       struct ovid_value content)
{
    struct ovid_evaluator *ev = keys->ev;
    const char *relative = ovid_key_word(keys, command->files, name);

    content = relative ? ovid_key_content(keys, command->files, content) : ovid_unset();
    if (!relative || !ovid_is_set(content))
        return false;
    if (!relative[0] || relative[0] == '/' ||
        strstr(ovid_arena_printf(&ev->arena, "/%s/", relative), "/../"))
        return ovid_key_mismatch(keys, command->files, "names inside the run's folder", name);
    const char *path = ovid_path_join(&ev->arena, command->scratch, relative);
    if ((!strchr(relative, '/') || ovid_make_parents(path)) &&
        ovid_file_write(path, content.text, content.size, O_EXCL))
        return true;
    ovid_placed(ev, command->files->node,
                ovid_raise(ev, OVID_BROKEN, "cannot write %s: %s", path, strerror(errno)));
    return false;
}

static bool fill_scratch(struct command *command, struct ovid_keys *keys)
{
    keys->locals[OVID_SCRATCH] = ovid_string(command->scratch);
    if (mkdir(command->scratch, 0700) != 0) {
        ovid_raise(keys->ev, OVID_BROKEN, "cannot make %s: %s", command->scratch, strerror(errno));
        return false;
    }
    struct ovid_value files = ovid_key_dict(keys, command->files);
    for (uint32_t i = 0; i < files.size; i++)
        if (!write_file(command, keys, files.dict->keys[i], files.dict->values[i]))
            return false;
    return ovid_is_set(files);
}

static struct ovid_value judge_exit(struct command *command, struct ovid_keys *keys)
{
    struct ovid_evaluator *ev = keys->ev;
    const struct ovid_process *process = &command->process;
    int status = WEXITSTATUS(process->status);
    struct ovid_value accepted =
        WIFEXITED(process->status) ? ovid_key_accepts(keys, command->accepted, status, status == 0)
                                   : ovid_bool(false);

    if (!ovid_is_set(accepted))
        return accepted;
    if (!accepted.i) {
        size_t start = ev->scratch.size;
        ovid_describe_status(process->status, &ev->scratch);
        ovid_raise(ev, WIFEXITED(process->status) ? OVID_REJECTED : OVID_CRASH, "the command %s",
                   ovid_take_text(ev, start).text);
        return WIFEXITED(process->status)
                   ? ovid_advise(ev, "if that is no fault, add it to the subject's `accept_status`")
                   : ovid_unset();
    }
    keys->locals[OVID_STDOUT] = ovid_text_copy(&ev->arena, process->out.data, process->out.size);
    keys->locals[OVID_STATUS] = ovid_int(status);
    if (command->output && (command->output->key_locals >> OVID_STDERR & 1))
        keys->locals[OVID_STDERR] =
            ovid_text_copy(&ev->arena, process->err.data, process->err.size);
    return ovid_key_output(keys, command->output, keys->locals[OVID_STDOUT]);
}

static struct ovid_value judge_ending(struct command *command, struct ovid_keys *keys,
                                      enum ovid_ending ending, const char *name)
{
    struct ovid_evaluator *ev = keys->ev;

    switch (ending) {
    case OVID_ENDED: return judge_exit(command, keys);
    case OVID_NOT_STARTED: {
        int cause = errno;
        ovid_placed(ev, command->words->node,
                    ovid_raise(ev, cause == E2BIG ? OVID_ERROR : OVID_BROKEN, "cannot run `%s`: %s",
                               name, strerror(cause)));
        return cause == ENOEXEC || cause == ENOENT
                   ? ovid_advise(ev,
                                 "a script needs a first line such as #!/bin/sh, ended by LF alone")
                   : ovid_unset();
    }
    case OVID_TOO_SLOW:
        ovid_raise(ev, OVID_TIMEOUT, "the command did not end within %g s",
                   command->process.timeout);
        return ovid_advise(ev, "if it only needs longer, raise the subject's `timeout`");
    case OVID_TOO_LOUD:
        ovid_raise(ev, OVID_REJECTED, "the command wrote more than %zu bytes",
                   command->process.output_limit);
        return ovid_advise(ev, "if that is no fault, raise the subject's `max_output`");
    default:
        return ovid_raise(ev, OVID_REJECTED, "the command ended but left child processes running");
    }
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static struct ovid_value execute(struct command *command, struct ovid_keys *keys)
{
    struct ovid_process *process = &command->process;
    struct ovid_value *values = keys->run->values;
    struct ovid_program program;

    if ((command->scratch && !fill_scratch(command, keys)) ||
        !describe_program(command, keys, &program))
        return ovid_unset();
    struct ovid_value input =
        ovid_key_content(keys, command->input, ovid_key_value(keys, command->input));
    process->timeout = ovid_is_set(input) ? ovid_subject_timeout(&command->subject, keys) : 0;
    if (process->timeout == 0)
        return ovid_unset();
    process->input = input.text;
    process->input_size = input.size;
    /* It is enough for one run to be held up by a full pipe. */
    command->is_loud |= process->out.size + process->err.size >= FITS_A_PIPE;
    process->unattended = command->is_loud || command->subject.spec->measures
                              ? 0
                              : fmin(QUICK_RUN, process->timeout / 10);

    /* A new process starts its peak from ours, so that must be no higher than it need be. */
    if (command->subject.spec->measures >> OVID_PEAK_MEMORY & 1) {
        ovid_buffer_free(&process->out);
        ovid_buffer_free(&process->err);
        ovid_reset_peak_memory();
    }
    double started = ovid_now();
    enum ovid_ending ending = ovid_process_run(&program, process);
    double wall_time = ovid_now() - started;
    keys->ev->busy_since = 0;
    struct ovid_value out = judge_ending(command, keys, ending, program.argv[0]);
    if (!ovid_is_set(out)) {
        if (ending != OVID_TOO_LOUD)
            ovid_quote_output(keys->ev, "stderr", ovid_text(process->err.data, process->err.size));
    } else if (command->subject.spec->measures) {
        values[OVID_WALL_TIME] = ovid_float(wall_time);
        values[OVID_CPU_TIME] =
            ovid_float(seconds_of(process->usage.ru_utime) + seconds_of(process->usage.ru_stime));
        values[OVID_PEAK_MEMORY] = ovid_int(process->usage.ru_maxrss * 1024);
    }
    return out;
}

static void submit(struct ovid_runner *runner, struct ovid_evaluator *ev, struct ovid_run *run)
{
    struct command *command = (struct command *)runner;

    ovid_run_end(ev, run, execute(command, &(struct ovid_keys){.ev = ev, .run = run}));
    if (command->scratch)
        ovid_remove_tree(command->scratch);
}

const struct ovid_subject_kind ovid_command_kind = {
    .key = "command",
    .further_keys = "stdin files env cwd accept_status output max_output",
    .size = sizeof(struct command),
    .default_timeout = 60,
    .output_locals = 1 << OVID_SCRATCH | 1 << OVID_STDOUT | 1 << OVID_STDERR | 1 << OVID_STATUS,
    .prepare = prepare,
    .start = start,
    .runner = {submit, NULL},
};
