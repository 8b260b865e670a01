/* stb takes many damaged files for sound ones and ignores Exif, so a file's outline is walked here
 * before stb sees it. */
#include "value/image_file.h"

#include <endian.h>
#include <stdlib.h>

#include "value/geometry.h"

/* No sound file needs a larger block; a PNG that inflates without end does. */
#define LARGEST_BLOCK ((size_t)OVID_MAX_ARRAY * 3)

/* Static, so that the libraries' variables fold away. Zeroed, so that pixels which a file leaves
 * out are the same in every process. */
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC(memory, size) ((size_t)(size) > LARGEST_BLOCK ? NULL : realloc(memory, size))
#define STBI_FREE free
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_HEADER = 13 };

struct outline {
    struct ovid_value exif;
    uint32_t width, height;
    size_t size; /* without what follows the image */
};

static uint32_t number_at(const unsigned char *bytes, unsigned size, bool little)
{
    uint32_t number = 0;

    for (unsigned i = 0; i < size; i++)
        number = number << 8 | bytes[little ? size - 1 - i : i];
    return number;
}

static bool walk_png(const unsigned char *file, size_t size, struct outline *outline,
                     struct ovid_error *err)
{
    enum { SIGNATURE = 8, FRAME = 12 };

    for (size_t at = SIGNATURE, length;
         at + FRAME <= size && (length = number_at(file + at, 4, false)) <= size - at - FRAME;
         at += FRAME + length) {
        const unsigned char *name = file + at + 4, *data = name + 4;
        if (stbiw__crc32((unsigned char *)name, (int)length + 4) !=
            number_at(data + length, 4, false))
            return ovid_fail(
                err, "the PNG is damaged: the checksum of the chunk at byte %zu is wrong", at);
        if (memcmp(name, "IHDR", 4) == 0 && length == PNG_HEADER) {
            outline->width = number_at(data, 4, false);
            outline->height = number_at(data + 4, 4, false);
        } else if (memcmp(name, "eXIf", 4) == 0) {
            outline->exif = ovid_text((const char *)data, length);
        } else if (memcmp(name, "IEND", 4) == 0) {
            outline->size = at + FRAME + length;
            return true;
        }
    }
    return ovid_fail(err, "the PNG is cut short");
}

/* stb writes past its tables if one has more than 256 codes. */
static bool are_huffman_tables(const unsigned char *data, size_t size)
{
    enum { LENGTHS = 16, MOST_CODES = 256 };
    size_t at = 0;

    for (size_t codes = 0; at + LENGTHS < size; at += 1 + LENGTHS + codes) {
        codes = 0;
        for (size_t i = 1; i <= LENGTHS; i++)
            codes += data[at + i];
        if (codes > MOST_CODES)
            return false;
    }
    return at == size;
}

enum {
    SOF0 = 0xC0,
    SOF2 = 0xC2,
    DHT = 0xC4,
    SOF15 = 0xCF,
    RST0 = 0xD0,
    SOI = 0xD8,
    EOI = 0xD9,
    SOS = 0xDA,
    APP1 = 0xE1
};

static bool read_segment(unsigned marker, const unsigned char *data, size_t size,
                         struct outline *outline, struct ovid_error *err)
{
    if (marker == APP1 && size >= 6 && memcmp(data, "Exif\0", 6) == 0)
        outline->exif = ovid_text((const char *)data + 6, size - 6);
    if (marker == DHT)
        return are_huffman_tables(data, size) ||
               ovid_fail(err, "the JPEG is damaged: a Huffman table is wrong");
    if (marker < SOF0 || marker > SOF15 || size < 5)
        return true;
    outline->height = number_at(data + 1, 2, false);
    outline->width = number_at(data + 3, 2, false);
    return (marker <= SOF2 && data[0] == 8) ||
           ovid_fail(err, "only baseline and progressive JPEGs of 8 bits can be read");
}

