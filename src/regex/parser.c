/* A pattern's structure, by recursive descent: alternatives, groups, quantifiers and references. */
#include "regex/parser.h"

#include "base/hash.h"
#include "base/utf.h"

#define ERROR_NOTHING_TO_REPEAT "Nothing to repeat"

static Node *fail(Parser *parser, const char *message)
{
    parser_fail(parser, message);
    return NULL;
}

static Node *new_node(Parser *parser, NodeKind kind)
{
    meter_spend(parser->arena->meter, (size_t)4 * FUEL_PER_STEP);
    Node *node = ARENA_NEW(parser->arena, Node);
    node->kind = kind;
    node->ignore_case = ignores_case(parser);
    return node;
}

static void append_child(Node *parent, Node *child)
{
    child->previous = parent->last_child;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
}

static Node *new_parent(Parser *parser, NodeKind kind, Node *child)
{
    Node *node = new_node(parser, kind);
    append_child(node, child);
    return node;
}

static Node *new_set(Parser *parser, CharSet *set)
{
    Node *node = new_node(parser, NODE_SET);
    node->set = set;
    return node;
}

static Node *new_assertion(Parser *parser, Assertion assertion)
{
    Node *node = new_node(parser, NODE_ASSERTION);
    node->assertion = assertion;
    return node;
}

static void add_variants(Parser *parser, CharSet *set, uint32_t character, bool ignore_case)
{
    uint32_t variants[MAX_CASE_VARIANTS] = { character };
    unsigned count = ignore_case ? case_variants(character, parser->unicode, variants) : 1;
    for (unsigned at = 0; at < count; at++)
        charset_add_range(parser->arena, set, variants[at], variants[at]);
}

static Node *new_character_set(Parser *parser, uint32_t character)
{
    CharSet *set = ARENA_NEW(parser->arena, CharSet);
    add_variants(parser, set, character, ignores_case(parser));
    return new_set(parser, set);
}

/* Returns `previous`, if the character could join that text. */
static Node *literal(Parser *parser, uint32_t character, Node *previous)
{
    bool astral = character > 0xFFFF;
    bool quantified = is_one_of(peek(parser), "*+?{");
    if (quantified || (parser->unicode && is_surrogate(character)) || (astral && ignores_case(parser)))
        return new_character_set(parser, character);

    Node *node = previous;
    if (!node || node->kind != NODE_TEXT || node->ignore_case != ignores_case(parser) ||
        node->text.units + node->text.length != parser->text_end) {
        node = new_node(parser, NODE_TEXT);
        node->text.units = parser->text_end;
    }
    if (astral)
        *parser->text_end++ = lead_surrogate_of(character);
    *parser->text_end++ = astral ? trail_surrogate_of(character) : (uint16_t)character;
    node->text.length += 1 + astral;
    return node;
}

static Node *string_node(Parser *parser, ClassString string)
{
    Node *sequence = new_node(parser, NODE_SEQUENCE);
    uint16_t *units = arena_allocate(parser->arena, (size_t)string.length * 2 * sizeof *units);
    for (uint32_t at = 0; at < string.length; at++) {
        uint32_t character = string.characters[at];
        uint32_t variants[MAX_CASE_VARIANTS];
        if (is_surrogate(character) ||
            (ignores_case(parser) && case_variants(character, true, variants) > 1)) {
            append_child(sequence, new_character_set(parser, character));
            continue;
        }
        if (!sequence->last_child || sequence->last_child->kind != NODE_TEXT) {
            append_child(sequence, new_node(parser, NODE_TEXT));
            sequence->last_child->ignore_case = false;
            sequence->last_child->text.units = units;
        }
        meter_spend(parser->arena->meter, FUEL_PER_STEP);
        bool astral = character > 0xFFFF;
        if (astral)
            *units++ = lead_surrogate_of(character);
        *units++ = astral ? trail_surrogate_of(character) : (uint16_t)character;
        sequence->last_child->text.length += 1 + astral;
    }
    return sequence;
}

/* A class tries its strings, longest first, then its characters, and last the empty string. */
static Node *class_node(Parser *parser, CharSet *set)
{
    if (!set)
        return NULL;
    Node *characters = new_set(parser, set);
    if (set->string_count == 0)
        return characters;
    Node *choice = new_node(parser, NODE_ALTERNATIVES);
    bool has_empty = set->strings[set->string_count - 1].length == 0;
    for (uint32_t at = 0; at < set->string_count - has_empty; at++)
        append_child(choice, string_node(parser, set->strings[at]));
    append_child(choice, characters);
    if (has_empty)
        append_child(choice, new_node(parser, NODE_SEQUENCE));
    return choice;
}

