/* Compiled code.
 *
 * A Program is one block without pointers, which refers to no run and is never patched, so it can be copied
 * anywhere and shared by any number of runs. Every `Offset` counts bytes from its start, and keeps its
 * target aligned.
 */
#pragma once

#include "base/base.h"

typedef uint32_t Offset;
typedef uint16_t Word;

typedef enum Opcode {
#define OP(name, a, b, c, d) OP_##name,
#include "compiler/opcodes.def"
#undef OP
    OPCODE_COUNT
} Opcode;

enum {
    WORDS_NONE = 0,
    WORDS_DEST = 1,
    WORDS_REG = 1,
    WORDS_SMALL = 1,
    WORDS_COUNT = 1,
    WORDS_CACHE = 1,
    WORDS_INT = 2,
    WORDS_CONSTANT = 2,
    WORDS_TARGET = 2,
};

/* Each instruction's length in words. */
enum {
#define OP(name, a, b, c, d) LENGTH_##name = 1 + WORDS_##a + WORDS_##b + WORDS_##c + WORDS_##d,
#include "compiler/opcodes.def"
#undef OP
};

enum {
    REGISTER_CALLEE,
    REGISTER_THIS,
    REGISTER_FIRST_PARAMETER
};

typedef enum TypeName {
    TYPE_UNDEFINED,
    TYPE_OBJECT,
    TYPE_BOOLEAN,
    TYPE_NUMBER,
    TYPE_STRING,
    TYPE_SYMBOL,
    TYPE_BIGINT,
    TYPE_FUNCTION,
} TypeName;

typedef enum ErrorType {
    ERROR_PLAIN,
    ERROR_EVAL,
    ERROR_RANGE,
    ERROR_REFERENCE,
    ERROR_SYNTAX,
    ERROR_TYPE,
    ERROR_URI,
    ERROR_AGGREGATE,
    ERROR_SUPPRESSED,
} ErrorType;

enum {
    METHOD_GETTER = 1,
    METHOD_SETTER = 2,
    METHOD_ENUMERABLE = 4
};

/* A script or sloppy eval makes all of its checks before it declares anything. */
typedef enum GlobalDeclaration {
    GLOBAL_CHECK_LEXICAL,
    GLOBAL_CHECK_VAR,
    GLOBAL_CHECK_FUNCTION,
    GLOBAL_LET,
    GLOBAL_CONST,
    GLOBAL_INITIALIZE_LEXICAL, /* to r[A] */
    GLOBAL_VAR,
    GLOBAL_FUNCTION,           /* is r[A] */
    GLOBAL_BLOCK_FUNCTION,     /* Annex B: a `var`, unless it can't be declared */
    GLOBAL_SET_BLOCK_FUNCTION, /* to r[A], unless a global lexical has the name */
    GLOBAL_DELETABLE = 16,     /* added, in eval code */
} GlobalDeclaration;

/* Marks an absent constant index. */
#define NO_CONSTANT UINT32_MAX

typedef enum ConstantKind {
    CONSTANT_LATIN1,   /* `length` code units */
    CONSTANT_UTF16,    /* `length` code units */
    CONSTANT_NUMBER,   /* a double */
    CONSTANT_BIGINT,   /* `length` ASCII characters: the literal, with its radix prefix, less `_` and `n` */
    CONSTANT_FUNCTION, /* a Code */
    CONSTANT_SHAPE,    /* `length` indices of distinct strings, none an array index; at most 64 */
    CONSTANT_REGEXP,   /* two indices of strings: the pattern and the flags */
    CONSTANT_TEMPLATE, /* `length` pairs of indices of strings: cooked, or NO_CONSTANT, and raw */
} ConstantKind;

/* A run makes the value of a constant at its first use. Indices are 32-bit. */
typedef struct Constant {
    Offset data;
    uint32_t length : 29;
    uint32_t kind : 3;
} Constant;

enum {
    CODE_STRICT = 1 << 0,
    CODE_ASYNC = 1 << 1,
    CODE_GENERATOR = 1 << 2,
    CODE_CONSTRUCTOR = 1 << 3, /* an ordinary `function`, or a class */
    CODE_CLASS = 1 << 4,
    CODE_DERIVED = 1 << 5,
    CODE_TOP_LEVEL = 1 << 6,
};

/* A capture is copied from a register of the enclosing function, or with this bit from its captures. */
#define CAPTURE_INHERITED 0x80000000U

/* An exception from an instruction that starts in [start, end) goes to `target`, with its value in the
 * register. All count words from the function's first instruction. Inner handlers come first. */
typedef struct Handler {
    uint32_t start, end, target;
    uint32_t exception_register;
} Handler;

typedef struct Code {
    uint16_t flags;
    uint16_t arity;           /* the function's `length` */
    uint16_t parameter_count; /* registers that hold parameters, not counting a rest one */
    uint16_t register_count;  /* all of them, outgoing arguments too */
    uint16_t capture_count;
    uint16_t cache_count;
    uint32_t name;                     /* a string constant, or NO_CONSTANT */
    uint32_t source_start, source_end; /* bytes, for toString() */
    Offset instructions;
    uint32_t word_count;
    Offset captures;   /* a uint32_t for each */
    Offset cache_keys; /* the index of a string constant for each cache */
    Offset handlers;
    uint32_t handler_count;
    Offset positions; /* read by code_locate() */
    Offset scope;     /* for direct eval: describes the captures to the compiler */
} Code;

/* A module's imports and exports. Strings are constant indices, and NO_CONSTANT stands for the namespace. */
typedef struct ModuleImport {
    uint32_t specifier, name;
} ModuleImport;

typedef struct ModuleExport {
    uint32_t name;      /* NO_CONSTANT for `export * from` */
    uint32_t specifier; /* NO_CONSTANT for one of the module's own boxes */
    uint32_t target;    /* the box's number, or the name in the other module */
} ModuleExport;

typedef struct ModuleInterface {
    Offset requests, imports, exports; /* requests: specifiers, in source order, each once */
    uint32_t request_count, import_count, export_count;
    uint32_t box_count;
    uint32_t may_forward_types; /* TypeScript: what another module doesn't export is taken to be a type */
} ModuleInterface;

typedef struct Program {
    uint32_t size;
    uint32_t main; /* a function constant; CODE_ASYNC in a module that has top-level await */
    Offset constants;
    uint32_t constant_count;
    Offset module; /* a ModuleInterface, or 0 */
} Program;

static inline const void *program_at(const Program *program, Offset offset)
{
    return (const char *)program + offset;
}

static inline const Constant *program_constant(const Program *program, uint32_t index)
{
    return (const Constant *)program_at(program, program->constants) + index;
}

static inline Units program_string(const Program *program, uint32_t index)
{
    const Constant *constant = program_constant(program, index);
    return (Units){ program_at(program, constant->data), constant->length, constant->kind == CONSTANT_UTF16 };
}

/* Where an instruction came from, in bytes of the source. */
typedef struct SourceSite {
    uint32_t position;
    /* The expression that an error here would be about: a call's callee, a member's object, or what is
     * iterated or destructured. Empty if there is none. */
    uint32_t subject_start, subject_end;
} SourceSite;

/* `word` counts from the function's first instruction, and may be anywhere within the one in question. */
SourceSite code_locate(const Program *program, const Code *code, uint32_t word);
