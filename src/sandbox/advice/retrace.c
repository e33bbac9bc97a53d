/* Finds the object from which a failing instruction's operand was read, as `order.customer` is for
 * `order.customer.address.city`.
 *
 * The error has a copy of the registers, but a temporary one has been overwritten by then, and an unused one
 * is garbage. So this takes the run of plain loads just before the failure, into which nothing jumps, and
 * which must therefore all have run. A register that one of them read is either the result of an earlier one,
 * which can be worked out again, or is still in the copy unless a later one wrote it.
 */
#include "runtime/interpreter.h"
#include "sandbox/advice/internal.h"

enum {
    MOST_LOADS = 12
};

typedef struct Trail {
    Vm *vm;
    const Routine *routine;
    const Value *registers;
    const Word *loads[MOST_LOADS]; /* oldest first; each writes its first operand */
    uint32_t count;
} Trail;

enum {
    IS_TARGET_NONE = 0,
    IS_TARGET_DEST = 0,
    IS_TARGET_REG = 0,
    IS_TARGET_SMALL = 0,
    IS_TARGET_COUNT = 0,
    IS_TARGET_CACHE = 0,
    IS_TARGET_INT = 0,
    IS_TARGET_CONSTANT = 0,
    IS_TARGET_TARGET = 1,
};

