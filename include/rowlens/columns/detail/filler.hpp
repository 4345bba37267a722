#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/columns/detail/column.hpp>
#include <rowlens/core/detail/numbers/print.hpp>
#include <rowlens/view/detail/convert.hpp>

namespace rowlens::detail {

inline constexpr const char* not_nullable = "it has no value, but its column is not nullable";

/// Converts `value` to a count of `unit`. Returns false if it is finer than the unit, or outside its range.
inline bool to_ticks(timestamp value, time_unit unit, std::int64_t& ticks) noexcept {
    const std::int32_t part = unit == time_unit::millis   ? value.nanoseconds / 1'000'000
                              : unit == time_unit::micros ? value.nanoseconds / 1'000
                                                          : value.nanoseconds;
    const int128 whole = int128{value.seconds} * ticks_per_second(unit) + part;
    ticks = static_cast<std::int64_t>(whole);
    return ticks == whole && std::int64_t{part} * nanoseconds_per_second == value.nanoseconds * ticks_per_second(unit);
}

/// Appends to a column in `time_unit::int96`. Returns false if the day is past its range.
inline bool append_int96(arrow_column& column, timestamp value) {
    const floor_division day{value.seconds, seconds_per_day};
    const std::int64_t nanoseconds = day.remainder * nanoseconds_per_second + value.nanoseconds;
    const auto julian_day = static_cast<std::int32_t>(day.quotient + julian_day_of_1970);
    if (julian_day < 0 || julian_day != day.quotient + julian_day_of_1970) return false;
    std::array<char, int96_size> packed{};
    std::memcpy(packed.data(), &nanoseconds, sizeof nanoseconds);
    std::memcpy(packed.data() + sizeof nanoseconds, &julian_day, sizeof julian_day);
    column.push(packed);
    return true;
}

/// Appends a scalar to a column of its kind, and adds to `weight` the bytes taken. Returns false if the scalar does not
/// fit.
template <class T>
ROWLENS_INLINE bool append_scalar(arrow_column& column, const T& scalar, std::size_t& weight) {
    if constexpr (std::same_as<T, std::string_view> || std::same_as<T, bytes>) {
        const std::string_view text{reinterpret_cast<const char*>(scalar.data()), scalar.size()};
        weight += sizeof(std::int32_t) + text.size();
        if (column.is_uuid) [[unlikely]] {
            std::array<char, uuid_size> packed{};
            if (!parse_uuid(text, packed.data())) return false;
            column.push(packed);
        } else {
            column.values.data.append(text);
            column.push_offset(column.values.data.size());
        }
        return true;
    } else if constexpr (std::same_as<T, timestamp>) {
        if (column.unit == time_unit::int96) [[unlikely]] {
            if (!append_int96(column, scalar)) return false;
        } else {
            std::int64_t ticks = 0;
            if (!to_ticks(scalar, column.unit, ticks)) return false;
            column.push(ticks);
        }
    } else if constexpr (std::same_as<T, decimal_value>) {
        const auto digits = static_cast<std::size_t>(column.declared->type.precision());
        if (magnitude_of(scalar.unscaled) >= power_of_ten(digits)) return false;
        column.push(scalar.unscaled);
    } else {
        column.push(scalar);
    }
    weight += column.width;
    return true;
}

/// Appends a scalar that `append_scalar` has refused, without its finer digits, if it is a timestamp and the column
/// truncates. Returns false if nothing was appended.
template <class T>
bool append_truncated(arrow_column& column, T scalar, std::size_t& weight, arrow_losses& losses) {
    if constexpr (std::same_as<T, timestamp>) {
        const auto tick = static_cast<std::int32_t>(nanoseconds_per_second / ticks_per_second(column.unit));
        scalar.nanoseconds -= scalar.nanoseconds % tick;
        if (column.truncates && append_scalar(column, scalar, weight)) {
            if (losses.truncated_timestamps++ == 0) losses.first_truncated = column.declared->name;
            return true;
        }
    }
    return false;
}

/// Says why `append_scalar` has refused a value.
template <class T>
ROWLENS_COLD std::string misfit(const arrow_column& column, const T& scalar) {
    std::array<char, max_scalar_size> room{};
    const auto printed = [&room](const auto& value) {
        return std::string_view{room.data(), print(room.data(), value)};
    };
    if constexpr (std::same_as<T, timestamp>) {
        constexpr std::array<std::string_view, 4> units{"milliseconds", "microseconds", "nanoseconds (1677 to 2262)",
                                                        "int96"};
        return fmt::format(
            "the timestamp {} does not fit {} exactly; the option timestamp_unit sets the unit{}", printed(scalar),
            units[static_cast<std::size_t>(column.unit)],
            column.unit < time_unit::nanos ? ", and the option truncate_timestamps cuts finer digits" : "");
    } else if constexpr (std::same_as<T, decimal_value>) {
        return fmt::format("{} has too many digits for {}", printed(scalar), brief_type{&column.declared->type});
    } else if constexpr (std::same_as<T, std::string_view>) {
        return fmt::format("expected a uuid of 8-4-4-4-12 hex digits, found \"{}\"", excerpt{scalar});
    } else {
        return {};
    }
}

/// A sink for `walk` that appends one value to a column of the same type. After a throw, truncate the column.
class arrow_filler {
public:
    /// `origin`, if there is one, is told of a value that does not fit; so its line is known, and its `on_error` holds.
    arrow_filler(arrow_column& root, std::size_t& weight, arrow_losses& losses, record_state* origin) noexcept
        : root_{root}, weight_{weight}, losses_{losses}, origin_{origin} {}

