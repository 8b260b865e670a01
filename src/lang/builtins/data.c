/* Built-ins that read and write data: text formats and files. */
#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>

#include "base/files.h"
#include "lang/builtins/builtin.h"
#include "lang/builtins/regex.h"
#include "value/array.h"
#include "value/csv.h"
#include "value/json.h"
#include "value/number.h"
#include "value/write.h"

enum { LARGE_DOCUMENT = 8 << 20 };

static OVID_BUILTIN(lines)
{
    size_t start = ev->scratch.size;

    for (uint32_t i = 0; i < args[0].size && ev->scratch.size <= OVID_MAX_TEXT; i++) {
        ovid_write(&ev->scratch, args[0].items[i], OVID_STR);
        ovid_buffer_putc(&ev->scratch, '\n');
    }
    return ovid_take_text(ev, start);
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* An output that turns to nan must not just lose a number, so these words count. */
static size_t scan_word(const char *at, const char *end)
{
    static const char *const words[] = {"infinity", "inf", "nan"};
    size_t sign = *at == '-' || *at == '+';

    for (size_t i = 0; i < OVID_COUNT(words); i++) {
        size_t size = sign + strlen(words[i]);
        if (size <= (size_t)(end - at) && strncasecmp(at + sign, words[i], size - sign) == 0 &&
            (at + size == end || !is_word_byte(at[size])))
            return size;
    }
    return 0;
}

static OVID_BUILTIN(numbers)
{
    struct ovid_value found = ovid_list(NULL, 0), number;
    const char *text = args[0].text, *end = text + args[0].size;

    for (const char *at = text; at < end;) {
        size_t size = ovid_scan_number(at, (size_t)(end - at));
        if (!size && (at == text || !is_word_byte(at[-1])))
            size = scan_word(at, end);
        if (size && ovid_parse_number(at, size, &number) && !ovid_push(ev, &found, number))
            return ovid_unset();
        at += OVID_MAX(size, 1);
    }
    return found;
}

static OVID_BUILTIN(match)
{
    return ovid_regex_match(ev, args[0], args[1]);
}

/* Reading a large document takes seconds, yet is no runaway: the limit on memory bounds it. */
static void excuse_time(struct ovid_evaluator *ev, struct ovid_value text)
{
    if (text.size >= LARGE_DOCUMENT)
        ev->busy_since = 0;
}

static OVID_BUILTIN(parse_json)
{
    struct ovid_value value;
    struct ovid_error err;

    excuse_time(ev, args[0]);

    return ovid_json_parse(&ev->arena, args[0], &value, &err) ? value
                                                              : ovid_pass_on(ev, call, &err);
}

static OVID_BUILTIN(parse_csv)
{
    struct ovid_value table;
    struct ovid_error err;

    if (ovid_is_set(args[1]) && args[1].size != 1)
        return ovid_error(ev, "a separator is one ASCII character, not %s", ovid_show(ev, args[1]));
    if (ovid_is_set(args[2]) &&
        (args[2].size != 1 || (*args[2].text != '.' && *args[2].text != ',')))
        return ovid_error(ev, "a decimal mark is \".\" or \",\", not %s", ovid_show(ev, args[2]));
    excuse_time(ev, args[0]);
    char separator = (char)(args[1].size ? *args[1].text : 0),
         decimal = (char)(args[2].size ? *args[2].text : 0);
    return ovid_csv_parse(&ev->arena, args[0], separator, decimal, &table, &err)
               ? table
               : ovid_pass_on(ev, call, &err);
}

static OVID_BUILTIN(to_csv)
{
    size_t start = ev->scratch.size;
    struct ovid_error err;

    return ovid_csv_write(&ev->scratch, ovid_unpack(&ev->arena, args[0]), &err)
               ? ovid_take_text(ev, start)
               : ovid_pass_on(ev, call, &err);
}

static OVID_BUILTIN(base64)
{
    size_t start = ev->scratch.size;

    ovid_write_base64(&ev->scratch, args[0].text, args[0].size);
    return ovid_take_text(ev, start);
}

static OVID_BUILTIN(read_file)
{
    const char *path = ovid_path_join(&ev->arena, call->place.source->folder,
                                      ovid_as_c_string(&ev->arena, args[0]));
    struct ovid_buffer contents = {0};
    struct ovid_value value;

    if (!ovid_text_fits(ev, 0))
        return ovid_unset();
    if (ovid_file_read(path, OVID_MAX_TEXT, &contents)) {
        if (call->builtin->variant == OVID_TEXT)
            ovid_normalise_text(&contents);
        value = ovid_text_copy(&ev->arena, contents.data, contents.size);
        value.type = call->builtin->variant;
    } else {
        value = ovid_error(ev, "cannot read %s: %s", path, strerror(errno));
    }
    ovid_buffer_free(&contents);
    return value;
}

/* The spec's folder is no pattern, whatever its name holds. */
static const char *literal_pattern(struct ovid_evaluator *ev, const char *path)
{
    size_t start = ev->scratch.size;

    for (; *path; path++) {
        ovid_buffer_puts(&ev->scratch, strchr("*?[\\", *path) ? "\\" : "");
        ovid_buffer_putc(&ev->scratch, *path);
    }
    return ovid_take_text(ev, start).text;
}

static OVID_BUILTIN(find_files)
{
    const char *folder = call->place.source->folder,
               *pattern = ovid_as_c_string(&ev->arena, args[0]);
    size_t hidden = pattern[0] == '/' ? 0 : strlen(ovid_path_join(&ev->arena, folder, "x")) - 1;
    struct ovid_value paths = ovid_list(NULL, 0);
    glob_t found = {0};

    glob(ovid_path_join(&ev->arena, literal_pattern(ev, folder), pattern), GLOB_NOSORT, NULL,
         &found);
    /* Paths from another folder's file must still work in the spec that includes it. */
    if (strcmp(folder, ev->spec->source->folder) != 0)
        hidden = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        ovid_push(ev, &paths,
                  ovid_string(ovid_arena_printf(&ev->arena, "%s", found.gl_pathv[i] + hidden)));
    globfree(&found);
    if (!paths.size)
        return ovid_error(ev, "no file matches %s in %s", ovid_show(ev, args[0]), folder);
    paths.items = ovid_sort(ev, paths, NULL, false);
    return paths.items ? paths : ovid_unset();
}

const struct ovid_builtin ovid_data_builtins[] = {
    {"lines", "xs:s", lines, {0}, 0},
    {"numbers", "text:t", numbers, {0}, 0},
    {"match", "text:t regex:t", match, {0}, 0},
    {"parse_json", "text:b", parse_json, {0}, 0},
    {"parse_csv", "text:b sep:t? decimal:t=", parse_csv, {0}, 0},
    {"to_csv", "table:a", to_csv, {0}, 0},
    {"base64", "data:b", base64, {0}, 0},
    {"read", "path:t", read_file, {OVID_TEXT}, OVID_READS_FILES},
    {"read_bytes", "path:t", read_file, {OVID_BYTES}, OVID_READS_FILES},
    {"glob", "pattern:t", find_files, {0}, OVID_READS_FILES},
    {0},
};