static bool walk_jpeg(const unsigned char *file, size_t size, struct outline *outline,
                      struct ovid_error *err)
{
    bool scanned = false;

    for (size_t at = 2; at + 1 < size; at++) {
        unsigned marker = file[at + 1];
        if (file[at] != 0xFF || !marker || marker == 0xFF || (marker >= RST0 && marker <= SOI))
            continue;
        outline->size = at + 2;
        if (marker == EOI)
            return scanned || ovid_fail(err, "the JPEG holds no pixels");
        size_t length = at + 4 <= size ? number_at(file + at + 2, 2, false) : 0;
        if (length < 2 || at + 2 + length > size)
            break;
        if (!read_segment(marker, file + at + 4, length - 2, outline, err))
            return false;
        scanned |= marker == SOS;
        at += length + 1;
    }
    return ovid_fail(err, "the JPEG is cut short");
}

static unsigned turn_in(struct ovid_value exif)
{
    enum {
        ENTRY = 12,
        ORIENTATION = 0x112,
        X = OVID_MIRROR_X,
        Y = OVID_MIRROR_Y,
        T = OVID_TRANSPOSE
    };
    static const uint8_t turns[] = {0, 0, X, X | Y, Y, T, T | X, T | X | Y, T | Y};
    const unsigned char *tiff = (const unsigned char *)exif.text;

    if (exif.size < 8)
        return 0;
    bool little = tiff[0] == 'I';
    size_t start = (size_t)number_at(tiff + 4, 4, little) + 2,
           count = start <= exif.size ? number_at(tiff + start - 2, 2, little) : 0;
    for (size_t at = start; at + ENTRY <= OVID_MIN(start + count * ENTRY, exif.size); at += ENTRY) {
        uint32_t value = number_at(tiff + at + 8, 2, little);
        if (number_at(tiff + at, 2, little) == ORIENTATION && value < sizeof turns)
            return turns[value];
    }
    return 0;
}

static bool walk(struct ovid_value file, struct outline *outline, struct ovid_error *err)
{
    const unsigned char *bytes = (const unsigned char *)file.text;

    if (file.size >= 8 && memcmp(bytes, PNG_SIGNATURE, 8) == 0)
        return walk_png(bytes, file.size, outline, err);
    if (file.size >= 2 && bytes[0] == 0xFF && bytes[1] == SOI)
        return walk_jpeg(bytes, file.size, outline, err);
    return ovid_fail(err, file.size ? "it is neither a PNG nor a JPEG" : "it is empty");
}

static struct ovid_array *too_large(const struct outline *outline, struct ovid_error *err)
{
    ovid_fail(err, "it has %u by %u pixels; an image can have %d a side, and take %d MiB",
              outline->width, outline->height, OVID_MAX_IMAGE_SIDE, OVID_MAX_ARRAY >> 20);
    return NULL;
}

struct ovid_array *ovid_image_decode(struct ovid_arena *arena, struct ovid_value file, int channels,
                                     struct ovid_error *err)
{
    const unsigned char *bytes = (const unsigned char *)file.text;
    struct outline outline = {0};
    int width = 0, height = 0, stored = 0;

    if (!walk(file, &outline, err))
        return NULL;
    int size = (int)outline.size;
    bool deep = stbi_is_16_bit_from_memory(bytes, size), keeps_depth = deep && !channels;
    stbi_info_from_memory(bytes, size, &width, &height, &stored);
    if (OVID_MAX(outline.width, outline.height) > OVID_MAX_IMAGE_SIDE ||
        (uint64_t)outline.width * outline.height * OVID_MAX(OVID_MAX(stored, channels), 1) << deep >
            OVID_MAX_ARRAY)
        return too_large(&outline, err);

