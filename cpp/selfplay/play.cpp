#include "selfplay/play.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "selfplay/one_ply.hpp"

namespace kingme {
namespace {

// Without some whole games, nobody would learn to finish one.
constexpr double played_out_share = 0.1;

// The table is cleared for every game, so it is no larger than the searches need.
std::size_t hash_bytes_for(const Limits& limits) {
    const std::uint64_t by_depth = std::uint64_t{1} << std::min(2 * limits.depth, 16);
    return 64 * std::min(by_depth, std::max<std::uint64_t>(limits.nodes, 64) * 2 - 1);
}

// search(random) gives each ply's Found.
template <class Search>
KINGME_INLINE void play_game(Game& game, Random random, const PlaySettings& settings,
                             Traces& traces, const Search& search) {
    float result = result_of(game);
    const bool to_the_end = random.chance(played_out_share);
    for (bool dull = false; std::isnan(result) && (to_the_end || !dull);) {
        const Found& found = search(random);
        result =
            traces.add_ply(game, found, explore(game, found.pv[0], settings.exploration, random));
        dull = game.quiet_plies() >= settings.patience ||
               std::min(std::abs(found.value), win_value) > settings.resign;
    }
    traces.end_game(game);
}

bool is_one_ply(const PlaySettings& settings) {
    return settings.limits.depth == 1 && settings.limits.nodes == Limits().nodes &&
           !settings.style.extensions;
}

} // namespace

Traces play_games(const std::shared_ptr<const Evaluator>& evaluator, const PlaySettings& settings,
                  std::span<const Packed> starts, std::span<const std::uint64_t> seeds,
                  const Interrupt& interrupt) {
    const Rules& rules = evaluator->rules();
    Game game(rules, Position::start(rules));
    Traces traces;
    const auto play_all = [&](const auto& play) {
        for (std::size_t i = 0; i < starts.size() && !interrupt(); ++i) {
            game.restart(unpack(starts[i], rules));
            play(Random(seeds[i]));
        }
        return std::move(traces);
    };

    const auto* linear = std::get_if<Linear>(&evaluator->model);
    if (linear != nullptr && linear->is_textbook() && is_one_ply(settings)) {
        OnePly player(*linear);
        return play_all([&](Random seeded) {
            run_fast([&]() KINGME_INLINE_LAMBDA {
                play_game(game, seeded, settings, traces,
                          [&](Random& random) KINGME_INLINE_LAMBDA -> const Found& {
                              return player.search(game, random);
                          });
            });
        });
    }

    Engine engine(evaluator, settings.style, hash_bytes_for(settings.limits), 1);
    std::vector<Visit> visits;
    Task task;
    task.game = &game;
    task.limits = settings.limits;
    task.interrupt = &interrupt;
    task.visits = settings.record_trees ? &visits : nullptr;
    return play_all([&](Random seeded) {
        engine.forget();
        play_game(game, seeded, settings, traces, [&](Random& random) -> const Found& {
            visits.clear();
            task.random = &random;
            const Found& found = engine.search(task);
            traces.add_tree(visits, rules);
            return found;
        });
    });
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
