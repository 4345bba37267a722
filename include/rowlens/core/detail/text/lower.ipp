#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <rowlens/core/detail/text/lower.hpp>
#include <rowlens/core/detail/text/lower_table.hpp>
#include <rowlens/core/detail/text/utf8.hpp>

namespace rowlens::detail {

ROWLENS_OUTLINE ROWLENS_DECL char32_t to_lower(char32_t code) noexcept {
    if (code < 0x80) return static_cast<char32_t>(to_lower_ascii(static_cast<char>(code)));
    // Bisects for the last range that starts at or before `code`.
    const lower_range* range = lower_ranges.data();
    for (std::size_t count = lower_ranges.size(); count > 1; count -= count / 2) {
        if (range[count / 2].first <= code) range += count / 2;
    }
    const bool inside = code >= range->first && code <= range->last && (code - range->first) % range->step == 0;
    return inside ? code - range->first + range->lower : code;
}

ROWLENS_OUTLINE ROWLENS_DECL bool is_lower_unicode(const char* at, const char* end) noexcept {
    while (at != end) {
        const utf8_unit unit = decode_utf8(at, end);
        if (to_lower(unit.code) != unit.code) return false;
        at += unit.size;
    }
    return true;
}

ROWLENS_OUTLINE ROWLENS_DECL char* write_lower(char* out, std::string_view text) noexcept {
    const char* at = text.data();
    const char* const end = at + text.size();
    while (at != end) {
        const utf8_unit unit = decode_utf8(at, end);
        if (unit.valid && unit.size > 1) {
            out = encode_utf8(out, to_lower(unit.code));
            at += unit.size;
        } else {
            *out++ = to_lower_ascii(*at++);
        }
    }
    return out;
}

ROWLENS_DECL std::string lowered(std::string_view text) {
    std::string result(max_lower_size(text.size()), '\0');
    result.resize(static_cast<std::size_t>(write_lower(result.data(), text) - result.data()));
    return result;
}

}  // namespace rowlens::detail
