"""For each rule, a program that shows the bug and its repaired twin."""
