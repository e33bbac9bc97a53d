/* A rough reading of source text, as words and marks. Comments and the text of strings are passed over. */
#include "sandbox/advice/internal.h"

typedef struct Scanner {
    Vm *vm;
    const char *at, *end;
    /* A bit for each open `{`, innermost lowest: whether it is the `${` of a template. */
    uint64_t braces;
} Scanner;

static bool is_word_part(char byte)
{
    return digit_value((uint8_t)byte) < 36 || byte == '_' || byte == '$' || (byte & 0x80);
}

static bool is_word(Text token)
{
    return token.length > 0 && is_word_part(token.data[0]) && digit_value((uint8_t)token.data[0]) >= 10;
}

static bool is_mark(Text token, const char *marks)
{
    return token.length == 1 && token.data[0] && strchr(marks, token.data[0]);
}

bool is_identifier(Text text)
{
    for (size_t index = 0; index < text.length; index++) {
        if (!is_word_part(text.data[index]))
            return false;
    }
    return is_word(text);
}

Text leading_word(Text text)
{
    size_t length = 0;
    while (length < text.length && is_word_part(text.data[length]))
        length++;
    return is_word(text) ? (Text){ text.data, length } : NO_SUBJECT;
}

Text text_after(Text source, Text piece)
{
    const char *end = piece.data + piece.length;
    return (Text){ end, (size_t)(source.data + source.length - end) };
}

static char take(Scanner *scanner)
{
    spend_fuel(scanner->vm, 2);
    return scanner->at < scanner->end ? *scanner->at++ : '\0';
}

static bool take_if(Scanner *scanner, char byte)
{
    bool matches = scanner->at < scanner->end && *scanner->at == byte;
    scanner->at += matches;
    return matches;
}

/* A quote within a regex is taken for a string's, so a string also ends with its line. */
static void skip_quoted(Scanner *scanner, char quote)
{
    while (scanner->at < scanner->end) {
        char byte = take(scanner);
        if (byte == '\\') {
            take(scanner);
        } else if (quote == '`' && byte == '$' && take_if(scanner, '{')) {
            scanner->braces = scanner->braces << 1 | 1;
            return;
        } else if (byte == quote || (byte == '\n' && quote != '`')) {
            return;
        }
    }
}

/* Passes what `byte`, which has been taken, begins, unless that is a token. */
static bool skip_filler(Scanner *scanner, char byte)
{
    if (byte == '"' || byte == '\'' || byte == '`') {
        skip_quoted(scanner, byte);
    } else if (byte == '}' && (scanner->braces & 1)) {
        scanner->braces >>= 1;
        skip_quoted(scanner, '`');
    } else if (byte == '/' && take_if(scanner, '/')) {
        skip_quoted(scanner, '\n');
    } else if (byte == '/' && take_if(scanner, '*')) {
        while (scanner->at < scanner->end && !(take(scanner) == '*' && take_if(scanner, '/')))
            continue;
    } else {
        return (uint8_t)byte <= ' ';
    }
    return true;
}

/* A word, a number or one mark; empty at the end. */
static Text next_token(Scanner *scanner)
{
    while (scanner->at < scanner->end) {
        const char *start = scanner->at;
        char byte = take(scanner);
        if (skip_filler(scanner, byte))
            continue;
        if (byte == '{' || byte == '}')
            scanner->braces = byte == '{' ? scanner->braces << 1 : scanner->braces >> 1;
        while (is_word_part(byte) && scanner->at < scanner->end && is_word_part(*scanner->at))
            take(scanner);
        return (Text){ start, (size_t)(scanner->at - start) };
    }
    return (Text){ scanner->end, 0 };
}

static Text peek_token(Scanner scanner)
{
    return next_token(&scanner);
}

static Scanner scan(Vm *vm, Text source)
{
    return (Scanner){ vm, source.data, source.data + source.length, 0 };
}

void nearest_among_variables(Vm *vm, Nearest *nearest, Text source)
{
    static const char keywords[] =
        "as async await break case catch class const continue default delete do else export "
        "extends finally for from function if import in instanceof interface let new of "
        "return switch throw try type typeof var void while yield";
    Scanner scanner = scan(vm, source);
    Text previous = NO_SUBJECT;
    for (Text token; (token = next_token(&scanner)).length > 0; previous = token) {
        bool is_property =
            is_mark(previous, ".#") || (is_mark(previous, "{,;") && is_mark(peek_token(scanner), ":"));
        if (is_word(token) && !is_property && !is_among_words(token, keywords))
            nearest_consider(vm, nearest, token);
    }
}

/* Reads what follows a declaration's keyword, and says whether it binds `name`. */
static bool binds_name(Scanner *scanner, Text name, Declaration *declaration)
{
    enum {
        LONGEST_PATTERN = 200
    };
    Text token = next_token(scanner);
    declaration->is_pattern = is_mark(token, "{[") && is_among_words(declaration->keyword, "const let var");
    if (!declaration->is_pattern)
        return texts_equal(token, name);
    bool found = false;
    for (int depth = 1, count = 0; depth > 0 && count < LONGEST_PATTERN; count++) {
        token = next_token(scanner);
        depth += is_mark(token, "{[") - is_mark(token, "}]");
        found = found || (texts_equal(token, name) && !is_mark(peek_token(*scanner), ":"));
    }
    return found;
}

