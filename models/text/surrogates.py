"""Mend half an emoji, which is valid in JSON but can be neither stored nor tokenised."""

import re

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def mended(text: str) -> str:
    """Put the replacement character for each lone surrogate, so that offsets stay as they are."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
