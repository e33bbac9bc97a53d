/* Buffers and their views, as far as the interpreter needs to know them. */
#pragma once

#include "runtime/object.h"

typedef enum ElementType {
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_UINT8_CLAMPED,
    ELEMENT_INT16,
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_FLOAT16,
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT64,
    ELEMENT_BIGINT64,
    ELEMENT_BIGUINT64,
} ElementType;

/* Of a buffer. Every element of a view thus has an array index. */
#define MAX_BYTE_LENGTH ((size_t)UINT32_MAX)

extern const Exotic typed_array_exotic;

/* Log2 of an element's size. */
unsigned element_shift(ElementType type);
/* Such as "Uint8Array". */
const char *typed_array_name(ElementType type);
Intrinsic typed_array_constructor(ElementType type);
Intrinsic typed_array_prototype(ElementType type);

static inline bool element_is_bigint(ElementType type)
{
    return type >= ELEMENT_BIGINT64;
}

static inline bool element_is_float(ElementType type)
{
    return type >= ELEMENT_FLOAT16 && type <= ELEMENT_FLOAT64;
}

/* Converts a value, which can run script, to an element in the low bytes of `bits`. */
CHECKED bool element_from_value(Vm *vm, ElementType type, Value value, uint64_t *bits);
/* `bytes` need not be aligned, here or in the next two. */
Value element_to_value(Vm *vm, ElementType type, const void *bytes);

static inline uint64_t element_load(const void *bytes, unsigned shift)
{
    uint64_t bits = 0;
    if (shift == 0)
        memcpy(&bits, bytes, 1);
    else if (shift == 1)
        memcpy(&bits, bytes, 2);
    else if (shift == 2)
        memcpy(&bits, bytes, 4);
    else
        memcpy(&bits, bytes, 8);
    return bits;
}

static inline void element_store(void *bytes, unsigned shift, uint64_t bits)
{
    if (shift == 0)
        memcpy(bytes, &bits, 1);
    else if (shift == 1)
        memcpy(bytes, &bits, 2);
    else if (shift == 2)
        memcpy(bytes, &bits, 4);
    else
        memcpy(bytes, &bits, 8);
}

/* IEEE 754 binary16, rounded to nearest, ties to even. */
uint16_t float16_from_double(double number);
double float16_to_double(uint16_t bits);

typedef struct ArrayBuffer {
    Object object;
    uint8_t *bytes; /* from meter_allocate(); resizing may move them */
    size_t length;  /* 0 once detached */
    size_t capacity;
    size_t max_length;
    bool resizable, detached;
} ArrayBuffer;

/* A typed array or a DataView. */
typedef struct View {
    Object object;
    ArrayBuffer *buffer;
    size_t offset; /* in bytes */
    size_t length; /* in elements; unused if it tracks the buffer's */
    uint8_t type;
    uint8_t shift; /* log2 of an element's size */
    bool tracks_length;
} View;

static inline View *as_view(Value value)
{
    return (View *)as_object(value);
}

/* Whether its buffer is detached, or has shrunk from under it. */
static inline bool view_is_out_of_bounds(const View *view)
{
    size_t needed = view->tracks_length ? 0 : view->length << view->shift;
    return view->buffer->detached || view->offset + needed > view->buffer->length;
}

/* In elements, as of now: 0 if the view is out of bounds. */
static inline size_t view_length(const View *view)
{
    size_t available = view->buffer->length;
    if (unlikely(view->offset > available))
        return 0;
    size_t fitting = (available - view->offset) >> view->shift;
    return view->tracks_length ? fitting : view->length <= fitting ? view->length : 0;
}

static inline uint8_t *view_bytes(const View *view)
{
    return view->buffer->bytes + view->offset;
}

/* TypedArrayGetElement: undefined if `index` is out of range. */
Value typed_array_get(Vm *vm, const View *view, size_t index);
/* TypedArraySetElement: converts, which can run script, then stores if `index` is in range. */
CHECKED bool typed_array_set(Vm *vm, View *view, size_t index, Value value);

/* These throw a RangeError past the maximum length. */
CHECKED ArrayBuffer *array_buffer_new(Vm *vm, size_t length);
CHECKED View *typed_array_new(Vm *vm, ElementType type, size_t length);
void array_buffer_detach(ArrayBuffer *buffer);

/* The same with a shape of the caller's, such as a subclass's. */
CHECKED ArrayBuffer *array_buffer_new_shaped(Vm *vm, Shape *shape, size_t length);
CHECKED View *typed_array_new_shaped(Vm *vm, Shape *shape, ElementType type, size_t length);

/* A view of `length` elements, which the caller has checked. A DataView's type is ELEMENT_UINT8. */
View *view_new(Vm *vm, Shape *shape, ElementType type, ArrayBuffer *buffer, size_t offset, size_t length);

/* Throws a TypeError, which names the method, if the view is out of bounds. */
CHECKED bool require_in_bounds(Vm *vm, const View *view, const char *method);
