#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/json/detail/index/token.hpp>

namespace rowlens::json::detail {

using rowlens::detail::buffer;

/// Where a token of rewritten text, and the scalar or key before it, stand in the original.
struct origin {
    std::uint32_t token;
    std::uint32_t gap_begin;
    std::uint32_t gap_end;
};

/// The tokens of a batch of records, in flat arrays that are used again for each batch.
///
/// Token 0 stands before the text, so a value can be known by the token that follows its start: a container by its
/// opener, and a scalar or key by the token after it. 0 is left for NULL.
struct index {
    /// No batch of small records is larger.
    static constexpr std::size_t usual_size = std::size_t{128} << 10U;

    /// How many tokens past the last may be read or written.
    static constexpr std::size_t padding = 2 * block_size + 2;

    /// How many blanks a padded copy of the text has before it, and after it.
    static constexpr std::size_t margin = block_size;

    std::string_view text;            ///< Starts with a record's opener.
    buffer<std::uint8_t> tokens;      ///< See token.hpp.
    buffer<std::uint32_t> positions;  ///< This has the position of each token in `text`.
    buffer<std::uint32_t>
        ends;  ///< The token after a value: for a scalar its own, and for an opener the one after its closer.

    /// Every container that opens before this token is whole and sound: strict JSON in valid UTF-8, but that the
    /// spelling of bare words is checked only on request.
    std::uint32_t limit = 0;

    /// Whether a fault set the limit, so that more text would not move it.
    bool faulted = false;

    /// Whether the text has no fault, except that it may end too soon.
    bool is_sound_so_far = false;

    /// The bytes of `text`, or a padded copy of them. Code that loads whole words around a key or a number reads these.
    const char* readable = nullptr;
    std::uint32_t readable_before = 0;  ///< How many bytes before `readable` may be read.
    std::size_t readable_size = 0;

    // Working space.
    buffer<std::uint8_t> brackets;
    buffer<std::uint32_t> bracket_tokens;
    buffer<std::uint64_t> stack;

    /// The arrays as plain pointers, which a loop can keep in registers whatever it stores.
    struct arrays {
        explicit arrays(const index& of) noexcept
            : text{of.readable}, tokens{of.tokens.data()}, positions{of.positions.data()}, ends{of.ends.data()} {}

        const char* text;
        const std::uint8_t* tokens;
        const std::uint32_t* positions;
        const std::uint32_t* ends;
    };

    /// The string or bare word before a token that has one, as written.
    [[nodiscard]] ROWLENS_INLINE std::string_view gap(std::uint32_t token) const noexcept {
        return gap_in(text.data(), token);
    }

    /// Returns what `gap` does, but takes it from `bytes`, which is `text` or `readable`.
    [[nodiscard]] ROWLENS_INLINE std::string_view gap_in(const char* bytes, std::uint32_t token) const noexcept {
        const char* first = bytes + positions[token - 1] + 1;
        const char* last = bytes + positions[token];
        // A gap starts and ends in ASCII, so the sign of char does not matter.
        if (*first <= ' ' || last[-1] <= ' ') [[unlikely]] {
            while (*first <= ' ') ++first;
            while (last[-1] <= ' ') --last;
        }
        return {first, static_cast<std::size_t>(last - first)};
    }
};

struct index_rules {
    std::size_t max_depth;
    bool strict_words;
    /// A longer text is cut at its next line feed from here, or else here. Most records end with their line, so the
    /// batch then has no part to index again.
    std::size_t wanted_size = std::string_view::npos;
    /// The arrays get room for so many tokens at once. The default holds the densest batch of the usual size, so that
    /// only a larger record ever makes them grow.
    std::size_t reserved_tokens = index::usual_size + slice::blocks * block_size;
    /// If not null, a copy of the whole text with `index::margin` blanks on each side.
    const char* padded_copy = nullptr;
};

}  // namespace rowlens::json::detail
