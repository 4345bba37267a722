#pragma once

#if defined(__x86_64__)

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <rowlens/core/detail/kernels/x86.hpp>
#include <rowlens/core/detail/memory/word.hpp>
#include <rowlens/json/detail/index/key_filter.hpp>
#include <rowlens/json/detail/index/long_mask.hpp>
#include <rowlens/json/detail/index/token.hpp>
#include <rowlens/json/detail/kernels/class_hash.hpp>
#include <rowlens/json/detail/kernels/utf8_tables.hpp>

#define ROWLENS_JSON_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")

namespace rowlens::json::detail {

/// This kernel does the work of `portable_kernel` with a block in two registers.
class avx2_kernel {
public:
    using lanes = std::uint64_t __attribute__((vector_size(32)));

    [[ROWLENS_JSON_AVX2]] static void classify(const char* text, slice& into, std::size_t block) noexcept {
        for (std::size_t half = 0; half < 2; ++half) {
            const __m256i bytes = load(text + 32 * half);
            const __m256i row = rows(bytes);
            const __m256i step = look_up(class_hash::mask_by_row, row) & look_up(class_hash::step_by_column, bytes);
            const __m256i hash = _mm256_subs_epu8(look_up(class_hash::start_by_row, row), step);
            const __m256i classes = look_up(class_hash::class_by_hash, hash) ^ all(class_hash::class_of_zero);
            // Each doubling moves the next bit of a byte to its top.
            const __m256i doubled = _mm256_add_epi8(classes, classes);
            store(&into.classes[block * block_size + 32 * half], classes);
            store_tops(into.structural[block], half, _mm256_cmpgt_epi8(classes & all(token::structural), all(0)));
            store_tops(into.bit5[block], half, _mm256_add_epi8(doubled, doubled));
            store_tops(into.bit6[block], half, doubled);
            store_tops(into.bit7[block], half, classes);
        }
    }

    [[ROWLENS_JSON_AVX2]] static void classify_sparsely(const char* text, const key_filter& filter, sparse_slice& into,
                                                        std::size_t block) noexcept {
#pragma GCC unroll 2
        for (std::size_t half = 0; half < 2; ++half, text += 32) {
            const __m256i bytes = load(text);
            const __m256i colons = _mm256_cmpeq_epi8(look_up(colon_set, bytes), bytes);
            const __m256i groups = look_up(filter.groups(0), load(text - 2)) &
                                   look_up(filter.groups(1), load(text - 3)) &
                                   look_up(filter.groups(2), load(text - 4));
            store_tops(into.quotes[block], half, _mm256_cmpeq_epi8(bytes, all('"')));
            store_tops(into.backslashes[block], half, _mm256_cmpeq_epi8(bytes, all('\\')));
            store_tops(into.unprintable[block], half, _mm256_cmpgt_epi8(all(' '), bytes));
            store_tops(into.colons[block], half, colons);
            store_tops(into.wanted[block], half,
                       _mm256_andnot_si256(_mm256_cmpeq_epi8(groups, all(0)), colons) |
                           _mm256_cmpeq_epi8(look_up(brace_set, bytes), bytes));
        }
    }

    [[ROWLENS_JSON_AVX2]] static unsigned top_bits(const lanes& masks) noexcept {
        return static_cast<unsigned>(_mm256_movemask_pd(reinterpret_cast<__m256d>(masks)));
    }

    [[ROWLENS_JSON_AVX2]] static unsigned nonzero_lanes(const lanes& masks) noexcept {
        return top_bits(reinterpret_cast<lanes>(masks == 0)) ^ 0xFU;
    }

    [[ROWLENS_JSON_AVX2]] static void fill_lanes(lanes& masks, unsigned bits) noexcept {
        const __m256i bit = _mm256_setr_epi64x(1, 2, 4, 8);
        masks = reinterpret_cast<lanes>(_mm256_cmpeq_epi64(_mm256_set1_epi64x(bits) & bit, bit));
    }

