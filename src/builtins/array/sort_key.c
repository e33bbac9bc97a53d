/* Follows a comparator's instructions three times: supposing that its first argument's key is the less, the
 * greater, and neither. A register holds a read of an argument, or a number of which only the sign is known.
 * An instruction that isn't known here ends the attempt, and the comparator is then simply called. */
#include "builtins/array/sort_key.h"

#include "builtins/date/date.h"
#include "runtime/routine.h"

enum {
    MOST_REGISTERS = 32,
    MOST_INSTRUCTIONS = 48,
    NO_READ = UINT8_MAX,
    NO_SIGN = 2
};

typedef enum Holding {
    HOLDS_UNKNOWN,
    HOLDS_READ,
    HOLDS_LOCALE_COMPARE, /* the method of that read */
    HOLDS_ITERATOR,       /* over that read */
    HOLDS_SIGN,
} Holding;

typedef struct Register {
    Holding holding;
    uint8_t argument, read;
    uint8_t position; /* of an iterator */
    int sign;
} Register;

typedef struct Tracer {
    Vm *vm;
    const Routine *routine;
    SortKey *key;
    int supposed; /* the sign of the first argument's key less the second's */
    Register registers[MOST_REGISTERS];
} Tracer;

static const Register unknown = { .holding = HOLDS_UNKNOWN };

static Register traced_read(SortKey *key, Register source, Key name, bool iterates)
{
    uint8_t read = 1;
    for (; read < key->read_count; read++) {
        const KeyRead *known = &key->reads[read];
        if (known->source == source.read && known->key == name && known->iterates == iterates)
            break;
    }
    if (source.holding != (iterates ? HOLDS_ITERATOR : HOLDS_READ) || read == MOST_KEY_READS)
        return unknown;
    if (read == key->read_count)
        key->reads[key->read_count++] = (KeyRead){ .source = source.read, .iterates = iterates, .key = name };
    return (Register){ .holding = HOLDS_READ, .argument = source.argument, .read = read };
}

/* How two registers compare, if they hold the two keys. The first such pair says what the key is. */
static Register traced_order(Tracer *tracer, Register left, Register right, uint8_t use)
{
    SortKey *key = tracer->key;
    if (left.holding != HOLDS_READ || right.holding != HOLDS_READ || left.read != right.read ||
        left.argument == right.argument || (key->compared != NO_READ && key->compared != left.read))
        return unknown;
    key->compared = left.read;
    key->uses |= use;
    return (Register){ .holding = HOLDS_SIGN,
                       .sign = left.argument == 0 ? tracer->supposed : -tracer->supposed };
}

static Key key_of_cache(const Tracer *tracer, Word cache)
{
    const Routine *routine = tracer->routine;
    const uint32_t *keys = program_at(routine->unit->program, routine->code->cache_keys);
    return string_value(unit_string(tracer->vm, routine->unit, keys[cache]));
}

static int32_t long_operand(const Word *operand)
{
    int32_t integer;
    memcpy(&integer, operand, sizeof integer);
    return integer;
}

static Register traced_step(SortKey *key, Register *iterator)
{
    return traced_read(key, *iterator, index_key(iterator->position++), true);
}

/* Its first step is noted at once, so that the source is checked even if it is never stepped. */
static Register traced_iterator(SortKey *key, Register source)
{
    source.holding = source.holding == HOLDS_READ ? HOLDS_ITERATOR : HOLDS_UNKNOWN;
    return traced_read(key, source, index_key(0), true).holding == HOLDS_READ ? source : unknown;
}

static bool trace_unpack(Tracer *tracer, const Word *pc)
{
    Register iterator = traced_iterator(tracer->key, tracer->registers[pc[2]]),
             *out = &tracer->registers[pc[1]];
    for (Word position = 0; position < pc[3]; position++) {
        out[position] = traced_step(tracer->key, &iterator);
        if (out[position].holding == HOLDS_UNKNOWN)
            return false;
    }
    return iterator.holding == HOLDS_ITERATOR;
}

