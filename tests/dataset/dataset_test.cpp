#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rowlens/dataset.hpp>
#include <rowlens/flat.hpp>
#include <rowlens/parallel/detail/core_count.hpp>
#include <rowlens/schema/spelling.hpp>

#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "support/tables.hpp"

namespace {

namespace rl = rowlens;

/// `text` as a remote file, whose reads are short. `bytes_read` counts what is asked of it.
rl::dataset_input remote(std::string name, const std::string& text, std::atomic<std::size_t>* bytes_read = nullptr) {
    return {std::move(name), text.size(), [text, bytes_read](std::uint64_t offset, std::span<char> into) {
                const std::size_t got = text.copy(into.data(), std::min<std::size_t>(into.size(), 1000), offset);
                if (bytes_read != nullptr) *bytes_read += got;
                return got;
            }};
}

/// A new folder, which is removed with all that it holds.
struct scratch_folder {
    std::filesystem::path path;

    scratch_folder() {
        std::string name = std::filesystem::temp_directory_path() / "rowlens-test-XXXXXX";
        REQUIRE(::mkdtemp(name.data()) != nullptr);
        path = name;
    }
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    [[nodiscard]] std::string load(const std::string& name) const {
        std::ifstream file{path / name, std::ios::binary};
        return {std::istreambuf_iterator<char>{file}, {}};
    }

    void save(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((path / name).parent_path());
        std::ofstream{path / name} << text;
    }
};

std::string numbered_lines(int count) {
    std::string text;
    for (int number = 0; number < count; ++number) text += fmt::format("{{\"n\":{}}}\n", number);
    return text;
}

std::string printed(rl::dataset_rows rows) {
    std::string text;
    rows.for_each([&text](const rl::flat_row& row) {
        for (const rl::flat_cell& cell : row) text += fmt::format("{}={} ", cell.name(), cell.text);
        text.back() = ';';
    });
    return text;
}

std::int64_t take_rows(ArrowArray batch) {
    if (batch.release == nullptr) return 0;
    const std::int64_t rows = batch.length;
    batch.release(&batch);
    return rows;
}

}  // namespace

TEST_CASE("a program's own files give partitions, and where reads only those that it needs") {
    std::atomic<std::size_t> unwanted_bytes = 0;
    const rl::dataset table{
        {remote("s3://b/t/day=1/a", "oops", &unwanted_bytes), remote("s3://b/t/day=2/a", R"({"n":7})")}};
    const rl::read_options second{.select = {"*", "$path"}, .where = "day = 2"};
    CHECK(table.read(second).files() == std::vector<std::string>{"s3://b/t/day=2/a"});
    CHECK(printed(table.read(second)) == "n=7 day=2 $path=s3://b/t/day=2/a;");
    CHECK(unwanted_bytes == 0);
}

