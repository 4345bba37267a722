#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/json/detail/framing/bare_word.hpp>
#include <rowlens/json/detail/index/index.hpp>

// The index's second pass: the grammar, 64 tokens at a time, and then the brackets.
//
// A value is in an object if a colon leads it, and then `}` must end it, or a comma with a colon next. Otherwise `]`
// must end it, or a comma with no colon next. If that holds for every value, and `{` is followed by a colon or `}`,
// then by induction each container is of one kind from its opener to its closer. For a scalar the two ends are
// neighbours, so masks check it. For a container they are not: each bracket is tagged with what its outer neighbour
// says, and the tags are compared when a stack pairs the brackets.
namespace rowlens::json::detail {

/// A bracket's tags, in the two bits of a token that a bracket never has.
namespace tag {
inline constexpr std::uint8_t in_object = token::colon;
inline constexpr std::uint8_t touching = token::comma;  ///< `}{`, which only records may be.
inline constexpr std::uint8_t both = in_object | touching;
}  // namespace tag

/// The first of the `suspects` from token `first` on that follows a bare word where there may be none.
ROWLENS_OUTLINE inline std::uint64_t first_bad_word(const index& in, std::uint32_t first,
                                                    std::uint64_t suspects) noexcept {
    for (; suspects != 0; suspects &= suspects - 1) {
        const std::uint32_t at = first + static_cast<std::uint32_t>(std::countr_zero(suspects));
        const std::string_view word = in.gap(at);
        if (word.front() != '"' && ((in.tokens[at] & token::colon) != 0 || !is_strict_word(word)))
            return suspects & -suspects;
    }
    return 0;
}

/// Checks each token against its neighbours, and lists the brackets. Returns the first token that fails, or their
/// count.
template <class Kernel>
ROWLENS_INLINE std::uint32_t check_neighbours(index& in, bool strict_words) {
    const auto count = static_cast<std::uint32_t>(in.tokens.size());
    in.brackets.clear();
    in.bracket_tokens.clear();
    in.ends.clear();
    const std::size_t room = in.tokens.capacity();  // The shared size makes all the arrays grow at the same time.
    // The second half of `bracket_tokens` is working space for `pair_brackets`.
    selection out{in.brackets.room(room), in.bracket_tokens.room(2 * room)};
    std::uint32_t* const ends = in.ends.room(room);
    const std::uint8_t* const tokens = in.tokens.data();
    std::uint32_t sound = count;
    for (std::uint32_t first = 1; first < sound; first += block_size) {
        const std::uint8_t* here = tokens + first;
        const std::uint64_t open = Kernel::template having<token::open>(here);
        const std::uint64_t close = Kernel::template having<token::close>(here);
        const std::uint64_t colon = Kernel::template having<token::colon>(here);
        const std::uint64_t comma = Kernel::template having<token::comma>(here);
        const std::uint64_t brace = Kernel::template having<token::brace>(here);
        const std::uint64_t value = Kernel::template having<token::value>(here);
        const std::uint64_t odd = Kernel::template having<token::odd>(here);
        const std::uint64_t after_open = Kernel::template having<token::open>(here - 1);
        const std::uint64_t after_close = Kernel::template having<token::close>(here - 1);
        const std::uint64_t after_colon = Kernel::template having<token::colon>(here - 1);
        const std::uint64_t after_brace = Kernel::template having<token::brace>(here - 1) & after_open;
        const std::uint64_t before_open = Kernel::template having<token::open>(here + 1);
        const std::uint64_t before_colon = Kernel::template having<token::colon>(here + 1);
        const std::uint64_t before_member_end =
            Kernel::template having<token::brace>(here + 1) |
            (Kernel::template having<token::comma>(here + 1) & Kernel::template having<token::colon>(here + 2));

        const std::uint64_t ends_member = (close & brace) | (comma & before_colon);
        const std::uint64_t empty = close & after_open & ~value;
        const std::uint64_t ends_scalar = (close | comma) & ~after_close & ~empty;
        std::uint64_t faults = (open | after_close) & value;
        faults |= colon & (~value | after_close | after_colon | (after_open & ~after_brace));
        faults |= after_brace & ~(colon | empty) & (open | close | comma);
        faults |= empty & (brace ^ after_brace);
        faults |= ends_scalar & (~value | (ends_member ^ after_colon));
        if (const std::uint64_t suspects = odd & value & (strict_words ? ~std::uint64_t{0} : colon); suspects != 0) {
            faults |= first_bad_word(in, first, suspects);
        }

        std::uint64_t brackets = open | close;
        if (faults != 0) [[unlikely]] {
            brackets &= (faults & -faults) - 1;
            sound = first + static_cast<std::uint32_t>(std::countr_zero(faults));
        }
        Kernel::template select<tag::in_object, tag::touching>(
            here, brackets, (open & after_colon) | (close & before_member_end & ~before_open),
            (open & after_close) | (close & before_open), first, out);
        out.bytes += std::popcount(brackets);
        out.positions += std::popcount(brackets);
        for (std::uint32_t at = 0; at < block_size; ++at) ends[std::size_t{first} + at] = first + at;
    }
    in.brackets.commit(out.bytes);
    return sound;
}

/// What a tagged bracket does, by table: which way one faces is hard to predict, so pairing does not branch on it.
struct bracket_effects {
    std::array<std::int8_t, 128> depth_change{};
    std::array<std::uint8_t, 128> tags_to_match{};
};

inline constexpr bracket_effects effects = [] {
    bracket_effects made;
    for (std::size_t bracket = 0; bracket < made.depth_change.size(); ++bracket) {
        made.depth_change[bracket] = (bracket & token::open) != 0 ? 1 : -1;
        made.tags_to_match[bracket] = (bracket & token::open) != 0 ? 0 : tag::both;
    }
    return made;
}();

/// Pairs the listed brackets and fills `ends`. Lowers `sound` to the first that fails. Returns the index's limit.
ROWLENS_OUTLINE inline std::uint32_t pair_brackets(index& in, std::size_t max_depth, std::uint32_t& sound) {
    const std::size_t deepest = std::min(max_depth, std::max(in.tokens.capacity() / 2, in.brackets.size()));
    std::uint64_t* const bottom = in.stack.room(deepest + 2);
    std::uint32_t* const ends = in.ends.data();
    const std::uint8_t* const brackets = in.brackets.data();
    const std::uint32_t* const places = in.bracket_tokens.data();
    // For each bracket, this gets the innermost opener before it. `ends` is filled from it in a loop of its own, since
    // a store whose address has just been loaded from the stack would hold up the next loads.
    std::uint32_t* const openers = in.bracket_tokens.data() + in.brackets.size();
    // An entry of the stack has an opener's place in its low half, and its tags in the high one.
    std::uint64_t* top = bottom;
    *bottom = std::uint64_t{tag::both} << 32U;  // No closer has both tags, so one too many fails the comparison.
    // Every bracket sets the end of the innermost open container. An opener sets a wrong end, but the container's own
    // closer comes last.
    const auto stop = [&](std::size_t at) {
#pragma GCC unroll 4
        for (std::size_t each = 0; each < at; ++each) ends[openers[each]] = places[each] + 1;
        if (at < in.brackets.size()) sound = places[at];
        return top == bottom ? sound : static_cast<std::uint32_t>(bottom[1]);
    };
    for (std::size_t at = 0; at < in.brackets.size();) {
        // So many brackets cannot go too deep, and need no test for it.
        const std::size_t headroom = max_depth - static_cast<std::size_t>(top - bottom);
        if (headroom == 0 && (brackets[at] & token::open) != 0) return stop(at);
        const std::size_t end = std::min(in.brackets.size(), at + std::max<std::size_t>(headroom, 1));
#pragma GCC unroll 2
        for (; at < end; ++at) {
            const std::uint8_t bracket = brackets[at];
            const std::uint64_t innermost = *top;
            // What stands around a record is for the scanner to judge.
            if (((innermost >> 32U ^ bracket) & effects.tags_to_match[bracket]) != 0) [[unlikely]] {
                if (top != bottom + 1) return stop(at);
            }
            openers[at] = static_cast<std::uint32_t>(innermost);
            top[1] = places[at] | std::uint64_t{bracket} << 32U;
            top += effects.depth_change[bracket];
        }
    }
    return stop(in.brackets.size());
}

template <class Kernel>
ROWLENS_INLINE void check_grammar(index& in, const index_rules& rules) {
    std::uint32_t sound = check_neighbours<Kernel>(in, rules.strict_words);
    in.limit = pair_brackets(in, rules.max_depth, sound);
    // The last two tokens are judged without their successors, which more text may bring.
    in.faulted = in.faulted || sound + 2 < in.tokens.size();
    const bool ends_in_comma = (in.tokens.back() & token::comma) != 0;
    in.is_sound_so_far = in.is_sound_so_far && !in.faulted && (sound == in.tokens.size() || ends_in_comma);
}

}  // namespace rowlens::json::detail
