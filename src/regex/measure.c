/* Finds each node's lengths and first units, from the leaves up. */
#include "regex/tree.h"

bool set_reads_code_points(const Tree *tree, const CharSet *set)
{
    if (!tree->unicode || set->bound_count == 0)
        return false;
    uint32_t rank = bounds_rank(set->bounds, set->bound_count, 0xD800);
    bool has_surrogate = rank % 2 || (rank < set->bound_count && set->bounds[rank] <= 0xDFFF);
    return has_surrogate || set->bounds[set->bound_count - 1] > 0x10000;
}

static void filter_add_range(Filter *filter, uint32_t first, uint32_t end)
{
    while (first < MIN(end, FILTER_FIRST_WIDE)) {
        uint32_t count = MIN(end - first, 32 - first % 32);
        filter->words[first / 32] |= (UINT32_MAX >> (32 - count)) << (first % 32);
        first += count;
    }
    if (end - first >= FILTER_WIDE_KEYS || end > 0x10000) {
        filter->words[FILTER_FIRST_WIDE / 32] = UINT32_MAX;
        return;
    }
    for (; first < end; first++)
        filter_add(filter, filter_key(first));
}

static void measure_set(Tree *tree, Node *node)
{
    const CharSet *set = node->set;
    node->min_length = 1;
    node->max_length = set_reads_code_points(tree, set) ? 2 : 1;
    for (uint32_t at = 0; at < set->bound_count && ~node->first.words[FILTER_FIRST_WIDE / 32]; at += 2) {
        meter_spend(tree->arena.meter, FUEL_PER_STEP);
        filter_add_range(&node->first, set->bounds[at], set->bounds[at + 1]);
    }
}

static void measure_text(const Tree *tree, Node *node)
{
    node->min_length = node->max_length = node->text.length;
    uint32_t variants[MAX_CASE_VARIANTS];
    for (unsigned count = text_variants(tree, node, 0, variants); count > 0; count--)
        filter_add(&node->first, filter_key(variants[count - 1]));
}

static void measure_assertion(Node *node)
{
    static const uint16_t line_terminators[] = { '\n', '\r', 0x2028, 0x2029 };
    node->transparent = node->assertion != ASSERT_END && node->assertion != ASSERT_LINE_END;
    if (!node->transparent)
        filter_add(&node->first, FILTER_END_KEY);
    for (size_t at = 0; node->assertion == ASSERT_LINE_END && at < COUNT_OF(line_terminators); at++)
        filter_add(&node->first, filter_key(line_terminators[at]));
}

static uint32_t length_product(uint32_t left, uint32_t right)
{
    return (uint32_t)MIN((uint64_t)left * right, UNBOUNDED);
}

static void include_child(Node *node, const Node *child)
{
    switch (node->kind) {
    case NODE_ALTERNATIVES:
        node->min_length = child->previous ? MIN(node->min_length, child->min_length) : child->min_length;
        node->max_length = MAX(node->max_length, child->max_length);
        node->transparent = child->transparent || (child->previous && node->transparent);
        filter_merge(&node->first, &child->first);
        break;
    case NODE_REPEAT:
        node->min_length = length_product(child->min_length, node->repeat.min);
        node->max_length = length_product(child->max_length, node->repeat.max);
        node->transparent = child->transparent || node->repeat.min == 0;
        node->first = child->first;
        break;
    case NODE_LOOKAROUND:
        node->transparent = node->look.behind || node->look.negated || child->transparent;
        if (!node->transparent)
            node->first = child->first;
        break;
    default:
        node->min_length = length_sum(node->min_length, child->min_length);
        node->max_length = length_sum(node->max_length, child->max_length);
        if (node->transparent)
            filter_merge(&node->first, &child->first);
        node->transparent &= child->transparent;
    }
}

static bool measure(Tree *tree, Node *node)
{
    if (!tree_enter(tree))
        return false;
    bool measured = true;
    switch (node->kind) {
    case NODE_TEXT:
        measure_text(tree, node);
        break;
    case NODE_SET:
        measure_set(tree, node);
        break;
    case NODE_ASSERTION:
        measure_assertion(node);
        break;
    case NODE_BACKREFERENCE:
        node->max_length = UNBOUNDED;
        filter_add_all(&node->first);
        break;
    default:
        node->transparent = true;
        for (Node *child = node->first_child; child && measured; child = child->next) {
            measured = measure(tree, child);
            include_child(node, child);
        }
    }
    tree_leave(tree);
    return measured;
}

bool pattern_measure(Tree *tree)
{
    return measure(tree, tree->root);
}
