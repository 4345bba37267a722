#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <rowlens/columns/detail/filler.hpp>
#include <rowlens/json/detail/columns/children.hpp>
#include <rowlens/json/detail/columns/field_columns.hpp>
#include <rowlens/json/detail/columns/repeated_keys.hpp>
#include <rowlens/json/detail/columns/scalar_columns.hpp>
#include <rowlens/view/detail/convert.hpp>

namespace rowlens::json::detail {

/// Appends many values of one type to its column, and to the columns below that, a column at a time.
///
/// It has no rules of its own. It does in bulk what is spelt in the usual way, and asks the source for each other
/// value. If the source reports a fault, or a column cannot hold a value, it stops; its caller then takes back what
/// was appended, and has that value's record read on its own.
class column_binder {
public:
    using values = std::span<std::uint32_t>;

    /// `from` must outlive it.
    explicit column_binder(text_source& from) : from_{from}, histories_(from.layout().nodes().size()) {
        for (const node& type : from.layout().nodes()) {
            const std::size_t place = type.kind == type_kind::struct_ ? structs_.size() : lists_.size();
            places_.push_back(static_cast<std::uint32_t>(place));
            if (type.kind == type_kind::struct_) structs_.emplace_back();
            if (type.kind == type_kind::array || type.kind == type_kind::map) lists_.emplace_back();
        }
    }

    /// Returns whether this class can fill `column`: it has no union, and no value but a map's key is required.
    static bool suits(const arrow_column& column) {
        return column.kind != type_kind::union_ && std::ranges::all_of(column.children, [&](const arrow_column& child) {
                   const bool is_key = column.kind == type_kind::map && &child == column.children.data();
                   return child.declared->ignored || ((child.nullable || is_key) && suits(child));
               });
    }

    /// Appends the records that these tokens open. The children of `root` take the `taken` fields, in that order.
    /// Returns false if it stopped, as it does if the structs have more than `cells_per_token` fields for each token.
    bool append_records(values records, std::span<const std::size_t> taken, arrow_column& root,
                        std::size_t cells_per_token) {
        cells_ = 0;
        sparse_from_ = cells_per_token * (arrays().ends[records.back()] - records.front());
        parked_ = arrays().ends[records.front()] - 1;
        return append_structs(from_.layout().root(), records, root,
                              [taken](std::size_t child) { return taken[child]; });
    }

    /// After it has stopped: the token of the value at which it did, or 0 if no one value is the cause.
    [[nodiscard]] std::uint32_t stopped_at() const noexcept { return stopped_at_; }

private:
    /// Every field of every struct takes room, even if it is absent. A run that has more of them is cut short.
    static constexpr std::size_t most_cells = std::size_t{1} << 20U;

    /// Appends the values at `tokens`, where 0 is NULL. It may overwrite them.
    bool append(const node& type, values tokens, arrow_column& column) {
        if (tokens.empty()) return true;
        if (type.supplied) return append_one_by_one(type, tokens, column);
        if (column.is_printed) return append_printed(type, tokens, column);
        switch (type.kind) {
        case type_kind::struct_: return append_structs(type, tokens, column, std::identity{});
        case type_kind::array: return append_arrays(type, tokens, column);
        case type_kind::map: return append_maps(type, tokens, column);
        case type_kind::boolean: return append_fixed<bool>(type, tokens, column);
        case type_kind::int8: return append_fixed<std::int8_t>(type, tokens, column);
        case type_kind::int16: return append_fixed<std::int16_t>(type, tokens, column);
        case type_kind::int32: return append_fixed<std::int32_t>(type, tokens, column);
        case type_kind::int64: return append_fixed<std::int64_t>(type, tokens, column);
        case type_kind::float32: return append_fixed<float>(type, tokens, column);
        case type_kind::float64: return append_fixed<double>(type, tokens, column);
        default:
            return is_plain_text(column) ? append_strings(type, tokens, column)
                                         : append_one_by_one(type, tokens, column);
        }
    }

