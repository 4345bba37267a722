#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/json/detail/binding/token_tree.hpp>
#include <rowlens/json/detail/framing/input_cursor.hpp>
#include <rowlens/json/detail/framing/lenient.hpp>
#include <rowlens/json/detail/index/builder.hpp>
#include <rowlens/json/options.hpp>

namespace rowlens::json::detail {

template <class Tree>
struct binding;

/// Fills the index of `tree` from `index_rules::padded_copy` as the full index would, and binds the object that is the
/// whole text to `row`. Returns false if the text does not suit it.
using message_indexer = bool (*)(index& into, const index_rules& rules, const token_tree& tree,
                                 binding<token_tree>& row);

/// Turns the record at the cursor into tokens. It owns the cursor and the token tree.
///
/// Records are indexed in batches. A record that the index does not accept goes to the lenient parser, which either
/// says what is wrong with it or rewrites it as strict JSON, and the rewritten text is then indexed on its own.
class record_loader {
public:
    using handle = token_tree::handle;

    // A batch and its index should stay in the second-level cache. After a fault the batch starts small, because all
    // that was indexed past the fault is wasted, and it doubles each time it is used up. So dirty input stays linear.
    static constexpr std::size_t largest_batch = index::usual_size / 2;  // It may run on to the end of a line.
    static constexpr std::size_t smallest_batch = 256;

    ROWLENS_DECL record_loader(rowlens::detail::record_state& state, const options& given);

    [[nodiscard]] token_tree& tree() noexcept { return tree_; }
    [[nodiscard]] const token_tree& tree() const noexcept { return tree_; }
    [[nodiscard]] input_cursor& input() noexcept { return input_; }
    [[nodiscard]] const input_cursor& input() const noexcept { return input_; }
    [[nodiscard]] const lenient_parser& parser() const noexcept { return parser_; }

    /// Returns the token that opens the record that was loaded last.
    [[nodiscard]] handle row() const noexcept { return row_; }

    /// Forgets the last input. Call it after restarting the cursor.
    ROWLENS_DECL void restart() noexcept;

    /// Indexes the whole input at once if it is one short object, so that `take_next_object` can give it.
    ROWLENS_DECL void index_message();

    /// Gives the whole input as one record, bound to the row, if the `message_indexer` takes all of it.
    ROWLENS_DECL bool take_message(handle& row);

    /// Makes `take_message` use `indexer`. `row` must outlive the loader's use.
    void prefer_for_messages(message_indexer indexer, binding<token_tree>& row) noexcept {
        message_indexer_ = indexer;
        message_row_ = &row;
    }

    /// Sizes the next batch as if the last one had started with the current record.
    void keep_next_batch_small() noexcept {
        is_first_batch_ = false;
        batch_begin_ = input_.begin;
    }

    /// Takes the batch's next record if it is an object with only blanks before it, or a comma if it is `in_list`.
    /// Returns false if that does not apply; the caller then finds the next record itself, and calls `load`.
    ROWLENS_INLINE bool take_next_object(bool in_list, handle& row) noexcept {
        const index& batch = tree_.indexed();
        const handle opener = next_ + (in_list ? 1 : 0);
        if (opener >= batch.limit || !tree_.is_object(opener)) return false;
        if (in_list && batch.tokens[next_] != token::comma) return false;
        return offset_of(opener) < input_.stop() && take(opener, row);
    }

    /// Makes a record that was taken from the current batch the last one again, so that those after it come next.
    void go_back_to(handle opener) noexcept { take(opener, row_); }

    /// Loads the record that opens at the cursor's `begin`, and moves `end` past it. Returns false after a fault that
    /// leaves the record's end unknown. Text that is not UTF-8 is a fault too, but the end is known, so that gives
    /// true.
    ROWLENS_DECL bool load(handle& row, bool resumable);

    /// Returns the end of the record at `begin` if the index accepts it within `size` bytes, and otherwise 0.
    ROWLENS_DECL std::uint64_t accepted_end(std::size_t size);

    // These run the lenient parser at `offset`, and return false after a fault. The first two read as much input as
    // they need; the last takes only `text`, which is the rest of a line.

    ROWLENS_DECL bool parse_value(std::uint64_t offset, bool resumable);
    ROWLENS_DECL bool parse_key(std::uint64_t offset);
    ROWLENS_DECL bool parse_in_line(std::uint64_t offset, std::string_view text);

    /// Counts or reports the bytes that were not UTF-8 in what was just parsed at `begin`.
    ROWLENS_DECL void check_encoding();

    /// Returns whether an earlier fault already decides the message for a record from `begin` on. A reader that started
    /// here would word that differently, so no range of the input may end here.
    [[nodiscard]] bool has_fault_ahead() const noexcept {
        return !unclosed_at_error_.empty() && unclosed_at_error_[0] >= input_.begin;
    }

private:
    using parser_step = verdict (lenient_parser::*)(std::string_view);

    [[nodiscard]] ROWLENS_INLINE std::uint64_t offset_of(handle token) const noexcept {
        return tree_.batch_offset() + tree_.indexed().positions[token];
    }

    [[nodiscard]] ROWLENS_INLINE std::uint64_t end_of(handle opener) const noexcept {
        return offset_of(tree_.indexed().ends[opener] - 1) + 1;
    }

    /// Returns false if the record is too large.
    ROWLENS_INLINE bool take(handle opener, handle& row) noexcept {
        const std::uint64_t begin = offset_of(opener);
        const std::uint64_t end = end_of(opener);
        if (end - begin > input_.max_bytes()) [[unlikely]] {
            return false;
        }
        input_.begin = begin;
        input_.end = end;
        row = row_ = opener;
        next_ = tree_.indexed().ends[opener];
        return true;
    }

    ROWLENS_DECL bool pad_message(std::size_t longest);
    ROWLENS_DECL bool find_in_batch() noexcept;
    void index_batch(std::size_t least);
    ROWLENS_DECL void index_text(std::string_view text, std::size_t wanted_size, const origin* origins);
    bool parse(std::uint64_t offset, parser_step step, bool resumable);
    void report(verdict found, std::uint64_t offset, std::string_view text, std::string_view what_ends, bool resumable);
    void remember_fault(verdict found, std::uint64_t offset, bool resumable);
    bool report_known_fault(bool resumable);
    void fail_too_deep(std::uint64_t offset, bool resumable);
    void fail_encoding(std::uint64_t offset, bool resumable);

    token_tree tree_;
    handle next_ = 1;  // The token after the last record that was taken.
    handle row_ = 0;
    input_cursor input_;
    lenient_parser parser_;
    index_builder build_;
    index_rules rules_;
    std::uint64_t batch_begin_ = 0;
    bool is_first_batch_ = true;
    bool replaces_invalid_text_;
    bool message_is_cut_short_ = false;
    rowlens::detail::text_buffer padded_message_;
    message_indexer message_indexer_ = nullptr;
    binding<token_tree>* message_row_ = nullptr;

    // After a fault, reading may resume at a container that was open at it, and would get just as far again. These
    // remember such containers, last first, so that reading stays linear.
    rowlens::detail::plain_vector<std::uint64_t> unclosed_at_error_;
    std::uint64_t error_offset_ = 0;
    rowlens::detail::plain_vector<deep_container> too_deep_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/framing/record_loader.ipp>
#endif
