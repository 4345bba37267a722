#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rowlens/core/detail/path.hpp>
#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/error.hpp>
#include <rowlens/core/field_path.hpp>
#include <rowlens/core/limits.hpp>

namespace rowlens {
namespace detail {

/// Removes an unescaped `[n]` from the end of `written`, if it is there.
ROWLENS_COLD inline bool take_last_position(std::string_view& written, std::size_t& position) noexcept {
    if (!written.ends_with(']')) return false;
    const std::size_t open = written.rfind('[');
    if (open == std::string_view::npos) return false;
    std::size_t backslashes = 0;
    while (backslashes < open && written[open - backslashes - 1] == '\\') ++backslashes;
    std::string_view inside = written.substr(open + 1);
    const std::string_view digits = take_digits(inside);
    if (backslashes % 2 != 0 || digits.empty() || digits.size() > 9 || inside != "]") return false;
    position = 0;
    for (const char digit : digits) position = position * 10 + static_cast<std::size_t>(digit - '0');
    written = written.substr(0, open);
    return true;
}

inline std::string unescaped_name(std::string_view written) {
    std::string name;
    for (; !written.empty(); written.remove_prefix(1)) {
        if (written.size() > 1) take_char(written, '\\');
        name += written.front();
    }
    return name;
}

}  // namespace detail

ROWLENS_OUTLINE ROWLENS_DECL field_path::field_path(std::string_view text) : text_{text} { read_steps(text); }

ROWLENS_COLD ROWLENS_DECL void field_path::read_steps(std::string_view text) {
    for (std::size_t from = 0; from <= text.size();) {
        std::string_view written = text.substr(from, detail::first_step_size(text.substr(from)));
        const bool first = from == 0;
        from += written.size() + 1;
        if (written == "*") {
            if (from <= text.size()) {
                throw error{errc::usage,
                            fmt::format("only the last step of `{}` may be `*`; a key of that name is `\\*`",
                                        detail::excerpt{text})};
            }
            steps_.push_back({.kind = step_kind::every_member});
        } else {
            std::string_view name = written;
            std::size_t positions = 0;
            for (std::size_t position = 0; detail::take_last_position(name, position);) ++positions;
            const bool starts_with_position = first && name.empty() && positions != 0;
            if (!starts_with_position) steps_.push_back({.name = detail::unescaped_name(name)});
            // The positions are taken from the end, so their steps are filled in backwards.
            const std::size_t start = steps_.size();
            while (steps_.size() != start + positions) steps_.push_back({.kind = step_kind::position});
            while (positions != 0) detail::take_last_position(written, steps_[start + --positions].position);
        }
        if (steps_.size() > detail::max_nesting) throw error{errc::usage, "a path is deeper than the limit of 512"};
    }
}

ROWLENS_DECL field_path& field_path::append(std::string_view name) {
    if (!steps_.empty()) text_ += '.';
    if (name == "*") text_ += '\\';
    detail::append_step(text_, name);
    steps_.push_back({.name = std::string{name}});
    return *this;
}

ROWLENS_DECL field_path& field_path::append(std::size_t position) {
    text_ += fmt::format("[{}]", position);
    steps_.push_back({.kind = step_kind::position, .position = position});
    return *this;
}

}  // namespace rowlens
