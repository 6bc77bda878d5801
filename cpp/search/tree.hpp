// The alpha-beta search below the root: a principal-variation search for any evaluator.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <span>
#include <utility>

#include "search/batched_evaluation.hpp"
#include "search/limit_checker.hpp"
#include "search/move_order.hpp"
#include "search/path.hpp"
#include "search/table_wins.hpp"
#include "search/worker.hpp"

namespace kingme {

// NOLINTNEXTLINE(*.performance.Padding): there is one for each thread, so a few bytes cost nothing
template <class G, class Model, class Isa> class Tree {
  public:
    using Order = MoveOrder<G>;
    using Rank = typename Order::Rank; // NOLINT(readability-redundant-typename): Clang 15 needs it

    Tree(const Model& model, const SearchOptions& options, TranspositionTable& table)
        : model_(model), rules_(model.rules()), tuning_(options.tuning),
          extensions_(options.extensions), quiescence_(options.quiescence()),
          pruning_(options.extensions && options.pruning),
          hundredth_(pruning_ ? model.man_score() / 100 : 0), transpositions_(table),
          evaluations_(model) {
        for (int depth = 1; pruning_ && depth < log_count; ++depth) {
            for (int tried = 1; tried < log_count; ++tried) {
                reductions_[depth][tried] = static_cast<std::int16_t>(
                    tuning_.reduction_base +
                    (tuning_.reduction_scale * std::log(depth) * std::log(tried + 1)));
            }
        }
    }

    void forget() {
        history_.clear();
        transpositions_.forget();
        if constexpr (is_external) {
            evaluations_.forget();
        }
    }

    void prefetch(std::span<const Position> roots, int depth) {
        if constexpr (is_external) {
            for (const Position& root : roots) {
                evaluations_.request_below(root, std::min(depth, batch_plies), quiescence_);
            }
            evaluations_.fetch();
        }
    }

    void begin(Task& task, bool leader) {
        path.begin(*task.game, extensions_);
        limit_checker.begin(task, leader);
        transpositions_.begin_search();
        tables_ = task.tables;
        busy_ = task.busy;
        followed_.clear();
        visits_ = leader ? task.visits : nullptr;
    }

    Score margin(int hundredths) const {
        return static_cast<Score>(
            std::min<std::int64_t>(std::int64_t{hundredths} * hundredth_, max_estimate / 2));
    }

    KINGME_INLINE Score estimate(const Position& position) { return evaluations_.score(position); }
    KINGME_INLINE double value(const Position& position) { return evaluations_.value(position); }

    KINGME_INLINE Score quiesce_root() {
        return Isa::run(Quiesce{}, this, 0, -infinite_score, infinite_score);
    }

    // The score of `move`, for the side that makes it at `ply`, searched to `depth` more plies.
    KINGME_INLINE Score try_move(int ply, Move move, Score alpha, Score beta, int depth) {
        const Position& next = path.play(ply, move, rules_);
        limit_checker.count_node();
        if (path.is_drawn(ply + 1, rules_) && can_move<G>(next, rules_)) {
            return 0;
        }
        if (tables_ != nullptr && count(next.own | next.other) <= tables_->max_pieces()) {
            if (const Score score = Isa::run(Probe{}, this, ply + 1, depth); score != no_score) {
                return -score;
            }
        }
        if (depth > 0 && ply + 1 < max_ply) {
            return -Isa::run(Search{}, this, ply + 1, -beta, -alpha, depth, true);
        }
        return -Isa::run(Quiesce{}, this, ply + 1, -beta, -alpha);
    }

    // For a move that is expected to be no better than `alpha`: a null window and `less` depth
    // first, and the whole search only if that expectation fails.
    KINGME_INLINE Score scout(int ply, Move move, Score alpha, Score beta, int depth, int less) {
        Score score = try_move(ply, move, alpha, alpha + 1, depth - less);
        if (score > alpha && less > 0) {
            score = try_move(ply, move, alpha, alpha + 1, depth);
        }
        return score > alpha && score < beta ? try_move(ply, move, alpha, beta, depth) : score;
    }

    Path<G> path;
    LimitChecker limit_checker;

  private:
    static constexpr int log_count = 32;
    static constexpr Score no_score = infinite_score;
    static constexpr bool is_external = std::same_as<Model, External>;
    static constexpr int batch_plies = 2;
    static constexpr int most_behind = 60; // hundredths of a man that add to a reduction

    struct Search {
        KINGME_INLINE Score operator()(Tree* tree, int ply, Score alpha, Score beta, int depth,
                                       bool prunable) const {
            return tree->search(ply, alpha, beta, depth, prunable);
        }
    };

    struct Quiesce {
        KINGME_INLINE Score operator()(Tree* tree, int ply, Score alpha, Score beta) const {
            return tree->quiesce(ply, alpha, beta);
        }
    };

    struct Probe {
        KINGME_INLINE Score operator()(Tree* tree, int ply, int depth) const {
            return tree->table_score(ply, depth);
        }
    };

    // A win that a draw rule might cut short is searched on, and is at best the highest estimate.
    KINGME_INLINE Score table_score(int ply, int depth) {
        const int distance = tables_->probe(path.position(ply));
        if (distance < 0) {
            return distance == table_draw ? 0 : no_score;
        }
        if (!tables_->has_distances()) {
            // The winner looks for the nearest capture or man's move that keeps the win.
            const int sign = (2 * distance) - 1;
            if (path.quiet_plies(ply) == 0) {
                return sign * (max_estimate - ply);
            }
            return depth > 0 ? no_score : unconverted_score(ply, sign);
        }
        const int plies = tables_->plies_of(distance);
        const bool stands =
            (path.has_room(ply, plies, rules_) && beats_every_ending(plies, rules_)) ||
            (ply == 1 && root_win_stands());
        if (!stands && depth > 0 && path.quiet_plies(ply) > 0) {
            return no_score;
        }
        const Score win = (stands ? win_score : max_estimate) - (ply + plies);
        return distance % 2 == 1 ? win : -win;
    }

    // Below every win that has come to a conversion. The estimate says which is likely nearer one.
    KINGME_INLINE Score unconverted_score(int ply, int sign) {
        constexpr Score spread = (max_estimate - max_evaluation) / 3;
        const Score hint = hundredth_ == 0 ? 0 : faded_estimate(ply) / hundredth_;
        return (sign * (max_evaluation + spread + 1)) + std::clamp(hint, -spread, spread);
    }

    // Each iteration asks again, and following a win can take long.
    KINGME_NOINLINE bool root_win_stands() {
        for (const auto& [move, stands] : followed_) {
            if (move == path.arrived_by(1)) {
                return stands;
            }
        }
        limit_checker.check_soon();
        return followed_
            .emplace_back(path.arrived_by(1), win_stands(*tables_, path[1], path.repeated(1)))
            .second;
    }

    // The batch is everything as deep as this node, below its ancestor of a few plies before.
    KINGME_NOINLINE void fetch_batch(int ply)
        requires is_external
    {
        int ancestor = ply;
        int plies = 0;
        for (; ancestor > 0 && plies < batch_plies; --ancestor) {
            plies += quiescence_ && path.arrived_by(ancestor).captured() != 0 ? 0 : 1;
        }
        evaluations_.request(path.position(ply));
        evaluations_.request_below(path.position(ancestor), plies, quiescence_);
        evaluations_.fetch();
        limit_checker.check_soon();
    }

    // Shrinks toward the draw as the move limit nears, so that the better side makes progress.
    KINGME_INLINE Score faded_estimate(int ply) {
        if constexpr (is_external) {
            if (!evaluations_.knows(path.position(ply))) {
                fetch_batch(ply);
            }
        }
        const Score score = estimate(path.position(ply));
        const int idle = path.quiet_plies(ply) - tuning_.fade_from;
        return pruning_ && idle > 0 ? score / 128 * (128 - idle) : score;
    }

    // Past the depth limit, plays out the captures, so that only quiet positions are estimated.
    KINGME_INLINE Score quiesce(int ply, Score alpha, Score beta) {
        const Position& position = path.position(ply);
        const bool can_take = G::can_capture(position, rules_);
        const bool can_wait = G::can_step(position, rules_);
        if (!can_take && !can_wait) {
            return final_score<G>(rules_, ply);
        }
        Score best = -infinite_score;
        const bool horizon = !quiescence_ || ply >= max_ply || !can_take;
        if (horizon || (can_wait && !rules_.forced_capture())) {
            best = faded_estimate(ply);
            if (horizon || best >= beta) {
                return best;
            }
        }
        MoveList& captures = lists_[ply].moves;
        G::list_captures(position, rules_, captures);
        for (const Move move : captures) {
            const Score score = try_move(ply, move, std::max(alpha, best), beta, 0);
            if (score > best) {
                best = score;
                if (best >= beta) {
                    break;
                }
                if (best > alpha) {
                    path.extend_line(ply, move);
                }
            }
        }
        return best;
    }

    KINGME_INLINE Score search(int ply, Score alpha, Score beta, int depth, bool prunable) {
        const Position& position = path.position(ply);
        if (alpha >= win_score - ply) {
            return alpha; // a faster win is known
        }
        const bool quiet = !G::can_capture(position, rules_);
        if (quiet && !G::can_step(position, rules_)) {
            return final_score<G>(rules_, ply);
        }
        if (!quiet && extensions_ && has_one_move(ply)) {
            return follow_forced(ply, alpha, beta, depth);
        }

        const std::uint64_t key = position.hash(G::bit_count);
        const bool principal = beta - alpha > 1;
        evaluations_.prefetch(key);
        const TranspositionEntry known = transpositions_.find(key, depth);
        const Score known_score = shifted(known.score, -ply);
        if (!principal && settles(known, known_score, ply, beta, depth)) {
            return known_score;
        }
        Score lead = 0; // of the estimate over `beta`, where that is to be used
        if (prunable && !principal && quiet && hundredth_ != 0 &&
            std::abs(beta) < max_estimate / 2) {
            lead = faded_estimate(ply) - beta;
            if (const std::optional<Score> score = prune(ply, beta, depth, lead)) {
                return *score;
            }
        }
        if (pruning_ && depth >= std::max(tuning_.unhashed_depth, 2) && quiet &&
            known.move == TranspositionTable::no_move) {
            --depth;
        }

        Order order(position, rules_, path.arrived_by(ply), known.move, quiet, lists_[ply]);
        const MoveList& moves = order.moves();

        Score best = -infinite_score;
        TranspositionEntry entry{0, static_cast<std::uint8_t>(depth), known.move, Bound::upper, 0};
        for (int tried = 0; tried < order.turns(); ++tried) {
            if (order.needs_rating(tried)) {
                prefetch_after(position, moves, depth - 1);
                order.rate(history_, tuning_.offer_penalty);
            }
            const Rank rank = order.next(tried);
            const Move move = moves[Order::index_of(rank)];
            const std::uint64_t shared = shared_key(position, move, depth, tried);
            if (shared != 0 && !busy_->claim(shared) && order.defer(tried)) {
                continue;
            }
            const Score score = tried == 0 ? try_move(ply, move, alpha, beta, depth - 1)
                                           : scout(ply, move, alpha, beta, depth - 1,
                                                   quiet ? reduction(depth, tried, rank, lead) : 0);
            if (shared != 0) {
                busy_->release(shared);
            }
            if (limit_checker.stopped()) {
                return 0;
            }
            best = std::max(best, score);
            if (score > alpha) {
                alpha = score;
                entry.move = static_cast<std::uint8_t>(Order::index_of(rank));
                entry.bound = score >= beta ? Bound::lower : Bound::exact;
                if (score >= beta) {
                    if (quiet) {
                        order.reward(history_, tried, depth);
                    }
                    break;
                }
                path.extend_line(ply, move);
            }
        }
        remember(ply, key, entry, best);
        return best;
    }

    KINGME_INLINE bool has_one_move(int ply) {
        generate<G>(path.position(ply), rules_, lists_[ply].moves);
        return lists_[ply].moves.size() == 1;
    }

    // A forced capture costs no depth, and takes less time to make than to look up.
    KINGME_INLINE Score follow_forced(int ply, Score alpha, Score beta, int depth) {
        const Move move = lists_[ply].moves[0];
        const Score score = try_move(ply, move, alpha, beta, depth);
        if (score > alpha && score < beta) {
            path.extend_line(ply, move);
        }
        return score;
    }

    // The key by which threads share out the work below this move, or 0 if they do not: all
    // search the first move, which often ends the node.
    KINGME_INLINE std::uint64_t shared_key(const Position& position, Move move, int depth,
                                           int tried) const {
        const bool shared = busy_ != nullptr && tried > 0 && depth >= BusyNodes::least_depth;
        return shared ? after<G>(position, move, rules_).hash() : 0;
    }

    // The table counts plies to the end from its position, and the search from the root.
    static Score shifted(Score score, int plies) {
        if (!is_decided(score)) {
            return score;
        }
        return score > 0 ? score + plies : score - plies;
    }

    KINGME_INLINE bool settles(TranspositionEntry known, Score score, int ply, Score beta,
                               int depth) const {
        const Bound needed = score >= beta ? Bound::lower : Bound::upper;
        if (known.bound != needed && known.bound != Bound::exact) {
            return false;
        }
        if (!extensions_) {
            return std::cmp_equal(known.depth, depth) && path.is_fresh(ply);
        }
        // A draw by rule may come before an end that was found on another path.
        return std::cmp_greater_equal(known.depth, depth) &&
               (!is_decided(score) || path.is_fresh(ply) ||
                path.has_room(ply, plies_to_end(known.score), rules_));
    }

    KINGME_INLINE void remember(int ply, std::uint64_t key, TranspositionEntry entry, Score best) {
        if (visits_ != nullptr && entry.depth >= 2 && !is_decided(best)) {
            const Position& position = path.position(ply);
            visits_->push_back(
                {position, sign_of(position.side) * model_.to_value(best), entry.bound});
        }
        // A plain minimax value holds on every path only where no earlier position can repeat.
        if (!extensions_ && !path.is_fresh(ply)) {
            entry.bound = Bound::none;
        }
        entry.score = shifted(best, ply);
        transpositions_.store(key, entry);
    }

    // A score for the node if its estimate is far from `beta`, or a much shallower search is well
    // above it.
    KINGME_INLINE std::optional<Score> prune(int ply, Score beta, int depth, Score lead) {
        if (depth <= tuning_.futility_depth) {
            const bool threat = can_capture<G>(path.position(ply).passed(), rules_);
            const int first = lead < 0
                                  ? tuning_.futility_below
                                  : tuning_.futility_above + (threat ? tuning_.threat_margin : 0);
            if (std::abs(lead) >= margin(first + (tuning_.futility_margin * (depth - 1)))) {
                const Score score = beta + (lead >> 1); // rounds down, so it stays below `beta`
                const bool may_recover =
                    lead < 0 && -lead < margin(first + (tuning_.shot_margin * (depth - 1)));
                return may_recover ? best_shot(ply, beta, depth, score) : score;
            }
        }
        if (depth >= std::max(tuning_.probcut_depth, 2) && lead >= 0) {
            const Score extra =
                margin(tuning_.probcut_margin + (tuning_.probcut_margin_per_ply * depth));
            const Score raised = std::min(beta + extra, max_estimate);
            const int shallow = std::max(depth * tuning_.probcut_share / 100, 1);
            // If it could always be pruned, a wrong estimate would settle even the deepest node.
            const bool prunable = depth < tuning_.probcut_whole_depth;
            const Score score =
                Isa::run(Search{}, this, ply, raised - 1, raised, shallow, prunable);
            if (score >= raised) {
                return is_decided(score) ? score : score - (raised - beta);
            }
        }
        return std::nullopt;
    }

    // A shot gives pieces away to take more back, which an estimate often misses. It starts with
    // an offer, so those are searched where no other move could reach `beta`.
    KINGME_INLINE Score best_shot(int ply, Score beta, int depth, Score best) {
        const Position& position = path.position(ply);
        const auto can_reply = G::capture_test(rules_, opponent(position.side));
        generate<G>(position, rules_, lists_[ply].moves, true);
        for (const Move move : lists_[ply].moves) {
            if (best < beta && can_reply(after<G>(position, move, rules_))) {
                best = std::max(best, try_move(ply, move, beta - 1, beta, depth - 1));
            }
        }
        return best;
    }

    KINGME_INLINE void prefetch_after(const Position& position, const MoveList& moves,
                                      int depth) const {
        if (transpositions_.is_slow(depth)) {
            for (const Move move : moves) {
                transpositions_.prefetch(after<G>(position, move, rules_).hash(G::bit_count));
            }
        }
    }

    KINGME_INLINE int reduction(int depth, int tried, Rank rank, Score lead) const {
        const int most = depth - 1 - std::max(tuning_.reduction_keeps, 1);
        if (!pruning_ || most <= 0) {
            return 0;
        }
        const int behind = lead < 0 ? std::min(-lead / hundredth_, most_behind) : 0;
        const int hundredths =
            reductions_[std::min(depth, log_count - 1)][std::min(tried, log_count - 1)] -
            (Order::rating_of(rank) * tuning_.reduction_history / (2 * History<G>::limit)) +
            (Order::is_offer(rank) * tuning_.reduction_offer) +
            (behind * tuning_.reduction_behind / 100);
        return std::clamp(hundredths / 100, 0, most);
    }

    const Model& model_;
    const Rules rules_;
    const Tuning tuning_;
    const bool extensions_;
    const bool quiescence_;
    const bool pruning_;
    const Score hundredth_;
    TranspositionView transpositions_;
    const Tables* tables_ = nullptr;
    BusyNodes* busy_ = nullptr;
    std::vector<Visit>* visits_ = nullptr;
    EvaluationCache<G, Model, Isa> evaluations_;
    History<G> history_;
    std::array<std::array<std::int16_t, log_count>, log_count> reductions_{};
    std::vector<std::pair<Move, bool>> followed_;
    std::array<typename Order::Lists, max_ply + 1> lists_;
};

} // namespace kingme
