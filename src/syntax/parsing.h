/* What the files of the lexer and the parser share.
 *
 * The parser descends recursively, one token ahead. Where the grammar needs more (arrow functions, type
 * arguments) it speculates: it takes a checkpoint, parses, and rewinds on failure. A place where a nested
 * speculation has failed is remembered, so nesting never costs exponential time.
 *
 * An error is sticky. fail() records the first one and turns the rest of the input into TOKEN_END, so every
 * loop ends and every function returns some well-formed node, and no caller checks for failure.
 */
#pragma once

#include "base/buffer.h"
#include "syntax/tree.h"

typedef struct Token {
    uint8_t kind;
    uint8_t word;      /* the WORD_ that an identifier or keyword spells without escapes, or 0 */
    uint8_t operation; /* of a TOKEN_COMPOUND_ASSIGN */
    bool follows_newline;
    bool is_legacy_octal; /* a number or string that strict code forbids */
    uint32_t start, end;
    uint32_t previous_end;
    union {
        Name *name;
        double number;
    };
} Token;

/* A statement that `break` or `continue` can name. */
typedef struct Jump {
    struct Jump *outer;
    Node *statement;
    Name *label; /* NULL for a loop or a switch */
    uint32_t body_start;
    Node *loop; /* what `continue` means here, or NULL */
} Jump;

typedef struct BlockFunction {
    struct BlockFunction *next;
    Node *declaration;
    const struct Block *block;
} BlockFunction;

/* A region that can hold lexical declarations. */
typedef struct Block {
    struct Block *outer;
    Scope *scope; /* made for the first declaration */
    Node *last_function;
    BlockFunction *block_functions; /* from here or further in, which Annex B may still hoist */
    bool is_switch;
} Block;

/* The function being parsed. */
typedef struct Context {
    struct Context *outer;
    Function *function;
    Function *receiver; /* the nearest that is no arrow: the one whose `this` is meant */
    Block *block;
    Jump *jumps;
    Namespace *exports_to; /* in the body of a namespace */
    unsigned permissions;
    bool may_await;
    bool may_yield;
    bool may_return;
    bool reserves_await;
    bool in_parameters;
} Context;

typedef struct Parser {
    Token token;
    const uint8_t *source;
    uint32_t end;
    bool is_typescript;
    bool is_module;
    bool is_ambient; /* under `declare`: what is parsed is dropped */
    Meter *meter;
    Tree *tree;
    Context *context;
    uint32_t bracket;     /* as in Fault */
    uint32_t await_end;   /* where `await` last ended as an identifier */
    uint32_t speculation; /* how many checkpoints are open */
    uint8_t *dead_ends;   /* a bit for each offset at which a speculation has failed */
    Buffer units;         /* the text of a literal with escapes, in UTF-16 */
    Request **request_tail;
    Link **import_tail;
    Link **export_tail;
} Parser;

/* How an expression is restricted by what surrounds it. */
enum {
    WITHOUT_IN = 1 << 0,
    BEFORE_COLON = 1 << 1, /* the first branch of a conditional, where `(a) : b => c` is no arrow */
};

/* lexer.c */

void advance(Parser *p);
/* Makes the token that starts at or after `offset` the current one. */
void resume_at(Parser *p, uint32_t offset);
Token peek(Parser *p);
Token peek_second(Parser *p);
/* The first byte of the token after `token`, or 0: a cheap way to rule things out. */
uint8_t byte_after(Parser *p, const Token *token);
ByteLanes last_lanes(const Parser *p, uint32_t offset);
uint32_t read_code_point(const Parser *p, uint32_t *at);
bool is_identifier_start(uint32_t code_point);
bool is_identifier_part(uint32_t code_point);

/* space.c */

/* The offset of the next token, or of the end. A line break on the way is noted in the current token. */
uint32_t skip_space(Parser *p, uint32_t at);
/* The offset of the next line terminator, or of the end. */
uint32_t skip_line(Parser *p, uint32_t at);

/* literal.c */

