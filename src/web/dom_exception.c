#include "web/dom_exception.h"

/* The names that have a numeric code, with the constants that hold those. */
#define LEGACY_CODES(ROW)                                               \
    ROW("IndexSizeError", "INDEX_SIZE_ERR", 1)                          \
    ROW("HierarchyRequestError", "HIERARCHY_REQUEST_ERR", 3)            \
    ROW("WrongDocumentError", "WRONG_DOCUMENT_ERR", 4)                  \
    ROW("InvalidCharacterError", "INVALID_CHARACTER_ERR", 5)            \
    ROW("NoModificationAllowedError", "NO_MODIFICATION_ALLOWED_ERR", 7) \
    ROW("NotFoundError", "NOT_FOUND_ERR", 8)                            \
    ROW("NotSupportedError", "NOT_SUPPORTED_ERR", 9)                    \
    ROW("InUseAttributeError", "INUSE_ATTRIBUTE_ERR", 10)               \
    ROW("InvalidStateError", "INVALID_STATE_ERR", 11)                   \
    ROW("SyntaxError", "SYNTAX_ERR", 12)                                \
    ROW("InvalidModificationError", "INVALID_MODIFICATION_ERR", 13)     \
    ROW("NamespaceError", "NAMESPACE_ERR", 14)                          \
    ROW("InvalidAccessError", "INVALID_ACCESS_ERR", 15)                 \
    ROW("TypeMismatchError", "TYPE_MISMATCH_ERR", 17)                   \
    ROW("SecurityError", "SECURITY_ERR", 18)                            \
    ROW("NetworkError", "NETWORK_ERR", 19)                              \
    ROW("AbortError", "ABORT_ERR", 20)                                  \
    ROW("URLMismatchError", "URL_MISMATCH_ERR", 21)                     \
    ROW("QuotaExceededError", "QUOTA_EXCEEDED_ERR", 22)                 \
    ROW("TimeoutError", "TIMEOUT_ERR", 23)                              \
    ROW("InvalidNodeTypeError", "INVALID_NODE_TYPE_ERR", 24)            \
    ROW("DataCloneError", "DATA_CLONE_ERR", 25)

static Object *exception_new(Vm *vm, Value target, const String *name, const String *message)
{
    Shape *shape = shape_from_constructor(vm, target, WEB(DOM_EXCEPTION_PROTOTYPE), KIND_ERROR);
    if (!shape)
        return NULL;
    Object *exception = &error_allocate(vm, shape, target)->object;
    object_add(vm, exception, ATOM(message), string_value(message), PROPERTY_CONFIGURABLE);
    object_add(vm, exception, ATOM(name), string_value(name), PROPERTY_CONFIGURABLE);
    return exception;
}

Value dom_exception_new(Vm *vm, const char *name, const char *message)
{
    return object_value(
        exception_new(vm, UNDEFINED, string_from_ascii(vm, name), string_from_ascii(vm, message)));
}

Value throw_dom_exception(Vm *vm, const char *name, const char *format, ...)
{
    Buffer text = { .meter = &vm->meter };
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    const String *message = string_from_utf8(vm, buffer_text(&text), SURROGATES_KEPT);
    if (!message)
        return THROWN;
    return throw_value(vm, object_value(exception_new(vm, UNDEFINED, string_from_ascii(vm, name), message)));
}

/* new DOMException ( message, name ), or as in Node ( message, { name, cause } ) */
static Value dom_exception_construct(Vm *vm, Args args)
{
    const String *message = to_string(vm, arg(args, 0) == UNDEFINED ? EMPTY_STRING : arg(args, 0));
    if (!message)
        return THROWN;
    Value options = arg(args, 1);
    Value given = is_object(options) ? dictionary_member(vm, options, "name") : options;
    if (is_thrown(given))
        return THROWN;
    const String *name = given == UNDEFINED ? string_from_ascii(vm, "Error") : to_string(vm, given);
    Object *exception = name ? exception_new(vm, new_target(args), name, message) : NULL;
    if (!exception || !is_object(options))
        return object_or_thrown(exception);
    Value cause = dictionary_member(vm, options, "cause");
    if (is_thrown(cause))
        return THROWN;
    if (cause != UNDEFINED)
        object_add(vm, exception, ATOM(cause), cause, PROPERTY_HIDDEN);
    return object_value(exception);
}

static Value get_code(Vm *vm, Args args)
{
    static const struct {
        char name[28];
        uint8_t code;
    } codes[] = {
#define NAME_ROW(name, constant, code) { name, code },
        LEGACY_CODES(NAME_ROW)
    };
    Value name =
        is_object(this_arg(args)) ? object_peek(vm, as_object(this_arg(args)), ATOM(name)) : UNDEFINED;
    for (size_t at = 0; is_string(name) && at < COUNT_OF(codes); at++) {
        if (string_equals_ascii(flat_string(vm, name), codes[at].name))
            return int_value(codes[at].code);
    }
    return int_value(0);
}

#define CONSTANT_ROW(name, constant, code) NUMBER_CONSTANT(constant, code),
static const BuiltinProperty code_constants[] = { LEGACY_CODES(CONSTANT_ROW) };
static const BuiltinObject code_table = { PROPERTIES(code_constants) };

static const BuiltinProperty exception_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_DOM_EXCEPTION, PROPERTY_HIDDEN),
    GETTER("code", get_code),
    TO_STRING_TAG("DOMException"),
};

const BuiltinObject dom_exception_prototype_builtin = {
    .prototype = INTRINSIC_ERROR_PROTOTYPE,
    .include = &code_table,
    PROPERTIES(exception_members),
};

const BuiltinObject dom_exception_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(DOM_EXCEPTION, "DOMException", dom_exception_construct, 0),
    PROPERTIES(code_constants),
};
