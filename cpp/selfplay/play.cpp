#include "selfplay/play.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "selfplay/one_ply.hpp"

namespace kingme {
namespace {

// search(random) gives each ply's Found.
template <class G, class Search>
KINGME_INLINE void play_game(Game& game, Random random, const PlaySettings& settings,
                             Traces& traces, const Search& search) {
    float result = result_of(game);
    const bool to_the_end = random.chance(PlaySettings::played_out_share);
    for (bool dull = false; std::isnan(result) && (to_the_end || !dull);) {
        const Found& found = search(random);
        result = traces.add_ply<G>(game, found,
                                   explore<G>(game, found.pv[0], settings.exploration, random));
        dull = settings.is_dull(game, found.value);
    }
    traces.end_game(game);
}

} // namespace

Traces play_games(const std::shared_ptr<const Evaluator>& evaluator, const PlaySettings& settings,
                  std::span<const Position> starts, std::span<const std::uint64_t> seeds,
                  const Interrupt& interrupt) {
    const Rules& rules = evaluator->rules();
    Game game(rules, Position::start(rules));
    Traces traces(rules);
    const auto play_all = [&](const auto& play) {
        for (std::size_t i = 0; i < starts.size() && !interrupt(); ++i) {
            game.restart(starts[i]);
            play(Random(seeds[i]));
        }
        return std::move(traces);
    };

    const auto* linear = std::get_if<Linear>(&evaluator->model);
    if (rules.is_english() && linear != nullptr && linear->is_textbook() && settings.is_one_ply()) {
        OnePly player(*linear);
        return play_all([&](Random seeded) {
            run_fast([&]() KINGME_INLINE_LAMBDA {
                play_game<English>(game, seeded, settings, traces,
                                   [&](Random& random) KINGME_INLINE_LAMBDA -> const Found& {
                                       return player.search(game, random);
                                   });
            });
        });
    }

    Engine engine(evaluator, settings.options, settings.hash_bytes(), 1);
    std::vector<Visit> visits;
    Found found;
    Task task;
    task.game = &game;
    task.limits = settings.limits;
    task.interrupt = &interrupt;
    task.visits = settings.record_trees ? &visits : nullptr;
    return play_all([&](Random seeded) {
        engine.forget();
        bool was_forced = false;
        play_game<AnyGame>(game, seeded, settings, traces, [&](Random& random) -> const Found& {
            if (was_forced && found.pv.size() > 1) {
                // All the nodes of the search before went to this position.
                found.pv.erase(found.pv.begin());
            } else {
                visits.clear();
                task.random = &random;
                found = engine.search(task);
                traces.add_tree(visits, rules);
            }
            was_forced = settings.counts_nodes() && count_moves(game.position(), rules) == 1;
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
