#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/flat.hpp>
#include <rowlens/sink/arrow/builder.hpp>

#include "support/catch.hpp"
#include "support/flat_batches.hpp"
#include "support/tables.hpp"

namespace {

namespace rl = rowlens;
using rl::testing::counted_sink;
using rl::testing::input_style;
using dynamic_reader = rl::json::reader<rl::dynamic>;

/// A seeded table with its records, which is read once in batches and once row by row.
class contest {
public:
    explicit contest(unsigned seed)
        : random{seed},
          maker{seed, seed % 3 == 0 ? input_style::dirty : input_style::regular},
          row{rl::parse_schema(maker.struct_type(2 + static_cast<int>(seed % 2)))},
          seed_{seed},
          text_{maker.records(row, 60, seed % 4 == 0)},
          given_{maker.options()} {}

    /// `read(reader, in_batches)` returns all that it has made.
    template <class Read>
    void require_same(const rl::schema& read_as, Read read) {
        const auto run = [&](bool in_batches) {
            std::string reported;
            given_.on_bad_record = [&](const rl::bad_record& bad) { reported += bad.reason.what(); };
            dynamic_reader reader{read_as, text_, given_};
            const std::string made = read(reader, in_batches);
            return made + reported + rl::testing::describe_counts(reader.counts());
        };
        INFO("seed " << seed_);
        const auto [found, expected] = rl::testing::around_difference(run(true), run(false));
        REQUIRE(found == expected);
    }

    template <class Item>
    Item any_of(const std::vector<Item>& items) {
        return items[random.below(items.size())];
    }

    rl::csv_options any_dialect() {
        return any_of<rl::csv_options>({{},
                                        {},
                                        rl::csv_options::tsv(),
                                        rl::csv_options::spreadsheet(),
                                        {.delimiter = "1"},
                                        {.delimiter = "||", .terminator = "e"}});
    }

    rl::arrow_options any_column_options() {
        return {.timestamp_unit = static_cast<rl::time_unit>(random.below(4)), .truncate_timestamps = seed_ % 2 == 0};
    }

    std::string any_condition(std::string_view name, rl::type_kind kind) {
        const std::string_view test = kind == rl::type_kind::string                                     ? "like '%xx'"
                                      : kind > rl::type_kind::boolean && kind <= rl::type_kind::decimal ? "> 0"
                                      : kind == rl::type_kind::timestamp ? "< '2050-01-01'"
                                                                         : "is not null";
        return fmt::format("\"{}\" {}", name, test);
    }

    rl::testing::json_maker random;
    rl::testing::table_maker maker;
    rl::schema row;

private:
    unsigned seed_;
    std::string text_;
    rl::json::options given_;
};

/// Adds up how many rows came in batches, to show that the tests reach them.
struct batch_share {
    std::size_t rows = 0;
    std::size_t in_batches = 0;

    /// Runs `give(sink)` on a sink that passes all to `writer`, and returns the errors.
    template <class Writer, class Give>
    std::string give(Writer& writer, rl::detail::flat_batch_sink* batches, Give give) {
        counted_sink sink{writer, batches};
        std::string errors = rl::testing::errors_of([&] { give(sink); });
        if (batches != nullptr) rows += sink.rows;
        in_batches += sink.rows_in_batches;
        return errors;
    }

    template <class Give>
    std::string print(const std::vector<std::string>& names, const rl::csv_options* dialect, bool batched,
                      Give rows_to) {
        std::string text;
        if (dialect == nullptr) {
            rl::jsonl_writer writer{text};
            const std::string errors = give(writer, batched ? batch_sink_of(writer) : nullptr, rows_to);
            writer.flush();
            return text + errors;
        }
        rl::csv_writer writer{text, names, *dialect};
        const std::string errors = give(writer, batched ? batch_sink_of(writer) : nullptr, rows_to);
        writer.flush();
        return text + errors + writer.formula_column().value_or("no formula");
    }

    [[nodiscard]] double value() const { return static_cast<double>(in_batches) / static_cast<double>(rows); }
};

rl::flat_options any_flat_options(contest& table) {
    rl::flat_options options{.arrays = table.random.below(3) == 0 ? rl::array_mode::json : rl::array_mode::explode,
                             .max_rows = table.any_of<std::size_t>({6, 200, 200})};
    const rl::member& field = table.row.members()[table.random.below(table.row.members().size())];
    if (field.type.kind() == rl::type_kind::array && options.arrays == rl::array_mode::explode) {
        options.explode = {{field.name}};
    }
    const rl::flattener all{table.row, options};
    const std::vector<rl::flat_column> columns = *all.columns();
    if (table.random.below(3) == 0) {
        const rl::flat_column tested = table.any_of(columns);
        options.where = table.any_condition(tested.name, tested.type->kind());
    }
    if (table.random.below(3) == 0) {
        options.select = {fmt::format("{} as first", table.any_of(columns).name), table.row.members().back().name, "a"};
    }
    return options;
}

/// Hides the runs of a JSON reader, so that its records are gathered as those of XML are.
struct reader_without_runs {
    dynamic_reader* rows;

