#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <rowlens/core/detail/memory/word.hpp>
#include <rowlens/core/detail/numbers/print.hpp>
#include <rowlens/sink/csv_field.hpp>

namespace rowlens::detail {

/// Copies text while it looks for the bytes that call for quotes. The compiler's vector types make this SSE2 or NEON.
class csv_copier {
public:
    explicit csv_copier(char delimiter) noexcept : special_{delimiter} {}

    /// Copies `text`, which is not empty, and may write 8 bytes more. Returns whether it needs no quotes.
    ROWLENS_INLINE bool copy(char* out, std::string_view text) const noexcept {
        const std::size_t size = text.size();
        two_words found{};
        if (size < 8) {
            const std::uint64_t word = load_short_word(text.data(), size);
            store_word(out, word);
            found = special_bytes(two_words{word, word});
        } else if (size <= 16) {
            const two_words words{load_word(text.data()), load_word(text.data() + size - 8)};
            store_word(out, words[0]);
            store_word(out + size - 8, words[1]);
            found = special_bytes(words);
        } else {
            // Each round takes 32 bytes. Blocks that would pass the end overlap the ones before instead.
            for (std::size_t at = 0; at < size; at += 32) {
                found |= copy_vector(out, text, std::min(at, size - 16));
                found |= copy_vector(out, text, std::min(at + 16, size - 16));
            }
        }
        return (found[0] | found[1]) == 0;
    }

private:
    [[nodiscard]] ROWLENS_INLINE two_words special_bytes(two_words words) const noexcept {
        return reinterpret_cast<two_words>(special_(reinterpret_cast<json::detail::signed_byte_vector>(words)));
    }

    ROWLENS_INLINE two_words copy_vector(char* out, std::string_view text, std::size_t at) const noexcept {
        const two_words block = load_two_words(text.data() + at);
        std::memcpy(out + at, &block, sizeof block);
        return special_bytes(block);
    }

    csv_special_bytes special_;
};

/// Writes `text` with each quote doubled, and returns the end. It needs room for twice the text and a byte more.
inline char* write_doubling_quotes(char* out, std::string_view text) noexcept {
    const std::size_t plain = std::min(text.find('"'), text.size());
    out += text.copy(out, plain);
    for (const char c : text.substr(plain)) {
        out[0] = c;
        out[1] = '"';
        out += c == '"' ? 2 : 1;
    }
    return out;
}

ROWLENS_DECL void csv_field_writer::append(text_buffer& out, value_kind kind, std::string_view text) const {
    const auto holds = [text](std::string_view part) { return text.find(part) != std::string_view::npos; };
    const bool quoted = text.empty() ? kind != value_kind::null
                                     : holds("\"") || holds(delimiter_) || holds("\n") || holds("\r") ||
                                           holds(terminator_) || (guarded_ && (holds(";") || holds("\t")));
    const bool runs = guarded_ && kind == value_kind::string && !text.empty() &&
                      std::string_view{"=+-@\t\r"}.find(text.front()) != std::string_view::npos;
    char* at = out.room(2 * text.size() + 4);
    if (quoted) *at++ = '"';
    if (runs) *at++ = '\'';
    at = write_doubling_quotes(at, text);
    if (quoted) *at++ = '"';
    out.commit(at);
    out.append(delimiter_);
}

ROWLENS_DECL bool csv_field_writer::append_all(text_buffer& out, const record_cells& record,
                                               std::size_t* starts) const {
    bool has_formula = false;
    if (!ordinary_) {
        for (const flat_cell& cell : record.cells) {
            *starts++ = out.size();
            has_formula |= cell.text.starts_with('=');
            append(out, cell.kind, cell.text);
        }
        *starts = out.size();
        return has_formula;
    }
    // A write through `char*` could change any member, so the loop keeps its state in local variables.
    constexpr std::size_t fixed_copy = 32;
    static_assert(fixed_copy <= max_scalar_size);
    const char delimiter = delimiter_.front();
    const csv_copier copier{delimiter};
    const bool printed = !record.declared.empty();
    char* at = out.room(fixed_copy);
    const char* begin = out.data();
    const char* end = begin + out.capacity();
    for (const flat_cell& cell : record.cells) {
        const std::string_view text = cell.text;
        if (const std::size_t most = 2 * text.size() + fixed_copy + 1; most > static_cast<std::size_t>(end - at))
            [[unlikely]] {
            out.commit(at);
            at = out.room(most);
            begin = out.data();
            end = begin + out.capacity();
        }
        *starts++ = static_cast<std::size_t>(at - begin);
        const bool is_plain_scalar = cell.form == cell_form::plain
                                         ? cell.kind == value_kind::number || cell.kind == value_kind::boolean
                                         : cell.form == cell_form::time;
        if (printed && is_plain_scalar && text.size() <= fixed_copy) {
            std::memcpy(at, text.data(), fixed_copy);  // `printed_cell` leaves room to read past the text.
            at += text.size();
        } else if (!cell.is_null()) {
            has_formula |= text.starts_with('=');
            if (!text.empty() && copier.copy(at, text)) {
                at += text.size();
            } else {
                *at = '"';
                at = write_doubling_quotes(at + 1, text);
                *at++ = '"';
            }
        }
        *at++ = delimiter;
    }
    *starts = static_cast<std::size_t>(at - begin);
    out.commit(at);
    return has_formula;
}

}  // namespace rowlens::detail
