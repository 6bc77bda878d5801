"""Trains a PyTorch network of the built-in shape, searches with it in C++, and takes it back.

It needs `pip install torch`.
"""

import torch
from torch import nn

import kingme
from kingme import batch


class Net(nn.Module):
    """From the planes to the mover's value, from -1 to 1. The number of pieces picks a head."""

    def __init__(self, rules):
        super().__init__()
        self.first = nn.Linear(4 * rules.squares, 256)
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(256, 16), nn.Linear(16, 32), nn.Linear(32, 1)) for _ in range(6)
        )

    def forward(self, planes):
        inputs = planes.flatten(1).float()
        shared, outputs = self.first(inputs), []
        for head in self.heads:
            signal = shared
            for layer in head:
                signal = layer(signal.clamp(0, 1))
            outputs.append(signal)
        chosen = ((inputs.sum(1, keepdim=True).long() - 1) // 4).clamp(0, 5)
        return torch.cat(outputs, 1).gather(1, chosen)[:, 0].tanh()


torch.manual_seed(1)
torch.set_num_threads(1)
rules = kingme.Rules(size=4)
solution = kingme.solve(rules)
positions = solution.positions()
planes = torch.tensor(batch.planes(positions, rules))
signs = batch.signs(positions)  # kingme's values are Black's, and the network's are the mover's
targets = torch.tensor(solution.values(positions) * signs / 100).float()

net = Net(rules)
optimizer = torch.optim.AdamW(net.parameters(), lr=0.01)
for _ in range(300):
    optimizer.zero_grad()
    nn.functional.mse_loss(net(planes), targets).backward()
    optimizer.step()

network = kingme.Network.from_arrays(rules, net.state_dict())
gap = abs(network(positions) - 100 * signs * net(planes).detach().numpy())
print(f"C++ differs from PyTorch by {gap.mean():.2f} on average, and {gap.max():.2f} at most")
print(f"{kingme.validate(network, solution, fit=False).optimal_rate:.1%} optimal moves")
print("the search plays", kingme.Engine(network).search(kingme.Board(rules=rules), depth=8).move)

again = Net(rules)
again.load_state_dict({name: torch.tensor(array) for name, array in network.to_arrays().items()})
print("exported unchanged:", torch.equal(again(planes), net(planes)))
