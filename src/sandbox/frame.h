/* An error's frame: its line of source, and a caret under the place. */
#pragma once

#include "runtime/error_stack.h"

enum {
    MAX_FRAME_BYTES = 1024
};

/* Of a long line it shows only the part around the place, so it appends at most MAX_FRAME_BYTES. */
void frame_append(Buffer *out, SourcePlace place);
