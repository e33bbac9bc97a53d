#include "sandbox/names.h"

#include "base/utf.h"

cordon_text take_name_part(cordon_function *rest, bool *last)
{
    if (rest->part_count) {
        *last = --rest->part_count == 0;
        return *rest->parts++;
    }
    const char *dot = memchr(rest->name.data, '.', rest->name.length);
    *last = dot == NULL;
    if (*last)
        return rest->name;
    cordon_text part = { rest->name.data, (size_t)(dot - rest->name.data) };
    rest->name = (cordon_text){ dot + 1, rest->name.length - part.length - 1 };
    return part;
}

bool is_plain_name(cordon_text name)
{
    for (size_t at = 0; at < name.length; at++) {
        unsigned digit = digit_value((uint8_t)name.data[at]);
        if (digit == 36 ? name.data[at] != '_' && name.data[at] != '$' : digit < 10 && at == 0)
            return false;
    }
    return name.length > 0;
}
