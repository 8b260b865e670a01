/* Built-ins that read, change and write images. */
#include <errno.h>
#include <math.h>

#include "base/files.h"
#include "lang/album.h"
#include "lang/arrays.h"
#include "lang/builtins/builtin.h"
#include "value/filters.h"
#include "value/geometry.h"

enum { DEFAULT_QUALITY = 90 };

/* Further than any image is wide, and safe to convert to an int. */
#define FAR 1e12

static struct ovid_value value_of(const struct ovid_array *array)
{
    return array ? ovid_array_value(array) : ovid_unset();
}

/* 0 without a mode, and -1 with a fault. */
static int channels_of(struct ovid_evaluator *ev, struct ovid_value mode)
{
    int index = ovid_is_set(mode) ? ovid_word_index("L LA RGB RGBA", mode.text, mode.size) : -1;

    if (index >= 0 || !ovid_is_set(mode))
        return index + 1;
    ovid_error(ev, "a mode is \"L\", \"LA\", \"RGB\" or \"RGBA\", not %s", ovid_show(ev, mode));
    return -1;
}

static OVID_BUILTIN(read_image)
{
    const char *path = ovid_path_join(&ev->arena, call->place.source->folder,
                                      ovid_as_c_string(&ev->arena, args[0]));
    int channels = channels_of(ev, args[1]);
    const struct ovid_array *image = NULL;
    struct ovid_buffer file = {0};
    struct ovid_error err;

    if (channels < 0 || !ovid_step(ev))
        return ovid_unset();
    if (ovid_file_read(path, OVID_MAX_TEXT, &file))
        image = ovid_album_decode(ev->spec->album, &ev->arena, path, args[0],
                                  ovid_text(file.data, file.size), channels, &err);
    else
        ovid_fail(&err, "%s", strerror(errno));
    ovid_buffer_free(&file);
    return image ? ovid_array_value(image)
                 : ovid_error(ev, "cannot read %s: %s", path, err.message);
}

static OVID_BUILTIN(parse_image)
{
    int channels = channels_of(ev, args[1]);
    struct ovid_error err;

    if (channels < 0 || !ovid_step(ev))
        return ovid_unset();
    const struct ovid_array *image = ovid_image_decode(&ev->arena, args[0], channels, &err);
    return image ? ovid_array_value(image) : ovid_pass_on(ev, call, &err);
}

/* Any array with rows and columns of pixels. NULL with a fault. */
static const struct ovid_array *image_of(struct ovid_evaluator *ev, const struct ovid_node *call,
                                         struct ovid_value value)
{
    const struct ovid_array *image = ovid_to_array(ev, value, OVID_ELEMENTS);

    if (!image || (image->count && (image->rank == 2 || image->rank == 3)))
        return image;
    ovid_error(ev, "`%s` takes rows of pixels, not an array of shape %s", call->builtin->name,
               ovid_show(ev, ovid_shape_of(ev, image)));
    return NULL;
}

static OVID_BUILTIN(encode)
{
    const struct ovid_array *image = image_of(ev, call, args[0]);
    int64_t quality = call->count > 1 ? ovid_or(args[1], ovid_int(DEFAULT_QUALITY)).i : 0;
    bool deep = image && image->element == OVID_UINT16;
    size_t start = ev->scratch.size;
    struct ovid_error err;

    if (!image)
        return ovid_unset();
    if (call->count > 1 && (quality < 1 || quality > 100))
        return ovid_error(ev, "a quality is from 1 to 100, not %s", ovid_show(ev, args[1]));
    /* Taken as they are, levels from 0 to 1 or to 65,535 would give another picture. */
    if (ovid_is_real(image->element) || (deep && quality) || image->element == OVID_BOOL8 ||
        ovid_channels(image) > 4) {
        ovid_error(ev, "`%s` takes up to 4 channels of ints from 0 to 255, not %s",
                   call->builtin->name, ovid_show(ev, ovid_array_value(image)));
        return ovid_advise(ev, "scale the levels, as in array(image * 255 // 1, \"uint8\")");
    }
    if (!(image = ovid_to_array(ev, ovid_array_value(image), deep ? OVID_UINT16 : OVID_UINT8)))
        return ovid_unset();
    if (!ovid_image_encode(&ev->scratch, image, (int)quality, &err))
        return ovid_pass_on(ev, call, &err);
    struct ovid_value file = ovid_take_text(ev, start);
    file.type = ovid_is_set(file) ? OVID_BYTES : OVID_UNSET;
    return file;
}