    bool append_printed(const node& type, values tokens, arrow_column& column) {
        switch (type.kind) {
        case type_kind::boolean: return append_as_written<bool, type_kind::boolean>(type, tokens, column);
        case type_kind::int32: return append_as_written<std::int32_t, type_kind::int32>(type, tokens, column);
        case type_kind::int64: return append_as_written<std::int64_t, type_kind::int64>(type, tokens, column);
        case type_kind::float64: return append_as_written<double, type_kind::float64>(type, tokens, column);
        default: return append_one_by_one(type, tokens, column);
        }
    }

    static bool is_plain_text(const arrow_column& column) noexcept {
        return (column.kind == type_kind::string || column.kind == type_kind::varchar) && column.width == 0;
    }

    [[nodiscard]] index::arrays arrays() const noexcept { return index::arrays{from_.tree().indexed()}; }

    /// Always returns false.
    bool stop_at(std::uint32_t token) noexcept {
        stopped_at_ = token;
        return false;
    }

    /// `fault` is the token at which a fault was reported, or 0.
    bool goes_on(std::uint32_t fault) noexcept { return fault == 0 || stop_at(fault); }

    /// `field_of` gives the position of the field that a child of `column` takes.
    template <class FieldOf>
    bool append_structs(const node& type, values tokens, arrow_column& column, FieldOf field_of) {
        cells_ += tokens.size() * type.size;
        if (cells_ > sparse_from_) return stop_at(0);
        if (cells_ > most_cells) return stop_at(std::ranges::max(tokens.first(tokens.size() / 2 + 1)));
        field_columns& fields = structs_[places_[type.id]];
        if (!goes_on(fields.bind(from_, type, tokens, parked_, column))) return false;
        for (std::size_t child = 0; child < column.children.size(); ++child) {
            const std::size_t index = field_of(child);
            const node& field = type.children[index];
            if (field.ignored) continue;
            column.children[child].pad_to(column.length);
            if (!append(field, fields.field(index), column.children[child])) return false;
        }
        column.length += tokens.size();
        return true;
    }

    bool append_arrays(const node& type, values tokens, arrow_column& column) {
        child_lister& elements = lists_[places_[type.id]];
        if (!find_containers(tokens, token::open, column)) return append_one_by_one_as_arrays(type, tokens, column);
        elements.list<1>(arrays(), tokens);
        return append_offsets(elements, column) && append(type.children[0], elements.values(), column.children[0]);
    }

    /// This is for a column in which some value is no array, but may stand for one.
    ROWLENS_OUTLINE bool append_one_by_one_as_arrays(const node& type, values tokens, arrow_column& column) {
        column.truncate(column.length);
        std::vector<std::uint32_t> elements;
        for (const std::uint32_t value : tokens) {
            const std::uint32_t opened = from_.open_array(value, type);
            if (has_fault(from_)) return stop_at(value);
            if (opened == 0) column.nulls.push_back(static_cast<std::uint32_t>(column.length));
            std::uint32_t element = 0;
            for (auto at = from_.elements(opened, type); from_.next_element(at, type, element);)
                elements.push_back(element);
            column.push_offset(column.children[0].length + elements.size());
        }
        return append(type.children[0], elements, column.children[0]);
    }

    bool append_maps(const node& type, values tokens, arrow_column& column) {
        child_lister& entries = lists_[places_[type.id]];
        if (!find_containers(tokens, token::open | token::brace, column)) return false;
        entries.list<2>(arrays(), tokens);
        const values found = entries.values();
        keys_.clear();
        const values keys{keys_.room(found.size()), found.size()};
        std::ranges::transform(found, keys.begin(), [](std::uint32_t value) { return value - 1; });
        const std::size_t first_key = column.children[0].length;
        return append_offsets(entries, column) && append(type.children[0], keys, column.children[0]) &&
               check_keys(type, tokens, entries.ends(), column.children[0], first_key) &&
               append(type.children[1], found, column.children[1]);
    }

    /// Appends the NULLs among `tokens` to the column's list, and makes them 0. Stops at any other value that does not
    /// start with `opener`.
    ROWLENS_OUTLINE bool find_containers(values tokens, std::uint8_t opener, arrow_column& column) {
        const index::arrays in = arrays();
        std::uint32_t* nulls = column.nulls.room(tokens.size());
        for (std::size_t row = 0; row < tokens.size(); ++row) {
            std::uint32_t& value = tokens[row];
            if (condition{value != 0}.select(in.tokens[value], opener) != opener) {
                if (from_.kind(value) != value_kind::null) return stop_at(value);
                value = 0;
            }
            *nulls = static_cast<std::uint32_t>(column.length + row);
            nulls += condition{value == 0}.count();
        }
        column.nulls.commit(nulls);
        return true;
    }

