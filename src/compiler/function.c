/* A function from its prologue to its Code. */
#include "compiler/emitter.h"

static Variable *used_implicit(const Function *function, Implicit implicit)
{
    Variable *variable = function_implicit(function, implicit);
    return variable && variable->is_used ? variable : NULL;
}

/* Lets a variable stay in the register that its value arrives in. */
static void place(Variable *variable, Register location)
{
    variable->location = location;
    variable->is_placed = true;
}

static void place_unless_boxed(Variable *variable, Register location)
{
    if (variable && !is_boxed(variable))
        place(variable, location);
}

static Node *target_of(Node *parameter)
{
    return parameter->kind == NODE_ASSIGN || parameter->kind == NODE_SPREAD ? parameter->target : parameter;
}

/* Gives each parameter its register, a rest parameter too. Returns how many come before that one. */
static uint32_t place_parameters(Compiler *c, const Function *function)
{
    uint32_t count = 0;
    for (Node *parameter = function->parameters; parameter; parameter = parameter->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        Register location = new_register(c);
        const Node *target = target_of(parameter);
        if (target->kind == NODE_IDENTIFIER && !target->variable->is_checked)
            place(target->variable, location);
        count += parameter->kind != NODE_SPREAD;
    }
    return count;
}

/* This comes first, while any extra arguments are still in their registers. Returns `arguments`. */
static Register gather_arguments(Compiler *c, const Function *function, uint32_t parameter_count)
{
    Register rest = REGISTER_FIRST_PARAMETER + parameter_count;
    bool has_rest = c->frame.top > rest;
    if (!used_implicit(function, IMPLICIT_ARGUMENTS)) {
        if (has_rest)
            EMIT(c, OP_NEW_REST, rest, parameter_count);
        return NO_REGISTER;
    }
    Register arguments = new_register(c);
    EMIT(c, OP_NEW_ARGUMENTS, arguments, !function->is_strict && function->has_simple_parameters);
    if (has_rest)
        EMIT(c, OP_REST_OF_ARGUMENTS, rest, arguments, parameter_count);
    return arguments;
}

static bool needs_coerced_this(const Compiler *c, const Function *function)
{
    if (!used_implicit(function, IMPLICIT_THIS))
        return false;
    Grammar grammar = c->tree->grammar;
    bool is_global = function->form == FORM_TOP && grammar != GRAMMAR_MODULE && grammar != GRAMMAR_COMMONJS;
    return is_global || !function->is_strict;
}

static void bind_implicits(Compiler *c, const Function *function, Register arguments)
{
    Variable *variables[] = {
        function->callee,
        used_implicit(function, IMPLICIT_CONSTRUCTOR),
        function_implicit(function, IMPLICIT_THIS),
        used_implicit(function, IMPLICIT_ARGUMENTS),
    };
    const Register sources[COUNT_OF(variables)] = { REGISTER_CALLEE, REGISTER_CALLEE, REGISTER_THIS,
                                                    arguments };
    if (needs_coerced_this(c, function))
        EMIT(c, OP_COERCE_THIS, 0);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        place_unless_boxed(variables[i], sources[i]);
    open_scope(c, function->callee ? function->callee->scope : NULL);
    open_scope(c, &function->parameter_scope);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (variables[i])
            initialize_variable(c, variables[i], sources[i]);
    }
    Variable *new_target = used_implicit(function, IMPLICIT_NEW_TARGET);
    if (new_target) {
        Register value = is_boxed(new_target) ? new_register(c) : new_target->location;
        EMIT(c, OP_GET_NEW_TARGET, value);
        initialize_variable(c, new_target, value);
    }
}

