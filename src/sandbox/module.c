/* A module is compiled on a Vm of its own, which gives the compiler a stack and a heap, and is then copied
 * out.
 *
 * That Vm belongs to the module and pauses at each poll. Whoever needs the module takes it for one slice,
 * puts it back, and only then polls its own meter. So a run's deadline and slices hold, runs that want one
 * module share the work, and none of it is lost when one of them is stopped.
 */
#include "sandbox/module.h"

#include <sched.h>
#include <stdlib.h>

#include "base/hash.h"
#include "builtins/json/json.h"
#include "sandbox/frame.h"
#include "sandbox/library.h"
#include "sandbox/run.h"

#define COMPILING_MEMORY_LIMIT ((size_t)4 << 30)

/* The private Vm's `host_data`. */
typedef struct Job {
    VmHost host;
    const cordon_module *module;
    CompiledModule draft;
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

static void mark_broken(CompiledModule *draft, cordon_error_kind kind, const char *name, Text message)
{
    draft->format = FORMAT_BROKEN;
    draft->error = (cordon_error){ .kind = kind, .name = cordon_string(name), .message = for_host(message) };
}

static void check_json(Vm *vm, Text source, CompiledModule *draft)
{
    draft->format = FORMAT_JSON;
    if (is_thrown(json_read(vm, source, false)))
        mark_broken(draft, CORDON_ERROR_SYNTAX, "SyntaxError", take_exception_message(vm));
}

static bool compile_as(Vm *vm, Job *job, ModuleFormat format, CompileError *error)
{
    CompileOptions options = {
        .source = job->module->source,
        .goal = format == FORMAT_ES ? COMPILE_MODULE : COMPILE_COMMONJS,
        .typescript = job->module->typescript,
    };
    job->draft.format = format;
    job->draft.program = compile(&vm->meter, &options, error);
    return job->draft.program != NULL;
}

/* As in Node, a source is CommonJS unless its name says otherwise or it only makes sense as an ES module. If
 * it is neither, the reading that got further is taken to be the one that was meant. */
static void compile_source(Vm *vm, Job *job)
{
    CompiledModule *draft = &job->draft;
    Text name = job->module->name;
    bool only_es = has_suffix(name, TEXT(".mjs")) || has_suffix(name, TEXT(".mts"));
    bool only_commonjs = has_suffix(name, TEXT(".cjs"));
    CompileError as_commonjs = {}, as_es = {};
    if ((!only_es && compile_as(vm, job, FORMAT_COMMONJS, &as_commonjs)) ||
        (!only_commonjs && compile_as(vm, job, FORMAT_ES, &as_es)))
        return;
    const CompileError *error = only_es || as_es.position > as_commonjs.position ? &as_es : &as_commonjs;
    mark_broken(draft, CORDON_ERROR_SYNTAX, "SyntaxError", error->message);
    SourcePlace place = source_place(&vm->meter, job->module->source, error->position);
    Buffer frame = { .meter = &vm->meter };
    frame_append(&frame, place);
    draft->error.line = place.line;
    draft->error.column = place.column;
    draft->error.frame = for_host(buffer_text(&frame));
}

static void prepare(Vm *vm)
{
    Job *job = vm->host_data;
    if (job->module->source.length > MAX_SOURCE_BYTES)
        mark_broken(&job->draft, CORDON_ERROR_INVALID, "RangeError",
                    TEXT("The module is longer than 64 MiB"));
    else if (has_suffix(job->module->name, TEXT(".json")))
        check_json(vm, job->module->source, &job->draft);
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

static CompiledModule *copy_out(const CompiledModule *draft)
{
    size_t program_size = draft->program ? draft->program->size : 0;
    cordon_text message = draft->error.message, frame = draft->error.frame;
    CompiledModule *compiled = malloc(sizeof *compiled + program_size + message.length + frame.length);
    if (!compiled)
        return NULL;
    *compiled = *draft;
    char *cursor = (char *)(compiled + 1);
    compiled->program = (const Program *)copy_bytes(&cursor, draft->program, program_size);
    compiled->error.message.data = copy_bytes(&cursor, message.data, message.length);
    compiled->error.frame.data = copy_bytes(&cursor, frame.data, frame.length);
    return compiled;
}

static VmStatus start_compiler(cordon_module *module)
{
    Vm *vm = module->compiler = vm_new(&library_host, COMPILING_MEMORY_LIMIT, sizeof(Job));
    if (!vm)
        return VM_STOPPED;
    Job *job = vm->host_data;
    job->module = module;
    job->host = library_host;
    job->host.poll = vm_pause;
    vm->host = &job->host;
    return vm_enter(vm, prepare);
}

/* False if the system has no room for the work, which a later load then starts again. */
static bool compile_slice(cordon_module *module)
{
    if (module->compiled)
        return true;
    VmStatus status = module->compiler ? vm_resume(module->compiler) : start_compiler(module);
    if (status == VM_PAUSED)
        return true;
    if (status == VM_RETURNED)
        module->compiled = copy_out(&((Job *)module->compiler->host_data)->draft);
    if (module->compiler)
        vm_free(module->compiler);
    module->compiler = NULL;
    return module->compiled != NULL;
}

const CompiledModule *module_compiled(Meter *meter, cordon_module *module)
{
    static const char no_room[] = "The system has no room to compile the module";
    static const CompiledModule failure = {
        .format = FORMAT_BROKEN,
        .error = { .kind = CORDON_ERROR_MEMORY,
                   .name = { "Error", sizeof "Error" - 1 },
                   .message = { no_room, sizeof no_room - 1 } },
    };
    while (!module->compiled) {
        if (atomic_exchange(&module->compiler_is_taken, true)) {
            sched_yield();
        } else {
            bool goes_on = compile_slice(module);
            module->compiler_is_taken = false;
            if (!goes_on)
                return &failure;
        }
        if (meter)
            meter->hooks->poll(meter);
    }
    return module->compiled;
}

static Text copy_text(char **cursor, cordon_text text)
{
    return text.data ? (Text){ copy_bytes(cursor, text.data, text.length), text.length } : TEXT("");
}

cordon_module *cordon_module_new(cordon_text name, cordon_text source, cordon_language language)
{
    cordon_module *module = malloc(sizeof *module + name.length + source.length);
    if (!module)
        return NULL;
    *module = (cordon_module){ .references = 1, .typescript = language == CORDON_TYPESCRIPT };
    char *cursor = (char *)(module + 1);
    module->name = copy_text(&cursor, name);
    module->source = copy_text(&cursor, source);
    hash_initialize();
    module->name_hash = module_name_hash(module->name);
    return module;
}

const cordon_error *cordon_module_error(const cordon_module *module)
{

    const CompiledModule *compiled = module_compiled(NULL, (cordon_module *)module);
    return compiled->format == FORMAT_BROKEN ? &compiled->error : NULL;
}

void cordon_module_free(cordon_module *module)
{
    if (!module || atomic_fetch_sub_explicit(&module->references, 1, memory_order_acq_rel) != 1)
        return;
    if (module->compiler)
        vm_free(module->compiler);
    free(module->compiled);
    free(module);
}
