/* Intl.Segmenter, its Segments objects and their iterators. */
#include "web/intl/boundaries.h"
#include "web/intl/service.h"

typedef enum Granularity {
    BY_GRAPHEME,
    BY_WORD,
    BY_SENTENCE
} Granularity;
#define GRANULARITIES "grapheme|word|sentence"

typedef struct Segmenter {
    Service service;
    Granularity granularity;
} Segmenter;

/* A Segments object or an iterator. */
typedef struct Segments {
    Branded branded;
    Granularity granularity;
    String *string;
    Segment last; /* the one that was last given, from which a later one is sought */
} Segments;

static const Brand segments_brand = { .name = "Segments" };
static const Brand iterator_brand = { .name = "Segmenter String Iterator" };

static bool initialize(Vm *vm, void *service, Value value)
{
    Options options = options_strict(vm, value, "Intl.Segmenter");
    option_matcher(&options);
    ((Segmenter *)service)->granularity =
        (Granularity)option_choice(&options, "granularity", GRANULARITIES, BY_GRAPHEME);
    return !options.failed;
}

static const ServiceClass segmenter_class = {
    { .name = "Intl.Segmenter" }, WEB(SEGMENTER_PROTOTYPE), sizeof(Segmenter), initialize
};

static Value segmenter_construct(Vm *vm, Args args)
{
    return object_or_thrown(service_new(vm, &segmenter_class, new_target(args), arg(args, 0), arg(args, 1)));
}

static Value segments_new(Vm *vm, Intrinsic prototype, const Brand *brand, Granularity granularity,
                          String *string)
{
    Segments *segments = NEW_INSTANCE(vm, Segments, prototype, KIND_BRANDED);
    segments->branded.brand = brand;
    segments->granularity = granularity;
    segments->string = string;
    return object_value(segments);
}

static Value segmenter_segment(Vm *vm, Args args)
{
    Segmenter *self = this_service(vm, args, &segmenter_class, "segment");
    String *string = self ? to_string(vm, arg(args, 0)) : NULL;
    return string ? segments_new(vm, WEB(SEGMENTS_PROTOTYPE), &segments_brand, self->granularity, string)
                  : THROWN;
}

static Value segmenter_resolved_options(Vm *vm, Args args)
{
    Segmenter *self = this_service(vm, args, &segmenter_class, "resolvedOptions");
    if (!self)
        return THROWN;
    Object *report = report_new(vm, &self->service);
    report_choice(vm, report, "granularity", GRANULARITIES, self->granularity);
    return object_value(report);
}

/* Whether a segment starts at this index, which is not 0, whatever comes before. */
static bool is_sure_boundary(const Segments *self, uint32_t index)
{
    uint16_t before = string_at(self->string, index - 1);
    return before == '\n' || (self->granularity != BY_SENTENCE && before == ' ' &&
                              digit_value(string_at(self->string, index)) < 36);
}

/* The data object of the segment that holds an index of the string. */
static Value segment_at(Vm *vm, Segments *self, uint32_t index)
{
    static Segment (*const scans[])(Meter *, Units, uint32_t) = { [BY_GRAPHEME] = next_grapheme,
                                                                  [BY_WORD] = next_word,
                                                                  [BY_SENTENCE] = next_sentence };
    if (index < self->last.start || index > self->last.end) {
        uint32_t start = index, earliest = index > self->last.end ? self->last.end : 0;
        for (; start > earliest && !is_sure_boundary(self, start); start--)
            spend_fuel(vm, 2);
        self->last = (Segment){ .start = start, .end = start };
    }
    while (self->last.end <= index)
        self->last = scans[self->granularity](&vm->meter, string_units(self->string), self->last.end);
    Segment segment = self->last;
    if (segment.needs_dictionary)
        return throw_range_error(
            vm,
            "Unsupported text at index %u: words are found only in scripts that put spaces between them. "
            "The granularities grapheme and sentence take any text",
            segment.start);
    Object *data = object_new(vm, 4);
    report_value(vm, data, "segment",
                 string_value(string_slice(vm, self->string, segment.start, segment.end)));
    object_add(vm, data, ATOM(index), int_value((int32_t)segment.start), PROPERTY_PLAIN);
    object_add(vm, data, ATOM(input), string_value(self->string), PROPERTY_PLAIN);
    if (self->granularity == BY_WORD)
        report_value(vm, data, "isWordLike", boolean_value(segment.is_word_like));
    return object_value(data);
}

static Value segments_containing(Vm *vm, Args args)
{
    if (!has_brand(this_arg(args), &segments_brand))
        return throw_incompatible_receiver(vm, "%Segments.prototype%.containing", this_arg(args));
    Segments *self = (Segments *)as_object(this_arg(args));
    double index;
    if (!to_integer_or_infinity(vm, arg(args, 0), &index))
        return THROWN;
    return index < 0 || index >= self->string->length ? UNDEFINED : segment_at(vm, self, (uint32_t)index);
}

static Value segments_iterator(Vm *vm, Args args)
{
    if (!has_brand(this_arg(args), &segments_brand))
        return throw_incompatible_receiver(vm, "%Segments.prototype%[@@iterator]", this_arg(args));
    Segments *self = (Segments *)as_object(this_arg(args));
    return segments_new(vm, WEB(SEGMENT_ITERATOR_PROTOTYPE), &iterator_brand, self->granularity,
                        self->string);
}

static Value segment_iterator_step(Vm *vm, Value iterator)
{
    if (!has_brand(iterator, &iterator_brand))
        return throw_incompatible_receiver(vm, "%SegmentIterator%.prototype.next", iterator);
    Segments *self = (Segments *)as_object(iterator);
    return self->last.end == self->string->length ? EMPTY : segment_at(vm, self, self->last.end);
}

static const BuiltinProperty segmenter_methods[] = {
    OBJECT_PROPERTY("constructor", WEB(SEGMENTER), PROPERTY_HIDDEN),
    METHOD("resolvedOptions", segmenter_resolved_options, 0),
    METHOD("segment", segmenter_segment, 1),
    TO_STRING_TAG("Intl.Segmenter"),
};

DEFINE_SERVICE(segmenter, SEGMENTER, "Segmenter", NULL, segmenter_construct, segmenter_methods);

static const BuiltinProperty segments_methods[] = {
    METHOD("containing", segments_containing, 1),
    SYMBOL_METHOD(iterator, segments_iterator, 0, PROPERTY_HIDDEN),
};

const BuiltinObject segments_prototype_builtin = {
    .prototype = INTRINSIC_OBJECT_PROTOTYPE,
    PROPERTIES(segments_methods),
};

static const BuiltinProperty segment_iterator_methods[] = {
    STEPPER(segment_iterator_step),
    TO_STRING_TAG("Segmenter String Iterator"),
};

const BuiltinObject segment_iterator_prototype_builtin = {
    .prototype = INTRINSIC_ITERATOR_PROTOTYPE,
    PROPERTIES(segment_iterator_methods),
};