static const struct {
    uint8_t length;
    uint8_t target; /* the word at which its jump is, or 0 */
} layouts[] = {
#define OP(name, a, b, c, d)                                           \
    { LENGTH_##name, IS_TARGET_##a + IS_TARGET_##b * (1 + WORDS_##a) + \
                         IS_TARGET_##c * (1 + WORDS_##a + WORDS_##b) + \
                         IS_TARGET_##d * (1 + WORDS_##a + WORDS_##b + WORDS_##c) },
#include "compiler/opcodes.def"
#undef OP
};

static uint32_t table_length(const Word *pc)
{
    return *pc == OP_SWITCH ? pc[LENGTH_SWITCH - 1] : 0;
}

static const Word *next_instruction(Vm *vm, const Word *pc)
{
    spend_fuel(vm, FUEL_PER_STEP + table_length(pc));
    return pc + layouts[*pc].length + (size_t)table_length(pc) * WORDS_TARGET;
}

static bool is_plain_load(Word opcode)
{
    switch (opcode) {
    case OP_MOVE:
    case OP_LOAD_INT:
    case OP_LOAD_CONSTANT:
    case OP_GET_BOX:
    case OP_GET_BOX_CHECKED:
    case OP_GET_CAPTURE:
    case OP_GET_CAPTURED_BOX:
    case OP_GET_CAPTURED_BOX_CHECKED:
    case OP_GET_GLOBAL:
    case OP_GET_FIELD:
    case OP_GET_LENGTH:
    case OP_GET_ELEMENT:
    case OP_GET_ELEMENT_INT:
        return true;
    default:
        return false;
    }
}

static const Word *later_entry(const Word *latest, const Word *target, const Word *failure)
{
    return target > latest && target <= failure ? target : latest;
}

/* The last place up to `failure` at which the code can be entered other than from above. */
static const Word *last_entry(Vm *vm, const Routine *routine, const Word *failure)
{
    const Code *code = routine->code;
    const Word *latest = routine->entry;
    for (const Word *pc = routine->entry; pc < routine->entry + code->word_count;
         pc = next_instruction(vm, pc)) {
        if (layouts[*pc].target)
            latest = later_entry(latest, pc + read_wide(pc + layouts[*pc].target), failure);
        for (size_t index = 0; index < table_length(pc); index++)
            latest = later_entry(latest, pc + read_wide(pc + LENGTH_SWITCH + index * WORDS_TARGET), failure);
    }
    const Handler *handlers = program_at(routine->unit->program, code->handlers);
    for (uint32_t index = 0; index < code->handler_count; index++)
        latest = later_entry(latest, routine->entry + handlers[index].target, failure);
    return latest;
}

static const Word *instruction_at(Vm *vm, CodeSite site)
{
    const Word *pc = site.routine->entry;
    for (const Word *next; (next = next_instruction(vm, pc)) <= site.routine->entry + site.word;)
        pc = next;
    return pc;
}

static void collect_loads(Trail *trail, const Word *failure)
{
    for (const Word *pc = last_entry(trail->vm, trail->routine, failure); pc < failure;
         pc = next_instruction(trail->vm, pc)) {
        if (!is_plain_load(*pc)) {
            trail->count = 0;
            continue;
        }
        if (trail->count == MOST_LOADS)
            memmove((void *)trail->loads, (const void *)(trail->loads + 1),
                    --trail->count * sizeof *trail->loads);
        trail->loads[trail->count++] = pc;
    }
}

/* The last of the first `count` loads that writes this register, or NOT_FOUND. */
static int32_t last_writer(const Trail *trail, uint32_t count, Word number)
{
    while (count > 0 && trail->loads[count - 1][1] != number)
        count--;
    return (int32_t)count - 1;
}

static Value redo_load(const Trail *trail, uint32_t step);

/* What a register held when that load read it, or EMPTY. */
static Value operand_of(const Trail *trail, uint32_t step, Word number)
{
    int32_t writer = last_writer(trail, step, number);
    if (writer == last_writer(trail, trail->count, number))
        return trail->registers[number];
    return writer == NOT_FOUND ? EMPTY : redo_load(trail, (uint32_t)writer);
}

static Key key_of_cache(const Trail *trail, Word cache)
{
    const Program *program = trail->routine->unit->program;
    const uint32_t *keys = program_at(program, trail->routine->code->cache_keys);
    return key_from_units(trail->vm, program_string(program, keys[cache]));
}

static Read read_of(const Trail *trail, uint32_t step)
{
    const Word *pc = trail->loads[step];
    Value name = EMPTY;
    if (*pc == OP_GET_FIELD || *pc == OP_GET_LENGTH)
        name = key_of_cache(trail, pc[3]);
    else if (*pc == OP_GET_ELEMENT_INT)
        name = int_value(pc[3]);
    else if (*pc == OP_GET_ELEMENT)
        name = operand_of(trail, step, pc[3]);
    if (name == EMPTY || is_object(name))
        return (Read){};
    Key key = to_key(trail->vm, name);
    return (Read){ is_thrown(key) ? EMPTY : operand_of(trail, step, pc[2]), key };
}

static Value open_box(Value box)
{
    return box == EMPTY ? EMPTY : ((Box *)as_internal(box))->value;
}

static Value redo_load(const Trail *trail, uint32_t step)
{
    const Word *pc = trail->loads[step];
    const Value *captures = ((Closure *)as_object(trail->registers[REGISTER_CALLEE]))->captures;
    switch (*pc) {
    case OP_MOVE:
        return operand_of(trail, step, pc[2]);
    case OP_LOAD_INT:
        return int_value(read_wide(pc + 2));
    case OP_LOAD_CONSTANT:
        return trail->routine->unit->constants[(uint32_t)read_wide(pc + 2)];
    case OP_GET_BOX:
    case OP_GET_BOX_CHECKED:
        return open_box(operand_of(trail, step, pc[2]));
    case OP_GET_CAPTURE:
        return captures[pc[2]];
    case OP_GET_CAPTURED_BOX:
    case OP_GET_CAPTURED_BOX_CHECKED:
        return open_box(captures[pc[2]]);
    case OP_GET_GLOBAL:
        return object_peek(trail->vm, intrinsic(trail->vm, INTRINSIC_GLOBAL), key_of_cache(trail, pc[2]));
    default: {
        Read read = read_of(trail, step);
        return peek_property(trail->vm, read.holder, read.key);
    }
    }
}

/* The word of the operand that must not be null or undefined, or 0. */
static size_t operand_at_fault(Word opcode)
{
    switch (opcode) {
    case OP_SET_FIELD:
    case OP_SET_ELEMENT:
    case OP_REQUIRE_COERCIBLE:
        return 1;
    case OP_GET_FIELD:
    case OP_GET_LENGTH:
    case OP_GET_METHOD:
    case OP_GET_ELEMENT:
    case OP_GET_ELEMENT_INT:
    case OP_GET_ELEMENT_TO_UPDATE:
    case OP_UNPACK:
    case OP_ITERATE:
    case OP_GET_ITERATOR:
    case OP_CLONE_ARRAY:
    case OP_APPEND_SPREAD:
        return 2;
    default:
        return 0;
    }
}

Read retrace_read(Vm *vm, const ErrorObject *error)
{
    if (!error->registers)
        return (Read){};
    const Word *failure = instruction_at(vm, error->sites[0]);
    size_t operand = operand_at_fault(*failure);
    if (operand == 0 || error->registers[failure[operand]] != error->culprit)
        return (Read){};
    Trail trail = { .vm = vm, .routine = error->sites[0].routine, .registers = error->registers };
    collect_loads(&trail, failure);
    int32_t writer = last_writer(&trail, trail.count, failure[operand]);
    return writer == NOT_FOUND ? (Read){} : read_of(&trail, (uint32_t)writer);
}
