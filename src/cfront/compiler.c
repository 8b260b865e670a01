#include "cfront/compiler.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/suggest.h"

enum { COMPILER_SECONDS = 1800, COMPILER_OUTPUT = 256 << 20, QUOTED_SIZE = 3500 };

struct line {
    const struct ovid_build *build;
    const char **words;
    size_t count;
};

static void add(struct line *line, const char *word)
{
    OVID_APPEND(line->build->arena, line->words, line->count, word);
}

static void add_split(struct line *line, const char *words)
{
    char *rest = ovid_arena_printf(line->build->arena, "%s", words);

    for (const char *word; (word = strsep(&rest, " "));)
        if (*word)
            add(line, word);
}

/* The glue comes on standard input, so that what it includes is looked for from the spec's folder.
 */
static struct line start_line(const struct ovid_build *build, const char *output)
{
    const char *compiler = getenv("CC");
    struct line line = {.build = build};

    add_split(&line, compiler && compiler[strspn(compiler, " ")] ? compiler : "cc");
    add_split(&line, "-fPIC -O2 -o");
    add(&line, output);
    add_split(&line, "-x c - -x none");
    return line;
}

/* Its own temporary files go where they are removed even if it is killed. A preloaded sanitizer is
 * meant for the subject, and would fail the compiler for its leaks. */
static char **environment(const struct ovid_build *build)
{
    struct line variables = {.build = build};

    for (char **entry = environ; *entry; entry++)
        if (ovid_word_index("TMPDIR LD_PRELOAD", *entry, strcspn(*entry, "=")) < 0)
            add(&variables, *entry);
    add(&variables, ovid_arena_printf(build->arena, "TMPDIR=%s", build->temporary));
    add(&variables, NULL);
    return (char **)variables.words;
}

/* Whole lines, so that no secret is cut in half, less those that only say that the glue includes
 * the user's file. */
static void quote_compiler(const struct ovid_build *build, char *said, struct ovid_error *err)
{
    struct ovid_buffer shown = {0};

    for (const char *line; (line = strsep(&said, "\n")) && shown.size + strlen(line) < QUOTED_SIZE;)
        if (*line && !(strstr(line, "from ") && strstr(line, "<ovid>")))
            ovid_buffer_printf(&shown, "\n%s", line);
    const char *text = ovid_buffer_text(&shown);
    ovid_fail(err, "this does not %s:%s",
              strstr(text, "ld returned") || strstr(text, "linker command") ? "link" : "compile",
              text);
    if (strstr(text, "No such file") || strstr(text, "not found"))
        ovid_hint(err, "paths start from %s", build->folder);
    ovid_buffer_free(&shown);
}

static bool run(struct line *line, const char *glue, struct ovid_error *err)
{
    const struct ovid_build *build = line->build;
    const char *name = line->words[0];

    add(line, NULL);
    struct ovid_program program = {
        .argv = (char **)line->words, .env = environment(build), .folder = build->folder};
    struct ovid_process process = {.input = glue,
                                   .input_size = strlen(glue),
                                   .timeout = COMPILER_SECONDS,
                                   .output_limit = COMPILER_OUTPUT};
    program.path = ovid_find_program(build->arena, name, build->folder, NULL);
    enum ovid_ending ending =
        program.path ? ovid_process_run(&program, &process) : OVID_NOT_STARTED;
    bool built = (ending == OVID_ENDED || ending == OVID_LEFT_CHILDREN) && process.status == 0;

    if (ending == OVID_NOT_STARTED) {
        ovid_fail(err, "cannot run the compiler `%s`: %s", name, strerror(errno));
        ovid_hint(err, "install a C compiler, or name one in the environment variable CC");
    } else if (!built) {
        quote_compiler(build, ovid_buffer_text(&process.err), err);
    }
    ovid_buffer_free(&process.out);
    ovid_buffer_free(&process.err);
    return built;
}

bool ovid_preprocess(const struct ovid_build *build, const char *glue, const char *output,
                     struct ovid_error *err)
{
    struct line line = start_line(build, output);

    for (char *const *flag = build->cflags; *flag; flag++)
        add(&line, *flag);
    add_split(&line, "-E -P -w");
    return run(&line, glue, err);
}

bool ovid_has_ending(const char *name, const char *endings)
{
    const char *dot = strrchr(name, '.');

    return dot && ovid_is_one_of(dot, endings);
}

/* What the linker finds there, the loader must find too. */
static void add_run_path(struct line *line, const char *folder)
{
    add_split(line, "-Xlinker -rpath -Xlinker");
    add(line, ovid_path_join(line->build->arena, line->build->folder, folder));
}

static void add_libraries(struct line *line)
{
    const struct ovid_build *build = line->build;

    for (char *const *flag = build->cflags; *flag; flag++)
        if (strncmp(*flag, "-L", 2) == 0 && ((*flag)[2] || flag[1]))
            add_run_path(line, (*flag)[2] ? *flag + 2 : flag[1]);
    for (char *const *library = build->libraries; *library; library++) {
        const char *path = ovid_build_library_path(build, *library);
        if (path && access(path, F_OK) == 0)
            add(line, path);
    }
    for (char *const *source = build->sources; *source; source++) {
        if (ovid_has_ending(*source, ".cc .cpp .cxx .C"))
            add(line, "-lstdc++");
        if (ovid_has_ending(*source, ".f .f90 .f95 .f03 .f08 .F .F90"))
            add(line, "-lgfortran");
    }
    add(line, "-lm");
}

bool ovid_compile_library(const struct ovid_build *build, const char *glue, const char *included,
                          const char *output, struct ovid_error *err)
{
    struct line line = start_line(build, output);

    /* -Bsymbolic: the source's own `sin` or `qsort` must win over the C library's. -u: an archive
     * gives only what is asked of it. */
    add_split(&line, "-shared -fno-semantic-interposition -Wl,-Bsymbolic -u");
    add(&line, build->prototype.name);
    for (char *const *source = build->sources; *source; source++)
        if (*source != included && !ovid_has_ending(*source, ".h"))
            add(&line, strchr("-@", **source) ? ovid_arena_printf(build->arena, "./%s", *source)
                                              : *source);
    for (char *const *flag = build->cflags; *flag; flag++)
        add(&line, *flag);
    add_libraries(&line);
    return run(&line, glue, err);
}
