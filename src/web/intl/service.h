/* What Intl's constructors share: the run's state, choosing a locale, and reading and reporting options. */
#pragma once

#include "web/intl/intl.h"
#include "web/intl/records.h"

typedef struct Locale {
    const LocaleData *data;
    Text requested; /* canonical, with its extensions */
    Text tag;       /* as resolvedOptions() reports it */
    Text region;
} Locale;

enum {
    RECENT_LOCALES = 4
};

/* `Vm.intl_state`. All of it is made at first use, and none of it shows to a script. */
typedef struct IntlState {
    Locale default_locale;
    struct Zone *default_zone;
    struct KnownName *zone_names;
    struct {
        Value request;
        Locale locale;
    } recent_locales[RECENT_LOCALES];
    unsigned next_recent_locale;
    struct RecentServices *recent_services;
    struct PatternSource *pattern_sources;
    struct Collation *collations;
} IntlState;

static inline IntlState *intl_state(Vm *vm)
{
    if (unlikely(!vm->intl_state))
        vm->intl_state = meter_allocate_scanned(&vm->meter, sizeof(IntlState));
    return vm->intl_state;
}

/* ---- Locales ---- */

/* CanonicalizeLocaleList. */
CHECKED Array *canonical_locales(Vm *vm, Value locales);
/* The first of the requested locales that is shipped. If none is, but one is real, that is a RangeError. */
CHECKED bool locale_choose(Vm *vm, Value locales, Locale *locale);
/* The run's own, which intl_check_settings() has accepted. */
const Locale *default_locale(Vm *vm);
CHECKED bool set_default_locale(Vm *vm, Text tag);
/* Adds a keyword of the request to the reported tag if it has the value in force. Keys come in their order.
 */
void locale_report_keyword(Vm *vm, Locale *locale, const char *key, Text value);
Text locale_language(const Locale *locale);
/* For a service whose data goes by language: reports only that, unless the tag is one of `kept`'s fields. */
void locale_report_language(Locale *locale, const char *kept);

Value supported_locales_of(Vm *vm, Args args);

/* ---- Options ---- */

/* Once a read has thrown, the later ones read nothing, so a run of them needs only one check. */
typedef struct Options {
    Vm *vm;
    Object *object; /* NULL if there are none */
    const char *service;
    bool failed;
} Options;

enum {
    OPTION_ABSENT = -1
};

/* CoerceOptionsToObject, and GetOptionsObject, which takes no primitive. */
Options options_coerced(Vm *vm, Value value, const char *service);
Options options_strict(Vm *vm, Value value, const char *service);

/* Notes that the caller has thrown. */
static inline void options_fail(Options *options, UNUSED Value thrown)
{
    options->failed = true;
}

Value option_value(Options *options, const char *name);
/* Its `data` is NULL if the option is absent. */
Text option_text(Options *options, const char *name);
/* The index among `choices`, which are separated by `|`. */
int option_choice(Options *options, const char *name, const char *choices, int fallback);
int option_choice_of(Options *options, const char *name, Value value, const char *choices, int fallback);
int option_boolean(Options *options, const char *name, int fallback);
int option_integer(Options *options, const char *name, int lowest, int highest, int fallback);
int option_integer_of(Options *options, const char *name, Value value, int lowest, int highest, int fallback);
/* A calendar, collation or numbering system, in lower case. */
Text option_keyword(Options *options, const char *name);
/* Checks `localeMatcher`. Both matchers choose alike. */
void option_matcher(Options *options);

/* ---- Objects ---- */

/* Every service's struct starts with this. */
typedef struct Service {
    Branded branded;
    Locale locale;
    Value bound; /* `format` or `compare`, once it has been read */
} Service;

typedef struct ServiceClass {
    Brand brand;
    Intrinsic prototype;
    size_t size;
    /* Reads the options, once the locale is set. */
    bool (*initialize)(Vm *vm, void *service, Value options);
} ServiceClass;

/* `target` may be undefined. */
CHECKED void *service_new(Vm *vm, const ServiceClass *class, Value target, Value locales, Value options);
CHECKED void *this_service(Vm *vm, Args args, const ServiceClass *class, const char *method);
/* The getter of a function that calls `call`, whose callee has the service as its data. */
Value bound_method(Vm *vm, Service *service, NativeCall call, uint16_t arity);

/* Throws unless both ends of a range are given. */
CHECKED bool require_range(Vm *vm, Args args);

static inline void *bound_service(Args args)
{
    return as_object(callee(args)->data[0]);
}

/* A constructor and its prototype. `on_call` is NULL if it needs `new`. */
#define DEFINE_SERVICE(id, ID, Name, on_call, on_construct, methods)                                     \
    static const BuiltinProperty id##_functions[] = { METHOD("supportedLocalesOf", supported_locales_of, \
                                                             1) };                                       \
    const BuiltinObject id##_builtin = { .prototype = INTRINSIC_FUNCTION_PROTOTYPE,                      \
                                         .name = (Name),                                                 \
                                         .call = (on_call),                                              \
                                         .construct = (on_construct),                                    \
                                         .instance_prototype = WEB(ID##_PROTOTYPE),                      \
                                         PROPERTIES(id##_functions) };                                   \
    const BuiltinObject id##_prototype_builtin = { .prototype = INTRINSIC_OBJECT_PROTOTYPE,              \
                                                   PROPERTIES(methods) }

Value record_text_value(Vm *vm, Text text);
/* A new block that holds the pieces in turn, and then a NUL. */
Text join_texts(Vm *vm, const Text *pieces, size_t count);
#define JOIN(vm, ...) join_texts(vm, (Text[]){ __VA_ARGS__ }, sizeof((Text[]){ __VA_ARGS__ }) / sizeof(Text))

/* The result of resolvedOptions(), with its `locale`, and the ways to add to that or any other new object. */
Object *report_new(Vm *vm, const Service *service);
void report_value(Vm *vm, Object *report, const char *name, Value value);
void report_text(Vm *vm, Object *report, const char *name, Text text);
void report_choice(Vm *vm, Object *report, const char *name, const char *choices, int index);

typedef enum Width {
    WIDTH_LONG,
    WIDTH_SHORT,
    WIDTH_NARROW
} Width;
#define WIDTHS "long|short|narrow"

/* The key of a record that has a form for each width. */
static inline RecordKey width_key(char kind, Width width, Text rest)
{
    return record_key((char[]){ kind, "lsn"[width], 0 }, rest);
}
