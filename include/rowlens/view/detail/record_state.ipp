#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/schema/spelling.hpp>
#include <rowlens/view/detail/record_state.hpp>
#include <rowlens/view/special_columns.hpp>

namespace rowlens::detail {

ROWLENS_OUTLINE ROWLENS_DECL record_state::record_state() {
    for (fault* each : {&held_, &nulled_}) each->message.reserve(512);
}

// NOLINTNEXTLINE(modernize-use-equals-default): g++ warns of a defaulted destructor that is not inlined.
ROWLENS_OUTLINE ROWLENS_DECL record_state::~record_state() {}

ROWLENS_DECL std::uint64_t record_state::record_number() const {
    if (numbering_ == numbering::unknown_yet) throw give_up{};
    return numbering_ == numbering::known ? generation_ - generation_before_first_ : 0;
}

ROWLENS_OUTLINE ROWLENS_DECL std::optional<std::string>& record_state::supplied_text(const node& column) {
    if (supplied_.size() <= column.id) supplied_.resize(column.parent->children->id + column.parent->size);
    return supplied_[column.id];
}

ROWLENS_OUTLINE ROWLENS_DECL const std::optional<std::string>& record_state::supplied(const node& column) {
    std::optional<std::string>& text = supplied_text(column);
    const std::string_view name = column.declared->name;
    if (name == record_column_name) {
        if (record_number() == 0) {
            throw error{errc::cannot_split, "a split does not know the numbers of its records, so it has no `$record`"};
        }
        text = fmt::format_int{record_number()}.c_str();
    } else if (name == key_column_name) {
        text = record_key();
    }
    return text;
}

ROWLENS_COLD ROWLENS_DECL void record_state::fail_invalid(const node& at, std::uint64_t offset, std::string_view found,
                                                          std::string_view why) {
    fail(errc::invalid_value, {offset, &at}, "expected {}, found {}{}{}", brief_type{&at.type()}, excerpt{found},
         why.empty() ? "" : "; ", why);
}

ROWLENS_COLD ROWLENS_DECL void record_state::fail_unknown(fault_site site, std::string_view name) {
    std::string path = path_of(*site.at);
    if (!path.empty()) path += '.';
    append_step(path, name);
    fail(errc::invalid_value, site, "the schema has no field `{}`; the option on_unknown can ignore or keep it",
         excerpt{path, 200});
}

ROWLENS_COLD ROWLENS_DECL error record_state::to_error(const fault& from) {
    const fault_site& site = from.site;
    location where{.line = site.line != 0 ? site.line : record_line(), .offset = site.offset};
    if (where.line == unknown_line) where.offset = record_offset();
    if (record_shares_line()) where.record = record_number();
    if (site.at != nullptr) where.path = printable(path_of(*site.at));
    for (const node* at = site.at; at != nullptr; at = at->parent) {
        if (at->role != node_role::element && at->role != node_role::map_value) continue;
        constexpr std::size_t longest = 400;
        append_text(where.value_path, excerpt{value_path(site.offset), longest});
        break;
    }
    return {from.code, from.message, std::move(where), site.resumable};
}

ROWLENS_COLD ROWLENS_DECL error record_state::record_error(errc code, std::string message, std::string_view path) {
    location where{record_line(), record_offset(), printable(path), record_shares_line() ? record_number() : 0};
    return {code, std::move(message), std::move(where), true};
}

ROWLENS_COLD ROWLENS_DECL void record_state::report(errc code, const fault_site& site, std::string_view format,
                                                    std::span<const message_argument> arguments) {
    const bool invalid = code == errc::invalid_value;
    const bool to_null = invalid && null_invalid_;
    fault& kept = to_null ? nulled_ : held_;
    if ((to_null || holding_) && kept && (invalid || kept.code != errc::invalid_value)) return;
    kept.code = code;
    kept.site = site;
    kept.message.clear();
    append_message(kept.message, format, arguments);
    if (!to_null && !holding_) throw to_error(kept);
}

}  // namespace rowlens::detail
