/* From a measured tree to a program.
 *
 * Each node is compiled knowing `rest`, the filter for whatever comes after it. With it a choice skips a
 * path that must fail, and a repeated set can tell that it need never give anything back. Filters look
 * forward, so inside a lookbehind they admit everything.
 */
#include "base/buffer.h"
#include "regex/program.h"

/* So that the matcher can keep a tag beside an index in one word. */
enum {
    MAX_PROGRAM_BYTES = 1 << 30
};

typedef struct Compiler {
    Tree *tree;
    Buffer code;
    Buffer data;
    uint32_t slot_count;
    bool backward;
    bool conditional; /* a match may miss the node in hand, or pass it more than once */
    Filter anything;
} Compiler;

static uint32_t word_count(const Buffer *buffer)
{
    return (uint32_t)(buffer->length / sizeof(uint32_t));
}

static uint32_t here(const Compiler *compiler)
{
    return word_count(&compiler->code);
}

static uint32_t *word_at(Compiler *compiler, uint32_t index)
{
    return (uint32_t *)compiler->code.data + index;
}

#define EMIT(compiler, ...) \
    buffer_append(&(compiler)->code, (uint32_t[]){ __VA_ARGS__ }, sizeof((uint32_t[]){ __VA_ARGS__ }))

static void append_units(Buffer *buffer, const void *units, uint32_t length)
{
    buffer_append(buffer, units, length * sizeof(uint16_t));
    if (length % 2)
        buffer_append(buffer, &(uint16_t){}, sizeof(uint16_t));
}

static uint32_t place_set(Compiler *compiler, CharSet *set)
{
    if (set->placed)
        return set->placed - 1;
    set->placed = word_count(&compiler->data) + 1;
    uint32_t first_wide = bounds_rank(set->bounds, set->bound_count, 0x100) & ~1U;
    Set *stored = buffer_extend(&compiler->data, sizeof *stored);
    *stored = (Set){ .bound_count = set->bound_count - first_wide };
    __uint128_t ascii = 0;
    for (uint32_t at = 0; at < set->bound_count && set->bounds[at] < 0x100; at += 2) {
        uint32_t first = set->bounds[at], end = MIN(set->bounds[at + 1], 0x100);
        memset(stored->latin1 + first, true, end - first);
        if (first < 0x80)
            ascii |= ~(__uint128_t)0 << first & ~(__uint128_t)0 >> (0x80 - MIN(end, 0x80));
    }
    sieve_make(&stored->sieve, ascii, set->bound_count > 0 && set->bounds[set->bound_count - 1] > 0x80);
    if (stored->bound_count)
        buffer_append(&compiler->data, set->bounds + first_wide, stored->bound_count * sizeof(uint32_t));
    return set->placed - 1;
}

/* What a match admits next when it is about to go through `node` and then `rest`. */
static Filter filter_before(const Compiler *compiler, const Node *node, const Filter *rest)
{
    Filter filter = compiler->backward ? compiler->anything : node->first;
    if (node->transparent)
        filter_merge(&filter, rest);
    return filter;
}

static void step_back_if_behind(Compiler *compiler, uint32_t distance)
{
    if (compiler->backward)
        EMIT(compiler, OP_STEP_BACK, distance);
}

static void emit_any_case(Compiler *compiler, const Node *node, uint32_t index)
{
    meter_spend(compiler->code.meter, FUEL_PER_STEP);
    uint32_t units[MAX_CASE_VARIANTS];
    for (unsigned at = text_variants(compiler->tree, node, index, units); at < MAX_CASE_VARIANTS; at++)
        units[at] = units[0];
    EMIT(compiler, OP_ANY_CASE, units[0] | units[1] << 16, units[2] | units[3] << 16);
}

static void emit_text(Compiler *compiler, const Node *node)
{
    uint32_t length = node->text.length;
    step_back_if_behind(compiler, length);
    if (node->ignore_case) {
        for (uint32_t at = 0; at < length; at++)
            emit_any_case(compiler, node, at);
    } else if (length == 1) {
        EMIT(compiler, OP_UNIT, node->text.units[0]);
    } else {
        EMIT(compiler, OP_TEXT, length);
        append_units(&compiler->code, node->text.units, length);
    }
    step_back_if_behind(compiler, length);
}

