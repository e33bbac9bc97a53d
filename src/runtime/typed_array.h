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

typedef struct ArrayBuffer {
    Object object;
    uint8_t *bytes; /* from meter_allocate(); resizing may move them */
    size_t length;  /* 0 once detached */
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
