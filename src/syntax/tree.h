/* The syntax tree, with its scopes and variables.
 *
 * The tree is plain JavaScript: the parser has erased or lowered all TypeScript. A node is allocated with
 * only the slots that its kind uses. Lists are chained through `next`. Patterns are made of the same nodes
 * as the literals that they resemble, with NODE_ASSIGN for a default.
 *
 * The parser lists each scope's variables. resolve_scopes() then joins every reference to its variable
 * and works out how each variable must be stored.
 */
#pragma once

#include "syntax/name.h"

typedef struct Node Node;
typedef struct Scope Scope;
typedef struct Variable Variable;
typedef struct Function Function;
typedef struct Class Class;

/* A kind, and how many slots it has. The comments name the slots. */
/* clang-format off */
#define NODE_KINDS(NODE) \
    NODE(UNDEFINED, 0) \
    NODE(NULL, 0) \
    NODE(TRUE, 0) \
    NODE(FALSE, 0) \
    NODE(NUMBER, 1)          /* number */ \
    NODE(STRING, 1)          /* name */ \
    NODE(BIGINT, 1)          /* name: its digits, after any radix prefix */ \
    NODE(HOLE, 0)            /* in an array */ \
    NODE(REGEX, 1)           /* name; `operation` holds the flags */ \
    NODE(TEMPLATE, 1)        /* items: strings and expressions in turn */ \
    NODE(TEMPLATE_OBJECT, 1) /* items: the first argument of a tag */ \
    NODE(TEMPLATE_PART, 2)   /* name (NULL after a bad escape), raw */ \
    NODE(IDENTIFIER, 2)      /* name, variable (NULL if global) or probes; see take_name() */ \
    NODE(HIDDEN, 2)          /* name (NULL if the parser knew the variable), variable */ \
    NODE(ARRAY, 1)           /* items */ \
    NODE(OBJECT, 2)          /* items, scope: that of the home object, if a method needs it */ \
    NODE(PROPERTY, 3)        /* key, value, storage; `operation` is a PropertyKind */ \
    NODE(SPREAD, 1)          /* operand */ \
    NODE(FUNCTION, 1)        /* function */ \
    NODE(CLASS, 1)           /* class_ */ \
    NODE(UNARY, 1)           /* operand */ \
    NODE(UPDATE, 1)          /* operand */ \
    NODE(BINARY, 2)          /* left, right; the left operand's `next` leads back to this node */ \
    NODE(LOGICAL, 2)         /* the same */ \
    NODE(PRIVATE_IN, 2)      /* left, right */ \
    NODE(ASSIGN, 2)          /* target, value; `operation` is TOKEN_ASSIGN or a binary operator */ \
    NODE(CONDITIONAL, 3)     /* test, then, otherwise */ \
    NODE(SEQUENCE, 1)        /* items */ \
    NODE(MEMBER, 3)          /* object, property, span (but not if IS_SYNTHETIC) */ \
    NODE(INDEX, 3)           /* object, index, span */ \
    NODE(PRIVATE_MEMBER, 4)  /* object, index, reader, writer: see private_companion() */ \
    NODE(SUPER_MEMBER, 3)    /* object (`this`), index, home */ \
    NODE(CALL, 3)            /* callee, arguments, span */ \
    NODE(EVAL, 3)            /* callee, arguments, site: a call that may be a direct eval */ \
    NODE(NEW, 2)             /* callee, arguments */ \
    NODE(SUPER_CALL, 2)      /* items (constructor, new.target, `this`, field initializer), arguments */ \
    NODE(OPTIONAL_CHAIN, 1)  /* operand: where a short circuit ends */ \
    NODE(AWAIT, 1)           /* operand */ \
    NODE(YIELD, 1)           /* operand, or NULL */ \
    NODE(YIELD_STAR, 1)      /* operand */ \
    NODE(IMPORT_CALL, 2)     /* left, right or NULL */ \
    NODE(IMPORT_META, 0) \
    \
    NODE(EMPTY, 0) \
    NODE(EXPRESSION, 1)      /* operand */ \
    NODE(DECLARATION, 1)     /* items; `operation` is a VariableKind */ \
    NODE(DECLARATOR, 2)      /* target, value or NULL */ \
    NODE(FUNCTION_DECLARATION, 4) /* target, value, next_hoisted, var_target (Annex B, or NULL) */ \
    NODE(FIELD, 3)           /* key, value or NULL, object_this: in a class's initializer */ \
    NODE(BLOCK, 2)           /* items, scope or NULL */ \
    NODE(IF, 3)              /* test, then, otherwise or NULL */ \
    NODE(FOR, 5)             /* test, scope, body, head, update: all but the body may be NULL */ \
    NODE(DO_WHILE, 3)        /* test, body */ \
    NODE(FOR_IN, 4)          /* subject, scope, body, head: a declaration or a target */ \
    NODE(FOR_OF, 4)          /* the same */ \
    NODE(SWITCH, 3)          /* subject, scope, body: the cases */ \
    NODE(CASE, 3)            /* test or NULL, body: a list */ \
    NODE(TRY, 3)             /* block, handler or NULL, finalizer or NULL */ \
    NODE(CATCH, 3)           /* target or NULL, scope, body */ \
    NODE(WITH, 3)            /* subject, scope, body */ \
    NODE(LABELED, 1)         /* block */ \
    NODE(BREAK, 1)           /* target: the statement to leave */ \
    NODE(CONTINUE, 1)        /* target */ \
    NODE(RETURN, 1)          /* operand, or NULL */ \
    NODE(THROW, 1)           /* operand */
