import pytorch_lightning as pl
import torch
from torch.optim.lr_scheduler import CosineAnnealingLR, OneCycleLR, ReduceLROnPlateau, StepLR


def run_epoch(model, optimizer, loader):
    for batch in loader:
        optimizer.zero_grad()
        model(batch).backward()
        optimizer.step()


def never_stepped(model, loader):
    optimizer = torch.optim.SGD(model.parameters())
    scheduler = StepLR(optimizer, 3)  # expect: ML518
    for _ in range(9):
        run_epoch(model, optimizer, loader)
        torch.save({"scheduler": scheduler.state_dict()}, "last.pt")


def handed_on(model, loader, logger):
    optimizer = torch.optim.SGD(model.parameters())
    scheduler = StepLR(optimizer, 3)
    for _ in range(9):
        run_epoch(model, optimizer, loader)
        logger.finish(scheduler)


def sized_in_batches(model, loader, epochs):
    optimizer = torch.optim.SGD(model.parameters())
    total = epochs * len(loader)
    slow, right = CosineAnnealingLR(optimizer, total), CosineAnnealingLR(optimizer, epochs)
    converted = CosineAnnealingLR(optimizer, 9000 // len(loader))
    for _ in range(epochs):
        run_epoch(model, optimizer, loader)
        slow.step()  # expect: ML518
        right.step()
        converted.step()


def sized_in_epochs(model, loader, args):
    optimizer = torch.optim.SGD(model.parameters())
    fast, placed = CosineAnnealingLR(optimizer, args.epochs), CosineAnnealingLR(optimizer, args.epochs)
    right = OneCycleLR(optimizer, 0.1, epochs=args.epochs, steps_per_epoch=len(loader))
    for epoch in range(1, args.epochs + 1):
        for index, batch in enumerate(loader):
            run_epoch(model, optimizer, [batch])
            fast.step()  # expect: ML518
            placed.step(epoch + index / len(loader))
            right.step()


def plateaus(optimizer, results):
    falling, rising = ReduceLROnPlateau(optimizer), ReduceLROnPlateau(optimizer, "max")
    falling.step(results["val_acc"])  # expect: ML518
    rising.step(results.val_loss.item())  # expect: ML518
    falling.step(results.dice_loss)
    falling.step(1 - results.accuracy)
    rising.step(results.f1)


class PerEpoch(pl.LightningModule):
    def configure_optimizers(self):
        optimizer = torch.optim.SGD(self.parameters())
        total = self.trainer.estimated_stepping_batches
        return [optimizer], [OneCycleLR(optimizer, 0.1, total_steps=total)]  # expect: ML518


class PerStep(pl.LightningModule):
    def configure_optimizers(self):
        optimizer = torch.optim.SGD(self.parameters())
        cycle = OneCycleLR(optimizer, 0.1, total_steps=self.trainer.estimated_stepping_batches)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": cycle, "interval": "step"}}


class Watching(pl.LightningModule):
    def configure_optimizers(self):
        optimizer = torch.optim.SGD(self.parameters())
        plateau = ReduceLROnPlateau(optimizer)  # expect: ML518
        return {"optimizer": optimizer, "lr_scheduler": plateau, "monitor": "val/acc"}


def over_data_of_any_name(model, data, epochs):
    optimizer = torch.optim.SGD(model.parameters())
    fast, slow = CosineAnnealingLR(optimizer, epochs), OneCycleLR(optimizer, 1, epochs * len(data))
    for _ in range(epochs):
        for batch in data:
            optimizer.zero_grad()
            model(batch).backward()
            optimizer.step()
            fast.step()  # expect: ML518
        slow.step()  # expect: ML518
