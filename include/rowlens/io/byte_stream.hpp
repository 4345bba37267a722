#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/error.hpp>

namespace rowlens {

/// Copies bytes that a stream has passed over, or throws `error`. Any thread may call it while the stream exists.
using deferred_read = std::function<void(char* into)>;

/// Input that arrives piece by piece. A reader holds only as much of it as the current record needs.
class byte_stream {
public:
    virtual ~byte_stream() = default;

    /// Writes at least one byte to the front of `into` and returns how many; 0 at the end. Throws `error` on failure.
    virtual std::size_t read(std::span<char> into) = 0;

    /// Returns whether `read` would keep its caller waiting, as a quiet pipe does. Work that reads ahead then finishes
    /// what it has first. It may take a few milliseconds to tell.
    [[nodiscard]] virtual bool would_wait() { return false; }

    /// Passes over at most `count` bytes, if that is quicker than reading them, and returns how many.
    virtual std::uint64_t seek_ahead(std::uint64_t /*count*/) { return 0; }

    /// Passes over exactly `count` bytes, and returns the way to read them later, so that several threads can read one
    /// file. A stream that cannot do so returns nothing, and stays where it is.
    [[nodiscard]] virtual deferred_read read_later(std::size_t /*count*/) { return {}; }
};

namespace detail {

/// A string that would be gone before the first read.
template <class T>
concept temporary_string =
    std::same_as<std::remove_const_t<T>, std::basic_string<char, std::char_traits<char>, typename T::allocator_type>>;

/// Counts the line ends in `text`, each of which is LF, CR LF or CR. `after_cr` says that a CR came just before the
/// text.
std::uint64_t count_line_ends(std::string_view text, bool after_cr) noexcept;

/// The part of the input that is in memory: all of a string, or a sliding window over a stream.
/// Positions are relative to `text()`. Nothing may be read past its end.
class input_window {
public:
    void reset(std::string_view text) noexcept { reset(text, nullptr, 0, 1); }
    void reset(byte_stream& stream) noexcept { reset({}, &stream, 0, 1); }

    /// `text` starts at `offset` in the input, on `line`. It is no longer used once `more`, if any, is read.
    void reset(std::string_view text, byte_stream* more, std::uint64_t offset, std::uint64_t line) noexcept {
        text_ = text;
        stream_ = more;
        is_streamed_ = more != nullptr;
        start_ = counted_ = {line};
        counted_to_ = 0;
        dropped_ = offset;
        failure_ = nullptr;
    }

    [[nodiscard]] std::string_view text() const noexcept { return text_; }

    /// Returns whether the input ends where `text()` does.
    [[nodiscard]] bool complete() const noexcept { return stream_ == nullptr; }

    /// Returns whether the input was not all in memory from the start.
    [[nodiscard]] bool is_streamed() const noexcept { return is_streamed_; }

    /// Returns the stream that has the bytes after `text()`, or null if there are none.
    [[nodiscard]] byte_stream* stream() const noexcept { return stream_; }

    /// Returns what reading that stream has thrown, if the failure has been put off.
    [[nodiscard]] const std::exception_ptr& failure() const noexcept { return failure_; }

    /// Drops the first `count` bytes, so that all positions fall by `count`, and reads more or finds the end.
    /// Requires `!complete()`. A long remainder at least doubles, so that scanning it again each time stays linear.
    ROWLENS_DECL void slide(std::size_t count);

    /// Returns the offset of `position` in the whole input.
    [[nodiscard]] std::uint64_t offset_of(std::size_t position) const noexcept { return dropped_ + position; }

    /// Returns the line of `position`, from 1. The time is linear in the distance from the last call, as long as
    /// positions do not fall.
    ROWLENS_OUTLINE std::uint64_t line_of(std::size_t position) noexcept {
        if (start_.line == unknown_line) return unknown_line;
        if (position < counted_to_) {
            counted_ = start_;
            counted_to_ = 0;
        }
        if (position > counted_to_) {
            counted_.line += count_line_ends(text_.substr(counted_to_, position - counted_to_), counted_.after_cr);
            counted_.after_cr = text_[position - 1] == '\r';
            counted_to_ = position;
        }
        return counted_.line;
    }

private:
    static constexpr std::size_t piece = std::size_t{256} << 10U;  // Stays in the second-level cache.
    static constexpr std::size_t short_remainder = 4096;           // Up to here, take what a pipe has and go on.

    struct line_count {
        std::uint64_t line = 1;
        bool after_cr = false;
    };

    std::string_view text_;
    byte_stream* stream_ = nullptr;
    bool is_streamed_ = false;
    std::exception_ptr failure_;
    text_buffer storage_;
    std::uint64_t dropped_ = 0;
    line_count start_;
    line_count counted_;
    std::size_t counted_to_ = 0;
};

}  // namespace detail
}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/io/detail/byte_stream.ipp>
#endif
