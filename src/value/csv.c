#include "value/csv.h"

#include <csv.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/suggest.h"
#include "value/number.h"
#include "value/write.h"

enum { SNIFFED_LINES = 50, MOST_CELLS = 1 << 24, LONGEST_NUMBER = 64 };

struct row {
    size_t first, count, filled; /* in `cells` */
    size_t line;
};

struct sheet {
    struct ovid_arena *arena;
    char separator, decimal;
    bool too_large;
    size_t line;
    struct ovid_value *cells;
    size_t cell_count, cell_capacity;
    struct row *rows, open;
    size_t row_count, row_capacity;
};

static void on_cell(void *text, size_t size, void *context)
{
    struct sheet *sheet = context;

    sheet->too_large |= sheet->cell_count == MOST_CELLS;
    if (sheet->too_large)
        return;
    for (size_t i = 0; i < size; i++)
        sheet->line += ((const char *)text)[i] == '\n';
    OVID_RESERVE(sheet->cells, sheet->cell_capacity, sheet->cell_count + 1);
    sheet->cells[sheet->cell_count++] = ovid_text_copy(sheet->arena, text, size);
    sheet->open.count++;
    sheet->open.filled += size > 0;
}

static void on_row(int terminator, void *context)
{
    struct sheet *sheet = context;

    if (sheet->open.filled) {
        OVID_RESERVE(sheet->rows, sheet->row_capacity, sheet->row_count + 1);
        sheet->rows[sheet->row_count++] = sheet->open;
    }
    sheet->line += terminator == '\n';
    sheet->open = (struct row){.first = sheet->cell_count, .line = sheet->line};
}

/* The separator on the most of the first lines. On a tie the comma loses, since it is also the
 * decimal mark in files that use another. */
static char sniff(const char *text, size_t size)
{
    const char candidates[] = "\t;|,";
    size_t lines[sizeof candidates] = {0}, seen = 0, best = sizeof candidates - 2;
    unsigned on_line = 0;
    bool quoted = false;

    for (size_t i = 0; i < size && seen < SNIFFED_LINES; i++) {
        const char *candidate = text[i] && !quoted ? strchr(candidates, text[i]) : NULL;
        quoted ^= text[i] == '"';
        if (candidate && !(on_line & 1U << (candidate - candidates))) {
            on_line |= 1U << (candidate - candidates);
            lines[candidate - candidates]++;
        } else if (!quoted && (text[i] == '\n' || text[i] == '\r')) {
            seen += on_line != 0;
            on_line = 0;
        }
    }
    for (size_t i = best; i-- > 0;)
        if (lines[i] && lines[i] >= lines[best])
            best = i;
    /* One line in a longer file is a stray character, not a separator. */
    return (char)(lines[best] > 1 || !memchr(text, '\n', size ? size - 1 : 0) ? candidates[best]
                                                                              : ',');
}

static int is_padding(unsigned char byte)
{
    return byte == ' ';
}

static bool read_sheet(struct sheet *sheet, const char *text, size_t size, struct ovid_error *err)
{
    struct csv_parser parser;

    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)sheet->separator);
    csv_set_space_func(&parser, is_padding);
    bool ok = csv_parse(&parser, text, size, on_cell, on_row, sheet) == size &&
              csv_fini(&parser, on_cell, on_row, sheet) == 0;
    csv_free(&parser);
    if (sheet->too_large)
        return ovid_fail(err, "a table can have at most %d cells", MOST_CELLS);
    return ok || ovid_fail(err, "line %zu has a quote out of place, or one that is never closed",
                           sheet->open.line);
}

/* A number, None for a missing one, or else the text. */
static struct ovid_value read_cell(struct ovid_value cell, char decimal)
{
    struct ovid_value number;
    char pointed[LONGEST_NUMBER];
    const char *text = cell.text;

