#include "cfront/build.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/random.h"

enum { LARGEST_SOURCE = 256 << 20, COMPILER_SECONDS = 1800, COMPILER_OUTPUT = 256 << 20 };

struct builder {
    struct ovid_arena *arena;
    const struct ovid_build *build;
    const char **key;
    struct ovid_error *err;
    const char *definer; /* the source that the glue includes, which reaches a static function */
};

static uint64_t hash_words(uint64_t hash, char *const *words)
{
    for (; *words; words++)
        hash = ovid_hash_bytes(hash, *words, strlen(*words));
    return ovid_hash_word(hash, 0);
}

uint64_t ovid_build_hash(const struct ovid_build *build)
{
    char *const names[] = {(char *)build->prototype->name, (char *)build->setup, NULL};

    return hash_words(
        hash_words(hash_words(hash_words(hash_words(0, names), build->libraries), build->sources),
                   build->cflags),
        build->headers);
}

static bool is_c(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && (strcmp(dot, ".c") == 0 || strcmp(dot, ".h") == 0);
}

static bool is_conditional(const char *source)
{
    return strstr(source, "#else") || strstr(source, "#if 0");
}

/* A call through a wrong prototype gives garbage, which would be blamed on the subject. */
static bool inspect_source(struct builder *builder, const char *name)
{
    const struct ovid_prototype *wanted = builder->build->prototype;
    struct ovid_buffer text = {0};
    struct ovid_prototype defined;

    if (!ovid_file_read(ovid_path_join(builder->arena, builder->build->folder, name),
                        LARGEST_SOURCE, &text)) {
        ovid_fail(builder->err, "cannot read %s: %s", name, strerror(errno));
        ovid_buffer_free(&text);
        return ovid_hint(builder->err, "paths start from %s", builder->build->folder);
    }
    ovid_normalise_text(&text);
    const char *head =
        is_c(name) ? ovid_find_definition(builder->arena, ovid_buffer_text(&text), wanted->name)
                   : NULL;
    bool certain = head && !is_conditional(ovid_buffer_text(&text));
    ovid_buffer_free(&text);
    if (head)
        builder->definer = name;
    if (!certain || !ovid_prototype_parse(builder->arena, head, &defined, builder->err) ||
        ovid_prototypes_agree(wanted, &defined))
        return true;
    *builder->key = "function";
    ovid_fail(builder->err, "this is not how %s defines `%s`", name, wanted->name);
    return ovid_hint(builder->err, "there it is %s", head);
}

static bool add_include(struct builder *builder, struct ovid_buffer *glue, const char *name)
{
    size_t size = strlen(name);
    bool system = size > 2 && name[0] == '<' && name[size - 1] == '>';

    if (strpbrk(name, "\"\n\r"))
        return ovid_fail(builder->err,
                         "C cannot include a file with a quote or a line break in its name");
    ovid_buffer_printf(glue, "#include \"%.*s\"\n", (int)size - 2 * system, name + system);
    return true;
}

static bool write_glue(struct builder *builder, const char *path)
{
    const struct ovid_build *build = builder->build;
    const char *export = "__attribute__((visibility(\"default\")))";
    const char *name = build->prototype->name;
    struct ovid_buffer glue = {0};
    bool written = !builder->definer || add_include(builder, &glue, builder->definer);

    if (!builder->definer)
        ovid_buffer_puts(
            &glue,
            "#include <fenv.h>\n#include <locale.h>\n#include <stdio.h>\n#include <stdlib.h>\n");
    for (char *const *header = build->headers; written && *header; header++)
        written = add_include(builder, &glue, *header);
    if (builder->definer)
        ovid_buffer_printf(&glue, "#ifndef %s\n%s __typeof__(%s) *ovid_function_ = %s;\n#endif\n",
                           name, export, name, name);
    ovid_buffer_printf(
        &glue, "%s void ovid_setup_(void);\nvoid ovid_setup_(void) {\n#line 1 \"setup\"\n%s\n;}\n",
        export, build->setup ? build->setup : "");
    written = written && (ovid_file_write(path, glue.data, glue.size, O_TRUNC) ||
                          ovid_fail(builder->err, "cannot write %s: %s", path, strerror(errno)));
    ovid_buffer_free(&glue);
    return written;
}

static char **compiler_words(struct builder *builder, const char *glue, const char *output)
{
    /* -Bsymbolic: the source's own `sin` or `qsort` must win over the C library's. */
    const char *fixed[] = {"-shared",        "-fPIC",   "-O2", "-fno-semantic-interposition",
                           "-Wl,-Bsymbolic", "-iquote", ".",   "-o",
                           output,           glue};
    const char *compiler = getenv("CC"), **words = NULL;
    char *rest = ovid_arena_printf(builder->arena, "%s",
                                   compiler && compiler[strspn(compiler, " ")] ? compiler : "cc");
    size_t count = 0;

    for (char *word; (word = strtok_r(count ? NULL : rest, " ", &rest));)
        OVID_APPEND(builder->arena, words, count, word);
    for (size_t i = 0; i < OVID_COUNT(fixed); i++)
        OVID_APPEND(builder->arena, words, count, fixed[i]);
    for (char *const *source = builder->build->sources; *source; source++)
        if (*source != builder->definer)
            OVID_APPEND(builder->arena, words, count,
                        strchr("-@", **source) ? ovid_path_join(builder->arena, ".", *source)
                                               : *source);
    for (char *const *flag = builder->build->cflags; *flag; flag++)
        OVID_APPEND(builder->arena, words, count, *flag);
    OVID_APPEND(builder->arena, words, count, "-lm");
    OVID_APPEND(builder->arena, words, count, NULL);
    return (char **)words;
}