static struct ovid_value turned(struct ovid_evaluator *ev, const struct ovid_array *image,
                                unsigned turn)
{
    struct ovid_array *into = image ? ovid_new_array(ev, ovid_turned_model(image, turn)) : NULL;

    if (into)
        ovid_turn(into, image, turn);
    return value_of(into);
}

static OVID_BUILTIN(flip)
{
    return turned(ev, image_of(ev, call, args[0]),
                  ovid_truth(args[1]) ? OVID_MIRROR_Y : OVID_MIRROR_X);
}

static OVID_BUILTIN(transpose)
{
    return turned(ev, image_of(ev, call, args[0]), OVID_TRANSPOSE);
}

static bool is_amount(struct ovid_evaluator *ev, const struct ovid_node *call,
                      struct ovid_value number, bool may_be_negative)
{
    if (isfinite(ovid_as_double(number)) && (may_be_negative || ovid_as_double(number) >= 0))
        return true;
    ovid_error(ev, "`%s` takes a finite number%s, not %s", call->builtin->name,
               may_be_negative ? "" : " from 0 up", ovid_show(ev, number));
    return false;
}

/* NULL with a fault. */
static const struct ovid_array *pixel_of(struct ovid_evaluator *ev, const struct ovid_array *image,
                                         struct ovid_value colour)
{
    struct ovid_array *pixel =
        ovid_new_array(ev, (struct ovid_array){.shape = {1, (uint32_t)ovid_channels(image)},
                                               .element = image->element,
                                               .rank = 2});
    struct ovid_value filled = pixel ? ovid_array_with_row(ev, pixel, 0, colour) : ovid_unset();

    return ovid_is_set(filled) ? filled.array : NULL;
}

static struct ovid_value moved(struct ovid_evaluator *ev, const struct ovid_array *image,
                               struct ovid_motion motion, struct ovid_value colour)
{
    bool fills = colour.type > OVID_NONE;
    const struct ovid_array *fill = fills ? pixel_of(ev, image, colour) : NULL;
    struct ovid_array *into = fill || !fills ? ovid_new_array(ev, *image) : NULL;

    if (into && motion.radians == 0 && motion.right == floor(motion.right) &&
        motion.down == floor(motion.down))
        ovid_copy_window(into, image, -(int64_t)motion.right, -(int64_t)motion.down, fill);
    else if (into)
        ovid_move(into, image, motion, fill);
    return value_of(into);
}

static OVID_BUILTIN(rotate)
{
    static const uint8_t turns[] = {0, OVID_TRANSPOSE | OVID_MIRROR_Y,
                                    OVID_MIRROR_X | OVID_MIRROR_Y, OVID_TRANSPOSE | OVID_MIRROR_X};
    const struct ovid_array *image = image_of(ev, call, args[0]);
    double degrees = fmod(ovid_as_double(args[1]), 360);

    if (!image || !is_amount(ev, call, args[1], true))
        return ovid_unset();
    if (fmod(degrees, 90) == 0)
        return turned(ev, image, turns[((int)degrees / 90 + 4) % 4]);
    return moved(ev, image, (struct ovid_motion){.radians = degrees * M_PI / 180}, args[2]);
}

static OVID_BUILTIN(shift)
{
    const struct ovid_array *image = image_of(ev, call, args[0]);
    struct ovid_motion motion = {.right = fmax(fmin(ovid_as_double(args[1]), FAR), -FAR),
                                 .down = fmax(fmin(ovid_as_double(args[2]), FAR), -FAR)};

    return image && is_amount(ev, call, args[1], true) && is_amount(ev, call, args[2], true)
               ? moved(ev, image, motion, args[3])
               : ovid_unset();
}

/* Like `image`, with the width and the height in `sides`. NULL with a fault. */
static struct ovid_array *canvas(struct ovid_evaluator *ev, const struct ovid_array *image,
                                 const struct ovid_value *sides)
{
    struct ovid_array model = *image;

    for (int i = 0; i < 2; i++) {
        if (ovid_as_wide(sides[i]) < 1) {
            ovid_error(ev, "an image cannot be %s pixels %s", ovid_show(ev, sides[i]),
                       i ? "high" : "wide");
            return NULL;
        }
        model.shape[1 - i] = (uint32_t)OVID_MIN(sides[i].u, UINT32_MAX);
    }
    return ovid_new_array(ev, model);
}

static OVID_BUILTIN(crop)
{
    const struct ovid_array *image = image_of(ev, call, args[0]);

    for (int i = 0; image && i < 2; i++)
        if (ovid_as_wide(args[1 + i]) < 0 ||
            ovid_as_wide(args[1 + i]) + ovid_as_wide(args[3 + i]) > image->shape[1 - i])
            return ovid_error(ev, "%s %s from %s on do not lie within the image's %u",
                              ovid_show(ev, args[3 + i]), i ? "rows" : "columns",
                              ovid_show(ev, args[1 + i]), image->shape[1 - i]);
    struct ovid_array *into = image ? canvas(ev, image, args + 3) : NULL;
    if (into)
        ovid_copy_window(into, image, args[1].i, args[2].i, NULL);
    return value_of(into);
}