static void emit_set(Compiler *compiler, const Node *node)
{
    uint32_t set = place_set(compiler, node->set);
    if (set_reads_code_points(compiler->tree, node->set)) {
        EMIT(compiler, compiler->backward ? OP_CODE_POINT_BACK : OP_CODE_POINT, set);
        return;
    }
    step_back_if_behind(compiler, 1);
    EMIT(compiler, OP_SET, set);
    step_back_if_behind(compiler, 1);
}

static void emit(Compiler *compiler, Node *node, const Filter *rest);

static void emit_conditional(Compiler *compiler, Node *node, const Filter *rest)
{
    bool was_conditional = compiler->conditional;
    compiler->conditional = true;
    emit(compiler, node, rest);
    compiler->conditional = was_conditional;
}

static void emit_sequence(Compiler *compiler, Node *node, const Filter *rest)
{
    if (compiler->backward) {
        for (Node *child = node->last_child; child; child = child->previous)
            emit(compiler, child, rest);
        return;
    }
    for (Node *child = node->last_child; child; child = child->previous) {
        meter_spend(compiler->code.meter, FUEL_PER_STEP);
        child->rest = child->next ? filter_before(compiler, child->next, &child->next->rest) : *rest;
    }
    for (Node *child = node->first_child; child; child = child->next)
        emit(compiler, child, &child->rest);
}

/* A choice between the code that follows and a target. Returns the word that is to hold the target. */
static uint32_t emit_choice(Compiler *compiler, Filter following, Filter target, bool target_first)
{
    uint32_t start = here(compiler);
    uint32_t next = start + WORDS_OF(Choice);
    Choice *choice = buffer_extend(&compiler->code, sizeof *choice);
    *choice = target_first ? (Choice){ OP_CHOICE, 0, next, target, following }
                           : (Choice){ OP_CHOICE, next, 0, following, target };
    return start + (target_first ? offsetof(Choice, first) : offsetof(Choice, second)) / sizeof(uint32_t);
}

static void emit_alternatives(Compiler *compiler, Node *node, const Filter *rest)
{
    for (Node *child = node->last_child; child->previous; child = child->previous) {
        meter_spend(compiler->code.meter, FUEL_PER_STEP);
        child->previous->rest = filter_before(compiler, child, rest);
        filter_merge(&child->previous->rest, &child->rest);
    }
    /* Until the end is known, each jump to it holds the place of the one before. */
    uint32_t jumps = 0;
    for (Node *child = node->first_child; child->next; child = child->next) {
        uint32_t others = emit_choice(compiler, filter_before(compiler, child, rest), child->rest, false);
        emit_conditional(compiler, child, rest);
        if (compiler->tree->error)
            return;
        EMIT(compiler, OP_JUMP, jumps);
        jumps = here(compiler) - 1;
        *word_at(compiler, others) = here(compiler);
    }
    emit_conditional(compiler, node->last_child, rest);
    while (jumps) {
        meter_spend(compiler->code.meter, FUEL_PER_STEP);
        uint32_t *target = word_at(compiler, jumps);
        jumps = *target;
        *target = here(compiler);
    }
}

static void emit_capture(Compiler *compiler, Node *node, const Filter *rest)
{
    Opcode save = compiler->conditional || compiler->tree->has_backreferences ? OP_SAVE : OP_SAVE_FINAL;
    EMIT(compiler, save, node->group * 2 + compiler->backward);
    emit(compiler, node->first_child, rest);
    EMIT(compiler, save, node->group * 2 + !compiler->backward);
}

static void emit_span(Compiler *compiler, const Node *node, const Filter *rest)
{
    const Node *body = node->first_child;
    bool exact = node->repeat.min == node->repeat.max;
    Span span = {
        .opcode = node->repeat.lazy && !exact ? OP_LAZY_SPAN : OP_GREEDY_SPAN,
        .set = place_set(compiler, body->set),
        .min = node->repeat.min,
        .max = node->repeat.max,
        .reads_code_points = set_reads_code_points(compiler->tree, body->set),
        .possessive = { exact || !filters_overlap(&body->first, rest, FILTER_FIRST_WIDE),
                        exact || !filters_overlap(&body->first, rest, FILTER_END_KEY) },
        .rest = *rest,
    };
    buffer_append(&compiler->code, &span, sizeof span);
}

