#include "explain/trace.h"

typedef struct {
    const TraceRequest *request;
    Trace trace;
    const Entity *written; /* by trace.write */
    bool changed;          /* since that write */
    Term *value;           /* of the flow that is being followed */
    unsigned mask_depth;
} Tracer;

/* A value's own history is followed in full; a mask's only back to where it was written. */
typedef enum { FOLLOW_DECIDING, FOLLOW_BACKGROUND } Purpose;

static void follow(Tracer *tracer, Value value, unsigned bit, Purpose purpose);

static void follow_mask(Tracer *tracer, Value mask, unsigned bit, Purpose purpose)
{
    tracer->mask_depth++;
    follow(tracer, mask, bit, purpose);
    tracer->mask_depth--;
}

static Point caller_of(Point point)
{
    return (Point){point.invocation->caller, point.invocation->call};
}

Point point_in_tree(Point point)
{
    while (point.invocation && point.invocation->caller &&
           point.invocation->function->unit->is_model)
        point = caller_of(point);
    return point;
}

static bool is_set(const Tracer *tracer, Term *term, unsigned bit)
{
    return bit < term->width && bits_hold(bit_of(term, bit), tracer->request->witness);
}

static void add_step(Tracer *tracer, Point point, const char *text)
{
    Trace *trace = &tracer->trace;
    if (!point.invocation)
        return;
    Step *step = ARENA_NEW(tracer->request->arena, Step, point_in_tree(point), text,
                           tracer->mask_depth ? NULL : tracer->value, NULL, false, NULL);
    *(trace->last ? &trace->last->next : &trace->first) = step;
    trace->last = step;
}

static void add_route(Tracer *tracer, Point point, const char *text)
{
    add_step(tracer, point, text);
    if (point.invocation)
        tracer->trace.last->is_route = true;
}

static unsigned count_flag_constants(const Entity *function)
{
    unsigned count = 0;
    for (const IrInstr *instr = entity_code(function);
         instr < entity_code(function) + function->body->instr_count; instr++)
        count += instr->op == IR_CONST && instr->kind && instr->imm;
    return count;
}

/* A header's helper that does nothing but apply one flag is right; the decision is its caller's. */
static Point responsible(Point point)
{
    while (point.invocation->caller && entity_in_header(point.invocation->function) &&
           count_flag_constants(point.invocation->function) <= 1 &&
           point.invocation->argument_count && point.invocation->arguments[0].flow)
        point = caller_of(point);
    return point;
}

static void note_origin(Tracer *tracer, const Flow *flow, const char *spelling, const char *text,
                        Purpose purpose)
{
    if (!flow->point.invocation)
        return;
    Point point = spelling ? responsible(flow->point) : flow->point;
    /* An entry is read where the code asks for it, not in the accessor. */
    while (!spelling && point.invocation->caller && entity_in_header(point.invocation->function) &&
           point.invocation->function->body->slot_count < 4 && flow->has_entry)
        point = caller_of(point);
    if (purpose == FOLLOW_DECIDING && !tracer->trace.origin.invocation) {
        tracer->trace.origin = point_in_tree(point);
        tracer->trace.spelling = spelling;
        tracer->trace.from_entry = flow->has_entry;
    }
    add_step(tracer, point, text);
}

static void follow_source(Tracer *tracer, const Flow *flow, unsigned bit, Purpose purpose)
{
    const char *name = tracer->request->name,
               *state = is_set(tracer, flow->term, bit) ? "with" : "without";
    const IrInstr *instr = flow->point.instr;
    const Origin *origin = origin_of(flow->term);
    if (flow->op == IR_CONST && instr && instr->name) {
        const char *spelling = entity_string(flow->point.invocation->function, instr->name);
        const char *shown = g_ascii_isdigit(*spelling) ? "this number" : spelling;
        note_origin(tracer, flow, g_intern_string(spelling),
                    g_str_equal(spelling, name)
                        ? intern_printf("%s is named here", name)
                        : intern_printf("%s is a value %s %s", shown, state, name),
                    purpose);
    } else if (flow->has_entry && !(origin && origin->entity)) {
        note_origin(tracer, flow, NULL, g_intern_static_string("the entry is read"), purpose);
    } else {
        const char *what = origin ? origin->what : "a number";
        if (flow->has_entry)
            what = origin->entity->name;
        note_origin(
            tracer, flow, NULL,
            intern_printf("%s %s %s is %s", what, state, name, origin ? "read" : "used as flags"),
            purpose);
    }
}

