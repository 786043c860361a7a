"""The embedded agent's booking function. It books nothing."""

import hashlib

from askback.domain.effect import Done, Effect, Rejected

FIRST_CLASS_SEATS = 4
_FULL = {
    "en": "First class takes groups of up to four.",
    "es": "En primera clase solo se admiten grupos de hasta cuatro personas.",
}
_LETTERS = "ACFHKLQRWXY"  # Hard to mistake for one another on the phone.


def book(effect: Effect) -> Done | Rejected:
    if effect.values["class"] == "first" and int(effect.values["passengers"]) > FIRST_CLASS_SEATS:
        return Rejected(_FULL[effect.language], slot="class")
    # From the key, so that a second attempt at one request gets the same reference.
    digest = hashlib.sha256(effect.key.encode()).digest()
    letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:2])
    return Done(f"{letters}{int.from_bytes(digest[2:6]) % 9000 + 1000}")