/* Each of these two returns the next instruction, or NULL if this one does what can't be followed. */

static const Word *trace_value(Tracer *tracer, const Word *pc)
{
    Register *registers = tracer->registers;
    Register result = unknown;
    switch (*pc) {
    case OP_MOVE_TWO:
        registers[pc[1]] = registers[pc[2]];
        registers[pc[3]] = registers[pc[4]];
        return pc + LENGTH_MOVE_TWO;
    case OP_UNPACK:
        return trace_unpack(tracer, pc) ? pc + LENGTH_UNPACK : NULL;
    case OP_REQUIRE_COERCIBLE: /* no read that is nullish is accepted */
        return registers[pc[1]].holding == HOLDS_READ ? pc + LENGTH_REQUIRE_COERCIBLE : NULL;
    case OP_ITERATOR_SKIP:
        return traced_step(tracer->key, &registers[pc[1]]).holding == HOLDS_READ ? pc + LENGTH_ITERATOR_SKIP
                                                                                 : NULL;
    case OP_ITERATOR_CLOSE:
        return registers[pc[1]].holding == HOLDS_ITERATOR ? pc + LENGTH_ITERATOR_CLOSE : NULL;
    case OP_ITERATE:
        result = traced_iterator(tracer->key, registers[pc[2]]);
        registers[pc[1] + 1] = unknown;
        break;
    case OP_ITERATOR_STEP:
        result = traced_step(tracer->key, &registers[pc[2]]);
        break;
    case OP_MOVE:
        result = registers[pc[2]];
        break;
    case OP_LOAD_INT:
        result = (Register){ .holding = HOLDS_SIGN,
                             .sign = (long_operand(pc + 2) > 0) - (long_operand(pc + 2) < 0) };
        break;
    case OP_GET_FIELD:
    case OP_GET_LENGTH:
        result = traced_read(tracer->key, registers[pc[2]], key_of_cache(tracer, pc[3]), false);
        break;
    case OP_GET_ELEMENT_INT:
        result = traced_read(tracer->key, registers[pc[2]], index_key(pc[3]), false);
        break;
    case OP_SUBTRACT:
        result = traced_order(tracer, registers[pc[2]], registers[pc[3]], KEYS_SUBTRACTED);
        break;
    case OP_GET_METHOD: /* which only a string is sure to have, so it must be of the key */
        result = registers[pc[1] + 1] = registers[pc[2]];
        if (!string_equals_ascii(as_string(key_of_cache(tracer, pc[3])), "localeCompare") ||
            traced_order(
                tracer, result,
                (Register){ .holding = HOLDS_READ, .argument = !result.argument, .read = result.read },
                KEYS_COLLATED)
                    .holding == HOLDS_UNKNOWN)
            return NULL;
        result.holding = HOLDS_LOCALE_COMPARE;
        break;
    case OP_CALL_METHOD:
    case OP_CALL_METHOD_WITH_LAST:
        if (registers[pc[2]].holding == HOLDS_LOCALE_COMPARE && pc[3] == 1)
            result = traced_order(tracer, registers[pc[2] + 1],
                                  registers[*pc == OP_CALL_METHOD ? pc[2] + 2 : pc[4]], KEYS_COLLATED);
        break;
    default:
        break;
    }
    static const uint8_t lengths[] = {
#define OP(name, a, b, c, d) LENGTH_##name,
#include "compiler/opcodes.def"
#undef OP
    };
    if (result.holding == HOLDS_UNKNOWN)
        return NULL;
    registers[pc[1]] = result;
    return pc + lengths[*pc];
}

