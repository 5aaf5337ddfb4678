"""Define the tables. Once released, they change only by a further migration.

Each module here is one, named `m<order>_<name>`, with a function `migrate`.
"""

from importlib import import_module
from pkgutil import iter_modules

from sqlite_utils import Migrations

migrations = Migrations("hominem")
for _module in sorted(found.name for found in iter_modules(__path__)):
    migrations(name=_module.partition("_")[2])(import_module(f"{__name__}.{_module}").migrate)
