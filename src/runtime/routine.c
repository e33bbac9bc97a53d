#include "runtime/routine.h"

#include "runtime/bigint.h"
#include "runtime/cache.h"
#include "runtime/runtime.h"

enum {
    UNLINKED_FRAME_SIZE = FIBER_SIDE_SIZE,
    WORDS_PER_FUEL = 4
};

Unit *unit_new(Vm *vm, const Program *program, Text source, Text name)
{
    Unit *unit = heap_allocate(vm, KIND_SCANNED, sizeof(Unit) + program->constant_count * sizeof(Value));
    unit->program = program;
    unit->source = source;
    unit->name = name;
    return unit;
}

String *unit_string(Vm *vm, Unit *unit, uint32_t index)
{
    if (unit->constants[index] == EMPTY)
        unit->constants[index] = string_value(atom_from_units(vm, program_string(unit->program, index)));
    return as_string(unit->constants[index]);
}

static Routine *routine_new(Vm *vm, Unit *unit, const Code *code)
{
    Routine *routine = NEW_RECORD(vm, Routine);
    routine->frame_size = UNLINKED_FRAME_SIZE;
    routine->entry = program_at(unit->program, code->instructions);
    routine->parameter_count = code->parameter_count;
    routine->capture_count = code->capture_count;
    routine->flags = code->flags;
    routine->fuel = (uint16_t)MIN(FUEL_PER_STEP + code->word_count / WORDS_PER_FUEL, (uint32_t)UINT16_MAX);
    routine->captures = program_at(unit->program, code->captures);
    routine->code = code;
    routine->unit = unit;
    routine->closure_shape = closure_shape(vm, code->flags);
    return routine;
}

void routine_link(Vm *vm, Routine *routine)
{
    const Code *code = routine->code;
    CacheBlock *block =
        heap_allocate(vm, KIND_SCANNED, sizeof(CacheBlock) + (code->cache_count + 1U) * sizeof(Cache));
    block->constants = routine->unit->constants;
    routine->caches = block->caches;
    routine->frame_size =
        MAX(code->register_count, REGISTER_FIRST_PARAMETER + (uint32_t)code->parameter_count);
}

static Shape *literal_shape(Vm *vm, Unit *unit, const uint32_t *keys, uint32_t count)
{
    Shape *shape = plain_shape(vm);
    for (uint32_t index = 0; index < count; index++)
        shape = shape_extend(vm, shape, string_value(unit_string(vm, unit, keys[index])), PROPERTY_PLAIN);
    return shape;
}

static Array *template_strings(Vm *vm, Unit *unit, const uint32_t *pairs, uint32_t count)
{
    Array *strings = array_new(vm, count);
    for (size_t index = 0; index < count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        uint32_t text = pairs[index * 2];
        array_push(vm, strings, text == NO_CONSTANT ? UNDEFINED : string_value(unit_string(vm, unit, text)));
    }
    return strings;
}

static Value template_object(Vm *vm, Unit *unit, const uint32_t *pairs, uint32_t count)
{
    Array *cooked = template_strings(vm, unit, pairs, count);
    Array *raw = template_strings(vm, unit, pairs + 1, count);
    object_add(vm, &cooked->object, ATOM(raw), object_value(raw), 0);
    bool frozen = object_set_integrity(vm, &raw->object, true) == ANSWER_YES &&
                  object_set_integrity(vm, &cooked->object, true) == ANSWER_YES;
    return frozen ? object_value(cooked) : THROWN;
}

static Value make_constant(Vm *vm, Unit *unit, uint32_t index)
{
    const Constant *constant = program_constant(unit->program, index);
    const void *data = program_at(unit->program, constant->data);
    switch (constant->kind) {
    case CONSTANT_NUMBER:
        return number_value(*(const double *)data);
    case CONSTANT_BIGINT:
        return bigint_parse(vm, (Units){ data, constant->length, false });
    case CONSTANT_FUNCTION:
        return internal_value(routine_new(vm, unit, data));
    case CONSTANT_SHAPE:
        return internal_value(literal_shape(vm, unit, data, constant->length));
    case CONSTANT_TEMPLATE:
        return template_object(vm, unit, data, constant->length);
    default:
        return string_value(unit_string(vm, unit, index));
    }
}

Value unit_constant(Vm *vm, Unit *unit, uint32_t index)
{
    Value value = unit->constants[index];
    if (value == EMPTY && !is_thrown(value = make_constant(vm, unit, index)))
        unit->constants[index] = value;
    return value;
}

static Routine *main_routine(Vm *vm, Unit *unit)
{
    return as_internal(unit_constant(vm, unit, unit->program->main));
}

Closure *unit_main(Vm *vm, Unit *unit)
{
    const Value nothing = EMPTY;
    return closure_new(vm, main_routine(vm, unit), &nothing, &nothing);
}

Unit *unit_compile(Vm *vm, const CompileOptions *options, Text name, CompileError *error)
{
    CompileError failure = {};
    const Program *program = compile(&vm->meter, options, &failure);
    if (program)
        return unit_new(vm, program, options->source, name);
    if (error)
        *error = failure;
    throw_syntax_error(vm, "%.*s", (int)failure.message.length, failure.message.data);
    return NULL;
}

static Unit *compile_eval(Vm *vm, Value source, CompileOptions options)
{
    options.source = string_to_utf8(vm, flat_string(vm, source), SURROGATES_KEPT);
    options.goal = COMPILE_EVAL;
    return unit_compile(vm, &options, TEXT("eval"), NULL);
}

Value evaluate_globally(Vm *vm, Value source)
{
    if (!is_string(source))
        return source;
    Unit *unit = compile_eval(vm, source, (CompileOptions){});
    if (!unit)
        return THROWN;
    Value main = object_value(unit_main(vm, unit));
    return call0(vm, main, object_value(intrinsic(vm, INTRINSIC_GLOBAL)));
}

static Value return_data(UNUSED Vm *vm, Args args)
{
    return callee(args)->data[0];
}

Value compile_direct_eval(Vm *vm, Value source, const Closure *scope)
{
    if (!is_string(source)) {
        NativeFunction *identity = native_function_new(vm, return_data, EMPTY_STRING, 0, 1);
        identity->data[0] = source;
        return object_value(identity);
    }
    const Routine *caller = scope->routine;
    CompileOptions options = {
        .strict = caller->flags & CODE_STRICT,
        .scope_program = caller->unit->program,
        .scope = caller->code,
    };
    Unit *unit = compile_eval(vm, source, options);
    return unit ? object_value(closure_new(vm, main_routine(vm, unit), scope->captures, scope->captures))
                : THROWN;
}

SourceSite site_locate(CodeSite site)
{
    return code_locate(site.routine->unit->program, site.routine->code, site.word);
}

Text current_subject(Vm *vm)
{
    CodeSite site;
    if (capture_stack(vm, &site, 1, UNDEFINED) == 0)
        return NO_SUBJECT;
    spend_fuel(vm, site.word);
    SourceSite source = site_locate(site);
    return (Text){ site.routine->unit->source.data + source.subject_start,
                   source.subject_end - source.subject_start };
}
