"""The public headers compile alone and link together, with no warning: headers_test.py BUILD [-kTEST] [HEADER...]."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support.compiler import check_syntax, run_compiler

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "include"
BUILD = Path(sys.argv[1])
PUBLIC = re.findall(r"`<(rowlens/[^>]+)>`", (ROOT / "docs" / "install.md").read_text(encoding="utf-8"))
OPTIONS = [word for word in sys.argv[2:] if word.startswith("-")]
NAMED = [Path(word).resolve() for word in sys.argv[2:] if word not in OPTIONS]
# These tests are of the header-only mode. The build compiles what src.hpp holds.
HEADERS = [path.relative_to(INCLUDE).as_posix() for path in NAMED] or sorted(set(PUBLIC) - {"rowlens/src.hpp"})
# Those that compile only where an optional part's library is installed.
ONLY_IF = {
    "rowlens/io/bzip2.hpp": "__has_include(<bzlib.h>)",
    "rowlens/io/deflate.hpp": "__has_include(<zlib.h>)",
    "rowlens/io/gzip.hpp": "__has_include(<zlib.h>)",
    "rowlens/io/lz4.hpp": "__has_include(<lz4frame.h>)",
    "rowlens/io/snappy.hpp": "__has_include(<snappy-c.h>)",
    "rowlens/io/time_zones.hpp": "__cpp_lib_chrono >= 201907L || __has_include(<cctz/time_zone.h>)",
    "rowlens/io/zstd.hpp": "__has_include(<zstd.h>)",
    "rowlens/openapi/yaml.hpp": "__has_include(<yaml-cpp/yaml.h>)",
}


def include(header):
    line = f"#include <{header}>\n"
    return f"#include <version>\n#if {ONLY_IF[header]}\n{line}#endif\n" if header in ONLY_IF else line


def first_include(header):
    found = re.search(r"^#include <(.*)>", (INCLUDE / header).read_text(encoding="utf-8"), re.MULTILINE)
    return found and found[1]


class Alone(unittest.TestCase):
    def test_the_manual_lists_each_header_at_the_top(self):
        self.assertLessEqual({f"rowlens/{path.name}" for path in INCLUDE.glob("rowlens/*.hpp")}, set(PUBLIC))

    def test_each_compiles_alone_and_can_be_included_twice(self):
        self.assertTrue(HEADERS)
        # A header that another includes before all else is compiled alone as a part of that one.
        covered = {first_include(header) for header in HEADERS if header not in ONLY_IF}
        for header in sorted(set(HEADERS) - covered):
            with self.subTest(header), tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "alone.cpp")
                source.write_text(include(header) * 2)
                done = check_syntax(BUILD, source, "-Werror")
                self.assertEqual(done.returncode, 0, done.stderr)


class Together(unittest.TestCase):
    def test_two_units_that_include_them_all_link(self):
        with tempfile.TemporaryDirectory() as folder:
            unit, compiled, main, program = (Path(folder, name) for name in ["all.cpp", "all.o", "main.cpp", "main"])
            unit.write_text("".join(map(include, HEADERS)))
            main.write_text("int main() {}\n")
            # The two units would compile to the same object, so it is made once. Including alone needs no library.
            for arguments in [["-Werror", "-c", unit, "-o", compiled], [main, compiled, compiled, "-o", program]]:
                done = run_compiler(BUILD, "-O0", "-fPIE", *arguments)
                self.assertEqual(done.returncode, 0, done.stderr)
            subprocess.run([program], check=True)

    def test_a_program_has_all_the_intrinsics_after_the_kernels_have_taken_a_few(self):
        with tempfile.TemporaryDirectory() as folder:
            unit = Path(folder, "intrinsics.cpp")
            unit.write_text(
                "#include <rowlens/core/detail/kernels/x86.hpp>\n"
                "#if defined(__x86_64__)\n"
                "#include <immintrin.h>\n"
                "static_assert(sizeof(decltype(&_mm256_mask_add_epi8)) != 0 && sizeof(decltype(&_lzcnt_u64)) != 0);\n"
                "#endif\n"
            )
            done = run_compiler(BUILD, "-O2", "-fsyntax-only", unit)
            self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *OPTIONS])