void scan_number(Parser *p);
void scan_string(Parser *p);
/* `*at` is just past `\u`. Gives -1 for a malformed escape. */
int32_t scan_unicode_escape(Parser *p, uint32_t *at);
void append_code_point(Parser *p, uint32_t code_point);
Name *take_units(Parser *p);
/* The current token is `/` or `/=`. */
Node *parse_regex(Parser *p);

typedef struct TemplatePart {
    Name *cooked; /* NULL after a bad escape */
    Name *raw;    /* only if tagged */
    bool is_last;
} TemplatePart;
/* Reads on from the current token, a backtick or `}`, and moves past the closing backtick or `${`. */
TemplatePart scan_template_part(Parser *p, bool is_tagged);

/* parser.c */

COLD void fail_at(Parser *p, uint32_t position, const char *message);
COLD void fail_with_name(Parser *p, uint32_t position, const char *message, const Name *name);
COLD void fail_unexpected(Parser *p);
COLD void fail_too_deep(Parser *p);
bool is_too_deep(const Parser *p);

typedef struct Checkpoint {
    Token token;
    Arena arena;
    uint32_t bracket;
} Checkpoint;
/* False if this was tried before and failed. Else one of the two functions below must follow. */
bool speculate(Parser *p, Checkpoint *checkpoint);
void commit(Parser *p);
void note_dead_end(Parser *p, uint32_t offset);
/* Forgets any fault, and every node made since the checkpoint. */
void backtrack(Parser *p, const Checkpoint *checkpoint);

void expect_semicolon(Parser *p);
/* Takes an opening bracket. The result goes to close_bracket(). */
uint32_t open_bracket(Parser *p, TokenKind kind);
void close_bracket(Parser *p, TokenKind kind, uint32_t outer);

/* binding.c */

void open_block(Parser *p, Block *block);
Scope *close_block(Parser *p);
Scope *block_scope(Parser *p);
Variable *declare(Parser *p, Name *name, VariableKind kind, uint32_t position);
Node *declare_function(Parser *p, Node *target, Function *function);
void check_identifier(Parser *p, const Name *name, uint32_t position);
void check_binding_name(Parser *p, const Name *name, uint32_t position);
Node *parse_identifier(Parser *p);
/* A label refers to no variable, so it may be `arguments` where an expression may not. */
Node *parse_label(Parser *p);
Node *parse_binding_identifier(Parser *p);
Node *parse_binding_target(Parser *p, VariableKind kind);
/* Wraps `target` in the default value that follows, if one does. */
Node *parse_default(Parser *p, Node *target);
/* Checks a target of `=`, `for…in` or `for…of`. */
void check_assignment_target(Parser *p, Node *node, const char *message);
void check_simple_target(Parser *p, const Node *node, const char *message);
void infer_name(Node *value, Name *name);
void infer_name_from_target(Node *value, const Node *target);

/* expression.c and primary.c */

Node *parse_expression(Parser *p, unsigned restrictions);
Node *parse_assignment(Parser *p, unsigned restrictions);
Node *parse_left_hand_side(Parser *p);
Node *parse_primary(Parser *p);
Node *parse_template(Parser *p, bool is_tagged);
Node *parse_private_name(Parser *p);
Node *parse_string(Parser *p);
Name *parse_property_name(Parser *p);
/* Sets the key of a NODE_PROPERTY: a string, a private name, or an expression under IS_COMPUTED. */
void parse_property_key(Parser *p, Node *property);
/* Takes `async`, `*`, `get` or `set` before a key, and gives a function of that form, or NULL. */
Function *parse_method_prefix(Parser *p);
void name_property_value(Node *property);
Node *new_super_call(Parser *p, uint32_t position);
bool is_binary_operator(const Token *token);
bool starts_expression(const Token *token);
bool starts_property_key(const Token *token);

/* fold.c */

Node *make_unary(Parser *p, TokenKind operation, Node *operand, uint32_t position);
Node *make_binary(Parser *p, TokenKind operation, Node *left, Node *right, uint32_t position);

/* function.c */

