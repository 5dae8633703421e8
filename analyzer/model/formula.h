/* The conditions of rules: names joined by !, &&, ||, ->, == and !=. */
#pragma once

#include "model/model.h"

typedef enum {
    FORMULA_NOT,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_SAME,
    FORMULA_TRUE,
    FORMULA_FACT,
    FORMULA_LAST,     /* the boot is over */
    FORMULA_FLAG,     /* subject.FLAG */
    FORMULA_ALIASED,  /* subject.aliased */
    FORMULA_EMPTY,    /* subject.empty */
    FORMULA_PROPERTY, /* subject.property */
    FORMULA_DERIVED,
    FORMULA_FROM_PROTECTION_FIELD,
    FORMULA_IN_PLACE,
    FORMULA_SHARES_FLAGS,
    FORMULA_SAME_FRAME,
    FORMULA_FROM_TABLE,
    FORMULA_PRIVATE,
    FORMULA_SAVED,
    FORMULA_LEVEL,
    FORMULA_FROM_LEVEL,
    FORMULA_CONTEXT,
    FORMULA_ORS,
    FORMULA_ERASES,
    FORMULA_CALL,
    FORMULA_ALSO,
    FORMULA_WITH,
    FORMULA_AFTER,
    FORMULA_REACHES,
    FORMULA_VIA,
    FORMULA_CHANGED_BY,
    FORMULA_PROTECTION_FIELD,
    FORMULA_TRUNCATED,
    FORMULA_PLAIN_FRAME,
    FORMULA_LOST_BY,
} FormulaKind;

typedef enum {
    SUBJECT_NEW,
    SUBJECT_OLD,
    SUBJECT_ENTRY,
    SUBJECT_STATE,
    SUBJECT_LOST,
    SUBJECT_GIVEN,
    SUBJECT_SPACE
} Subject;

typedef enum { LOST_BY_NARROWING, LOST_BY_COMPLEMENT, LOST_BY_BOOL } LostBy;

/* Which names make sense in a formula. */
enum {
    SEES_STATE = 1,
    SEES_STORE = 2,
    SEES_ENTRY = 4,
    SEES_CALL = 8,
    SEES_CODE = 16,
    SEES_LOSS = 32,
    SEES_GIVEN = 64,
    SEES_SPACE = 128
};

struct Formula {
    FormulaKind kind;
    const Formula *a, *b;
    Subject subject;
    const StateVariable *state;
    const Named *named;
    unsigned needs; /* SEES_ bits */
    unsigned size;  /* with its definitions written out */
    LostBy lost_by;
};

/* Definitions are expanded, so one must come before its first use. */
const Formula *formula_parse(Model *model, const char *text, unsigned sees, Written at,
                             GError **error);

/* The same for the text in a member of a record, if there is one. */
bool formula_parse_key(Model *model, const char *const *text, unsigned sees,
                       const Formula **formula, GError **error);

/* Whether it asks if the code belongs to a context, or the value passed a helper. */
static inline bool formula_is_membership(const Formula *formula)
{
    return formula->kind == FORMULA_CONTEXT || formula->kind == FORMULA_VIA ||
           formula->kind == FORMULA_CHANGED_BY;
}

bool formula_mentions(const Formula *formula, const Named *named);
/* Likewise, any condition of the check. */
bool check_mentions(const Check *check, const Named *named);
