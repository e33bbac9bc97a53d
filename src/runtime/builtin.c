/* Makes a run's builtins from their constant tables: an object when it is reached, a property when it is
 * looked up. */
#include "runtime/object_storage.h"
#include "runtime/runtime.h"

enum {
    /* Past this many searches of its table in vain, an object gets all of its properties, and a hash index.
     */
    MOST_LAZY_MISSES = 48,
    MOST_FUNCTION_ROWS = 3,
};

Value return_this(UNUSED Vm *vm, Args args)
{
    return this_arg(args);
}

static Value require_new(Vm *vm, Args args)
{
    return throw_type_error(vm, "Constructor %s requires 'new'", callee(args)->object.shape->builtin->name);
}

static Value step_with_result(Vm *vm, Args args)
{
    Value value = callee(args)->step(vm, this_arg(args));
    return is_thrown(value) ? THROWN
                            : iterator_result_new(vm, value == EMPTY ? UNDEFINED : value, value == EMPTY);
}

static bool is_function(const BuiltinObject *builtin)
{
    return builtin->call || builtin->construct;
}

/* ---- Rows ---- */

/* An object's rows: first those that every function has, then its tables'. */
typedef struct Rows {
    BuiltinObject table;
    BuiltinProperty own[MOST_FUNCTION_ROWS];
} Rows;

static void function_rows(const BuiltinObject *builtin, Rows *rows)
{
    uint8_t flags = PROPERTY_CONFIGURABLE;
    rows->own[0] = (BuiltinProperty)VALUE_PROPERTY("length", int_value(builtin->arity), flags);
    rows->own[1] = (BuiltinProperty)STRING_PROPERTY("name", builtin->name ? builtin->name : "", flags);
    rows->own[2] = (BuiltinProperty)OBJECT_PROPERTY("prototype", builtin->instance_prototype, 0);
    uint32_t count = builtin->instance_prototype ? MOST_FUNCTION_ROWS : MOST_FUNCTION_ROWS - 1;
    rows->table =
        (BuiltinObject){ .properties = rows->own, .property_count = is_function(builtin) ? count : 0 };
}

static bool row_has_key(const BuiltinProperty *row, Key key)
{
    if (is_symbol(key))
        return row->name == as_symbol(key);
    const String *name = as_string(key);
    return row->name_length == name->length && row->name_length > 0 &&
           *(const char *)row->name == string_at(name, 0) && string_equals_ascii(name, row->name);
}

static const BuiltinProperty *find_row(const BuiltinObject *table, Key key)
{
    for (; table; table = table->include) {
        for (uint32_t index = 0; index < table->property_count; index++) {
            if (row_has_key(&table->properties[index], key))
                return &table->properties[index];
        }
    }
    return NULL;
}

static Key row_key(Vm *vm, const BuiltinProperty *row)
{
    return row->name_length ? key_from_units(vm, (Units){ row->name, row->name_length, false })
                            : symbol_value(row->name);
}

static Value accessor_function(Vm *vm, NativeCall call, Key key, uint8_t role)
{
    if (!call)
        return UNDEFINED;
    NativeFunction *function = native_function_new(vm, call, key, role == METHOD_SETTER, 0);
    function->accessor = role;
    return object_value(function);
}

static Value row_value(Vm *vm, Object *object, const BuiltinProperty *row, Key key)
{
    switch ((BuiltinType)row->type) {
    case BUILTIN_METHOD:
        return object_value(native_function_new(vm, row->call, key, row->arity, 0));
    case BUILTIN_STEPPER: {
        NativeFunction *next = native_function_new(vm, step_with_result, key, 0, 0);
        next->step = row->step;
        return object_value(next);
    }
    case BUILTIN_ACCESSOR:
        return accessor_new(vm, accessor_function(vm, row->call, key, METHOD_GETTER),
                            accessor_function(vm, row->setter, key, METHOD_SETTER));
    case BUILTIN_OBJECT:
        return object_value(intrinsic(vm, row->object));
    case BUILTIN_NUMBER:
        return number_value(row->number);
    case BUILTIN_STRING:
        return string_value(string_from_ascii(vm, row->text));
    case BUILTIN_VALUE:
        return row->value;
    case BUILTIN_ALIAS: {
        int32_t slot = storage_find(vm, object, key_from_ascii(vm, row->text));
        return object->slots[slot];
    }
    case BUILTIN_MADE:
        break;
    }
    return row->make(vm);
}

static void make_row(Vm *vm, Object *object, const BuiltinProperty *row, Key key)
{
    Value value = row_value(vm, object, row, key);
    uint8_t kind = row->type == BUILTIN_ACCESSOR ? PROPERTY_ACCESSOR : 0;
    /* Making the value may have reached this very property. */
    if (shape_find(object->shape, key) == NOT_FOUND)
        lazy_add(vm, object, key, value, row->attributes | kind | PROPERTY_BUILTIN);
}

