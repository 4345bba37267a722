#pragma once

#if defined(__x86_64__)

#include <array>
#include <bit>
#include <cstdint>

#include <rowlens/core/detail/kernels/x86.hpp>
#include <rowlens/json/detail/index/key_filter.hpp>
#include <rowlens/json/detail/index/token.hpp>
#include <rowlens/json/detail/kernels/utf8_tables.hpp>

#define ROWLENS_JSON_AVX512 \
    gnu::target("avx512f,avx512bw,avx512dq,avx512vbmi,avx512vbmi2,vpclmulqdq,avx2,bmi,bmi2,popcnt")

namespace rowlens::json::detail {

/// This kernel does the work of `portable_kernel` with a block in one register. The zero-masking forms of some
/// intrinsics are used with a full mask because g++ 12 warns about the undefined source of the plain ones.
class avx512_kernel {
public:
    using lanes = std::uint64_t __attribute__((vector_size(64)));

    [[ROWLENS_JSON_AVX512]] static void classify(const char* text, slice& into, std::size_t block) noexcept {
        const __m512i bytes = _mm512_loadu_si512(text);
        // The look-up sees seven bits, so a byte from 0x80 is first made 0x7F, which has its class.
        const __m512i classes =
            _mm512_permutex2var_epi8(_mm512_load_si512(&byte_classes[0]), _mm512_min_epu8(bytes, all(0x7F)),
                                     _mm512_load_si512(&byte_classes[64]));
        _mm512_store_si512(&into.classes[block * block_size], classes);
        into.structural[block] = _mm512_test_epi8_mask(classes, all(token::structural));
        into.bit5[block] = _mm512_test_epi8_mask(classes, all(0x20));
        into.bit6[block] = _mm512_test_epi8_mask(classes, all(0x40));
        into.bit7[block] = _mm512_movepi8_mask(classes);
    }

    [[ROWLENS_JSON_AVX512]] static void classify_sparsely(const char* text, const key_filter& filter,
                                                          sparse_slice& into, std::size_t block) noexcept {
        const __m512i bytes = _mm512_loadu_si512(text);
        const __mmask64 colons = _mm512_cmpeq_epi8_mask(by_low_bits(colon_set, bytes), bytes);
        const __mmask64 passed =
            _mm512_mask_test_epi8_mask(colons, by_low_bits(filter.groups(0), _mm512_loadu_si512(text - 2)),
                                       by_low_bits(filter.groups(1), _mm512_loadu_si512(text - 3)) &
                                           by_low_bits(filter.groups(2), _mm512_loadu_si512(text - 4)));
        into.quotes[block] = _mm512_cmpeq_epi8_mask(bytes, all('"'));
        into.backslashes[block] = _mm512_cmpeq_epi8_mask(bytes, all('\\'));
        into.unprintable[block] = _mm512_cmplt_epi8_mask(bytes, all(' '));
        into.colons[block] = colons;
        into.wanted[block] = _kor_mask64(passed, _mm512_cmpeq_epi8_mask(by_low_bits(brace_set, bytes), bytes));
    }

    [[ROWLENS_JSON_AVX512]] static unsigned top_bits(const lanes& masks) noexcept {
        return _mm512_movepi64_mask(reinterpret_cast<__m512i>(masks));
    }

    [[ROWLENS_JSON_AVX512]] static unsigned nonzero_lanes(const lanes& masks) noexcept {
        return _mm512_test_epi64_mask(reinterpret_cast<__m512i>(masks), reinterpret_cast<__m512i>(masks));
    }

    [[ROWLENS_JSON_AVX512]] static void fill_lanes(lanes& masks, unsigned bits) noexcept {
        masks = reinterpret_cast<lanes>(_mm512_movm_epi64(static_cast<__mmask8>(bits)));
    }

    [[ROWLENS_JSON_AVX512]] static void shift(lanes& masks, lanes& before) noexcept {
        const auto now = reinterpret_cast<__m512i>(masks);
        const __m512i lanes_before = _mm512_maskz_alignr_epi64(0xFF, now, reinterpret_cast<__m512i>(before), 7);
        before = masks;
        masks = reinterpret_cast<lanes>(_mm512_shldi_epi64(now, lanes_before, 1));
    }

    /// Multiplying by all ones without carries XORs together every shift of a lane. It takes every other lane.
    [[ROWLENS_JSON_AVX512]] static void prefix_xor(lanes& masks) noexcept {
        const auto bits = reinterpret_cast<__m512i>(masks);
        masks = reinterpret_cast<lanes>(_mm512_maskz_unpacklo_epi64(0xFF, _mm512_clmulepi64_epi128(bits, all(-1), 0),
                                                                    _mm512_clmulepi64_epi128(bits, all(-1), 1)));
    }

    template <std::uint8_t Bits>
    [[ROWLENS_JSON_AVX512]] static std::uint64_t having(const std::uint8_t* bytes) noexcept {
        return _mm512_test_epi8_mask(_mm512_loadu_si512(bytes), all(Bits));
    }

