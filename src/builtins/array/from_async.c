/* Array.fromAsync(). The standard writes it as an async function: here each stretch between two awaits is a
 * Stage, and the function's variables are a Gathering. */
#include "builtins/array/internal.h"
#include "runtime/generator.h"
#include "runtime/promise.h"

typedef struct Gathering Gathering;

/* Takes what was awaited. Returns false if it throws. */
typedef bool (*Stage)(Vm *vm, Gathering *gathering, Value awaited);

struct Gathering {
    Cell cell;
    Promise *promise;
    Object *result;
    Value mapper, mapper_this;
    Value iterator, next; /* EMPTY for an array-like */
    Object *array_like;
    int64_t index, length;
    Stage stage;
    bool must_close; /* whether a failure now has to close the iterator */
    Value failure;   /* while that goes on */
};

static bool resume(Vm *vm, PromiseState state, Value value, Value first, Value second);

static bool await(Vm *vm, Gathering *gathering, Value value, Stage stage)
{
    gathering->stage = stage;
    return !is_thrown(value) && promise_await(vm, value, resume, internal_value(gathering), UNDEFINED);
}

static bool finish(Vm *vm, Gathering *gathering)
{
    if (!set_length(vm, gathering->result, gathering->index))
        return false;
    promise_resolve(vm, gathering->promise, object_value(gathering->result));
    return true;
}

static bool request_item(Vm *vm, Gathering *gathering);

static bool store_item(Vm *vm, Gathering *gathering, Value item)
{
    return put_element(vm, gathering->result, gathering->index++, item) && request_item(vm, gathering);
}

static bool map_item(Vm *vm, Gathering *gathering, Value item)
{
    if (gathering->mapper == UNDEFINED)
        return store_item(vm, gathering, item);
    Value mapped =
        call2(vm, gathering->mapper, gathering->mapper_this, item, integer_value(gathering->index));
    return await(vm, gathering, mapped, store_item);
}

static bool unwrap_result(Vm *vm, Gathering *gathering, Value result)
{
    Answer done = iterator_result_is_done(vm, result);
    if (done != ANSWER_NO)
        return done == ANSWER_YES && finish(vm, gathering);
    Value item = object_get(vm, as_object(result), ATOM(value));
    if (is_thrown(item))
        return false;
    gathering->must_close = true;
    return map_item(vm, gathering, item);
}

static bool request_item(Vm *vm, Gathering *gathering)
{
    gathering->must_close = false;
    if (!gathering->array_like)
        return await(vm, gathering, call0(vm, gathering->next, gathering->iterator), unwrap_result);
    if (gathering->index >= gathering->length)
        return finish(vm, gathering);
    return await(vm, gathering, read_element(vm, gathering->array_like, gathering->index), map_item);
}

/* Rejects with the pending exception, after AsyncIteratorClose where that is due, whose own outcome is lost.
 */
static void fail(Vm *vm, Gathering *gathering)
{
    gathering->failure = take_exception(vm);
    if (gathering->must_close) {
        Value close = get_method(vm, gathering->iterator, ATOM(return));
        if (is_callable(close) && await(vm, gathering, call0(vm, close, gathering->iterator), NULL))
            return;
        take_exception(vm);
    }
    promise_reject(vm, gathering->promise, gathering->failure);
}

static bool resume(Vm *vm, PromiseState state, Value value, Value first, Value second UNUSED)
{
    Gathering *gathering = as_internal(first);
    if (gathering->failure != EMPTY) {
        promise_reject(vm, gathering->promise, gathering->failure);
    } else if (state == PROMISE_REJECTED) {
        throw_value(vm, value);
        fail(vm, gathering);
    } else if (!gathering->stage(vm, gathering, value)) {
        fail(vm, gathering);
    }
    return true;
}

static bool open_array_like(Vm *vm, Gathering *gathering, Value constructor, Value items)
{
    gathering->array_like = to_object(vm, items);
    if (!gathering->array_like || !length_of_array_like(vm, gathering->array_like, &gathering->length))
        return false;
    gathering->result = array_from_constructor(vm, constructor, gathering->length);
    return gathering->result != NULL;
}

static bool open_items(Vm *vm, Gathering *gathering, Value constructor, Value items)
{
    Value method = get_method(vm, items, SYMBOL(asyncIterator));
    bool sync = method == UNDEFINED;
    if (sync)
        method = get_method(vm, items, SYMBOL(iterator));
    if (method == UNDEFINED)
        return open_array_like(vm, gathering, constructor, items);
    if (is_thrown(method))
        return false;
    gathering->result = array_from_constructor(vm, constructor, -1);
    Iterator iterator;
    if (!gathering->result || !iterator_open_with(vm, &iterator, items, method))
        return false;
    if (sync) {
        Value wrapper = async_from_sync_iterator_new(vm, iterator.object, iterator.next);
        if (!iterator_open_direct(vm, &iterator, as_object(wrapper)))
            return false;
    }
    gathering->iterator = iterator.object;
    gathering->next = iterator.next;
    return true;
}

Value array_from_async(Vm *vm, Args args)
{
    Gathering *gathering = NEW_RECORD(vm, Gathering);
    gathering->promise = promise_new(vm);
    gathering->mapper = arg(args, 1);
    gathering->mapper_this = arg(args, 2);
    if ((gathering->mapper != UNDEFINED && !require_callable(vm, gathering->mapper)) ||
        !open_items(vm, gathering, this_arg(args), arg(args, 0)) || !request_item(vm, gathering))
        fail(vm, gathering);
    return object_value(gathering->promise);
}