static Node *dot(Parser *parser)
{
    CharSet *set = ARENA_NEW(parser->arena, CharSet);
    if (!(parser->flags & REGEX_DOT_ALL)) {
        charset_add_range(parser->arena, set, '\n', '\n');
        charset_add_range(parser->arena, set, '\r', '\r');
        charset_add_range(parser->arena, set, 0x2028, 0x2029);
    }
    charset_invert(parser->arena, set);
    return new_set(parser, set);
}

/* The link in the hash table that holds the latest group of this name, or else NULL. */
static GroupName **find_name(Parser *parser, Units name)
{
    Meter *meter = parser->arena->meter;
    if (!parser->name_table)
        parser->name_table = arena_allocate(parser->arena, parser->total_groups * sizeof(GroupName *));
    GroupName **link = &parser->name_table[hash_units(meter, name) % parser->total_groups];
    while (*link && ((*link)->name.length != name.length ||
                     meter_compare(meter, (*link)->name.data, name.data, (size_t)name.length * 2) != 0))
        link = &(*link)->colliding;
    return link;
}

/* Whether an earlier place in the pattern is in another alternative than the current one. */
static bool excludes(const Parser *parser, uint32_t position)
{
    const OpenDisjunction *common = parser->disjunction;
    for (; common->start > position; common = common->outer)
        meter_spend(parser->arena->meter, 2);
    return position < common->alternative_start;
}

static bool declare_name(Parser *parser, uint32_t group)
{
    GroupName *name = ARENA_NEW(parser->arena, GroupName);
    name->group = group;
    name->position = parser->at;
    if (!pattern_group_name(parser, &name->name))
        return false;
    /* Groups that exclude their nearest namesakes all exclude each other. */
    GroupName **link = find_name(parser, name->name);
    if (*link) {
        if (!excludes(parser, (*link)->position))
            return parser_fail(parser, "Duplicate capture group name");
        name->namesake = *link;
        name->colliding = (*link)->colliding;
    }
    *link = name;
    *parser->names_end = name;
    parser->names_end = &name->next;
    parser->tree->name_count++;
    return true;
}

static Node *new_reference(Parser *parser, uint32_t group)
{
    Node *node = new_node(parser, NODE_BACKREFERENCE);
    node->reference.group = group;
    parser->tree->has_backreferences = true;
    return node;
}

/* After `\k`. The group may come later, so the node holds just the name until the pattern ends. */
static Node *parse_named_reference(Parser *parser)
{
    if (!accept(parser, '<'))
        return fail(parser, "Invalid named reference");
    GroupName *name = ARENA_NEW(parser->arena, GroupName);
    if (!pattern_group_name(parser, &name->name))
        return NULL;
    Node *node = new_reference(parser, 0);
    node->reference.name = name;
    node->reference.next_by_name = parser->named_references;
    parser->named_references = node;
    return node;
}

static bool resolve_named_references(Parser *parser)
{
    for (Node *node = parser->named_references; node; node = node->reference.next_by_name) {
        meter_spend(parser->arena->meter, FUEL_PER_STEP);
        node->reference.name = *find_name(parser, node->reference.name->name);
        if (!node->reference.name)
            return parser_fail(parser, "Invalid named capture referenced");
    }
    return true;
}

static Node *parse_atom_escape(Parser *parser, Node *previous)
{
    if (is_class_escape(parser, peek(parser)))
        return class_node(parser, pattern_class_escape(parser));
    if (accept(parser, 'b'))
        return new_assertion(parser, ASSERT_BOUNDARY);
    if (accept(parser, 'B'))
        return new_assertion(parser, ASSERT_NO_BOUNDARY);
    if ((parser->unicode || parser->has_names) && accept(parser, 'k'))
        return parse_named_reference(parser);
    if (peek(parser) >= '1' && peek(parser) <= '9') {
        uint32_t start = parser->at;
        uint64_t group = pattern_decimal(parser);
        if (group < parser->total_groups)
            return new_reference(parser, (uint32_t)group);
        parser->at = start;
    }
    uint32_t character;
    return pattern_character_escape(parser, false, &character) ? literal(parser, character, previous) : NULL;
}

static Node *parse_disjunction(Parser *parser);

/* Through the `)`. */
static Node *parse_group_body(Parser *parser)
{
    if (!parser_enter(parser))
        return NULL;
    Node *body = parse_disjunction(parser);
    parser_leave(parser);
    return !body || accept(parser, ')') ? body : fail(parser, "Unterminated group");
}

static Node *parse_capture(Parser *parser, bool named)
{
    uint32_t group = parser->tree->group_count++;
    if (group > REGEX_MAX_GROUPS)
        return fail(parser, "Too many captures");
    Node *body = !named || declare_name(parser, group) ? parse_group_body(parser) : NULL;
    if (!body)
        return NULL;
    Node *node = new_parent(parser, NODE_CAPTURE, body);
    node->group = group;
    return node;
}

