"""Run the ablation without pretraining."""
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--pretrained", action=argparse.BooleanOptionalAction, default=True)
print("pretrained:", parser.parse_args(["--no-pretrained"]).pretrained)
