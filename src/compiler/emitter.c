/* Writes instructions, resolves jumps, and keeps and reads the table of source positions.
 *
 * That table is a list of entries, each of variable-length integers: the words since the entry before,
 * doubled, plus 1 if there is a subject; the signed change of position; and for a subject, how far before the
 * position it starts, signed, and its length. An entry beyond the last instruction ends the list.
 */
#include "compiler/emitter.h"
#include "syntax/fault.h"

typedef struct Format {
    uint8_t words[4];
    uint8_t target; /* which operand is the jump, from 1, or 0 */
} Format;

enum {
    JUMPS_NONE = 0,
    JUMPS_DEST = 0,
    JUMPS_REG = 0,
    JUMPS_SMALL = 0,
    JUMPS_COUNT = 0,
    JUMPS_CACHE = 0,
    JUMPS_INT = 0,
    JUMPS_CONSTANT = 0,
    JUMPS_TARGET = 1,
    LONGEST_INSTRUCTION = 1 + 4 * 2,
};

static const Format formats[OPCODE_COUNT] = {
#define OP(name, a, b, c, d)                          \
    { { WORDS_##a, WORDS_##b, WORDS_##c, WORDS_##d }, \
      JUMPS_##a + 2 * JUMPS_##b + 3 * JUMPS_##c + 4 * JUMPS_##d },
#include "compiler/opcodes.def"
#undef OP
};

static bool ends_flow(Opcode opcode)
{
    return opcode == OP_JUMP || opcode == OP_RETURN || opcode == OP_RETURN_UNDEFINED || opcode == OP_THROW ||
           opcode == OP_RETHROW || opcode == OP_ASYNC_RETURN;
}

void emit_instruction(Compiler *c, Opcode opcode, Operands operands)
{
    const Format *format = &formats[opcode];
    char *start = buffer_reserve(&c->code, LONGEST_INSTRUCTION * sizeof(Word));
    *(Word *)start = (Word)opcode;
    char *out = start + sizeof(Word);
    /* Each operand is written at its widest, and the next one overwrites what it doesn't need. */
    for (int i = 0; i < 4; i++) {
        memcpy(out, &operands.at[i], sizeof(uint32_t));
        out += format->words[i] * sizeof(Word);
    }
    c->code.length += (size_t)(out - start);
    c->frame.is_unreachable = ends_flow(opcode);
}

static char *word_at(const Compiler *c, uint32_t word)
{
    return c->code.data + c->frame.code_start + (size_t)word * sizeof(Word);
}

void patch_offset(Compiler *c, uint32_t word, int32_t offset)
{
    memcpy(word_at(c, word), &offset, sizeof offset);
}

/* Until its label is bound, a jump's target leads to the jump before it that waits for the same label. */
void emit_branch(Compiler *c, Opcode opcode, Label *label, Operands operands)
{
    int target = formats[opcode].target - 1;
    for (int i = 3; i > target; i--)
        operands.at[i] = operands.at[i - 1];
    if (label->target) {
        operands.at[target] = label->target - 1 - here(c);
    } else {
        operands.at[target] = label->last_jump;
        label->last_jump = here(c) + 1;
    }
    emit_instruction(c, opcode, operands);
}

void bind_label(Compiler *c, Label *label)
{
    label->target = here(c) + 1;
    while (label->last_jump) {
        meter_spend(c->meter, FUEL_PER_STEP);
        uint32_t jump = label->last_jump - 1;
        const Format *format = &formats[*(const Word *)word_at(c, jump)];
        uint32_t word = jump + 1;
        for (int i = 0; i < format->target - 1; i++)
            word += format->words[i];
        memcpy(&label->last_jump, word_at(c, word), sizeof label->last_jump);
        patch_offset(c, word, (int32_t)(here(c) - jump));
        c->frame.is_unreachable = false;
    }
}

void bind_entry(Compiler *c, Label *label)
{
    bind_label(c, label);
    c->frame.is_unreachable = false;
}

void bind_handler(Compiler *c, uint32_t start, uint32_t end, Register exception)
{
    Handler *handler = buffer_extend(&c->handlers, sizeof(Handler));
    *handler = (Handler){ .start = start, .end = end, .target = here(c), .exception_register = exception };
    c->frame.is_unreachable = false;
}

void emit_jump(Compiler *c, Label *label)
{
    if (!c->frame.is_unreachable)
        BRANCH(c, label, OP_JUMP, 0);
}

void emit_move(Compiler *c, Register to, Register from)
{
    if (to != from && to != NO_REGISTER)
        EMIT(c, OP_MOVE, to, from);
}

void emit_throw(Compiler *c, ErrorType type, uint32_t message)
{
    EMIT(c, OP_THROW_ERROR, type, message);
}

bool descend_into(Compiler *c, const Node *node)
{
    meter_spend(c->meter, 2 * FUEL_PER_STEP);
    if (likely(meter_enter(c->meter)))
        return true;
    c->frame.located_position = node->position;
    fail_limit(c, fault_too_deep);
    return false;
}

static Span span_of(const Compiler *c, const Node *node)
{
    if (node->kind == NODE_OPTIONAL_CHAIN)
        node = node->operand;
    if (has_span(node))
        return node->span;
    bool is_private = node->kind == NODE_PRIVATE_MEMBER && node->object->kind != NODE_PRIVATE_MEMBER;
    const Node *last = is_private ? node->index : node;
    if ((last->kind != NODE_IDENTIFIER && last->kind != NODE_HIDDEN) || !last->name)
        return (Span){ 0 };
    /* A name's length is that of its text only if it is written there in ASCII. */
    Text source = c->tree->source;
    uint32_t length = last->name->length;
    if (last->name->wide || length > source.length - last->position ||
        meter_compare(c->meter, source.data + last->position, last->name->data, length) != 0)
        return (Span){ 0 };
    Span start = is_private ? span_of(c, node->object) : (Span){ node->position, 1 };
    return start.end ? (Span){ start.start, last->position + length } : start;
}

static uint8_t *write_number(uint8_t *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static uint8_t *write_difference(uint8_t *out, uint32_t difference)
{
    return write_number(out, difference << 1 ^ (0 - (difference >> 31)));
}

void locate(Compiler *c, uint32_t position, const Node *subject)
{
    enum {
        LONGEST_ENTRY = 4 * 5
    };
    Frame *frame = &c->frame;
    Span span = subject ? span_of(c, subject) : (Span){ 0 };
    uint8_t *start = (uint8_t *)buffer_reserve(&c->positions, LONGEST_ENTRY);
    uint8_t *out = write_number(start, (here(c) - frame->located_word) << 1 | (span.end != 0));
    out = write_difference(out, position - frame->located_position);
    if (span.end)
        out = write_number(write_difference(out, position - span.start), span.end - span.start);
    c->positions.length += (size_t)(out - start);
    frame->located_word = here(c);
    frame->located_position = position;
}

static uint32_t read_number(const uint8_t **in)
{
    uint32_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        number |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

static uint32_t read_difference(const uint8_t **in)
{
    uint32_t number = read_number(in);
    return number >> 1 ^ (0 - (number & 1));
}

SourceSite code_locate(const Program *program, const Code *code, uint32_t word)
{
    SourceSite site = { .position = code->source_start };
    const uint8_t *in = program_at(program, code->positions);
    for (uint32_t start = 0; code->positions;) {
        uint32_t head = read_number(&in);
        start += head >> 1;
        if (start > word || start >= code->word_count)
            break;
        site = (SourceSite){ .position = site.position + read_difference(&in) };
        if (head & 1) {
            site.subject_start = site.position - read_difference(&in);
            site.subject_end = site.subject_start + read_number(&in);
        }
    }
    return site;
}