    [[nodiscard]] auto begin() const { return rows->begin(); }
    [[nodiscard]] static auto end() { return dynamic_reader::end(); }
    [[nodiscard]] auto reject(const rl::error& reason) const { return rows->reject(reason); }
};

/// Lists each path that a projection can name, and its type.
void list_paths(const std::string& path, const rl::schema& type, std::vector<rl::member>& paths) {
    if (!path.empty()) paths.push_back({path, type});
    for (const rl::member& each : type.members()) {
        if (type.kind() == rl::type_kind::array)
            list_paths(fmt::format("{}[{}]", path, paths.size() % 2), each.type, paths);
        if (type.kind() == rl::type_kind::struct_)
            list_paths(path + (path.empty() ? "" : ".") + each.name, each.type, paths);
    }
}

rl::projection_options any_projection(contest& table) {
    std::vector<rl::member> paths;
    list_paths("", table.row, paths);
    rl::projection_options options;
    for (std::size_t left = table.random.below(5); left != 0; --left) {
        options.select.push_back(fmt::format("{} as column{}", table.any_of(paths).name, left));
    }
    if (table.random.below(2) == 0) {
        const rl::member tested = table.any_of(paths);
        options.where = table.any_condition(tested.name, tested.type.kind());
    }
    return options;
}

/// Gives `use` each row that is not in a batch.
template <class Sink, class Use>
void project(dynamic_reader& reader, rl::projection& chosen, Sink& sink, Use use) {
    rl::detail::batch_feeder runs = feeder_of(chosen, batch_sink_of(sink));
    while (rl::detail::use_next_row(reader, use)) runs.feed(reader);
}

}  // namespace

TEST_CASE("batches of flat rows give the text, columns, counts and errors of single rows") {
    batch_share of_runs;
    batch_share of_gathered;
    for (unsigned seed = 0; seed < 180; ++seed) {
        contest table{seed};
        const rl::flat_options options = any_flat_options(table);
        const rl::csv_options dialect = table.any_dialect();
        const rl::arrow_options stored = table.any_column_options();
        const unsigned way = seed % 7;
        table.require_same(table.row, [&](dynamic_reader& reader, bool batched) {
            rl::flattener flat{table.row, options};
            const bool gathers = way >= 5;
            reader_without_runs records{&reader};
            const auto flatten = [&](auto& sink) { gathers ? flat.each(records, sink) : flat.each(reader, sink); };
            batch_share& share = gathers ? of_gathered : of_runs;
            if (way < 3) return share.print(flat.names(), way == 0 ? nullptr : &dialect, batched, flatten);
            rl::testing::described_columns columns{rl::flat_schema(*flat.columns()), stored};
            const std::string errors = share.give(columns.writer(), batched ? &columns.writer() : nullptr, flatten);
            return columns.finish() + errors;
        });
    }
    CHECK(of_runs.value() > 0.4);
    CHECK(of_gathered.value() > 0.6);
}

TEST_CASE("batches of projected rows give the text, columns, counts and errors of single rows") {
    batch_share share;
    for (unsigned seed = 0; seed < 120; ++seed) {
        contest table{seed};
        const rl::projection_options options = any_projection(table);
        const rl::csv_options dialect = table.any_dialect();
        const rl::arrow_options stored = table.any_column_options();
        table.require_same(rl::projection{table.row, options}.needed(), [&](dynamic_reader& reader, bool batched) {
            rl::projection chosen{table.row, options};
            if (seed % 5 < 3) {
                return share.print(chosen.names(), seed % 5 == 0 ? nullptr : &dialect, batched, [&](auto& sink) {
                    project(reader, chosen, sink, [&](const auto& row) { chosen(row, sink); });
                });
            }
            rl::testing::described_columns columns{chosen.columns(), stored};
            const std::string errors =
                share.give(columns.writer(), batched ? &columns.writer() : nullptr, [&](auto& sink) {
                    project(reader, chosen, sink,
                            [&](const auto& row) { sink.rows += columns.writer().write(row, chosen) ? 1U : 0U; });
                });
            return columns.finish() + errors;
        });
    }
    CHECK(share.value() > 0.4);
}

TEST_CASE("records whose fields are nearly all NULL are flattened one by one") {
    std::string type = "a0 int";
    for (int field = 1; field < 100; ++field) type += fmt::format(", a{} int", field);
    const rl::schema row = rl::parse_schema(type);
    std::string text;
    for (int id = 0; id < 500; ++id) text += fmt::format("{{\"a{}\":1}}\n", id % 100);
    dynamic_reader reader{row, text};
    batch_share share;
    share.print({}, nullptr, true, [&](auto& sink) { rl::flattener{}.each(reader, sink); });
    CHECK(share.rows == 500);
    CHECK(share.in_batches == 0);
}

TEST_CASE("a class that is derived from a writer gets every row") {
    struct counting_writer : rl::jsonl_writer {
        using jsonl_writer::jsonl_writer;
        void operator()(const rl::flat_row& /*row*/) { ++rows; }
        int rows = 0;
    };
    std::string text;
    for (int id = 0; id < 100; ++id) text += fmt::format("{{\"id\":{}}}\n", id);
    rl::json::reader<rl::hive<"struct<id:int>">> reader{text};
    std::string printed;
    counting_writer writer{printed};
    rl::flattener{}.each(reader, writer);
    CHECK(writer.rows == 100);
}

TEST_CASE("a CSV header in another order than the columns is followed in every row") {
    std::string text;
    std::string expected = "b,a\n";
    for (int id = 0; id < 100; ++id) {
        text += fmt::format("{{\"a\":{},\"b\":\"x\"}}\n", id);
        expected += fmt::format("x,{}\n", id);
    }
    rl::json::reader<rl::hive<"struct<a:int,b:string>">> reader{text};
    std::string printed;
    rl::csv_writer writer{printed, {"b", "a"}};
    rl::flattener{}.each(reader, writer);
    writer.flush();
    CHECK(printed == expected);
}
