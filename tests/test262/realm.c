/* The host that Test262's INTERPRETING.md describes: a fresh engine for each test, with `print`, `$262`,
 * the harness, and modules read from the test's own folder. */
#include "test262.h"

#include "builtins/json/json.h"
#include "cli/run/files.h"
#include "runtime/module.h"
#include "runtime/runtime.h"
#include "runtime/typed_array.h"
#include "sandbox/library.h"

#include <stdlib.h>

enum {
    MAX_HARNESS_FILES = 64,
    MEMORY_LIMIT = 1 << 30
};

static Text as_text(cordon_text text)
{
    return (Text){ text.data, text.length };
}

/* ---- The harness, which each process compiles once, into an engine that it keeps ---- */

typedef struct HarnessFile {
    Bytes name, source;
} HarnessFile;

static HarnessFile harness_files[MAX_HARNESS_FILES];
static size_t harness_count;
static Vm *harness_vm; /* its host data holds the programs, by the same index */

static void compile_last_harness_file(Vm *vm)
{
    CompileOptions options = { .source = as_text(bytes_text(&harness_files[harness_count - 1].source)) };
    CompileError error;
    ((const Program **)vm->host_data)[harness_count - 1] = compile(&vm->meter, &options, &error);
}

static size_t harness_index(cordon_text name)
{
    for (size_t i = 0; i < harness_count; i++)
        if (text_equals(bytes_text(&harness_files[i].name), name))
            return i;
    if (harness_count == MAX_HARNESS_FILES)
        fatal(EXIT_FAILURE, "the harness has more than %d files", MAX_HARNESS_FILES);
    HarnessFile *file = &harness_files[harness_count++];
    Bytes path = {}, problem = {};
    bytes_add_text(&file->name, name);
    bytes_add_format(&path, "../harness/%s", bytes_string(&file->name));
    if (!read_text_file(path.data, &file->source, &problem))
        fatal(EXIT_FAILURE, "%s", bytes_string(&problem));
    bytes_free(&path);
    if (!harness_vm)
        harness_vm = must_have(vm_new(&library_host, MEMORY_LIMIT, MAX_HARNESS_FILES * sizeof(Program *)));
    if (vm_enter(harness_vm, compile_last_harness_file) != VM_RETURNED)
        fatal(EXIT_FAILURE, "the engine stopped while it compiled %s", file->name.data);
    return harness_count - 1;
}

/* ---- One test's state ---- */

typedef struct Realm {
    const Test *test;
    bool strict;
    size_t includes[MAX_HARNESS_FILES], include_count;
    ValueList modules; /* a specifier, then its record */
    Phase phase;
    bool completed; /* an async test has said so */
    Bytes *failure;
} Realm;

static Realm *realm_of(const Vm *vm)
{
    return vm->host_data;
}

static Value run_unit(Vm *vm, Unit *unit)
{
    return call0(vm, object_value(&unit_main(vm, unit)->object),
                 object_value(intrinsic(vm, INTRINSIC_GLOBAL)));
}

/* ---- print and $262 ---- */

static Value host_print(Vm *vm, Args args)
{
    String *line = to_string(vm, arg(args, 0));
    if (!line)
        return THROWN;
    const char *text = string_to_utf8(vm, line, SURROGATES_REPLACED).data;
    const char failed[] = "Test262:AsyncTestFailure:";
    if (strcmp(text, "Test262:AsyncTestComplete") == 0)
        realm_of(vm)->completed = true;
    else if (strncmp(text, failed, sizeof failed - 1) == 0)
        bytes_add_string(realm_of(vm)->failure, text + sizeof failed - 1);
    return UNDEFINED;
}

static Value host_eval_script(Vm *vm, Args args)
{
    String *source = to_string(vm, arg(args, 0));
    if (!source)
        return THROWN;
    CompileOptions options = { .source = string_to_utf8(vm, source, SURROGATES_KEPT),
                               .goal = COMPILE_SCRIPT };
    Unit *unit = unit_compile(vm, &options, TEXT("evalScript"), NULL);
    return unit ? run_unit(vm, unit) : THROWN;
}

static Value host_detach(Vm *vm, Args args)
{
    if (!is_kind(arg(args, 0), KIND_ARRAY_BUFFER))
        return throw_type_error(vm, "Only an ArrayBuffer can be detached");
    array_buffer_detach((ArrayBuffer *)as_object(arg(args, 0)));
    return NULL_VALUE;
}

static Value host_collect(Vm *vm, Args args)
{
    (void)args;
    heap_collect(vm);
    return UNDEFINED;
}

