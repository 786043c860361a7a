import pytest

from askback.domain.catalog import Catalog, Entry
from askback.domain.model import SlotType
from askback.language.language import load_language
from askback.language.tokens import tokenize
from askback.understand.names import NameSpotter


@pytest.mark.parametrize(("weight", "count"), [(90, 1), (30, 4)])
def test_a_group_takes_the_mass_of_its_stops_but_a_namesake_does_not(weight, count):
    stops = [Entry(f"Marlin Wharf - Stop {letter}", 30) for letter in "ABC"]
    catalog = Catalog("stops", [Entry("Marlin Wharf", weight), *stops])
    spotter = NameSpotter(catalog, load_language("en"), SlotType.PLACE)
    [mention] = spotter.find(tokenize("from Marlin"), typed=True)
    assert mention.candidates[0][0] == "Marlin Wharf"
    assert len(mention.candidates) == count
