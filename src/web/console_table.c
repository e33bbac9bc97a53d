/* A model reads the table, so its cells are not padded: that would cost tokens and tell it nothing. */
#include "web/console_table.h"

#include "builtins/collections/collections.h"
#include "web/inspect.h"

typedef struct Grid {
    ValueList labels, rows;
    Table columns; /* the names, as strings */
    bool has_plain_values;
} Grid;

static bool has_columns(Value row)
{
    return is_object(row) && !is_callable(row) && !is_kind(row, KIND_DATE);
}

static void collect_entries(Vm *vm, Grid *grid, Value collection)
{
    bool is_map = is_kind(collection, KIND_MAP);
    TableCursor cursor = {};
    for (const Value *entry; (entry = table_next(vm, collection_table(collection), &cursor));) {
        list_push(vm, &grid->labels, is_map ? entry[0] : integer_value(grid->rows.count));
        list_push(vm, &grid->rows, entry[is_map]);
    }
}

static bool collect_rows(Vm *vm, Grid *grid, Object *data)
{
    if (data->cell.kind == KIND_MAP || data->cell.kind == KIND_SET) {
        collect_entries(vm, grid, object_value(data));
        return true;
    }
    if (!enumerable_own_keys(vm, data, &grid->labels))
        return false;
    for (uint32_t index = 0; index < grid->labels.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value row = object_get(vm, data, grid->labels.values[index]);
        if (is_thrown(row))
            return false;
        list_push(vm, &grid->rows, row);
        grid->labels.values[index] = key_to_value(vm, grid->labels.values[index]);
    }
    return true;
}

static bool choose_columns(Vm *vm, Grid *grid, Value chosen)
{
    ValueList names = {};
    if (!list_from_array_like(vm, chosen, &names))
        return false;
    for (uint32_t index = 0; index < names.count; index++) {
        const String *name = to_string(vm, names.values[index]);
        if (!name)
            return false;
        table_insert(vm, &grid->columns, string_value(name));
    }
    return true;
}

static bool find_columns(Vm *vm, Grid *grid)
{
    ValueList keys = {};
    for (uint32_t index = 0; index < grid->rows.count; index++) {
        spend_fuel(vm, FUEL_PER_STEP);
        Value row = grid->rows.values[index];
        keys.count = 0;
        if (!has_columns(row))
            grid->has_plain_values = true;
        else if (!enumerable_own_keys(vm, as_object(row), &keys))
            return false;
        for (uint32_t key = 0; key < keys.count; key++)
            table_insert(vm, &grid->columns, key_to_value(vm, keys.values[key]));
    }
    return true;
}

/* A string goes in quotes only where it would break the table. EMPTY leaves the cell blank. */
static void print_cell(Vm *vm, Buffer *out, Value value, size_t limit)
{
    buffer_append_byte(out, ' ');
    if (is_string(value) &&
        (string_index_of(vm, flat_string(vm, value), string_from_unit(vm, '\n'), 0) >= 0 ||
         string_index_of(vm, flat_string(vm, value), string_from_unit(vm, '|'), 0) >= 0))
        inspect_quoted(vm, out, value, limit);
    else if (value != EMPTY)
        inspect(vm, out, value, limit);
    buffer_append_text(out, TEXT(" |"));
}

static void print_heading(Vm *vm, Buffer *out, Grid *grid, size_t limit)
{
    buffer_append_text(out, TEXT("| (index) |"));
    TableCursor cursor = {};
    for (const Value *name; (name = table_next(vm, &grid->columns, &cursor));)
        print_cell(vm, out, *name, limit);
    if (grid->has_plain_values)
        buffer_append_text(out, TEXT(" Values |"));
    buffer_append_text(out, TEXT("\n|"));
    for (size_t column = 0; column <= (size_t)grid->columns.count + grid->has_plain_values; column++)
        buffer_append_text(out, TEXT(" --- |"));
}

static Value cell_value(Vm *vm, Value row, Value name)
{
    if (!has_columns(row))
        return EMPTY;
    Key key = key_from_string(vm, as_string(name));
    Answer present = object_has_own(vm, as_object(row), key);
    if (present != ANSWER_YES)
        return present == ANSWER_NO ? EMPTY : THROWN;
    return object_get(vm, as_object(row), key);
}

static bool print_row(Vm *vm, Buffer *out, Grid *grid, uint32_t index, size_t limit)
{
    Value row = grid->rows.values[index];
    buffer_append_text(out, TEXT("\n|"));
    print_cell(vm, out, grid->labels.values[index], limit);
    TableCursor cursor = {};
    for (const Value *name; (name = table_next(vm, &grid->columns, &cursor));) {
        Value value = cell_value(vm, row, *name);
        if (is_thrown(value))
            return false;
        print_cell(vm, out, value, limit);
    }
    if (grid->has_plain_values)
        print_cell(vm, out, has_columns(row) ? EMPTY : row, limit);
    return true;
}

bool table_print(Vm *vm, Buffer *out, Object *data, Value columns, size_t limit)
{
    Grid grid = { .columns = SET_TABLE };
    if (!collect_rows(vm, &grid, data))
        return false;
    if (!(is_object(columns) ? choose_columns(vm, &grid, columns) : find_columns(vm, &grid)))
        return false;
    print_heading(vm, out, &grid, limit);
    for (uint32_t index = 0; index < grid.rows.count && out->length <= limit; index++) {
        if (!print_row(vm, out, &grid, index, limit))
            return false;
    }
    return true;
}
