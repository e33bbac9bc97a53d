/* A value that is not what the script took it for. A function that returns bool says whether it advised. */
#pragma once

#include "sandbox/advice/internal.h"

/* A value, and how the script wrote it. */
typedef struct Suspect {
    Value value;
    Text source;
    const char *written;
} Suspect;

Suspect suspect_of(Advice *advice, Value value, Text source);
void advise_of_type(Advice *advice, Suspect suspect);
/* Its keyword is empty unless the expression is a variable that is declared before the error. */
Declaration declaration_of(Advice *advice, Text expression);
bool advise_of_semicolon(Advice *advice, Text expression);
/* For a promise that was not awaited, or a function that was not called. */
bool advise_of_unfinished(Advice *advice, Suspect suspect);
bool suggest_near_name(Advice *advice, Suspect suspect, Text name);
/* Suggests the member that is an array, or if `wanted` isn't EMPTY, the one that has that key. */
bool suggest_member(Advice *advice, Suspect suspect, Key wanted, Text name);

bool is_array_value(Value value);
bool is_sequence(Value value);
bool is_plain_object(Value value);
bool is_map(Value value);
/* Whether the value has the property at all, be it an accessor. */
bool has_property(Vm *vm, Value value, Key key);
