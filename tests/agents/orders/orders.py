def order(effect):
    return effect.key[:4]