/* clang-format on */

typedef enum NodeKind {
#define NODE(name, slots) NODE_##name,
    NODE_KINDS(NODE)
#undef NODE
} NodeKind;

enum {
    IS_PARENTHESIZED = 1 << 0,
    IS_OPTIONAL = 1 << 1,      /* a link of a chain that follows `?.` */
    IS_PREFIX = 1 << 2,        /* NODE_UPDATE */
    IS_COMPUTED = 1 << 3,      /* a property or field whose key is an expression */
    IS_STATIC = 1 << 4,        /* a member of a class */
    IS_AWAITED = 1 << 5,       /* NODE_FOR_OF */
    IS_SYNTHETIC = 1 << 6,     /* a statement that gives no completion value; a spread that calls nothing */
    HAS_FINAL_COMMA = 1 << 7,  /* an array or object */
    HAS_SPREAD = 1 << 8,       /* an array, an object or a call */
    NAMES_ITS_VALUE = 1 << 9,  /* a computed key names the anonymous function that is its value */
    IS_PATTERN_ONLY = 1 << 10, /* a property such as `a = 1`, which is an error in a literal */
    IS_DISPENSABLE = 1 << 11,  /* a declaration to drop if its variable is unused */
    IS_HOISTED = 1 << 12,      /* a const enum, which goes to the top of its block */
    /* The rest are set by resolve_scopes(). */
    WRITES_VARIABLES = 1 << 13, /* evaluating this may assign to a variable of the same function */
    NEEDS_CHECK = 1 << 14,      /* a reference whose variable may not be initialized yet */
    IS_DYNAMIC = 1 << 15,       /* a reference that has `probes` in place of `variable` */
    SPARES_TARGET = IS_PREFIX,  /* a `+=` whose value doesn't assign to its target */
};

typedef enum PropertyKind {
    PROPERTY_VALUE,
    PROPERTY_PROTOTYPE, /* `__proto__: value` */
    PROPERTY_METHOD,
    PROPERTY_GETTER,
    PROPERTY_SETTER,
    PROPERTY_FIELD_KEY, /* a field's computed key, to be kept in `storage` */
} PropertyKind;

/* The objects that a name is looked for in, innermost first. The last link holds the name's own variable,
 * or NULL for a global. */
typedef struct Probe {
    struct Probe *next;
    Variable *variable;
} Probe;

/* The variables that a direct eval can see, outermost first. An object comes before the names that it
 * doesn't hide. */
