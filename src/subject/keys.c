#include "subject/keys.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/utf8.h"
#include "lang/access.h"
#include "value/write.h"

enum { QUOTED_SIZE = 1500 };

struct ovid_value ovid_key_value(struct ovid_keys *keys, const struct ovid_definition *key)
{
    if (ovid_key_is_constant(key))
        return key ? key->node->value : ovid_none();
    struct ovid_value value =
        ovid_evaluate_definition(keys->ev, key, keys->run, keys->locals, OVID_KEY_LOCALS);
    return !ovid_is_set(value) && keys->ev->fault.kind == OVID_OVERFLOW
               ? ovid_discard(keys->ev, OVID_BY_OVERFLOW)
               : value;
}

bool ovid_key_mismatch(struct ovid_keys *keys, const struct ovid_definition *key,
                       const char *wanted, struct ovid_value found)
{
    if (key && ovid_is_set(found))
        ovid_placed(keys->ev, key->node,
                    ovid_error(keys->ev, "`%s` takes %s, not %s", key->name, wanted,
                               ovid_show(keys->ev, found)));
    return false;
}

char *ovid_key_word(struct ovid_keys *keys, const struct ovid_definition *key,
                    struct ovid_value value)
{
    struct ovid_evaluator *ev = keys->ev;
    size_t start = ev->scratch.size;

    if (ovid_is_number(value)) {
        ovid_write(&ev->scratch, value, OVID_STR);
        value = ovid_take_text(ev, start);
    }
    if (ovid_is_string(value) && !(value.size && memchr(value.text, 0, value.size)))
        return ovid_arena_copy(&ev->arena, value.text, value.size);
    ovid_key_mismatch(keys, key, ovid_is_string(value) ? "text without NUL" : "text and numbers",
                      value);
    if (value.type == OVID_LIST)
        ovid_advise(ev, "spread a list with `*`, or join it into text");
    return NULL;
}

char **ovid_key_words(struct ovid_keys *keys, const struct ovid_definition *key, bool single)
{
    struct ovid_value value = key ? ovid_key_value(keys, key) : ovid_list(NULL, 0);
    struct ovid_value list = single && value.type == OVID_TEXT ? ovid_list(&value, 1) : value;

    if (list.type != OVID_LIST) {
        ovid_key_mismatch(keys, key, single ? "text or a list" : "a list", value);
        if (value.type == OVID_TEXT)
            ovid_advise(keys->ev,
                        "no shell splits it: give each word by itself, as in [\"sort\", \"-n\"]");
        return NULL;
    }
    char **words = OVID_NEW(&keys->ev->arena, char *, list.size + 1);
    for (uint32_t i = 0; i < list.size; i++) {
        words[i] = ovid_key_word(keys, key, list.items[i]);
        if (!words[i])
            return NULL;
    }
    return words;
}

struct ovid_value ovid_key_content(struct ovid_keys *keys, const struct ovid_definition *key,
                                   struct ovid_value value)
{
    if (ovid_is_string(value) || value.type == OVID_NONE)
        return value.type == OVID_NONE ? ovid_string("") : value;
    ovid_key_mismatch(keys, key, "text or bytes", value);
    return ovid_is_set(value)
               ? ovid_advise(keys->ev,
                             value.type == OVID_ARRAY
                                 ? "write it out with `png`, `jpeg`, `to_json` or `to_csv`"
                                 : "write it out with `lines`, `to_json`, `to_csv` or an f-string")
               : value;
}

struct ovid_value ovid_key_dict(struct ovid_keys *keys, const struct ovid_definition *key)
{
    struct ovid_value value = ovid_key_value(keys, key);

    return value.type == OVID_DICT || value.type == OVID_NONE ||
                   ovid_key_mismatch(keys, key, "a dict", value)
               ? value
               : ovid_unset();
}

char **ovid_key_environment(struct ovid_keys *keys, const struct ovid_definition *key)
{
    struct ovid_arena *arena = &keys->ev->arena;
    struct ovid_value changes = ovid_key_dict(keys, key);
    char **env = NULL;
    size_t count = 0;

    if (changes.type != OVID_DICT)
        return ovid_is_set(changes) ? environ : NULL;
    for (char **entry = environ; *entry; entry++)
        if (!ovid_dict_find(changes.dict, ovid_text(*entry, strcspn(*entry, "="))))
            OVID_APPEND(arena, env, count, *entry);
    for (uint32_t i = 0; i < changes.size; i++) {
        if (changes.dict->values[i].type == OVID_NONE)
            continue;
        const char *name = ovid_key_word(keys, key, changes.dict->keys[i]);
        const char *value = name ? ovid_key_word(keys, key, changes.dict->values[i]) : NULL;
        if (!value || (strchr(name, '=') &&
                       !ovid_key_mismatch(keys, key, "names without `=`", changes.dict->keys[i])))
            return NULL;
        OVID_APPEND(arena, env, count, ovid_arena_printf(arena, "%s=%s", name, value));
    }
    OVID_APPEND(arena, env, count, NULL);
    return env;
}

