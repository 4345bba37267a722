#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <rowlens/flat/detail/batch/text_values.hpp>
#include <rowlens/json/detail/kernels/plain_text.hpp>

namespace rowlens::detail {

/// Shows a bit for each byte of some `text_values`, which is set where the byte needs care.
struct marked_bytes {
    /// A load of a word starts at a whole byte of the bitmap, and so gives at least this many bits.
    static constexpr std::size_t most_bits = 56;

    const char* bitmap;
    bool has_any;

    /// Returns the bits of `size` bytes, the first lowest. `size` is at most `most_bits`.
    [[nodiscard]] ROWLENS_INLINE std::uint64_t bits(std::size_t offset, std::size_t size) const noexcept {
        return load_word(bitmap + offset / 8) >> (offset % 8) & ((std::uint64_t{1} << size) - 1);
    }

    [[nodiscard]] ROWLENS_INLINE bool any_of(const text_values& values, std::size_t position) const noexcept {
        std::size_t at = values.offset(position);
        const std::size_t end = values.offset(position + 1);
        std::uint64_t found = 0;
        for (; end - at > most_bits; at += most_bits) found |= bits(at, most_bits);
        return (found | bits(at, end - at)) != 0;
    }
};

/// Holds `marked_bytes`. They last until the next `mark`.
class byte_marker {
public:
    /// `test` takes 16 bytes as a `signed_byte_vector`, and returns a comparison of them.
    template <class Test>
    ROWLENS_INLINE marked_bytes mark(const text_values& values, Test test) {
        using namespace json::detail;
        const std::size_t size = values.bytes();
        const char* const text = values.text;
        const auto bits_at = [&](std::size_t at) {
            return std::uint64_t{marked_bits(test(as_signed(load_bytes(text + at))))};
        };
        char* const bitmap = bitmap_.room(size / 8 + 3 * sizeof(std::uint64_t));
        std::uint64_t found = 0;
        std::uint64_t word = 0;
        std::size_t at = 0;
        for (; at <= size; at += 64) {
            found |= word;
            word = bits_at(at) | bits_at(at + 16) << 16U | bits_at(at + 32) << 32U | bits_at(at + 48) << 48U;
            store_word(bitmap + at / 8, word);
        }
        store_word(bitmap + at / 8, 0);
        return {bitmap, (found | (word & ((std::uint64_t{1} << size % 64) - 1))) != 0};
    }

private:
    buffer<char> bitmap_;
};

}  // namespace rowlens::detail
