#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 17 };

Number number_whole(int64_t value) {
    return (Number){NUMBER_WHOLE, value, (double)value};
}

Number number_real(double value) {
    return (Number){NUMBER_REAL, 0, value};
}

static char *with_separators(Arena *arena, const char *plain) {
    char *result = arena_alloc(arena, 2 * strlen(plain) + 1), *end = result;
    if (*plain == '-' && strpbrk(plain++, "123456789"))
        *end++ = '-';
    for (size_t left = strspn(plain, "0123456789"); left; left--) {
        *end++ = *plain++;
        if (left > 1 && left % 3 == 1)
            *end++ = ',';
    }
    stpcpy(end, plain);
    return result;
}

char *number_format(Arena *arena, Number number, int digits) {
    double size = fabs(number.real);
    if (number.kind == NUMBER_WHOLE && digits <= 0)
        return with_separators(arena, arena_printf(arena, "%" PRId64, number.whole));
    if (!isfinite(size))
        return arena_strdup(arena, isnan(size) ? "NaN" : number.real < 0 ? "-∞" : "∞");
    if (digits < 0 && size != 0 && (size < 1e-4 || size >= 1e21))
        return arena_printf(arena, "%.2e", number.real);
    /* From 9.995 up, three digits round to 10.0, which has a decimal fewer. */
    if (digits < 0)
        digits = size >= 100 || size == floor(size) ? 0 : 2 - (int)floor(log10(size / 0.9995));
    return with_separators(
        arena, arena_printf(arena, "%.*f", digits < MOST_DIGITS ? digits : MOST_DIGITS, number.real));
}

/* `suffixes` has one for each power of 1,000, or NULL where that power is not used. */
static char *format_scaled(Arena *arena, Number number, const char *const suffixes[5]) {
    int power = 0;
    while (power < 4 && fabs(number.real) >= 999.5 * pow(1000, power))
        power++;
    if (!suffixes[power])
        return number_format(arena, number, -1);
    double value = number.real / pow(1000, power);
    int digits = !power ? -1 : (fabs(value) < 9.995) + (fabs(value) < 99.95);
    return arena_printf(arena, "%s %s", number_format(arena, number_real(value), digits), suffixes[power]);
}

char *number_format_size(Arena *arena, Number bytes) {
    return format_scaled(arena, bytes, (const char *[]){"B", "kB", "MB", "GB", "TB"});
}

char *number_format_count(Arena *arena, Number count) {
    return format_scaled(arena, count, (const char *[]){NULL, NULL, "million", "billion", "trillion"});
}

char *number_unrounded(Arena *arena, Number number) {
    if (number.kind == NUMBER_WHOLE)
        return arena_printf(arena, "%" PRId64, number.whole);
    char *text = arena_printf(arena, "%.15g", number.real);
    return strtod(text, NULL) == number.real ? text : arena_printf(arena, "%.17g", number.real);
}

char *counted(Arena *arena, size_t count, const char *one, const char *many) {
    return arena_printf(arena, "%s %s", number_format(arena, number_whole((int64_t)count), 0),
                        count == 1 ? one : many);
}
