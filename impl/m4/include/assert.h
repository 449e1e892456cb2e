/* The firmware has no C library. impl/peers/glue/libc.c reports a failed assertion. */
#undef assert
#ifdef NDEBUG
#define assert(holds) ((void)0)
#else
#define assert(holds) ((holds) ? (void)0 : __assert_fail(#holds, __FILE__, __LINE__, __func__))
#endif

#undef static_assert
#define static_assert _Static_assert

_Noreturn void __assert_fail(const char *text, const char *file, unsigned line, const char *in);
