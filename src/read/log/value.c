#include "read/log/value.h"

#include <string.h>

/* Sums and differences of a few values cannot overflow. */
#define LARGEST ((int64_t)1 << 60)

static const char DIGITS[] = "0123456789";

/* A wrapped line may have left a space anywhere. */
static char *without(const char *text, const char *characters) {
    GString *kept = g_string_new(NULL);
    for (const char *p = text; p && *p; p++) {
        if (!strchr(characters, *p))
            g_string_append_c(kept, *p);
    }
    return g_string_free(kept, false);
}

struct number value_count(const char *text) {
    g_autofree char *digits = without(text, " ,_");
    bool hex = g_str_has_prefix(digits, "0x");
    guint64 value = 0;
    bool valid =
        g_ascii_string_to_unsigned(digits + (hex ? 2 : 0), hex ? 16 : 10, 0, LARGEST, &value, NULL);
    return (struct number){valid, (int64_t)value};
}

/* A comma is the decimal mark of some locales, unless three digits follow it. */
static double amount_of(char *digits) {
    char *comma = strrchr(digits, ',');
    if (comma && !strchr(digits, '.') && strspn(comma + 1, DIGITS) != 3)
        *comma = '.';
    g_autofree char *plain = without(digits, ",");
    return g_ascii_strtod(plain, NULL);
}

struct number value_size(const char *text) {
    static const char prefixes[] = "KMGTPE";
    g_autofree char *plain = without(text, " ");
    size_t length = strspn(plain, "0123456789.,");
    if (length == 0 || g_str_has_prefix(plain, "0x"))
        return value_count(text);
    const char *prefix = plain[length] ? strchr(prefixes, plain[length]) : NULL;
    plain[length] = '\0';
    double bytes = amount_of(plain) * (double)(prefix ? 1ULL << 10 * (prefix - prefixes + 1) : 1);
    return (struct number){true, bytes < (double)LARGEST ? (int64_t)bytes : LARGEST};
}

/* Returns the first run of digits, if it is short enough for a version. */
static struct number first_digits(const char *text) {
    enum { LONGEST = 5 };
    const char *start = text + strcspn(text, DIGITS);
    size_t length = strspn(start, DIGITS);
    g_autofree char *digits = length <= LONGEST ? g_strndup(start, length) : NULL;
    return value_count(digits);
}

struct number value_architecture(const char *text) {
    enum { LIMIT = 1000 };
    g_autofree char *plain = without(text, " .");
    struct number number = first_digits(plain);
    return number.value < LIMIT ? number : (struct number){0};
}

struct number value_release(const char *text) {
    g_autofree char *plain = without(text, " ");
    const char *dot = strchr(plain, '.');
    struct number release = first_digits(plain);
    if (dot)
        release.value = release.value * 1000 + first_digits(dot).value * 10;
    return release;
}