    void *pixels = keeps_depth
                       ? (void *)stbi_load_16_from_memory(bytes, size, &width, &height, &stored, 0)
                       : stbi_load_from_memory(bytes, size, &width, &height, &stored, channels);
    if (!pixels) {
        ovid_fail(err, "its pixels are damaged");
        return NULL;
    }
    channels = channels ? channels : stored;
    struct ovid_array read = {.data = pixels,
                              .shape = {height, width, channels},
                              .element = keeps_depth ? OVID_UINT16 : OVID_UINT8,
                              .rank = channels > 1 ? 3 : 2};
    unsigned turn = turn_in(outline.exif);
    struct ovid_array *image = ovid_array_new(arena, ovid_turned_model(&read, turn));
    if (image)
        ovid_turn(image, &read, turn);
    stbi_image_free(pixels);
    return image ? image : too_large(&outline, err);
}

static void add_bytes(void *out, void *data, int size)
{
    ovid_buffer_add(out, data, (size_t)size);
}

static void add_word(struct ovid_buffer *out, size_t word)
{
    ovid_buffer_add(out, &(uint32_t){htobe32((uint32_t)word)}, sizeof(uint32_t));
}

static void add_chunk(struct ovid_buffer *out, const char *name, const void *data, size_t size)
{
    add_word(out, size);
    ovid_buffer_puts(out, name);
    ovid_buffer_add(out, data, size);
    add_word(out, stbiw__crc32((unsigned char *)out->data + out->size - size - 4, (int)size + 4));
}

/* stb's own writer has no 16 bits, and keeps writable globals. */
static bool write_png(struct ovid_buffer *out, const struct ovid_array *image)
{
    enum { MINUS_ROW_ABOVE = 2, LEAST_EFFORT = 5 };
    static const uint8_t colour_types[] = {0, 4, 2, 6};
    size_t height = image->shape[0], length = ovid_array_bytes(image) / height,
           swap = ovid_element_size(image->element) - 1; /* puts the high byte first */
    uint8_t *filtered = ovid_alloc(height * (length + 1)), *at = filtered;
    int size;

    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = (uint8_t *)image->data + y * length;
        *at++ = MINUS_ROW_ABOVE;
        for (size_t i = 0; i < length; i++)
            *at++ = (uint8_t)(row[i ^ swap] - (y ? (row - length)[i ^ swap] : 0));
    }
    unsigned char *packed = stbi_zlib_compress(filtered, (int)(at - filtered), &size, LEAST_EFFORT);
    struct {
        uint32_t width, height;
        uint8_t bits, colour_type, methods[3];
    } header = {htobe32(image->shape[1]),
                htobe32(image->shape[0]),
                swap ? 16 : 8,
                colour_types[ovid_channels(image) - 1],
                {0}};
    bool written = packed;
    if (written) {
        ovid_buffer_puts(out, PNG_SIGNATURE);
        add_chunk(out, "IHDR", &header, PNG_HEADER);
        add_chunk(out, "IDAT", packed, (size_t)size);
        add_chunk(out, "IEND", NULL, 0);
    }
    free(packed);
    free(filtered);
    return written;
}

bool ovid_image_encode(struct ovid_buffer *out, const struct ovid_array *image, int quality,
                       struct ovid_error *err)
{
    int height = (int)image->shape[0], width = (int)image->shape[1],
        channels = (int)ovid_channels(image);

    if (!image->count || OVID_MAX(width, height) > OVID_MAX_IMAGE_SIDE)
        return ovid_fail(err, "an image has 1 to %d pixels a side, not %d by %d",
                         OVID_MAX_IMAGE_SIDE, width, height);
    if (quality && ovid_has_alpha(image)) {
        ovid_fail(err, "a JPEG has no alpha channel");
        return ovid_hint(err, "read the image with mode=\"RGB\", or write a PNG");
    }
    return (quality ? stbi_write_jpg_to_func(add_bytes, out, width, height, channels, image->data,
                                             quality)
                    : write_png(out, image)) ||
           ovid_fail(err, "there is no memory to write the image");
}
