#include "selfplay/lockstep.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>
#include <utility>

#include "selfplay/draw_forecast.hpp"

namespace kingme {
namespace {

struct Choice {
    Move best;
    double value;
    bool is_estimate;
};

struct LiveGame {
    Game game;
    Random random;
    Side expert_side;
    bool to_the_end;
    // NOLINTBEGIN(readability-redundant-member-init): GCC warns of fields left out without them
    std::vector<Choice> choices{};
    std::vector<Position> leaves{}; // of a search
    // NOLINTEND(readability-redundant-member-init)
    DrawForecast<AnyGame> draws{};
    std::int64_t expert_move = -1;

    KINGME_INLINE void play(const Choice& choice, bool taught, const PlaySettings& settings) {
        choices.push_back(choice);
        game.push(explore(game, choice.best, taught ? 0 : settings.exploration, random));
    }

    KINGME_INLINE bool is_over(const PlaySettings& settings) const {
        return game.ending() != Ending::none ||
               (!to_the_end && !choices.empty() && settings.is_dull(game, choices.back().value));
    }
};

// The place of a random one of the best scores. Rounding does not break a tie.
KINGME_INLINE std::int64_t pick_best(std::span<const double> scores, Random& random) {
    const double best = std::ranges::max(scores);
    const double enough = best - (1e-9 * (1 + std::abs(best)));
    std::array<std::uint8_t, MoveList::capacity> tied{};
    int ties = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        tied[ties] = static_cast<std::uint8_t>(i);
        ties += scores[i] >= enough ? 1 : 0;
    }
    return tied[random.below(ties)];
}

void ask_expert(const std::vector<LiveGame*>& going, const OutsidePlayers& players) {
    std::vector<LiveGame*> asked;
    std::vector<Game> games;
    std::vector<double> chances;
    for (LiveGame* live : going) {
        if (live->game.position().side == live->expert_side) {
            asked.push_back(live);
            games.push_back(live->game);
            chances.push_back(live->random.fraction());
        }
    }
    if (asked.empty()) {
        return;
    }
    const auto places = players.expert(std::move(games), std::move(chances));
    for (std::size_t i = 0; i < asked.size(); ++i) {
        const Game& game = asked[i]->game;
        if (places.at(i) < 0 || places[i] >= count_moves(game.position(), game.rules())) {
            throw std::invalid_argument("the expert chose no legal move");
        }
        asked[i]->expert_move = places[i];
    }
}

void play_one_ply(const std::vector<LiveGame*>& going, const Rules& rules,
                  const OutsidePlayers& players, const PlaySettings& settings) {
    std::vector<Move> moves;
    Batch children(rules);
    children.reserve(8 * going.size());
    moves.reserve(8 * going.size());
    std::vector<std::size_t> ends;
    std::vector<std::pair<std::size_t, double>> results; // of the moves that end a game
    run_fast([&]() KINGME_INLINE_LAMBDA {
        for (LiveGame* live : going) {
            const Ply now = live->game.plies().back();
            const bool may_draw = live->draws.update(live->game);
            for (const Move move : legal_moves(now.position, rules)) {
                const Ply next = now.after(move, rules);
                if (!can_move(next.position, rules)) {
                    const double best = std::numeric_limits<double>::max();
                    results.emplace_back(moves.size(), no_move_wins(rules) ? -best : best);
                } else if (may_draw && live->draws.is_drawn(next, rules)) {
                    results.emplace_back(moves.size(), 0);
                }
                moves.push_back(move);
                children.push_back(pack(next.position, rules));
            }
            ends.push_back(moves.size());
        }
    });
    std::vector<double> scores = players.learner(std::move(children));
    if (scores.size() != moves.size()) {
        throw std::invalid_argument("there must be one value for each position");
    }
    auto result = players.is_policy ? results.end() : results.begin();
    for (std::size_t i = 0, first = 0; i < going.size(); first = ends[i++]) {
        LiveGame& live = *going[i];
        const int sign = sign_of(live.game.position().side);
        const std::int64_t taught = std::exchange(live.expert_move, -1);
        const auto own = std::span(scores).subspan(first, ends[i] - first);
        for (double& score : own) {
            score *= sign;
        }
        for (; result != results.end() && result->first < ends[i]; ++result) {
            scores[result->first] = result->second;
        }
        const auto best =
            static_cast<std::size_t>(taught < 0 ? pick_best(own, live.random) : taught);
        const double value = sign * std::clamp(own[best], -win_value, win_value);
        live.play({moves[first + best], value, true}, taught >= 0, settings);
    }
}

// One ply of each game by the engine. The value of an expert's move is that of the search after it.
void play_by_search(std::span<LiveGame* const> going, Engine& engine, const PlaySettings& settings,
                    Task& task, Traces& traces) {
    std::vector<Position> roots;
    for (const LiveGame* live : going) {
        roots.push_back(live->game.position());
    }
    engine.prefetch(roots, settings.limits.depth);
    std::vector<Visit> visits;
    task.visits = settings.record_trees ? &visits : nullptr;
    for (LiveGame* live : going) {
        Game& game = live->game;
        const std::int64_t taught = std::exchange(live->expert_move, -1);
        task.game = &game;
        task.random = &live->random;
        task.limits = settings.limits;
        Choice choice{Move(0, 0), std::numeric_limits<double>::quiet_NaN(), false};
        if (taught >= 0) {
            choice.best = legal_moves(game.position(), game.rules())[static_cast<int>(taught)];
            game.push(choice.best);
            choice.value = result_of(game);
            --task.limits.depth;
        }
        live->leaves.push_back(game.position());
        if (std::isnan(choice.value)) {
            const Found& found = engine.search(task);
            choice = {taught < 0 ? found.pv[0] : choice.best, found.value, found.leaf_is_estimate};
            live->leaves.back() = found.leaf;
        }
        if (taught >= 0) {
            game.pop();
        }
        live->play(choice, taught >= 0, settings);
    }
    traces.add_tree(visits, engine.rules());
}

// The games are recorded one after another, once all are over.
KINGME_INLINE void record(const LiveGame& live, Traces& traces) {
    const auto& plies = live.game.plies();
    Game replay(live.game.rules(), plies[0].position);
    Found found;
    for (std::size_t ply = 0; ply < live.choices.size(); ++ply) {
        found.pv.assign(1, live.choices[ply].best);
        found.value = live.choices[ply].value;
        found.leaf_is_estimate = live.choices[ply].is_estimate;
        traces.add_ply(replay, found, plies[ply + 1].arrived_by);
        if (!live.leaves.empty()) {
            traces.leaves.pop_back();
            traces.leaves.push_back(pack(live.leaves[ply], replay.rules()));
        } else if (const float result = traces.successor_results.back(); !std::isnan(result)) {
            traces.leaf_is_estimate.back() = 0;
            traces.values.back() = result;
        }
    }
    traces.end_game(replay);
}

} // namespace

