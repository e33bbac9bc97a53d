/* Values as console.log() prints them. These run getters and toJSON(), and print what those throw.
 *
 * Each stops soon after the buffer's length has passed `limit`, so that work is bounded by what is kept.
 */
#pragma once

#include "web/web.h"

/* As an argument of console.log(): a string as it is. */
void inspect(Vm *vm, Buffer *out, Value value, size_t limit);
/* As a member of another value: a string in quotes. */
void inspect_quoted(Vm *vm, Buffer *out, Value value, size_t limit);
/* A whole line: the first argument may be a format, and the rest are joined by spaces. */
void inspect_arguments(Vm *vm, Buffer *out, Args args, size_t limit);
