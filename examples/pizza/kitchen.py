"""Takes the order. A real kitchen would store it under `effect.key`, to make it only once."""

import zlib

from askback.domain.effect import Done, Effect, Rejected

OVEN_SPACE = 10
TOO_MANY = {
    "en": "We can make up to ten large pizzas at a time.",
    "es": "Podemos hacer hasta diez pizzas grandes a la vez.",
}


def order(effect: Effect) -> Done | Rejected:
    if effect.values["size"] == "large" and int(effect.values["quantity"]) > OVEN_SPACE:
        return Rejected(TOO_MANY[effect.language], slot="quantity")
    return Done(reference=str(zlib.crc32(effect.key.encode()) % 900 + 100))
