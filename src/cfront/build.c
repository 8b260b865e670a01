/* The glue is C text that includes the headers and the source that defines the function. So it
 * sees their types, reaches a static function, and holds `setup`. */
#include "cfront/build.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "cfront/compiler.h"
#include "cfront/scope.h"

enum { LARGEST_SOURCE = 256 << 20 };

#define MARK "ovid_prototype_follows_"
#define EXPORT "__attribute__((visibility(\"default\")))"

struct glue {
    struct ovid_build *build;
    struct ovid_error *err;
    struct ovid_buffer text;
    const char *included; /* one of the sources, or NULL */
    bool defines;         /* that source is seen to define the function */
};

typedef bool maker(struct glue *glue, const char *output);

static uint64_t hash_words(uint64_t hash, char *const *words)
{
    for (; *words; words++)
        hash = ovid_hash_bytes(hash, *words, strlen(*words));
    return ovid_hash_word(hash, 0);
}

/* Equal for builds that give the same function. */
static uint64_t hash_build(const struct ovid_build *build)
{
    char *const texts[] = {(char *)build->function, (char *)build->setup, NULL};
    char *const *lists[] = {texts, build->libraries, build->sources, build->cflags, build->headers};
    uint64_t hash = 0;

    for (size_t i = 0; i < OVID_COUNT(lists); i++)
        hash = hash_words(hash, lists[i]);
    return hash;
}

static bool choose_source(struct glue *glue, const char *name, struct ovid_buffer *chosen)
{
    struct ovid_build *build = glue->build;

    for (char *const *source = build->sources; *source; source++) {
        const char *path = ovid_path_join(build->arena, build->folder, *source);
        bool wanted = !glue->defines && ovid_has_ending(*source, ".c .h");
        struct ovid_buffer text = {0};
        if (wanted ? !ovid_file_read(path, LARGEST_SOURCE, &text) : access(path, R_OK) != 0) {
            ovid_fail(glue->err, "cannot read %s: %s", *source, strerror(errno));
            ovid_buffer_free(&text);
            return ovid_hint(glue->err, "paths start from %s", build->folder);
        }
        ovid_normalise_text(&text);
        glue->defines |= wanted && name &&
                         ovid_find_function(build->arena, ovid_buffer_text(&text), name, false);
        /* A macro, or a file that it includes, may define the function in the first. */
        if (wanted && (glue->defines || !glue->included)) {
            glue->included = *source;
            chosen->size = 0;
            ovid_buffer_add(chosen, text.data, text.size);
        }
        ovid_buffer_free(&text);
    }
    return true;
}

/* Not a file that `source` includes itself, as it may have no guard. */
static bool add_include(struct glue *glue, const char *name, const char *source)
{
    size_t size = strlen(name);
    bool system = size > 2 && name[0] == '<' && name[size - 1] == '>';
    const char *line = ovid_arena_printf(glue->build->arena, "#include %s%s%s", system ? "" : "\"",
                                         name, system ? "" : "\"");

    if (strpbrk(name, "\"\n\r"))
        return ovid_fail(glue->err,
                         "C cannot include a file with a quote or a line break in its name");
    if (system || !strstr(source, line))
        ovid_buffer_printf(&glue->text, "%s\n", line);
    return true;
}

static bool add_includes(struct glue *glue, const char *name)
{
    struct ovid_buffer source = {0};
    bool added = choose_source(glue, name, &source);

    ovid_buffer_puts(&glue->text, "#line 1 \"<ovid>\"\n");
    added = added && (!glue->included || add_include(glue, glue->included, ""));
    for (char *const *header = glue->build->headers; added && *header; header++)
        added = add_include(glue, *header, ovid_buffer_text(&source));
    ovid_buffer_free(&source);
    return added;
}

static bool make_scope(struct glue *glue, const char *output)
{
    struct ovid_build *build = glue->build;
    const char *name = ovid_prototype_name(build->arena, build->function);
    struct ovid_prototype plain;

    if (!add_includes(glue, name))
        return false;
    /* A header may hide the function behind a macro, as <ctype.h> does. */
    if (ovid_prototype_parse(build->arena, build->function, NULL, &plain, glue->err)) {
        ovid_buffer_printf(&glue->text, "#undef %s\n", plain.name);
        for (uint32_t i = 0; i < plain.count; i++)
            if (plain.parameters[i].name)
                ovid_buffer_printf(&glue->text, "#undef %s\n", plain.parameters[i].name);
    }
    *glue->err = (struct ovid_error){0};
    ovid_buffer_printf(&glue->text, MARK "\n#line 1 \"function\"\n%s\n", build->function);
    return ovid_preprocess(build, ovid_buffer_text(&glue->text), output, glue->err);
}

/* Attributes and flags such as -fshort-enums change a type in ways that the parser does not see. */
static void assert_size(struct glue *glue, const struct ovid_c_type *type)
{
    if (type->spelling && type->base != OVID_C_VOID)
        ovid_buffer_printf(&glue->text,
                           "__extension__ _Static_assert(sizeof(%s) == %d, \"%s has an unusual "
                           "size: write the plain type that it stands for\");\n",
                           type->spelling, type->size, type->spelling);
}

