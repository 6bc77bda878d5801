// Counts one thread's nodes, and says when it must stop.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "search/worker.hpp"

namespace kingme {

class LimitChecker {
  public:
    void begin(Task& task, bool leader) {
        task_ = &task;
        leader_ = leader;
        nodes_ = 0;
        next_check_ = unarmed;
        stopped_ = false;
    }

    // Called once there is a move to return: until then nothing stops the search.
    void arm() { next_check_ = std::min(nodes_ + interval, task_->limits.nodes); }

    KINGME_INLINE void count_node() {
        if (++nodes_ >= next_check_) {
            check();
        }
    }

    // After slow work, the next node looks at the clock.
    void check_soon() { next_check_ = next_check_ == unarmed ? unarmed : 0; }

    bool stopped() const { return stopped_; }
    std::uint64_t nodes() const { return nodes_; }

    double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - task_->start)
            .count();
    }

  private:
    static constexpr std::uint64_t interval = 512;
    static constexpr std::uint64_t unarmed = ~std::uint64_t{0};

    KINGME_NOINLINE void check() {
        const Limits& limits = task_->limits;
        if (leader_ &&
            (nodes_ >= limits.nodes || seconds() >= limits.seconds || (*task_->interrupt)())) {
            task_->stop = true;
        }
        stopped_ = task_->stop;
        next_check_ = leader_ ? std::min(nodes_ + interval, limits.nodes) : nodes_ + interval;
    }

    Task* task_ = nullptr;
    bool leader_ = true;
    bool stopped_ = false;
    std::uint64_t nodes_ = 0;
    std::uint64_t next_check_ = 0;
};

} // namespace kingme
