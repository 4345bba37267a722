#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/word.hpp>
#include <rowlens/json/detail/binding/key_table.hpp>
#include <rowlens/json/detail/columns/backoff.hpp>
#include <rowlens/json/detail/columns/condition.hpp>
#include <rowlens/json/detail/index/index.hpp>

namespace rowlens::json::detail {

/// The order in which the objects of one struct have listed their keys. With it, many objects are bound one key at a
/// time: each has a cursor, which passes a member if that has the expected key and otherwise stays where it is.
/// An object whose keys are some of the order's, in that order, ends with its cursor on its closing brace.
///
/// A cursor is the token before a member: the opening brace, or a comma.
class key_order {
public:
    /// The most bytes before a colon that are compared. An object must start at least so far into the text, and a
    /// token must follow it.
    static constexpr std::size_t reach = 64;

    /// In place of a field's position: no field takes the key.
    static constexpr std::uint32_t untaken = key_table::none;

    /// The colon after a key of ASCII with no escape. No other key can be in the order.
    static constexpr std::uint8_t plain_colon = token::colon | token::value;

    [[nodiscard]] std::size_t size() const noexcept { return steps_.size(); }
    void clear() noexcept { steps_.clear(); }

    /// Puts a key into the order at or after `from`, unless it is there, and moves `from` past it. Returns false if
    /// that cannot be done: the key has been seen earlier in the order, or its field has another spelling.
    bool merge(std::string_view spelling, std::uint32_t field, std::size_t& from) {
        auto found = std::ranges::find_if(steps_, [&](const step& each) {
            return each.spelling == spelling || (field != untaken && each.field == field);
        });
        const auto first = steps_.begin() + static_cast<std::ptrdiff_t>(from);
        if (found == steps_.end()) {
            if (spelling.size() > reach || steps_.size() == most_steps) return false;
            found = steps_.emplace(first, spelling, field);
        } else if (found < first || found->spelling != spelling) {
            return false;
        }
        from = static_cast<std::size_t>(found - steps_.begin()) + 1;
        return true;
    }

    /// Takes each step with every cursor. `values_for(field)` gives the place for a column of tokens, which gets the
    /// value of each member that is passed, and else 0. `spare` is working space of the same size as `cursors`.
    /// Returns whichever of the two holds the cursors at the end.
    template <class ValuesFor>
    std::span<const std::uint32_t> follow(const index::arrays& in, std::span<std::uint32_t> cursors,
                                          std::span<std::uint32_t> spare, ValuesFor values_for) noexcept {
        for (step& key : steps_) {
            key.take(in, key, cursors, spare.data(), values_for(key.field));
            std::swap(cursors, spare);
        }
        return cursors;
    }

private:
    static constexpr std::size_t most_steps = 256;

    struct step {
        using function = void (*)(index::arrays, step&, std::span<const std::uint32_t>, std::uint32_t*, std::uint32_t*);

        step(std::string_view text, std::uint32_t taker) : spelling{text}, field{taker} {
            const std::size_t start = reach - text.size();
            for (std::size_t at = start; at < reach; ++at) {
                bytes[at] = text[at - start];
                used[at] = '\xFF';
            }
            take = text.size() <= 8    ? advance<1>
                   : text.size() <= 16 ? advance<2>
                   : text.size() <= 32 ? advance<4>
                                       : advance<reach / 8>;
        }

        std::string spelling;  ///< This is the text from the key's opening quote up to its colon.
        std::uint32_t field;
        function take;
        std::array<char, reach> bytes{};  ///< The spelling stands at the end.
        std::array<char, reach> used{};   ///< A byte is all ones where `bytes` holds the spelling.
        backoff in_every_row{};
    };

    /// Compares the `Words` words before a colon with those of a step.
    template <std::size_t Words>
    class pattern {
    public:
        ROWLENS_INLINE explicit pattern(const step& key) noexcept {
            std::memcpy(wanted_.data(), key.bytes.data() + reach - size, size);
            std::memcpy(masks_.data(), key.used.data() + reach - size, size);
        }

        /// Returns 0 only if the member after the cursor `lead` has the key. No colon follows a closing brace, so a
        /// cursor that has reached one matches nothing.
        [[nodiscard]] ROWLENS_INLINE std::uint64_t differences(const index::arrays& in,
                                                               std::size_t lead) const noexcept {
            const char* const key = in.text + in.positions[lead + 1] - size;
            std::uint64_t found = std::uint64_t{in.tokens[lead + 1]} ^ plain_colon;
            for (std::size_t word = 0; word < Words; ++word) {
                found |= (rowlens::detail::load_word(key + 8 * word) ^ wanted_[word]) & masks_[word];
            }
            return found;
        }

    private:
        static constexpr std::size_t size = 8 * Words;

        std::array<std::uint64_t, Words> wanted_;
        std::array<std::uint64_t, Words> masks_;
    };

    /// Most keys are in every row, so it first moves all cursors and only then looks whether that was right.
    template <std::size_t Words>
    static void advance(const index::arrays in, step& key, std::span<const std::uint32_t> cursors, std::uint32_t* moved,
                        std::uint32_t* values) noexcept {
        const pattern<Words> wanted{key};
        if (key.in_every_row.is_due()) {
            std::uint64_t differences = 0;
            // With a call in the loop's condition, g++ 12 can drop the pragma and warn of that.
            const std::size_t rows = cursors.size();
#pragma GCC unroll 2
            for (std::size_t row = 0; row < rows; ++row) {
                const std::size_t lead = cursors[row];
                differences |= wanted.differences(in, lead);
                moved[row] = in.ends[lead + 2];
            }
            if (differences == 0) {
                std::ranges::transform(cursors, values, [](std::uint32_t lead) { return lead + 2; });
                return key.in_every_row.succeed();
            }
            key.in_every_row.fail();
        }
        for (std::size_t row = 0; row < cursors.size(); ++row) {
            const std::uint32_t lead = cursors[row];
            const condition found{wanted.differences(in, lead) == 0};
            values[row] = found.select(lead + 2, 0);
            moved[row] = found.select(in.ends[std::size_t{lead} + 2], lead);
        }
    }

    std::vector<step> steps_;
};

}  // namespace rowlens::json::detail