typedef struct EvalSite {
    struct VisibleVariable *variables;
    uint32_t count;
    uint32_t permissions;
} EvalSite;

typedef struct VisibleVariable {
    struct VisibleVariable *next;
    Name *name;
    Variable *variable; /* NULL for an alias of nothing */
    uint8_t kind;
} VisibleVariable;

/* Byte offsets in the source. */
typedef struct Span {
    uint32_t start, end;
} Span;

struct Node {
    uint8_t kind;
    uint8_t operation; /* a TokenKind, unless the kind says otherwise */
    uint16_t flags;
    uint32_t position; /* the byte offset that an error here is reported at */
    Node *next;
    union {
        double number;
        Name *name;
        Function *function;
        Class *class_;
        Node *items, *operand, *left, *target, *key, *test, *object, *callee, *subject, *block;
    };
    union {
        Name *property, *raw;
        Variable *variable;
        Probe *probes;
        Scope *scope;
        Node *right, *value, *then, *index, *arguments, *handler;
    };
    union {
        Span span;
        EvalSite *site;
        Variable *storage;
        Node *otherwise, *body, *home, *finalizer, *next_hoisted, *object_this, *reader;
    };
    union {
        Node *head, *var_target, *writer;
    };
    Node *update;
};

typedef enum VariableKind {
    VARIABLE_VAR,
    VARIABLE_FUNCTION,  /* declared at the top of a function or script */
    VARIABLE_BLOCK_VAR, /* the `var` that Annex B adds for a function in a block */
    VARIABLE_PARAMETER,
    VARIABLE_CATCH,  /* a catch clause's lone name, which a `var` may repeat */
    VARIABLE_MERGED, /* an enum or namespace, which may share its name with a function or class */
    VARIABLE_CALLEE, /* a function expression's own name */
    VARIABLE_HIDDEN,
    VARIABLE_WITH_OBJECT,
    VARIABLE_VAR_OBJECT, /* holds the variables that sloppy direct eval declares */
    VARIABLE_ALIAS,      /* another name for `alias` */
    VARIABLE_MEMBER,     /* a property of the namespace object in `alias` */
    VARIABLE_PRIVATE_FIELD,
    VARIABLE_PRIVATE_METHOD,
    VARIABLE_PRIVATE_GETTER,
    VARIABLE_PRIVATE_SETTER,
    VARIABLE_PRIVATE_ACCESSORS,
    VARIABLE_BLOCK_FUNCTION, /* a plain function in a sloppy block, which may be declared twice */
    VARIABLE_LEXICAL_FUNCTION,
    /* The rest can't be used before they are initialized. */
    VARIABLE_DERIVED_THIS,
    VARIABLE_LET,
    /* The rest can't be assigned. */
    VARIABLE_CONST,
    VARIABLE_USING,
    VARIABLE_AWAIT_USING,
    VARIABLE_IMPORT,
} VariableKind;

struct Variable {
    Name *name; /* NULL if only nodes that the parser made refer to it */
    Variable *next;
    Variable *shadowed;
    Scope *scope;
    union {
        Variable *alias;  /* also: the variable or object that a `var` of sloppy eval code goes to */
        Function *captor; /* the innermost open function that captures it */
    };
    uint32_t position;
    uint32_t location;   /* the compiler's */
    uint32_t last_write; /* what Resolver.writes was after the latest assignment to it */
    uint8_t kind;
    bool is_static : 1; /* a private name */
    bool is_used : 1;
    bool is_captured : 1;
    bool is_assigned : 1;      /* other than by its declaration */
    bool is_initialized : 1;   /* at the point that resolution has reached */
    bool is_shared : 1;        /* must be in a box, whether it is assigned or not */
    bool is_checked : 1;       /* some use may come before it is initialized */
    bool is_global : 1;        /* declared by a script or by sloppy eval code, outside itself */
    bool is_dropped : 1;       /* a VARIABLE_BLOCK_VAR of eval code that would clash */
    bool is_placed : 1;        /* the compiler's: it needs no register of its own */
    bool is_exported : 1;      /* the compiler's: `location` starts as the number of its box */
    bool copies_parameter : 1; /* a `var` that starts with the value of `shadowed` */
    bool starts_as_text : 1;   /* it is declared with a string or a template */
    bool grows_in_loop : 1;    /* by `+=` */
};

