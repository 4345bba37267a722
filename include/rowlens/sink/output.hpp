#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/error.hpp>

namespace rowlens {

/// Where a writer's text goes, in pieces that end with a row. A string or stream must outlive the writer.
class text_output {
public:
    /// Appends to `text`.
    text_output(std::string& text) : write_{[&text](std::string_view piece) { text += piece; }} {}

    /// A stream that fails gives `errc::io`.
    text_output(std::ostream& stream)
        : write_{[&stream](std::string_view piece) {
              if (!stream.write(piece.data(), static_cast<std::streamsize>(piece.size()))) {
                  throw error{errc::io, "the output stream failed"};
              }
          }} {}

    /// `write(piece)` takes each piece, which lasts until it returns.
    template <std::invocable<std::string_view> Write>
    text_output(Write write) : write_{std::move(write)} {}

    void write(std::string_view piece) const { write_(piece); }

private:
    std::function<void(std::string_view)> write_;
};

namespace detail {

/// Flushes a writer that is going away. As with a file stream, only a `flush()` before that can report a failure.
template <class Writer>
void flush_quietly(Writer& writer) noexcept {
    try {
        writer.flush();
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
}

/// Text on its way to an output.
class pending_text : public text_buffer {
public:
    explicit pending_text(text_output output) noexcept : output_{std::move(output)} {}
    pending_text(const pending_text&) = delete;
    pending_text& operator=(const pending_text&) = delete;
    ~pending_text() { flush_quietly(*this); }

    void end_row() {
        if (size() >= piece_) flush();
    }

    /// Flushes the rows, so that they can follow a slow pipe, unless they are to be held.
    void pass_on() {
        if (!is_held_) flush();
    }

    /// Keeps rows until `flush` is called or they take `most_bytes`. It makes room for `usual_bytes` now.
    void hold(std::size_t most_bytes, std::size_t usual_bytes) {
        is_held_ = true;
        piece_ = most_bytes;
        room(usual_bytes);
    }

    void flush() {
        const std::string_view text = view();
        clear();
        if (!text.empty()) output_.write(text);
    }

private:
    text_output output_;
    std::size_t piece_ = std::size_t{128} << 10U;
    bool is_held_ = false;
};

}  // namespace detail
}  // namespace rowlens
