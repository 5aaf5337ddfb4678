"""List the forms that an archive's file can take. Each has a module, and a line in `FORMS`."""

from importlib import import_module

from bot.archive.forms.form import Form
from bot.archive.stream import Stream
from models.errors import InputError

# The first that recognises a file reads it.
FORMS: list[Form] = [
    import_module(f"{__name__}.{module}").FORM
    for module in (
        "workbooks",
        "convokit",
        "frames",
        "documents",
        "lines",
        "delimited",
    )
]
SUFFIXES = {f".{name}" for form in FORMS for name in form.names}


def forms_called(name: str | None) -> list[Form]:
    """List the forms that `--format` allows, which without it are all."""
    forms = [form for form in FORMS if name is None or name in form.names]
    if not forms:
        names = ", ".join(sorted(suffix[1:] for suffix in SUFFIXES))
        raise InputError(f"--format {name}: choose one of {names}")
    return forms


def form_of(stream: Stream, name: str | None) -> Form:
    """Choose by the file's first bytes. If none is sure, the last gets to say what is wrong."""
    *others, last = forms_called(name)
    return next((form for form in others if form.recognises(stream)), last)
