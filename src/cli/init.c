/* `ovid init`. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/files.h"
#include "cli/command.h"

static const char starter[] =
    "# The subject is the program under test. For a C function, write instead:\n"
    "#     function = \"double f(double x)\"\n"
    "#     source = \"f.c\"\n"
    "subject {\n"
    "    command = [\"sort\", \"-n\"]\n"
    "    stdin = lines(xs)\n"
    "    output = numbers(stdout)\n"
    "}\n"
    "\n"
    "# How the inputs of a source run are drawn.\n"
    "input xs = lists(integers(-1000, 1000), 0, 20)\n"
    "\n"
    "# A relation changes the inputs (xs') and says what the output (out') must then be.\n"
    "relation order_does_not_matter {\n"
    "    xs' = shuffle(xs)\n"
    "    expect out' == out\n"
    "}\n"
    "\n"
    "relation adding_shifts_the_output {\n"
    "    let k = integers(1, 100)\n"
    "    xs' = [x + k for x in xs]\n"
    "    expect out' == [x + k for x in out]\n"
    "}\n";

static int perform(struct ovid_request *request)
{
    const char *path = request->path ? request->path : "ovid.mr";

    if (!ovid_file_write(path, starter, sizeof starter - 1, O_EXCL)) {
        bool exists = errno == EEXIST;
        ovid_fail(&request->err, "cannot write %s: %s", path, strerror(errno));
        if (exists)
            ovid_hint(&request->err, "give another name, as in `ovid init other.mr`");
        return -1;
    }
    if (request->json) {
        struct ovid_dict *document = ovid_dict_new(&request->arena);
        ovid_dict_set(&request->arena, document, "spec", ovid_string(path));
        ovid_print_json(ovid_dict_value(document));
    } else {
        printf("Wrote %s. Try it with: ovid run %s\n", path, path);
    }
    return 0;
}

const struct ovid_command ovid_init_command = {
    "init", "[FILE]", "Write a spec to start from (ovid.mr)", "", false, perform};
