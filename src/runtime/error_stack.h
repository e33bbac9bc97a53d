/* Places in source text, and the text of a stack. */
#pragma once

#include "runtime/error.h"

typedef struct SourcePlace {
    uint32_t line, column; /* from 1; the column counts code points, and not a byte-order mark */
    Text line_text;        /* without its line ending */
} SourcePlace;

/* Lines end with LF, CRLF or CR. It doesn't allocate, and `meter` may be NULL once the run has stopped. */
SourcePlace source_place(Meter *meter, Text source, size_t offset);

/* Appends "\n    at name (unit:line:column)" for each site. It uses no meter but the buffer's. */
void stack_append_sites(Buffer *text, const CodeSite *sites, uint32_t count);

/* "name: message", or just the one that is not empty. */
void append_error_title(StringBuilder *builder, const String *name, const String *message);

/* The `stack` of `subject`, with the sites of `trace`. It runs no script, and fails only if it is too long.
 */
CHECKED Value stack_text(Vm *vm, Object *subject, const ErrorObject *trace);
/* An error's own, which is made once. */
CHECKED Value error_stack(Vm *vm, ErrorObject *error);
