"""The lecture's worked example: one 4x4 game, and the LMS update after every ply.

The lecture's first mover is "red". That is Black here. The command
`kingme train --recipe worked-example` shows the same with the boards.
"""

import kingme

for number, step in enumerate(kingme.train(recipe="worked-example").steps):
    weights = ", ".join(f"{weight:g}" for weight in step.weights_after.values())
    print(f"b{number}  error {step.error:5g}  weights {weights}")
