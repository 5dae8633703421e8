#include "ir/ir.h"

#include <inttypes.h>

const IrOpInfo IR_OPS[IR_OP_COUNT] = {
#define OP(name, text, a, b) {text, OPERAND_##a, OPERAND_##b},
#include "ir/ops.def"
#undef OP
};

static void print_operand(const IrUnit *unit, const IrBody *body, IrOperand form, uint32_t operand,
                          GString *out)
{
    switch (form) {
    case OPERAND_VALUE:
        g_string_append_printf(out, " %%%u", operand);
        break;
    case OPERAND_SLOT:
        g_string_append_printf(
            out, " %s$%u", ir_string(unit, unit->slots[body->first_slot + operand].name), operand);
        break;
    case OPERAND_SYMBOL:
        g_string_append_printf(out, " @%s", ir_string(unit, unit->symbols[operand].name));
        break;
    case OPERAND_LABEL:
        g_string_append_printf(out, " L%u", operand);
        break;
    case OPERAND_NONE:
        break;
    }
}

void ir_print_body(const IrUnit *unit, const IrBody *body, GString *out)
{
    const IrSymbol *symbol = &unit->symbols[body->symbol];
    g_string_append_printf(out, "%s %s\n", symbol->flags & IR_FUNCTION ? "function" : "variable",
                           ir_string(unit, symbol->name));
    for (uint32_t i = 0; i < body->instr_count; i++) {
        const IrInstr *instr = &unit->instrs[body->first_instr + i];
        const IrOpInfo *info = &IR_OPS[instr->op];
        g_string_append_printf(out, "%6u  %s", i, info->text);
        if (instr->width)
            g_string_append_printf(out, ".%c%u", instr->flags & IR_SIGNED ? 's' : 'u',
                                   instr->width);
        print_operand(unit, body, info->a, instr->a, out);
        print_operand(unit, body, info->b, instr->b, out);
        if (instr->imm || instr->op == IR_CONST)
            g_string_append_printf(out, " %#" PRIx64, instr->imm);
        if (instr->name)
            g_string_append_printf(out, " \"%s\"", ir_string(unit, instr->name));
        if (instr->kind)
            g_string_append_printf(out, " kind=%u", instr->kind);
        if (instr->flags & IR_MARKED)
            g_string_append(out, " marked");
        if (instr->position.line)
            g_string_append_printf(out, "  ; line %u", instr->position.line);
        g_string_append_c(out, '\n');
    }
}