const char *ovid_key_folder(struct ovid_keys *keys, const struct ovid_definition *key)
{
    if (!key)
        return keys->ev->spec->subject.source->folder;
    const char *name = ovid_key_word(keys, key, ovid_key_value(keys, key));
    const char *folder =
        name ? ovid_path_join(&keys->ev->arena, key->place.source->folder, name) : NULL;
    if (!folder || access(ovid_path_join(&keys->ev->arena, folder, "."), X_OK) == 0)
        return folder;
    ovid_placed(
        keys->ev, key->node,
        ovid_raise(keys->ev, OVID_BROKEN, "cannot work in %s: %s", folder, strerror(errno)));
    return NULL;
}

struct ovid_value ovid_key_accepts(struct ovid_keys *keys, const struct ovid_definition *key,
                                   int status, bool otherwise)
{
    struct ovid_value accepted = ovid_key_value(keys, key);

    if (!key || ovid_is_integer(accepted))
        return ovid_bool(key ? accepted.i == status : otherwise);
    if (accepted.type == OVID_LIST)
        return ovid_contains(keys->ev, accepted, ovid_int(status));
    ovid_key_mismatch(keys, key, "a list of ints", accepted);
    return ovid_unset();
}

struct ovid_value ovid_key_output(struct ovid_keys *keys, const struct ovid_definition *key,
                                  struct ovid_value otherwise)
{
    struct ovid_value out =
        key ? ovid_evaluate_definition(keys->ev, key, keys->run, keys->locals, OVID_KEY_LOCALS)
            : otherwise;

    if (!ovid_is_set(out))
        keys->ev->fault.kind = OVID_REJECTED;
    return out;
}

double ovid_subject_timeout(const struct ovid_subject *subject, struct ovid_keys *keys)
{
    struct ovid_value seconds = subject->timeout ? ovid_key_value(keys, subject->timeout)
                                                 : ovid_float(subject->kind->default_timeout);

    if (!ovid_is_duration(seconds))
        return ovid_key_mismatch(keys, subject->timeout, "a number of seconds above 0", seconds);
    return OVID_MIN(ovid_as_double(seconds), subject->timeout_cap);
}

const char *ovid_key_program(struct ovid_keys *keys, const struct ovid_definition *key,
                             const char *name, const char *folder, char *const *env)
{
    struct ovid_evaluator *ev = keys->ev;
    const char *home = ev->spec->subject.source->folder, *search_path = NULL;

    for (; *env; env++)
        if (strncmp(*env, "PATH=", 5) == 0)
            search_path = *env + 5;
    const char *path = ovid_find_program(&ev->arena, name, folder, search_path);
    if (path ||
        (errno == ENOENT && (path = ovid_find_program(&ev->arena, name, home, search_path))))
        return path;
    ovid_placed(ev, key->node,
                ovid_raise(ev, OVID_BROKEN, "cannot run `%s`: %s", name,
                           errno == ENOENT && !strchr(name, '/') ? "it is not on the PATH"
                                                                 : strerror(errno)));
    if (errno == EACCES)
        ovid_advise(ev, "make it executable with chmod +x, or name its interpreter first");
    else if (strchr(name, ' '))
        ovid_advise(ev, "no shell splits it: give each word by itself, as in [\"sort\", \"-n\"]");
    else if (access(ovid_path_join(&ev->arena, home, name), F_OK) == 0 && !strchr(name, '/'))
        ovid_advise(ev, "for the file beside the spec, write \"./%s\"", name);
    else if (strchr(name, '/'))
        ovid_advise(ev, "paths start from %s", folder);
    return NULL;
}

void ovid_quote_output(struct ovid_evaluator *ev, const char *label, struct ovid_value output)
{
    /* Before the cut, which could leave half a secret. */
    output = ovid_redact(ev->spec, &ev->arena, output);
    while (output.size && output.text[output.size - 1] == '\n')
        output.size--;
    if (!output.size)
        return;
    size_t from =
        output.size > QUOTED_SIZE ? ovid_utf8_boundary(output.text, output.size - QUOTED_SIZE) : 0;
    ev->fault.message =
        ovid_arena_printf(&ev->arena, "%s\n%s:\n%s%.*s", ev->fault.message, label,
                          from ? "..." : "", (int)(output.size - from), output.text + from);
}

bool ovid_subject_needs_folder(struct ovid_subject *subject, struct ovid_error *err)
{
    subject->temporary = ovid_temporary_folder(&subject->arena);
    if (subject->temporary)
        return true;
    ovid_fail(err, "cannot make a temporary folder: %s", strerror(errno));
    return ovid_hint(err, "set TMPDIR to a folder that you can write to");
}
