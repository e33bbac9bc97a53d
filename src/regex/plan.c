/* Works out what lets a search pass over most places without running the matcher.
 *
 * Everything here is optional, so each walk has a small budget of nodes, which also bounds its depth, and
 * gives the cautious answer once that is spent.
 */
#include "regex/program.h"

enum {
    WALK_BUDGET = 128
};

typedef struct Planner {
    Tree *tree;
    Plan *plan;
    int budget;
    /* For the landmark: what lies before the node in hand. */
    uint32_t min_offset;
    uint32_t max_offset;
    Filter passed;
    unsigned best_rarity;
} Planner;

static bool can_visit(Planner *planner)
{
    meter_spend(planner->tree->arena.meter, (size_t)8 * FUEL_PER_STEP);
    return planner->budget-- > 0;
}

static Anchor anchor_of(Planner *planner, const Node *node, bool at_end)
{
    if (!node || !can_visit(planner))
        return ANCHOR_NONE;
    switch (node->kind) {
    case NODE_ASSERTION:
        if (node->assertion == (at_end ? ASSERT_END : ASSERT_START))
            return ANCHOR_SUBJECT;
        return node->assertion == (at_end ? ASSERT_LINE_END : ASSERT_LINE_START) ? ANCHOR_LINE : ANCHOR_NONE;
    case NODE_SEQUENCE:
    case NODE_CAPTURE:
        return anchor_of(planner, at_end ? node->last_child : node->first_child, at_end);
    case NODE_ALTERNATIVES: {
        Anchor weakest = ANCHOR_SUBJECT;
        for (const Node *child = node->first_child; child && weakest; child = child->next) {
            Anchor anchor = anchor_of(planner, child, at_end);
            weakest = MIN(weakest, anchor);
        }
        return weakest;
    }
    default:
        return ANCHOR_NONE;
    }
}

/* A guess at how seldom a unit occurs in prose, logs and data. */
static unsigned rarity(uint32_t unit)
{
    static const char commonest_first[] = " etaoinsr01\"lcdhu2mp,.-:/fg\n3456789ywb_vk";
    const char *found = unit && unit < 0x80 ? strchr(commonest_first, (int)unit) : NULL;
    return 1 + (found ? (unsigned)(found - commonest_first) : sizeof commonest_first);
}

static void pass_text_unit(Planner *planner, const Node *node, uint32_t index, bool required)
{
    Plan *plan = planner->plan;
    uint32_t variants[MAX_CASE_VARIANTS];
    unsigned count = text_variants(planner->tree, node, index, variants);
    if (required && count == 1 && rarity(*variants) > planner->best_rarity) {
        planner->best_rarity = rarity(*variants);
        plan->has_landmark = true;
        plan->landmark = (uint16_t)*variants;
        plan->landmark_min_offset = length_sum(planner->min_offset, index);
        plan->landmark_max_offset = length_sum(planner->max_offset, index);
        plan->lead_in = planner->passed;
    }
    while (count > 0)
        filter_add(&planner->passed, filter_key(variants[--count]));
}

/* Walks in the order of matching. `required` says that every match goes through the node. */
static void find_landmark(Planner *planner, const Node *node, bool required)
{
    uint32_t min_offset = planner->min_offset;
    uint32_t max_offset = planner->max_offset;
    if (!can_visit(planner))
        return;
    if (node->kind == NODE_TEXT) {
        for (uint32_t at = 0; at < node->text.length && can_visit(planner); at++)
            pass_text_unit(planner, node, at, required);
    } else if (node->kind == NODE_SET || node->kind == NODE_BACKREFERENCE) {
        filter_merge(&planner->passed, &node->first);
    } else if (node->kind != NODE_LOOKAROUND) {
        required &= node->kind != NODE_ALTERNATIVES && (node->kind != NODE_REPEAT || node->repeat.min > 0);
        for (const Node *child = node->first_child; child && planner->budget > 0; child = child->next)
            find_landmark(planner, child, required);
    }
    planner->min_offset = length_sum(min_offset, node->min_length);
    planner->max_offset = length_sum(max_offset, node->max_length);
}

static void admit(Plan *plan, const Filter *filter, unsigned offsets)
{
    for (unsigned word = 0; word < FILTER_END_KEY / 32; word++) {
        for (uint32_t bits = filter->words[word]; bits; bits &= bits - 1)
            plan->prefix[word * 32 + (unsigned)__builtin_ctz(bits)] |= (uint8_t)offsets;
    }
}

static unsigned spread(Planner *planner, const Node *node, unsigned offsets);

/* `set` may repeat from `min` to `max` times. */
static unsigned spread_set(Plan *plan, const Node *set, uint32_t min, uint32_t max, unsigned offsets)
{
    unsigned covered = 0;
    unsigned after = min == 0 ? offsets : 0;
    for (uint32_t turn = 1; turn <= MIN(max, MAX_PREFIX_LENGTH); turn++) {
        if (set->max_length == 2)
            offsets |= offsets << 1;
        covered |= offsets;
        offsets <<= 1;
        after |= turn >= min ? offsets : 0;
    }
    admit(plan, &set->first, covered);
    return after;
}