    [[ROWLENS_JSON_AVX2]] static void shift(lanes& masks, lanes& before) noexcept {
        const __m256i last_first =
            _mm256_blend_epi32(reinterpret_cast<__m256i>(masks), reinterpret_cast<__m256i>(before), 0xC0);
        before = masks;
        masks = masks << 1U | reinterpret_cast<lanes>(_mm256_permute4x64_epi64(last_first, 0b10'01'00'11)) >> 63U;
    }

    [[ROWLENS_JSON_AVX2]] static void prefix_xor(lanes& masks) noexcept { xor_by_doubling(masks); }

    template <std::uint8_t Bit>
    [[ROWLENS_JSON_AVX2]] static std::uint64_t having(const std::uint8_t* bytes) noexcept {
        static_assert(std::has_single_bit(Bit));
        constexpr int to_top = std::countl_zero(Bit);
        return tops(_mm256_slli_epi16(load(bytes), to_top), _mm256_slli_epi16(load(bytes + 32), to_top));
    }

    template <std::uint8_t FlagA, std::uint8_t FlagB>
    [[ROWLENS_JSON_AVX2]] static void select(const std::uint8_t* bytes, std::uint64_t chosen, std::uint64_t a,
                                             std::uint64_t b, std::uint32_t base, selection to) noexcept {
        // One byte more, for the place 64 that an empty mask gives.
        alignas(32) std::array<std::uint8_t, block_size + 1> flagged;
        store(&flagged[0], load(bytes) | spread<FlagA, 0>(a) | spread<FlagB, 0>(b));
        store(&flagged[32], load(bytes + 32) | spread<FlagA, 4>(a) | spread<FlagB, 4>(b));
        flagged[block_size] = 0;
        // Taking a fixed number, wanted or not, is cheaper than a branch that is hard to predict.
        take<12>(flagged.data(), chosen, base, to);
        while (chosen != 0) take<4>(flagged.data(), chosen, base, to);
    }

    /// Does what `select` does on each block in turn, and returns how many bytes were chosen. AVX2 cannot compress
    /// bytes. So this finds the places of the first eight chosen bytes in each half of a block, for four blocks at
    /// once, and looks the bytes up by those places.
    template <std::uint8_t FlagA, std::uint8_t FlagB>
    [[ROWLENS_JSON_AVX2]] static std::size_t select_all(const marked_blocks from, selection to) noexcept {
        alignas(32) std::array<table, slice::blocks> places;
        std::uint64_t crowded = 0;
        for (std::size_t block = 0; block < from.count; block += 4)
            crowded |= std::uint64_t{find_places(from.chosen + block, &places[block])} << block;
        std::size_t count = 0;
        __m256i base = _mm256_set1_epi32(static_cast<int>(from.base));
        for (std::size_t block = 0; block < from.count; ++block, crowded >>= 1U) {
            prefetch_next_slice<1>(from.text, block);
            const std::uint8_t* const bytes = from.bytes + block * block_size;
            const std::uint64_t chosen = from.chosen[block];
            const selection out{to.bytes + count, to.positions + count};
            if ((crowded & 1U) != 0) [[unlikely]] {
                select<FlagA, FlagB>(bytes, chosen, from.a[block], from.b[block],
                                     from.base + static_cast<std::uint32_t>(block * block_size), out);
            } else {
                const auto in_first_half = static_cast<std::size_t>(_mm_popcnt_u32(static_cast<unsigned>(chosen)));
                const __m256i joined = look_up(places[block], twice(joining[in_first_half]));
                store_positions(joined, base, out.positions);
                store_bytes<FlagA, FlagB>(joined, bytes, from.a[block], from.b[block], out.bytes);
            }
            count += static_cast<std::size_t>(std::popcount(chosen));
            base = _mm256_add_epi32(base, _mm256_set1_epi32(block_size));
        }
        return count;
    }

    /// It may read the byte after the block.
    [[ROWLENS_JSON_AVX2]] static void list(const char* text, std::uint64_t chosen, std::uint32_t base,
                                           selection to) noexcept {
        do {
            take<5>(reinterpret_cast<const std::uint8_t*>(text), chosen, base, to);
        } while (chosen != 0);
    }

    [[ROWLENS_JSON_AVX2]] static bool surely_utf8(const char* text) noexcept {
        const __m256i faults = utf8_faults(text) | utf8_faults(text + 32);
        return _mm256_testz_si256(faults, faults) != 0;
    }

private:
    using table = std::array<std::uint8_t, 16>;

    // By how many of the first eight bytes count: the shuffle that moves the second eight up to them.
    static constexpr std::array<table, 9> joining = [] {
        std::array<table, 9> shuffles{};
        for (std::size_t first = 0; first < shuffles.size(); ++first) {
            for (std::size_t at = 0; at < first + 8; ++at)
                shuffles[first][at] = static_cast<std::uint8_t>(at < first ? at : at - first + 8);
        }
        return shuffles;
    }();

    [[ROWLENS_JSON_AVX2]] static __m256i all(int byte) noexcept { return _mm256_set1_epi8(static_cast<char>(byte)); }

    [[ROWLENS_JSON_AVX2]] static __m256i load(const void* at) noexcept {
        return _mm256_loadu_si256(static_cast<const __m256i*>(at));
    }

    [[ROWLENS_JSON_AVX2]] static __m256i twice(const table& bytes) noexcept {
        return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes.data())));
    }

