#include "selfplay/play.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kingme {
namespace {

// Without some whole games, nobody would learn to finish one.
constexpr double played_out_share = 0.1;

// The table is cleared for every game, so it is no larger than the searches need.
std::size_t hash_bytes_for(const Limits& limits) {
    const std::uint64_t by_depth = std::uint64_t{1} << std::min(2 * limits.depth, 16);
    return 64 * std::min(by_depth, std::max<std::uint64_t>(limits.nodes, 64) * 2 - 1);
}

void record_tree(const std::vector<Visit>& visits, const Rules& rules, Traces& traces) {
    for (const Visit& visit : visits) {
        const int for_mover = visit.bound == Bound::lower ? 1 : -1;
        traces.tree_boards.push_back(pack(visit.position, rules));
        traces.tree_values.push_back(static_cast<float>(visit.value));
        traces.tree_bounds.push_back(static_cast<std::int8_t>(
            visit.bound == Bound::exact ? 0 : for_mover * sign_of(visit.position.side)));
    }
}

// Records one ply and makes its move. Returns the game's result, if it has one now.
float play_ply(Game& game, const Found& found, Random& random, double exploration, Traces& traces) {
    const Rules& rules = game.rules();
    const Move best = found.pv[0];
    Move played = best;
    if (random.chance(exploration)) {
        const MoveList moves = legal_moves(game.position(), rules);
        played = moves[random.below(moves.size())];
    }
    traces.boards.push_back(pack(game.position(), rules));
    game.push(best);
    traces.successors.push_back(pack(game.position(), rules));
    traces.successor_results.push_back(result_of(game));
    traces.leaves.push_back(found.pv.size() == 1 ? traces.successors.back()
                                                 : pack(found.leaf, rules));
    traces.values.push_back(static_cast<float>(found.value));
    traces.leaf_is_estimate.push_back(found.leaf_is_estimate ? 1 : 0);
    traces.explored.push_back(played == best ? 0 : 1);
    if (played == best) {
        return traces.successor_results.back();
    }
    game.pop();
    game.push(played);
    return result_of(game);
}

} // namespace

float result_of(const Game& game) {
    switch (game.ending()) {
    case Ending::none:
        return std::numeric_limits<float>::quiet_NaN();
    case Ending::no_moves:
        return static_cast<float>(-sign_of(game.position().side) * win_value);
    default:
        return 0;
    }
}

Traces play_games(const std::shared_ptr<const Evaluator>& evaluator, const PlaySettings& settings,
                  std::span<const Packed> starts, std::span<const std::uint64_t> seeds,
                  const Interrupt& interrupt) {
    const Rules& rules = evaluator->rules();
    Engine engine(evaluator, settings.style, hash_bytes_for(settings.limits), 1);
    Game game(rules, Position::start(rules));
    Random random(0);
    std::vector<Visit> visits;
    Task task;
    task.game = &game;
    task.limits = settings.limits;
    task.interrupt = &interrupt;
    task.random = &random;
    task.visits = settings.record_trees ? &visits : nullptr;

    Traces traces;
    for (std::size_t i = 0; i < starts.size() && !interrupt(); ++i) {
        game.restart(unpack(starts[i], rules));
        random = Random(seeds[i]);
        engine.forget();
        float result = result_of(game);
        const bool to_the_end = random.chance(played_out_share);
        for (bool dull = false; std::isnan(result) && (to_the_end || !dull);) {
            visits.clear();
            const Found& found = engine.search(task);
            record_tree(visits, rules, traces);
            result = play_ply(game, found, random, settings.exploration, traces);
            dull = game.quiet_plies() >= settings.patience ||
                   std::min(std::abs(found.value), win_value) > settings.resign;
        }
        traces.lengths.push_back(static_cast<std::int64_t>(game.plies().size()) - 1);
        traces.finals.push_back(pack(game.position(), rules));
        traces.results.push_back(result);
    }
    return traces;
}

Position random_walk(Position position, const Rules& rules, int plies, Random random) {
    for (MoveList moves = legal_moves(position, rules); plies > 0 && !moves.empty(); --plies) {
        const Position next = position.after(moves[random.below(moves.size())], rules);
        moves = legal_moves(next, rules);
        position = moves.empty() ? position : next;
    }
    return position;
}

} // namespace kingme
