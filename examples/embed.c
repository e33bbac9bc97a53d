/* Runs a script and serves its host function.
 *
 *     cc embed.c $(pkg-config --cflags --libs cordon) -o embed
 */
#include <cordon.h>
#include <cordon_json.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

static const char script[] =
    "const cities: string[] = ['Oslo', 'Lima'];\n"
    "const readings = await Promise.all(cities.map((city) => weather.celsius(city)));\n"
    "console.log('asked about', cities.length, 'cities');\n"
    "return Object.fromEntries(cities.map((city, i) => [city, readings[i]]));\n";

/* A real host would start a request here, and answer whenever it ends. */
static void serve_call(cordon_run *run, const cordon_event *call)
{
    cordon_json_reader arguments;
    cordon_json_open(&arguments, call->text);
    cordon_json_next(&arguments); /* the opening bracket */
    cordon_json_token city = cordon_json_next(&arguments);
    if (city.type != CORDON_JSON_STRING)
        cordon_reject(run, call->call, cordon_string("{\"message\": \"The city must be a string\"}"));
    else if (city.text.length == 6 && memcmp(city.text.data, "\"Oslo\"", 6) == 0)
        cordon_resolve(run, call->call, cordon_string("-3"));
    else
        cordon_resolve(run, call->call, cordon_string("24"));
}

int main(void)
{
    cordon_function weather = { .name = cordon_string("weather.celsius") };
    cordon_options options = cordon_default_options();
    options.code = cordon_string(script);
    options.functions = &weather;
    options.function_count = 1;
    options.limits.timeout_ms = 5000;

    cordon_run *run = cordon_start(&options);
    if (!run)
        return 1;
    for (;;) {
        cordon_status status = cordon_step(run, 0);
        for (cordon_event event; cordon_next_event(run, &event);) {
            if (event.type == CORDON_EVENT_LOG)
                printf("log: %.*s\n", (int)event.text.length, event.text.data);
            if (event.type == CORDON_EVENT_CALL)
                serve_call(run, &event);
        }
        if (status == CORDON_DONE)
            break;
        /* Until the script's next timer, or not at all if a call has been answered. */
        poll(NULL, 0, (int)((cordon_wait_us(run) + 999) / 1000));
    }

    const cordon_outcome *outcome = cordon_get_outcome(run);
    bool ok = outcome->ok;
    cordon_text text = ok ? outcome->value : outcome->error.message;
    printf("%s: %.*s\n", ok ? "result" : "error", (int)text.length, text.data);
    cordon_free(run);
    return ok ? 0 : 1;
}
