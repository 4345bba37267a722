#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/text/utf8.hpp>
#include <rowlens/json/detail/index/escape_finder.hpp>
#include <rowlens/json/detail/index/index.hpp>
#include <rowlens/json/detail/index/long_mask.hpp>
#include <rowlens/json/detail/text/unescape.hpp>

// The index's first pass: from bytes to tokens, stopping at the first byte that is out of place. It takes a slice of
// 64 blocks through three short loops: classify the bytes, work out strings and gaps from the masks, select the tokens.
namespace rowlens::json::detail {

/// The first of the `escaped` bytes of the block at `block` that starts no escape of RFC 8259. One that the end of
/// the text cuts off passes: its string never closes.
ROWLENS_INLINE std::uint64_t first_bad_escape(std::string_view text, std::size_t block,
                                              std::uint64_t escaped) noexcept {
    for (; escaped != 0; escaped &= escaped - 1) {
        const std::size_t at = block + static_cast<std::size_t>(std::countr_zero(escaped));
        if (at >= text.size()) break;
        const bool sound = text[at] == 'u'
                               ? (at + 4 < text.size() ? hex_quad(&text[at + 1]) >= 0 : text.find('"', at) == text.npos)
                               : escaped_character(text[at]) != 0;
        if (!sound) return escaped & -escaped;
    }
    return 0;
}

/// The byte of the block at `block` where its first character that is not UTF-8 starts, or its first byte if that
/// character starts before it.
ROWLENS_OUTLINE inline std::uint64_t first_bad_utf8(std::string_view text, std::size_t block) noexcept {
    std::size_t at = block;
    for (std::size_t back = 1; back <= 3 && back <= block; ++back) {
        if (static_cast<unsigned char>(text[block - back]) >= 0xC0) {
            at = block - back;
            break;
        }
    }
    const std::size_t end = std::min(block + block_size, text.size());
    while (at < end) {
        at += rowlens::detail::valid_utf8_prefix(text.substr(at, end - at));
        if (at == end) break;
        const auto unit = rowlens::detail::decode_utf8(&text[at], text.data() + text.size());
        if (!unit.valid) return std::uint64_t{1} << (std::max(at, block) - block);
        at += unit.size;
    }
    return 0;
}

/// The kernel's `select` on each block, unless it has a faster way for many. Returns how many were chosen.
template <class Kernel, std::uint8_t FlagA, std::uint8_t FlagB>
ROWLENS_INLINE std::size_t select_all(const marked_blocks from, selection to) noexcept {
    if constexpr (requires { Kernel::template select_all<FlagA, FlagB>(from, to); }) {
        return Kernel::template select_all<FlagA, FlagB>(from, to);
    } else {
        std::size_t count = 0;
        for (std::size_t block = 0; block < from.count; ++block) {
            prefetch_next_slice<1>(from.text, block);
            const std::uint64_t chosen = from.chosen[block];
            Kernel::template select<FlagA, FlagB>(from.bytes + block * block_size, chosen, from.a[block], from.b[block],
                                                  from.base + static_cast<std::uint32_t>(block * block_size),
                                                  {to.bytes + count, to.positions + count});
            count += static_cast<std::size_t>(std::popcount(chosen));
        }
        return count;
    }
}

template <class Kernel>
class tokenizer {
public:
    ROWLENS_INLINE tokenizer(index& into, slice& found) noexcept : into_{into}, text_{into.text}, found_{found} {}

    /// Fills `tokens` and `positions`, and sets `faulted`.
    ROWLENS_INLINE void run(const index_rules& rules) {
        std::size_t wanted_size = rules.wanted_size;
        is_padded_ = rules.padded_copy != nullptr;
        into_.readable = is_padded_ ? rules.padded_copy : text_.data();
        into_.readable_before = is_padded_ ? index::margin : 0;
        into_.tokens.clear();
        into_.positions.clear();
        into_.tokens.room(1 + rules.reserved_tokens + index::padding);
        into_.positions.room(into_.tokens.capacity());
        into_.tokens.push_back(token::close);
        into_.positions.push_back(0);
        into_.faulted = false;
        into_.is_sound_so_far = true;
        for (std::size_t at = 0; at < text_.size(); at += slice_size) {
            // Not before, since looking far ahead would wait for memory.
            if (wanted_size < text_.size() && wanted_size < at + slice_size) {
                const std::size_t line_end = text_.find('\n', wanted_size);
                wanted_size = line_end != std::string_view::npos ? line_end : wanted_size;
                into_.text = text_ = text_.substr(0, wanted_size);
            }
            std::size_t blocks = classify(at);
            const std::uint64_t faulty = find_faults(at, blocks);
            if (faulty != 0) [[unlikely]] {
                blocks = stop_at_fault(at, static_cast<std::size_t>(std::countr_zero(faulty)));
            }
            select(at, blocks);
            if (faulty != 0) break;
        }
        into_.readable_size = text_.size() + into_.readable_before;
        std::memset(into_.tokens.data() + into_.tokens.size(), 0, index::padding);
    }

private:
    using lanes = typename Kernel::lanes;
    using chain = long_mask<Kernel>;
    static constexpr std::size_t slice_size = slice::blocks * block_size;

