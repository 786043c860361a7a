import pytest


@pytest.mark.parametrize(
    ("order", "confidence", "turns"),
    [
        ("inform(size=large)&inform(topping=ham)&inform(quantity=2)", 0.5, 8),
        ("inform(size=large)&inform(topping=ham)&inform(quantity=2)", 0.95, 5),
        ("inform(size=large)&inform(quantity=2)", 0.5, 5),
    ],
)
def test_a_full_form_on_a_bad_line_waits_longer_for_its_yes(pizza, call, order, confidence, turns):
    talk, waited = call(pizza).say({order: 0.99}), 0
    while "handover" not in talk.kinds:
        talk.say({"thank()": confidence})
        waited += 1
    assert waited == turns