/* Whether b is the value that is worked on, and a the mask that works on it. */
static bool works_on_second(const Environment *environment, const Flow *flow)
{
    const Term *a = flow->a.term, *b = flow->b.term;
    uint64_t flags = ~environment->frame_mask & low_bits(a->width);
    bool a_entry = value_ancestry(flow->a, flags), b_entry = value_ancestry(flow->b, flags);
    if (a_entry != b_entry)
        return b_entry;
    if (!flow->a.flow != !flow->b.flow && (flow->a.is_address || flow->b.is_address))
        return flow->a.is_address;
    if (flow->op == IR_AND)
        return !value_state_variable(flow->b) &&
               __builtin_popcountll(a->ones) > __builtin_popcountll(b->ones) + 32;
    return !(~a->zeros & flags) && (~b->zeros & flags || (!term_is_constant(a) && flow->b.flow));
}

static bool is_made_from(const Flow *flow, const Entity *variable)
{
    if (!flow || !flow->has_state)
        return false;
    return (flow->op == FLOW_READ && flow->entity == variable) ||
           is_made_from(flow->a.flow, variable) || is_made_from(flow->b.flow, variable);
}

static void follow_filter(Tracer *tracer, const Flow *flow, Value mask, unsigned bit)
{
    const Entity *variable = value_state_variable(mask);
    if (!variable || tracer->trace.passed_filter ||
        !is_made_from(mask.flow, tracer->request->filter))
        return;
    tracer->trace.passed_filter = true;
    follow_mask(tracer, mask, bit, FOLLOW_BACKGROUND);
    add_step(tracer, flow->point,
             intern_printf("%s lets %s through", variable->name, tracer->request->name));
}

static void follow_bitwise(Tracer *tracer, const Flow *flow, unsigned bit, Purpose purpose)
{
    const Environment *environment = tracer->request->environment;
    bool swap = works_on_second(environment, flow);
    Value data = swap ? flow->b : flow->a, mask = swap ? flow->a : flow->b;
    bool before = is_set(tracer, data.term, bit), after = is_set(tracer, flow->term, bit);
    bool renames = flow->op == IR_OR && is_set(tracer, value_aliased(environment, data), bit) &&
                   is_set(tracer, mask.term, bit) &&
                   !is_set(tracer, value_aliased(environment, mask), bit);
    if (before == after && !renames) {
        follow(tracer, data, bit, purpose);
        if (after && flow->op == IR_AND)
            follow_filter(tracer, flow, mask, bit);
        return;
    }
    tracer->changed = true;
    /* Constants that are ORed together are one value. */
    bool assembles = flow->op != IR_AND && flow->op != IR_XOR && term_is_constant(flow->term) &&
                     !renames &&
                     (!data.flow || data.flow->op <= IR_XOR || data.flow->op == FLOW_SOURCE);
    if (assembles && mask.flow) {
        follow(tracer, mask, bit, purpose);
        return;
    }
    /* Applying a state variable is a decision in itself, wherever it stands. */
    const Entity *variable = value_state_variable(mask);
    Point point = flow->point.invocation && !variable ? responsible(flow->point) : flow->point;
    if (purpose == FOLLOW_DECIDING && !tracer->trace.change.invocation) {
        tracer->trace.change = point_in_tree(point);
        for (Point inner = flow->point; inner.invocation != point.invocation;
             inner = caller_of(inner))
            tracer->trace.helper = point_in_tree(inner);
    }
    if (before)
        follow(tracer, data, bit, FOLLOW_BACKGROUND);
    follow_mask(tracer, mask, bit, variable ? FOLLOW_BACKGROUND : purpose);
    if (purpose == FOLLOW_DECIDING && !tracer->trace.origin.invocation)
        tracer->trace.origin = point_in_tree(point);
    add_step(tracer, point,
             intern_printf("%s is %s%s%s", tracer->request->name, after ? "set" : "cleared",
                           variable ? " by " : "", variable ? variable->name : ""));
}

static void follow_shift(Tracer *tracer, const Flow *flow, unsigned bit, Purpose purpose)
{
    unsigned count = 0;
    for (unsigned i = 0; i < 6; i++)
        count |= (unsigned)is_set(tracer, flow->b.term, i) << i;
    follow(tracer, flow->a, flow->op == IR_SHL ? bit - count : bit + count, purpose);
}

