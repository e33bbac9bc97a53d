/* console.table()'s layout. */
#pragma once

#include "web/web.h"

/* Appends the rows of `data` as a Markdown table. `columns` may be an array of the keys to show.
 * It stops soon after the buffer's length has passed `limit`. */
CHECKED bool table_print(Vm *vm, Buffer *out, Object *data, Value columns, size_t limit);