static void put_function(Vm *vm, Object *holder, const char *name, NativeCall call)
{
    Key key = key_from_ascii(vm, name);
    object_put(vm, holder, key, object_value(&native_function_new(vm, call, key, 1, 0)->object),
               PROPERTY_HIDDEN);
}

static bool define_host_globals(Vm *vm)
{
    Object *global = intrinsic(vm, INTRINSIC_GLOBAL);
    Object *host = object_new(vm, 4);
    object_put(vm, host, key_from_ascii(vm, "global"), object_value(global), PROPERTY_HIDDEN);
    put_function(vm, host, "evalScript", host_eval_script);
    put_function(vm, host, "detachArrayBuffer", host_detach);
    put_function(vm, host, "gc", host_collect);
    Key name = key_from_ascii(vm, "print");
    Descriptor print = data_descriptor(object_value(&native_function_new(vm, host_print, name, 1, 0)->object),
                                       PROPERTY_HIDDEN);
    Descriptor object = data_descriptor(object_value(host), PROPERTY_HIDDEN);
    return define_or_throw(vm, global, name, &print) &&
           define_or_throw(vm, global, key_from_ascii(vm, "$262"), &object);
}

/* ---- Modules ---- */

static Value remember_module(Vm *vm, String *specifier, Value module)
{
    list_push(vm, &realm_of(vm)->modules, string_value(specifier));
    list_push(vm, &realm_of(vm)->modules, module);
    return module;
}

/* Turns JSON into the source of a module that exports it. */
static bool wrap_json(Bytes *source, Bytes *problem)
{
    if (!check_json(bytes_text(source), problem))
        return false;
    Bytes json = *source;
    *source = (Bytes){};
    bytes_add_string(source, "export default JSON.parse(");
    bytes_add_quoted(source, bytes_text(&json));
    bytes_add_string(source, ");");
    bytes_free(&json);
    return true;
}

/* The text lives in the heap. It is absent, and an error is thrown, if the file can't be used. */
static Text read_module(Vm *vm, Text name)
{
    const char *test_path = realm_of(vm)->test->path;
    Bytes path = {}, source = {}, problem = {};
    bytes_add_format(&path, "%.*s/%s", (int)(strrchr(test_path, '/') - test_path), test_path, name.data);
    bool json = text_ends_with(bytes_text(&path), cordon_string(".json"));
    Text text = {};
    if (!read_text_file(path.data, &source, &problem))
        throw_type_error(vm, "%s", bytes_string(&problem));
    else if (json && !wrap_json(&source, &problem))
        throw_syntax_error(vm, "%s", bytes_string(&problem));
    else
        text = (Text){ memcpy(meter_allocate(&vm->meter, source.length + 1), source.data, source.length),
                       source.length };
    bytes_free(&path);
    bytes_free(&source);
    bytes_free(&problem);
    return text;
}

/* Every specifier in the suite has the form "./file", so equal texts mean one module. */
static Value load_module(Vm *vm, Unit *referrer, String *specifier)
{
    (void)referrer;
    const ValueList *modules = &realm_of(vm)->modules;
    for (uint32_t i = 0; i < modules->count; i += 2)
        if (string_equals(vm, as_string(modules->values[i]), specifier))
            return modules->values[i + 1];
    Text name = string_to_utf8(vm, specifier, SURROGATES_REPLACED);
    CompileOptions options = { .source = read_module(vm, name), .goal = COMPILE_MODULE };
    Unit *unit = options.source.data ? unit_compile(vm, &options, name, NULL) : NULL;
    return unit ? remember_module(vm, specifier, module_new(vm, unit)) : THROWN;
}

static bool run_module(Vm *vm, Unit *unit)
{
    Realm *realm = realm_of(vm);
    StringBuilder own_specifier = { .vm = vm };
    builder_append_ascii(&own_specifier, ".");
    builder_append_ascii(&own_specifier, strrchr(realm->test->path, '/'));
    Value module = remember_module(vm, as_string(builder_finish(&own_specifier)), module_new(vm, unit));
    realm->phase = PHASE_RESOLUTION;
    if (!module_link(vm, module))
        return false;
    realm->phase = PHASE_RUNTIME;
    Promise *evaluation = module_evaluate(vm, module);
    if (!jobs_run(vm))
        return false;
    if (evaluation->state == PROMISE_REJECTED)
        throw_value(vm, evaluation->result);
    else if (evaluation->state == PROMISE_PENDING && !realm->test->async)
        bytes_add_string(realm->failure, "the module never finished");
    return evaluation->state != PROMISE_REJECTED;
}