static bool run_compiler(struct builder *builder, char **words)
{
    const char *folder = builder->build->folder;
    struct ovid_program program = {ovid_find_program(builder->arena, words[0], folder, NULL), words,
                                   NULL, folder};
    struct ovid_process process = {.timeout = COMPILER_SECONDS, .output_limit = COMPILER_OUTPUT};
    enum ovid_ending ending =
        program.path ? ovid_process_run(&program, &process) : OVID_NOT_STARTED;
    bool built = (ending == OVID_ENDED || ending == OVID_LEFT_CHILDREN) && process.status == 0;

    if (ending == OVID_NOT_STARTED) {
        ovid_fail(builder->err, "cannot run the compiler `%s`: %s", words[0], strerror(errno));
        ovid_hint(builder->err, "install a C compiler, or name one in the environment variable CC");
    } else if (!built) {
        const char *said = ovid_buffer_text(&process.err);
        if (strncmp(said, "In file included from", 21) == 0)
            said = strchrnul(said, '\n') + (strchr(said, '\n') != NULL);
        ovid_fail(builder->err, "this does not compile:\n%.*s", (int)OVID_MAX(strlen(said), 1) - 1,
                  said);
    }
    ovid_buffer_free(&process.out);
    ovid_buffer_free(&process.err);
    return built;
}

static const char *compile(struct builder *builder)
{
    const struct ovid_build *build = builder->build;
    const char *path = ovid_arena_printf(builder->arena, "%s/%016" PRIx64 ".so", build->temporary,
                                         ovid_build_hash(build));
    const char *glue = ovid_arena_printf(builder->arena, "%s/%d.c", build->temporary, getpid());
    const char *draft = ovid_arena_printf(builder->arena, "%s/%d.so", build->temporary, getpid());

    *builder->key = *build->sources ? "source" : "setup";
    if (access(path, R_OK) == 0)
        return path;
    for (char *const *source = build->sources; *source; source++)
        if (!inspect_source(builder, *source))
            return NULL;

    if (!write_glue(builder, glue) || !run_compiler(builder, compiler_words(builder, glue, draft)))
        return NULL;
    return rename(draft, path) == 0 ||
                   ovid_fail(builder->err, "the compiler made no library: %s", strerror(errno))
               ? path
               : NULL;
}

/* dlsym also searches what a library depends on, and would quietly test the C library's function.
 */
static void *own_symbol(void *handle, const char *name)
{
    void *symbol = dlsym(handle, name), *owner = NULL, *map = NULL;
    Dl_info info;

    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    return symbol && dladdr1(symbol, &info, &owner, RTLD_DL_LINKMAP) && owner == map ? symbol
                                                                                     : NULL;
}

static bool load_library(struct builder *builder, const char *name, bool shared, void **function)
{
    const char *beside = ovid_path_join(builder->arena, builder->build->folder, name),
               *wanted = builder->build->prototype->name;
    bool by_path = strchr(name, '/') || access(beside, F_OK) == 0;
    void *handle = dlopen(by_path ? beside : name, RTLD_NOW | (shared ? RTLD_GLOBAL : RTLD_LOCAL));

    *builder->key = "library";
    if (!handle) {
        ovid_fail(builder->err, "cannot load the library: %s", dlerror());
        return ovid_hint(
            builder->err,
            "give a path, or a full name such as \"libm.so.6\"; `ldconfig -p` lists those");
    }
    if (!*function)
        *function = by_path ? own_symbol(handle, wanted) : dlsym(handle, wanted);
    return true;
}

static bool load_build(struct builder *builder, void **function, void **setup)
{
    const char *path = compile(builder);
    void *handle = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;

    if (path && !handle) {
        const char *cause = dlerror(), *symbol = strstr(cause, "undefined symbol");
        ovid_fail(builder->err, "this does not link: %s", symbol ? symbol : cause);
        ovid_hint(
            builder->err,
            "add the file that defines it to `source`, or its library to `library` or `cflags`");
    }
    if (!handle)
        return false;
    void **pointer = own_symbol(handle, "ovid_function_"),
         *own = pointer ? *pointer : own_symbol(handle, builder->build->prototype->name);
    *function = own ? own : *function;
    *setup = builder->build->setup ? own_symbol(handle, "ovid_setup_") : NULL;
    return true;
}

bool ovid_build_load(struct ovid_arena *arena, const struct ovid_build *build,
                     struct ovid_loaded *loaded, const char **key, struct ovid_error *err)
{
    struct builder builder = {arena, build, key, err, NULL};
    bool compiles = *build->sources || build->setup;
    void *function = NULL, *setup = NULL;

    for (char *const *library = build->libraries; *library; library++)
        if (!load_library(&builder, *library, compiles || library[1], &function))
            return false;
    if (compiles && !load_build(&builder, &function, &setup))
        return false;
    memcpy(&loaded->function, &function, sizeof function);
    memcpy(&loaded->setup, &setup, sizeof setup);
    if (function)
        return true;
    *key = "function";
    ovid_fail(err, "there is no function `%s` in %s", build->prototype->name,
              *build->sources     ? *build->sources
              : *build->libraries ? *build->libraries
                                  : "an empty list of files");
    return ovid_hint(
        err, "check its spelling; a C++ function must be extern \"C\", and a Fortran one bind(c)");
}