static void emit_turn(Compiler *compiler, Node *node, uint32_t counter, const Filter *after_turn)
{
    Node *body = node->first_child;
    uint32_t turn_start = body->min_length == 0 ? compiler->slot_count++ : 0;
    if (turn_start)
        EMIT(compiler, OP_SAVE, turn_start);
    /* A group that is the whole body is about to be overwritten, and only a reference could see it first. */
    bool overwritten = body->kind == NODE_CAPTURE && !compiler->tree->has_backreferences;
    uint32_t first_stale = node->repeat.first_group + overwritten;
    if (node->repeat.max > 1 && first_stale < node->repeat.end_group)
        EMIT(compiler, OP_CLEAR, first_stale * 2, node->repeat.end_group * 2);
    emit_conditional(compiler, body, after_turn);
    if (turn_start)
        EMIT(compiler, OP_ADVANCED, turn_start, counter, node->repeat.min);
    if (counter)
        EMIT(compiler, OP_COUNT_UP, counter);
}

static void emit_loop(Compiler *compiler, Node *node, const Filter *rest)
{
    const Node *body = node->first_child;
    uint32_t min = node->repeat.min;
    uint32_t max = node->repeat.max;
    Filter after_turn = *rest;
    if (max > 1)
        filter_merge(&after_turn, &body->first);

    /* `?`, `*` and `+` need no counter, but for a `+` whose first turn alone may be empty. */
    bool plain =
        min == 0 ? max == 1 || max == UNBOUNDED : min == 1 && max == UNBOUNDED && body->min_length > 0;
    uint32_t counter = plain ? 0 : compiler->slot_count++;
    if (counter)
        EMIT(compiler, OP_COUNT_START, counter);
    else if (min == 1)
        EMIT(compiler, OP_JUMP, here(compiler) + 2 + WORDS_OF(Choice));
    uint32_t top = here(compiler);
    if (counter)
        EMIT(compiler, OP_COUNT_TEST, counter, min, max, top + 6 + WORDS_OF(Choice), 0);
    uint32_t exit =
        emit_choice(compiler, filter_before(compiler, body, &after_turn), *rest, node->repeat.lazy);
    emit_turn(compiler, node, counter, &after_turn);
    if (counter || max > 1)
        EMIT(compiler, OP_JUMP, top);
    *word_at(compiler, exit) = here(compiler);
    if (counter)
        *word_at(compiler, top + 5) = here(compiler);
}

static void emit_assertion(Compiler *compiler, const Node *node)
{
    static const uint8_t anchors[] = {
        [ASSERT_START] = OP_START,
        [ASSERT_END] = OP_END,
        [ASSERT_LINE_START] = OP_LINE_START,
        [ASSERT_LINE_END] = OP_LINE_END,
    };
    bool folded = node->ignore_case && compiler->tree->unicode;
    if (node->assertion == ASSERT_BOUNDARY || node->assertion == ASSERT_NO_BOUNDARY)
        EMIT(compiler, OP_BOUNDARY, node->assertion == ASSERT_BOUNDARY, folded);
    else
        EMIT(compiler, anchors[node->assertion]);
}

static void emit_lookaround(Compiler *compiler, Node *node)
{
    uint32_t slot = compiler->slot_count;
    compiler->slot_count += 2;
    EMIT(compiler, OP_LOOK, slot, 0);
    uint32_t on_failure = here(compiler) - 1;
    bool was_backward = compiler->backward;
    compiler->backward = node->look.behind;
    emit_conditional(compiler, node->first_child, &compiler->anything);
    compiler->backward = was_backward;
    EMIT(compiler, node->look.negated ? OP_LOOK_REJECT : OP_LOOK_ACCEPT, slot);
    if (node->look.negated)
        *word_at(compiler, on_failure) = here(compiler);
}

static void emit_reference(Compiler *compiler, const Node *node)
{
    if (node->reference.group)
        EMIT(compiler, OP_REFERENCE, node->reference.group, node->ignore_case, compiler->backward);
    /* At most one group of a name is set, and the others match the empty string. */
    for (const GroupName *name = node->reference.name; name; name = name->namesake) {
        meter_spend(compiler->code.meter, FUEL_PER_STEP);
        EMIT(compiler, OP_REFERENCE, name->group, node->ignore_case, compiler->backward);
    }
}

