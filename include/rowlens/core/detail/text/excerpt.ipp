#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/detail/text/utf8.hpp>

namespace rowlens::detail {

ROWLENS_COLD ROWLENS_DECL void append_text(std::string& out, const excerpt& value) {
    const auto append_hex = [&out](std::string_view prefix, unsigned code, unsigned digits) {
        out += prefix;
        while (digits-- != 0) out += "0123456789abcdef"[(code >> (4 * digits)) & 0xFU];
    };
    const std::size_t end = std::min(value.text.size(), value.limit);
    std::size_t at = 0;
    while (at < end) {
        const std::size_t run = at;
        while (at < end && value.text[at] >= ' ' && value.text[at] <= '~') ++at;
        out.append(value.text.data() + run, at - run);
        if (at == end) break;
        const char* first = value.text.data() + at;
        const auto unit = decode_utf8(first, value.text.data() + value.text.size());
        const auto code = static_cast<unsigned>(unit.code);
        if (!unit.valid) {
            append_hex("\\x", static_cast<unsigned char>(*first), 2);
        } else if (code == '\n' || code == '\r' || code == '\t') {
            out += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
        } else if (code < 0xA0 || code == 0xFEFF) {
            append_hex("\\u", code, 4);
        } else {
            out.append(first, unit.size);
        }
        at += unit.valid ? unit.size : 1;
    }
    if (at < value.text.size()) out += "...";
}

ROWLENS_OUTLINE ROWLENS_DECL std::string printable(std::string_view text) {
    std::string out;
    append_text(out, excerpt{text, text.size()});
    return out;
}

}  // namespace rowlens::detail