/* At the `=` or `!`. */
static Node *parse_lookaround(Parser *parser, bool behind)
{
    bool negated = pattern_source_character(parser) == '!';
    Node *body = parse_group_body(parser);
    if (!body)
        return NULL;
    Node *node = new_parent(parser, NODE_LOOKAROUND, body);
    node->look.behind = behind;
    node->look.negated = negated;
    return node;
}

static unsigned flag_of_letter(int32_t letter)
{
    static const char letters[] = REGEX_FLAG_LETTERS;
    return is_one_of(letter, letters) ? 1U << (strchr(letters, letter) - letters) : 0;
}

/* After `(?`: modifiers, which may be none, and a colon. */
static Node *parse_plain_group(Parser *parser)
{
    unsigned outer_flags = parser->flags;
    unsigned seen = 0;
    bool removing = false;
    for (; !accept(parser, ':'); parser->at++) {
        if (peek(parser) == '-' && !removing) {
            removing = true;
            continue;
        }
        if (!is_one_of(peek(parser), "ims"))
            return fail(parser, "Invalid group");
        unsigned flag = flag_of_letter(peek(parser));
        if (seen & flag)
            return fail(parser, "Repeated flag in flag group");
        seen |= flag;
        parser->flags = removing ? parser->flags & ~flag : parser->flags | flag;
    }
    if (removing && !seen)
        return fail(parser, "Invalid flag group");
    Node *body = parse_group_body(parser);
    parser->flags = outer_flags;
    return body;
}

static Node *parse_group(Parser *parser, bool *repeatable)
{
    if (!accept(parser, '?'))
        return parse_capture(parser, false);
    bool angle = accept(parser, '<');
    if (is_one_of(peek(parser), "=!")) {
        *repeatable = !angle && !parser->unicode;
        return parse_lookaround(parser, angle);
    }
    return angle ? parse_capture(parser, true) : parse_plain_group(parser);
}

typedef struct Quantifier {
    uint64_t min;
    uint64_t max;
} Quantifier;

/* Reads a whole quantifier or nothing. */
static bool accept_quantifier(Parser *parser, Quantifier *quantifier)
{
    int32_t sign = peek(parser);
    if (sign == '*' || sign == '+' || sign == '?') {
        parser->at++;
        *quantifier = (Quantifier){ sign == '+', sign == '?' ? 1 : UINT64_MAX };
        return true;
    }
    if (sign != '{' || digit_value((uint32_t)peek_ahead(parser, 1)) >= 10)
        return false;
    uint32_t start = parser->at++;
    quantifier->min = quantifier->max = pattern_decimal(parser);
    if (accept(parser, ','))
        quantifier->max = peek(parser) == '}' ? UINT64_MAX : pattern_decimal(parser);
    if (accept(parser, '}'))
        return true;
    parser->at = start;
    return false;
}

static Node *parse_atom(Parser *parser, Node *previous, bool *repeatable)
{
    if (accept_quantifier(parser, &(Quantifier){}))
        return fail(parser, ERROR_NOTHING_TO_REPEAT);
    bool multiline = parser->flags & REGEX_MULTILINE;
    uint32_t character = pattern_source_character(parser);
    switch (character) {
    case '^':
        *repeatable = false;
        return new_assertion(parser, multiline ? ASSERT_LINE_START : ASSERT_START);
    case '$':
        *repeatable = false;
        return new_assertion(parser, multiline ? ASSERT_LINE_END : ASSERT_END);
    case '.':
        return dot(parser);
    case '(':
        return parse_group(parser, repeatable);
    case '[':
        return class_node(parser, pattern_class(parser));
    case '\\':
        *repeatable = !is_one_of(peek(parser), "bB");
        return parse_atom_escape(parser, previous);
    case '{':
    case '}':
    case ']':
        if (parser->unicode)
            return fail(parser, character == '{' ? ERROR_NOTHING_TO_REPEAT : "Lone quantifier brackets");
        [[fallthrough]];
    default:
        return literal(parser, character, previous);
    }
}

/* Returns `previous`, if the term has joined that text. */
static Node *parse_term(Parser *parser, Node *previous)
{
    uint32_t first_group = parser->tree->group_count;
    bool repeatable = true;
    Node *atom = parse_atom(parser, previous, &repeatable);
    if (!atom)
        return NULL;
    Quantifier quantifier;
    if (!accept_quantifier(parser, &quantifier))
        return parser->unicode && peek(parser) == '{' ? fail(parser, "Incomplete quantifier") : atom;
    if (!repeatable)
        return fail(parser, atom->kind == NODE_LOOKAROUND ? "Invalid quantifier" : ERROR_NOTHING_TO_REPEAT);
    if (quantifier.min > quantifier.max)
        return fail(parser, "numbers out of order in {} quantifier");

    Node *node = new_parent(parser, NODE_REPEAT, atom);
    node->repeat.min = (uint32_t)MIN(quantifier.min, UNBOUNDED);
    node->repeat.max = (uint32_t)MIN(quantifier.max, UNBOUNDED);
    node->repeat.first_group = first_group;
    node->repeat.end_group = parser->tree->group_count;
    node->repeat.lazy = accept(parser, '?');
    return node;
}

