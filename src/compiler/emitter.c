/* Writes instructions, resolves jumps, and keeps and reads the table of source positions.
 *
 * That table is a list of entries, each of variable-length integers: the words since the entry before,
 * doubled, plus 1 if there is a subject; the signed change of position; and for a subject, how far before the
 * position it starts, signed, and its length. An entry beyond the last instruction ends the list.
 */
#include "compiler/emitter.h"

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

/* Control can arrive at the next instruction from elsewhere. */
static void mark_entry(Compiler *c)
{
    c->frame.is_unreachable = false;
    c->frame.move_end = 0;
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
        mark_entry(c);
    }
}

void bind_entry(Compiler *c, Label *label)
{
    bind_label(c, label);
    mark_entry(c);
}

void bind_handler(Compiler *c, uint32_t start, uint32_t end, Register exception)
{
    Handler *handler = buffer_extend(&c->handlers, sizeof(Handler));
    *handler = (Handler){ .start = start, .end = end, .target = here(c), .exception_register = exception };
    mark_entry(c);
}

void emit_jump(Compiler *c, Label *label)
{
    if (!c->frame.is_unreachable)
        BRANCH(c, label, OP_JUMP, 0);
}

static bool follows_move(const Compiler *c)
{
    return c->frame.move_end && c->frame.move_end == here(c);
}

void emit_move(Compiler *c, Register to, Register from)
{
    if (to == from || to == NO_REGISTER)
        return;
    if (follows_move(c) && c->frame.move_opcode == OP_MOVE) {
        c->code.length -= LENGTH_MOVE * sizeof(Word);
        const Word *first = (const Word *)word_at(c, here(c));
        EMIT(c, OP_MOVE_TWO, first[1], first[2], to, from);
        c->frame.move_opcode = OP_MOVE_TWO;
    } else {
        EMIT(c, OP_MOVE, to, from);
        c->frame.move_opcode = OP_MOVE;
    }
    c->frame.move_end = here(c);
}

Register take_back_move(Compiler *c, Register to)
{
    if (!follows_move(c))
        return NO_REGISTER;
    Word *end = (Word *)word_at(c, here(c));
    if (end[-2] != to)
        return NO_REGISTER;
    if (c->frame.move_opcode == OP_MOVE_TWO)
        end[-LENGTH_MOVE_TWO] = OP_MOVE;
    c->code.length -=
        (c->frame.move_opcode == OP_MOVE ? LENGTH_MOVE : LENGTH_MOVE_TWO - LENGTH_MOVE) * sizeof(Word);
    c->frame.move_end = 0;
    return end[-1];
}

void emit_throw(Compiler *c, ErrorType type, uint32_t message)
{
    EMIT(c, OP_THROW_ERROR, type, message);
}

/* Where a name is written, if it is. */
static Span span_of_name(const Node *node)
{
    bool is_written = (node->kind == NODE_IDENTIFIER || node->kind == NODE_HIDDEN) && node->operation;
    return is_written ? (Span){ node->position, node->position + node->operation } : (Span){};
}

static inline Span span_of(const Node *node)
{
    if (node->kind == NODE_OPTIONAL_CHAIN)
        node = node->operand;
    if (has_span(node))
        return node->span;
    if (node->kind != NODE_PRIVATE_MEMBER)
        return span_of_name(node);
    Span object = has_span(node->object) ? node->object->span : span_of_name(node->object);
    return object.end ? (Span){ object.start, span_of_name(node->index).end } : object;
}

static ALWAYS_INLINE uint8_t *write_number(uint8_t *out, uint32_t number)
{
    for (; unlikely(number >= 0x80); number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static ALWAYS_INLINE uint8_t *write_difference(uint8_t *out, uint32_t difference)
{
    return write_number(out, difference << 1 ^ (0 - (difference >> 31)));
}

void locate(Compiler *c, uint32_t position, const Node *subject)
{
    enum {
        LONGEST_ENTRY = 4 * 5
    };
    Frame *frame = &c->frame;
    Span span = subject ? span_of(subject) : (Span){};
    uint8_t *start = (uint8_t *)buffer_reserve(&c->positions, LONGEST_ENTRY);
    uint8_t *out = write_number(start, (here(c) - frame->located_word) << 1 | (span.end != 0));
    out = write_difference(out, position - frame->located_position);
    if (span.end)
        out = write_number(write_difference(out, position - span.start), span.end - span.start);
    c->positions.length += (size_t)(out - start);
    frame->move_end = 0;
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