/* ---- Running and judging ---- */

static bool run_harness(Vm *vm)
{
    const Realm *realm = realm_of(vm);
    for (size_t i = 0; i < realm->include_count; i++) {
        const HarnessFile *file = &harness_files[realm->includes[i]];
        const Program *program = ((const Program **)harness_vm->host_data)[realm->includes[i]];
        CompileOptions options = { .source = as_text(bytes_text(&file->source)) };
        Text name = as_text(bytes_text(&file->name));
        /* One that didn't compile is tried again here, for the sake of its error. */
        Unit *unit =
            program ? unit_new(vm, program, options.source, name) : unit_compile(vm, &options, name, NULL);
        if (!unit || is_thrown(run_unit(vm, unit)))
            return false;
    }
    return true;
}

/* False if it threw. The realm's phase then says when. */
static bool run_phases(Vm *vm)
{
    Realm *realm = realm_of(vm);
    const Test *test = realm->test;
    realm->phase = PHASE_HARNESS;
    json_refuse_bigints(vm);
    if (!define_host_globals(vm) || !run_harness(vm))
        return false;
    realm->phase = PHASE_PARSE;
    CompileOptions options = { .source = as_text(bytes_text(&test->source)),
                               .goal = test->module ? COMPILE_MODULE : COMPILE_SCRIPT,
                               .strict = realm->strict };
    Unit *unit =
        unit_compile(vm, &options, test->module ? as_text(cordon_string(test->path)) : TEXT(""), NULL);
    if (!unit || test->failing_phase == PHASE_PARSE)
        return unit != NULL;
    if (test->module)
        return run_module(vm, unit);
    realm->phase = PHASE_RUNTIME;
    return !is_thrown(run_unit(vm, unit)) && jobs_run(vm);
}

static const char *printed(Vm *vm, Value value)
{
    String *string = is_thrown(value) ? NULL : to_string(vm, value);
    if (string)
        return string_to_utf8(vm, string, SURROGATES_REPLACED).data;
    take_exception(vm);
    return "(a value that can't be printed)";
}

static const char *type_of_error(Vm *vm, Value error)
{
    Value constructor = is_object(error) ? object_get(vm, as_object(error), ATOM(constructor)) : UNDEFINED;
    return is_object(constructor) ? printed(vm, object_get(vm, as_object(constructor), ATOM(name))) : "";
}

static void run_and_judge(Vm *vm)
{
    Realm *realm = realm_of(vm);
    const Test *test = realm->test;
    bool threw = !run_phases(vm);
    Value error = threw ? take_exception(vm) : UNDEFINED;
    if (test->failing_phase) {
        if (threw && realm->phase == test->failing_phase &&
            text_is(test->error_type, type_of_error(vm, error)))
            return;
        bytes_add_format(realm->failure, "wanted a %s %.*s, got %s", phase_names[test->failing_phase],
                         (int)test->error_type.length, test->error_type.data, threw ? "" : "none");
    }
    if (threw && realm->phase != PHASE_RUNTIME)
        bytes_add_format(realm->failure, "(%s) ", phase_names[realm->phase]);
    if (threw)
        bytes_add_format(realm->failure, "%s ", printed(vm, error));
    else if (test->async && !realm->completed && !realm->failure->length)
        bytes_add_string(realm->failure, "$DONE was never called");
}

static void include_all(Realm *realm, cordon_text names)
{
    for (cordon_text name;
         realm->include_count < MAX_HARNESS_FILES && (name = next_list_word(&names)).length;)
        realm->includes[realm->include_count++] = harness_index(name);
}

bool test_passes(const Test *test, bool strict, uint32_t stress, Bytes *failure)
{
    VmHost host = library_host;
    host.load_module = load_module;
    Vm *vm = must_have(vm_new(&host, MEMORY_LIMIT, sizeof(Realm)));
    vm->heap.stress_interval = vm->heap.stress_countdown = stress;
    Realm *realm = realm_of(vm);
    *realm = (Realm){ .test = test, .strict = strict, .failure = failure };
    if (!test->raw) {
        include_all(realm,
                    cordon_string(test->async ? "assert.js sta.js doneprintHandle.js" : "assert.js sta.js"));
        include_all(realm, test->includes);
    }
    if (vm_enter(vm, run_and_judge) != VM_RETURNED)
        bytes_add_string(failure, vm->stopped == STOP_MEMORY ? "out of memory" : "the engine stopped");
    vm_free(vm);
    return failure->length == 0;
}
