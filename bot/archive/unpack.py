"""Unpack a file into its streams. Each layer is known by its content: a pipe has no name."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO

from bot.archive.forms import form_of
from bot.archive.sources import STDIN, belongs
from bot.archive.stream import BLOCK, Complain, Problem, Stream, blocks_of, zstd

_MOST_LAYERS = 8
_Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor | zstd.ZstdDecompressor
_DECOMPRESSORS: dict[bytes, Callable[[], _Decompressor]] = {
    rb"BZh[1-9]": bz2.BZ2Decompressor,
    rb"\xfd7zXZ\0": lzma.LZMADecompressor,
    # The dumps declare a window of 2 GiB.
    rb"\(\xb5/\xfd|[P-_]\*M\x18": partial(
        zstd.ZstdDecompressor, options={zstd.DecompressionParameter.window_log_max: 31}
    ),
}


def unpacked(source: Path | str, complain: Complain) -> Iterator[Stream]:
    piped = source == STDIN
    name = "standard input" if piped else str(source)
    try:
        opened = nullcontext(sys.stdin.buffer) if piped else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        complain(Problem(f"{name}: {error.strerror}", ends_file=True))
        return
    with opened as file:
        yield from _peeled(Stream(name, blocks_of(file.read), complain), 0, file)


def _peeled(stream: Stream, layers: int, file: IO[bytes] | None = None) -> Iterator[Stream]:
    with stream.guarded():
        if layers > _MOST_LAYERS:
            stream.refuse(f"packed more than {_MOST_LAYERS} layers deep")
        elif inner := _decoded(stream):
            yield from _peeled(stream.within(inner), layers + 1)
        elif stream.head.startswith(b"ustar", 257) and b"\0" in stream.head[:265]:
            yield from _members(stream, _tar(stream), layers)
        elif not stream.head.startswith(b"PK\3\4") or form_of(stream, None).zipped:
            yield stream
        elif file and file.seekable():
            yield from _members(stream, _zip(file), layers)
        else:
            stream.refuse("a zip file cannot be read from a pipe or another archive: unzip it")


def _decoded(stream: Stream) -> Iterator[bytes] | None:
    """Give the bytes under one layer of compression or encoding, if there is one."""
    if stream.head.startswith(b"\x1f\x8b"):
        return blocks_of(gzip.GzipFile(fileobj=io.BufferedReader(stream, BLOCK)).read1)
    for magic, decompressor in _DECOMPRESSORS.items():
        if re.match(magic, stream.head):
            return filter(None, _decompressed(stream, decompressor))
    blocks = iter(stream.block, b"")
    if stream.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return map(str.encode, codecs.iterdecode(blocks, "utf-16"))
    if stream.head.startswith(codecs.BOM_UTF8):
        return chain([stream.block().removeprefix(codecs.BOM_UTF8)], blocks)
    return None


def _decompressed(stream: Stream, new: Callable[[], _Decompressor]) -> Iterator[bytes]:
    """Decompress frame by frame: `bz2.open` takes a corrupt later one for the end of the file."""
    frame = None
    for data in iter(stream.block, b""):
        while frame or (data := data.lstrip(b"\0")):
            frame = frame or new()
            yield frame.decompress(data, BLOCK)
            data = b""
            if frame.eof:
                data, frame = frame.unused_data, None
            elif frame.needs_input:
                break
    if frame:
        raise EOFError("the compressed data ends early")


def _members(
    stream: Stream, members: Iterator[tuple[str, IO[bytes]]], layers: int
) -> Iterator[Stream]:
    found = False
    for name, file in members:
        member = stream.within(blocks_of(file.read), name)
        if belongs(PurePath(name), member.head):
            found = True
            yield from _peeled(member, layers + 1)
    if not found:
        stream.refuse("holds no archive")


def _tar(stream: Stream) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=io.BufferedReader(stream, BLOCK), mode="r|") as tar:
        while member := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]  # or it would keep them all
            if member.isfile() and (file := tar.extractfile(member)):
                yield member.name, file
        # tarfile also stops quietly at a header that is cut or corrupt.
        assert tar.fileobj
        if {not block.strip(b"\0") for block in blocks_of(tar.fileobj.read)} != {True}:
            raise tarfile.ReadError("the tar file has no proper end")


def _zip(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(file) as folder:
        for name in folder.namelist():
            try:
                member = folder.open(name)
            except RuntimeError as error:  # a password, or an unknown compression
                raise zipfile.BadZipFile(f"{name} cannot be opened here: unzip it") from error
            with member:
                yield name, member
