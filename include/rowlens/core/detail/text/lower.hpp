#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/word.hpp>
#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/text/utf8.hpp>

// Unicode's simple lower-case mapping, whatever the locale. Bytes that are not UTF-8 are left as they are.
namespace rowlens::detail {

char32_t to_lower(char32_t code) noexcept;

/// Whether a word holds a capital or a byte that is not ASCII. Adding 0x80 - c to an ASCII byte sets its high bit if it
/// is c or above; a carry comes only from a byte that already makes the answer true.
constexpr bool may_hold_capital(std::uint64_t word) noexcept {
    const std::uint64_t capitals = (word + in_every_byte(0x80 - 'A')) & ~(word + in_every_byte(0x7F - 'Z'));
    return ((capitals | word) & byte_high_bits) != 0;
}

bool is_lower_unicode(const char* at, const char* end) noexcept;

/// Whether lower-casing would change nothing.
inline bool is_lower(std::string_view text) noexcept {
    const char* at = text.data();
    const char* const end = at + text.size();
    for (; end - at > 8; at += 8) {
        if (may_hold_capital(load_word(at))) return is_lower_unicode(at, end);
    }
    return at == end || !may_hold_capital(load_short_word(at, static_cast<std::size_t>(end - at))) ||
           is_lower_unicode(at, end);
}

/// The most that `size` bytes can become: U+023A and U+023E grow from two bytes to three.
constexpr std::size_t max_lower_size(std::size_t size) noexcept { return size + size / 2; }

/// `out` has room for `max_lower_size(text.size())` bytes. Returns the end of what was written.
char* write_lower(char* out, std::string_view text) noexcept;

ROWLENS_DECL std::string lowered(std::string_view text);

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/core/detail/text/lower.ipp>
#endif
