#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <rowlens/json/options.hpp>
#include <rowlens/view/source.hpp>

namespace rowlens::json::detail {

/// Presents a scanner and its tree as the engine of a reader with no schema. It only passes calls on.
/// `Scanner` is `scanner` for text, or `value_scanner` for Boost.JSON's values.
template <class Scanner>
class tree_engine : public rowlens::detail::record_state {
public:
    using tree_type = typename Scanner::tree_type;
    using handle = typename tree_type::handle;
    using cursor = typename tree_type::cursor;

    /// `row` is null if there is no schema. Otherwise it must outlive the reading.
    tree_engine(const schema* row, const options& given) : scanner_{*this, row, given} {}
    explicit tree_engine(const schema* row) : scanner_{*this, row} {}

    [[nodiscard]] Scanner& records() noexcept { return scanner_; }
    [[nodiscard]] tree_type& tree() noexcept { return scanner_.tree(); }
    [[nodiscard]] const tree_type& tree() const noexcept { return scanner_.tree(); }

    // These are what `basic_reader` asks of an engine.

    template <class Input>
    void restart(Input& input) {
        scanner_.restart(input);
    }
    void start_message(std::string_view text) { scanner_.start_message(text); }
    ROWLENS_INLINE bool advance(handle& row) { return scanner_.advance(row); }
    [[nodiscard]] bool exhausted() const noexcept { return scanner_.exhausted(); }

    std::uint64_t record_line() final { return scanner_.record_line(); }
    std::uint64_t record_offset() final { return scanner_.record_offset(); }
    std::string_view record_text() final { return scanner_.record_text(); }
    bool record_shares_line() final { return scanner_.record_shares_line(); }
    std::optional<std::string_view> record_key() final { return scanner_.record_key(); }
    std::string value_path(std::uint64_t offset) final { return scanner_.value_path(offset); }

    // These are what the concept `tree` asks, and a few more that sources build on.

    [[nodiscard]] value_kind kind(handle value) const noexcept { return tree().kind(value); }
    ROWLENS_INLINE std::string_view text(handle value) { return tree().text(value); }
    [[nodiscard]] ROWLENS_INLINE cursor children(handle value) const noexcept { return tree().children(value); }
    ROWLENS_INLINE bool next_child(cursor& at, handle& value) const noexcept { return tree().next_child(at, value); }
    ROWLENS_INLINE bool next_member(cursor& at, handle& key, handle& value) const noexcept {
        return tree().next_member(at, key, value);
    }
    [[nodiscard]] ROWLENS_INLINE bool is_object(handle value) const noexcept { return tree().is_object(value); }
    [[nodiscard]] ROWLENS_INLINE bool is_array(handle value) const noexcept { return tree().is_array(value); }
    [[nodiscard]] std::uint64_t offset(handle value) const noexcept { return tree().offset(value); }

    // The tree's quick tests. Flattening and inference use them where an engine has them.
    ROWLENS_INLINE bool as_written(handle value, std::string_view& found) const noexcept {
        return tree().as_written(value, found);
    }
    ROWLENS_INLINE bool plain_string(handle value, std::string_view& found) const noexcept {
        return tree().plain_string(value, found);
    }

    [[nodiscard]] std::string_view raw(handle value) const noexcept
        requires requires(const tree_type& values, handle any) { values.raw(any); }
    {
        return tree().raw(value);
    }

private:
    Scanner scanner_;
};

}  // namespace rowlens::json::detail
