"""Notice when a threshold in the config was chosen for other weights than those in use."""

from bot.config import Rules
from bot.store import Store

_CURES = {
    "attack_threshold": "remove it to follow the model's own, or run `hominem calibrate`",
    "warning_threshold": "remove it to follow the model's own, or choose it afresh",
}


def configured(rules: Rules) -> dict[str, float]:
    return {key: value for key in _CURES if (value := getattr(rules, key))}


def outdated(store: Store, subreddit: str, rules: Rules, weights: str | None) -> list[str]:
    return [
        f"{key} = {value} was chosen for the weights {first}, and may not mean the same number of"
        f" reports with {weights}: {_CURES[key]}"
        for key, value in configured(rules).items()
        if (first := store.thresholds.first_used(subreddit, key, value)) not in (None, weights)
    ]
