/* Hints for GCC and Clang. */
#ifndef BASE_ATTRIBUTES_H
#define BASE_ATTRIBUTES_H

#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

#endif
