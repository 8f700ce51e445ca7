"""Write the example tables: ``python data/examples/generate.py``. Nobody in them is real."""

import re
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


# A phrase's {a|b} is one of a and b.
_ORDINARY = [
    "{Arrived|Came|Turned up} {a day early|on time|late|in a crushed box|well packed}",
    "{Bought|Ordered|Got} it for {my mother|the office|our new flat|a friend|the holidays}",
    "We have used it {daily|twice|most weekends|every morning} for {a week|a month|half a year}",
    "The {lid|handle|switch|cable|base|plug} {feels|looks|seems} {solid|cheap|flimsy|fine}",
    "{Easy|Hard|Fiddly|Quick} to {clean|set up|store|carry}",
    "The {manual|colour|size|price|noise} is {fine|a surprise|as described|not for me}",
    "{Would|Would not|Might} {buy it again|recommend it|give it as a present}",
    "It {warms up|gets hot|cools down} {quickly|slowly|in a minute}",
]
_COMPLAINTS = [
    "It {stopped working|died|gave up|switched itself off} after {a week|two uses|a month}",
    "The {lid|handle|switch|base} {cracked|came loose|was scratched|was missing}",
    "{Support|The shop|The seller} {never answered|offered a refund|sent another|was no help}",
    "I {sent it back|want my money back|threw it out|unplugged it}",
]
_HAZARDS = [
    "The {plug|cable|base|switch} {melted|scorched the table|turned black|got too hot to touch}",
    "{Smoke|Sparks|A burning smell|A flame} came {from the back|out of the base|from the plug}",
    "It {burnt|scalded|cut|shocked} {my hand|my son|my finger|me}",
    "It {tripped the fuse|caught fire|leaked onto the socket|set off the alarm}",
    "The {wires are bare|cable frayed|glass shattered|handle came off while it was full}",
]
_FALSE_ALARMS = [
    "No {smoke|sparks|burning smell}, unlike my old one",
    "The {smoke grey|flame red|black} one looks {smart|dull}",
    "It {cut my bills|shocked me how quiet it is|has never burnt anything}",
    "The {plug|cable|handle} never gets too hot to touch",
]


def reviews(n: int = 2000) -> tuple[pd.DataFrame, np.ndarray]:
    """Product reviews and which report a hazard. A random 40% of those are marked."""
    rng = np.random.default_rng(3)
    hazard = rng.random(n) < 0.12
    unhappy = rng.random(n) < np.where(hazard, 0.8, 0.3)

    def say(phrases: list[str], times: int) -> list[str]:
        chosen = rng.choice(phrases, min(times, len(phrases)), replace=False)
        return [re.sub("{(.*?)}", lambda m: rng.choice(m[1].split("|")), p) for p in chosen]

    def review(is_hazard: bool, is_unhappy: bool) -> str:
        sentences = say(_ORDINARY, rng.integers(1, 4)) + say(_FALSE_ALARMS, rng.poisson(0.2))
        sentences += say(_COMPLAINTS, is_unhappy * rng.integers(1, 3))
        sentences += say(_HAZARDS, is_hazard * rng.choice(3, p=[0.06, 0.54, 0.4]))
        return ". ".join(rng.permutation(sentences)) + "."

    frame = pd.DataFrame(
        {
            "review_id": [f"R{i:04d}" for i in 1 + np.arange(n)],
            "product": rng.choice(["kettle", "toaster", "heater", "iron", "blender"], n),
            "stars": np.clip(np.round(rng.normal(4.2 - 2 * unhappy, 0.9)), 1, 5).astype(int),
            "review": [review(*row) for row in zip(hazard, unhappy, strict=True)],
            "confirmed_hazard": np.where(hazard & (rng.random(n) < 0.4), "1", ""),
        }
    )
    return frame, hazard


def files() -> dict[str, str]:
    tables = {"churn": churn(), "machines": machines(), "claims": claims()[0]}
    tables["reviews"] = reviews()[0]
    return {f"{name}.csv": t.to_csv(index=False, lineterminator="\n") for name, t in tables.items()}


if __name__ == "__main__":
    for file_name, text in files().items():
        Path(__file__).with_name(file_name).write_text(text, newline="")
