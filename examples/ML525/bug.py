"""Run the ablation without pretraining."""
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--pretrained", type=bool, default=True)
print("pretrained:", parser.parse_args(["--pretrained", "False"]).pretrained)
