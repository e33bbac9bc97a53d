/* Source text to a Program. */
#pragma once

#include "base/meter.h"
#include "compiler/code.h"

/* Each goal says what calling the program's main function does. */
typedef enum CompileGoal {
    COMPILE_SCRIPT,   /* gives the completion value */
    COMPILE_EVAL,     /* the same, for eval code: direct if there is a scope */
    COMPILE_FUNCTION, /* the source is the Function constructor's whole text; gives that function */
    COMPILE_MODULE,   /* runs to START_MODULE. The rest is an async function's body if it has top-level await.
                       */
    COMPILE_COMMONJS, /* is the body of a function of exports, require, module, __filename and __dirname */
    /* The contract's script, an async function. Its promise gives the `return` value, else the default
     * export, else the completion value, or the function that is the script's only statement. */
    COMPILE_BODY,
    COMPILE_OUTPUT_BODY, /* the same, but gives the variable `output`, or else the `return` value */
} CompileGoal;

typedef struct CompileOptions {
    Text source; /* WTF-8 */
    CompileGoal goal;
    bool typescript;
    bool strict;
    uint32_t parameters_end; /* COMPILE_FUNCTION: the offset of the `)` that must close the parameters */
    /* Direct eval: the function that stands for the caller's scope. The main function's captures are all
     * CAPTURE_INHERITED from it. */
    const Program *scope_program;
    const Code *scope;
} CompileOptions;

typedef struct CompileError {
    Text message;
    uint32_t position; /* in bytes */
    bool too_deep;
} CompileError;

/* The program is one block from meter_allocate(). NULL, with `error` set, if the source is wrong. */
CHECKED const Program *compile(Meter *meter, const CompileOptions *options, CompileError *error);
