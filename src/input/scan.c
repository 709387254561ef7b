/*
 * Each block of 64 bytes is compared with the line feed at once, giving a word with a bit for each
 * byte, and the set bits are the ends of lines. A second pass finds the end of each line's
 * indentation in the same way. Processors differ only in how they make that word.
 */
#include "input/scan.h"

#include "base/attributes.h"

#include <string.h>

static size_t scan_portable(const char *data, struct scan_range range, struct line_span *spans)
{
    size_t count = 0;
    for (const char *end; (end = memchr(data + range.from, '\n', range.to - range.from));) {
        while (data[range.line_start] == ' ')
            range.line_start++;
        spans[count++] = (struct line_span){range.line_start, (uint32_t)(end - data)};
        range.line_start = range.from = (uint32_t)(end - data) + 1;
    }
    return count;
}

#if defined(__x86_64__) || (defined(__aarch64__) && defined(__AARCH64EL__))
/* Bit N is set if byte N of the SCAN_BLOCK bytes is the wanted one. */
typedef uint64_t block_matcher(const char *block, char wanted);

/* The index of the lowest bit that is set, found without a branch; anything if there is none. */
typedef uint32_t bit_finder(uint64_t bits);

static ALWAYS_INLINE uint32_t lowest_bit(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
}

static ALWAYS_INLINE size_t scan_blocks(const char *data, struct scan_range range,
                                        struct line_span *spans, block_matcher *match,
                                        bit_finder *lowest)
{
    struct line_span *next = spans;
    for (size_t at = range.from; at < range.to; at += SCAN_BLOCK) {
        uint64_t ends = match(data + at, '\n');
        size_t count = (size_t)__builtin_popcountll(ends);
        /* Two are written however many there are: that is cheaper than an unpredictable branch. */
        next[0].end = (uint32_t)at + lowest(ends);
        ends &= ends - 1;
        next[1].end = (uint32_t)at + lowest(ends);
        for (size_t i = 2; __builtin_expect(i < count, 0); i++) {
            ends &= ends - 1;
            next[i].end = (uint32_t)at + lowest(ends);
        }
        next += count;
    }
    size_t start = range.line_start;
    for (struct line_span *span = spans; span < next; span++) {
        uint64_t others;
        while (__builtin_expect(!(others = ~match(data + start, ' ')), 0))
            start += SCAN_BLOCK;
        span->text = (uint32_t)start + (uint32_t)__builtin_ctzll(others);
        start = (size_t)span->end + 1;
    }
    return (size_t)(next - spans);
}
#endif

#if defined(__x86_64__)
#include <immintrin.h>

static ALWAYS_INLINE uint64_t match_16(const char *bytes, char wanted)
{
    __m128i loaded = _mm_loadu_si128((const void *)bytes);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(loaded, _mm_set1_epi8(wanted)));
}

static ALWAYS_INLINE uint64_t match_sse2(const char *block, char wanted)
{
    return match_16(block, wanted) | match_16(block + 16, wanted) << 16 |
           match_16(block + 32, wanted) << 32 | match_16(block + 48, wanted) << 48;
}

static size_t scan_sse2(const char *data, struct scan_range range, struct line_span *spans)
{
    return scan_blocks(data, range, spans, match_sse2, lowest_bit);
}

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

AVX2 static ALWAYS_INLINE uint64_t match_32(const char *bytes, char wanted)
{
    __m256i loaded = _mm256_loadu_si256((const void *)bytes);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(loaded, _mm256_set1_epi8(wanted)));
}

AVX2 static ALWAYS_INLINE uint64_t match_avx2(const char *block, char wanted)
{
    return match_32(block, wanted) | match_32(block + 32, wanted) << 32;
}

AVX2 static ALWAYS_INLINE uint32_t lowest_bit_bmi(uint64_t bits)
{
    return (uint32_t)_tzcnt_u64(bits);
}

AVX2 static size_t scan_avx2(const char *data, struct scan_range range, struct line_span *spans)
{
    return scan_blocks(data, range, spans, match_avx2, lowest_bit_bmi);
}

#elif defined(__aarch64__) && defined(__AARCH64EL__)
#include <arm_neon.h>

static ALWAYS_INLINE uint8x16_t match_16(const char *bytes, char wanted)
{
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    return vandq_u8(vceqq_u8(vld1q_u8((const uint8_t *)bytes), vdupq_n_u8((uint8_t)wanted)), bits);
}

/* NEON has no instruction that gathers a mask: three rounds of pairwise sums do it. */
static ALWAYS_INLINE uint64_t match_neon(const char *block, char wanted)
{
    uint8x16_t low = vpaddq_u8(match_16(block, wanted), match_16(block + 16, wanted));
    uint8x16_t high = vpaddq_u8(match_16(block + 32, wanted), match_16(block + 48, wanted));
    uint8x16_t quarters = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(quarters, quarters)), 0);
}

static size_t scan_neon(const char *data, struct scan_range range, struct line_span *spans)
{
    return scan_blocks(data, range, spans, match_neon, lowest_bit);
}
#endif

size_t scan_list(line_scanner *scanners[SCAN_MOST_SCANNERS])
{
    size_t count = 0;
    scanners[count++] = scan_portable;
#if defined(__x86_64__)
    scanners[count++] = scan_sse2;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
        scanners[count++] = scan_avx2;
#elif defined(__aarch64__) && defined(__AARCH64EL__)
    scanners[count++] = scan_neon;
#endif
    return count;
}
