# shellcheck shell=bash
# Part of tools/dev: the linters. Each is a function lint_NAME.

linters=(clang-format ruff mypy shellcheck clang-tidy)

# on_files PATHSPEC... -- COMMAND...: runs COMMAND on those of the project's files, committed yet or not.
on_files() {
    local patterns=() files=() file
    while [[ $1 != -- ]]; do
        patterns+=("$1")
        shift
    done
    while IFS= read -r -d '' file; do
        [[ ! -e $file ]] || files+=("$file")
    done < <(git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}")
    ((${#files[@]})) || fail "git lists no file for ${patterns[*]}"
    "${@:2}" "${files[@]}"
}

lint_clang-format() { on_files '*.hpp' '*.ipp' '*.cpp' -- clang-format-19 --dry-run --Werror; }

lint_ruff() { ruff check --quiet && ruff format --quiet --diff; }

# Tests have no annotations, and nor have the base classes that they share.
lint_mypy() { on_files '*.py' ':!*_test.py' ':!tests/cli' ':!tests/openapi' ':!tests/columnar' ':!tests/packages' ':!*/test_package/*' -- mypy --no-error-summary; }

# The parts of tools/dev are checked as it reads them, where their variables are known.
lint_shellcheck() { on_files '*.sh' ':!tools/dev.d' tools/dev .ci/run -- shellcheck --external-sources --check-sourced; }

# Reads each unit as the build compiles it, so a header is checked with the templates that the tests instantiate.
# The units of src/ and the tests' precompiled header are left out, since other units include all that they do.
# No other unit reads the .ipp files again. In the header-only mode, each would include the header that includes it.
lint_clang-tidy() {
    local more=(-extra-arg=-DROWLENS_SEPARATE_COMPILATION)
    # conda-forge's compiler has its own include folder built in, so the build's commands do not name it.
    [[ $prefix == /usr ]] || more+=("-extra-arg=-isystem$prefix/include")
    "run-clang-tidy$clang_suffix" -quiet -j "$jobs" -p "$build" -config-file .clang-tidy "${more[@]}" \
        -clang-tidy-binary "$(type -P "clang-tidy$clang_suffix")" '^(?!.*/(src/\w+\.cpp|precompiled\.hpp)$)' 2>&1 |
        sed -E '/^([0-9]+ warnings? generated\.)?$/d'
}

# lint [NAME...]: runs them all, even after one has failed.
lint() {
    local name failed=()
    (($#)) || set -- "${linters[@]}"
    for name in "$@"; do
        [[ " ${linters[*]} " == *" $name "* ]] || fail "there is no linter '$name'; there are: ${linters[*]}"
    done
    [[ " $* " != *" clang-tidy "* ]] || configure
    use_linters
    for name in "$@"; do
        say "$name"
        "lint_$name" || failed+=("$name")
    done
    ((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
}
