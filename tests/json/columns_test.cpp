#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/hana/define_struct.hpp>

#include <rowlens/sink/arrow/builder.hpp>

#include "support/catch.hpp"
#include "support/columns.hpp"
#include "support/tables.hpp"

namespace {

using rowlens::testing::input_style;

struct named_id {
    BOOST_HANA_DEFINE_STRUCT(named_id, (int, id), (std::string, name));
};

/// Requires that runs give what rows give, for seeded tables. Returns the share of the rows that runs have taken.
double share_in_bulk(input_style style, unsigned seeds) {
    std::size_t rows = 0;
    std::size_t rows_in_bulk = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        rowlens::testing::table_maker maker{seed, style};
        const rowlens::schema row = rowlens::parse_schema(maker.struct_type(3));
        const std::string text = maker.records(row, 120, seed % 4 == 0);
        rowlens::json::options given = maker.options();
        std::string reported;
        given.on_bad_record = [&](const rowlens::bad_record& bad) {
            reported += fmt::format("{}: {}\n", bad.reason.what(), bad.text);
        };
        const auto read = [&](std::size_t run) {
            rowlens::testing::trickle stream{text, 5000};
            rowlens::json::reader<rowlens::dynamic> reader{row, given};
            seed % 3 == 0 ? reader.reset(stream) : reader.reset(text);
            auto made = rowlens::testing::fill_columns(reader, row, run, {.truncate_timestamps = seed % 2 == 0});
            made.text += std::exchange(reported, {});
            return made;
        };
        const auto in_bulk = read(seed % 5 == 0 ? 7 : SIZE_MAX);
        INFO("seed " << seed);
        const auto [found, expected] = rowlens::testing::around_difference(in_bulk.text, read(0).text);
        REQUIRE(found == expected);
        rows += in_bulk.rows;
        rows_in_bulk += in_bulk.rows_in_bulk;
    }
    return static_cast<double>(rows_in_bulk) / static_cast<double>(rows);
}

/// Ends the program with the status of a skipped test if ROWLENS_KERNEL names a kernel that this CPU lacks.
void skip_without_kernel() {
    constexpr int skipped = 77;
    try {
        rowlens::detail::chosen_instruction_set();
    } catch (const rowlens::error&) {
        std::_Exit(skipped);
    }
}

}  // namespace

TEST_CASE("a column at a time gives the rows, counts and errors of a row at a time", "[kernels]") {
    skip_without_kernel();
    SECTION("regular") { CHECK(share_in_bulk(input_style::regular, 40) > 0.7); }
    SECTION("shuffled") { CHECK(share_in_bulk(input_style::shuffled, 20) > 0.7); }
    SECTION("dirty") { CHECK(share_in_bulk(input_style::dirty, 80) > 0.2); }
    SECTION("mutated") { CHECK(share_in_bulk(input_style::mutated, 40) > 0.1); }
}

TEST_CASE("a run that is taken back leaves the counts as rows do") {
    const rowlens::schema row = rowlens::parse_schema("a decimal(3,1), b decimal(3,1), n int");
    const std::string unmatched = fmt::format("{{\"other\":\"{:200}\"}}\n", "");
    const auto counts_after = [&](const std::string& records) {
        const std::string text = unmatched + records + unmatched + unmatched;
        rowlens::json::reader<rowlens::dynamic> rows{row, text, {.on_error = rowlens::on_error::skip}};
        rowlens::testing::fill_columns(rows, row, SIZE_MAX, {});
        return rows.counts();
    };
    CHECK(counts_after("{\"n\":1}\n{\"n\":\"x\"}\n").matched_key);
    CHECK(counts_after("{\"n\":1}\n{\"b\":0.25}\n{\"a\":0.25}\n").first_rounded_decimal == "b");
}

TEST_CASE("append_rows fills batches of about the size that is asked for") {
    std::string text;
    for (int id = 0; id < 1000; ++id) text += fmt::format("{{\"id\":{},\"name\":\"{:88}\"}}\n", id, "");
    using row = rowlens::hive<"struct<id:bigint,name:string>">;
    rowlens::json::reader<row> rows{text};
    rowlens::arrow_builder builder{rowlens::schema_of<row>(), {.batch_bytes = 10'000}};
    std::int64_t next_id = 0;
    for (bool more = true; more;) {
        more = builder.append_rows(rows);
        ArrowArray batch = builder.take();
        CHECK(batch.length <= 105);
        CHECK((batch.length >= 95 || !more));
        const auto* const ids = static_cast<const std::int64_t*>(batch.children[0]->buffers[1]);
        CHECK(std::all_of(ids, ids + batch.length, [&](std::int64_t id) { return id == next_id++; }));
        batch.release(&batch);
    }
    CHECK(next_id == 1000);
    CHECK(rows.counts().rows == 1000);
}

TEST_CASE("append_rows skips the rows that the program's own struct cannot take") {
    std::string text;
    for (int id = 0; id < 500; ++id) text += id % 50 == 49 ? "{\"name\":\"no id\"}\n" : "{\"id\":1,\"name\":\"a\"}\n";
    rowlens::json::reader<named_id> rows{text, {.on_error = rowlens::on_error::skip}};
    rowlens::arrow_builder builder{rowlens::schema_of<named_id>(), {.all_nullable = true}};
    CHECK_FALSE(builder.append_rows(rows));
    CHECK(builder.size() == 490);
    CHECK(rows.counts().skipped == 10);
}

TEST_CASE("append_rows refuses a reader of another type, and takes nothing from it") {
    rowlens::json::reader<rowlens::hive<"struct<id:string>">> rows{std::string_view{"{\"id\":1}\n{\"id\":2}\n"}};
    rowlens::arrow_builder builder{rowlens::parse_schema("id int")};
    CHECK_THROWS_AS(builder.append_rows(rows), rowlens::error);
    CHECK(builder.size() == 0);
}
