#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace rowlens::io::detail {

/// Objects that threads use one at a time, such as readers. There are far more pieces in flight than threads, so an
/// object for each piece would take more memory, and would be cold each time it is used.
template <class T>
class idle_pool {
    struct entry {
        std::unique_ptr<T> object;
        std::thread::id last_user;
        bool is_idle;
    };

public:
    /// Gives one thread the use of an object while it lasts. The pool must outlive it.
    class lease {
    public:
        lease(const lease&) = delete;
        lease& operator=(const lease&) = delete;

        ~lease() {
            const std::lock_guard lock{pool_.mutex_};
            taken_.is_idle = true;
        }

        T& operator*() const noexcept { return *taken_.object; }
        T* operator->() const noexcept { return taken_.object.get(); }

    private:
        friend idle_pool;
        lease(idle_pool& pool, entry& taken) noexcept : pool_{pool}, taken_{taken} {}

        idle_pool& pool_;
        entry& taken_;
    };

    void add(std::unique_ptr<T> object) { add(std::move(object), true); }

    /// Takes an idle object, if possible the one that this thread had last. If there is none, it adds `make()`.
    template <class Make>
    [[nodiscard]] lease borrow(Make make) {
        entry* const idle = take_idle();
        return {*this, idle != nullptr ? *idle : add(make(), false)};
    }

    /// Calls `use` with each object. None may be borrowed meanwhile.
    template <class Use>
    void each(Use use) {
        for (const auto& known : entries_) use(*known->object);
    }

private:
    entry& add(std::unique_ptr<T> object, bool is_idle) {
        const std::thread::id user = is_idle ? std::thread::id{} : std::this_thread::get_id();
        std::unique_ptr<entry> made{new entry{std::move(object), user, is_idle}};
        const std::lock_guard lock{mutex_};
        return *entries_.emplace_back(std::move(made));
    }

    entry* take_idle() {
        const std::thread::id user = std::this_thread::get_id();
        const std::lock_guard lock{mutex_};
        entry* found = nullptr;
        for (const auto& known : entries_) {
            if (known->is_idle && (found == nullptr || known->last_user == user)) found = known.get();
        }
        if (found != nullptr) {
            found->is_idle = false;
            found->last_user = user;
        }
        return found;
    }

    std::mutex mutex_;
    std::vector<std::unique_ptr<entry>> entries_;
};

}  // namespace rowlens::io::detail