    ROWLENS_OUTLINE void null(const node& type) {
        if (open_ != nullptr && open_->kind == type_kind::struct_ && open_child(type).may_be_short()) {
            weight_ += null_weight;
            return;
        }
        arrow_column& column = enter(type);
        if (!column.nullable) [[unlikely]] {
            refuse(type, column, not_nullable);
        }
        push_null(type, column);
    }

    template <class T>
    ROWLENS_INLINE void value(const node& type, const T& scalar) {
        arrow_column& column = enter(type);
        if (!append_scalar(column, scalar, weight_)) [[unlikely]] {
            if (append_truncated(column, scalar, weight_, losses_)) return;
            refuse(type, column, misfit(column, scalar));
            push_null(type, column);
        }
    }

    ROWLENS_INLINE void begin(const node& type) {
        arrow_column& column = enter(type);
        column.parent = open_;
        open_ = &column;
    }

    ROWLENS_INLINE void end(const node& type) {
        arrow_column& column = *std::exchange(open_, open_->parent);
        if (column.has_fields()) {
            ++column.length;
            if (type.kind == type_kind::union_) weight_ += column.fill_fields();
        } else {
            column.push_offset(column.children.front().length);
            weight_ += sizeof(std::int32_t);
        }
    }

private:
    ROWLENS_INLINE arrow_column& open_child(const node& type) noexcept {
        return open_->children[type.id - type.parent->children->id];
    }

    /// Returns the column of `type`, ready for its next value.
    ROWLENS_INLINE arrow_column& enter(const node& type) {
        if (open_ == nullptr) return root_;
        arrow_column& column = open_child(type);
        if (open_->has_fields()) column.pad_to(open_->length);
        return column;
    }

    /// A stored union has exactly one member set, so one whose member is NULL is NULL itself.
    void push_null(const node& type, arrow_column& column) {
        weight_ += column.push_null();
        if (open_ != nullptr && type.role == node_role::union_member) ++losses_.union_tags;
        const node* inner = &type;
        for (arrow_column* outer = open_; outer != nullptr && inner->role == node_role::union_member && outer->nullable;
             outer = outer->parent, inner = inner->parent) {
            outer->nulls.push_back(static_cast<std::uint32_t>(outer->length));
        }
    }

    /// It returns only if the value is to be made NULL.
    ROWLENS_COLD void refuse(const node& type, const arrow_column& column, const std::string& problem) {
        const std::string path = printable(path_of(type));
        if (origin_ == nullptr) throw error{errc::invalid_value, problem, {.path = path}, true};
        if (!column.nullable) throw origin_->record_error(errc::invalid_value, problem, path);
        origin_->fail(errc::invalid_value, {origin_->record_offset(), &type}, "{}", problem);
    }

    arrow_column& root_;
    std::size_t& weight_;
    arrow_losses& losses_;
    record_state* origin_;
    arrow_column* open_ = nullptr;  // The innermost container that has begun.
};

}  // namespace rowlens::detail
