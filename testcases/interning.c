/* GLib never frees the older copies of its table of interned strings. This tells LeakSanitizer. */
void stop_watching(void) __asm__("__lsan_disable");
void watch_again(void) __asm__("__lsan_enable");
const char *intern(const char *text) __asm__("__real_g_intern_string");
const char *intern_unwatched(const char *text) __asm__("__wrap_g_intern_string");

const char *intern_unwatched(const char *text)
{
    stop_watching();
    const char *interned = intern(text);
    watch_again();
    return interned;
}

/* The first copy is made while the libraries start up. */
__attribute__((section(".preinit_array"),
               used)) static void (*const BEFORE_LIBRARIES)(void) = stop_watching;

__attribute__((constructor)) static void after_libraries(void)
{
    watch_again();
}
