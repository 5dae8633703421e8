unsigned long keep_bits(unsigned long value, unsigned long mask)
{
    return value & mask;
}
