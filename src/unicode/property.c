#include "unicode/property.h"

typedef enum PropertyKind {
    PROPERTY_BINARY = 1,
    PROPERTY_CATEGORY = 2,
    PROPERTY_SCRIPT = 4,
    PROPERTY_SCRIPT_EXTENSIONS = 8,
} PropertyKind;

typedef struct PropertyRow {
    uint8_t kind;
    /* A part of property_names, in which each alias has a space on both sides. */
    uint16_t names_offset;
    uint8_t names_length;
    /* Where its numbers start in property_data, at 7 bits a byte. */
    uint32_t data_offset;
    uint16_t bound_count;
    uint16_t string_count;
} PropertyRow;

#include "unicode/property_tables.inc"

static bool lists_alias(Text list, Text alias)
{
    for (size_t at = 1; at + alias.length < list.length; at++) {
        if (list.data[at - 1] == ' ' && list.data[at + alias.length] == ' ' &&
            memcmp(list.data + at, alias.data, alias.length) == 0)
            return true;
    }
    return false;
}

static unsigned kinds_named(Text name)
{
    if (name.length == 0)
        return PROPERTY_BINARY | PROPERTY_CATEGORY;
    if (lists_alias(TEXT(" gc General_Category "), name))
        return PROPERTY_CATEGORY;
    if (lists_alias(TEXT(" sc Script "), name))
        return PROPERTY_SCRIPT;
    return lists_alias(TEXT(" scx Script_Extensions "), name) ? PROPERTY_SCRIPT_EXTENSIONS : 0;
}

bool unicode_find_property(Text name, Text value, UnicodeProperty *property)
{
    unsigned kinds = kinds_named(name);
    for (const PropertyRow *row = property_rows; row < property_rows + COUNT_OF(property_rows); row++) {
        Text aliases = { property_names + row->names_offset, row->names_length };
        if ((row->kind & kinds) && lists_alias(aliases, value)) {
            *property = (UnicodeProperty){
                .bound_count = row->bound_count,
                .string_count = row->string_count,
                .next = property_data + row->data_offset,
            };
            return true;
        }
    }
    return false;
}

static uint32_t next_number(UnicodeProperty *property)
{
    uint32_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *property->next++;
        number |= (byte & 0x7FU) << shift;
        if (byte < 0x80)
            return number;
    }
}

uint32_t unicode_property_next_bound(UnicodeProperty *property)
{
    property->bound += next_number(property);
    return property->bound;
}

uint32_t unicode_property_next_string(UnicodeProperty *property)
{
    uint32_t length = next_number(property);
    /* It starts like the string before it. */
    for (uint32_t at = next_number(property); at < length; at++)
        property->string[at] = next_number(property);
    return length;
}
