/* The `arguments` object. */
#pragma once

#include "runtime/function.h"

/* An element that still has plain attributes is in `elements`: as a value, or as the box of the parameter
 * that it is tied to. Any other is a property in the shape, and its place here is EMPTY or, while it stays
 * tied, still the box. */
typedef struct Arguments {
    Object object;
    uint32_t count;
    Value elements[];
} Arguments;

/* The element if it is plain and not tied; else EMPTY, which settles nothing. */
static inline Value plain_argument(const Arguments *arguments, int64_t index)
{
    Value element = (uint64_t)index < arguments->count ? arguments->elements[index] : EMPTY;
    return has_tag(element, TAG_INTERNAL) ? EMPTY : element;
}

/* `function` is the callee, or EMPTY where reading `callee` must throw. */
Arguments *arguments_new(Vm *vm, Args args, Value function);

static inline void arguments_tie(Arguments *arguments, uint32_t index, Value box)
{
    if (index < arguments->count)
        arguments->elements[index] = box;
}
