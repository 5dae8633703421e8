_Bool is_hidden(void)
{
    return 1;
}