    [[ROWLENS_JSON_AVX2]] static __m256i by_lane(std::uint8_t low, std::uint8_t high) noexcept {
        const auto first = static_cast<long long>(rowlens::detail::in_every_byte(low));
        const auto second = static_cast<long long>(rowlens::detail::in_every_byte(high));
        return _mm256_setr_epi64x(first, first, second, second);
    }

    /// Looks up each byte's low nibble in `in`. A byte from 0x80 up gives zero.
    [[ROWLENS_JSON_AVX2]] static __m256i look_up(const table& in, __m256i bytes) noexcept {
        return _mm256_shuffle_epi8(twice(in), bytes);
    }

    [[ROWLENS_JSON_AVX2]] static __m256i rows(__m256i bytes) noexcept {
        return _mm256_srli_epi16(bytes, 4) & all(0x0F);
    }

    [[ROWLENS_JSON_AVX2]] static void store(void* at, __m256i bytes) noexcept {
        _mm256_store_si256(static_cast<__m256i*>(at), bytes);
    }

    [[ROWLENS_JSON_AVX2]] static void store_tops(std::uint64_t& mask, std::size_t half, __m256i bytes) noexcept {
        const int bits = _mm256_movemask_epi8(bytes);
        std::memcpy(reinterpret_cast<char*>(&mask) + sizeof bits * half, &bits, sizeof bits);
    }

