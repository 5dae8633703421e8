#include "ir/ir.h"

static bool divide(IrOp op, bool is_signed, uint64_t a, uint64_t b, uint64_t *result)
{
    if (b == 0 || (is_signed && (int64_t)a == INT64_MIN && (int64_t)b == -1))
        return false;
    if (is_signed)
        *result = (uint64_t)(op == IR_DIV ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
    else
        *result = op == IR_DIV ? a / b : a % b;
    return true;
}

bool ir_fold(IrOp op, bool is_signed, unsigned width, uint64_t a, uint64_t b, uint64_t *result)
{
    if ((op == IR_SHL || op == IR_SHR) && b >= width)
        return false;
    if (is_signed) {
        a = sign_extend(a, width);
        b = sign_extend(b, width);
    }
    switch (op) {
    case IR_ADD:
        *result = a + b;
        break;
    case IR_SUB:
        *result = a - b;
        break;
    case IR_MUL:
        *result = a * b;
        break;
    case IR_AND:
        *result = a & b;
        break;
    case IR_OR:
        *result = a | b;
        break;
    case IR_XOR:
        *result = a ^ b;
        break;
    case IR_SHL:
        *result = a << b;
        break;
    case IR_SHR:
        *result = is_signed ? (uint64_t)((int64_t)a >> b) : a >> b;
        break;
    case IR_EQ:
        *result = a == b;
        break;
    case IR_LT:
        *result = is_signed ? (int64_t)a < (int64_t)b : a < b;
        break;
    default:
        if (!divide(op, is_signed, a, b, result))
            return false;
    }
    *result &= low_bits(width);
    return true;
}
