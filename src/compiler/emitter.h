/* What the files of the compiler share.
 *
 * Registers are handed out like a stack. A scope's variables and an expression's temporaries are taken
 * from `top`, and given back by resetting it, so a call's frame can always start above all that is live.
 *
 * An expression is compiled straight into the register that wants it. If that is a variable's, it must be
 * written last and only on success, since the expression or a `catch` may still read the old value. An
 * expression that needs a register for its steps thus asks scratch() for one.
 *
 * A nested function is compiled where it stands, onto the ends of the same buffers, and is moved from there
 * into the program when it is complete.
 *
 * An error (only ever a limit) is sticky: compilation goes on to the end, and its result is dropped.
 */
#pragma once

#include "base/buffer.h"
#include "compiler/compiler.h"
#include "syntax/fault.h"

typedef uint32_t Register;
#define NO_REGISTER UINT32_MAX

/* Start one as `Label label = {};`. */
typedef struct Label {
    uint32_t target;    /* one past its offset, once it is bound */
    uint32_t last_jump; /* one past the offset of the latest jump that waits for it */
} Label;

/* A way out of a protected region: a `break`, a `continue`, or a `return`. */
typedef struct Exit {
    struct Exit *next;
    struct Control *destination; /* NULL for a `return` */
    Label label;
} Exit;

typedef enum ControlKind {
    CONTROL_BREAK,
    CONTROL_CONTINUE,
    CONTROL_PROTECTED, /* something must run before control leaves */
} ControlKind;

typedef struct Control {
    struct Control *outer;
    ControlKind kind;
    const Node *statement;
    Label label;
    Exit *exits;
    uint32_t start;
    Register value;    /* what is being returned or thrown */
    Register selector; /* for a finalizer: where to go on afterwards */
} Control;

enum {
    SELECTOR_NORMAL,
    SELECTOR_THROW,
    SELECTOR_FIRST_EXIT
};

/* The function being compiled. */
typedef struct Frame {
    Function *function;
    Control *control;
    Label *chain_end; /* where an optional chain short-circuits to */
    /* Where this function's part of each of the compiler's buffers starts. */
    size_t code_start, caches_start, handlers_start, positions_start;
    uint32_t located_word, located_position;
    uint32_t move_end; /* where the latest move ends, unless something refers to that place */
    Opcode move_opcode;
    uint32_t mark;
    uint32_t construct_cache; /* one past the latest cache of a `new` */
    Register top;
    Register register_count;
    Register first_temporary;
    Register fresh;      /* a variable that is being initialized, and that nothing can read yet */
    Register completion; /* holds the completion value while that matters */
    Register resources;  /* the stack of the innermost block with `using` */
    Register result;     /* if there is one, `return` puts its value here and jumps to `epilogue` */
    Label epilogue;
    bool is_unreachable;
} Frame;

typedef struct Compiler {
    Frame frame;
    Meter *meter;
    Tree *tree;
    const CompileOptions *options;
    Buffer program, constants;
    Buffer code, caches, handlers, positions;
    Offset module;
    bool is_in_strict_class; /* in the heritage or a key of a class, within a sloppy function */
} Compiler;

/* program.c: constants, and the block that holds them. */

Offset add_data(Compiler *c, const void *data, size_t size, size_t alignment);
uint32_t add_constant(Compiler *c, ConstantKind kind, Offset data, uint32_t length);
uint32_t string_constant(Compiler *c, Name *name);
uint32_t ascii_constant(Compiler *c, const char *text);
/* `prefix`, the name and `suffix` as one string. */
uint32_t phrase_constant(Compiler *c, const char *prefix, const Name *name, const char *suffix);
/* A constant that lists `count` indices. */
uint32_t list_constant(Compiler *c, ConstantKind kind, const uint32_t *indices, uint32_t count);
bool may_be_index(const Name *name);
/* Whether a cache can hold this key: it is no array index, and the function has caches to spare. */
bool is_cacheable(const Compiler *c, const Name *name);
uint32_t new_cache(Compiler *c, Name *key);
uint32_t global_cache(Compiler *c, Name *name);
uint32_t construct_cache(Compiler *c);
COLD void fail_limit(Compiler *c, const char *message);

/* emitter.c: instructions, labels and positions. */

typedef struct Operands {
    uint32_t at[4];
} Operands;

typedef struct Format {
    uint8_t words[4];
    uint8_t target; /* which operand is the jump, from 1, or 0 */
} Format;

enum {
    JUMPS_NONE = 0,
    JUMPS_DEST = 0,
    JUMPS_REG = 0,
    JUMPS_SMALL = 0,
    JUMPS_COUNT = 0,
    JUMPS_CACHE = 0,
    JUMPS_INT = 0,
    JUMPS_CONSTANT = 0,
    JUMPS_TARGET = 1,
    LONGEST_INSTRUCTION = 1 + 4 * 2,
};

