/* The three passes, and the program's final block. */
#include "compiler/emitter.h"
#include "syntax/fault.h"
#include "syntax/parser.h"
#include "syntax/resolve.h"

/* Offsets and the lengths of constants must fit their fields. */
enum {
    MAX_SOURCE_SIZE = (1 << 29) - 1
};

static const Grammar grammars[] = {
    [COMPILE_SCRIPT] = GRAMMAR_SCRIPT,          [COMPILE_EVAL] = GRAMMAR_EVAL,
    [COMPILE_FUNCTION] = GRAMMAR_FUNCTION,      [COMPILE_MODULE] = GRAMMAR_MODULE,
    [COMPILE_COMMONJS] = GRAMMAR_COMMONJS,      [COMPILE_BODY] = GRAMMAR_ASYNC_BODY,
    [COMPILE_OUTPUT_BODY] = GRAMMAR_ASYNC_BODY,
};

static const Program *assemble(Compiler *c, uint32_t main)
{
    size_t data_size = c->program.length;
    size_t constants = round_up(data_size, sizeof(Constant));
    size_t size = constants + c->constants.length;
    char *block = meter_allocate(c->meter, size);
    meter_move(c->meter, block, c->program.data, data_size);
    meter_move(c->meter, block + constants, c->constants.data, c->constants.length);
    *(Program *)block = (Program){
        .size = (uint32_t)size,
        .main = main,
        .constants = (Offset)constants,
        .constant_count = (uint32_t)(c->constants.length / sizeof(Constant)),
        .module = c->module,
    };
    return (const Program *)block;
}

static uint32_t run_passes(Compiler *c)
{
    if (c->options->source.length > MAX_SOURCE_SIZE) {
        fail_limit(c, "The source is too large");
        return 0;
    }
    if (c->options->scope)
        import_caller_scope(c);
    return parse(c->tree) && resolve_scopes(c->tree) ? compile_function(c, c->tree->top) : 0;
}

const Program *compile(Meter *meter, const CompileOptions *options, CompileError *error)
{
    /* A short script is compiled within these. */
    uint64_t program[256];
    Constant constants[64];
    Word code[512];
    uint32_t caches[64];
    Handler handlers[8];
    uint8_t positions[512];
    Name *names[256];
    uint32_t name_capacity = options->source.length < 64 ? 16 : COUNT_OF(names);
    memset((void *)names, 0, name_capacity * sizeof(Name *));

    Tree tree = {
        .arena = { .meter = meter, .opaque = true },
        .names = names_on(meter, names, name_capacity),
        .source = options->source,
        .grammar = grammars[options->goal],
        .is_typescript = options->typescript,
        .permissions = options->strict ? MUST_BE_STRICT : 0,
        .parameters_end = options->parameters_end,
    };
    Compiler compiler = {
        .meter = meter,
        .tree = &tree,
        .options = options,
        .program = BUFFER_ON(meter, program),
        .constants = BUFFER_ON(meter, constants),
        .code = BUFFER_ON(meter, code),
        .caches = BUFFER_ON(meter, caches),
        .handlers = BUFFER_ON(meter, handlers),
        .positions = BUFFER_ON(meter, positions),
    };
    Compiler *c = &compiler;
    c->program.length = sizeof(Program);
    uint32_t main = run_passes(c);
    if (tree.fault.message)
        *error =
            (CompileError){ fault_message(&tree), tree.fault.position, tree.fault.message == fault_too_deep };
    arena_release(&tree.arena);
    names_release(&tree.names);
    const Program *result = tree.fault.message ? NULL : assemble(c, main);
    Buffer *buffers[] = { &c->program, &c->constants, &c->code, &c->caches, &c->handlers, &c->positions };
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        if (!buffers[i]->borrowed)
            buffer_release(buffers[i]);
    }
    return result;
}
