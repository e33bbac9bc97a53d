#include "unicode/identifier.h"

#include "unicode/identifier_tables.inc"

bool unicode_is_id_start(uint32_t code_point)
{
    return identifier_role(code_point) == ROLE_START;
}

bool unicode_is_id_continue(uint32_t code_point)
{
    return identifier_role(code_point) != ROLE_NONE;
}
