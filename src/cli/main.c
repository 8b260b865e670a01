/* Picks the command, and reports why it could not do its job. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli/command.h"
#include "report/text.h"

static const struct ovid_command *const commands[] = {&ovid_run_command, &ovid_check_command,
                                                      &ovid_sample_command, &ovid_init_command};

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    if (interrupted && signal_number == SIGINT)
        _exit(128 + SIGINT);
    interrupted = 1;
}

static void catch_interrupts(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before;

    for (size_t i = 0; i < OVID_COUNT(signals); i++)
        /* nohup ignores a hang-up on purpose. */
        if (signals[i] != SIGHUP ||
            (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler != SIG_IGN))
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
}

static void print_usage(FILE *stream)
{
    fputs("Ovid tests a program by how its output must change when its input does.\n\n"
          "Usage: ovid COMMAND [OPTION]...\n\n",
          stream);
    for (size_t i = 0; i < OVID_COUNT(commands); i++)
        fprintf(stream, "  %-6s %-7s %s\n", commands[i]->name, commands[i]->operand,
                commands[i]->summary);
    fputs("\n`ovid COMMAND --help` lists a command's options; `ovid --version` gives the version.\n"
          "Exit status: 0 all passed, 1 something failed, 2 Ovid could not do its job,\n"
          "3 nothing failed but something is inconclusive.\n",
          stream);
}

static const struct ovid_command *find_command(const char *name, struct ovid_error *err)
{
    struct ovid_suggestion suggestion = {.typed = name};

    for (size_t i = 0; i < OVID_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        ovid_suggest_words(&suggestion, commands[i]->name);
    }
    ovid_fail(err, "there is no command `%s`", name);
    if (access(name, F_OK) == 0)
        ovid_hint(err, "to check its relations: ovid run %s", name);
    else
        ovid_hint(err, "`ovid --help` lists the commands");
    ovid_hint_suggestion(err, &suggestion);
    return NULL;
}

static void print_error(struct ovid_request *request)
{
    const struct ovid_error *err = &request->err;
    struct ovid_arena *arena = &request->arena;
    struct ovid_buffer text = {0}, safe = {0};

    ovid_error_write(err, err->line ? "" : "ovid: ", &text);
    ovid_write_safely(&safe, ovid_buffer_text(&text), "");
    fputs(ovid_buffer_text(&safe), stderr);
    ovid_buffer_free(&text);
    ovid_buffer_free(&safe);
    if (!request->json)
        return;
    struct ovid_dict *error = ovid_dict_new(arena), *document = ovid_dict_new(arena);
    ovid_dict_set(arena, error, "message", ovid_string(err->message));
    ovid_dict_set(arena, error, "hint", err->hint[0] ? ovid_string(err->hint) : ovid_none());
    ovid_dict_set(arena, error, "file", err->line ? ovid_string(err->file) : ovid_none());
    ovid_dict_set(arena, error, "line", err->line ? ovid_int(err->line) : ovid_none());
    ovid_dict_set(arena, error, "column", err->line ? ovid_int(err->column) : ovid_none());
    ovid_dict_set(arena, document, "error", ovid_dict_value(error));
    ovid_print_json(ovid_dict_value(document));
}

static int dispatch(int argc, char **argv, struct ovid_request *request)
{
    bool help = ovid_is_one_of(argv[1], "help --help -h");

    if (ovid_is_one_of(argv[1], "--version -V")) {
        puts("ovid " OVID_VERSION);
        return 0;
    }
    if (help && argc == 2) {
        print_usage(stdout);
        return 0;
    }
    const struct ovid_command *command = find_command(argv[1 + help], &request->err);
    if (!command || (!help && !ovid_read_options(command, argc - 1, argv + 1, request)))
        return -1;
    if (!help && !request->help)
        return command->perform(request);
    printf("Usage: ovid %s %s [OPTION]...\n%s.\n\n", command->name, command->operand,
           command->summary);
    ovid_print_options(command);
    return 0;
}

int main(int argc, char **argv)
{
    struct ovid_request request = {
        .campaign = {.program = argv[0],
                     .settings = {.seed = ovid_random_seed(),
                                  .jobs = ovid_default_jobs(),
                                  .shrink_time = OVID_DEFAULT_SHRINK_SECONDS,
                                  .interrupt = &interrupted}}};

    if (argc < 2) {
        print_usage(stderr);
        return OVID_EXIT_UNABLE;
    }
    catch_interrupts();
    int status = dispatch(argc, argv, &request);
    if (status < 0)
        print_error(&request);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "ovid: cannot write to stdout: %s\n", strerror(errno));
        status = -1;
    }
    ovid_arena_free(&request.arena);
    return status < 0 ? OVID_EXIT_UNABLE : status;
}
