"""Model-written comments that several tests share."""

INSULT = "you are a pathetic idiot"
ATTACK = f"The bridge was closed in May. Honestly, {INSULT}. The ferry still runs."
GRAVE = "Fuck you, you worthless piece of shit"
REWORDED = "Frankly, you are a stupid moron."
CALM = "The ferry timetable changed last spring, which may explain the drop in traffic."
HEATED = (
    "That's complete bullshit and you know it. Where the hell is your evidence?",
    "Stop putting words in my mouth. You keep dodging every damn question I ask.",
    "Oh, please. That's another strawman. Did I say that? No.",
)
