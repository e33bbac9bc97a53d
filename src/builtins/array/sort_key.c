/* Follows a comparator's first instructions, noting for each register which read of which argument it holds.
 * An instruction that isn't known here ends the attempt, and the comparator is then simply called. */
#include "builtins/array/sort_key.h"

#include "builtins/date/date.h"
#include "runtime/routine.h"

enum {
    MOST_REGISTERS = 32,
    MOST_INSTRUCTIONS = 32
};

typedef enum Holding {
    HOLDS_UNKNOWN,
    HOLDS_READ,
    HOLDS_ITERATOR, /* over that read */
} Holding;

typedef struct Register {
    uint8_t holding;
    uint8_t argument, read;
    uint8_t position; /* of an iterator */
} Register;

typedef struct Tracer {
    SortKey *key;
    Register registers[MOST_REGISTERS];
} Tracer;

static Register traced_read(SortKey *key, Register source, Key name)
{
    bool iterates = source.holding == HOLDS_ITERATOR;
    uint8_t read = 1;
    for (; read < key->read_count; read++) {
        const KeyRead *known = &key->reads[read];
        if (known->source == source.read && known->key == name && known->iterates == iterates)
            break;
    }
    if (source.holding == HOLDS_UNKNOWN || read == MOST_KEY_READS)
        return (Register){ HOLDS_UNKNOWN };
    if (read == key->read_count)
        key->reads[key->read_count++] = (KeyRead){ .source = source.read, .iterates = iterates, .key = name };
    return (Register){ .holding = HOLDS_READ, .argument = source.argument, .read = read };
}

static Key key_of_cache(Vm *vm, const Routine *routine, Word cache)
{
    const uint32_t *keys = program_at(routine->unit->program, routine->code->cache_keys);
    return string_value(unit_string(vm, routine->unit, keys[cache]));
}

/* Returns the instruction's length, or 0 if it does more than read an argument. */
static unsigned trace(Vm *vm, Tracer *tracer, const Routine *routine, const Word *pc)
{
    Register *registers = tracer->registers;
    Register result;
    unsigned length;
    switch (*pc) {
    case OP_MOVE:
        result = registers[pc[2]];
        length = LENGTH_MOVE;
        break;
    case OP_GET_FIELD:
    case OP_GET_LENGTH:
        result = traced_read(tracer->key, registers[pc[2]], key_of_cache(vm, routine, pc[3]));
        length = LENGTH_GET_FIELD;
        break;
    case OP_GET_ELEMENT_INT:
        result = traced_read(tracer->key, registers[pc[2]], index_key(pc[3]));
        length = LENGTH_GET_ELEMENT_INT;
        break;
    case OP_ITERATE:
        result = registers[pc[2]];
        result.holding = result.holding == HOLDS_READ ? HOLDS_ITERATOR : HOLDS_UNKNOWN;
        /* So that the source is checked even if it is never stepped. */
        if (traced_read(tracer->key, result, index_key(0)).holding == HOLDS_UNKNOWN)
            return 0;
        registers[pc[1] + 1].holding = HOLDS_UNKNOWN;
        length = LENGTH_ITERATE;
        break;
    case OP_ITERATOR_STEP:
        result = traced_read(tracer->key, registers[pc[2]], index_key(registers[pc[2]].position++));
        length = LENGTH_ITERATOR_STEP;
        break;
    case OP_ITERATOR_SKIP:
        result = traced_read(tracer->key, registers[pc[1]], index_key(registers[pc[1]].position++));
        return result.holding == HOLDS_READ ? LENGTH_ITERATOR_SKIP : 0;
    case OP_ITERATOR_CLOSE:
        return registers[pc[1]].holding == HOLDS_ITERATOR ? LENGTH_ITERATOR_CLOSE : 0;
    case OP_REQUIRE_COERCIBLE: /* no read that is nullish is accepted */
        return registers[pc[1]].holding == HOLDS_READ ? LENGTH_REQUIRE_COERCIBLE : 0;
    default:
        return 0;
    }
    registers[pc[1]] = result;
    return result.holding == HOLDS_UNKNOWN ? 0 : length;
}

static const Word *jump_target(const Word *instruction, const Word *operand)
{
    int32_t distance;
    memcpy(&distance, operand, sizeof distance);
    return instruction + distance;
}

