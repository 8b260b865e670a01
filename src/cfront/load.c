/* Finds the function among the libraries and what was compiled. */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "cfront/compiler.h"

const char *ovid_build_library_path(const struct ovid_build *build, const char *name)
{
    const char *beside = ovid_path_join(build->arena, build->folder, name);

    return strchr(name, '/') || access(beside, F_OK) == 0 ? beside : NULL;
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

/* A library's calls to its own functions must stay in it, though Ovid or the other implementation
 * has some of the same name. That cannot be had where a sanitizer or the like replaces malloc. */
static int own_symbols_first(void)
{
    if (getenv("LD_PRELOAD") || dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace"))
        return 0;
    /* It will read the C library's own `environ`, which is empty if the program holds a copy. */
    *(char ***)dlsym(dlopen(LIBC_SO, RTLD_NOW), "environ") = environ;
    return RTLD_DEEPBIND;
}

static bool load_library(struct ovid_build *build, char *const *name, void **function,
                         struct ovid_error *err)
{
    const char *path = ovid_build_library_path(build, *name), *wanted = build->prototype.name;
    /* A later library may need it, and what was compiled is linked only to those with a path. */
    int flags = RTLD_NOW | (name[1] || (build->compiled && !path) ? RTLD_GLOBAL : RTLD_LOCAL);
    void *handle = path ? dlopen(path, flags | own_symbols_first()) : dlopen(*name, flags);

    build->blamed = "library";
    if (!handle) {
        ovid_fail(err, "cannot load the library: %s", dlerror());
        return ovid_hint(err, ovid_has_ending(*name, ".a .o .c")
                                  ? "`library` takes a shared library; name this file in `source`"
                                  : "give a path, or a full name such as \"libm.so.6\"; "
                                    "`ldconfig -p` lists those");
    }
    if (!*function)
        *function = path ? own_symbol(handle, wanted) : dlsym(handle, wanted);
    return true;
}

/* AddressSanitizer ends a process that loads it late. */
static bool has_needed_sanitizer(struct ovid_build *build, struct ovid_error *err)
{
    for (char *const *flag = build->cflags; *flag; flag++) {
        if (strstr(*flag, "-fsanitize=") == *flag && strstr(*flag, "address") &&
            !dlsym(RTLD_DEFAULT, "__asan_init")) {
            build->blamed = "cflags";
            ovid_fail(err, "AddressSanitizer must be loaded before Ovid starts");
            return ovid_hint(err, "run LD_PRELOAD=$(gcc -print-file-name=libasan.so) ovid ...");
        }
    }
    return true;
}

static bool load_compiled(struct ovid_build *build, void **function, void **setup,
                          struct ovid_error *err)
{
    const char *name = build->prototype.name;
    void *handle = dlopen(build->compiled, RTLD_NOW | RTLD_LOCAL);

    if (!handle) {
        const char *cause = dlerror(), *symbol = strstr(cause, "undefined symbol");
        build->blamed = *build->sources ? "source" : build->setup ? "setup" : "headers";
        ovid_fail(err, "this does not link: %s", symbol ? symbol : cause);
        return ovid_hint(
            err,
            "add the file that defines it to `source`, or its library to `library` or `cflags`");
    }
    void **pointer = own_symbol(handle, "ovid_function_");
    void *own = pointer ? *pointer : own_symbol(handle, name);
    *function = own ? own : *function;
    *setup = build->setup ? own_symbol(handle, "ovid_setup_") : NULL;
    return true;
}

static bool is_variable(void *symbol)
{
    const ElfW(Sym) *entry = NULL;
    Dl_info info;

    return dladdr1(symbol, &info, (void **)&entry, RTLD_DL_SYMENT) && entry &&
           ELF64_ST_TYPE(entry->st_info) == STT_OBJECT;
}

bool ovid_build_load(struct ovid_build *build, struct ovid_loaded *loaded, struct ovid_error *err)
{
    void *function = NULL, *setup = NULL;

    for (char *const *library = build->libraries; *library; library++)
        if (!load_library(build, library, &function, err))
            return false;
    if (build->compiled &&
        !(has_needed_sanitizer(build, err) && load_compiled(build, &function, &setup, err)))
        return false;
    function = is_variable(function) ? NULL : function;
    memcpy(&loaded->function, &function, sizeof function);
    memcpy(&loaded->setup, &setup, sizeof setup);
    if (function)
        return true;
    build->blamed = "function";
    ovid_fail(err, "there is no function `%s` in %s", build->prototype.name,
              *build->sources     ? *build->sources
              : *build->libraries ? *build->libraries
                                  : "an empty list of files");
    return ovid_hint(
        err, "check its spelling; a C++ function must be extern \"C\", and a Fortran one bind(c)");
}
