#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <rowlens/core/field_path.hpp>
#include <rowlens/json/detail/framing/record_loader.hpp>

namespace rowlens::json::detail {

/// What one step of framing has found.
enum class found : std::uint8_t {
    nothing,  ///< It has moved the cursor, and must be called again.
    record,   ///< It has loaded a record, or reported a fault.
    end,      ///< The input, or the range of it that is being read, has ended.
};

/// Finds the records inside a top-level value: the elements of a list, or those at the path in `options::records`.
/// It walks the containers around the records one child at a time, so they can be of any size.
class list_framer {
public:
    enum class role : std::uint8_t {
        record_list,    ///< An array whose elements are records.
        record_object,  ///< An object whose members are records, as a last `*` asks.
        path_array,     ///< An array on the way, each element of which is searched.
        path_object,    ///< An object on the way, one member of which is searched.
    };

    struct container {
        role is = role::record_list;
        std::size_t names_matched = 0;  ///< How many names of the path lead to it.
        bool at_start = true;           ///< No child has been read, so no separator is due.
        bool has_match = false;         ///< It has had the member that the path names.

        friend bool operator==(const container&, const container&) = default;
    };

    /// All that the framer knows between two records.
    struct position {
        rowlens::detail::plain_vector<container> open{};  ///< Outermost first.
        std::string key{};                                ///< The key of the current member of a `record_object`.
        std::uint64_t line = 0;                           ///< Where the top-level value starts, if there is a path.
        bool has_records = false;  ///< The top-level value has had a place for records, even an empty one.

        friend bool operator==(const position& a, const position& b) noexcept {
            return std::equal(a.open.begin(), a.open.end(), b.open.begin(), b.open.end()) && a.key == b.key &&
                   a.line == b.line && a.has_records == b.has_records;
        }
    };

    /// The framer has no path until `set_path` is called.
    ROWLENS_DECL list_framer(record_loader& loader, const options& given, bool has_schema);

    /// Takes `options::records`, which is not empty. Throws `errc::usage` for a path that has a position.
    void set_path(std::string_view records);

    void restart() noexcept { at_.open.clear(); }
    void resume(const position& at) { at_ = at; }

    /// Returns the position from which another reader can start on the record at the cursor.
    [[nodiscard]] position position_at_record() const;

    [[nodiscard]] bool has_path() const noexcept { return !path_.text().empty(); }
    [[nodiscard]] bool is_open() const noexcept { return !at_.open.empty(); }
    [[nodiscard]] bool in_list() const noexcept { return is_open() && at_.open.back().is == role::record_list; }

    /// Returns the key of the current record, if the path ends in `*`.
    [[nodiscard]] std::optional<std::string_view> key() const noexcept {
        return is_keyed_ && is_open() ? std::optional<std::string_view>{at_.key} : std::nullopt;
    }

    /// Enters the top-level array at the cursor as a list of records.
    ROWLENS_DECL void enter_list();

    /// Enters the top-level value at the cursor, which starts with `c`, in search of the path.
    ROWLENS_DECL void enter_path(int c);

    /// Moves the cursor to the innermost container's next child or closer, and returns its first byte; 0 after a fault.
    ROWLENS_DECL int next_child();

    /// Deals with the child or closer that `next_child` has found. `loaded` is set if it loads a record.
    ROWLENS_DECL found take_child(int c, record_loader::handle& row, bool& loaded);

    /// Reports that the top-level value has the `problem` at the path.
    found fail_path(std::string_view problem, bool resumable);

    /// Notes the line of the top-level value at the cursor, for `fail_path`.
    void mark_line() noexcept { at_.line = input_.record_line(); }

private:
    found enter(role is, std::size_t names_matched);
    ROWLENS_DECL found leave();
    found take_record(int c, record_loader::handle& row, bool& loaded);
    ROWLENS_DECL found take_member(record_loader::handle& row, bool& loaded);
    ROWLENS_DECL found search_value(int c, std::size_t names_matched, record_loader::handle& row, bool& loaded);
    found skip_value();
    ROWLENS_DECL void mark_records() noexcept;
    [[nodiscard]] ROWLENS_DECL bool has_passed_array() const noexcept;

    record_loader& loader_;
    input_cursor& input_;
    field_path path_;
    std::size_t name_count_ = 0;  // These are all the steps of the path but a last `*`.
    bool is_keyed_ = false;
    framing framing_;
    position at_;
    std::string last_key_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/framing/list_framer.ipp>
#endif
