/* A run's own view of compiled code: a Unit for each program, and a Routine for each function in it that has
 * had a closure made. A routine's caches are made at its first call, and a constant's value at its first use.
 */
#pragma once

#include "compiler/compiler.h"
#include "runtime/function.h"

struct Unit {
    Cell cell;
    const Program *program;
    Text source;  /* WTF-8 */
    Text name;    /* a module's name; empty in the script, and "eval" in code made from a string */
    Value module; /* its record, if it is a module */
    Value main;   /* what DECLARE_MAIN was given, or EMPTY */
    Value constants[];
};

struct Routine {
    Cell cell;
    uint32_t frame_size; /* in registers; too large for any stack until the first call has made the caches */
    const Word *entry;
    struct Cache *caches;
    uint16_t parameter_count, capture_count;
    uint16_t flags; /* the Code's */
    uint16_t fuel;  /* the price of a call */
    const uint32_t *captures;
    Shape *closure_shape;
    Shape *instance_shape; /* the last that `new` used with this as new.target */
    const Code *code;
    Unit *unit;
};

/* `program` and `source` must stay unchanged for as long as the run. They are kept alive if they are in its
 * heap. */
Unit *unit_new(Vm *vm, const Program *program, Text source, Text name);

/* A closure of the program's main function: see CompileGoal for what calling it does. */
Closure *unit_main(Vm *vm, Unit *unit);

/* The value of any constant but a regex: a Routine or a Shape as an internal value. Only a BigInt can fail.
 */
CHECKED Value unit_constant(Vm *vm, Unit *unit, uint32_t index);

/* Makes the caches, before the first call. */
void routine_link(Vm *vm, Routine *routine);

/* NEW_CLOSURE, in a function that has these registers and captures. */
static inline Closure *closure_new(Vm *vm, Routine *routine, const Value *registers, const Value *captures)
{
    uint32_t count = routine->capture_count;
    Closure *closure =
        object_allocate(vm, routine->closure_shape, sizeof(Closure) + count * sizeof(Value), 0);
    closure->object.cell.flags =
        OBJECT_CALLABLE | (routine->flags & CODE_CONSTRUCTOR ? OBJECT_CONSTRUCTOR : 0);
    closure->routine = routine;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t source = routine->captures[index];
        closure->captures[index] =
            (source & CAPTURE_INHERITED ? captures : registers)[source & ~CAPTURE_INHERITED];
    }
    return closure;
}

/* The value of a string constant: an atom. */
String *unit_string(Vm *vm, Unit *unit, uint32_t index);

/* Compiles in the run. A mistake in the source throws a SyntaxError, and fills `error` if that is not NULL.
 */
CHECKED Unit *unit_compile(Vm *vm, const CompileOptions *options, Text name, CompileError *error);

/* COMPILE_EVAL: a function that evaluates `source` among the variables that `scope` has captured. */
CHECKED Value compile_direct_eval(Vm *vm, Value source, const Closure *scope);

/* Indirect eval. */
CHECKED Value evaluate_globally(Vm *vm, Value source);

SourceSite site_locate(CodeSite site);

/* The source of the expression that the current instruction is about (see SourceSite), or empty text. */
Text current_subject(Vm *vm);
