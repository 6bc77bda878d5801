// The record of a batch of games: whatever a critic may want.
#pragma once

#include <cstdint>
#include <vector>

#include "board/packed.hpp"
#include "search/worker.hpp"

namespace kingme {

// `best`, or with the chance `exploration` any legal move.
template <class G = AnyGame>
KINGME_INLINE Move explore(const Game& game, Move best, double exploration, Random& random) {
    if (!random.chance(exploration)) {
        return best;
    }
    const MoveList moves = legal_moves<G>(game.position(), game.rules());
    return moves[random.below(moves.size())];
}

// Values are from Black's side. NaN means that there is none.
struct Traces {
    explicit Traces(const Rules& rules)
        : boards(rules), successors(rules), leaves(rules), finals(rules), tree_boards(rules) {}

    // One row for each ply.
    Batch boards;
    Batch successors;                     // after the best move, whether or not it was played
    std::vector<float> successor_results; // if the best move ends the game
    Batch leaves;                         // where the best line ends
    std::vector<float> values;            // by the search
    std::vector<std::uint8_t> leaf_is_estimate;
    std::vector<std::uint8_t> explored; // another move than the best was played

    // One row for each game.
    std::vector<std::int64_t> lengths;
    Batch finals;
    std::vector<float> results;

    // One row for each inner node of the searches, if those were recorded.
    Batch tree_boards;
    std::vector<float> tree_values;
    std::vector<std::int8_t> tree_bounds; // 1: at least this value, -1: at most, 0: exactly

    // Records one ply and makes its move. Returns the game's result, if it has one now.
    template <class G = AnyGame>
    KINGME_INLINE float add_ply(Game& game, const Found& found, Move played) {
        const Rules& rules = game.rules();
        const Move best = found.pv[0];
        const bool follows = game.plies().size() > 1 && explored.back() == 0;
        boards.push_back(follows ? successors.back() : pack(game.position(), rules));
        game.push<G>(best);
        const Packed successor = pack(game.position(), rules);
        successors.push_back(successor);
        successor_results.push_back(result_of<G>(game));
        leaves.push_back(found.pv.size() == 1 ? successor : pack(found.leaf, rules));
        values.push_back(static_cast<float>(found.value));
        leaf_is_estimate.push_back(found.leaf_is_estimate ? 1 : 0);
        explored.push_back(played == best ? 0 : 1);
        if (played == best) {
            return successor_results.back();
        }
        game.pop();
        game.push<G>(played);
        return result_of<G>(game);
    }

    void end_game(const Game& game) {
        lengths.push_back(static_cast<std::int64_t>(game.plies().size()) - 1);
        finals.push_back(pack(game.position(), game.rules()));
        results.push_back(result_of(game));
    }

    void add_tree(const std::vector<Visit>& visits, const Rules& rules) {
        for (const Visit& visit : visits) {
            const int for_mover = visit.bound == Bound::lower ? 1 : -1;
            tree_boards.push_back(pack(visit.position, rules));
            tree_values.push_back(static_cast<float>(visit.value));
            tree_bounds.push_back(static_cast<std::int8_t>(
                visit.bound == Bound::exact ? 0 : for_mover * sign_of(visit.position.side)));
        }
    }
};

} // namespace kingme
