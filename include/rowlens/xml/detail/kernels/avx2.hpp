#pragma once

#if defined(__x86_64__)

#include <bit>
#include <cstdint>

#include <rowlens/core/detail/kernels/x86.hpp>

#define ROWLENS_XML_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")

namespace rowlens::xml::detail {

/// This kernel does the work of `portable_kernel` with a block in two registers.
struct avx2_kernel {
    [[ROWLENS_XML_AVX2]] static std::uint64_t special(const char* block) noexcept {
        return join(special(load(block)), special(load(block + 32)));
    }

    [[ROWLENS_XML_AVX2]] static std::uint64_t not_ascii(const char* block) noexcept {
        return join(load(block), load(block + 32));
    }

    [[ROWLENS_XML_AVX2]] static std::uint64_t within(const char* block, unsigned char low,
                                                     unsigned char high) noexcept {
        return join(in_range(load(block), low, high), in_range(load(block + 32), low, high));
    }

    [[ROWLENS_XML_AVX2]] static void list(std::uint64_t mask, std::uint16_t base, std::uint16_t*& out) noexcept {
        std::uint16_t* next = out;
        out += std::popcount(mask);
        do {
#pragma GCC unroll 12
            for (int turn = 0; turn < 12; ++turn, mask = _blsr_u64(mask)) {
                *next++ = static_cast<std::uint16_t>(base + _tzcnt_u64(mask));
            }
        } while (mask != 0);
    }

private:
    [[ROWLENS_XML_AVX2]] static __m256i load(const char* at) noexcept {
        return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
    }

    [[ROWLENS_XML_AVX2]] static __m256i all(int byte) noexcept { return _mm256_set1_epi8(static_cast<char>(byte)); }

    [[ROWLENS_XML_AVX2]] static std::uint64_t join(__m256i low, __m256i high) noexcept {
        return static_cast<std::uint32_t>(_mm256_movemask_epi8(low)) |
               std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(high))} << 32U;
    }

    [[ROWLENS_XML_AVX2]] static __m256i in_range(__m256i bytes, int low, int high) noexcept {
        return _mm256_cmpgt_epi8(all(high - low - 127), _mm256_add_epi8(bytes, all(128 - low)));
    }

    [[ROWLENS_XML_AVX2]] static __m256i special(__m256i bytes) noexcept {
        return _mm256_cmpeq_epi8(bytes | all(2), all('>')) | _mm256_cmpeq_epi8(bytes, all('&')) |
               (_mm256_cmpgt_epi8(all(' '), bytes) ^ in_range(bytes, '\t', '\n'));
    }
};

}  // namespace rowlens::xml::detail

#endif
