/* Objects, and pointers taken apart into object and offset. */
#include "eval/evaluator.h"

Object *object_of(const Term *base)
{
    return term_is_class(base, SYMBOL_OBJECT) ? origin_of(base)->object : NULL;
}

Entity *entity_of(const Object *object)
{
    return object ? object->entity : NULL;
}

static Object *make_object(Object model, unsigned width)
{
    Object *object = terms_alloc(sizeof model);
    *object = model;
    object->address = value_symbol(&(Maker){0}, SYMBOL_OBJECT, width, ROLE_NONE,
                                   (Origin){.what = "an address", .object = object})
                          .term;
    return object;
}

Object *object_new(Run *run, Digest identity, uint64_t size)
{
    return make_object((Object){.identity = identity,
                                .size = size,
                                .birth = run->workspace->log_length,
                                .workspace = run->workspace},
                       run->workspace->point.invocation->function->unit->ir->pointer_width);
}

Term *entity_address(Entity *entity, unsigned width)
{
    Object **object = NOTE_OF(objects, entity, Object *);
    if (!*object)
        *object = make_object((Object){.entity = entity, .identity = entity->id}, width);
    /* A declaration may have left the size open. */
    (*object)->size = entity->declared.size * UINT64_C(8);
    return (*object)->address;
}

/* The object that a sum starts from, with the rest of the sum in *rest. */
static Term *split_sum(Term *term, Term **rest, unsigned depth)
{
    if (object_of(term)) {
        *rest = term_constant(0, term->width);
        return term;
    }
    if (!term->has_object || (term->op != IR_ADD && term->op != IR_SUB) ||
        over_budget(BUDGET_SUM_DEPTH, depth + 1) ||
        (term->b->has_object && (term->a->has_object || term->op == IR_SUB)))
        return NULL;
    bool is_first = term->a->has_object;
    Term *base = split_sum(is_first ? term->a : term->b, rest, depth + 1);
    if (base)
        *rest = term_binary(term->op, false, *rest, is_first ? term->b : term->a);
    return base;
}

static Term *strip_constant(Term *term, int64_t *offset)
{
    if (term->op != IR_ADD || !term_is_constant(term->b))
        return term;
    *offset = (int64_t)((uint64_t)*offset + sign_extend(term->b->ones, term->width) * 8);
    return term->a;
}

Address address_split(Term *pointer, int64_t offset)
{
    Term *rest = NULL, *base = split_sum(pointer, &rest, 0);
    if (!base) {
        base = strip_constant(pointer, &offset);
        return (Address){base, NULL, offset};
    }
    if (term_is_constant(rest))
        return (Address){base, NULL,
                         (int64_t)((uint64_t)offset + sign_extend(rest->ones, rest->width) * 8)};
    rest = strip_constant(rest, &offset);
    return (Address){base, rest, offset};
}

const Entity *supplier_of(const Term *base)
{
    while (base->op == IR_ADD)
        base = base->a;
    return origin_of(base) ? origin_of(base)->root : NULL;
}

Entity *addressed_entity(Term *pointer)
{
    return entity_of(object_of(address_split(pointer, 0).base));
}

typedef struct {
    PointerVisitor *visit;
    void *data;
} Cases;

/*
 * A choice among unknown pointers is just another unknown pointer, and keeping it whole keeps the
 * entry behind it one entry. Objects must be told apart, as must a pointer from what may have
 * replaced it, and null pointers are left out.
 */
static bool is_split(const Term *pointer)
{
    return pointer->op == TERM_CHOOSE &&
           (pointer->has_object || (pointer->c->symbol && pointer->c->has_doubt) ||
            term_is(pointer->a, 0) || term_is(pointer->b, 0));
}

static bool few_cases(Term *pointer, unsigned *count)
{
    pointer = strip_constant(pointer, &(int64_t){0});
    if (is_split(pointer))
        return few_cases(pointer->a, count) && few_cases(pointer->b, count);
    return !over_budget(BUDGET_POINTER_CASES, ++*count);
}

static void visit_case(const Cases *cases, Term *pointer, int64_t offset, Term *condition)
{
    if (pointer->has_object && !object_of(address_split(pointer, 0).base))
        pointer_escapes(pointer);
    cases->visit(pointer, offset, condition, cases->data);
}

static void visit_cases(const Cases *cases, Term *pointer, int64_t offset, Term *condition)
{
    pointer = strip_constant(pointer, &offset);
    if (!is_split(pointer)) {
        visit_case(cases, pointer, offset, condition);
        return;
    }
    /* A run that uses a null pointer goes no further, so the other case needs no condition. */
    bool a_null = term_is(pointer->a, 0), b_null = term_is(pointer->b, 0);
    if (!a_null)
        visit_cases(cases, pointer->a, offset,
                    b_null ? condition : term_and(condition, pointer->c));
    if (!b_null)
        visit_cases(cases, pointer->b, offset,
                    a_null ? condition : term_and(condition, term_not(pointer->c)));
}

static void escape(Object *object)
{
    if (object->entity || object->escape)
        return;
    object->escape = object->workspace->log_length + 1;
    object->workspace->oldest_escape = MIN(object->workspace->oldest_escape, object->birth);
    contents_escape(object);
}

void contents_escape(const Object *object)
{
    for (const Held *held = object ? object->held : NULL; held; held = held->next)
        escape(held->object);
}

static void escape_within(Term *term, GHashTable *seen)
{
    if (!term->has_object || !g_hash_table_add(seen, term))
        return;
    if (object_of(term)) {
        escape(object_of(term));
    } else if (term->symbol) {
        escape_within(origin_of(term)->first, seen);
    } else {
        escape_within(term->a, seen);
        escape_within(term->b, seen);
    }
}

void pointer_escapes(Term *pointer)
{
    if (!pointer->has_object || entity_of(object_of(pointer)))
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    escape_within(pointer, seen);
}

void pointer_cases(Term *pointer, int64_t offset, PointerVisitor *visit, void *data)
{
    (few_cases(pointer, &(unsigned){0}) ? visit_cases : visit_case)(&(Cases){visit, data}, pointer,
                                                                    offset, term_truth(true));
}

static unsigned hash_key(const void *pointer)
{
    const Key *key = pointer;
    uint64_t hash = (uintptr_t)key->first * 31 + (uintptr_t)key->second;
    hash = (hash * 31 + (uintptr_t)key->third) * 31 + (uint64_t)key->number;
    return (unsigned)(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static gboolean same_key(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

GHashTable *key_table_new(void)
{
    return g_hash_table_new(hash_key, same_key);
}

void key_insert(Run *run, GHashTable *table, Key key, const void *value)
{
    Key *kept = ARENA_ARRAY(&run->arena, Key, 1);
    *kept = key;
    g_hash_table_insert(table, kept, (void *)value);
}
