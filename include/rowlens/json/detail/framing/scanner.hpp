#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/json/detail/framing/boundaries.hpp>
#include <rowlens/json/detail/framing/line_framer.hpp>
#include <rowlens/json/detail/framing/list_framer.hpp>
#include <rowlens/json/detail/framing/record_loader.hpp>

namespace rowlens::json::detail {

/// `ignore.malformed.json` reads by lines, so it does not apply where the records are in a list.
inline bool ignores_malformed(const options& given) noexcept {
    return given.ignore_malformed && given.framing != framing::list && given.records.empty();
}

/// A quicker way than the full index to give some records. The scanner offers it each record first.
class record_shortcut {
public:
    virtual ~record_shortcut() = default;

    /// Forgets the last input.
    virtual void restart() noexcept = 0;

    /// Loads the next record and moves the cursor past it. Returns false, with the cursor unmoved, if it cannot.
    virtual bool take(token_tree::handle& row) = 0;
};

/// Finds the records of JSON text, one after another, and gives each as tokens in `tree()`.
///
/// Most records are objects that simply follow the last one in a batch that is already indexed, and `advance` takes
/// those inline. Everything else goes through `step`, which hands the work to one of these parts:
/// - `input_cursor` holds the input, and `record_loader` turns one record into tokens;
/// - `line_framer` finds records where none may span lines;
/// - `list_framer` finds those inside a top-level value, and `array_judge` says whether an array holds records;
/// - `broken_record` finds the end of a record with a syntax fault, where reading can go on.
class scanner {
public:
    using tree_type = token_tree;
    using handle = token_tree::handle;

    /// `row` is null if there is no schema. It and `state`, which receives the faults, must outlive the scanner.
    ROWLENS_DECL scanner(rowlens::detail::record_state& state, const schema* row, const options& given);
    /// Makes a scanner with the default options.
    ROWLENS_DECL scanner(rowlens::detail::record_state& state, const schema* row);
    scanner(const scanner&) = delete;
    scanner& operator=(const scanner&) = delete;
    ~scanner();

    ROWLENS_DECL void restart(std::string_view text);
    ROWLENS_DECL void restart(byte_stream& stream);
    ROWLENS_DECL void restart(rowlens::detail::input_range& range);

    /// Does what `restart` does, but is quicker for a text that holds one short record.
    ROWLENS_DECL void start_message(std::string_view text);

    /// Starts over on `text`, and gives it as the only record, if the loader's `take_message` takes it.
    ROWLENS_DECL bool take_message(std::string_view text, handle& row);

    /// Moves to the next record, and returns false at the end. For a record that it cannot give, it reports a fault.
    ROWLENS_INLINE bool advance(handle& row) {
        if (in_run_ && loader_.take_next_object(in_list_, row)) return true;
        return (shortcut_ && shortcut_->take(row)) || step(row);
    }

    /// Returns true only if nothing follows the current record. It reads no more input to find out.
    [[nodiscard]] bool exhausted() const noexcept {
        const input_cursor& input = loader_.input();
        if (!in_run_ || in_list_ || !input.is_complete()) return false;
        for (const char c : input.from(input.end)) {
            if (!input.is_space(static_cast<unsigned char>(c))) return false;
        }
        return true;
    }

    [[nodiscard]] token_tree& tree() noexcept { return loader_.tree(); }
    [[nodiscard]] const token_tree& tree() const noexcept { return loader_.tree(); }

    // These describe the current record, as `record_state` explains.

    std::uint64_t record_line() noexcept { return input().record_line(); }
    std::uint64_t record_offset() noexcept { return input().begin; }
    ROWLENS_DECL std::string_view record_text();
    [[nodiscard]] ROWLENS_DECL bool record_shares_line() const noexcept;
    [[nodiscard]] std::optional<std::string_view> record_key() const noexcept { return lists_.key(); }
    std::string value_path(std::uint64_t offset) { return tree().path_to(loader_.row(), offset); }

    // A shortcut works through these.

    void set_shortcut(std::unique_ptr<record_shortcut> shortcut) noexcept { shortcut_ = std::move(shortcut); }
    [[nodiscard]] record_loader& loader() noexcept { return loader_; }

    /// Returns whether the last record was loaded at the top level or in a list, so that the next may simply follow it.
    [[nodiscard]] bool in_run() const noexcept { return in_run_; }

    /// Returns whether that would be so if the input were no split. The next record then follows if it is on one line.
    [[nodiscard]] bool in_run_of_split() const noexcept { return in_run_of_split_; }
    [[nodiscard]] bool in_list() const noexcept { return in_list_; }

private:
    struct without_path {};
    ROWLENS_DECL scanner(rowlens::detail::record_state& state, const schema* row, const options& given, without_path);

    input_cursor& input() noexcept { return loader_.input(); }

    ROWLENS_DECL void start() noexcept;
    bool step(handle& row);
    ROWLENS_DECL found step_by_lines(handle& row);
    ROWLENS_DECL found step_in_list(handle& row);
    ROWLENS_DECL found step_at_top(handle& row);
    ROWLENS_DECL found start_path(int c, handle& row);
    ROWLENS_DECL std::optional<framing> judge_array();
    ROWLENS_DECL bool range_ends_at(std::uint64_t boundary);
    ROWLENS_DECL bool offer_boundary(std::uint64_t boundary);
    ROWLENS_DECL found mark_broken() noexcept;
    void pass_broken_record();

    bool in_run_ = false;
    bool in_run_of_split_ = false;
    bool in_list_ = false;
    record_loader loader_;
    std::unique_ptr<record_shortcut> shortcut_;
    line_framer lines_;
    list_framer lists_;

    const schema* row_;
    framing framing_;
    std::size_t header_lines_;
    bool by_lines_;

    bool at_head_ = true;
    bool took_message_ = false;  // Nothing but `take_message` has run since the last start.
    bool is_broken_ = false;     // The current record has a syntax fault, and has not been passed over yet.
    array_history arrays_;
    std::size_t last_size_ = 0;
    // Only a restart on a range sets this to `offer_boundary`, so a program with no ranges compiles no code for them.
    bool (scanner::*at_boundary_)(std::uint64_t) = nullptr;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/framing/scanner.ipp>
#endif