TEST_CASE("a split of a ranged input seeks to its range") {
    const std::string text = numbered_lines(40'000);
    std::atomic<std::size_t> bytes_read = 0;
    const rl::dataset tail{{remote("a", text, &bytes_read)}, {.schema = "n int", .split = {{text.size() - 24, 24}}}};
    CHECK(printed(tail.read()) == "n=39998;n=39999;");
    CHECK(bytes_read < text.size() / 2);
}

TEST_CASE("text that is written in batches is that of each row, up to any limit and on any number of threads") {
    const scratch_folder folder;
    for (unsigned seed = 0; seed < 12; ++seed) {
        rl::testing::table_maker maker{seed, rl::testing::input_style::regular};
        const std::string type = maker.struct_type(3);
        const rl::schema row = rl::parse_schema(type);
        const std::string text = maker.records(row, 100, false);
        const std::size_t limit = seed % 2 == 0 ? 30 + seed : rl::no_limit;
        const rl::flat_options flat{.arrays = rl::array_mode::json};
        std::string whole;
        std::string csv;
        rl::flattener flattener{row, flat};
        rl::csv_writer writer{csv, flattener.names()};
        rl::json::reader<rl::dynamic> reader{row, text};
        for (const auto record : reader) {
            rl::json::print(whole, record);
            flattener(record, writer);
            if (reader.counts().rows == limit) break;
        }
        writer.flush();

        const rl::dataset table{{remote("a", text)}, {.schema = type, .parallel = {1 + seed % 3, 4000}}};
        const auto written = [&](rl::dataset_rows rows, const char* name) {
            CHECK(rows.write(folder.path / name).counts.rows == reader.counts().rows);
            return folder.load(name);
        };
        INFO("seed " << seed);
        CHECK(written(table.read({.limit = limit}), "whole.jsonl") == whole);
        CHECK(written(table.flatten(flat, limit), "flat.csv") == csv);
    }
}

TEST_CASE("splits that are written in batches give each row once, and refuse a record that spans lines") {
    const scratch_folder folder;
    const auto written = [&](const std::string& text, std::uint64_t offset, std::uint64_t length) {
        const rl::dataset part{{remote("a", text)}, {.schema = "n int", .split = {{offset, length}}}};
        part.read().write(folder.path / "part.jsonl");
        return folder.load("part.jsonl");
    };
    const std::string text = numbered_lines(3000);
    std::string joined;
    for (std::uint64_t offset = 0; offset < text.size(); offset += 4099) joined += written(text, offset, 4099);
    CHECK(joined == text);
    const std::string spanning = numbered_lines(500) + "{\"n\":\n1}\n" + text;
    CHECK(refusal_of([&] { written(spanning, 1000, 9000); }).find("a record spans lines") != std::string::npos);
}

TEST_CASE("an input that ends before its size is an error that names it") {
    const rl::dataset table{{{"cut", 100, [](std::uint64_t, std::span<char>) { return std::size_t{0}; }}}};
    CHECK_THROWS_WITH(printed(table.read()), "cut: it ends after 0 of its 100 bytes");
}

TEST_CASE("for_each gives the rows in order on the caller's thread, and passes on what the caller throws") {
    const std::string text = numbered_lines(3000);
    const rl::dataset table{{remote("a", text), remote("b", text)},
                            {.schema = "n int", .on_error = rl::on_error::skip, .parallel = {3, 500}}};
    int count = 0;
    int misplaced = 0;
    const auto caller = std::this_thread::get_id();
    const rl::dataset_report report = table.read().for_each([&](const rl::flat_row& row) {
        if (row.find("n")->text != std::to_string(count++ % 3000) || std::this_thread::get_id() != caller) ++misplaced;
    });
    CHECK(count == 6000);
    CHECK(misplaced == 0);
    CHECK(report.counts.rows == 6000);
    const auto refuse = [](const rl::flat_row&) { throw rl::error{rl::errc::invalid_value, "mine", {}, true}; };
    CHECK_THROWS_WITH(table.read().for_each(refuse), "mine");
}

TEST_CASE("for_each gives a cell its form on any thread") {
    std::string text;
    for (int count = 0; count < 300; ++count) text += "{\"v\":\"7\",\"day\":\"2026-03-04\"}\n";
    const rl::dataset table{{remote("a", text), remote("b", text)},
                            {.schema = "v json, day date", .parallel = {3, 500}}};
    int right = 0;
    table.read().for_each([&right](const rl::flat_row& row) {
        if (row.find("v")->form == rl::cell_form::json && row.find("day")->form == rl::cell_form::time) ++right;
    });
    CHECK(right == 600);
}

TEST_CASE("batches hold all the rows, and then give the report") {
    const rl::dataset table{{remote("a", numbered_lines(5000) + "oops\n")}, {.on_error = rl::on_error::skip}};
    rl::dataset_batches batches = table.read().batches({.batch_bytes = 1000});
    std::int64_t rows = 0;
    int count = 0;
    for (std::int64_t more = 0; (more = take_rows(batches.next())) != 0; ++count) rows += more;
    CHECK(rows == 5000);
    CHECK(count > 10);
    CHECK(batches.report().counts.skipped == 1);
}

TEST_CASE("a stream's failure keeps its file and line") {
    const rl::dataset table{{remote("a", "{\"n\":1}"), remote("b", "{\"n\":2}\n{\"n\":\"x\"}")}, {.schema = "n int"}};
    const rl::dataset_batches batches = table.flatten().batches();
    ArrowArrayStream stream = batches.export_stream();
    ArrowArray batch{};
    CHECK(stream.get_next(&stream, &batch) != 0);
    CHECK(std::string_view{stream.get_last_error(&stream)}.starts_with("b: line 2: column n"));
    stream.release(&stream);
    REQUIRE(batches.failure());
    try {
        std::rethrow_exception(batches.failure());
    } catch (const rl::file_error& failure) {
        CHECK(failure.file() == "b");
        CHECK(failure.line() == 2);
    }
}

TEST_CASE("batches of an endless input are read only a little ahead, and end when they are dropped or cancelled") {
    std::atomic<std::uint64_t> reached = 0;
    const auto endless = [&reached](std::uint64_t offset, std::span<char> into) {
        for (std::size_t at = 0; at < into.size(); ++at) into[at] = "{\"n\":1}\n"[(offset + at) % 8];
        reached = offset;
        return into.size();
    };
    std::atomic<bool> stop = false;
    const rl::dataset table{{{"endless", UINT64_MAX, endless}},
                            {.schema = "n int", .parallel = {2, 4096}, .cancel = [&stop] { return stop.load(); }}};
    CHECK(take_rows(table.read().batches({.batch_bytes = 1000}).next()) > 0);
    CHECK(reached < std::uint64_t{8} << 20U);

    rl::dataset_batches batches = table.read().batches({.batch_bytes = 1000});
    CHECK(take_rows(batches.next()) > 0);
    stop = true;
    CHECK_THROWS_AS(batches.next(), rl::cancelled);
    CHECK_THROWS_AS(printed(table.read()), rl::cancelled);
}

TEST_CASE("surveys of parts give the columns of the whole, and each part is then read by those") {
    const std::vector<rl::dataset_input> parts{remote("t/k=1/a", R"({"n":1,"d":"2026-01-02"})"),
                                               remote("t/k=x/b", R"({"n":5000000000,"l":[true]})")};
    const rl::dataset whole{parts};
    const bool flat = GENERATE(false, true);
    const auto rows_of = [flat](const rl::dataset& table) { return flat ? table.flatten() : table.read(); };
    rl::dataset_options options{.partitions = whole.partitions()};
    std::vector<std::string> surveys;
    surveys.reserve(parts.size());
    for (const rl::dataset_input& part : parts) surveys.push_back(rows_of(rl::dataset{{part}, options}).survey());
    options.surveys = surveys;
    options.surveys = {rows_of(rl::dataset{parts, options}).survey()};
    const rl::dataset first{{parts.front()}, options};
    CHECK(to_string(rows_of(first).columns()) == to_string(rows_of(whole).columns()));
    CHECK(take_rows(rows_of(first).batches().next()) == 1);
    CHECK_THROWS_AS((flat ? first.read() : first.flatten()).columns(), rl::error);
}

TEST_CASE("a file that changes between two passes, or shrinks, is an error") {
    const scratch_folder folder;
    const std::filesystem::path path = folder.path / "a";
    folder.save("a", numbered_lines(3));
    rl::dataset_rows surveyed = rl::dataset{path}.read();
    rl::dataset_rows listed = rl::dataset{path, {.schema = "n int"}}.read();
    CHECK(to_string(surveyed.columns()) == "struct<n:int>");
    folder.save("a", numbered_lines(2));
    const auto failure_of = [](rl::dataset_rows& rows) -> std::string {
        try {
            take_rows(rows.batches().next());
        } catch (const rl::file_error& failure) {
            return failure.message();
        }
        return {};
    };
    CHECK(failure_of(surveyed).starts_with("the file changed between two passes"));
    CHECK(failure_of(listed).starts_with("the file shrank"));
}

TEST_CASE("the CPU quota is the least of the process's control groups, rounded up") {
    using rl::io::detail::cpu_quota;
    const scratch_folder root;
    CHECK_FALSE(cpu_quota(root.path));
    root.save("proc/self/cgroup", "0::/pod/job\n");
    root.save("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    CHECK_FALSE(cpu_quota(root.path));
    root.save("sys/fs/cgroup/cpu.max", "800000 100000\n");
    root.save("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    CHECK(cpu_quota(root.path) == std::size_t{3});

    root.save("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/not/mounted\n");
    root.save("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.save("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK_FALSE(cpu_quota(root.path));
    root.save("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    CHECK(cpu_quota(root.path) == std::size_t{1});
}
