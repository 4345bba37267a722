#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/names.hpp>
#include <rowlens/flat/detail/select_item.hpp>
#include <rowlens/flat/projection.hpp>
#include <rowlens/schema/detail/annotations.hpp>
#include <rowlens/schema/select.hpp>

namespace rowlens {
namespace detail {

/// The first fields of `type`, for a message.
inline std::string listed_fields(const schema& type) {
    constexpr std::size_t most = 20;
    std::string list;
    for (const member& field : type.members().first(std::min(type.members().size(), most))) {
        list += fmt::format("{}`{}`", list.empty() ? "" : ", ", excerpt{field.name});
    }
    return type.members().size() > most ? list + ", ..." : list;
}

[[noreturn]] inline void fail_unknown_path(std::string_view option, std::string_view name, const schema& row) {
    for (const member& column : row.members()) {
        if (column.type.kind() != type_kind::array) continue;
        if (!try_resolve(column.type.members().front().type, field_path{name})) continue;
        throw error{errc::usage, fmt::format("the option {}: the schema has no column `{}`, but the elements of `{}` "
                                             "have such a field; the option records can make them the records",
                                             option, excerpt{name, 200}, excerpt{column.name, 200})};
    }
    const std::size_t dot = name.rfind('.');
    const std::string_view above = name.substr(0, dot == std::string_view::npos ? 0 : dot);
    const auto levels = above.empty() ? std::nullopt : try_resolve(row, field_path{above}, {.positions = true});
    const schema* const holder = above.empty() ? &row : levels ? &levels->back().field->type : nullptr;
    if (holder != nullptr && holder->kind() == type_kind::struct_ && !holder->members().empty() &&
        !name.ends_with(']')) {
        throw error{
            errc::usage,
            fmt::format("the option {}: the schema has no column `{}`; {} has {}", option, excerpt{name, 200},
                        above.empty() ? "it" : fmt::format("`{}`", excerpt{above, 200}), listed_fields(*holder))};
    }
    throw error{errc::usage, fmt::format("the option {}: the schema has no column `{}`; a name goes through structs "
                                         "and positions such as [0], and flatten reaches into the rest",
                                         option, excerpt{name, 200})};
}

}  // namespace detail

ROWLENS_DECL projection::projection(const schema& row, const projection_options& options)
    : row_{row}, selects_all_{options.select.empty() && options.hidden.empty()}, union_tags_{options.union_tags} {
    for (const std::string& text : options.select) select(text, options);
    if (options.select.empty()) select("", options);
    std::unordered_set<std::string_view> names;
    for (const target& each : selected_) {
        if (!names.insert(each.name).second) detail::fail_selected_twice(each.name);
    }
    if (!options.where) return;
    test_.emplace(*options.where);
    std::vector<const schema*> types;
    for (const std::string& name : test_->names()) {
        auto found = find_target(name, options.names_in_any_case);
        if (!found) detail::fail_unknown_path("where", name, row_);
        types.push_back(tested_.emplace_back(std::move(*found)).type);
    }
    test_->bind(types, detail::where_rules::of(options));
}

ROWLENS_DECL void projection::select(const std::string& text, const projection_options& options) {
    const bool any_case = options.names_in_any_case;
    const auto item = options.select.empty() ? detail::select_item{.all = true} : detail::select_item::parse(text);
    if (item.all) {
        for (std::size_t at = 0; at < row_.members().size(); ++at) {
            const member& field = row_.members()[at];
            if (field.ignored || std::ranges::find(options.hidden, field.name) != options.hidden.end()) continue;
            target whole{{{at}}, field_path{}.append(field.name).text(), field.name, &field.type};
            options.select.empty() ? selected_.push_back(std::move(whole)) : add_selected(std::move(whole));
        }
        return;
    }
    // A column's own name wins over the reading of its text as `NAME as ALIAS`.
    if (auto whole = find_target(text, any_case)) return add_selected(std::move(*whole));
    auto found = find_target(item.name, any_case);
    if (!found) detail::fail_unknown_path("select", item.name, row_);
    if (item.alias) found->name = *item.alias;
    add_selected(std::move(*found));
}

ROWLENS_DECL std::vector<std::size_t> projection::whole_columns() const {
    std::vector<std::size_t> positions;
    for (const target& each : selected_) {
        if (test_ || each.steps.size() != 1) return {};
        positions.push_back(each.steps.front().position);
    }
    return positions;
}

ROWLENS_DECL void projection::describe(detail::flat_batch& batch) const {
    // A batch would convert all the elements of an array, to take only one.
    const auto has_position = [](const target& each) { return std::ranges::any_of(each.steps, &step::in_array); };
    if (std::ranges::any_of(selected_, has_position) || std::ranges::any_of(tested_, has_position)) return;
    for (const target& each : selected_) batch.add_column(each.name, column_of(each, batch));
    // The reader's schema may have more than is selected, and a condition may spare the rest of a record.
    batch.set_lazy();
    if (!test_) return;
    std::vector<detail::batch_column> tested;
    tested.reserve(tested_.size());
    for (const target& each : tested_) tested.push_back(column_of(each, batch));
    batch.set_condition(*test_, std::move(tested));
}

ROWLENS_DECL detail::batch_column projection::column_of(const target& wanted, const detail::flat_batch& batch) {
    const detail::column_view* at = &batch.root();
    for (const step& next : wanted.steps) at = &at->children()[next.position];
    return {detail::batch_column::content::values, *at, detail::row_levels::of_records};
}

ROWLENS_DECL void projection::add_selected(target found) {
    const auto same = [&](const target& other) { return other.steps == found.steps && other.name == found.name; };
    if (std::ranges::none_of(selected_, same)) selected_.push_back(std::move(found));
}

ROWLENS_DECL std::optional<projection::target> projection::follow(const field_path& path, bool any_case) const {
    const auto levels = try_resolve(row_, path, {.positions = true, .or_lower_case = any_case});
    if (!levels) return std::nullopt;
    target made{{}, {}, {}, &levels->back().field->type};
    field_path spelled;
    for (const resolved_step& level : *levels) {
        if (level.parent == type_kind::struct_) {
            made.steps.push_back({level.index});
            spelled.append(level.field->name);
        } else if (level.parent == type_kind::array) {
            made.steps.push_back({path.steps()[level.step].position, true});
            spelled.append(made.steps.back().position);
        } else {
            return std::nullopt;
        }
    }
    made.path = spelled.text();
    // A column of the table keeps the name that it is printed with, unless that could be read as a path.
    const std::string& last = levels->back().field->name;
    made.name = levels->size() == 1 && last.find_first_of(".\\") == std::string::npos ? last : made.path;
    return made;
}

ROWLENS_DECL std::optional<projection::target> projection::find_target(std::string_view name, bool any_case) const {
    if (auto found = follow(field_path{name}, any_case)) return found;
    // A name that is no path may still be a column's whole name, dots and all.
    return follow(field_path{}.append(name), any_case);
}

ROWLENS_DECL schema projection::needed() const {
    if (selects_all_) return row_;
    std::vector<std::string> paths;
    for (const auto* list : {&selected_, &tested_}) {
        for (const target& each : *list) paths.push_back(each.path);
    }
    return select_fields(row_, paths);
}

ROWLENS_DECL std::vector<std::string> projection::names() const {
    std::vector<std::string> all;
    all.reserve(selected_.size());
    for (const target& each : selected_) all.push_back(each.name);
    return all;
}

ROWLENS_DECL schema projection::columns() const {
    std::vector<member> all;
    for (const target& each : selected_) {
        member field{"", row_};
        bool not_null = true;
        for (const step& next : each.steps) {
            field = member{field.type.members()[next.in_array ? 0 : next.position]};
            not_null = not_null && !next.in_array && detail::is_not_null(field);
        }
        if (each.steps.size() != 1 || each.name != each.path) field.name = each.name;
        std::erase_if(field.annotations,
                      [&](const auto& note) { return !not_null && note.first == detail::not_null_annotation; });
        all.push_back(std::move(field));
    }
    return schema::struct_(std::move(all));
}

ROWLENS_DECL std::vector<std::string> names_used(const std::vector<std::string>& select,
                                                 const std::optional<std::string>& where) {
    std::vector<std::string> names;
    for (const std::string& text : select) {
        if (auto item = detail::select_item::parse(text); !item.all) names.push_back(std::move(item.name));
    }
    if (where) {
        const detail::condition test{*where};
        names.insert(names.end(), test.names().begin(), test.names().end());
    }
    return names;
}

}  // namespace rowlens
