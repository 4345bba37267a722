#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/detail/memory/word.hpp>
#include <rowlens/json/detail/binding/key_table.hpp>

namespace rowlens::json::detail {

/// A key as it looks at the end of four words of text, with its quotes. `bytes` has those words, and `matters` is the
/// mask of the bits to compare. It leaves out the bytes before the key, and the case bit of a letter that may have
/// either.
struct key_pattern {
    /// How many bytes before a key's end must be readable.
    static constexpr std::size_t reach = 32;

    /// As a `field`, this means that only the key's whole text can tell.
    static constexpr std::uint32_t unsure = key_table::none - 1;

    std::array<std::uint64_t, reach / 8> bytes{};
    std::array<std::uint64_t, reach / 8> matters{};
    const key_pattern* next = nullptr;  ///< It is tried if this one fails. The last of a chain matches anything.
    std::ptrdiff_t slot = -1;           ///< This is `field` if the last two words alone identify it, and else -1.
    std::uint32_t field = key_table::none;

    /// Returns the first pattern from this one on whose last two words fit the key that ends at `end`.
    [[nodiscard]] ROWLENS_INLINE const key_pattern* fit(const char* end) const noexcept {
        const key_pattern* tried = this;
        // Two tests, so that the compiler does not make them one of vectors, which is slower to branch on.
        while (tried->differs(end, 3) || tried->differs(end, 2)) [[unlikely]] {
            tried = tried->next;
        }
        return tried;
    }

    /// Returns the field that takes the key that ends at `end`, or `key_table::none`, or `unsure`.
    [[nodiscard]] ROWLENS_INLINE std::uint32_t field_for(const char* end) const noexcept {
        const key_pattern* tried = this;
        while (tried->differs(end, 3) || tried->differs(end, 2) || tried->differs(end, 1) || tried->differs(end, 0))
            tried = tried->next;
        return tried->field;
    }

    [[nodiscard]] ROWLENS_INLINE bool differs(const char* end, std::size_t word) const noexcept {
        return ((rowlens::detail::load_word(end - reach + 8 * word) ^ bytes[word]) & matters[word]) != 0;
    }
};

inline constexpr key_pattern untaken_key{};
inline constexpr key_pattern unsure_key{.field = key_pattern::unsure};

/// Matches a key of plain ASCII where it lies, by the bytes before its colon, so that its start need not be found.
/// A hash of the last few bytes rules most keys out, and leads the others to a short chain of patterns.
class key_matcher {
public:
    struct key {
        std::string_view text;  ///< The text is in lower case if `ignores_case` is set.
        std::uint32_t field;    ///< May be `key_pattern::unsure`.
        bool ignores_case;
    };

    key_matcher() = default;

    /// Where two of `keys` match the same text, the later one wins.
    ROWLENS_COLD explicit key_matcher(const rowlens::detail::buffer<key>& keys) : guesses_(places, &untaken_key) {
        std::size_t shortest = 6;
        for (const key& each : keys) {
            patterns_.push_back(pattern_of(each));
            shortest = std::min(shortest, each.text.size());
        }
        // The hash takes only as many last bytes as the shortest key has with its quotes, and ignores their case bits.
        hashed_ = ~rowlens::detail::in_every_byte(0x20) << (8 * (6 - shortest));
        std::array<std::uint8_t, places> lengths{};
        for (key_pattern& each : patterns_) {
            const std::size_t place = hash(each.bytes.back() & hashed_);
            each.next = std::exchange(guesses_[place], &each);
            if (lengths[place] < longest_chain) ++lengths[place];
            if (lengths[place] == longest_chain) guesses_[place] = &unsure_key;
        }
    }

    // Patterns point at each other, so a matcher can be moved but not copied.
    key_matcher(key_matcher&&) = default;
    key_matcher& operator=(key_matcher&&) = default;

    /// Hashes a key to the first pattern of its chain. It is small, so that a loop can keep it in registers.
    struct guesser {
        const key_pattern* const* guesses = nullptr;
        std::uint64_t hashed = 0;

        /// `last` is the eight bytes that end with the key's closing quote.
        ROWLENS_INLINE const key_pattern* operator()(std::uint64_t last) const noexcept {
            return guesses[hash(last & hashed)];
        }
    };

    [[nodiscard]] guesser guess() const noexcept { return {guesses_.data(), hashed_}; }

    [[nodiscard]] const rowlens::detail::buffer<key_pattern>& patterns() const noexcept { return patterns_; }

    static constexpr unsigned hash_bits = 10;
    static constexpr std::size_t places = std::size_t{1} << hash_bits;

    ROWLENS_INLINE static std::size_t hash(std::uint64_t bytes) noexcept {
        return (bytes * 0x9E3779B97F4A7C15U) >> (64 - hash_bits);
    }

private:
    static constexpr std::uint8_t longest_chain = 7;

    ROWLENS_COLD static key_pattern pattern_of(const key& from) {
        constexpr std::size_t reach = key_pattern::reach;
        const std::string quoted = std::string{"\""}.append(from.text).append("\"");
        // A quote inside the key would match the text around a shorter one.
        const bool is_sure = quoted.size() <= reach && from.text.find('"') == std::string::npos;
        key_pattern made{.field = is_sure ? from.field : key_pattern::unsure};
        for (std::size_t back = 1; back <= std::min(quoted.size(), reach); ++back) {
            const auto c = static_cast<unsigned char>(quoted[quoted.size() - back]);
            const std::size_t at = reach - back;
            made.bytes[at / 8] |= std::uint64_t{c} << (8 * (at % 8));
            made.matters[at / 8] |= std::uint64_t{from.ignores_case && c >= 'a' && c <= 'z' ? 0xDFU : 0xFFU}
                                    << (8 * (at % 8));
        }
        if (made.field != key_pattern::unsure && made.matters[1] == 0) made.slot = from.field;
        return made;
    }

    rowlens::detail::plain_vector<const key_pattern*> guesses_;
    std::uint64_t hashed_ = 0;
    rowlens::detail::plain_vector<key_pattern> patterns_;
};

}  // namespace rowlens::json::detail