    // The masks that are worked out take the place of those that they come from.
    static constexpr auto token_masks = &slice::structural;
    static constexpr auto value_masks = &slice::bit5;
    static constexpr auto odd_masks = &slice::bit6;
    static constexpr auto fault_masks = &slice::bit7;

    /// The bytes of some blocks, by what they are.
    struct kinds {
        lanes structural;
        lanes bare;
        lanes quote;
        lanes backslash;
        lanes high;
        lanes control;
        lanes stray;  ///< These bytes are not allowed outside a string.
    };

    /// Returns the number of blocks. Past the text's end, blanks fill up the last lanes.
    ROWLENS_INLINE std::size_t classify(std::size_t at) noexcept {
        const char* const text = into_.readable + at;
        const std::size_t size = std::min(text_.size() - at, slice_size);
        std::size_t block = 0;
        for (; block < size / block_size; ++block) {
            prefetch_next_slice<0>(text, block);
            Kernel::classify(text + block * block_size, found_, block);
        }
        if (size == slice_size) return block;
        std::array<char, block_size> copy;
        const char* last = text + block * block_size;
        if (!is_padded_) {
            copy.fill(' ');
            std::memcpy(copy.data(), last, size % block_size);
            last = copy.data();
        }
        Kernel::classify(last, found_, block);
        const std::size_t blocks = block + 1;
        for (block = blocks; block % chain::width != 0; ++block) {
            found_.structural[block] = found_.bit5[block] = found_.bit7[block] = 0;
            found_.bit6[block] = ~std::uint64_t{0};  // This alone spells `byte_class::space`.
        }
        return blocks;
    }

    ROWLENS_INLINE void load(lanes& masks, slice::masks slice::* which, std::size_t block) const noexcept {
        std::memcpy(&masks, &(found_.*which)[block], sizeof masks);
    }

    ROWLENS_INLINE void store(slice::masks slice::* which, std::size_t block, const lanes& masks) noexcept {
        std::memcpy(&(found_.*which)[block], &masks, sizeof masks);
    }

    ROWLENS_INLINE void decode(kinds& is, std::size_t block) const noexcept {
        lanes bit5, bit6, bit7;  // NOLINT(readability-isolate-declaration)
        load(is.structural, &slice::structural, block);
        load(bit5, &slice::bit5, block);
        load(bit6, &slice::bit6, block);
        load(bit7, &slice::bit7, block);
        is.bare = ~bit7 & ~bit6 & bit5;
        is.quote = ~bit7 & bit6 & bit5;
        is.backslash = bit7 & ~bit6 & ~bit5;
        is.high = bit7 & ~bit6 & bit5;
        is.control = bit7 & bit6;
        is.stray = (bit7 & bit5) | ~(bit6 | bit5 | is.structural);
    }

    /// Works out the slice's tokens and gaps. Returns a bit for each block that has a fault.
    ROWLENS_INLINE std::uint64_t find_faults(std::size_t at, std::size_t blocks) noexcept {
        std::uint64_t faulty = 0;
        std::uint64_t with_escapes = 0;
        std::uint64_t with_high = 0;
        for (std::size_t block = 0; block < blocks; block += chain::width) {
            kinds is;
            decode(is, block);
            if (lanes escaped{}; escapes_.find(is.backslash, escaped)) {
                const lanes to_check = escaped & ~is.quote;
                is.quote &= ~escaped;
                store(&slice::escaped, block, to_check);
                with_escapes |= std::uint64_t{Kernel::nonzero_lanes(to_check)} << block;
            }
            lanes after_high = is.high;  // A character may run on into the next block.
            Kernel::shift(after_high, last_high_);
            with_high |= std::uint64_t{Kernel::nonzero_lanes(is.high | after_high)} << block;
            mark_strings(is, block);
        }
        // Each of these steps is a long chain of dependent operations. In a loop of its own, more rounds overlap.
        for (std::size_t block = 0; block < blocks; block += chain::width) {
            faulty |= std::uint64_t{mark_gaps(block)} << block;
        }
        for (; with_escapes != 0; with_escapes &= with_escapes - 1) {
            const auto block = static_cast<std::size_t>(std::countr_zero(with_escapes));
            add_fault(faulty, block, first_bad_escape(text_, at + block * block_size, found_.escaped[block]));
        }
        for (; with_high != 0; with_high &= with_high - 1) {
            const auto block = static_cast<std::size_t>(std::countr_zero(with_high));
            const std::size_t from = at + block * block_size;
            const bool inner = from != 0 && from + block_size <= text_.size();
            if (!inner || !Kernel::surely_utf8(text_.data() + from))
                add_fault(faulty, block, first_bad_utf8(text_, from));
        }
        return faulty;
    }