/* Whether the flow is a write to a state variable that sets or clears the bit. */
static bool decides_state_bit(const Flow *write, unsigned bit)
{
    const Flow *operation = write && write->op == FLOW_WRITE && write->entity->traits & TRAIT_STATE
                                ? write->a.flow
                                : NULL;
    if (!operation || (operation->op != IR_AND && operation->op != IR_OR))
        return false;
    return has_bit(operation->op == IR_OR ? operation->b.term->ones : operation->b.term->zeros,
                   bit);
}

static void follow_choice(Tracer *tracer, const Flow *flow, unsigned bit, Purpose purpose)
{
    Trace *trace = &tracer->trace;
    bool first = is_set(tracer, flow->condition, 0);
    BDD condition = bit_of(flow->condition, 0);
    if (purpose == FOLLOW_DECIDING &&
        !(flow->has_entry && flow->a.flow && flow->a.flow->op == FLOW_SOURCE))
        trace->choices = bdd_and(trace->choices, first ? condition : bdd_not(condition));
    follow(tracer, first ? flow->a : flow->b, bit, purpose);

    const Flow *taken = (first ? flow->a : flow->b).flow,
               *skipped = (first ? flow->b : flow->a).flow;
    if (!skipped || !decides_state_bit(skipped, bit) || decides_state_bit(taken, bit))
        return;
    add_step(tracer, skipped->point,
             intern_printf("this change to %s is skipped", skipped->entity->name));
    /* A bit that is left as it was initialised is the fault of the code that left it. */
    if (trace->write.invocation && trace->write.invocation->function->class == ENTITY_VARIABLE)
        trace->write = skipped->point;
}

static void follow_passing(Tracer *tracer, const Flow *flow, unsigned bit, Purpose purpose)
{
    const Entity *entity = flow->entity;
    if (flow->op == FLOW_WRITE && entity->traits & TRAIT_STATE && !tracer->trace.write.invocation) {
        tracer->trace.write = flow->point;
        tracer->written = entity;
        tracer->changed = false;
    }
    /* A write that only hands the variable's own bit on is not where it got its value. */
    if (flow->op == FLOW_READ && entity == tracer->written && !tracer->changed)
        tracer->trace.write = (Point){0};
    follow(tracer, flow->a, bit, purpose);
    if (!flow->point.invocation || flow->op > FLOW_WRITE)
        return;
    const Entity *function = flow->point.invocation->function;
    Step *last = tracer->trace.last;
    bool untouched = flow->op == FLOW_RETURN && !entity_in_header(function) && last &&
                     last->point.instr == flow->point.invocation->call;
    if (untouched)
        *last = (Step){.point = flow->point,
                       .text = intern_printf("goes through %s() unchanged", function->name),
                       .value = last->value,
                       .is_route = true};
    else if (flow->op == FLOW_ARGUMENT && !entity_in_header(entity))
        add_route(tracer, flow->point, intern_printf("passed to %s()", entity->name));
    else if (flow->op == FLOW_RETURN && !entity_in_header(function))
        add_step(tracer, flow->point,
                 intern_printf("returned by %s() %s %s", function->name,
                               is_set(tracer, flow->term, bit) ? "with" : "without",
                               tracer->request->name));
    else if (flow->op == FLOW_WRITE)
        add_route(tracer, flow->point, intern_printf("written to %s", entity->name));
}

static void follow(Tracer *tracer, Value value, unsigned bit, Purpose purpose)
{
    const Flow *flow = value.flow;
    if (!flow || bit >= value.term->width)
        return;
    Term *outer = tracer->value;
    tracer->value = flow->term;
    switch (flow->op) {
    case IR_CONST:
    case FLOW_SOURCE:
        follow_source(tracer, flow, bit, purpose);
        break;
    case FLOW_CHOOSE:
        follow_choice(tracer, flow, bit, purpose);
        break;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_ADD:
    case IR_SUB:
        follow_bitwise(tracer, flow, bit, purpose);
        break;
    case IR_SHL:
    case IR_SHR:
        follow_shift(tracer, flow, bit, purpose);
        break;
    default:
        if (flow->op >= FLOW_ARGUMENT)
            follow_passing(tracer, flow, bit, purpose);
        else
            follow(tracer, flow->a.flow ? flow->a : flow->b, bit, purpose);
    }
    tracer->value = outer;
}

Trace trace_bit(const TraceRequest *request, Value value, unsigned bit)
{
    Tracer tracer = {.request = request, .trace.choices = bddtrue};
    follow(&tracer, value, bit, FOLLOW_DECIDING);
    return tracer.trace;
}
