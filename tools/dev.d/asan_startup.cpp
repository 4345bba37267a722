// `tools/dev sanitize` links this into each program, with --wrap for the two functions at the end.
//
// g++ gives every check of UBSan a global record, and has ASan guard those like the program's own variables. The
// command has some 300,000 of them, and registering them would take about a fifth of each of its thousands of short
// runs. Only UBSan's library ever reads them, so they are left out here. All other globals are guarded as usual.

#include <cstddef>
#include <cstdint>

namespace {

/// This is `__asan_global` of ASan's interface.
struct global {
    std::uintptr_t begin, size, size_with_redzone;
    const char* name;
    std::uintptr_t module_name, has_dynamic_init, location, odr_indicator;
};

bool is_of_ubsan(const global& each) {
    const char* name = each.name;
    for (const char* prefix = "*.Lubsan_"; *prefix != '\0'; ++prefix, ++name) {
        if (*name != *prefix) return false;
    }
    return true;
}

}  // namespace

extern "C" {
// This is weak because Meson also links its probes with this file, and those have no sanitizer.
[[gnu::weak]] void __real___asan_register_globals(global*, std::size_t);

void __wrap___asan_register_globals(global* all, std::size_t count) {
    std::size_t first = 0;
    for (std::size_t at = 0; at <= count; ++at) {
        if (at != count && !is_of_ubsan(all[at])) continue;
        if (at != first) __real___asan_register_globals(all + first, at - first);
        first = at + 1;
    }
}

// Nothing is ever unloaded, so the globals may as well stay guarded until the program has ended.
void __wrap___asan_unregister_globals(global* /*all*/, std::size_t /*count*/) {}
}