    ROWLENS_INLINE void add_fault(std::uint64_t& faulty, std::size_t block, std::uint64_t fault) noexcept {
        if (fault == 0) [[likely]] {
            return;
        }
        (found_.*fault_masks)[block] |= fault;
        faulty |= std::uint64_t{1} << block;
    }

    /// Finds the tokens, and the bytes that say what a gap holds: where each value starts, and which are odd.
    ROWLENS_INLINE void mark_strings(const kinds& is, std::size_t block) noexcept {
        // The prefix XOR sets the bits from each opening quote up to, but not including, its closing quote.
        lanes inside = is.quote;
        strings_.prefix_xor(inside);
        lanes after_bare = is.bare;
        Kernel::shift(after_bare, last_bare_);
        const lanes bare = is.bare & ~inside;
        store(token_masks, block, is.structural & ~inside);
        store(value_masks, block, (is.quote & inside) | (bare & ~after_bare));
        store(odd_masks, block, bare | is.backslash | is.high);
        store(fault_masks, block, (inside & is.control) | (~inside & is.stray));
    }

    /// Moves those marks to the tokens that end their gaps. Returns the lanes that have a fault.
    ///
    /// A gap is a run of ones in the complement of the tokens, so adding a mark in it carries that mark to the token
    /// that ends it. A second mark in the same gap meets the carry, and so keeps its own bit set.
    ROWLENS_INLINE unsigned mark_gaps(std::size_t block) noexcept {
        lanes tokens, starts, after_odd, faults;  // NOLINT(readability-isolate-declaration)
        load(tokens, token_masks, block);
        load(starts, value_masks, block);
        load(after_odd, odd_masks, block);
        load(faults, fault_masks, block);
        lanes after_value = starts;
        values_.add(after_value, ~tokens);
        odds_.add(after_odd, ~tokens);
        faults |= after_value & starts;
        store(value_masks, block, after_value);
        store(odd_masks, block, after_odd);
        store(fault_masks, block, faults);
        return Kernel::nonzero_lanes(faults);
    }

    /// Drops the tokens from the first fault of `block` on. Returns the number of blocks that are left.
    ROWLENS_INLINE std::size_t stop_at_fault(std::size_t at, std::size_t block) noexcept {
        const std::uint64_t faults = (found_.*fault_masks)[block];
        (found_.*token_masks)[block] &= (faults & -faults) - 1;
        into_.is_sound_so_far = false;
        // A fault in the last few bytes may be only a character that the end of the text cuts in two.
        into_.faulted =
            at + block * block_size + static_cast<std::size_t>(std::countr_zero(faults)) + 4 <= text_.size();
        return block + 1;
    }

    ROWLENS_INLINE void select(std::size_t at, std::size_t blocks) {
        const std::size_t room = std::min(slice_size, text_.size() - std::min(at, text_.size())) + index::padding;
        const selection out{into_.tokens.room(room), into_.positions.room(room)};
        const marked_blocks from{.bytes = found_.classes.data(),
                                 .chosen = (found_.*token_masks).data(),
                                 .a = (found_.*value_masks).data(),
                                 .b = (found_.*odd_masks).data(),
                                 .count = blocks,
                                 .base = static_cast<std::uint32_t>(at),
                                 .text = text_.data() + at};
        const std::size_t count = select_all<Kernel, token::value, token::odd>(from, out);
        into_.tokens.commit(out.bytes + count);
        into_.positions.commit(out.positions + count);
    }

    // What some blocks leave to the next.
    escape_finder<Kernel> escapes_;
    lanes last_high_{};
    lanes last_bare_{};
    chain strings_;
    chain values_;
    chain odds_;

    index& into_;
    std::string_view text_;
    slice& found_;
    bool is_padded_ = false;
};

}  // namespace rowlens::json::detail