static bool make_library(struct glue *glue, const char *output)
{
    struct ovid_build *build = glue->build;
    const struct ovid_prototype *prototype = &build->prototype;
    const char *name = prototype->name;

    if (!add_includes(glue, name))
        return false;
    for (uint32_t i = 0; (glue->included || *build->headers) && i <= prototype->count; i++)
        assert_size(glue, i ? &prototype->parameters[i - 1].type : &prototype->result);
    if (!glue->included)
        ovid_buffer_puts(&glue->text, "#include <fenv.h>\n#include <locale.h>\n#include <stdio.h>\n"
                                      "#include <stdlib.h>\n");
    /* `extern` makes an `inline` definition a real one. */
    if (build->defined)
        ovid_buffer_printf(&glue->text,
                           "#undef %s\nextern __typeof__(%s) %s;\n" EXPORT
                           " __typeof__(%s) *ovid_function_ = %s;\n",
                           name, name, name, name, name);
    ovid_buffer_printf(&glue->text,
                       EXPORT " void ovid_setup_(void);\nvoid ovid_setup_(void) {\n"
                              "#line 1 \"setup\"\n%s\n;}\n",
                       build->setup ? build->setup : "");
    return ovid_compile_library(build, ovid_buffer_text(&glue->text), glue->included, output,
                                glue->err);
}

/* The path of a file that is made unless it is there. It appears whole or not at all. */
static const char *make_once(struct ovid_build *build, const char *ending, maker *make,
                             struct ovid_error *err)
{
    struct ovid_arena *arena = build->arena;
    const char *stem =
        ovid_arena_printf(arena, "%s/%016" PRIx64, build->temporary, hash_build(build));
    const char *path = ovid_arena_printf(arena, "%s%s", stem, ending);
    const char *draft = ovid_arena_printf(arena, "%s.draft", stem);
    struct glue glue = {.build = build, .err = err};

    build->blamed = *build->sources ? "source" : build->setup ? "setup" : "headers";
    int lock = open(ovid_arena_printf(arena, "%s.lock", stem), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    bool made = (lock >= 0 && flock(lock, LOCK_EX) == 0) ||
                ovid_fail(err, "cannot work in %s: %s", build->temporary, strerror(errno));
    if (made && access(path, R_OK) != 0)
        made = make(&glue, draft) &&
               (rename(draft, path) == 0 ||
                ovid_fail(err, "the compiler made no output: %s", strerror(errno)));
    if (lock >= 0)
        close(lock);
    ovid_buffer_free(&glue.text);
    return made ? path : NULL;
}

/* A call through a wrong prototype gives garbage, which would be blamed on the subject. */
static bool agrees_with_scope(struct ovid_build *build, const char *scope, struct ovid_error *err)
{
    const char *name = build->prototype.name;
    const char *head = ovid_find_function(build->arena, scope, name, true);

    /* Headers may hold an inline copy of a function, but it is the library that is under test. */
    build->defined = ovid_find_function(build->arena, scope, name, false) &&
                     (*build->sources || !*build->libraries);
    if (!head || (!build->defined && strstr(head, ovid_arena_printf(build->arena, "%s()", name))) ||
        ovid_prototype_fits(build->arena, &build->prototype, head, scope))
        return true;
    ovid_fail(err, "this is not how the %s `%s`",
              *build->sources ? "source declares" : "headers declare", name);
    return ovid_hint(err, "there it is %s", head);
}

bool ovid_build_read(struct ovid_build *build, struct ovid_error *err)
{
    struct ovid_buffer scope = {0};

    build->blamed = "function";
    if (!*build->sources && !*build->headers)
        return ovid_prototype_parse(build->arena, build->function, NULL, &build->prototype, err);
    const char *path = make_once(build, ".i", make_scope, err);
    if (!path)
        return false;
    build->blamed = "function";
    char *mark = ovid_file_read(path, LARGEST_SOURCE, &scope)
                     ? strstr(ovid_buffer_text(&scope), MARK)
                     : NULL;
    if (mark)
        *mark = 0;
    bool sound = mark ? ovid_prototype_parse(build->arena, mark + strlen(MARK), scope.data,
                                             &build->prototype, err) &&
                            agrees_with_scope(build, scope.data, err)
                      : ovid_fail(err, "the compiler's preprocessor gave no usable output");
    ovid_buffer_free(&scope);
    return sound;
}

bool ovid_build_compile(struct ovid_build *build, struct ovid_error *err)
{
    if (!*build->sources && !*build->headers && !build->setup)
        return true;
    build->compiled = make_once(build, ".so", make_library, err);
    if (!build->compiled && build->setup && strstr(err->message, "\nsetup:"))
        build->blamed = "setup";
    return build->compiled;
}