/* Whether the code at `pc` returns that register at once if it is truthy. */
static bool returns_if_truthy(const Word *pc, Word result)
{
    for (int jumps = 0; jumps < MOST_INSTRUCTIONS && *pc == OP_JUMP_IF_TRUE && pc[1] == result; jumps++)
        pc = jump_target(pc, pc + 2);
    return *pc == OP_RETURN && pc[1] == result;
}

bool sort_key_find(Vm *vm, Value comparator, SortKey *key)
{
    if (!is_kind(comparator, KIND_CLOSURE) ||
        !is_unmodified(vm, GUARD_OBJECT | GUARD_ARRAY | GUARD_ITERATORS | GUARD_DATE))
        return false;
    const Routine *routine = ((Closure *)as_object(comparator))->routine;
    if ((routine->flags & (CODE_ASYNC | CODE_GENERATOR)) || routine->parameter_count != 2 ||
        routine->code->register_count > MOST_REGISTERS)
        return false;
    *key = (SortKey){ .read_count = 1 };
    Tracer tracer = { .key = key };
    for (uint8_t argument = 0; argument < 2; argument++)
        tracer.registers[REGISTER_FIRST_PARAMETER + argument] =
            (Register){ .holding = HOLDS_READ, .argument = argument };

    const Word *pc = routine->entry;
    for (int count = 0; *pc != OP_SUBTRACT; count++) {
        unsigned length = *pc == OP_JUMP ? 0 : trace(vm, &tracer, routine, pc);
        if (count == MOST_INSTRUCTIONS || (length == 0 && *pc != OP_JUMP))
            return false;
        pc = length ? pc + length : jump_target(pc, pc + 1);
    }
    Register left = tracer.registers[pc[2]], right = tracer.registers[pc[3]];
    key->subtracted = left.read;
    key->descending = left.argument == 1;
    key->breaks_ties = pc[LENGTH_SUBTRACT] != OP_RETURN;
    return left.holding == HOLDS_READ && right.holding == HOLDS_READ && left.read == right.read &&
           left.argument != right.argument && returns_if_truthy(pc + LENGTH_SUBTRACT, pc[1]);
}

static NOINLINE Value read_property(Vm *vm, KeyRead *read, Object *object)
{
    Value value = object->shape->exotic ? EMPTY : object_peek(vm, object, read->key);
    int32_t slot = value == EMPTY ? NOT_FOUND : shape_find(object->shape, read->key);
    if (slot != NOT_FOUND && shape_is_shared(object->shape)) {
        read->known_shape = object->shape;
        read->slot = (uint32_t)slot;
    }
    return value;
}

/* EMPTY if it can't be had without a closer look. */
static inline Value read_plainly(Vm *vm, KeyRead *read, Value source)
{
    if (!is_object(source))
        return is_string(source) && read->key == ATOM(length) ? int_value((int32_t)as_string(source)->length)
                                                              : EMPTY;
    Object *object = as_object(source);
    if (likely(object->shape == read->known_shape))
        return object->slots[read->slot];
    if (is_index_key(read->key))
        return !read->iterates || iterates_by_index(vm, source) ? dense_element(object, key_index(read->key))
                                                                : EMPTY;
    if (object->cell.kind == KIND_ARRAY && read->key == ATOM(length))
        return integer_value(as_array(source)->length);
    return read_property(vm, read, object);
}

bool sort_key_read(Vm *vm, SortKey *key, Value element, double *number)
{
    spend_fuel(vm, (size_t)key->read_count * FUEL_PER_STEP);
    Value values[MOST_KEY_READS];
    for (unsigned read = 0; read < key->read_count; read++) {
        Value value = read ? read_plainly(vm, &key->reads[read], values[key->reads[read].source]) : element;
        if (value == EMPTY || is_nullish(value))
            return false;
        values[read] = value;
    }
    Value value = values[key->subtracted]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): it is one of
                                              the reads */
    if (likely(is_number(value)))
        *number = as_number(value);
    else if (is_object(value) && as_object(value)->shape == vm->instance_shapes[INTRINSIC_DATE_PROTOTYPE])
        *number = date_time(as_object(value));
    else
        return false;
    return !__builtin_isnan(*number);
}
