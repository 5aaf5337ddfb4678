"""Write the same comments in each form that people bring them in."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import xlsxwriter

from bot.archive.selection import EVERYTHING
from bot.archive.sources import expand, hinted
from bot.archive.stream import zstd
from bot.cli import app
from bot.config import Account
from bot.replay.reading import fill
from bot.store.spooling.spool import Spool
from models.errors import InputError


def run(*arguments):
    """Run the command line within this process, which is much quicker than starting another."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            status = app(list(map(str, arguments)), standalone_mode=False) or 0
        except InputError as error:
            status = 2
            err.write(str(error))
    return SimpleNamespace(returncode=status, stdout=out.getvalue(), stderr=err.getvalue())


def spooled(folder, *files, columns=(), format=None, dates=None, selection=EVERYTHING):
    """Read paths, or new files with these contents, into a spool without scoring them."""
    paths = list(files)
    for number, data in enumerate(files):
        if isinstance(data, str | bytes):
            paths[number] = folder / f"{number}.txt"
            paths[number].write_bytes(data.encode() if isinstance(data, str) else data)
    spool = Spool()
    fill(spool, expand(hinted(paths, columns, format, dates)), selection, Account(), int)
    return spool


def lines(things, end="\n", **options):
    return "".join(json.dumps(thing, **options) + end for thing in things).encode()


def rows_of(things, header=str):
    keys = list(dict.fromkeys(key for thing in things for key in thing))
    return [list(map(header, keys)), *(list(map(thing.get, keys)) for thing in things)]


def table(things, delimiter=",", header=str):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows_of(things, header))
    return text.getvalue().encode()


def workbook(*sheets, corner=(0, 0)):
    """Write each list of rows to a sheet, from the row and column of `corner` on."""
    options = {"in_memory": True, "default_date_format": "m/d/yy h:mm", "remove_timezone": True}
    options |= {"strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(packed := io.BytesIO(), options) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return packed.getvalue()


def by_column(things):
    """Arrange records as pandas' `to_json` does by default."""
    return {key: {str(at): one[key] for at, one in enumerate(things)} for key in things[0]}


def dump(data):
    """Compress as a stream, so that the frame declares the whole window."""
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return compressor.compress(data) + compressor.flush()


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as folder:
        for name, data in files.items():
            folder.writestr(name, data)
    return packed.getvalue()


def saved_thread(things):
    def listing(parent):
        replies = [
            {"kind": "t1", "data": thing | {"replies": listing(f"t1_{thing['id']}")}}
            for thing in things
            if (thing["parent_id"] if thing["parent_id"].startswith("t1_") else None) == parent
        ]
        more = {"kind": "more", "data": {"id": "zz", "count": 2, "children": ["zz", "zy"]}}
        return {"kind": "Listing", "data": {"children": [*replies, more]}} if replies else ""

    post = {"kind": "t3", "data": {"id": "p", "title": "A post", "selftext": "Its text"}}
    return [{"kind": "Listing", "data": {"after": None, "children": [post]}}, listing(None)]


def convokit(things):
    def utterance(thing):
        top = thing["id"] if thing["parent_id"].startswith("t3_") else "another"
        return {
            "id": thing["id"],
            "conversation_id": thing["link_id"][3:],
            "text": thing["body"],
            "speaker": thing["author"],
            "meta": {"subreddit": thing["subreddit"], "top_level_comment": top},
            "reply-to": thing["parent_id"][3:],
            "timestamp": thing["created_utc"],
        }

    return {
        "corpus/conversations.json": b'{"p": {"meta": {"title": "A post"}, "vectors": []}}',
        "corpus/speakers.json": b'{"someone": {"meta": {}}}',
        "corpus/corpus.json": b"{}",
        "corpus/utterances.jsonl": lines(map(utterance, things)),
    }


def published(things):
    def renamed(thing):
        thing = dict(thing, title="")
        return {"author_name": thing.pop("author")} | thing

    files = {f"./threads/{n}_ah.json": lines([renamed(one)]) for n, one in enumerate(things)}
    return bz2.compress(tarred(files | {"README": b"About it", "._junk.json": b"\0\5"}))


def _wide(data):
    return data.decode().encode("utf-16")


def _retimed(things, spell):
    return lines(thing | {"created_utc": spell(thing["created_utc"])} for thing in things)


FORMS = {
    "lines": lines,
    "unescaped": lambda things: lines(things, ensure_ascii=False, separators=(",", ":")),
    "windows": lambda things: b"\xef\xbb\xbf" + lines(things, "\r\n\r\n"),
    "carriage returns": lambda things: lines(things, "\r"),
    "no last line end": lambda things: lines(things).rstrip(),
    "powershell": lambda things: _wide(lines(things, "\r\n", ensure_ascii=False)),
    "times as text": lambda things: _retimed(things, str),
    "milliseconds": lambda things: _retimed(things, lambda time: time * 1000),
    "bare parents": lambda things: lines(t | {"parent_id": t["parent_id"][3:]} for t in things),
    "prefixed ids": lambda things: lines(t | {"id": f"t1_{t['id']}"} for t in things),
    "zst": lambda things: dump(lines(things[:1])) + dump(lines(things[1:])),
    "gz": lambda things: gzip.compress(lines(things)),
    "bz2": lambda things: bz2.compress(lines(things[:1])) + bz2.compress(lines(things[1:])),
    "xz": lambda things: lzma.compress(lines(things), preset=0) + bytes(4),
    "array": lambda things: lines([things]),
    "indented array": lambda things: gzip.compress(lines([things], indent=2, ensure_ascii=False)),
    "indented objects": lambda things: lines(things, indent=2),
    "search result": lambda things: lines([{"data": things}], ""),
    "search results": lambda things: lines({"data": [thing]} for thing in things),
    "saved thread": lambda things: lines([saved_thread(things)]),
    "convokit": lambda things: zipped(convokit(things)),
    "published": published,
    "pandas": lambda things: lines([by_column(things)]),
    "workbook": lambda things: workbook([["Notes"], ["Today"]], rows_of(things), corner=(1, 1)),
    "csv": table,
    "excel": lambda things: b"\xef\xbb\xbfsep=;\r\nMy export\r\n" + table(things, ";", str.upper),
    "unicode text": lambda things: _wide(table(things, "\t", lambda key: key.replace("_", " "))),
}