    if (cell.size == 0 || (cell.size <= 3 && ovid_word_index("NA N/A n/a", text, cell.size) >= 0))
        return ovid_none();
    if (decimal == ',') {
        if (cell.size > sizeof pointed || strchr(text, '.'))
            return cell;
        for (size_t i = 0; i < cell.size; i++)
            pointed[i] = (char)(text[i] == ',' ? '.' : text[i]);
        text = pointed;
    }
    return !strchr(cell.text, '_') && ovid_parse_number(text, cell.size, &number) ? number : cell;
}

/* 1,234 is near one in some files and over a thousand in others, so the user must say. */
static bool check_commas(const struct sheet *sheet, size_t header, size_t column,
                         struct ovid_error *err)
{
    for (size_t i = header + 1; !sheet->decimal && sheet->separator != ',' && i < sheet->row_count;
         i++) {
        struct ovid_value cell = sheet->cells[sheet->rows[i].first + column];
        if (strchr(cell.text, ',') && ovid_is_number(read_cell(cell, ','))) {
            ovid_fail(err, "line %zu has %s, where the comma may be a decimal mark",
                      sheet->rows[i].line, cell.text);
            return ovid_hint(
                err, "add decimal=\",\" if it is, or decimal=\".\" to keep such cells as text");
        }
    }
    return true;
}

/* One odd cell must not turn its column to text, where "10" sorts before "9". */
static struct ovid_value read_column(const struct sheet *sheet, size_t header, size_t column)
{
    size_t count = sheet->row_count - header - 1, numbers = 0, texts = 0;
    const struct row *rows = sheet->rows + header + 1;
    struct ovid_value *items = ovid_items(sheet->arena, count);

    for (size_t i = 0; i < count; i++) {
        items[i] = read_cell(sheet->cells[rows[i].first + column], sheet->decimal);
        numbers += ovid_is_number(items[i]);
        texts += items[i].type == OVID_TEXT;
    }
    for (size_t i = 0; numbers < texts && i < count; i++)
        items[i] = sheet->cells[rows[i].first + column];
    return ovid_list(items, count);
}

/* A title fills one cell, above a table that is wider. */
static size_t find_header(const struct sheet *sheet)
{
    size_t header = 0;

    while (header < sheet->row_count && sheet->rows[header].filled == 1 &&
           sheet->cells[sheet->rows[header].first].size)
        header++;
    if (header == sheet->row_count)
        return 0;
    /* A row with numbers is data, so what stands above it is a header that lacks names. */
    for (size_t i = 0; i < sheet->rows[header].count; i++)
        if (ovid_is_number(read_cell(sheet->cells[sheet->rows[header].first + i], sheet->decimal)))
            return 0;
    return header;
}

static bool make_table(const struct sheet *sheet, struct ovid_dict *table, struct ovid_error *err)
{
    size_t header = find_header(sheet);
    const struct row *names = &sheet->rows[header];

    for (size_t i = header + 1; i < sheet->row_count; i++) {
        const struct row *row = &sheet->rows[i];
        bool fits = row->count >= names->count;
        for (size_t extra = names->count; extra < row->count; extra++)
            fits &= sheet->cells[row->first + extra].size == 0;
        if (!fits)
            return ovid_fail(err, "line %zu has %zu cells, but the header on line %zu has %zu",
                             row->line, row->count, names->line, names->count);
    }
    for (size_t column = 0; column < names->count; column++) {
        struct ovid_value name = sheet->cells[names->first + column];
        bool blank = true;
        for (size_t i = header; blank && i < sheet->row_count; i++)
            blank = sheet->cells[sheet->rows[i].first + column].size == 0;
        if (blank)
            continue;
        if (ovid_dict_find(table, name))
            return ovid_fail(err, "the header names two columns \"%s\"", name.text);
        if (!check_commas(sheet, header, column, err))
            return false;
        ovid_dict_put(sheet->arena, table, name, read_column(sheet, header, column));
    }
    return true;
}

