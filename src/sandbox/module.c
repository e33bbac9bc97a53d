/* A module is compiled on a Vm of its own, which gives the compiler a stack and a heap, and is then copied
 * out. */
#include "sandbox/module.h"

#include <stdlib.h>

#include "base/hash.h"
#include "builtins/json/json.h"
#include "sandbox/frame.h"
#include "sandbox/library.h"
#include "sandbox/run.h"

#define COMPILING_MEMORY_LIMIT ((size_t)4 << 30)

/* The private Vm's `host_data`. */
typedef struct Job {
    cordon_module draft;
    bool typescript;
} Job;

uint32_t module_name_hash(Text name)
{
    return hash_units(NULL, (Units){ name.data, (uint32_t)name.length, false });
}

static bool has_suffix(Text name, Text suffix)
{
    return name.length >= suffix.length &&
           !memcmp(name.data + name.length - suffix.length, suffix.data, suffix.length);
}

static void mark_broken(cordon_module *draft, cordon_error_kind kind, const char *name, Text message)
{
    draft->format = FORMAT_BROKEN;
    draft->error = (cordon_error){ .kind = kind, .name = cordon_string(name), .message = for_host(message) };
}

static void check_json(Vm *vm, cordon_module *draft)
{
    draft->format = FORMAT_JSON;
    if (is_thrown(json_read(vm, draft->source, false)))
        mark_broken(draft, CORDON_ERROR_SYNTAX, "SyntaxError", take_exception_message(vm));
}

static bool compile_as(Vm *vm, Job *job, ModuleFormat format, CompileError *error)
{
    CompileOptions options = {
        .source = job->draft.source,
        .goal = format == FORMAT_ES ? COMPILE_MODULE : COMPILE_COMMONJS,
        .typescript = job->typescript,
    };
    job->draft.format = format;
    job->draft.program = compile(&vm->meter, &options, error);
    return job->draft.program != NULL;
}

/* As in Node, a source is CommonJS unless its name says otherwise or it only makes sense as an ES module. If
 * it is neither, the reading that got further is taken to be the one that was meant. */
static void compile_source(Vm *vm, Job *job)
{
    cordon_module *draft = &job->draft;
    bool only_es = has_suffix(draft->name, TEXT(".mjs")) || has_suffix(draft->name, TEXT(".mts"));
    bool only_commonjs = has_suffix(draft->name, TEXT(".cjs"));
    CompileError as_commonjs = { 0 }, as_es = { 0 };
    if ((!only_es && compile_as(vm, job, FORMAT_COMMONJS, &as_commonjs)) ||
        (!only_commonjs && compile_as(vm, job, FORMAT_ES, &as_es)))
        return;
    const CompileError *error = only_es || as_es.position > as_commonjs.position ? &as_es : &as_commonjs;
    mark_broken(draft, CORDON_ERROR_SYNTAX, "SyntaxError", error->message);
    SourcePlace place = source_place(&vm->meter, draft->source, error->position);
    Buffer frame = { .meter = &vm->meter };
    frame_append(&frame, place);
    draft->error.line = place.line;
    draft->error.column = place.column;
    draft->error.frame = for_host(buffer_text(&frame));
}

static void prepare(Vm *vm)
{
    Job *job = vm->host_data;
    if (job->draft.source.length > MAX_SOURCE_BYTES)
        mark_broken(&job->draft, CORDON_ERROR_INVALID, "RangeError",
                    TEXT("The module is longer than 64 MiB"));
    else if (has_suffix(job->draft.name, TEXT(".json")))
        check_json(vm, &job->draft);
    else
        compile_source(vm, job);
}

static const char *copy_bytes(char **cursor, const void *bytes, size_t size)
{
    if (!bytes)
        return NULL;
    char *copy = memcpy(*cursor, bytes, size);
    *cursor += size;
    return copy;
}

static cordon_module *publish(const cordon_module *draft)
{
    size_t program_size = draft->program ? draft->program->size : 0;
    size_t source_length = draft->format == FORMAT_BROKEN ? 0 : draft->source.length;
    size_t size = program_size + source_length + draft->name.length + draft->import_target.length +
                  draft->require_target.length + draft->error.message.length + draft->error.frame.length;
    cordon_module *module = malloc(sizeof *module + size);
    if (!module)
        return NULL;
    memcpy(module, draft, sizeof *module);
    atomic_init(&module->references, 1);
    char *cursor = (char *)(module + 1);
    module->program = (const Program *)copy_bytes(&cursor, draft->program, program_size);
    module->source = (Text){ copy_bytes(&cursor, draft->source.data, source_length), source_length };
    module->name.data = copy_bytes(&cursor, draft->name.data, draft->name.length);
    module->import_target.data = copy_bytes(&cursor, draft->import_target.data, draft->import_target.length);
    module->require_target.data =
        copy_bytes(&cursor, draft->require_target.data, draft->require_target.length);
    module->error.message.data = copy_bytes(&cursor, draft->error.message.data, draft->error.message.length);
    module->error.frame.data = copy_bytes(&cursor, draft->error.frame.data, draft->error.frame.length);
    hash_initialize();
    module->name_hash = module_name_hash(module->name);
    return module;
}

static Text text_or_empty(cordon_text text)
{
    return text.data ? from_host(text) : TEXT("");
}

cordon_module *cordon_module_new(cordon_text name, cordon_text source, cordon_language language)
{
    Vm *vm = vm_new(&library_host, COMPILING_MEMORY_LIMIT, sizeof(Job));
    if (!vm)
        return NULL;
    Job *job = vm->host_data;
    job->draft.name = text_or_empty(name);
    job->draft.source = text_or_empty(source);
    job->typescript = language == CORDON_TYPESCRIPT;
    cordon_module *module = vm_enter(vm, prepare) == VM_RETURNED ? publish(&job->draft) : NULL;
    vm_free(vm);
    return module;
}

cordon_module *cordon_module_alias(cordon_text name, cordon_text import_target, cordon_text require_target)
{
    return publish(&(cordon_module){
        .format = FORMAT_ALIAS,
        .name = text_or_empty(name),
        .import_target = text_or_empty(import_target),
        .require_target = text_or_empty(require_target),
    });
}

const cordon_error *cordon_module_error(const cordon_module *module)
{
    return module->format == FORMAT_BROKEN ? &module->error : NULL;
}

void cordon_module_free(cordon_module *module)
{
    if (module && atomic_fetch_sub_explicit(&module->references, 1, memory_order_acq_rel) == 1)
        free(module);
}