struct Scope {
    Variable *variables;
    Variable *last_variable;
    Node *functions; /* the declarations to hoist, chained through `next_hoisted` */
    Scope *outer;
    Function *function;
    Variable *object; /* where names from further out are looked for first */
    uint32_t depth;
    uint32_t outer_dynamic_depth;
    uint8_t disposal; /* 0, or the strongest of VARIABLE_USING and VARIABLE_AWAIT_USING declared here */
};

typedef enum FunctionForm {
    FORM_PLAIN,
    FORM_ARROW,
    FORM_METHOD,
    FORM_GETTER,
    FORM_SETTER,
    FORM_BASE_CONSTRUCTOR,
    FORM_DERIVED_CONSTRUCTOR,
    FORM_INITIALIZER, /* a class's fields and static blocks */
    FORM_TOP,         /* the code outside all functions */
} FunctionForm;

/* What the keywords of a function's own stand for. Each is a variable, declared if the code uses it. */
typedef enum Implicit {
    IMPLICIT_THIS,
    IMPLICIT_NEW_TARGET,
    IMPLICIT_ARGUMENTS,
    IMPLICIT_HOME,
    IMPLICIT_CONSTRUCTOR,
    IMPLICIT_FIELDS,
    IMPLICIT_COUNT
} Implicit;

typedef struct Capture {
    struct Capture *next;
    Variable *variable;
} Capture;

struct Function {
    Name *name; /* declared or inferred; NULL if it has none, or a computed one */
    Node *parameters;
    Node *body;
    Scope parameter_scope;
    Scope body_scope;
    Variable *callee;
    Variable *holder;    /* the variable that its declaration initializes with it, or NULL */
    Variable **implicit; /* NULL, or by Implicit */
    struct Namespace *members;
    Function *outer;
    Capture *captures;
    uint32_t capture_count;
    uint32_t start, end; /* of its text */
    uint32_t length;     /* its `length` property */
    uint8_t form;
    uint8_t uses; /* a bit for each Implicit */
    bool is_strict : 1;
    bool is_async : 1;
    bool is_generator : 1;
    bool is_anonymous : 1; /* an expression that takes the name of what it is assigned to */
    bool has_simple_parameters : 1;
    bool has_parameter_expressions : 1;
    bool has_eval_in_parameters : 1;
    bool has_eval_in_body : 1;
    bool has_await : 1;
    bool shares_arguments : 1; /* its parameters and the elements of `arguments` are tied */
};

struct Class {
    Name *name; /* declared or inferred */
    Node *heritage;
    Node *members; /* methods, accessors and computed keys of fields, in order */
    Function *constructor;
    Function *initializers[2]; /* of instances and of the class, or NULL */
    Scope scope;               /* its own name and hidden variables */
    Scope private_scope;
    Variable *binding;  /* its name as seen from inside, or NULL */
    Variable *homes[2]; /* the prototype and the constructor, where a method needs them */
    Variable *fields;   /* holds the initializer of instances */
};

/* All the TypeScript namespaces, or all the enums, that merge into one object and see each other's members.
 */
typedef struct Namespace {
    struct Namespace *next; /* of the same name */
    const void *container;
    struct NamespaceMember *members;
    bool is_enum;
} Namespace;

typedef struct NamespaceMember {
    struct NamespaceMember *next;
    Name *name;
} NamespaceMember;

/* An `import` or `export … from` declaration's module. */
typedef struct Request {
    struct Request *next;
    Name *specifier;
    uint32_t position;
    bool is_needed; /* false while TypeScript may still drop it */
} Request;

/* An import, an export, or both at once. */
typedef struct Link {
    struct Link *next;
    Request *request; /* NULL for the export of a variable */
    Name *imported;   /* NULL for the module's namespace */
    Name *exported;   /* NULL for an import and for `export *` */
    Name *local;
    Variable *variable;
    uint32_t position;
} Link;

