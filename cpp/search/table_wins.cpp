#include "search/table_wins.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <unordered_map>

namespace kingme {
namespace {

constexpr std::size_t most_positions = 200'000;

// The winner's every move shortens the win, so the line itself repeats no position.
class Follower {
  public:
    Follower(const Tables& tables, const std::vector<Position>& repeated)
        : tables_(tables), repeated_(repeated) {
        for (const Position& position : repeated) {
            if (const int plies = tables.probe(position); plies >= 0) {
                nearest_repeat_ = std::min(nearest_repeat_, plies);
            }
        }
    }

    // `may_repeat`: no capture or man's move lies between the game and `now`.
    bool stands(const Ply& now, int plies, bool may_repeat) {
        const Rules& rules = tables_.rules();
        const int left = tables_.plies_of(plies);
        if (left == 0) {
            return true;
        }
        if (now.plies_left(rules) <= 0 ||
            (may_repeat && std::ranges::find(repeated_, now.position) != repeated_.end())) {
            return false;
        }
        if (left <= now.plies_left(rules) && beats_every_ending(left, rules) &&
            (!may_repeat || plies <= nearest_repeat_)) {
            return true;
        }
        const std::uint64_t key = now.position.hash() + (2 * now.quiet_plies) +
                                  (256 * now.countdown) + (may_repeat ? 1 : 0);
        if (const auto known = known_.find(key); known != known_.end()) {
            return known->second;
        }
        if (known_.size() >= most_positions) {
            return false;
        }
        const auto keeps = [&](const Ply& next) {
            const int then = tables_.probe(next.position);
            return then >= 0 && then < plies && (plies - then) % 2 == 1 &&
                   stands(next, then, may_repeat && next.quiet_plies > 0);
        };
        const std::vector<Ply> children = children_of(now);
        const bool result = plies % 2 == 1 ? std::ranges::any_of(children, keeps)
                                           : std::ranges::all_of(children, keeps);
        known_[key] = result;
        return result;
    }

  private:
    // Apart, so that the list of moves is not on the stack at every ply.
    KINGME_NOINLINE std::vector<Ply> children_of(const Ply& now) const {
        std::vector<Ply> children;
        for (const Move move : legal_moves(now.position, tables_.rules())) {
            children.push_back(now.after(move, tables_.rules()));
        }
        return children;
    }

    const Tables& tables_;
    const std::vector<Position>& repeated_;
    int nearest_repeat_ = std::numeric_limits<int>::max();
    std::unordered_map<std::uint64_t, bool> known_;
};

} // namespace

bool win_stands(const Tables& tables, const Ply& now, const std::vector<Position>& repeated) {
    return Follower(tables, repeated).stands(now, tables.probe(now.position), true);
}

} // namespace kingme