static const Word *trace(Tracer *tracer, const Word *pc)
{
    const Register *registers = tracer->registers;
    switch (*pc) {
    case OP_JUMP:
        return pc + long_operand(pc + 1);
    case OP_JUMP_IF_TRUE:
    case OP_JUMP_IF_FALSE:
        if (registers[pc[1]].holding != HOLDS_SIGN)
            return NULL;
        return pc + ((registers[pc[1]].sign != 0) == (*pc == OP_JUMP_IF_TRUE) ? long_operand(pc + 2)
                                                                              : LENGTH_JUMP_IF_TRUE);
    case OP_JUMP_IF_LESS:
    case OP_JUMP_IF_GREATER:
    case OP_JUMP_IF_STRICT_EQUAL: {
        int sign = *pc == OP_JUMP_IF_LESS ? -1 : *pc == OP_JUMP_IF_GREATER;
        Register order =
            traced_order(tracer, registers[pc[1]], registers[pc[2]], sign ? KEYS_RELATED : KEYS_EQUATED);
        if (order.holding != HOLDS_SIGN)
            return NULL;
        return pc + ((order.sign == sign) == pc[5] ? long_operand(pc + 3) : LENGTH_JUMP_IF_LESS);
    }
    default:
        return trace_value(tracer, pc);
    }
}

/* The sign of the comparator's result, or NO_SIGN. */
static int traced_result(Vm *vm, const Routine *routine, SortKey *key, int supposed)
{
    Tracer tracer = { .vm = vm, .routine = routine, .key = key, .supposed = supposed };
    for (uint8_t argument = 0; argument < 2; argument++)
        tracer.registers[REGISTER_FIRST_PARAMETER + argument] =
            (Register){ .holding = HOLDS_READ, .argument = argument };
    const Word *pc = routine->entry;
    for (int count = 0; pc && *pc != OP_RETURN; count++)
        pc = count < MOST_INSTRUCTIONS ? trace(&tracer, pc) : NULL;
    return pc && tracer.registers[pc[1]].holding == HOLDS_SIGN ? tracer.registers[pc[1]].sign : NO_SIGN;
}

bool sort_key_find(Vm *vm, Value comparator, SortKey *key)
{
    if (!is_kind(comparator, KIND_CLOSURE) ||
        !is_unmodified(vm, GUARD_OBJECT | GUARD_ARRAY | GUARD_ITERATORS | GUARD_STRING | GUARD_DATE))
        return false;
    const Routine *routine = ((Closure *)as_object(comparator))->routine;
    if ((routine->flags & (CODE_ASYNC | CODE_GENERATOR)) || routine->parameter_count != 2 ||
        routine->code->register_count > MOST_REGISTERS)
        return false;
    *key = (SortKey){ .read_count = 1, .compared = NO_READ };
    int when_less = traced_result(vm, routine, key, -1);
    if ((when_less != -1 && when_less != 1) || traced_result(vm, routine, key, 1) != -when_less)
        return false;
    key->descending = when_less > 0;

    /* What only a tie leads to is left to the comparator, unless it needs nothing more to be true. */
    SortKey tied = *key;
    int when_equal = traced_result(vm, routine, &tied, 0);
    key->breaks_ties = when_equal < 0 || when_equal == NO_SIGN || tied.read_count > key->read_count ||
                       tied.uses != key->uses;
    /* Texts that collate alike may still differ. */
    return !(key->uses & KEYS_COLLATED) || key->uses == KEYS_COLLATED;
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

Value sort_key_read(Vm *vm, SortKey *key, Value element)
{
    spend_fuel(vm, (size_t)key->read_count * FUEL_PER_STEP);
    Value values[MOST_KEY_READS] = {};
    for (unsigned read = 0; read < key->read_count; read++) {
        values[read] = read ? read_plainly(vm, &key->reads[read], values[key->reads[read].source]) : element;
        if (values[read] == EMPTY || is_nullish(values[read]))
            return EMPTY;
    }
    Value value = values[key->compared];
    if (is_string(value))
        return key->uses & KEYS_SUBTRACTED ? EMPTY : string_value(flat_string(vm, value));
    if (is_object(value) && as_object(value)->shape == vm->instance_shapes[INTRINSIC_DATE_PROTOTYPE] &&
        !(key->uses & KEYS_EQUATED))
        value = number_value(date_time(as_object(value)));
    return is_number(value) && !__builtin_isnan(as_number(value)) && !(key->uses & KEYS_COLLATED) ? value
                                                                                                  : EMPTY;
}