    bool append_offsets(const child_lister& children, arrow_column& column) {
        const std::size_t before = column.children[0].length;
        if (before + children.ends().back() > INT32_MAX) return stop_at(0);
        std::int32_t* offsets = column.values.offsets.room(children.ends().size());
        for (const std::uint32_t end : children.ends()) *offsets++ = static_cast<std::int32_t>(before + end);
        column.values.offsets.commit(offsets);
        column.length += children.ends().size();
        return true;
    }

    /// Has the source judge each map whose keys may not be distinct. `keys` holds them from the row `first` on.
    ROWLENS_OUTLINE bool check_keys(const node& type, values maps, std::span<const std::uint32_t> ends,
                                    const arrow_column& keys, std::size_t first) {
        const auto& [text, offsets] = keys.values;
        if (is_plain_text(keys) && !repeated_keys_.may_repeat(ends, offsets.data() + first, text.data())) return true;
        for (const std::uint32_t map : maps) {
            from_.open_map(map, type);
            if (has_fault(from_)) return stop_at(map);
        }
        return true;
    }

    template <class T>
    bool append_fixed(const node& type, values tokens, arrow_column& column) {
        return goes_on(scalars_.append_fixed<T>(from_, type, tokens, histories_[type.id], column));
    }

    template <class T, type_kind Kind>
    bool append_as_written(const node& type, values tokens, arrow_column& column) {
        return goes_on(scalars_.append_printed<T, Kind>(from_, type, tokens, histories_[type.id], column));
    }

    bool append_strings(const node& type, values tokens, arrow_column& column) {
        const std::size_t length = column.length;
        const std::size_t size = column.values.data.size();
        if (!goes_on(scalars_.append_strings(from_, type, tokens, histories_[type.id], column))) return false;
        const bool is_lowered = type.role == node_role::map_key && from_.keys().prepared().rules().lowers_keys;
        if (!is_lowered || !has_capitals(column.values.data.view().substr(size))) return true;
        // The loops have copied these keys as they were written.
        column.truncate(length);
        return append_one_by_one(type, tokens, column);
    }

    static bool has_capitals(std::string_view text) noexcept {
        std::uint8_t found = 0;
        for (const char c : text) found |= static_cast<std::uint8_t>(static_cast<std::uint8_t>(c - 'A') < 26);
        return found != 0;
    }

    ROWLENS_OUTLINE bool append_one_by_one(const node& type, values tokens, arrow_column& column) {
        return rowlens::detail::with_scalar_type(type.kind, [&](auto scalar) {
            std::size_t weight = 0;
            for (const std::uint32_t value : tokens) {
                if (!rowlens::detail::read_scalar(from_, value, type, scalar)) {
                    if (has_fault(from_)) return stop_at(value);
                    column.push_null();
                } else if (column.is_printed) {
                    append_printed_text(column.values.data, scalar);
                    column.push_offset(column.values.data.size());
                } else if (!rowlens::detail::append_scalar(column, scalar, weight)) {
                    return stop_at(value);
                }
            }
            // `repeated_keys_` needs a word of room after the text.
            if (column.has_offsets()) column.values.data.room(sizeof(std::uint64_t));
            return true;
        });
    }

    text_source& from_;
    // For each node id, this gives a struct's place in `structs_`, or a list's or map's place in `lists_`.
    std::vector<std::uint32_t> places_;
    std::vector<field_columns> structs_;
    std::vector<child_lister> lists_;
    std::vector<column_history> histories_;  // This is indexed by node id.
    scalar_columns scalars_;
    buffer<std::uint32_t> keys_;
    repeated_key_finder repeated_keys_;
    std::size_t cells_ = 0;        // The fields of the run's structs so far.
    std::size_t sparse_from_ = 0;  // With more of them than this, the run is too sparse.
    std::uint32_t parked_ = 0;
    std::uint32_t stopped_at_ = 0;
};

}  // namespace rowlens::json::detail
