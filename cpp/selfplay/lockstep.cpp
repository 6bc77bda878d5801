#include "selfplay/lockstep.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace kingme {
namespace {

struct Choice {
    Move best;
    double value;
};

struct Sitting {
    Game game;
    Random random;
    Side expert_side;
    std::vector<Choice> choices;
    std::int64_t expert_move = -1;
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

void ask_expert(const std::vector<Sitting*>& going, const OutsidePlayers& players) {
    std::vector<Sitting*> asked;
    std::vector<Game> games;
    std::vector<double> chances;
    for (Sitting* sitting : going) {
        if (sitting->game.position().side == sitting->expert_side) {
            asked.push_back(sitting);
            games.push_back(sitting->game);
            chances.push_back(sitting->random.fraction());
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

void play_one_ply(const std::vector<Sitting*>& going, const Rules& rules,
                  const OutsidePlayers& players, double exploration) {
    std::vector<Move> moves;
    std::vector<Packed> children;
    std::vector<std::size_t> ends;
    std::vector<std::size_t> wins;
    run_fast([&]() KINGME_INLINE_LAMBDA {
        for (const Sitting* sitting : going) {
            const Position position = sitting->game.position();
            for (const Move move : legal_moves(position, rules)) {
                const Position next = position.after(move, rules);
                if (players.sees_wins && !can_move(next, rules)) {
                    wins.push_back(moves.size());
                }
                moves.push_back(move);
                children.push_back(pack(next, rules));
            }
            ends.push_back(moves.size());
        }
    });
    std::vector<double> scores = players.learner(std::move(children));
    if (scores.size() != moves.size()) {
        throw std::invalid_argument("there must be one value for each position");
    }
    auto win = wins.begin();
    for (std::size_t i = 0, first = 0; i < going.size(); first = ends[i++]) {
        auto& [game, random, expert_side, choices, expert_move] = *going[i];
        const std::int64_t taught = std::exchange(expert_move, -1);
        const auto own = std::span(scores).subspan(first, ends[i] - first);
        for (double& score : own) {
            score *= sign_of(game.position().side);
        }
        for (; win != wins.end() && *win < ends[i]; ++win) {
            scores[*win] = std::numeric_limits<double>::max();
        }
        const auto best = static_cast<std::size_t>(taught < 0 ? pick_best(own, random) : taught);
        const double value = std::clamp(own[best], -win_value, win_value);
        choices.push_back({moves[first + best], sign_of(game.position().side) * value});
        game.push(explore(game, choices.back().best, taught < 0 ? exploration : 0, random));
    }
}

// The games are recorded one after another, once all are over.
KINGME_INLINE void record(const Sitting& sitting, Traces& traces) {
    const auto& plies = sitting.game.plies();
    Game replay(sitting.game.rules(), plies[0].position);
    Found found;
    for (const auto& [best, value] : sitting.choices) {
        found.pv.assign(1, best);
        found.value = value;
        traces.add_ply(replay, found, plies[replay.plies().size()].arrived_by);
        const float result = traces.successor_results.back();
        traces.leaf_is_estimate.back() = std::isnan(result) ? 1 : 0;
        traces.values.back() = std::isnan(result) ? traces.values.back() : result;
    }
    traces.end_game(replay);
}

} // namespace

Traces play_in_lockstep(const Rules& rules, const OutsidePlayers& players, double exploration,
                        std::span<const Packed> starts, std::span<const std::uint64_t> seeds) {
    std::vector<Sitting> sittings;
    std::vector<Sitting*> going;
    sittings.reserve(starts.size());
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const Game game(rules, unpack(starts[i], rules));
        sittings.push_back({game, Random(seeds[i]), static_cast<Side>(seeds[i] & 1), {}});
        going.push_back(&sittings.back());
    }
    while (true) {
        std::erase_if(going, [](const Sitting* s) { return s->game.ending() != Ending::none; });
        if (going.empty()) {
            break;
        }
        if (players.expert) {
            ask_expert(going, players);
        }
        play_one_ply(going, rules, players, exploration);
    }
    Traces traces;
    run_fast([&]() KINGME_INLINE_LAMBDA {
        for (const Sitting& sitting : sittings) {
            record(sitting, traces);
        }
    });
    return traces;
}

} // namespace kingme
