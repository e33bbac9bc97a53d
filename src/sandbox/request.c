/* Checks a run's options, and copies them, since the host's need not outlive cordon_start(). */
#include "sandbox/dataset.h"
#include "sandbox/module.h"
#include "sandbox/run.h"

enum {
    SMALLEST_MEMORY_LIMIT = 64 * 1024,
    MAX_NAME_BYTES = 1024,
};

cordon_options cordon_default_options(void)
{
    return (cordon_options){
        .limits = { .timeout_ms = 30000,
                    .compute_ms = CORDON_UNLIMITED,
                    .memory_bytes = 128 << 20,
                    .max_calls = 100,
                    .result_bytes = CORDON_UNLIMITED,
                    .log_bytes = 1 << 20 },
        .big_integers = true,
    };
}

static bool is_name(cordon_text name)
{
    return name.data && name.length > 0 && name.length <= MAX_NAME_BYTES;
}

static bool has_empty_part(cordon_text name)
{
    return name.data[0] == '.' || name.data[name.length - 1] == '.' ||
           memmem(name.data, name.length, "..", 2);
}

static const char *function_problem(const cordon_function *function)
{
    if (!is_name(function->name))
        return "A host function's name must have 1 to 1024 bytes";
    if (function->part_count == 0)
        return has_empty_part(function->name) ? "A host function's name has an empty part" : NULL;
    for (size_t index = 0; index < function->part_count; index++) {
        if (!function->parts || !is_name(function->parts[index]))
            return "Each part of a host function's name must have 1 to 1024 bytes";
    }
    return NULL;
}

static const char *list_problem(const cordon_options *options)
{
    if ((options->global_count && !options->globals) || (options->function_count && !options->functions) ||
        (options->module_count && !options->modules))
        return "A list in the options has a count but no items";
    for (size_t index = 0; index < options->global_count; index++) {
        if (!is_name(options->globals[index].name))
            return "A global's name must have 1 to 1024 bytes";
        if (!options->globals[index].json.data == !options->globals[index].dataset)
            return "A global must have either JSON or a dataset";
        if (options->globals[index].json.length > MAX_JSON_BYTES)
            return "A global's JSON is longer than 1 GiB";
    }
    for (size_t index = 0; index < options->function_count; index++) {
        const char *problem = function_problem(&options->functions[index]);
        if (problem)
            return problem;
    }
    for (size_t index = 0; index < options->module_count; index++) {
        if (!options->modules[index])
            return "A module in the options is NULL";
    }
    return NULL;
}

const char *request_problem(const cordon_options *options)
{
    if (!options->code.data)
        return "The options have no code";
    if (options->code.length > MAX_SOURCE_BYTES)
        return "The script is longer than 64 MiB";
    if ((unsigned)options->language > CORDON_JAVASCRIPT)
        return "The language must be TypeScript or JavaScript";
    if ((unsigned)options->result > CORDON_RESULT_OUTPUT)
        return "The result mode must be `value` or `output`";
    if (options->limits.timeout_ms == 0 || options->limits.compute_ms == 0)
        return "A limit on time must be at least 1 ms";
    if (options->limits.memory_bytes < SMALLEST_MEMORY_LIMIT)
        return "The limit on memory must be at least 65536 bytes";
    if (options->time_zone.length > MAX_NAME_BYTES || options->locale.length > MAX_NAME_BYTES)
        return "The name of a time zone or locale is longer than 1024 bytes";
    return list_problem(options);
}

/* Lays copies end to end. Without `room` it only measures. */
typedef struct Packer {
    char *room;
    size_t size;
} Packer;

static void *pack(Packer *packer, const void *bytes, size_t size)
{
    char *copy = packer->room ? packer->room + packer->size : NULL;
    packer->size += round_up(size, 8);
    if (copy && size)
        memcpy(copy, bytes, size);
    return copy;
}

static void pack_text(Packer *packer, cordon_text original, cordon_text *copy)
{
    size_t length = original.data ? original.length : 0;
    const char *data = pack(packer, original.data, length);
    if (data)
        *copy = (cordon_text){ data, length };
}

static void pack_function(Packer *packer, const cordon_function *original, cordon_function *copy)
{
    cordon_text unused;
    pack_text(packer, original->name, copy ? &copy->name : &unused);
    cordon_text *parts = pack(packer, original->parts, original->part_count * sizeof *parts);
    for (size_t index = 0; index < original->part_count; index++)
        pack_text(packer, original->parts[index], parts ? &parts[index] : &unused);
    if (copy)
        copy->parts = parts;
}

static void pack_options(Packer *packer, const cordon_options *original, cordon_options *copy)
{
    cordon_text unused;
    if (!original->borrow)
        pack_text(packer, original->code, &copy->code);
    pack_text(packer, original->time_zone, &copy->time_zone);
    pack_text(packer, original->locale, &copy->locale);
    copy->seed = original->seed ? pack(packer, original->seed, SEED_SIZE) : NULL;

    cordon_global *globals = pack(packer, original->globals, original->global_count * sizeof *globals);
    for (size_t index = 0; index < original->global_count; index++)
        pack_text(packer, original->globals[index].name, globals ? &globals[index].name : &unused);
    copy->globals = globals;

    cordon_function *functions =
        pack(packer, original->functions, original->function_count * sizeof *functions);
    for (size_t index = 0; index < original->function_count; index++)
        pack_function(packer, &original->functions[index], functions ? &functions[index] : NULL);
    copy->functions = functions;

    copy->modules = pack(packer, original->modules, original->module_count * sizeof(cordon_module *));
}

size_t request_size(const cordon_options *options)
{
    Packer packer = {};
    cordon_options unused;
    pack_options(&packer, options, &unused);
    return packer.size;
}

static void pack_inputs(Packer *packer, cordon_options *options)
{
    pack_text(packer, options->journal, &options->journal);
    cordon_global *globals = (cordon_global *)options->globals;
    for (size_t index = 0; index < options->global_count; index++)
        pack_text(packer, globals[index].json, &globals[index].json);
}

/* The inputs have a block of their own, which goes back once they have been read. */
static bool keep_inputs(Run *run)
{
    Packer measured = {};
    pack_inputs(&measured, &run->options);
    if (measured.size == 0)
        return true;
    run->inputs_block = heap_take_outside(run->vm, measured.size);
    if (run->inputs_block)
        pack_inputs(&(Packer){ .room = run->inputs_block }, &run->options);
    return run->inputs_block != NULL;
}

bool request_keep(Run *run, const cordon_options *options, void *room)
{
    run->options = *options;
    pack_options(&(Packer){ .room = room }, options, &run->options);
    for (size_t index = 0; index < options->module_count; index++)
        module_retain(options->modules[index]);
    for (size_t index = 0; index < options->global_count; index++) {
        if (options->globals[index].dataset)
            dataset_retain(options->globals[index].dataset);
    }
    return options->borrow || keep_inputs(run);
}

void request_release_inputs(Run *run)
{
    if (run->inputs_block)
        heap_return_outside(run->vm, run->inputs_block);
    run->inputs_block = NULL;
}

void request_release(Run *run)
{
    for (size_t index = 0; index < run->options.module_count; index++)
        cordon_module_free(run->options.modules[index]);
    for (size_t index = 0; index < run->options.global_count; index++)
        cordon_dataset_free(run->options.globals[index].dataset);
}