static unsigned spread_repeat(Planner *planner, const Node *node, unsigned offsets)
{
    const Node *body = node->first_child;
    if (body->kind == NODE_SET)
        return spread_set(planner->plan, body, node->repeat.min, node->repeat.max, offsets);
    /* A body that can be empty meets any minimum, and within this many turns the offsets stop changing. */
    uint32_t min = body->min_length ? node->repeat.min : 0;
    unsigned after = min == 0 ? offsets : 0;
    for (uint32_t turn = 1; turn <= MIN(node->repeat.max, MAX_PREFIX_LENGTH); turn++) {
        offsets = spread(planner, body, offsets);
        after |= turn >= min ? offsets : 0;
    }
    return after;
}

static unsigned spread_text(Planner *planner, const Node *node, unsigned offsets)
{
    for (uint32_t at = 0; at < MIN(node->text.length, MAX_PREFIX_LENGTH); at++, offsets <<= 1) {
        uint32_t variants[MAX_CASE_VARIANTS];
        for (unsigned count = text_variants(planner->tree, node, at, variants); count > 0; count--)
            planner->plan->prefix[filter_key(variants[count - 1])] |= (uint8_t)offsets;
    }
    return offsets;
}

/* Given the offsets at which a node may start, as bits, records its units and returns where it may end. */
static unsigned spread(Planner *planner, const Node *node, unsigned offsets)
{
    Plan *plan = planner->plan;
    offsets &= (1U << plan->prefix_length) - 1;
    if (!offsets)
        return 0;
    if (!can_visit(planner) || node->kind == NODE_BACKREFERENCE) {
        plan->prefix_length = (uint32_t)__builtin_ctz(offsets);
        return 0;
    }
    unsigned after = 0;
    switch (node->kind) {
    case NODE_TEXT:
        return spread_text(planner, node, offsets);
    case NODE_SET:
        return spread_set(plan, node, 1, 1, offsets);
    case NODE_REPEAT:
        return spread_repeat(planner, node, offsets);
    case NODE_ALTERNATIVES:
        for (const Node *child = node->first_child; child && (offsets << (32 - MAX(plan->prefix_length, 1)));
             child = child->next)
            after |= spread(planner, child, offsets);
        return after;
    case NODE_SEQUENCE:
    case NODE_CAPTURE:
        for (const Node *child = node->first_child; child && offsets; child = child->next)
            offsets = spread(planner, child, offsets);
        return offsets;
    default:
        return offsets;
    }
}

static void find_prefix(Planner *planner, const Node *root)
{
    Plan *plan = planner->plan;
    plan->prefix_length = MIN(root->min_length, MAX_PREFIX_LENGTH);
    spread(planner, root, 1);
    /* The first unit is known for a pattern of any size, and heeds lookaheads. */
    if (plan->prefix_length <= 1 && !root->transparent && !filter_has(&root->first, FILTER_END_KEY)) {
        plan->prefix_length = 1;
        memset(plan->prefix, 0, sizeof plan->prefix);
        admit(plan, &root->first, 1);
    }
    /* Where letters and digits may start a match, the units that follow rule out more than a quick look at
     * one. */
    const __uint128_t alphanumerics = (__uint128_t)0x07FFFFFE00000000 << 64 | 0x03FF000000000000;
    __uint128_t ascii;
    memcpy(&ascii, root->first.words, sizeof ascii);
    uint32_t beyond_ascii = 0;
    for (unsigned word = sizeof ascii / sizeof(uint32_t); word < FILTER_END_KEY / 32; word++)
        beyond_ascii |= root->first.words[word];
    if (!root->transparent && !filter_has(&root->first, FILTER_END_KEY) &&
        (plan->prefix_length == 1 || !(ascii & alphanumerics)))
        sieve_make(&plan->first, ascii, beyond_ascii);
}

static CharSet *lone_run(const Node *node, Plan *plan)
{
    while (node->kind == NODE_SEQUENCE && node->first_child && node->first_child == node->last_child)
        node = node->first_child;
    bool repeats = node->kind == NODE_REPEAT && node->repeat.min == 1 && !node->repeat.lazy;
    const Node *member = repeats ? node->first_child : node;
    if (member->kind != NODE_SET)
        return NULL;
    plan->lone_run_max = repeats ? node->repeat.max : 1;
    return member->set;
}

static CharSet *opening_run(const Tree *tree)
{
    const Node *node = tree->root;
    while (node && (node->kind == NODE_SEQUENCE || node->kind == NODE_CAPTURE))
        node = node->first_child;
    bool is_run = node && node->kind == NODE_REPEAT && node->repeat.max == UNBOUNDED &&
                  node->first_child->kind == NODE_SET;
    /* A backreference could make the rest depend on where the run started. */
    return is_run && !tree->has_backreferences ? node->first_child->set : NULL;
}

CharSet *plan_search(Tree *tree, Plan *plan)
{
    const Node *root = tree->root;
    const Planner fresh = { .tree = tree, .plan = plan, .budget = WALK_BUDGET };
    plan->min_length = root->min_length;
    plan->max_length = root->max_length;

    CharSet *lone = lone_run(root, plan);
    if (lone)
        return lone;

    Planner planner = fresh;
    plan->start_anchor = anchor_of(&planner, root, false);
    if (plan->start_anchor == ANCHOR_SUBJECT)
        return NULL;
    planner = fresh;
    plan->ends_at_end = anchor_of(&planner, root, true) == ANCHOR_SUBJECT;
    planner = fresh;
    find_landmark(&planner, root, true);
    planner = fresh;
    find_prefix(&planner, root);
    return opening_run(tree);
}