Traces play_in_lockstep(const std::shared_ptr<const Evaluator>& evaluator,
                        const PlaySettings& settings, const OutsidePlayers& players,
                        std::span<const Position> starts, std::span<const std::uint64_t> seeds,
                        const Interrupt& interrupt) {
    const Rules& rules = evaluator->rules();
    std::vector<LiveGame> games;
    std::vector<LiveGame*> going;
    games.reserve(starts.size());
    for (std::size_t i = 0; i < starts.size(); ++i) {
        Random random(seeds[i]);
        const bool to_the_end = random.chance(PlaySettings::played_out_share);
        games.push_back(
            {Game(rules, starts[i]), random, static_cast<Side>(seeds[i] & 1), to_the_end});
        going.push_back(&games.back());
    }
    std::optional<Engine> engine;
    if (!players.is_policy && !settings.is_one_ply()) {
        engine.emplace(evaluator, settings.options, settings.hash_bytes(), 1);
    }
    Task task;
    task.interrupt = &interrupt;
    Traces traces(rules);
    while (!interrupt()) {
        std::erase_if(going, [&](const LiveGame* live) { return live->is_over(settings); });
        if (going.empty()) {
            break;
        }
        if (players.expert) {
            ask_expert(going, players);
        }
        if (!engine) {
            play_one_ply(going, rules, players, settings);
            continue;
        }
        for (std::size_t first = 0; first < going.size(); first += Engine::prefetch_roots) {
            const std::size_t size = std::min(going.size() - first, Engine::prefetch_roots);
            play_by_search(std::span(going).subspan(first, size), *engine, settings, task, traces);
        }
    }
    run_fast([&]() KINGME_INLINE_LAMBDA {
        for (const LiveGame& live : games) {
            record(live, traces);
        }
    });
    return traces;
}

} // namespace kingme
