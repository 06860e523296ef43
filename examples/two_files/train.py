import torch
import torch.nn.functional as F
from model import Classifier

model = Classifier(features=4, classes=3)
optimizer = torch.optim.Adam(model.parameters(), lr=0.1)
x = torch.randn(64, 4)
y = x[:, :3].argmax(dim=-1)
for _ in range(200):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(x), y)
    loss.backward()
    optimizer.step()
print(f"loss: {loss.item():.2f}")
