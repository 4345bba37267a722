#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rowlens/flat/detail/batch/from_layout.hpp>
#include <rowlens/flat/detail/engine.hpp>
#include <rowlens/schema/resolve.hpp>

namespace rowlens::detail {

/// What `name` stands for under `array_mode::index`, or nothing if rows of the type `row` can have no such name.
inline std::optional<named_type> find_indexed(const schema& row, std::string_view name, const flat_options& options) {
    const std::string_view separator = separator_of(options);
    std::string room(name.size(), '\0');
    std::vector<std::pair<name_step, std::string>> steps;
    field_path path;
    for (name_reader reader{name, separator}; !reader.done();) {
        name_step step{};
        char* end = room.data();
        if (reader.next(step, end) != nullptr) return std::nullopt;
        steps.emplace_back(step, std::string{room.data(), end});
        // Every position has the same type.
        step == name_step::position ? path.append(std::size_t{0}) : path.append(steps.back().second);
    }
    const auto levels =
        try_resolve(row, path, {.positions = true, .maps = map_step::key, .or_lower_case = options.names_in_any_case});
    if (!levels) return std::nullopt;
    name_builder<std::string> spelled{name_style::dotted, separator};
    for (const resolved_step& level : *levels) {
        const auto& [step, key] = steps[level.step];
        spelled.take(step, level.parent == type_kind::struct_ ? level.field->name : key);
    }
    return named_type{std::string{spelled.name()}, &levels->back().field->type};
}

/// Lists the columns that may hold the value called `name`: that of its name, or those of a union's members.
inline void list_value_columns(const std::string& name, const schema& type, std::string_view separator,
                               std::vector<std::string>& columns) {
    if (type.kind() != type_kind::union_) return columns.push_back(name);
    for (const member& each : type.members()) {
        if (!is_scalar(each.type.kind()) && each.type.kind() != type_kind::union_) {
            throw error{errc::usage, fmt::format("the option where: the union `{}` has a member that is no scalar, so "
                                                 "name one of its columns",
                                                 excerpt{name, 200})};
        }
        list_value_columns(name + std::string{separator} + each.name, each.type, separator, columns);
    }
}

ROWLENS_DECL flat_engine::flat_engine(flat_options options) : asked_{std::move(options)}, options_{asked_} {
    check(options_);
    if (options_.arrays == array_mode::tables) {
        throw error{errc::usage, "the option arrays tables gives several tables, which only a table_flattener makes"};
    }
    prepare_for_no_schema();
    if (asked_.where) {
        const condition test{*asked_.where};
        for (const std::string& name : test.names()) unmet_.add(name, true);
    }
    for (const std::string& text : asked_.select) {
        if (select_item item = select_item::parse(text); !item.all) unmet_.add(std::move(item.name), false);
    }
}

ROWLENS_DECL std::optional<std::vector<flat_column>> flat_engine::columns() const {
    if (!layout_) return std::nullopt;
    if (selection_) return selected_columns_;
    return std::vector<flat_column>{layout_->columns().begin(), layout_->columns().end()};
}

ROWLENS_DECL void flat_engine::supply(std::string_view name, value_kind kind, std::string_view text) {
    auto found = std::ranges::find(supplied_, name, &supplied_value::name);
    if (found == supplied_.end()) found = supplied_.insert(found, {std::string{name}});
    found->kind = kind;
    found->text = text;
}

ROWLENS_DECL void flat_engine::unbind() noexcept {
    bound_.reset();
    layout_.reset();
    batch_.reset();
    filters_are_bound_ = true;  // They may be left half bound, if `rebind` throws.
}

ROWLENS_DECL void flat_engine::prepare_selection() {
    if (!options_.select.empty() || !options_.hidden.empty()) selection_.emplace(options_);
}

ROWLENS_DECL void flat_engine::prepare_for_no_schema() {
    unbind();
    if (asked_.where) {
        condition test{*asked_.where};
        test.bind(std::vector<const schema*>(test.names().size()), where_rules::of(options_));
        std::vector<std::vector<std::string>> columns;
        for (const std::string& name : test.names()) columns.push_back({name});
        test_.emplace(std::move(test), columns);
    }
    options_.select = asked_.select;
    prepare_selection();
    filters_are_bound_ = false;
}

ROWLENS_DECL std::optional<named_type> flat_engine::find(const schema& row, std::string_view name, bool whole) const {
    return layout_ ? layout_->find(name, whole) : find_indexed(row, name, options_);
}

ROWLENS_DECL void flat_engine::bind_where(const schema& row) {
    condition test{*asked_.where};
    std::vector<const schema*> types;
    std::vector<std::vector<std::string>> columns;
    for (const std::string& name : test.names()) {
        const auto found = find(row, name, true);
        if (!found) fail_unknown_name("where", name);
        types.push_back(found->type);
        list_value_columns(found->name, *found->type, separator_of(options_), columns.emplace_back());
    }
    test.bind(types, where_rules::of(options_));
    test_.emplace(std::move(test), columns);
}

ROWLENS_DECL void flat_engine::rebind(const schema& row) {
    if (row.kind() != type_kind::struct_) throw error{errc::usage, "only a struct can be flattened"};
    unbind();
    if (options_.arrays != array_mode::index) layout_.emplace(row, options_);
    if (asked_.where) bind_where(row);
    for (std::size_t at = 0; at < asked_.select.size(); ++at) {
        const std::string& text = asked_.select[at];
        select_item item = select_item::parse(text);
        if (item.all) continue;
        // A column's own name wins over the reading of its text as `NAME as ALIAS`.
        if (layout_ && find(row, text, false)) item = {text};
        auto found = find(row, item.name, false);
        if (!found) fail_unknown_name("select", item.name);
        item.name = std::move(found->name);
        options_.select[at] = item.text();
    }
    prepare_selection();
    if (selection_ && layout_) selected_columns_ = naming_selection_.emplace(options_).columns_of(layout_->columns());
    bound_ = row;
}

ROWLENS_DECL void flat_engine::describe(flat_batch& batch) const {
    if (!layout_) return;
    const layout_columns all{*layout_, batch};
    if (selection_) {
        for (std::size_t at = 0; at < selected_columns_.size(); ++at) {
            batch.add_column(std::string{selected_columns_[at].name}, all.make(naming_selection_->source_of(at)));
        }
    } else {
        for (const flat_column& column : layout_->columns())
            batch.add_column(std::string{column.name}, all.make(column.id));
    }
    batch.set_max_rows(options_.max_rows);
    if (!test_) return;
    std::vector<batch_column> tested;
    for (std::size_t name = 0; name < test_->test().names().size(); ++name) {
        tested.push_back(
            all.make(std::ranges::find(layout_->columns(), test_->column_of(name), &flat_column::name)->id));
    }
    batch.set_condition(test_->test(), std::move(tested));
}

ROWLENS_DECL std::vector<std::string> flat_engine::warnings() const {
    if (bound_) return {};
    std::vector<std::string> all = unmet_.warnings();
    for (std::size_t at = 0; options_.explode && at < options_.explode->size(); ++at) {
        if (places_.has_exploded(at)) continue;
        all.push_back(
            fmt::format("the option explode: no record has an array at `{}`", excerpt{(*options_.explode)[at], 200}));
    }
    return all;
}

ROWLENS_DECL void flat_engine::fail_row_count() const {
    constexpr std::size_t most_named = 20;
    std::vector<std::string_view> names;
    std::string arrays;
    for (const flat_column* index : record_.forks()) {
        const std::string_view name = container_name(index->name, options_.names);
        if (std::ranges::find(names, name) != names.end()) continue;
        names.push_back(name);
        arrays +=
            names.size() > most_named ? ", ..." : fmt::format("{}`{}`", arrays.empty() ? "" : ", ", excerpt{name, 200});
        if (names.size() > most_named) break;
    }
    throw error{errc::too_many_rows,
                fmt::format("exploding {} would give {}{} rows, past the limit of {}; name fewer arrays in the option "
                            "explode, or use the option arrays json or the option arrays tables",
                            arrays, record_.row_count() == flat_record::countless ? "at least " : "",
                            record_.row_count(), options_.max_rows),
                {},
                true};
}

ROWLENS_DECL void flat_engine::check_names() {
    // Two values with one name may still never meet in a row, so only going through the rows can tell.
    record_.each_row([this](const flat_row& row) {
        ++rows_checked_;
        for (const flat_cell& cell : row) {
            if (cell.column->id >= last_row_of_.size()) last_row_of_.resize(cell.column->id + std::size_t{1});
            if (std::exchange(last_row_of_[cell.column->id], rows_checked_) != rows_checked_) continue;
            throw error{errc::duplicate_key,
                        fmt::format("two values of one row get the name `{}`; the option names dotted, which is the "
                                    "default, keeps them apart",
                                    excerpt{cell.name(), 200}),
                        {},
                        true};
        }
    });
}

}  // namespace rowlens::detail