Function *new_function(Parser *p, FunctionForm form, uint32_t start);
/* Makes `function` the one being parsed, in its outermost block, until leave_function(). */
void enter_function(Parser *p, Context *context, Block *block, Function *function);
void leave_function(Parser *p);
/* Parses from the type parameters to the end of the body. False for a TypeScript signature with no body.
 * For a constructor, `properties` receives the names of its parameter properties. */
bool parse_function_rest(Parser *p, Function *function, Node **properties);
Node *parse_function_expression(Parser *p);
/* `default_name` is what an `export default` function without a name is bound to. */
Node *parse_function_declaration(Parser *p, Name *default_name);
Node *parse_dynamic_function(Parser *p);
/* NULL, with nothing consumed, if no arrow function starts here. */
Node *try_arrow_function(Parser *p, unsigned restrictions);
Node *parse_arrow_after_name(Parser *p, Node *parameter, unsigned restrictions);
bool at_async_function(Parser *p);
Node *add_parameter(Parser *p, Function *function, Name *name);
/* Gives a method that uses `super` the variable, made in `scope` if need be, that holds its home object. */
void bind_home(Parser *p, Function *method, Scope *scope, Variable **home);
void bind_alias(Parser *p, Function *function, Implicit implicit, Variable *variable);

/* class.c */

Node *parse_class_expression(Parser *p);
Node *parse_class_declaration(Parser *p, Name *default_name);

/* statement.c */

/* A statement or a declaration. NULL for one that TypeScript erases. */
Node *parse_item(Parser *p);
Node *parse_items(Parser *p, TokenKind closer);
/* The same, after any directives. */
Node *parse_body(Parser *p, TokenKind closer);

/* module.c */

Node *parse_import(Parser *p);
Node *parse_export(Parser *p);
/* What follows `export`. `*declared` is the first of the variables that it adds to the block, or NULL. */
Node *parse_exported_declaration(Parser *p, Variable **declared);

/* types.c: these consume TypeScript and build nothing. */

void skip_type(Parser *p);
void skip_annotation(Parser *p);
void skip_return_annotation(Parser *p);
void skip_type_parameters(Parser *p);
void skip_type_arguments(Parser *p);
void skip_type_members(Parser *p);
void skip_heritage_types(Parser *p);
/* In an expression: false, with nothing consumed, if the `<` is an operator. */
bool try_type_arguments(Parser *p);
bool at_index_signature(Parser *p);
void skip_index_signature(Parser *p);

/* typescript.c */

/* False if no declaration of TypeScript's own starts here. `*result` is NULL for one that is erased. */
bool try_typescript_declaration(Parser *p, bool is_exported, Node **result);
Node *parse_namespace_export(Parser *p);
/* `import name = …`, from the name. */
Node *parse_import_alias(Parser *p, bool is_type);

static inline bool failed(const Parser *p)
{
    return p->tree->fault.message != NULL;
}

static inline bool at(const Parser *p, TokenKind kind)
{
    return p->token.kind == kind;
}

static inline bool at_word(const Parser *p, TokenKind word)
{
    return p->token.word == word;
}

/* Whether a list that ends at `closer` goes on. */
static inline bool before(const Parser *p, TokenKind closer)
{
    return !at(p, closer) && !at(p, TOKEN_END);
}

static inline bool accept(Parser *p, TokenKind kind)
{
    if (!at(p, kind))
        return false;
    advance(p);
    return true;
}

static inline bool accept_word(Parser *p, TokenKind word)
{
    if (!at_word(p, word))
        return false;
    advance(p);
    return true;
}

static inline void expect(Parser *p, TokenKind kind)
{
    if (!accept(p, kind))
        fail_unexpected(p);
}

static inline void expect_word(Parser *p, TokenKind word)
{
    if (!accept_word(p, word))
        fail_unexpected(p);
}

/* An identifier or a keyword. */
static inline bool is_word(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind > TOKEN_BEFORE_WORDS;
}

static inline bool is_strict(const Parser *p)
{
    return p->context->permissions & MUST_BE_STRICT;
}

static inline bool at_top_of_function(const Parser *p)
{
    return !p->context->block->outer;
}

