"""A tensor stored with setattr changed when the receive buffer was refilled."""
import torch


class Inbox(torch.nn.Module):
    def keep(self, slot, packet):
        setattr(self, slot, torch.frombuffer(packet, dtype=torch.uint8))  # expect: ML301
