"""Write the example tables: ``python data/examples/generate.py``. Nobody in them is real."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit


def _with_gaps(values: np.ndarray, share: float, rng: np.random.Generator) -> pd.Series:
    return pd.Series(values).convert_dtypes().mask(rng.random(len(values)) < share)


def churn(n: int = 1500) -> pd.DataFrame:
    """Subscribers, of whom about one in eight leaves. The classes overlap."""
    rng = np.random.default_rng(0)
    contract = rng.choice(["monthly", "one year", "two years"], n, p=[0.5, 0.3, 0.2])
    plan = rng.choice(["basic", "standard", "premium"], n, p=[0.4, 0.4, 0.2])
    months = np.ceil(rng.gamma(2, np.where(contract == "monthly", 9, 16))).astype(int)
    fee = np.select([plan == "basic", plan == "standard"], [19, 35], 59) + rng.gamma(2, 3, n)
    unhappy = rng.normal(size=n)
    calls = rng.poisson(np.exp(0.1 + 0.55 * unhappy))
    rating = np.clip(np.round(7 - 1.4 * unhappy + rng.normal(0, 0.7, n)), 1, 10)
    hours = rng.lognormal(3 - 0.25 * unhappy, 0.45)
    autopay = rng.random(n) < 0.55
    risk = (
        1.6 * unhappy + 1.4 * (contract == "monthly") - 0.04 * months + 0.025 * fee - 0.7 * autopay
    )
    return pd.DataFrame(
        {
            "customer_id": [f"C{i:05d}" for i in 10_000 + rng.permutation(n)],
            "contract": contract,
            "plan": plan,
            "months_as_customer": months,
            "monthly_fee": fee.round(2),
            "hours_used": _with_gaps(hours.round(1), 0.02, rng),
            "support_calls": calls,
            "satisfaction": _with_gaps(rating, 0.08, rng),
            "autopay": np.where(autopay, "yes", "no"),
            "region": _with_gaps(rng.choice(["north", "south", "east", "west"], n), 0.03, rng),
            "churned": np.where(rng.random(n) < expit(1.5 * risk - 4.4), "yes", "no"),
        }
    )


def machines(n: int = 600) -> pd.DataFrame:
    """Two sensor readings. One machine in ten is faulty, and tends to run hot and rough."""
    rng = np.random.default_rng(1)
    fault = rng.random(n) < 0.1
    load = rng.normal(size=n)
    return pd.DataFrame(
        {
            "temperature_c": (62 + 3 * load + 9 * fault + rng.normal(0, 4.5, n)).round(1),
            "vibration_mm_s": (3.2 + 0.25 * load + 1.2 * fault + rng.normal(0, 0.6, n)).round(2),
            "fault": np.where(fault, "yes", "no"),
        }
    )


def claims(n: int = 3000) -> tuple[pd.DataFrame, np.ndarray]:
    """Claims and which are truly frauds. A random 35% of the frauds are marked; the rest blank."""
    rng = np.random.default_rng(2)
    fraud = rng.random(n) < 0.14

    def pick(levels: list[str], if_fraud: list[float], otherwise: list[float]) -> np.ndarray:
        return np.where(
            fraud, rng.choice(levels, n, p=if_fraud), rng.choice(levels, n, p=otherwise)
        )

    kinds = ["collision", "theft", "glass", "fire", "weather"]
    frame = pd.DataFrame(
        {
            "claim_id": [f"{i:06d}" for i in 4_200 + np.arange(n)],
            "filed": np.datetime64("2024-01-01") + np.sort(rng.integers(0, 365, n)),
            "damage": pick(kinds, [0.35, 0.4, 0.04, 0.17, 0.04], [0.48, 0.1, 0.24, 0.03, 0.15]),
            "amount": [f"{a:.2f}" for a in rng.lognormal(7.4 + 1.05 * fraud, 0.65)],
            "policy_age_months": np.ceil(rng.gamma(2.5, np.where(fraud, 5, 18))).astype(int),
            "days_to_report": rng.poisson(rng.gamma(3, np.where(fraud, 3.2, 1))),
            "earlier_claims": rng.poisson(np.where(fraud, 1.7, 0.5)),
            "police_report": pick(["yes", "no"], [0.25, 0.75], [0.65, 0.35]),
            "driver_age": _with_gaps(np.round(18 + rng.gamma(4, 6.5 - fraud)), 0.04, rng),
            "channel": _with_gaps(rng.choice(["agent", "phone", "web"], n), 0.02, rng),
            "confirmed_fraud": np.where(fraud & (rng.random(n) < 0.35), "1", ""),
        }
    )
    return frame, fraud


def files() -> dict[str, str]:
    tables = {"churn": churn(), "machines": machines(), "claims": claims()[0]}
    return {f"{name}.csv": t.to_csv(index=False, lineterminator="\n") for name, t in tables.items()}


if __name__ == "__main__":
    for file_name, text in files().items():
        Path(__file__).with_name(file_name).write_text(text, newline="")