static void bind_parameters(Compiler *c, const Function *function, Register arguments)
{
    Register location = REGISTER_FIRST_PARAMETER;
    for (Node *parameter = function->parameters; parameter; parameter = parameter->next, location++) {
        Node *target = target_of(parameter);
        /* Of two parameters with one name, only the last counts. */
        if (target->kind == NODE_IDENTIFIER && target->variable->is_placed &&
            target->variable->location != location)
            continue;
        if (parameter->kind == NODE_ASSIGN)
            compile_default(c, parameter->value, location);
        compile_target(c, target, location, true, NULL);
        if (function->shares_arguments)
            EMIT(c, OP_MAP_ARGUMENT, arguments, location - REGISTER_FIRST_PARAMETER, location);
    }
}

static uint32_t compile_prologue(Compiler *c, const Function *function)
{
    if (function->form == FORM_BASE_CONSTRUCTOR || function->form == FORM_DERIVED_CONSTRUCTOR)
        EMIT(c, OP_REQUIRE_NEW, 0);
    uint32_t parameter_count = place_parameters(c, function);
    Register arguments = gather_arguments(c, function, parameter_count);
    c->frame.first_temporary = c->frame.top;
    if (function->implicit || function->callee || function->parameter_scope.variables)
        bind_implicits(c, function, arguments);
    if (function->form == FORM_BASE_CONSTRUCTOR && function->implicit[IMPLICIT_FIELDS])
        emit_initializer_call(c, function->implicit[IMPLICIT_FIELDS], REGISTER_THIS);
    bind_parameters(c, function, arguments);
    if (function->is_generator)
        EMIT(c, OP_START_GENERATOR, c->frame.top);
    return parameter_count;
}

static void compile_body(Compiler *c, Function *function)
{
    Disposal disposal;
    bool is_derived = function->form == FORM_DERIVED_CONSTRUCTOR;
    if (is_derived)
        c->frame.result = new_register(c);
    open_scope(c, &function->body_scope);
    begin_disposal(c, &disposal, &function->body_scope);
    compile_statements(c, function->body);
    end_disposal(c, &disposal, &function->body_scope);
    if (!is_derived) {
        if (!c->frame.is_unreachable)
            emit_final_return(c, NO_REGISTER);
        return;
    }
    /* A derived constructor's result is checked outside all of its `try` statements. */
    Register result = c->frame.result;
    EMIT(c, OP_LOAD_UNDEFINED, result);
    bind_label(c, &c->frame.epilogue);
    locate(c, function->start, NULL);
    EMIT(c, OP_DERIVED_RESULT, result, result,
         read_variable(c, function->implicit[IMPLICIT_THIS], new_register(c)));
    EMIT(c, OP_RETURN, result);
}

static uint16_t flags_of(const Function *function)
{
    FunctionForm form = function->form;
    bool is_class = form == FORM_BASE_CONSTRUCTOR || form == FORM_DERIVED_CONSTRUCTOR;
    bool is_ordinary = form == FORM_PLAIN && !function->is_async && !function->is_generator;
    return (function->is_strict ? CODE_STRICT : 0) | (function->is_async ? CODE_ASYNC : 0) |
           (function->is_generator ? CODE_GENERATOR : 0) | (is_class || is_ordinary ? CODE_CONSTRUCTOR : 0) |
           (is_class ? CODE_CLASS : 0) | (form == FORM_DERIVED_CONSTRUCTOR ? CODE_DERIVED : 0) |
           (form == FORM_TOP ? CODE_TOP_LEVEL : 0);
}

static uint32_t name_of(Compiler *c, const Function *function)
{
    if (!function->name)
        return NO_CONSTANT;
    if (function->form == FORM_GETTER || function->form == FORM_SETTER)
        return phrase_constant(c, function->form == FORM_GETTER ? "get " : "set ", function->name, "");
    return string_constant(c, function->name);
}

/* Moves the end of a buffer into the program. */
static Offset take_from(Compiler *c, Buffer *buffer, size_t start, size_t alignment)
{
    if (buffer->length == start)
        return 0;
    Offset offset = add_data(c, buffer->data + start, buffer->length - start, alignment);
    buffer->length = start;
    return offset;
}