static Node *parse_alternative(Parser *parser)
{
    Node terms = {};
    while (peek(parser) != END_OF_PATTERN && peek(parser) != '|' && peek(parser) != ')') {
        Node *term = parse_term(parser, terms.last_child);
        if (!term)
            return NULL;
        if (term != terms.last_child)
            append_child(&terms, term);
    }
    if (terms.first_child && terms.first_child == terms.last_child)
        return terms.first_child;
    Node *sequence = new_node(parser, NODE_SEQUENCE);
    sequence->first_child = terms.first_child;
    sequence->last_child = terms.last_child;
    return sequence;
}

static bool is_one_character(const Node *node)
{
    return node->kind == NODE_SET || (node->kind == NODE_TEXT && node->text.length == 1);
}

/* A choice among single characters is a set, which repeats with no backtracking state. */
static Node *merge_into_set(Parser *parser, const Node *choice)
{
    CharSet *set = ARENA_NEW(parser->arena, CharSet);
    for (const Node *child = choice->first_child; child; child = child->next) {
        if (child->kind == NODE_SET)
            charset_combine(parser->arena, set, SET_UNION, child->set);
        else
            add_variants(parser, set, child->text.units[0], child->ignore_case);
    }
    return new_set(parser, set);
}

static Node *parse_alternatives(Parser *parser, OpenDisjunction *open)
{
    Node *first = parse_alternative(parser);
    if (!first || peek(parser) != '|')
        return first;
    Node *choice = new_parent(parser, NODE_ALTERNATIVES, first);
    bool all_characters = is_one_character(first);
    while (accept(parser, '|')) {
        open->alternative_start = parser->at;
        Node *alternative = parse_alternative(parser);
        if (!alternative)
            return NULL;
        append_child(choice, alternative);
        all_characters &= is_one_character(alternative);
    }
    return all_characters ? merge_into_set(parser, choice) : choice;
}

static Node *parse_disjunction(Parser *parser)
{
    OpenDisjunction open = { parser->at, parser->at, parser->disjunction };
    parser->disjunction = &open;
    Node *node = parse_alternatives(parser, &open);
    parser->disjunction = open.outer;
    return node;
}

static void count_groups(Parser *parser)
{
    uint32_t class_depth = 0;
    while (peek(parser) != END_OF_PATTERN) {
        uint32_t character = pattern_source_character(parser);
        if (character == '\\') {
            parser->at++;
        } else if (character == '[') {
            class_depth = parser->flags & REGEX_UNICODE_SETS ? class_depth + 1 : 1;
        } else if (class_depth) {
            class_depth -= character == ']';
        } else if (character == '(') {
            bool named = peek(parser) == '?' && peek_ahead(parser, 1) == '<' &&
                         !is_one_of(peek_ahead(parser, 2), "=!");
            parser->has_names |= named;
            parser->total_groups += named || peek(parser) != '?';
        }
    }
    parser->at = 0;
}

bool pattern_parse(Tree *tree, Units pattern, unsigned flags, bool only_checking)
{
    tree->unicode = flags & REGEX_EITHER_UNICODE;
    tree->group_count = 1;
    Parser parser = {
        .tree = tree,
        .arena = &tree->arena,
        .pattern = pattern,
        .flags = flags,
        .unicode = tree->unicode,
        .only_checking = only_checking,
        .total_groups = 1,
        .names_end = &tree->names,
        .text_end = arena_allocate(&tree->arena, pattern.length * sizeof(uint16_t)),
    };
    count_groups(&parser);
    tree->root = parse_disjunction(&parser);
    if (!tree->root)
        return false;
    if (peek(&parser) != END_OF_PATTERN)
        return parser_fail(&parser, "Unmatched ')'");
    return resolve_named_references(&parser);
}

bool regex_parse_flags(Units text, unsigned *flags)
{
    *flags = 0;
    for (uint32_t at = 0; at < text.length; at++) {
        unsigned flag = flag_of_letter(units_at(text, at));
        if (!flag || (*flags & flag))
            return false;
        *flags |= flag;
    }
    return (*flags & REGEX_EITHER_UNICODE) != REGEX_EITHER_UNICODE;
}

const char *regex_check(Meter *meter, Units pattern, unsigned flags)
{
    Tree tree = { .arena.meter = meter };
    bool valid = pattern_parse(&tree, pattern, flags, true);
    arena_release(&tree.arena);
    return valid ? NULL : tree.error;
}
