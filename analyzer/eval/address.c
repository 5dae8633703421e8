/* Objects, and pointers taken apart into object and offset. */
#include "eval/machine.h"

enum { MAX_POINTER_CASES = 24, MAX_SUM_DEPTH = 8 };

Object *object_of(const Term *base)
{
    return term_is_class(base, SYMBOL_OBJECT) ? origin_of(base)->object : NULL;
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
    return make_object(
        (Object){.identity = identity, .size = size, .birth = run->machinery->log_length},
        run->machinery->point.frame->function->unit->ir->pointer_width);
}

Term *entity_address(Entity *entity, unsigned width)
{
    if (!entity->address)
        entity->address = make_object((Object){.entity = entity,
                                               .identity = entity->id,
                                               .size = entity->declared.size * UINT64_C(8)},
                                      width)
                              ->address;
    return entity->address;
}

/* The object that a sum starts from, with the rest of the sum in *rest. */
static Term *split_sum(Term *term, Term **rest, unsigned depth)
{
    if (object_of(term)) {
        *rest = term_constant(0, term->width);
        return term;
    }
    if ((term->op != IR_ADD && term->op != IR_SUB) || depth == MAX_SUM_DEPTH)
        return NULL;
    Term *base = split_sum(term->a, rest, depth + 1);
    if (base)
        *rest = term_binary(term->op, false, *rest, term->b);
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

Entity *addressed_entity(Term *pointer)
{
    const Object *object = object_of(address_split(pointer, 0).base);
    return object ? object->entity : NULL;
}

typedef struct {
    PointerVisitor *visit;
    void *data;
} Cases;

/*
 * A choice among unknown pointers is just another unknown pointer, and keeping it whole keeps the
 * entry behind it one entry. Objects must be told apart, and null pointers are left out.
 */
static bool is_split(const Term *pointer)
{
    return pointer->op == TERM_CHOOSE &&
           (pointer->has_object || term_is(pointer->a, 0) || term_is(pointer->b, 0));
}

static bool few_cases(Term *pointer, unsigned *budget)
{
    pointer = strip_constant(pointer, &(int64_t){0});
    if (is_split(pointer))
        return few_cases(pointer->a, budget) && few_cases(pointer->b, budget);
    if (!*budget)
        return false;
    --*budget;
    return true;
}

static void visit_cases(const Cases *cases, Term *pointer, int64_t offset, Term *condition)
{
    pointer = strip_constant(pointer, &offset);
    if (!is_split(pointer)) {
        cases->visit(pointer, offset, condition, cases->data);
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

static void mark_escaped(Term *term, G_GNUC_UNUSED uint64_t bits, void *is_news)
{
    Object *object = object_of(term);
    if (object && !object->entity && !object->escaped)
        *(bool *)is_news = object->escaped = true;
}

bool pointer_escapes(Term *pointer)
{
    bool is_news = false;
    if (pointer->has_object)
        term_visit_sources(pointer, UINT64_MAX, mark_escaped, &is_news);
    return is_news;
}

void pointer_cases(Term *pointer, int64_t offset, PointerVisitor *visit, void *data)
{
    if (few_cases(pointer, &(unsigned){MAX_POINTER_CASES})) {
        visit_cases(&(Cases){visit, data}, pointer, offset, term_truth(true));
        return;
    }
    pointer_escapes(pointer);
    visit(pointer, offset, term_truth(true), data);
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
