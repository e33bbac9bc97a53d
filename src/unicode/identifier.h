/* The classes of code points that source text is made of. */
#pragma once

#include "base/base.h"

/* The Unicode properties ID_Start and ID_Continue. ECMAScript adds `$` and `_` to both. */
bool unicode_is_id_start(uint32_t code_point);
bool unicode_is_id_continue(uint32_t code_point);

static inline bool unicode_is_line_terminator(uint32_t code_point)
{
    return code_point == '\n' || code_point == '\r' || (code_point | 1) == 0x2029;
}

/* ECMAScript's WhiteSpace or LineTerminator. */
static inline bool unicode_is_space(uint32_t code_point)
{
    if (code_point < 0x1680)
        return code_point == ' ' || code_point - '\t' <= '\r' - '\t' || code_point == 0xA0;
    return code_point == 0x1680 || code_point - 0x2000 <= 0xA || (code_point | 1) == 0x2029 ||
           code_point == 0x202F || code_point == 0x205F || code_point == 0x3000 || code_point == 0xFEFF;
}