    [[ROWLENS_JSON_AVX2]] static std::uint64_t tops(__m256i low, __m256i high) noexcept {
        return static_cast<std::uint32_t>(_mm256_movemask_epi8(low)) |
               std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(high))} << 32U;
    }

    /// Byte n has bit n % 8.
    [[ROWLENS_JSON_AVX2]] static __m256i bit_of_byte() noexcept {
        return _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201U));
    }

    /// `Flag` in each of 32 bytes whose bit is set, from byte `First` of `mask` on. Each byte takes a copy of the
    /// mask's byte that holds its bit, and tests that bit alone.
    template <std::uint8_t Flag, int First>
    [[ROWLENS_JSON_AVX2]] static __m256i spread(std::uint64_t mask) noexcept {
        constexpr long long ones = 0x0101010101010101;
        const __m256i which =
            _mm256_setr_epi64x(ones * First, ones * (First + 1), ones * (First + 2), ones * (First + 3));
        const __m256i bit = bit_of_byte();
        const __m256i copies = _mm256_shuffle_epi8(_mm256_set1_epi64x(static_cast<long long>(mask)), which);
        return _mm256_cmpeq_epi8(copies & bit, bit) & all(Flag);
    }

    template <std::size_t Count>
    [[ROWLENS_JSON_AVX2]] static void take(const std::uint8_t* bytes, std::uint64_t& chosen, std::uint32_t base,
                                           selection& to) noexcept {
#pragma GCC unroll 16
        for (std::size_t taken = 0; taken < Count; ++taken) {
            const std::uint64_t at = _tzcnt_u64(chosen);
            chosen = _blsr_u64(chosen);
            *to.bytes++ = bytes[at];
            *to.positions++ = base + static_cast<std::uint32_t>(at);
        }
    }

    /// Takes the four lowest bits out of each 32, and gives a byte for each: 127 plus its place. That is the exponent
    /// of the bit as a float, which a shift by one brings to the top byte, dropping the sign; no other bit is set.
    [[ROWLENS_JSON_AVX2]] static __m256i take_exponents(__m256i& halves) noexcept {
        __m256i found = all(0);
#pragma GCC unroll 4
        for (int taken = 0; taken < 4; ++taken) {
            const __m256i less_one = _mm256_add_epi32(halves, all(-1));
            const __m256 lowest = _mm256_cvtepi32_ps(_mm256_andnot_si256(less_one, halves));
            found = _mm256_srli_epi32(found, 8) | _mm256_slli_epi32(_mm256_castps_si256(lowest), 1);
            halves &= less_one;
        }
        return found;
    }

    /// For four blocks, the places of the first eight bits in each half. Returns those that have more in a half.
    [[ROWLENS_JSON_AVX2]] static unsigned find_places(const std::uint64_t* masks, table* places) noexcept {
        __m256i halves = load(masks);
        // A float's exponent is biased by 127 (0x7F). The places in a block's second half start at 32, so only 127 - 32
        // = 95 (0x5F) is subtracted there.
        const __m256i bias = _mm256_set1_epi64x(0x5F5F5F5F'7F7F7F7F);
        const __m256i first = _mm256_sub_epi8(take_exponents(halves), bias);
        const __m256i second = _mm256_sub_epi8(take_exponents(halves), bias);
        const __m256i even = _mm256_unpacklo_epi32(first, second);
        const __m256i odd = _mm256_unpackhi_epi32(first, second);
        store(places, _mm256_permute2x128_si256(even, odd, 0x20));
        store(places + 2, _mm256_permute2x128_si256(even, odd, 0x31));
        return nonzero_lanes(reinterpret_cast<lanes>(halves));
    }

    [[ROWLENS_JSON_AVX2]] static void store_positions(__m256i places, __m256i base, std::uint32_t* to) noexcept {
        const __m128i first = _mm256_castsi256_si128(places);
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm256_add_epi32(base, _mm256_cvtepu8_epi32(first)));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + 8),
                            _mm256_add_epi32(base, _mm256_cvtepu8_epi32(_mm_unpackhi_epi64(first, first))));
    }

    /// Both lanes have the same sixteen `places`. Each looks up two quarters of the block and one flag.
    template <std::uint8_t FlagA, std::uint8_t FlagB>
    [[ROWLENS_JSON_AVX2]] static void store_bytes(__m256i places, const std::uint8_t* bytes, const std::uint64_t& a,
                                                  const std::uint64_t& b, std::uint8_t* to) noexcept {
        // XOR with a quarter's start leaves under 16 only the places in it. Adding 0x70 gives the others the top bit,
        // for which a shuffle gives zero.
        const __m256i in_first = _mm256_add_epi8(places ^ by_lane(0, 16), all(0x70));
        const __m256i in_second = _mm256_add_epi8(places ^ by_lane(32, 48), all(0x70));
        const __m256i masks = _mm256_blend_epi32(_mm256_set1_epi64x(static_cast<long long>(a)),
                                                 _mm256_set1_epi64x(static_cast<long long>(b)), 0xF0);
        const __m256i bit = _mm256_shuffle_epi8(bit_of_byte(), places);
        const __m256i set = _mm256_shuffle_epi8(masks, _mm256_srli_epi16(places, 3) & all(7)) & bit;
        const __m256i found = _mm256_shuffle_epi8(load(bytes), in_first) |
                              _mm256_shuffle_epi8(load(bytes + 32), in_second) |
                              (_mm256_cmpeq_epi8(set, bit) & by_lane(FlagA, FlagB));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm256_castsi256_si128(found) | _mm256_extracti128_si256(found, 1));
    }

    [[ROWLENS_JSON_AVX2]] static __m256i utf8_faults(const char* text) noexcept {
        const __m256i first = load(text - 1);
        const __m256i pairs = look_up(utf8_tables::first_high, rows(first)) &
                              look_up(utf8_tables::first_low, first & all(0x0F)) &
                              look_up(utf8_tables::second_high, rows(load(text)));
        const __m256i owed = _mm256_subs_epu8(load(text - 2), all(utf8_tables::below_three_byte_lead)) |
                             _mm256_subs_epu8(load(text - 3), all(utf8_tables::below_four_byte_lead));
        return pairs ^ (owed & all(0x80));
    }
};

}  // namespace rowlens::json::detail

#endif
