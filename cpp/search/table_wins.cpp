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
    bool stands(const Game::Ply& now, int plies, bool may_repeat) {
        if (plies == 0) {
            return true;
        }
        if (now.quiet_plies >= quiet_ply_limit ||
            (may_repeat && std::ranges::find(repeated_, now.position) != repeated_.end())) {
            return false;
        }
        if (now.quiet_plies + plies <= quiet_ply_limit &&
            (!may_repeat || plies <= nearest_repeat_)) {
            return true;
        }
        const std::uint64_t key =
            now.position.hash() + (2 * now.quiet_plies) + (may_repeat ? 1 : 0);
        if (const auto known = known_.find(key); known != known_.end()) {
            return known->second;
        }
        if (known_.size() >= most_positions) {
            return false;
        }
        const auto keeps = [&](const Game::Ply& next) {
            const int left = tables_.probe(next.position);
            return left >= 0 && left < plies && (plies - left) % 2 == 1 &&
                   stands(next, left, may_repeat && next.quiet_plies > 0);
        };
        const std::vector<Game::Ply> children = children_of(now);
        const bool result = plies % 2 == 1 ? std::ranges::any_of(children, keeps)
                                           : std::ranges::all_of(children, keeps);
        known_[key] = result;
        return result;
    }

  private:
    // Apart, so that the list of moves is not on the stack at every ply.
    KINGME_NOINLINE std::vector<Game::Ply> children_of(const Game::Ply& now) const {
        std::vector<Game::Ply> children;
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

bool win_stands(const Tables& tables, const Game::Ply& now, const std::vector<Position>& repeated) {
    return Follower(tables, repeated).stands(now, tables.probe(now.position), true);
}

} // namespace kingme
