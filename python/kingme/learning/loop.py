"""The learning loop of Mitchell's chapter 1, with its four modules."""

from collections.abc import Iterator
from typing import NamedTuple

from kingme.learning.critic import Critic
from kingme.learning.examples import Examples
from kingme.learning.experiment_generator import ExperimentGenerator, draw_seeds
from kingme.learning.generalizer import Generalizer
from kingme.learning.performance_system import PerformanceSystem
from kingme.learning.schedule import Schedule
from kingme.learning.traces import Traces
from kingme.models.model import Model


def learn(
    hypothesis: Model,
    experiment_generator: ExperimentGenerator,
    performance_system: PerformanceSystem,
    critic: Critic,
    generalizer: Generalizer,
    schedule: Schedule,
) -> Iterator[Round]:
    """Improves the hypothesis V', one round of games at a time."""
    while not schedule.is_done():
        count, random = schedule.start_round()
        problems = experiment_generator.propose(hypothesis, count, random)
        traces = performance_system.play(hypothesis, problems, draw_seeds(random, count))
        if not traces:  # a pipeline's first games are still being played
            continue
        examples = critic.examples(traces, hypothesis)
        weights = generalizer.update(
            hypothesis.weights, examples, schedule.random_for_learning(), schedule.progress()
        )
        before, hypothesis = hypothesis, hypothesis.with_weights(weights)
        schedule.finish_round(len(traces))
        yield Round(before, traces, examples, hypothesis)


class Round(NamedTuple):
    before: Model
    traces: Traces
    examples: Examples
    after: Model
