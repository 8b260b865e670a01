/* command.h: what the commands share. */
#ifndef OVID_CLI_COMMAND_H
#define OVID_CLI_COMMAND_H

#include "campaign/campaign.h"

enum { OVID_EXIT_UNABLE = 2 };

/* The command line, read. */
struct ovid_request {
    struct ovid_arena arena;
    struct ovid_campaign campaign; /* without a subject */
    const char *path, *junit;
    bool json, help;
    struct ovid_error err;
};

struct ovid_command {
    const char *name, *operand, *summary;
    const char *options; /* besides those that all take */
    bool needs_operand;

    /* Returns the exit status, or -1 with the request's error. */
    int (*perform)(struct ovid_request *request);
};

extern const struct ovid_command ovid_run_command, ovid_check_command, ovid_sample_command,
    ovid_init_command;

bool ovid_read_options(const struct ovid_command *command, int argc, char **argv,
                       struct ovid_request *request);
void ovid_print_options(const struct ovid_command *command);

/* Loads the request's spec, with its subject if `needs_subject`, and hands it to `use`. */
int ovid_with_spec(struct ovid_request *request, bool needs_subject,
                   int (*use)(struct ovid_request *request, const struct ovid_spec *spec));

void ovid_print_json(struct ovid_value document);

/* Writes the buffer to stdout, and frees it. */
void ovid_print(struct ovid_buffer *text);

#endif
