"""The stand-in answers in the shapes that Reddit does.

The recorded replies are not part of the project. RECORDED_REPLIES names their folder.
"""

import json
import os
from pathlib import Path

import pytest
import requests

from tests.standin import APP, LOGIN
from tests.texts import CALM

BESIDE = Path(__file__).parents[4] / "shared" / "recorded"
RECORDED = Path(os.environ.get("RECORDED_REPLIES", BESIDE))
pytestmark = pytest.mark.skipif(not RECORDED.is_dir(), reason="needs recorded replies")


def shape(value, path=""):
    """List each path into a reply with the type found there. A null fits any type."""
    if isinstance(value, dict):
        return {one for key, inner in value.items() for one in shape(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {(path, list), *(one for inner in value for one in shape(inner, f"{path}[]"))}
    return {(path, float if type(value) is int else type(value))}


@pytest.mark.parametrize(
    ("method", "path", "form", "files"),
    [
        ("POST", "/api/v1/access_token", {"grant_type": "password"} | LOGIN, ["token"]),
        ("POST", "/api/report", {"id": "t1_one", "reason": "Again."}, ["report"]),
        ("GET", "/r/changemyview/about/log", {}, ["modlog"]),
        ("GET", "/r/changemyview/about/rules", {}, ["rules"]),
        *(
            ("GET", path, {"id": "t1_one,t1_two"}, ["comments", "edited", "info", "reports"])
            for path in ("/r/changemyview/comments", "/r/changemyview/about/edited", "/api/info")
        ),
    ],
)
def test_no_reply_has_a_key_or_a_type_that_reddits_lack(reddit, method, path, form, files):
    """The stand-in may leave keys out, but it invents none."""
    reddit.post(CALM, id="one", created_utc=1e9, mod_reports=[["A reason.", "a_moderator"]])
    reddit.edit("one", "Edited.")
    reddit.remove(reddit.post(CALM, id="two", parent="one"), "AutoModerator")
    with requests.Session() as session:
        session.trust_env = False
        session.headers["authorization"] = "bearer user-token"
        session.auth = tuple(APP.values()) if "token" in path else None
        reply = session.request(method, reddit.url + path, params=form)
    real = {
        one for name in files for one in shape(json.loads((RECORDED / f"{name}.json").read_bytes()))
    }
    paths = {path for path, _ in real}
    ours = shape(reply.json())
    assert reply.ok and ours
    assert {one for one in ours - real if one[1] is not type(None) or one[0] not in paths} == set()
