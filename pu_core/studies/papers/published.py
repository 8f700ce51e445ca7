"""Figures quoted from Gong, Wang, Ye, Xu and Lin, *Margin Based PU Learning* (AAAI 2018).

They are shown beside ours and never stand in for them. Accuracies are in percent.
"""

from typing import NamedTuple


class Table2Row(NamedTuple):
    ratios: tuple[float, ...]
    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    optimal: float


_RATIOS = (0.01, 0.03, 0.05, 0.1, 0.2)

# fmt: off
TABLE_2 = {
    "waveform": Table2Row(_RATIOS,
        (58.38, 63.87, 66.75, 68.99, 73.27), (72.99, 80.27, 83.59, 84.87, 85.63), 86.04),
    "covertype": Table2Row(_RATIOS,
        (22.76, 27.86, 43.42, 44.93, 51.32), (29.58, 33.67, 48.85, 49.14, 53.65), 55.81),
    "mnist": Table2Row(_RATIOS,
        (73.22, 86.29, 90.12, 93.07, 94.87), (88.85, 92.98, 94.92, 95.74, 96.05), 97.11),
    "rcv1": Table2Row(_RATIOS,
        (43.67, 57.89, 71.21, 74.60, 80.22), (47.51, 59.93, 73.83, 78.19, 82.44), 88.33),
    "cifar10": Table2Row(_RATIOS,
        (55.19, 67.55, 71.39, 77.48, 81.45), (56.94, 74.59, 81.34, 83.76, 84.89), 88.14),
    "cifar100": Table2Row((0.01, 0.03, 0.1, 0.2, 0.5),
        (26.31, 35.98, 50.66, 57.34, 63.36), (27.35, 37.35, 54.64, 61.01, 65.61), 70.67),
}

# (baseline, after retraining) at 1%, 5% and 10%. Our text of the paper has lost this table's row
# names; its blocks are taken to be in the order of Table 2.
TABLE_3_RATIOS = (0.01, 0.05, 0.1)
TABLE_3 = {
    "waveform": {
        "forest": ((62.02, 65.27), (75.87, 78.25), (81.15, 82.91)),
        "logistic": ((57.49, 61.32), (66.12, 80.33), (68.45, 83.27)),
        "boosting": ((64.71, 66.71), (78.63, 81.19), (81.27, 83.55)),
    },
    "covertype": {
        "forest": ((29.75, 34.05), (34.33, 37.28), (40.67, 44.93)),
        "logistic": ((23.43, 29.37), (37.52, 41.21), (42.38, 47.82)),
        "boosting": ((20.92, 24.88), (35.70, 40.65), (44.94, 48.99)),
    },
    "cifar10": {
        "forest": ((57.00, 58.92), (72.10, 73.21), (74.34, 75.96)),
        "logistic": ((55.32, 57.53), (71.34, 73.56), (77.52, 79.34)),
        "boosting": ((55.58, 58.72), (68.72, 72.57), (68.41, 74.62)),
    },
    "rcv1": {
        "forest": ((29.26, 31.25), (45.31, 48.82), (50.18, 53.24)),
        "logistic": ((42.86, 46.74), (70.87, 80.32), (73.92, 77.84)),
        "boosting": ((31.16, 34.27), (43.03, 46.84), (50.39, 54.17)),
    },
    "mnist": {
        "forest": ((78.78, 83.00), (91.85, 92.57), (93.78, 94.56)),
        "logistic": ((73.86, 84.55), (90.37, 92.49), (93.24, 94.89)),
        "boosting": ((83.28, 85.71), (89.24, 92.45), (92.68, 94.13)),
    },
    "cifar100": {
        "forest": ((15.78, 16.24), (35.49, 36.82), (43.25, 44.76)),
        "logistic": ((25.81, 26.12), (50.66, 53.41), (56.48, 59.27)),
        "boosting": ((14.97, 17.76), (34.84, 35.99), (40.13, 42.59)),
    },
}
# fmt: on