static void read_initializer(Scanner *scanner, Declaration *declaration)
{
    enum {
        LONGEST_TYPE = 50,
        LONGEST_CALLEE = 200
    };
    Text token = next_token(scanner);
    bool is_typed = is_mark(token, ":");
    for (int count = 0; is_typed && count < LONGEST_TYPE && !is_mark(token, "="); count++)
        token = next_token(scanner);
    if (!is_mark(token, "="))
        return;
    Text first = next_token(scanner);
    declaration->is_async = texts_equal(first, TEXT("async"));
    declaration->is_awaited = texts_equal(first, TEXT("await"));
    if (declaration->is_awaited)
        first = next_token(scanner);
    for (Text last = first; is_word(last) && scanner->at - first.data < LONGEST_CALLEE;
         last = next_token(scanner)) {
        token = next_token(scanner);
        Text path = { first.data, (size_t)(last.data - first.data) + last.length };
        if (is_mark(token, "("))
            declaration->callee = path;
        else if (token.length == 0 || is_word(token) || is_mark(token, ";,}"))
            declaration->path = path;
        if (!is_mark(token, "."))
            return;
    }
}

Declaration find_declaration(Vm *vm, Text source, Text name, size_t position)
{
    Declaration found = {};
    Scanner scanner = scan(vm, source);
    Text previous = NO_SUBJECT;
    for (Text token; (token = next_token(&scanner)).length > 0; previous = token) {
        Declaration declaration = { .keyword = token, .position = (size_t)(token.data - source.data) };
        if (declaration.position > position && found.keyword.length > 0)
            break;
        Scanner ahead = scanner;
        if (!is_among_words(token, "const let var function class interface type") || is_mark(previous, ".") ||
            !binds_name(&ahead, name, &declaration))
            continue;
        declaration.is_async = texts_equal(previous, TEXT("async"));
        read_initializer(&ahead, &declaration);
        found = declaration;
    }
    return found;
}

Text first_argument(Vm *vm, Text source, Text callee)
{
    enum {
        LONGEST_ARGUMENT = 1000
    };
    if (callee.length == 0)
        return NO_SUBJECT;
    Text rest = text_after(source, callee);
    Scanner scanner = scan(vm, (Text){ rest.data, MIN(rest.length, (size_t)LONGEST_ARGUMENT) });
    if (!is_mark(next_token(&scanner), "("))
        return NO_SUBJECT;
    const char *start = scanner.at;
    int depth = 0;
    for (Text token; (token = next_token(&scanner)).length > 0;) {
        if (depth == 0 && is_mark(token, ",)"))
            return (Text){ start, (size_t)(token.data - start) };
        depth += is_mark(token, "([{") - is_mark(token, ")]}");
    }
    return NO_SUBJECT;
}

bool is_continued_by_accident(Text source, Text piece)
{
    enum {
        LONGEST_GAP = 200
    };
    Text rest = text_after(source, piece);
    bool has_break = false;
    size_t at = 0;
    for (; at < MIN(rest.length, (size_t)LONGEST_GAP) && (uint8_t)rest.data[at] <= ' '; at++)
        has_break |= rest.data[at] == '\n';
    return has_break && at < rest.length && is_mark((Text){ rest.data + at, 1 }, "([`");
}

bool is_accumulator(Vm *vm, Text source, Text name, size_t position)
{
    Scanner scanner = scan(vm, (Text){ source.data, position });
    bool follows_reduce = false;
    for (Text token; (token = next_token(&scanner)).length > 0;) {
        if (follows_reduce && texts_equal(token, name))
            return true;
        if (!is_mark(token, "(") && !texts_equal(token, TEXT("function")))
            follows_reduce = texts_equal(token, TEXT("reduce"));
    }
    return false;
}

static Text trim_end(Text text, const char *bytes)
{
    while (text.length > 0 && text.data[text.length - 1] && strchr(bytes, text.data[text.length - 1]))
        text.length--;
    return text;
}

/* What comes before the bracket that the expression's last byte closes; empty if there is none. */
static Text before_brackets(Text expression, char open, char close)
{
    if (expression.length == 0 || expression.data[expression.length - 1] != close)
        return NO_SUBJECT;
    size_t depth = 0;
    do {
        char byte = expression.data[--expression.length];
        depth = byte == close ? depth + 1 : byte == open ? depth - 1 : depth;
    } while (depth > 0 && expression.length > 0);
    return expression;
}

Text callee_of(Text expression)
{
    return before_brackets(trim_end(expression, "!"), '(', ')');
}

Member split_member(Text expression)
{
    expression = trim_end(expression, "!");
    Text object = before_brackets(expression, '[', ']');
    Text name;
    if (object.length > 0) {
        name = (Text){ object.data + object.length + 1, expression.length - object.length - 2 };
        if (name.length >= 2 && is_mark((Text){ name.data, 1 }, "\"'`"))
            name = (Text){ name.data + 1, name.length - 2 };
    } else {
        for (object = expression; object.length > 0 && is_word_part(object.data[object.length - 1]);)
            object.length--;
        if (object.length == 0 || object.data[object.length - 1] != '.')
            return (Member){};
        name = (Text){ object.data + object.length, expression.length - object.length };
    }
    return (Member){ trim_end(object, ".?! \t\r\n"), name };
}
