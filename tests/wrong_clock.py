"""Run `hominem` on a clock that is as many seconds fast as the file in the first argument says."""

import sys
import threading
import time
from pathlib import Path

import time_machine

from bot.cli import main

if __name__ == "__main__":
    setting = Path(sys.argv.pop(1))
    clock = time_machine.travel(time.time()).start()

    def follow(error: float) -> None:
        while True:
            time.sleep(0.02)
            clock.shift((wanted := float(setting.read_text())) - error)
            error = wanted

    clock.shift(first := float(setting.read_text()))
    threading.Thread(target=follow, args=(first,), daemon=True).start()
    main()
