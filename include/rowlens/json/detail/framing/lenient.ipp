#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/text/utf8.hpp>
#include <rowlens/json/detail/framing/bare_word.hpp>
#include <rowlens/json/detail/framing/lenient.hpp>
#include <rowlens/json/detail/text/escape.hpp>
#include <rowlens/json/detail/text/unescape.hpp>

namespace rowlens::json::detail {

ROWLENS_DECL verdict lenient_parser::value(std::string_view text) {
    start(text);
    return read_on();
}

ROWLENS_DECL verdict lenient_parser::key(std::string_view text) {
    start(text);
    read_key();
    return verdict_;
}

ROWLENS_DECL void lenient_parser::find_too_deep(std::uint64_t offset, rowlens::detail::buffer<deep_container>& found) {
    found.clear();
    const std::size_t limit = max_depth_;
    for (std::size_t level = 1; level <= limit; ++level) {
        max_depth_ = limit + level;
        if (read_on() != verdict::too_deep) break;
        found.push_back({offset + open_[level], offset + at_});
    }
    max_depth_ = limit;
}

ROWLENS_DECL void lenient_parser::start(std::string_view text) {
    text_ = text;
    at_ = replaced_ = 0;
    verdict_ = verdict::sound;
    out_.clear();
    open_.clear();
    origins_.clear();
    origins_.push_back({});
}

/// Reads from the start of a value to the end of the outermost one.
ROWLENS_DECL verdict lenient_parser::read_on() {
    verdict_ = verdict::sound;
    bool wants_value = true;
    while (verdict_ == verdict::sound && (wants_value || !open_.empty())) {
        wants_value = wants_value ? begin_value() : after_value();
    }
    return verdict_;
}

/// Returns false, so that a caller can return its result.
ROWLENS_DECL bool lenient_parser::stop(verdict why, std::string_view expected) noexcept {
    verdict_ = why;
    expected_ = expected;
    return false;
}

ROWLENS_DECL bool lenient_parser::refuse(std::string_view expected) noexcept {
    return stop(verdict::malformed, expected);
}

ROWLENS_DECL bool lenient_parser::has(std::size_t count) noexcept {
    return text_.size() - at_ >= count || stop(verdict::cut_short);
}

ROWLENS_DECL bool lenient_parser::skip_spaces() noexcept {
    while (at_ < text_.size() && is_space_in(strict_, text_[at_])) ++at_;
    return has(1);
}

ROWLENS_DECL void lenient_parser::emit(char token, std::size_t from) {
    out_.push_back(token);
    origins_.push_back({static_cast<std::uint32_t>(from), gap_begin_, gap_end_});
}

ROWLENS_DECL void lenient_parser::mark_gap(std::size_t begin, std::size_t end) noexcept {
    gap_begin_ = static_cast<std::uint32_t>(begin);
    gap_end_ = static_cast<std::uint32_t>(end);
}

ROWLENS_DECL bool lenient_parser::in_object() const noexcept { return text_[open_[open_.size() - 1]] == '{'; }

ROWLENS_DECL bool lenient_parser::close() {
    if (text_[at_] != (in_object() ? '}' : ']')) return false;
    emit(text_[at_], at_);
    ++at_;
    open_.set_size(open_.size() - 1);
    return true;
}

/// Reads a scalar, or enters a container. Returns whether a value must come next.
ROWLENS_DECL bool lenient_parser::begin_value() {
    if (!skip_spaces()) return false;
    const char c = text_[at_];
    if (c == ',' && !strict_ && !open_.empty() && !in_object()) {
        mark_gap(at_, at_);  // This is a hole, as in `[1,,3]`.
        out_.append("null");
        return false;
    }
    if (c != '{' && c != '[') {
        scalar(false);
        return false;
    }
    if (open_.size() == max_depth_) return stop(verdict::too_deep);
    open_.push_back(static_cast<std::uint32_t>(at_));
    emit(c, at_++);
    return skip_spaces() && !close() && (c == '[' || read_key());
}

/// Reads a closer, or a separator and any key. Returns whether a value must come next.
ROWLENS_DECL bool lenient_parser::after_value() {
    if (!skip_spaces() || close()) return false;
    if (!is_separator_in(strict_, text_[at_])) return refuse(in_object() ? "`,` or `}`" : "`,` or `]`");
    const std::size_t separator = at_++;
    if (!skip_spaces() || (!strict_ && close())) return false;
    emit(',', separator);
    return !in_object() || read_key();
}

ROWLENS_DECL bool lenient_parser::read_key() {
    if (!skip_spaces() || !scalar(true) || !skip_spaces()) return false;
    const bool equals = text_[at_] == '=' && !strict_;
    if (text_[at_] != ':' && !equals) return refuse("`:`");
    emit(':', at_++);
    if (!equals) return true;
    if (!has(1)) return false;
    if (text_[at_] == '>') ++at_;
    return true;
}

ROWLENS_DECL bool lenient_parser::scalar(bool is_key) {
    const char c = text_[at_];
    if (c == '"' || (c == '\'' && !strict_)) return quoted(c);
    return strict_ && is_key ? refuse("a key in double quotes") : bare(is_key);
}

ROWLENS_DECL bool lenient_parser::quoted(char quote) {
    const std::size_t begin = at_++;
    out_.push_back('"');
    while (has(1)) {
        const char c = text_[at_];
        if (c == quote) {
            mark_gap(begin, ++at_);
            out_.push_back('"');
            return true;
        }
        if (c == '\n' || c == '\r') return refuse("the string's closing quote");
        if (c == '\0' || (strict_ && static_cast<unsigned char>(c) < ' '))
            return refuse("an escape for a control character");
        if (!(c == '\\' ? escape() : character())) return false;
    }
    return false;
}

ROWLENS_DECL bool lenient_parser::escape() {
    if (!has(2)) return false;
    const char letter = text_[at_ + 1];
    std::size_t size = 2;
    if (letter == 'u') {
        for (; size < 6; ++size) {
            if (!has(size + 1)) return false;
            if (rowlens::detail::hex_value(text_[at_ + size]) < 0) return refuse("four hex digits after `\\u`");
        }
    } else if (escaped_character(letter) == 0) {
        if (strict_ || letter != '\'') return refuse("a known escape");
        out_.push_back(letter);
        at_ += size;
        return true;
    }
    out_.append(text_.substr(at_, size));
    at_ += size;
    return true;
}

/// Copies one character into a string.
ROWLENS_DECL bool lenient_parser::character() {
    const auto unit = rowlens::detail::decode_utf8(&text_[at_], text_.data() + text_.size());
    if (!unit.valid) {
        if (!has(unit.size + 1)) return false;
        if (strict_) return refuse(valid_utf8);
        if (replaced_++ == 0) first_replaced_ = at_;
    }
    char* out = out_.room(max_escape_size);
    out_.commit(unit.code < ' ' || unit.code == '"' ? write_escape(out, unit.code)
                                                    : rowlens::detail::encode_utf8(out, unit.code));
    at_ += unit.size;
    return true;
}

/// A bare word stays bare if JSON has it. Any other converts just as the same text in quotes does.
ROWLENS_DECL bool lenient_parser::bare(bool is_key) {
    constexpr std::string_view delimiters = ",:;=#/\\\"[]{}";
    const std::size_t begin = at_;
    std::size_t end = begin;
    while (end < text_.size() && static_cast<unsigned char>(text_[end]) >= ' ' &&
           delimiters.find(text_[end]) == delimiters.npos) {
        ++end;
    }
    if (end == text_.size()) return stop(verdict::cut_short);
    while (end > begin && text_[end - 1] == ' ') --end;
    const std::string_view word = text_.substr(begin, end - begin);
    if (word.empty() || (strict_ && !is_strict_word(word))) return refuse(is_key ? "a key" : "a value");
    mark_gap(begin, end);
    const std::string_view literal = literal_of(word);
    const bool quote = is_key || (literal.empty() && !is_strict_word(word));
    if (quote) out_.push_back('"');
    if (!literal.empty()) {
        out_.append(literal);
        at_ = end;
    }
    while (at_ < end) character();
    if (quote) out_.push_back('"');
    return true;
}

}  // namespace rowlens::json::detail