bool ovid_csv_parse(struct ovid_arena *arena, struct ovid_value text, char separator, char decimal,
                    struct ovid_value *table, struct ovid_error *err)
{
    struct sheet sheet = {.arena = arena, .decimal = decimal, .line = 1, .open.line = 1};
    struct ovid_dict *columns = ovid_dict_new(arena);
    size_t bom = ovid_bom_size(text.text, text.size), size = text.size - bom;
    const char *start = text.text + bom;

    if (size && memchr(start, '\0', size))
        return ovid_fail(err, "it holds NUL bytes, as UTF-16 does; save it as UTF-8");
    sheet.separator = (char)(separator ? separator : sniff(start, size));
    bool ok = read_sheet(&sheet, start, size, err) &&
              (sheet.row_count ? make_table(&sheet, columns, err) : ovid_fail(err, "it is empty"));
    *table = ovid_dict_value(columns);
    free(sheet.cells);
    free(sheet.rows);
    return ok;
}

static void write_cell(struct ovid_buffer *out, struct ovid_value cell, uint32_t column,
                       uint32_t width)
{
    if (column)
        ovid_buffer_putc(out, ',');
    size_t start = out->size;
    if (cell.type != OVID_NONE)
        ovid_write(out, cell, OVID_STR);

    size_t size = out->size - start;
    const char *text = ovid_buffer_text(out) + start;
    if (size ? strcspn(text, ",\"\r\n") < size || text[0] == ' ' || text[size - 1] == ' '
             : width == 1) {
        char *plain = memcpy(ovid_alloc(size), text, size);
        out->size = start;
        out->size += csv_write(ovid_buffer_room(out, 2 * size + 2), 2 * size + 2, plain, size);
        free(plain);
    }
    if (column + 1 == width)
        ovid_buffer_putc(out, '\n');
}

static void write_row(struct ovid_buffer *out, const struct ovid_value *cells, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        write_cell(out, cells[i], i, width);
}

static bool write_columns(struct ovid_buffer *out, const struct ovid_dict *table,
                          struct ovid_error *err)
{
    for (uint32_t i = 0; i < table->size; i++)
        if (table->values[i].type != OVID_LIST || table->values[i].size != table->values[0].size)
            return ovid_fail(err, "the columns must be lists of one length");
    write_row(out, table->keys, table->size);
    for (uint32_t row = 0; table->size && row < table->values[0].size && out->size <= OVID_MAX_TEXT;
         row++)
        for (uint32_t i = 0; i < table->size; i++)
            write_cell(out, table->values[i].items[row], i, table->size);
    return true;
}

static bool write_record(struct ovid_buffer *out, struct ovid_value record,
                         const struct ovid_dict *header)
{
    if (record.type != OVID_DICT || record.size != header->size)
        return false;
    for (uint32_t i = 0; i < header->size; i++) {
        const struct ovid_value *cell = ovid_dict_find(record.dict, header->keys[i]);
        if (!cell)
            return false;
        write_cell(out, *cell, i, header->size);
    }
    return true;
}

bool ovid_csv_write(struct ovid_buffer *out, struct ovid_value table, struct ovid_error *err)
{
    if (table.type == OVID_DICT)
        return write_columns(out, table.dict, err);
    if (table.type != OVID_LIST)
        return ovid_fail(err, "a table is a dict of columns or a list of rows, not %s",
                         ovid_type_name(table));

    const struct ovid_dict *header =
        table.size && table.items[0].type == OVID_DICT ? table.items[0].dict : NULL;
    if (header)
        write_row(out, header->keys, header->size);
    for (uint32_t i = 0; i < table.size && out->size <= OVID_MAX_TEXT; i++) {
        struct ovid_value row = table.items[i];
        if (header ? !write_record(out, row, header) : row.type != OVID_LIST)
            return ovid_fail(err, "row %u is not %s", i,
                             header ? "a record with the keys of row 0" : "a list");
        if (!header)
            write_row(out, row.items, row.size);
    }
    return true;
}