static void emit(Compiler *compiler, Node *node, const Filter *rest)
{
    if (compiler->tree->error || !tree_enter(compiler->tree))
        return;
    switch (node->kind) {
    case NODE_TEXT:
        emit_text(compiler, node);
        break;
    case NODE_SET:
        emit_set(compiler, node);
        break;
    case NODE_SEQUENCE:
        emit_sequence(compiler, node, rest);
        break;
    case NODE_ALTERNATIVES:
        emit_alternatives(compiler, node, rest);
        break;
    case NODE_CAPTURE:
        emit_capture(compiler, node, rest);
        break;
    case NODE_REPEAT:
        if (node->first_child->kind == NODE_SET && !compiler->backward)
            emit_span(compiler, node, rest);
        else
            emit_loop(compiler, node, rest);
        break;
    case NODE_ASSERTION:
        emit_assertion(compiler, node);
        break;
    case NODE_LOOKAROUND:
        emit_lookaround(compiler, node);
        break;
    case NODE_BACKREFERENCE:
        emit_reference(compiler, node);
        break;
    }
    tree_leave(compiler->tree);
    if (compiler->code.length + compiler->data.length > MAX_PROGRAM_BYTES)
        compiler->tree->error = ERROR_TOO_LARGE;
}

static uint32_t place_names(Compiler *compiler)
{
    Buffer *data = &compiler->data;
    uint32_t table = word_count(data);
    buffer_extend(data, compiler->tree->name_count * sizeof(StoredName));
    size_t index = 0;
    for (const GroupName *name = compiler->tree->names; name; name = name->next) {
        StoredName *stored = (StoredName *)((uint32_t *)data->data + table) + index++;
        *stored = (StoredName){ name->group, name->name.length, word_count(data) };
        append_units(data, name->name.data, name->name.length);
    }
    return table;
}

static Program *assemble(Compiler *compiler)
{
    Tree *tree = compiler->tree;
    Meter *meter = tree->arena.meter;
    uint32_t names = place_names(compiler);
    Plan plan = {};
    CharSet *opening = plan_search(tree, &plan);
    if (opening) {
        plan.has_opening_run = true;
        plan.opening_reads_code_points = set_reads_code_points(tree, opening);
        plan.opening_set = place_set(compiler, opening);
    }

    size_t size = sizeof(Program) + compiler->code.length + compiler->data.length;
    Program *program = meter_allocate(meter, size);
    *program = (Program){
        .head = { (uint32_t)size, tree->group_count, compiler->slot_count, tree->name_count },
        .unicode = tree->unicode,
        .code_length = here(compiler),
        .names = names,
        .plan = plan,
    };
    meter_move(meter, program->code, compiler->code.data, compiler->code.length);
    meter_move(meter, program->code + program->code_length, compiler->data.data, compiler->data.length);
    return program;
}

static Program *compile_tree(Tree *tree)
{
    uint32_t code_room[512];
    uint32_t data_room[512];
    Compiler compiler = {
        .tree = tree,
        .code = BUFFER_ON(tree->arena.meter, code_room),
        .data = BUFFER_ON(tree->arena.meter, data_room),
        .slot_count = tree->group_count * 2,
    };
    filter_add_all(&compiler.anything);
    /* Target 0 fails, and matching starts after it. */
    EMIT(&compiler, OP_FAIL);
    emit(&compiler, tree->root, &compiler.anything);
    EMIT(&compiler, OP_MATCH);
    Program *program = tree->error ? NULL : assemble(&compiler);
    buffer_release(&compiler.code);
    buffer_release(&compiler.data);
    return program;
}

const Regex *regex_compile(Meter *meter, Units pattern, unsigned flags, const char **error)
{
    Tree tree = { .arena.meter = meter };
    Program *program =
        pattern_parse(&tree, pattern, flags, false) && pattern_measure(&tree) ? compile_tree(&tree) : NULL;
    arena_release(&tree.arena);
    *error = tree.error;
    return program ? &program->head : NULL;
}

RegexGroupName regex_group_name(const Regex *regex, uint32_t index)
{
    const Program *program = (const Program *)regex;
    const uint32_t *data = program_data(program);
    const StoredName *stored = (const StoredName *)(data + program->names) + index;
    return (RegexGroupName){ { data + stored->units, stored->length, true }, stored->group };
}
