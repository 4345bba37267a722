#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/detail/text/lower.hpp>
#include <rowlens/dataset/detail/terminal.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/io/output.hpp>
#include <rowlens/io/output_folder.hpp>

namespace rowlens::detail {

/// A fork makes room for so much text at once. Room that is never used costs nothing, whereas growing would copy the
/// text to new pages each time.
inline constexpr std::size_t usual_held_bytes = std::size_t{2} << 20U;

inline bool is_standard_stream(const std::filesystem::path& path) { return path.empty() || path == "-"; }

inline std::string ending_of(const std::filesystem::path& path) { return lowered(path.extension().native()); }

/// Whether two outputs would be one file, so that only the later is kept.
inline bool replaces_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
    namespace fs = std::filesystem;
    if (is_standard_stream(one) || is_standard_stream(other) || fs::is_other(one) || fs::is_other(other)) return false;
    return fs::weakly_canonical(fs::absolute(one)) == fs::weakly_canonical(fs::absolute(other));
}

/// Takes the bytes that a run writes. If the run fails, a file does not appear, and a pipe has received only whole
/// rows.
class buffered_output {
public:
    explicit buffered_output(const std::filesystem::path& path)
        : path_{path}, file_{new io::output{open(path)}}, is_terminal_{file_->is_terminal()} {}

    /// The file at `below` in `folder`, which must outlive it.
    buffered_output(io::output_folder& folder, const std::string& below) : path_{below}, folder_{&folder} {}

    buffered_output(const buffered_output&) = delete;
    buffered_output& operator=(const buffered_output&) = delete;

    ~buffered_output() {
        try {
            if (file_) flush();
        } catch (const error&) {  // NOLINT(bugprone-empty-catch)
            // The run has already failed, and its first error is the one to show.
        }
    }

    /// Append rows here, and then call `end_rows`.
    [[nodiscard]] std::string& text() noexcept { return text_; }

    /// Says that `text()` ends with a whole row. It may be written and emptied.
    void end_rows() {
        whole_ = text_.size();
        if (whole_ >= flush_size_) flush();
    }

    /// Appends whole rows.
    void append(std::string_view rows) {
        if (rows.size() >= flush_size_ / 2 && text_.empty() && (file_ || folder_ != nullptr)) return write(rows);
        text_ += rows;
        end_rows();
    }

    /// Writes the whole rows now.
    void flush() {
        if (!file_ && folder_ == nullptr) throw give_up{};
        const std::size_t size = std::exchange(whole_, 0);
        write({text_.data(), size});
        text_.erase(0, size);
    }

    /// Writes all of `text()`, and makes the file appear.
    void commit() {
        whole_ = text_.size();
        flush();
        if (file_) file_->commit();
    }

    /// An output that only holds its text.
    [[nodiscard]] static std::unique_ptr<buffered_output> in_memory() {
        return std::unique_ptr<buffered_output>{new buffered_output{SIZE_MAX}};
    }

    // These three make it a task's sink; see task.hpp.
    [[nodiscard]] static std::unique_ptr<buffered_output> fork() {
        std::unique_ptr<buffered_output> held{new buffered_output{most_held_bytes}};
        held->text_.reserve(usual_held_bytes);
        return held;
    }

    void clear() noexcept {
        text_.clear();
        whole_ = 0;
    }

    void join(const buffered_output& forked) { join(forked.text_); }

    /// Writes whole rows that another thread has printed.
    void join(std::string_view rows) {
        flush();
        write(rows);
    }

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    [[nodiscard]] bool is_terminal() const noexcept { return is_terminal_; }
    [[nodiscard]] bool is_direct() const noexcept { return file_ && file_->is_direct(); }

private:
    explicit buffered_output(std::size_t flush_size) noexcept : flush_size_{flush_size} {}

    void write(std::string_view bytes) {
        if (folder_ != nullptr) return folder_->append(path_.native(), bytes);
        is_terminal_ ? file_->write(for_terminal(bytes)) : file_->write(bytes);
    }

    static io::output open(const std::filesystem::path& path) {
        if (is_standard_stream(path)) return io::output::standard_output();
        for (const std::string_view compressed : {".gz", ".zst", ".bz2", ".xz", ".zip"}) {
            if (ending_of(path) != compressed) continue;
            throw error{errc::usage, fmt::format("rowlens does not write {} files; pipe its output to a compressor, or "
                                                 "choose another name than {}",
                                                 compressed, printable(path.native()))};
        }
        return io::output{path};
    }

    std::size_t flush_size_ = std::size_t{128} << 10U;
    std::filesystem::path path_;
    std::unique_ptr<io::output> file_;  // This is null in a fork, and when the output is a folder.
    io::output_folder* folder_ = nullptr;
    bool is_terminal_ = false;
    std::string text_;
    std::size_t whole_ = 0;
};

}  // namespace rowlens::detail
