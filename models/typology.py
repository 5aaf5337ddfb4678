"""The kinds of attack and of trigger, after Tables 2 and 4 of Habernal et al. (2018).

Each maps its public name to the words a report uses for it. Networks output them in this order.
"""

OTHER = "other"  # also the type of every span from a model that tells no types apart


class _Triggers(dict[str, str]):
    """OTHER can be looked up, but is not listed: the default network has no output for it."""

    def __missing__(self, name: str) -> str:
        return {OTHER: ""}[name]


ATTACK_TYPES = {
    "vulgar_insult": "vulgar insult",
    "illiteracy_insult": "illiteracy insult",
    "condescension": "condescension",
    "ridicule_sarcasm": "ridicule",
    "idiot_insult": "name-calling",
    "stupidity": "calls them stupid",
    "poor_argumentation": "mocks their arguing",
    "trolling": "calls them a troll",
    "ignorance": "calls them ignorant",
    "did_not_read": "says they didn't read",
    "idiotic_statement": "calls it idiotic",
    "lying": "calls them dishonest",
    "ignoring_facts": "calls them blinkered",
    "fallacy_accusation": "fallacy accusation",
    OTHER: "",
    "threat": "threat",
    "self_harm": "urges self-harm",
    "bot_or_shill": "calls them a bot or shill",
}
GRAVE_TYPES = frozenset({"vulgar_insult", "threat", "self_harm"})
"""For a model that cannot say how grave an attack is, a span of one of these kinds makes it so."""

TRIGGER_TYPES = _Triggers(
    {
        "vulgarity": "swearing",
        "imperative": "giving orders",
        "propaganda": "talk of propaganda",
        "fallacy": "arguing about arguing",
        "reinterpreting": "putting words in mouths",
        "not_reading": "talk of not reading",
        "no_evidence": "demands for evidence",
        "sarcasm": "sarcasm",
        "trolling": "talk of trolling",
        "dismissal": "dismissiveness",
    }
)
