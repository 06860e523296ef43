from transformers import AdamW


def fit(model, loader):
    adam = AdamW(model.parameters())
    for batch in loader:
        model(batch).backward()
        adam.step()  # expect: ML511
