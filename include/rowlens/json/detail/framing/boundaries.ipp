#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <rowlens/json/detail/framing/boundaries.hpp>

// These functions guess where records start. A wrong guess costs time and nothing else, because each is checked.
namespace rowlens::json::detail {

/// Returns whether a line starts at `text[at]`. Requires `0 < at <= text.size()`.
inline bool starts_line(std::string_view text, std::size_t at) noexcept {
    return text[at - 1] == '\n' || (text[at - 1] == '\r' && at < text.size() && text[at] != '\n');
}

/// Returns the start of the last line that has a byte, or 0.
inline std::size_t last_line_start(std::string_view text) noexcept {
    std::size_t at = std::max<std::size_t>(text.size(), 1) - 1;
    while (at != 0 && !starts_line(text, at)) --at;
    return at;
}

inline char last_before(std::string_view text, std::size_t at) noexcept {
    const std::size_t found = text.substr(0, at).find_last_not_of(" \t\r\n");
    return found == std::string_view::npos ? ' ' : text[found];
}

/// Returns the last opener that seems to start a top-level value, or 0.
/// Outside strings, an opener follows a closer only at the top level. A string may hold `][`, but rarely `}{"`.
inline std::size_t last_top_level_start(std::string_view text) noexcept {
    for (std::size_t at = text.size(); at-- > 1;) {
        if (text[at] != '{' && text[at] != '[') continue;
        const char before = last_before(text, at);
        if (before != '}' && before != ']') continue;
        if (text[at - 1] != before || text.substr(at).starts_with("{\"") || text.substr(at).starts_with("[\"")) {
            return at;
        }
    }
    return 0;
}

struct element_start {
    std::size_t at = 0;
    bool is_top_level = false;
};

/// Returns the last of the least deep objects that follow a comma or a closer in `text`, from `from` on.
inline element_start shallowest_element(std::string_view text, std::size_t from) noexcept {
    // A quote after a brace is not escaped, so that brace is very likely in no string.
    const auto opens_object = [text](std::size_t at) {
        const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
        return next != std::string_view::npos && text[next] == '"';
    };
    std::size_t at = text.find('{', from);
    while (at != std::string_view::npos && !opens_object(at)) at = text.find('{', at + 1);
    element_start best;
    for (std::ptrdiff_t depth = 0, least = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1U : 0U;
        } else if (c == '}' || c == ']') {
            if (--depth < least) best = {};
            least = std::min(least, depth);
        } else if (c == '{' || c == '[') {
            const char before = c == '{' && depth == least ? last_before(text, at) : ' ';
            if (before == ',' || before == '}' || before == ']') best = {at, before != ','};
            ++depth;
        }
    }
    return best;
}

ROWLENS_DECL bool boundary_state::same_as(const framing_state& other) const noexcept {
    return known_ == static_cast<const boundary_state&>(other).known_;
}

ROWLENS_DECL rowlens::detail::record_boundary boundary_state::last_cut(std::string_view text) const {
    if (known_.by_lines) return {last_line_start(text), shared_from_this()};
    element_start found{known_.lists.open.empty() ? last_top_level_start(text) : 0, true};
    for (std::size_t tail = tail_size(); !known_.lists.open.empty(); tail *= 4) {
        found = shallowest_element(text, text.size() - std::min(tail, text.size()));
        if (found.at != 0 || tail >= text.size()) break;
    }
    std::size_t before = found.at;
    while (before != 0 && (text[before - 1] == ' ' || text[before - 1] == '\t')) --before;
    facts guessed{false, before != 0 && starts_line(text, before), known_.arrays};
    if (!found.is_top_level) guessed.lists = known_.lists;
    return {found.is_top_level ? before : found.at,
            std::make_shared<boundary_state>(std::move(guessed), offset_, record_size_)};
}

ROWLENS_DECL std::size_t boundary_state::first_cut(std::string_view text) const noexcept {
    for (std::size_t at = 1; at <= text.size(); ++at) {
        if (starts_line(text, at)) return at;
    }
    return 0;
}

}  // namespace rowlens::json::detail
