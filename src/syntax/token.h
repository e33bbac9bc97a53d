/* The kinds of token, and the words that mean something to the parser. */
#pragma once

#include "base/base.h"

/* A word's name, its text and its class. In ASCII order, because lookup bisects. */
#define WORDS(WORD)                              \
    WORD(PROTO, "__proto__", CONTEXTUAL)         \
    WORD(ABSTRACT, "abstract", CONTEXTUAL)       \
    WORD(ACCESSOR, "accessor", CONTEXTUAL)       \
    WORD(ARGUMENTS, "arguments", CONTEXTUAL)     \
    WORD(AS, "as", CONTEXTUAL)                   \
    WORD(ASSERT, "assert", CONTEXTUAL)           \
    WORD(ASSERTS, "asserts", CONTEXTUAL)         \
    WORD(ASYNC, "async", CONTEXTUAL)             \
    WORD(AWAIT, "await", CONTEXTUAL)             \
    WORD(BREAK, "break", RESERVED)               \
    WORD(CASE, "case", RESERVED)                 \
    WORD(CATCH, "catch", RESERVED)               \
    WORD(CLASS, "class", RESERVED)               \
    WORD(CONST, "const", RESERVED)               \
    WORD(CONSTRUCTOR, "constructor", CONTEXTUAL) \
    WORD(CONTINUE, "continue", RESERVED)         \
    WORD(DEBUGGER, "debugger", RESERVED)         \
    WORD(DECLARE, "declare", CONTEXTUAL)         \
    WORD(DEFAULT, "default", RESERVED)           \
    WORD(DELETE, "delete", RESERVED)             \
    WORD(DO, "do", RESERVED)                     \
    WORD(ELSE, "else", RESERVED)                 \
    WORD(ENUM, "enum", RESERVED)                 \
    WORD(EVAL, "eval", CONTEXTUAL)               \
    WORD(EXPORT, "export", RESERVED)             \
    WORD(EXTENDS, "extends", RESERVED)           \
    WORD(FALSE, "false", RESERVED)               \
    WORD(FINALLY, "finally", RESERVED)           \
    WORD(FOR, "for", RESERVED)                   \
    WORD(FROM, "from", CONTEXTUAL)               \
    WORD(FUNCTION, "function", RESERVED)         \
    WORD(GET, "get", CONTEXTUAL)                 \
    WORD(GLOBAL, "global", CONTEXTUAL)           \
    WORD(IF, "if", RESERVED)                     \
    WORD(IMPLEMENTS, "implements", STRICT)       \
    WORD(IMPORT, "import", RESERVED)             \
    WORD(IN, "in", RESERVED)                     \
    WORD(INFER, "infer", CONTEXTUAL)             \
    WORD(INSTANCEOF, "instanceof", RESERVED)     \
    WORD(INTERFACE, "interface", STRICT)         \
    WORD(IS, "is", CONTEXTUAL)                   \
    WORD(KEYOF, "keyof", CONTEXTUAL)             \
    WORD(LENGTH, "length", CONTEXTUAL)           \
    WORD(LET, "let", STRICT)                     \
    WORD(META, "meta", CONTEXTUAL)               \
    WORD(MODULE, "module", CONTEXTUAL)           \
    WORD(NAMESPACE, "namespace", CONTEXTUAL)     \
    WORD(NEW, "new", RESERVED)                   \
    WORD(NULL, "null", RESERVED)                 \
    WORD(OF, "of", CONTEXTUAL)                   \
    WORD(OUT, "out", CONTEXTUAL)                 \
    WORD(OVERRIDE, "override", CONTEXTUAL)       \
    WORD(PACKAGE, "package", STRICT)             \
    WORD(PRIVATE, "private", STRICT)             \
    WORD(PROTECTED, "protected", STRICT)         \
    WORD(PROTOTYPE, "prototype", CONTEXTUAL)     \
    WORD(PUBLIC, "public", STRICT)               \
    WORD(READONLY, "readonly", CONTEXTUAL)       \
    WORD(REQUIRE, "require", CONTEXTUAL)         \
    WORD(RETURN, "return", RESERVED)             \
    WORD(SATISFIES, "satisfies", CONTEXTUAL)     \
    WORD(SET, "set", CONTEXTUAL)                 \
    WORD(STATIC, "static", STRICT)               \
    WORD(SUPER, "super", RESERVED)               \
    WORD(SWITCH, "switch", RESERVED)             \
    WORD(TARGET, "target", CONTEXTUAL)           \
    WORD(THIS, "this", RESERVED)                 \
    WORD(THROW, "throw", RESERVED)               \
    WORD(TRUE, "true", RESERVED)                 \
    WORD(TRY, "try", RESERVED)                   \
    WORD(TYPE, "type", CONTEXTUAL)               \
    WORD(TYPEOF, "typeof", RESERVED)             \
    WORD(UNDEFINED, "undefined", CONTEXTUAL)     \
    WORD(UNIQUE, "unique", CONTEXTUAL)           \
    WORD(USING, "using", CONTEXTUAL)             \
    WORD(VAR, "var", RESERVED)                   \
    WORD(VOID, "void", RESERVED)                 \
    WORD(WHILE, "while", RESERVED)               \
    WORD(WITH, "with", RESERVED)                 \
    WORD(YIELD, "yield", STRICT)

/* A reserved word is its own kind of token. Any other word is a TOKEN_IDENTIFIER. */
typedef enum TokenKind {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_PRIVATE_NAME,
    TOKEN_NUMBER,
    TOKEN_BIGINT,
    TOKEN_STRING,
    TOKEN_BACKTICK,

    TOKEN_LEFT_PAREN,
    TOKEN_RIGHT_PAREN,
    TOKEN_LEFT_BRACKET,
    TOKEN_RIGHT_BRACKET,
    TOKEN_LEFT_BRACE,
    TOKEN_RIGHT_BRACE,
    TOKEN_DOT,
    TOKEN_ELLIPSIS,
    TOKEN_SEMICOLON,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_QUESTION,
    TOKEN_QUESTION_DOT,
    TOKEN_ARROW,
    TOKEN_AT,
    TOKEN_NOT,
    TOKEN_TILDE,
    TOKEN_INCREMENT,
    TOKEN_DECREMENT,
    TOKEN_ASSIGN,
    TOKEN_COMPOUND_ASSIGN, /* such as `+=`: the token's `operation` says which */

    TOKEN_COALESCE,
    TOKEN_OR,
    TOKEN_AND,
    TOKEN_BIT_OR,
    TOKEN_BIT_XOR,
    TOKEN_BIT_AND,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_STRICT_EQUAL,
    TOKEN_STRICT_NOT_EQUAL,
    TOKEN_LESS,
    TOKEN_GREATER,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_SHIFT_RIGHT_UNSIGNED,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_STAR,
    TOKEN_SLASH,
    TOKEN_PERCENT,
    TOKEN_POWER,

    TOKEN_BEFORE_WORDS,
#define WORD(name, text, class) WORD_##name,
    WORDS(WORD)
#undef WORD
    TOKEN_KIND_COUNT
} TokenKind;

typedef enum WordClass {
    WORD_IS_CONTEXTUAL,
    WORD_IS_STRICT, /* reserved in strict code */
    WORD_IS_RESERVED,
} WordClass;