uint32_t add_code(Compiler *c, Code *code, const uint32_t *captures, uint32_t capture_count)
{
    if (capture_count > UINT16_MAX)
        fail_limit(c, "This function uses too many variables from around it");
    code->capture_count = (uint16_t)capture_count;
    if (capture_count > 0)
        code->captures = add_data(c, captures, capture_count * sizeof(uint32_t), sizeof(uint32_t));
    return add_constant(c, CONSTANT_FUNCTION, add_data(c, code, sizeof *code, sizeof(uint64_t)), 0);
}

static uint32_t finish_function(Compiler *c, const Function *function, uint32_t parameter_count,
                                const uint32_t *captures)
{
    const Frame *frame = &c->frame;
    if (frame->register_count > UINT16_MAX)
        fail_limit(c, "This function has too many variables or arguments");
    if (c->positions.length > frame->positions_start)
        locate(c, frame->located_position, NULL);
    Code code = {
        .flags = flags_of(function),
        .arity = (uint16_t)function->length,
        .parameter_count = (uint16_t)parameter_count,
        .register_count = (uint16_t)frame->register_count,
        .cache_count = (uint16_t)((c->caches.length - frame->caches_start) / sizeof(uint32_t)),
        .name = name_of(c, function),
        .source_start = function->start,
        .source_end = function->end,
        .word_count = here(c),
        .handler_count = (uint32_t)((c->handlers.length - frame->handlers_start) / sizeof(Handler)),
    };
    code.positions = take_from(c, &c->positions, frame->positions_start, 1);
    code.handlers = take_from(c, &c->handlers, frame->handlers_start, sizeof(uint32_t));
    code.cache_keys = take_from(c, &c->caches, frame->caches_start, sizeof(uint32_t));
    code.instructions = take_from(c, &c->code, frame->code_start, sizeof(Word));
    return add_code(c, &code, captures, function->capture_count);
}

/* Within the function, each captured variable is found among its captures. Returns where they were. */
static uint32_t *relocate_captures(Compiler *c, const Function *function)
{
    if (!function->captures)
        return NULL;
    uint32_t *locations = arena_allocate(&c->tree->arena, function->capture_count * sizeof(uint32_t));
    uint32_t index = 0;
    for (const Capture *capture = function->captures; capture; capture = capture->next, index++) {
        meter_spend(c->meter, FUEL_PER_STEP);
        locations[index] = capture->variable->location;
        capture->variable->location = CAPTURE_INHERITED | index;
    }
    return locations;
}

uint32_t compile_function(Compiler *c, Function *function)
{
    Frame outer = c->frame;
    bool was_in_class = c->is_in_strict_class;
    c->is_in_strict_class = false;
    c->frame = (Frame){
        .function = function,
        .code_start = c->code.length,
        .caches_start = c->caches.length,
        .handlers_start = c->handlers.length,
        .positions_start = c->positions.length,
        .located_position = function->start,
        .mark = names_new_mark(&c->tree->names),
        .fresh = NO_REGISTER,
        .completion = NO_REGISTER,
        .result = NO_REGISTER,
    };
    new_registers(c, REGISTER_FIRST_PARAMETER);
    const uint32_t *captures = relocate_captures(c, function);
    uint32_t parameter_count = compile_prologue(c, function);
    if (function->form == FORM_TOP)
        compile_top_level(c, function);
    else
        compile_body(c, function);
    uint32_t constant = finish_function(c, function, parameter_count, captures);
    for (const Capture *capture = function->captures; capture; capture = capture->next)
        capture->variable->location = *captures++;
    c->frame = outer;
    c->is_in_strict_class = was_in_class;
    return constant;
}

void compile_closure(Compiler *c, Function *function, Register dest)
{
    EMIT(c, OP_NEW_CLOSURE, dest, compile_function(c, function));
}
