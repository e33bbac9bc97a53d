#include "cli/settings.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool parse_language(cordon_text name, cordon_language *language)
{
    bool javascript = text_is(name, "javascript") || text_is(name, "js");
    *language = javascript ? CORDON_JAVASCRIPT : CORDON_TYPESCRIPT;
    return javascript || text_is(name, "typescript") || text_is(name, "ts");
}

bool parse_result_mode(cordon_text name, cordon_result_mode *mode)
{
    *mode = text_is(name, "output") ? CORDON_RESULT_OUTPUT : CORDON_RESULT_VALUE;
    return text_is(name, "output") || text_is(name, "value");
}

bool parse_seed(cordon_text digits, uint8_t seed[CORDON_SEED_SIZE])
{
    if (digits.length == 0 || digits.length > (size_t)2 * CORDON_SEED_SIZE)
        return false;
    memset(seed, 0, CORDON_SEED_SIZE);
    for (size_t place = 0; place < digits.length; place++) {
        int digit = tolower((unsigned char)digits.data[digits.length - 1 - place]);
        if (!isxdigit(digit))
            return false;
        seed[CORDON_SEED_SIZE - 1 - place / 2] |= (isdigit(digit) ? digit - '0' : digit - 'a' + 10)
                                                  << place % 2 * 4;
    }
    return true;
}

static bool ends_in(cordon_text name, const char *extension)
{
    return text_ends_with(name, cordon_string(extension));
}

cordon_language module_language(cordon_text name)
{
    bool typed = ends_in(name, ".ts") || ends_in(name, ".mts") || ends_in(name, ".cts");
    return typed ? CORDON_TYPESCRIPT : CORDON_JAVASCRIPT;
}

bool has_javascript_extension(cordon_text name)
{
    return ends_in(name, ".js") || ends_in(name, ".mjs") || ends_in(name, ".cjs");
}

/* ---- Flags ---- */

[[noreturn]] static void print_help(const Flag *flags, size_t count, const char *usage)
{
    printf("%s\nOptions:\n", usage);
    for (const Flag *flag = flags; flag < flags + count; flag++) {
        char form[64];
        (void)snprintf(form, sizeof form, "--%s %s", flag->name, flag->placeholder ? flag->placeholder : "");
        if (flag->letter)
            printf("  -%c, %-26s%s\n", flag->letter, form, flag->help);
        else
            printf("      %-26s%s\n", form, flag->help);
    }
    printf("  -h, %-26s%s\n", "--help", "Show this text");
    exit(EXIT_SUCCESS);
}

/* What getopt_long() returns for the flag. */
static int flag_code(const Flag *flags, size_t index)
{
    return flags[index].letter ? flags[index].letter : 256 + (int)index;
}

int parse_flags(int argc, char **argv, const Flag *flags, size_t count, const char *usage, void *settings)
{
    struct option *options = must_have(calloc(count + 2, sizeof *options));
    Bytes letters = {};
    bytes_add_string(&letters, ":h");
    for (size_t i = 0; i < count; i++) {
        options[i] =
            (struct option){ flags[i].name, flags[i].placeholder != NULL, NULL, flag_code(flags, i) };
        if (flags[i].letter)
            bytes_add_format(&letters, "%c%s", flags[i].letter, flags[i].placeholder ? ":" : "");
    }
    options[count] = (struct option){ "help", no_argument, NULL, 'h' };

    for (int code; (code = getopt_long(argc, argv, bytes_string(&letters), options, NULL)) != -1;) {
        if (code == 'h')
            print_help(flags, count, usage);
        if (code == ':')
            fatal(EXIT_USAGE, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < 256)
            fatal(EXIT_USAGE, "unknown option -%c; see `cordon %s --help`", optopt, argv[0]);
        if (code == '?')
            fatal(EXIT_USAGE, "unknown option %s; see `cordon %s --help`", argv[optind - 1], argv[0]);
        for (size_t i = 0; i < count; i++)
            if (flag_code(flags, i) == code)
                flags[i].apply(&flags[i], optarg, (char *)settings + flags[i].field);
    }
    bytes_free(&letters);
    free(options);
    return optind;
}

void reject_flag(const Flag *flag, const char *value, const char *wanted)
{
    fatal(EXIT_USAGE, "--%s takes %s, not \"%s\"", flag->name, wanted, value);
}

void flag_set(const Flag *flag, const char *value, void *boolean)
{
    (void)flag;
    (void)value;
    *(bool *)boolean = true;
}

void flag_text(const Flag *flag, const char *value, void *text)
{
    (void)flag;
    *(cordon_text *)text = cordon_string(value);
}

/* ---- Quantities ---- */

typedef struct Unit {
    const char *suffix;
    double factor;
} Unit;

static uint64_t parse_quantity(const Flag *flag, const char *value, const Unit *units, const char *wanted)
{
    char *suffix;
    double number = strtod(value, &suffix);
    for (; isdigit((unsigned char)value[0]) && units->suffix; units++) {
        double total = number * units->factor;
        bool is_whole = units->factor > 1 || total == floor(total);
        if (strcasecmp(suffix + (*suffix == ' '), units->suffix) == 0 && is_whole && total < 0x1p63)
            return (uint64_t)round(total);
    }
    reject_flag(flag, value, wanted);
}

void flag_count(const Flag *flag, const char *value, void *uint64)
{
    static const Unit units[] = { { "", 1 }, { 0 } };
    *(uint64_t *)uint64 = parse_quantity(flag, value, units, "a whole number");
}

void flag_size(const Flag *flag, const char *value, void *uint64_bytes)
{
    static const Unit units[] = {
        { "", 1 },         { "B", 1 },       { "K", 0x1p10 },   { "KB", 0x1p10 },
        { "KiB", 0x1p10 }, { "M", 0x1p20 },  { "MB", 0x1p20 },  { "MiB", 0x1p20 },
        { "G", 0x1p30 },   { "GB", 0x1p30 }, { "GiB", 0x1p30 }, { 0 },
    };
    *(uint64_t *)uint64_bytes = parse_quantity(flag, value, units, "a size such as 512K, 128M or 2G");
}

/* A bare number is refused: some tools read it as seconds and others as milliseconds. */
void flag_duration(const Flag *flag, const char *value, void *uint64_ms)
{
    static const Unit units[] = { { "ms", 1 },    { "s", 1e3 },  { "m", 6e4 },
                                  { "min", 6e4 }, { "h", 36e5 }, { 0 } };
    *(uint64_t *)uint64_ms =
        parse_quantity(flag, value, units, "a time with its unit, such as 500ms, 30s or 2m");
}