typedef enum Grammar {
    GRAMMAR_SCRIPT,
    GRAMMAR_MODULE,
    GRAMMAR_EVAL,
    GRAMMAR_FUNCTION, /* the text that the Function constructor builds */
    GRAMMAR_COMMONJS,
    GRAMMAR_ASYNC_BODY,
} Grammar;

/* What code may do, which a direct eval inherits from the place of its call. */
enum {
    MAY_USE_NEW_TARGET = 1 << 0,
    MAY_USE_SUPER_PROPERTY = 1 << 1,
    MAY_CALL_SUPER = 1 << 2,
    MAY_NOT_USE_ARGUMENTS = 1 << 3,
    MUST_BE_STRICT = 1 << 4,
};

/* The first error. Its text is put together only if it is reported: see fault.h. */
typedef struct Fault {
    const char *message; /* NULL if there is none. `%` stands for the name or the excerpt. */
    const char *detail;
    const Name *name;
    Text excerpt;
    uint32_t position;
    uint32_t bracket; /* one past the offset of a bracket that is still open, or 0 */
} Fault;

/* The caller zeroes this, and fills in all that comes before `top`. */
typedef struct Tree {
    Arena arena;
    Names names;
    Text source;
    Grammar grammar;
    bool is_typescript;
    uint32_t permissions;
    uint32_t parameters_end; /* GRAMMAR_FUNCTION: the offset of the `)` */
    Scope *caller;           /* direct eval: what its EvalSite lists, as one scope */

    Function *top;
    Request *requests;
    Link *imports;
    Link *exports;
    Fault fault;
    Name *implicit_names[IMPLICIT_COUNT];
} Tree;

/* Hidden variables have names that no identifier can spell. */
Name *implicit_name(Tree *tree, Implicit implicit);

/* A private method's or accessor's own variable holds the brand that all of its class's share. The method or
 * getter, and the setter, are in variables of these names. */
Name *private_companion(Tree *tree, const Name *name, bool is_setter);

Variable *scope_add(Tree *tree, Scope *scope, Name *name, VariableKind kind, uint32_t position);

static ALWAYS_INLINE Node *node_new(Tree *tree, NodeKind kind, uint32_t position)
{
    static const uint8_t sizes[] = {
#define NODE(name, slots) offsetof(Node, items) + (slots) * sizeof(void *),
        NODE_KINDS(NODE)
#undef NODE
    };
    Node *node = arena_allocate(&tree->arena, sizes[kind]);
    node->kind = (uint8_t)kind;
    node->position = position;
    return node;
}

static inline Variable *function_implicit(const Function *function, Implicit implicit)
{
    return function->implicit ? function->implicit[implicit] : NULL;
}

static inline bool has_span(const Node *node)
{
    return (node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->kind == NODE_CALL) &&
           !(node->flags & IS_SYNTHETIC);
}

static inline bool is_pattern(const Node *node)
{
    return node->kind == NODE_ARRAY || node->kind == NODE_OBJECT;
}

static inline bool is_anonymous_function(const Node *node)
{
    if (node->kind == NODE_CLASS)
        return !node->class_->binding;
    return node->kind == NODE_FUNCTION && node->function->is_anonymous;
}

static inline bool has_dead_zone(const Variable *variable)
{
    return variable->kind >= VARIABLE_DERIVED_THIS ||
           (variable->kind == VARIABLE_PARAMETER && variable->scope->function->has_parameter_expressions);
}

static inline bool is_constant(const Variable *variable)
{
    return variable->kind >= VARIABLE_CONST;
}

/* A captured variable that can't change any more is copied into its closures. */
static inline bool is_boxed(const Variable *variable)
{
    return variable->is_shared || (variable->is_captured && variable->is_assigned);
}

/* A string that is built up in a register, where it can grow in place: see OP_ACCUMULATE. */
static inline bool is_accumulator(const Variable *variable)
{
    return variable->starts_as_text && variable->grows_in_loop && !is_boxed(variable);
}
