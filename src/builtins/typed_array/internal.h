/* What the files of this folder share. */
#pragma once

#include "builtins/array/sequence.h"
#include "runtime/typed_array.h"

/* RequireInternalSlot of the receiver. */
CHECKED static inline View *this_typed_array(Vm *vm, Args args)
{
    if (likely(is_kind(this_arg(args), KIND_TYPED_ARRAY)))
        return as_view(this_arg(args));
    throw_type_error(vm, "this is not a typed array.");
    return NULL;
}

/* ValidateTypedArray of the receiver, and its length. `method` is the whole name. */
CHECKED static inline View *open_typed_array(Vm *vm, Args args, const char *method, Sequence *sequence)
{
    View *view = this_typed_array(vm, args);
    if (!view)
        return NULL;
    *sequence = (Sequence){ .object = &view->object, .length = (int64_t)view_length(view), .typed = true };
    return sequence->length > 0 || require_in_bounds(vm, view, method) ? view : NULL;
}

#define TYPED(method) "%TypedArray%.prototype." method

static inline uint8_t *element_address(const View *view, int64_t index)
{
    return view_bytes(view) + (index << view->shift);
}

CHECKED bool require_attached(Vm *vm, const ArrayBuffer *buffer, const char *method);

/* Throws if only one of them holds BigInts. */
CHECKED bool require_same_content(Vm *vm, const View *first, const View *second);

/* TypedArraySpeciesCreate, with a length. */
CHECKED View *typed_array_species_new(Vm *vm, View *exemplar, int64_t length);
CHECKED View *typed_array_species_view(Vm *vm, View *exemplar, size_t offset, size_t length,
                                       bool tracks_length);

/* Converts and copies elements that are in bounds on both sides, even if they overlap. Throws if only one
 * side holds BigInts. */
CHECKED bool typed_array_copy(Vm *vm, View *target, size_t start, const View *source, size_t count);
/* A new array of the same type and contents. */
View *typed_array_clone(Vm *vm, const View *source);
/* Sets `count` elements from those of an array-like. */
CHECKED bool typed_array_copy_values(Vm *vm, View *target, size_t start, Object *source, int64_t count);

Value typed_array_sort(Vm *vm, Args args);
Value typed_array_to_sorted(Vm *vm, Args args);
Value typed_array_set_elements(Vm *vm, Args args);
Value typed_array_fill(Vm *vm, Args args);
Value typed_array_copy_within(Vm *vm, Args args);
Value typed_array_reverse(Vm *vm, Args args);
Value typed_array_to_reversed(Vm *vm, Args args);
Value typed_array_with(Vm *vm, Args args);
Value typed_array_slice(Vm *vm, Args args);
Value typed_array_subarray(Vm *vm, Args args);

Value bytes_from_base64(Vm *vm, Args args);
Value bytes_from_hex(Vm *vm, Args args);
Value bytes_set_from_base64(Vm *vm, Args args);
Value bytes_set_from_hex(Vm *vm, Args args);
Value bytes_to_base64(Vm *vm, Args args);
Value bytes_to_hex(Vm *vm, Args args);
