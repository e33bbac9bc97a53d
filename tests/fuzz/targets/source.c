/* Compiles the input as a JavaScript module, and runs it as a script that can import that module. */
#include "../fuzz.h"

void fuzz_source(cordon_text input)
{
    cordon_module *module = must_have(cordon_module_new(cordon_string("self"), input, CORDON_JAVASCRIPT));
    cordon_options options = fuzz_options();
    options.code = input;
    options.borrow = true;
    options.modules = &module;
    options.functions = &(cordon_function){ .name = cordon_string("echo") };
    options.globals = &(cordon_global){ .name = cordon_string("input"),
                                        .json = cordon_string("{\"a\":[1,2.5,\"é\",{\"b\":null}]}") };
    options.module_count = options.function_count = options.global_count = 1;
    if (input.length % 4 == 3)
        options.language = CORDON_JAVASCRIPT;
    cordon_free(run_to_end(&options, NULL));
    cordon_module_free(module);
}
