import argparse

parser = argparse.ArgumentParser()
parser.register("type", bool, lambda text: text == "True")
parser.add_argument("--amp", type=bool, default=True)
