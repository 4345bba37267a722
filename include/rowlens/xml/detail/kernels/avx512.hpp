#pragma once

#if defined(__x86_64__)

#include <array>
#include <bit>
#include <cstdint>

#include <rowlens/core/detail/kernels/x86.hpp>

#define ROWLENS_XML_AVX512 gnu::target("avx512f,avx512bw,avx512vbmi2,avx2,bmi,bmi2,popcnt")

namespace rowlens::xml::detail {

/// This kernel does the work of `portable_kernel` with a block in one register.
struct avx512_kernel {
    [[ROWLENS_XML_AVX512]] static std::uint64_t special(const char* block) noexcept {
        const __m512i bytes = _mm512_loadu_si512(block);
        return _mm512_cmpeq_epi8_mask(bytes | all(2), all('>')) | _mm512_cmpeq_epi8_mask(bytes, all('&')) |
               (_mm512_cmplt_epi8_mask(bytes, all(' ')) ^ within(block, '\t', '\n'));
    }

    [[ROWLENS_XML_AVX512]] static std::uint64_t not_ascii(const char* block) noexcept {
        return _mm512_movepi8_mask(_mm512_loadu_si512(block));
    }

    [[ROWLENS_XML_AVX512]] static std::uint64_t within(const char* block, unsigned char low,
                                                       unsigned char high) noexcept {
        return _mm512_cmple_epu8_mask(_mm512_sub_epi8(_mm512_loadu_si512(block), all(low)), all(high - low));
    }

    [[ROWLENS_XML_AVX512]] static void list(std::uint64_t mask, std::uint16_t base, std::uint16_t*& out) noexcept {
        const __m512i places = _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(counting.data()));
        store_half<0>(places, base, out);
        if (std::popcount(mask) > 32) [[unlikely]] {
            store_half<1>(places, base, out + 32);
        }
        out += std::popcount(mask);
    }

private:
    static constexpr std::array<std::uint8_t, 64> counting = [] {
        std::array<std::uint8_t, 64> numbers{};
        for (std::uint8_t at = 0; at < 64; ++at) numbers[at] = at;
        return numbers;
    }();

    [[ROWLENS_XML_AVX512]] static __m512i all(int byte) noexcept { return _mm512_set1_epi8(static_cast<char>(byte)); }

    /// The zero-masking form, because g++ 12 warns about the undefined source of the plain one.
    template <int Half>
    [[ROWLENS_XML_AVX512]] static void store_half(__m512i places, std::uint16_t base, std::uint16_t* out) noexcept {
        const __m512i wide = _mm512_cvtepu8_epi16(_mm512_maskz_extracti64x4_epi64(0xF, places, Half));
        _mm512_storeu_si512(out, _mm512_add_epi16(wide, _mm512_set1_epi16(static_cast<short>(base))));
    }
};

}  // namespace rowlens::xml::detail

#endif