static struct ovid_value too_slow(struct ovid_evaluator *ev, const struct ovid_node *call,
                                  struct ovid_value image)
{
    ovid_error(ev, "this `%s` of %s would take too long", call->builtin->name,
               ovid_show(ev, image));
    return ovid_advise(ev, "use a smaller image, or a smaller change");
}

static OVID_BUILTIN(resize)
{
    const struct ovid_array *image = image_of(ev, call, args[0]);
    struct ovid_array *into = image ? canvas(ev, image, args + 1) : NULL;

    return !into || ovid_resize(into, image) ? value_of(into) : too_slow(ev, call, args[0]);
}

static OVID_BUILTIN(blur)
{
    const struct ovid_array *image = image_of(ev, call, args[0]);
    struct ovid_array *into =
        image && is_amount(ev, call, args[1], false) ? ovid_new_array(ev, *image) : NULL;

    return !into || ovid_blur(into, image, ovid_as_double(args[1])) ? value_of(into)
                                                                    : too_slow(ev, call, args[0]);
}

static OVID_BUILTIN(scale)
{
    const struct ovid_array *array = ovid_to_array(ev, args[0], OVID_ELEMENTS);
    struct ovid_array *into =
        array && is_amount(ev, call, args[1], true) ? ovid_new_array(ev, *array) : NULL;

    if (into)
        ovid_scale(into, array, call->builtin->variant ? ovid_mean_level(array) : 0,
                   ovid_as_double(args[1]));
    return value_of(into);
}

/* Always `most` when drawn afresh; a shrinker may lessen it. */
static struct ovid_value up_to(struct ovid_chooser *chooser, const void *site,
                               struct ovid_value most)
{
    bool real = most.type == OVID_FLOAT;

    chooser->site = site;
    return ovid_choose(chooser, real ? OVID_CHOICE_FLOAT : OVID_CHOICE_INTEGER, most,
                       real ? ovid_float(0) : ovid_int(0), most);
}

/* Four choices stand for all the elements' noise. Shrinking narrows it to a stretch of them. */
static OVID_BUILTIN(noise)
{
    const struct ovid_array *array = ovid_to_array(ev, args[0], OVID_ELEMENTS);
    struct ovid_array *into =
        array && is_amount(ev, call, args[1], false) ? ovid_new_array(ev, *array) : NULL;
    struct ovid_chooser *chooser = &ev->chooser;

    if (!into)
        return ovid_unset();
    struct ovid_noise noise;
    noise.end = up_to(chooser, call->kids[0], ovid_int(array->count)).u;
    noise.start = noise.end - up_to(chooser, &call->count, ovid_int((int64_t)noise.end)).u;
    noise.amplitude = up_to(chooser, call->kids[1], ovid_float(ovid_as_double(args[1]))).f;
    chooser->site = call;
    noise.seed =
        ovid_choose(chooser, OVID_CHOICE_INDEX,
                    ovid_int((int64_t)ovid_random_below(&chooser->stream.random, INT32_MAX)),
                    ovid_int(0), ovid_int(INT32_MAX))
            .u;
    ovid_add_noise(into, array, noise);
    return ovid_array_value(into);
}

const struct ovid_builtin ovid_image_builtins[] = {
    {"read_image", "path:t mode:t?", read_image, {0}, OVID_READS_FILES},
    {"parse_image", "file:b mode:t?", parse_image, {0}, 0},
    {"png", "image:a", encode, {0}, 0},
    {"jpeg", "image:a quality:i?", encode, {0}, 0},
    {"flip", "image:a vertical:i=", flip, {0}, 0},
    {"transpose", "image:a", transpose, {0}, 0},
    {"rotate", "image:a degrees:n fill:a=", rotate, {0}, 0},
    {"shift", "image:a right:n down:n fill:a=", shift, {0}, 0},
    {"crop", "image:a left:i top:i width:i height:i", crop, {0}, 0},
    {"resize", "image:a width:i height:i", resize, {0}, 0},
    {"blur", "image:a sigma:n", blur, {0}, 0},
    {"brightness", "image:a factor:n", scale, {false}, 0},
    {"contrast", "image:a factor:n", scale, {true}, 0},
    {"noise", "image:a amplitude:n", noise, {0}, OVID_DRAWS},
    {0},
};
