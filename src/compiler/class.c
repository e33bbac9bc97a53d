/* Classes, in the order in which resolve_scopes() has walked them. */
#include "compiler/emitter.h"

/* A field has a private name of its own. All the methods of instances share one, their brand, and so do
 * all the static ones. */
static void create_private_names(Compiler *c, const Scope *scope)
{
    const Variable *brands[2] = { NULL, NULL };
    Register spare = new_register(c);
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        meter_spend(c->meter, FUEL_PER_STEP);
        if (variable->kind == VARIABLE_HIDDEN)
            continue;
        const Variable **brand =
            variable->kind == VARIABLE_PRIVATE_FIELD ? NULL : &brands[variable->is_static];
        Register name = spare;
        if (brand && *brand)
            name = read_variable(c, *brand, spare);
        else
            EMIT(c, OP_NEW_PRIVATE_NAME, name, string_constant(c, variable->name));
        initialize_variable(c, variable, name);
        if (brand)
            *brand = variable;
    }
    c->frame.top = spare;
}

static void compile_member(Compiler *c, const Node *member, Register home)
{
    Register top = c->frame.top;
    if (member->operation == PROPERTY_FIELD_KEY)
        initialize_variable(c, member->storage, compile_key(c, member));
    else if (member->storage)
        initialize_variable(c, member->storage, compile_value(c, member->value));
    else
        compile_method(c, member, home, 0);
    c->frame.top = top;
}

static void initialize_if_present(Compiler *c, Variable *variable, Register value)
{
    if (variable)
        initialize_variable(c, variable, value);
}

void compile_class(Compiler *c, const Node *node, Register dest, Register key)
{
    const Class *class_ = node->class_;
    Register first_temporary = c->frame.first_temporary;
    Register top = c->frame.top;
    bool was_in_class = c->is_in_strict_class;
    c->is_in_strict_class = true;
    open_scope(c, &class_->scope);
    open_scope(c, &class_->private_scope);
    Register heritage = new_register(c);
    if (class_->heritage)
        compile_into(c, class_->heritage, heritage);
    else
        EMIT(c, OP_LOAD_EMPTY, heritage);
    create_private_names(c, &class_->private_scope);

    Register constructor = new_register(c);
    Register prototype = new_register(c);
    if (class_->fields) {
        compile_closure(c, class_->initializers[0], prototype);
        initialize_variable(c, class_->fields, prototype);
    }
    class_->constructor->name = class_->name;
    compile_closure(c, class_->constructor, constructor);
    if (key != NO_REGISTER)
        EMIT(c, OP_NAME_FUNCTION, constructor, key, 0);
    locate(c, class_->heritage ? class_->heritage->position : node->position, class_->heritage);
    EMIT(c, OP_MAKE_CLASS, prototype, constructor, heritage);
    initialize_if_present(c, class_->homes[0], prototype);
    initialize_if_present(c, class_->homes[1], constructor);
    for (const Node *member = class_->members; member; member = member->next)
        compile_member(c, member, member->flags & IS_STATIC ? constructor : prototype);
    initialize_if_present(c, class_->binding, constructor);
    if (class_->initializers[1]) {
        compile_closure(c, class_->initializers[1], prototype);
        locate(c, node->position, NULL);
        emit_call(c, prototype, prototype, constructor, NO_REGISTER);
    }
    emit_move(c, dest, constructor);
    c->is_in_strict_class = was_in_class;
    c->frame.top = top;
    c->frame.first_temporary = first_temporary;
}

void compile_field(Compiler *c, const Node *node)
{
    Register object = compile_value(c, node->object_this);
    Register key = node->key->kind == NODE_STRING ? NO_REGISTER : compile_value(c, node->key);
    Register value;
    if (node->value) {
        value = compile_property_value(c, node, key);
    } else {
        value = new_register(c);
        EMIT(c, OP_LOAD_UNDEFINED, value);
    }
    locate(c, node->position, NULL);
    if (key == NO_REGISTER)
        emit_define_field(c, object, node->key->name, value);
    else if (node->flags & IS_COMPUTED)
        EMIT(c, OP_DEFINE_ELEMENT, object, key, value);
    else
        EMIT(c, OP_DEFINE_PRIVATE, object, key, value, new_cache(c, node->key->name));
}
