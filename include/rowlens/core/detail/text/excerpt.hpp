#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/text/utf8.hpp>

namespace rowlens::detail {

/// Users' text inside a message: cut after `limit` bytes, with control characters and invalid bytes escaped,
/// so that it stays text on a terminal. Print it with fmt.
struct excerpt {
    std::string_view text;
    std::size_t limit = 60;
};

void append_text(std::string& out, const excerpt& value);

/// The whole of `text`, escaped like an excerpt.
std::string printable(std::string_view text);

/// A formatter for a type that has `append_text`. It does not call `fmt::format_to`, which would compile all of fmt's
/// formatting code into each file that includes it.
struct appending_formatter {
    static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }

    template <class T>
    static auto format(const T& value, fmt::format_context& context) {
        std::string text;
        append_text(text, value);
        return std::copy(text.begin(), text.end(), context.out());
    }
};

}  // namespace rowlens::detail

template <>
struct fmt::formatter<rowlens::detail::excerpt> : rowlens::detail::appending_formatter {};

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/core/detail/text/excerpt.ipp>
#endif