    template <std::uint8_t FlagA, std::uint8_t FlagB>
    [[ROWLENS_JSON_AVX512]] static void select(const std::uint8_t* bytes, std::uint64_t chosen, std::uint64_t a,
                                               std::uint64_t b, std::uint32_t base, selection to) noexcept {
        __m512i flagged = _mm512_loadu_si512(bytes);
        flagged = _mm512_mask_add_epi8(flagged, a, flagged, all(FlagA));  // The flags are clear, so + is |.
        flagged = _mm512_mask_add_epi8(flagged, b, flagged, all(FlagB));
        flagged = compress(flagged, chosen);
        const __m512i places = compress(_mm512_load_si512(counting.data()), chosen);
        const __m512i from = _mm512_set1_epi32(static_cast<int>(base));
        store_quarter<0>(flagged, places, from, to);
        if (std::popcount(chosen) <= 16) [[likely]] {
            return;
        }
        store_quarter<1>(flagged, places, from, to);
        if (std::popcount(chosen) <= 32) return;
        store_quarter<2>(flagged, places, from, to);
        store_quarter<3>(flagged, places, from, to);
    }

    [[ROWLENS_JSON_AVX512]] static void list(const char* text, std::uint64_t chosen, std::uint32_t base,
                                             selection to) noexcept {
        const __m512i places = compress(_mm512_load_si512(counting.data()), chosen);
        const __m256i wide = _mm256_cvtepu8_epi32(_mm512_maskz_extracti32x4_epi32(0xF, places, 0));
        _mm_storeu_si64(to.bytes, _mm512_maskz_extracti32x4_epi32(0xF, compress(_mm512_loadu_si512(text), chosen), 0));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to.positions),
                            _mm256_add_epi32(wide, _mm256_set1_epi32(static_cast<int>(base))));
        if (std::popcount(chosen) > 8) [[unlikely]] {
            select<0, 0>(reinterpret_cast<const std::uint8_t*>(text), chosen, 0, 0, base, to);
        }
    }

    [[ROWLENS_JSON_AVX512]] static bool surely_utf8(const char* text) noexcept {
        const __m512i first = _mm512_loadu_si512(text - 1);
        const __m512i pairs = look_up(utf8_tables::first_high, _mm512_srli_epi16(first, 4)) &
                              look_up(utf8_tables::first_low, first) &
                              look_up(utf8_tables::second_high, _mm512_srli_epi16(_mm512_loadu_si512(text), 4));
        const __m512i owed = _mm512_subs_epu8(_mm512_loadu_si512(text - 2), all(utf8_tables::below_three_byte_lead)) |
                             _mm512_subs_epu8(_mm512_loadu_si512(text - 3), all(utf8_tables::below_four_byte_lead));
        return _mm512_cmpneq_epi8_mask(pairs, owed & all(0x80)) == 0;
    }

private:
    alignas(64) static constexpr std::array<std::uint8_t, block_size> counting = [] {
        std::array<std::uint8_t, block_size> numbers{};
        for (std::uint8_t at = 0; at < block_size; ++at) numbers[at] = at;
        return numbers;
    }();

    [[ROWLENS_JSON_AVX512]] static __m512i all(int byte) noexcept { return _mm512_set1_epi8(static_cast<char>(byte)); }

    /// The table stands four times over, so the two bits above each nibble make no difference.
    [[ROWLENS_JSON_AVX512]] static __m512i look_up(const utf8_tables::table& table, __m512i nibbles) noexcept {
        const __m128i once = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table.data()));
        return _mm512_maskz_permutexvar_epi8(~__mmask64{0}, nibbles, _mm512_maskz_broadcast_i32x4(0xFFFF, once));
    }

    /// Moves the chosen bytes to the front; the bytes after them mean nothing. It avoids the zeroing form, which on
    /// AMD's Zen waits for what its register held before and so chains each block to the last.
    [[ROWLENS_JSON_AVX512]] static __m512i compress(__m512i bytes, std::uint64_t chosen) noexcept {
        return _mm512_mask_compress_epi8(bytes, chosen, bytes);
    }

    /// Looks up each byte's low nibble in `table`. A byte from 0x80 up gives zero.
    [[ROWLENS_JSON_AVX512]] static __m512i by_low_bits(const nibble_table& table, __m512i bytes) noexcept {
        const __m128i once = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table.data()));
        return _mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xFFFF, once), bytes);
    }

    template <int Quarter>
    [[ROWLENS_JSON_AVX512]] static void store_quarter(__m512i bytes, __m512i places, __m512i from,
                                                      selection to) noexcept {
        constexpr std::size_t at = 16 * std::size_t{Quarter};
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to.bytes + at),
                         _mm512_maskz_extracti32x4_epi32(0xF, bytes, Quarter));
        const __m512i wide = _mm512_maskz_cvtepu8_epi32(0xFFFF, _mm512_maskz_extracti32x4_epi32(0xF, places, Quarter));
        _mm512_storeu_si512(to.positions + at, _mm512_add_epi32(wide, from));
    }
};

}  // namespace rowlens::json::detail

#endif