/* If true, meter_leave() must follow. */
static inline bool descend(Parser *p)
{
    if (likely(meter_enter(p->meter)))
        return true;
    fail_too_deep(p);
    return false;
}

/* The byte at an offset, or 0 past the end. */
static inline uint8_t byte_at(const Parser *p, uint32_t offset)
{
    return offset < p->end ? p->source[offset] : 0;
}

static inline bool may_start_space(uint8_t byte)
{
    static const bool starts[256] = {
        ['\t' ... '\r'] = true, [' '] = true, ['-'] = true,
        ['/'] = true,           ['<'] = true, [0x80 ... 0xFF] = true,
    };
    return starts[byte];
}

/* The sixteen bytes from an offset, with 0 for those past the end. */
static ALWAYS_INLINE ByteLanes lanes_at(const Parser *p, uint32_t offset)
{
    return likely(offset + LANES_SIZE <= p->end) ? lanes_load(p->source + offset) : last_lanes(p, offset);
}

static inline Name *intern(Parser *p, Units ascii)
{
    return names_borrow(&p->tree->names, ascii);
}

static ALWAYS_INLINE Name *intern_source(Parser *p, uint32_t start, uint32_t end)
{
    Units units = { p->source + start, end - start, false };
    if (units.length > LANES_SIZE)
        return intern(p, units);
    return names_borrow_short(&p->tree->names, units, name_head_of(lanes_at(p, start), units.length));
}

static ALWAYS_INLINE Node *new_node(Parser *p, NodeKind kind, uint32_t position)
{
    return node_new(p->tree, kind, position);
}

/* A node at the current token. */
static ALWAYS_INLINE Node *new_node_here(Parser *p, NodeKind kind)
{
    return new_node(p, kind, p->token.start);
}

static ALWAYS_INLINE Node *new_named(Parser *p, NodeKind kind, Name *name, uint32_t position)
{
    Node *node = new_node(p, kind, position);
    node->name = name;
    return node;
}

/* Takes the current token, a word. Its length is kept for errors to quote it by. */
static ALWAYS_INLINE Node *take_name(Parser *p, NodeKind kind)
{
    Node *node = new_named(p, kind, p->token.name, p->token.start);
    uint32_t length = p->token.end - p->token.start;
    node->operation = length <= UINT8_MAX ? (uint8_t)length : 0;
    advance(p);
    return node;
}

static ALWAYS_INLINE Node *new_wrapper(Parser *p, NodeKind kind, Node *operand, uint32_t position)
{
    Node *node = new_node(p, kind, position);
    node->operand = operand;
    return node;
}

static ALWAYS_INLINE Node *new_pair(Parser *p, NodeKind kind, Node *left, Node *right, uint32_t position)
{
    Node *node = new_wrapper(p, kind, left, position);
    node->right = right;
    return node;
}

static inline Node *new_member(Parser *p, Node *object, Name *property, uint32_t position)
{
    Node *node = new_wrapper(p, NODE_MEMBER, object, position);
    node->property = property;
    return node;
}

static inline Node *new_assignment(Parser *p, Node *target, Node *value)
{
    Node *node = new_pair(p, NODE_ASSIGN, target, value, target->position);
    node->operation = TOKEN_ASSIGN;
    return node;
}

static inline Node *new_function_node(Parser *p, Function *function)
{
    Node *node = new_node(p, NODE_FUNCTION, function->start);
    node->function = function;
    return node;
}

static inline Node *new_reference(Parser *p, Variable *variable)
{
    Node *node = new_node(p, NODE_HIDDEN, variable->position);
    node->variable = variable;
    return node;
}

/* A statement that the source doesn't spell out. */
static inline Node *new_synthetic_statement(Parser *p, Node *expression)
{
    Node *node = new_wrapper(p, NODE_EXPRESSION, expression, expression->position);
    node->flags = IS_SYNTHETIC;
    return node;
}

/* Declares `target`, an identifier, with an initial value. */
Node *new_declaration(Parser *p, VariableKind kind, Node *target, Node *value);

/* Links `node` in at the end of a list, and returns the new end. */
static inline Node **append(Node **tail, Node *node)
{
    *tail = node;
    return &node->next;
}