/* ---- Laziness ---- */

static void make_rows(Vm *vm, Object *object, const BuiltinObject *table, ValueList *order)
{
    if (table->include)
        make_rows(vm, object, table->include, order);
    for (uint32_t index = 0; index < table->property_count; index++) {
        Key key = row_key(vm, &table->properties[index]);
        list_push(vm, order, key);
        if (shape_find(object->shape, key) == NOT_FOUND)
            make_row(vm, object, &table->properties[index], key);
    }
}

static void make_all(Vm *vm, Object *object)
{
    const BuiltinObject *builtin = object->shape->builtin;
    Rows rows;
    function_rows(builtin, &rows);
    ValueList order = {};
    make_rows(vm, object, &rows.table, &order);
    make_rows(vm, object, builtin, &order);

    /* The properties were made in the order of their use. Put the table's first, and then the script's. */
    const Shape *old = object->shape;
    list_reserve(vm, &order, old->count);
    for (uint32_t slot = 0; slot < old->count; slot++) {
        spend_fuel(vm, 1);
        order.values[order.count++] = shape_key(old, slot);
    }
    Shape *shape = shape_new_unique(vm, (CellKind)old->kind, old->prototype);
    shape->exotic = old->exotic;
    shape->builtin = builtin;
    Vector *values = vector_new(vm, old->count);
    for (uint32_t index = 0; index < order.count; index++) {
        spend_fuel(vm, 4 * (size_t)FUEL_PER_STEP);
        Key key = order.values[index];
        if (shape_find(shape, key) != NOT_FOUND)
            continue;
        uint32_t slot = (uint32_t)shape_find(old, key);
        values->values[shape->count] = object->slots[slot];
        shape_append(vm, shape, key, shape_attributes(old, slot));
    }
    object_reshape(vm, object, shape);
    meter_move(&vm->meter, object->slots, values->values, shape->count * sizeof(Value));
}

static void make_one(Vm *vm, Object *object, Key key)
{
    if (is_index_key(key))
        return;
    const BuiltinObject *builtin = object->shape->builtin;
    const BuiltinProperty *row = find_row(builtin, key);
    Rows rows;
    if (!row && is_function(builtin)) {
        function_rows(builtin, &rows);
        row = find_row(&rows.table, key);
    }
    if (row)
        make_row(vm, object, row, key);
    else if (++object->shape->lazy_misses > MOST_LAZY_MISSES)
        make_all(vm, object);
}

static const Laziness builtin_laziness = { make_one, make_all, .allows_additions = true, .uniform = true };

/* ---- Objects ---- */

static Object *allocate_builtin(Vm *vm, const BuiltinObject *builtin, Shape *shape)
{
    if (is_function(builtin)) {
        shape->kind = KIND_NATIVE_FUNCTION;
        Key name = key_from_ascii(vm, builtin->name ? builtin->name : "");
        NativeFunction *function = object_allocate(vm, shape, sizeof(NativeFunction), 2);
        function->object.cell.flags = OBJECT_CALLABLE | (builtin->construct ? OBJECT_CONSTRUCTOR : 0);
        function->call = builtin->call ? builtin->call : require_new;
        function->construct = builtin->construct;
        function->name = name;
        function->arity = builtin->arity;
        return &function->object;
    }
    if (shape->kind == KIND_ARRAY) {
        /* Sparse, so that giving it an element goes past the guards. */
        Object *array = object_allocate(vm, shape, sizeof(Array), 4);
        array->cell.flags = ARRAY_SPARSE;
        return array;
    }
    return object_allocate(vm, shape, shape->kind == KIND_OBJECT ? sizeof(Object) : sizeof(Wrapper), 4);
}

Object *intrinsic_create(Vm *vm, Intrinsic id)
{
    const BuiltinObject *builtin = vm->host->intrinsics[id];
    Object *prototype = builtin->prototype ? intrinsic(vm, builtin->prototype) : NULL;
    Shape *shape = shape_new_unique(vm, builtin->kind ? builtin->kind : KIND_OBJECT, prototype);
    shape->exotic = builtin->exotic;
    shape->builtin = builtin;
    shape->lazy = &builtin_laziness;
    Object *object = allocate_builtin(vm, builtin, shape);
    vm->intrinsics[id] = object;
    if (builtin->finish) {
        uint32_t modified = vm->modified;
        builtin->finish(vm, object);
        vm->modified = modified;
    }
    return object;
}

Shape *instance_shape_create(Vm *vm, Intrinsic prototype, CellKind kind)
{
    const Exotic *exotic = vm->host->intrinsics[prototype]->instance_exotic;
    return vm->instance_shapes[prototype] = shape_root(vm, kind, intrinsic(vm, prototype), exotic, NULL);
}
