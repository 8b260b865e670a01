#include "api/error.h"

#include <stdlib.h>

struct ovid_api_error {
    struct ovid_error cause;
    struct ovid_buffer text;
};

void ovid_error_export(const struct ovid_error *cause, ovid_error **err)
{
    if (!err)
        return;
    *err = ovid_alloc(sizeof **err);
    (*err)->cause = *cause;
    ovid_error_write(cause, "", &(*err)->text);
    ovid_buffer_text(&(*err)->text);
}

const char *ovid_error_message(const ovid_error *err)
{
    return err->cause.message;
}

const char *ovid_error_text(const ovid_error *err)
{
    return err->text.data;
}

const char *ovid_error_file(const ovid_error *err)
{
    return err->cause.line ? err->cause.file : NULL;
}

unsigned ovid_error_line(const ovid_error *err)
{
    return err->cause.line;
}

unsigned ovid_error_column(const ovid_error *err)
{
    return err->cause.column;
}

void ovid_error_free(ovid_error *err)
{
    if (err)
        ovid_buffer_free(&err->text);
    free(err);
}
