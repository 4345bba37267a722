#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/json/detail/framing/bare_word.hpp>
#include <rowlens/json/detail/index/index.hpp>

namespace rowlens::json::detail {

/// How far the lenient parser got.
enum class verdict : std::uint8_t { sound, cut_short, malformed, too_deep };

/// A container that is nested too deeply, and where the limit is passed.
struct deep_container {
    std::uint64_t opener;
    std::uint64_t fault;
};

/// Reads the SerDe's syntax a byte at a time and writes it as strict JSON, or says what is wrong with it.
/// It defines the syntax: the index accepts only records that this would leave as they are.
class lenient_parser {
public:
    lenient_parser(bool strict, std::size_t max_depth) noexcept : strict_{strict}, max_depth_{max_depth} {}

    /// What `expected()` is after bytes that are not UTF-8, which only the strict syntax refuses.
    static constexpr std::string_view valid_utf8 = "valid UTF-8";

    /// Reads one value from the front of `text`.
    ROWLENS_DECL verdict value(std::string_view text);

    /// Reads a key and its colon from the front of `text`.
    ROWLENS_DECL verdict key(std::string_view text);

    /// After `too_deep`, reads on to twice the limit, and lists in order the inner containers that are too deep on
    /// their own. `offset` is added to their positions. Nothing else that the parser tells holds afterwards.
    ROWLENS_DECL void find_too_deep(std::uint64_t offset, rowlens::detail::buffer<deep_container>& found);

    [[nodiscard]] bool is_space(char c) const noexcept { return is_space_in(strict_, c); }

    /// Returns the end of what was read, or the place of the fault.
    [[nodiscard]] std::size_t position() const noexcept { return at_; }
    [[nodiscard]] std::string_view expected() const noexcept { return expected_; }

    /// Returns the positions of the containers that were still open at a fault, outermost first.
    [[nodiscard]] std::span<const std::uint32_t> unclosed() const noexcept { return {open_.data(), open_.size()}; }

    [[nodiscard]] std::string_view rewritten() const noexcept { return out_.view(); }

    /// Returns where each token of `rewritten()` came from. Tokens count from 1, as in the index.
    [[nodiscard]] const origin* origins() const noexcept { return origins_.data(); }

    /// These return how many runs of bytes became U+FFFD, and where the first is.
    [[nodiscard]] std::size_t replaced() const noexcept { return replaced_; }
    [[nodiscard]] std::size_t first_replaced() const noexcept { return first_replaced_; }

private:
    ROWLENS_DECL void start(std::string_view text);
    ROWLENS_DECL verdict read_on();
    ROWLENS_DECL bool stop(verdict why, std::string_view expected = {}) noexcept;
    ROWLENS_DECL bool refuse(std::string_view expected) noexcept;
    ROWLENS_DECL bool has(std::size_t count) noexcept;
    ROWLENS_DECL bool skip_spaces() noexcept;
    ROWLENS_DECL void emit(char token, std::size_t from);
    ROWLENS_DECL void mark_gap(std::size_t begin, std::size_t end) noexcept;
    [[nodiscard]] ROWLENS_DECL bool in_object() const noexcept;
    ROWLENS_DECL bool close();
    ROWLENS_DECL bool begin_value();
    ROWLENS_DECL bool after_value();
    ROWLENS_DECL bool read_key();
    ROWLENS_DECL bool scalar(bool is_key);
    ROWLENS_DECL bool quoted(char quote);
    ROWLENS_DECL bool escape();
    ROWLENS_DECL bool character();
    ROWLENS_DECL bool bare(bool is_key);

    bool strict_;
    std::size_t max_depth_;
    std::string_view text_;
    std::size_t at_ = 0;
    verdict verdict_ = verdict::sound;
    std::string_view expected_;
    std::size_t replaced_ = 0;
    std::size_t first_replaced_ = 0;
    std::uint32_t gap_begin_ = 0;
    std::uint32_t gap_end_ = 0;
    rowlens::detail::text_buffer out_;
    rowlens::detail::buffer<std::uint32_t> open_;
    rowlens::detail::buffer<origin> origins_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/framing/lenient.ipp>
#endif