static const Format formats[OPCODE_COUNT] = {
#define OP(name, a, b, c, d)                          \
    { { WORDS_##a, WORDS_##b, WORDS_##c, WORDS_##d }, \
      JUMPS_##a + 2 * JUMPS_##b + 3 * JUMPS_##c + 4 * JUMPS_##d },
#include "compiler/opcodes.def"
#undef OP
};

static ALWAYS_INLINE bool ends_flow(Opcode opcode)
{
    return opcode == OP_JUMP || opcode == OP_RETURN || opcode == OP_RETURN_UNDEFINED || opcode == OP_THROW ||
           opcode == OP_RETHROW || opcode == OP_ASYNC_RETURN;
}

/* Inlined, a known opcode comes down to a few stores. */
static ALWAYS_INLINE void emit_instruction(Compiler *c, Opcode opcode, Operands operands)
{
    const Format *format = &formats[opcode];
    char *start = buffer_reserve(&c->code, LONGEST_INSTRUCTION * sizeof(Word));
    *(Word *)start = (Word)opcode;
    char *out = start + sizeof(Word);
    /* Each operand is written at its widest, and the next one overwrites what it doesn't need. */
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        if (format->words[i])
            memcpy(out, &operands.at[i], sizeof(uint32_t));
        out += format->words[i] * sizeof(Word);
    }
    c->code.length += (size_t)(out - start);
    c->frame.is_unreachable = ends_flow(opcode);
}

/* `operands` leaves out the target. */
void emit_branch(Compiler *c, Opcode opcode, Label *label, Operands operands);
#define EMIT(c, opcode, ...) emit_instruction(c, opcode, (Operands){ { __VA_ARGS__ } })
#define BRANCH(c, label, opcode, ...) emit_branch(c, opcode, label, (Operands){ { __VA_ARGS__ } })

void emit_jump(Compiler *c, Label *label);
void emit_move(Compiler *c, Register to, Register from);
/* If the last thing emitted is a move to `to`, removes it and gives its source. Else NO_REGISTER. */
Register take_back_move(Compiler *c, Register to);
void emit_throw(Compiler *c, ErrorType type, uint32_t message);
void bind_label(Compiler *c, Label *label);
/* For a place that is reached from further on. */
void bind_entry(Compiler *c, Label *label);
/* Exceptions from the instructions in [start, end) come to the next one that is emitted. */
void bind_handler(Compiler *c, uint32_t start, uint32_t end, Register exception);
void patch_offset(Compiler *c, uint32_t word, int32_t offset);
/* Says where the next instructions come from. `subject` may be NULL. */
void locate(Compiler *c, uint32_t position, const Node *subject);

/* variables.c */

void allocate_scope(Compiler *c, const Scope *scope);
void initialize_scope(Compiler *c, const Scope *scope);
void hoist_functions(Compiler *c, const Scope *scope);
/* All three of the above, for a scope that may be NULL. */
void open_scope(Compiler *c, const Scope *scope);
/* Gives each boxed variable a new box with the same value, for the next turn of a loop. */
void renew_scope(Compiler *c, const Scope *scope);
void initialize_variable(Compiler *c, Variable *variable, Register value);
/* The value, which may be EMPTY, in the variable's own register or else in `spare`. */
Register read_variable(Compiler *c, const Variable *variable, Register spare);
/* Stores without any check. */
void write_variable(Compiler *c, const Variable *variable, Register value);
/* The register in which a name's value can be read with no instruction at all, or NO_REGISTER. */
Register register_of(const Compiler *c, const Node *node);
/* The same, also for an accumulator, whose value the user must not keep or pass on. */
Register storage_of(const Compiler *c, const Node *node);
/* The same as register_of(), but it can also be assigned there. */
Register assignable_register_of(const Compiler *c, const Node *node);
/* Finds the object that a dynamic name is in, or undefined. `receiver`, unless it is NO_REGISTER, gets the
 * `this` for a call. */
void find_holder(Compiler *c, const Node *node, Register holder, Register receiver);
void emit_not_defined(Compiler *c, const Node *node);
/* `holder` matters only for a dynamic name. */
void load_name(Compiler *c, const Node *node, Register holder, Register dest, bool may_be_missing);
void store_name(Compiler *c, const Node *node, Register holder, Register value);
void compile_name(Compiler *c, const Node *node, Register dest, bool may_be_missing);
void compile_delete_name(Compiler *c, const Node *node, Register dest);

/* expression.c */

void compile_into(Compiler *c, Node *node, Register dest);
void compile_effect(Compiler *c, Node *node);
/* Gives a variable's own register, or else `spare`, or if that is NO_REGISTER a new one. */
Register compile_using(Compiler *c, Node *node, Register spare);
/* The same, for a value that must outlast the evaluation of something with the flags `later`. */
Register compile_lasting(Compiler *c, Node *node, Register spare, unsigned later);

/* The same as compile_using(), for a value that is only tested or measured. */
Register compile_glimpse(Compiler *c, Node *node, Register spare);

typedef struct Chain {
    Label *outer;
    Label short_circuit;
} Chain;
void begin_chain(Compiler *c, Chain *chain);
/* If the optional chain is cut short, the instruction `load` gives `dest` its value. */
void end_chain(Compiler *c, Chain *chain, Opcode load, Register dest);

/* operators.c */

void compile_unary(Compiler *c, Node *node, Register dest);
void compile_binary(Compiler *c, Node *node, Register dest);
void compile_logical(Compiler *c, Node *node, Register dest);
/* dest = left `operation` right */
void emit_operation(Compiler *c, const Node *node, Register dest, Register left, Node *right);
/* Jumps if `value` settles a logical operation. */
void emit_short_circuit(Compiler *c, TokenKind operation, Register value, Label *label);
/* Jumps if the truth of `node` is `sense`. */
void compile_branch(Compiler *c, Node *node, bool sense, Label *label);
/* Whether this is a run of `&&` or of `||` whose operands, but for the last, give true or false. */
bool starts_with_tests(Compiler *c, const Node *node);
void branch_if_same(Compiler *c, Register left, Node *right, bool sense, Label *label);
bool is_int32(double number, int32_t *value);
bool is_int_literal(const Node *node, int32_t *value);

/* reference.c: things that can be assigned. */

typedef struct Reference {
    Node *node;
    Name *field; /* the key, if a cache can hold it */
    Register object, key, receiver;
} Reference;

/* `later` is as for compile_lasting(). The object is evaluated into `spare`, as by compile_using(). */
Reference prepare_reference(Compiler *c, Node *node, Register spare, unsigned later);
void load_reference(Compiler *c, const Reference *reference, Register dest);
void store_reference(Compiler *c, const Reference *reference, Register value);
void emit_get_field(Compiler *c, Register dest, Register object, Name *key);
void emit_define_field(Compiler *c, Register object, Name *key, Register value);
bool is_primitive_expression(const Node *node);
/* For these two, `dest` may be NO_REGISTER. */
void compile_assignment(Compiler *c, Node *node, Register dest);
void compile_update(Compiler *c, Node *node, Register dest);
void compile_delete(Compiler *c, Node *operand, Register dest);

/* pattern.c */

/* Assigns or initializes any target. `subject` is the expression that gave the value, or NULL. */
void compile_target(Compiler *c, Node *target, Register value, bool initializes, const Node *subject);
void compile_default(Compiler *c, Node *value, Register dest);
void compile_declaration(Compiler *c, const Node *node);
void add_resource(Compiler *c, const Node *declaration, Register value);

/* call.c */

void compile_call(Compiler *c, Node *node, Register dest);
void compile_new(Compiler *c, Node *node, Register dest);
void compile_super_call(Compiler *c, Node *node, Register dest);
/* `argument` may be NO_REGISTER. */
void emit_call(Compiler *c, Register dest, Register function, Register receiver, Register argument);

void emit_initializer_call(Compiler *c, const Variable *initializer, Register object);

/* literal.c */

void compile_number(Compiler *c, double number, Register dest);
void compile_bigint(Compiler *c, const Name *digits, Register dest);
void compile_regex(Compiler *c, const Node *node, Register dest);
void compile_template(Compiler *c, const Node *node, Register dest);
void compile_template_object(Compiler *c, const Node *node, Register dest);
void compile_array(Compiler *c, Node *items, Register dest);
void compile_object(Compiler *c, const Node *node, Register dest);
/* The key of a property or field, ready for use, in a register that keeps it. */
Register compile_key(Compiler *c, const Node *property);
/* The value of a property or field, named after its key if need be. */
Register compile_property_value(Compiler *c, const Node *property, Register key);
void compile_method(Compiler *c, const Node *property, Register object, unsigned flags);

/* class.c */

/* `key` is the computed name that the class takes, or NO_REGISTER. */
void compile_class(Compiler *c, const Node *node, Register dest, Register key);
void compile_field(Compiler *c, const Node *node);

/* function.c */

uint32_t compile_function(Compiler *c, Function *function);
void compile_closure(Compiler *c, Function *function, Register dest);
/* Adds `code` as a constant, with its captures. */
uint32_t add_code(Compiler *c, Code *code, const uint32_t *captures, uint32_t capture_count);

/* statement.c and loop.c */

void compile_statement(Compiler *c, Node *node);
void compile_statements(Compiler *c, Node *first);
void clear_completion(Compiler *c);
void compile_for(Compiler *c, const Node *node);
void compile_do_while(Compiler *c, const Node *node);
void compile_for_each(Compiler *c, const Node *node);

/* control.c: jumps out of statements, and what must run on the way. */

void begin_target(Compiler *c, Control *control, ControlKind kind, const Node *statement);
void end_target(Compiler *c, Control *control);
/* Where a `break` or `continue` goes first. */
Label *label_of_jump(Compiler *c, const Node *node);
/* `value` may be NO_REGISTER, for undefined. */
void emit_return(Compiler *c, Register value);
void emit_final_return(Compiler *c, Register value);
void begin_protection(Compiler *c, Control *control);
/* Ends a region whose exceptions and exits close an iterator. Falling off its end doesn't. */
void end_iteration(Compiler *c, Control *control, Register iterator);
/* Ends a region. What is emitted between these two runs however the region is left. */
void begin_finalizer(Compiler *c, Control *control);
void end_finalizer(Compiler *c, Control *control);

typedef struct Disposal {
    Control control;
    Register outer_resources;
} Disposal;
/* These two do nothing for a scope without `using`, or NULL. */
void begin_disposal(Compiler *c, Disposal *disposal, const Scope *scope);
void end_disposal(Compiler *c, Disposal *disposal, const Scope *scope);

/* coroutine.c */

void emit_await(Compiler *c, Register dest, Register value);
void compile_yield(Compiler *c, const Node *node, Register dest);
void compile_yield_star(Compiler *c, const Node *node, Register dest);
/* For an iterator from GET_ITERATOR: checks a result, and jumps if its `done` is `sense`. */
void branch_if_done(Compiler *c, Register result, bool is_async, bool sense, Label *label);
void emit_close_iterator(Compiler *c, Register iterator, bool is_async);

/* top_level.c */

/* Opens the scope of the top-level code, and runs it. */
void compile_top_level(Compiler *c, Function *top);
/* Gives a function to a `var` that a script or sloppy eval declares outside itself. */
void store_outer_var(Compiler *c, const Variable *variable, Register value, GlobalDeclaration declaration);
void note_main(Compiler *c, const Variable *variable);

/* module.c */

/* Numbers the exported boxes, and returns the offset of the ModuleInterface. */
Offset describe_module(Compiler *c);
void compile_imports(Compiler *c);

/* eval.c */

void compile_eval_site(Compiler *c, const EvalSite *site, Register dest);
/* Sets up `c->tree` for the direct eval that the options describe. */
void import_caller_scope(Compiler *c);

static inline uint32_t here(const Compiler *c)
{
    return (uint32_t)((c->code.length - c->frame.code_start) / sizeof(Word));
}

static inline Register new_registers(Compiler *c, uint32_t count)
{
    Frame *frame = &c->frame;
    Register first = frame->top;
    frame->top += count;
    frame->register_count = MAX(frame->register_count, frame->top);
    return first;
}

static inline Register new_register(Compiler *c)
{
    return new_registers(c, 1);
}

static inline bool is_scratch(const Compiler *c, Register dest)
{
    return dest != NO_REGISTER && (dest >= c->frame.first_temporary || dest == c->frame.fresh);
}

/* `dest` if it may be written early, else a new register. */
static inline Register scratch(Compiler *c, Register dest)
{
    return is_scratch(c, dest) ? dest : new_register(c);
}

/* The same, and with no register in use above it. */
static inline Register top_scratch(Compiler *c, Register dest)
{
    return is_scratch(c, dest) && dest + 1 == c->frame.top ? dest : new_register(c);
}

/* `dest` as the `spare` of compile_using(). */
static inline Register spare_of(const Compiler *c, Register dest)
{
    return is_scratch(c, dest) ? dest : NO_REGISTER;
}

static inline Register compile_value(Compiler *c, Node *node)
{
    return compile_using(c, node, NO_REGISTER);
}

static inline Name *ascii_name(Compiler *c, const char *text)
{
    return names_borrow(&c->tree->names, (Units){ text, (uint32_t)strlen(text), false });
}

static inline bool is_strict_code(const Compiler *c)
{
    return c->frame.function->is_strict || c->is_in_strict_class;
}

/* If true, meter_leave() must follow. */
static inline bool descend_into(Compiler *c, const Node *node)
{
    meter_spend(c->meter, 2 * FUEL_PER_STEP);
    if (likely(meter_enter(c->meter)))
        return true;
    c->frame.located_position = node->position;
    fail_limit(c, fault_too_deep);
    return false;
}
