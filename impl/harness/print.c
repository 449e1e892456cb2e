/* printf and its nearest relatives for programs without a C library. All text goes to standard
 * error, since standard output carries the driver's replies. Only `armlattice debug` and others'
 * code link this file. It does not divide, because the constant-time check refuses that in Thumb.
 */
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_DIGITS = 20, LINE_BYTES = 64 };

/* The streams are never told apart, so they need no contents. */
FILE *stdout, *stderr;

#ifdef __ARM_ARCH_7EM__
static uint32_t ask_host(uint32_t what, const uint32_t *arguments)
{
    register uint32_t r0 __asm__("r0") = what;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static void write_error(const char *text, size_t bytes)
{
    enum { OPEN = 1, WRITE = 5, APPENDING = 8 }; /* The console, opened so, is standard error. */
    static uint32_t handle_plus_one;
    if (!handle_plus_one)
        handle_plus_one = 1 + ask_host(OPEN, (uint32_t[]){(uintptr_t)":tt", APPENDING, 3});
    ask_host(WRITE, (uint32_t[]){handle_plus_one - 1, (uintptr_t)text, bytes});
}
#else
#include <sys/syscall.h>

static void write_error(const char *text, size_t bytes)
{
#ifdef __aarch64__
    register uintptr_t r0 __asm__("x0") = 2, r1 __asm__("x1") = (uintptr_t)text;
    register uintptr_t r2 __asm__("x2") = bytes, which __asm__("x8") = SYS_write;
#else
    register uintptr_t r0 __asm__("r0") = 2, r1 __asm__("r1") = (uintptr_t)text;
    register uintptr_t r2 __asm__("r2") = bytes, which __asm__("r7") = SYS_write;
#endif
    __asm__ volatile("svc #0" : "+r"(r0) : "r"(which), "r"(r1), "r"(r2) : "memory");
}
#endif

typedef struct {
    char text[LINE_BYTES];
    size_t used;
    int total;
} line;

typedef struct {
    int to_the_left, with_zeros, with_prefix, width, precision;
    char sign;
    size_t bytes; /* of an integer argument */
} conversion;

static void put(line *out, char letter)
{
    if (out->used == LINE_BYTES) {
        write_error(out->text, out->used);
        out->used = 0;
    }
    out->text[out->used++] = letter;
    out->total++;
}

static void repeat(line *out, char letter, int count)
{
    while (count-- > 0)
        put(out, letter);
}

static void put_field(line *out, const conversion *how, const char *prefix, const char *text,
                      int length)
{
    int spare = how->width - length;
    for (const char *letter = prefix; *letter; letter++)
        spare--;
    repeat(out, ' ', how->to_the_left || how->with_zeros ? 0 : spare);
    while (*prefix)
        put(out, *prefix++);
    repeat(out, '0', how->with_zeros && !how->to_the_left ? spare : 0);
    for (int i = 0; i < length; i++)
        put(out, text[i]);
    repeat(out, ' ', how->to_the_left ? spare : 0);
}

/* For each bit from the top, the digits so far are doubled and the bit is added. */
static void put_number(line *out, const conversion *how, const char *prefix, uint64_t value,
                       unsigned base, const char *letters)
{
    char digits[MOST_DIGITS + 2] = {0};
    const int count = sizeof digits;
    for (int bit = 0; bit < 64; bit++, value <<= 1) {
        unsigned carry = (unsigned)(value >> 63);
        for (int i = count - 1; i >= 0; i--) {
            unsigned doubled = 2u * (unsigned char)digits[i] + carry;
            carry = doubled >= base;
            digits[i] = (char)(carry ? doubled - base : doubled);
        }
    }
    int first = 0;
    while (first < count - 1 && first < count - how->precision && !digits[first])
        first++;
    for (int i = first; i < count; i++)
        digits[i] = letters[(unsigned char)digits[i]];
    put_field(out, how, prefix, digits + first, count - first);
}

static int read_count(const char **format, va_list *arguments)
{
    int count = 0;
    if (**format == '*')
        return ++*format, va_arg(*arguments, int);
    while (**format >= '0' && **format <= '9')
        count = 10 * count + *(*format)++ - '0';
    return count;
}

/* Reads what stands between % and the conversion's letter. */
static conversion read_conversion(const char **format, va_list *arguments)
{
    conversion how = {.precision = -1, .bytes = sizeof(int)};
    for (;; ++*format) {
        if (**format == '-')
            how.to_the_left = 1;
        else if (**format == '0')
            how.with_zeros = 1;
        else if (**format == '#')
            how.with_prefix = 1;
        else if (**format == '+' || **format == ' ')
            how.sign = **format;
        else
            break;
    }
    how.width = read_count(format, arguments);
    if (**format == '.')
        ++*format, how.precision = read_count(format, arguments);
    for (;; ++*format) {
        if (**format == 'h')
            how.bytes >>= 1;
        else if (**format == 'j' || (**format == 'l' && (*format)[-1] == 'l'))
            how.bytes = sizeof(long long);
        else if (**format == 'l' || **format == 'z' || **format == 't')
            how.bytes = sizeof(long);
        else
            return how;
    }
}

static void put_integer(line *out, const conversion *how, char letter, va_list *arguments)
{
    const char *letters = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    const uint64_t top_bit = (uint64_t)1 << (8 * how->bytes - 1), all_bits = 2 * top_bit - 1;
    uint64_t value = how->bytes == sizeof(uint64_t) ? va_arg(*arguments, uint64_t)
                                                    : va_arg(*arguments, unsigned) & all_bits;
    if (letter == 'u')
        put_number(out, how, "", value, 10, letters);
    else if (letter == 'o')
        put_number(out, how, "", value, 8, letters);
    else if (letter != 'd' && letter != 'i')
        put_number(out, how, how->with_prefix ? "0x" : "", value, 16, letters);
    else if (value & top_bit)
        put_number(out, how, "-", -value & all_bits, 10, letters);
    else
        put_number(out, how, (const char[]){how->sign, 0}, value, 10, letters);
}

static void put_conversion(line *out, conversion how, char letter, va_list *arguments)
{
    switch (letter) {
    case 'p':
        how.bytes = sizeof(void *), how.with_prefix = 1;
        __attribute__((fallthrough));
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
        put_integer(out, &how, letter, arguments);
        break;
    case 'c':
        put_field(out, &how, "", (const char[]){(char)va_arg(*arguments, int)}, 1);
        break;
    case 's': {
        const volatile char *text = va_arg(*arguments, const char *); /* or this becomes strlen */
        int length = 0;
        while (length != how.precision && text[length])
            length++;
        put_field(out, &how, "", (const char *)text, length);
        break;
    }
    case '%':
        put(out, '%');
        break;
    default: /* Floating point is not converted, but the later arguments stay in step. */
        (void)va_arg(*arguments, double);
        put(out, '%'), put(out, letter);
    }
}

static int print(const char *format, va_list *arguments)
{
    line out = {.used = 0};
    while (*format) {
        if (*format++ != '%') {
            put(&out, format[-1]);
            continue;
        }
        conversion how = read_conversion(&format, arguments);
        if (*format)
            put_conversion(&out, how, *format++, arguments);
    }
    write_error(out.text, out.used);
    return out.total;
}

int printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int total = print(format, &arguments);
    va_end(arguments);
    return total;
}

int fprintf(FILE *stream, const char *format, ...)
{
    (void)stream;
    va_list arguments;
    va_start(arguments, format);
    int total = print(format, &arguments);
    va_end(arguments);
    return total;
}

/* Compilers turn simple calls of the two above into these. */

int fputc(int letter, FILE *stream)
{
    (void)stream;
    write_error((const char[]){(char)letter}, 1);
    return letter;
}

int putc(int letter, FILE *stream) __attribute__((alias("fputc")));

int putchar(int letter)
{
    return fputc(letter, stdout);
}

int fputs(const char *text, FILE *stream)
{
    while (*text)
        fputc(*text++, stream);
    return 0;
}

int puts(const char *text)
{
    fputs(text, stdout);
    return putchar('\n');
}

size_t fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    (void)stream;
    write_error(data, size * count);
    return count;
}

int fflush(FILE *stream)
{
    (void)stream;
    return 0;
}
