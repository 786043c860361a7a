"""Find dictated values in a turn that did not ask for them, and leave the other slots theirs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from askback.acts.dictation import UNSAID, Ask, Manner, Piece, Question, Where
from askback.domain.model import Slot, SlotType
from askback.domain.shape import MAX_TEXT, pattern_for
from askback.language.dictation_names import Names, Rank, likeness
from askback.language.dictation_words import Said, Vocabulary
from askback.understand.dictation_grammar import Setting, pieces_of
from askback.understand.dictation_items import Item, Kind, Scanner
from askback.understand.dictation_writing import symbols_for

_UNMISTAKABLE = 7  # So many digits are no time, count or price.
_FEWEST_CUED = 5  # With fewer, "number two" may be a choice from a list.
_LAST_MINUTE = 59
_COMPLAINTS = (Kind.WRONG, Kind.NOT, Kind.CHANGE)
_STOPS = (Kind.OTHER, Kind.LEAVE)


class Claim(NamedTuple):
    slot: str
    start: int
    end: int
    pieces: list[Piece]


class Cue(NamedTuple):
    start: int
    end: int
    slots: list[Slot]
    weak: bool = False  # As "I'm", which seldom brings a name.


def _is_unmistakable(symbols: str) -> bool:
    if symbols.isdigit():
        return len(symbols) >= _UNMISTAKABLE
    return not symbols.isalpha() and len(symbols) >= _FEWEST_CUED


class Finder:
    """`rivals` are the types of the domain's other slots, whose values must be left alone."""

    def __init__(
        self,
        words: Vocabulary,
        said: Said,
        known: Mapping[str, str],
        rivals: frozenset[SlotType],
        today: date,
        typed: bool,
    ) -> None:
        self._words, self._said, self._known, self._rivals = words, said, known, rivals
        self._today, self._typed = today, typed

    def cued(self, slots: Sequence[Slot]) -> list[Claim]:
        """ "My number is ...", "the name is wrong"."""
        cues, claims = list(self._cues(slots)), list[Claim]()
        for place, cue in enumerate(cues):
            floor = claims[-1].end if claims else 0
            later = (c.start for c in cues[place + 1 :] if c.slots != cue.slots)
            stop = next(later, len(self._said))
            for slot in cue.slots if cue.start >= floor else ():
                if claim := self._after_cue(slot, cue, floor, stop):
                    claims.append(claim)
                    break
        return claims

    def claims(self, slots: Sequence[Slot]) -> list[Claim]:
        claims = self.cued(slots)
        if not claims and (repair := self._repair(slots)):
            return [repair]
        for slot in slots:
            if slot.patterns and all(claim.slot != slot.name for claim in claims):
                taken = {at for claim in claims for at in range(claim.start, claim.end)}
                claims += self._unmistakable(slot, slots, taken)
        return claims

    def _cues(self, slots: Sequence[Slot]) -> Iterator[Cue]:
        said, at = self._said, 0
        people = [slot for slot in slots if slot.type is SlotType.PERSON][:1]
        while at < len(said):
            classes, end = said[at].classes, said[at].until
            named = [slot for slot in slots if slot.name in classes.get("slot", ())]
            named = named or [slot for slot in slots if slot.type in classes][:1]
            counts = "unit" in classes and "place" in said[at - 1].classes  # "The last number".
            if named and not counts:
                # "The name" may be a restaurant's.
                shared = SlotType.NAME in self._rivals and named == people
                yield Cue(
                    at,
                    end,
                    named,
                    shared and "person" not in classes and "my" not in said[at - 1].classes,
                )
            elif people and "name_part" in classes:
                yield Cue(at, at, people)
            elif people and "maybe_person" in classes:
                yield Cue(at, end, people, weak=True)
            at = end

    def _scan(self, slot: Slot) -> Scanner:
        return Scanner(self._words, self._said, slot, self._today, spelling=False)

    def _pieces(self, slot: Slot, items: Sequence[Item]) -> list[Piece]:
        held = self._known.get(slot.name, "")
        question = Question(Ask.WHOLE, held, 0, len(held))
        return pieces_of(items, Setting(self._words, self._said, slot, question, self._typed))

    def _after_cue(self, slot: Slot, cue: Cue, floor: int, stop: int) -> Claim | None:
        said, scan, known = self._said, self._scan(slot), slot.name in self._known
        before = list(takewhile(lambda item: item.end <= cue.start, scan.items(floor)))
        lead = list(
            takewhile(lambda i: i.kind not in (*_STOPS, Kind.VALUE, Kind.YES), before[::-1])
        )
        changes = any(item.kind is Kind.CHANGE for item in lead)  # "Change my number to".
        first = cue.end + (changes and "into" in said[cue.end].classes)
        items = self._clause(slot, scan.items(first), stop)
        kinds = [item.kind for item in (*lead, *items)]
        objects = known and not cue.weak and any(kind in _COMPLAINTS for kind in kinds)
        start = lead[-1].start if known and lead else cue.start
        start -= start > floor and "my" in said[start - 1].classes
        if slot.type is SlotType.TEXT and not objects:
            return self._text(slot, start, cue.end, stop)
        if Kind.VALUE in kinds:
            placed = [item for item in lead[::-1] if item.kind in "PSE"] if known else []
            pieces = self._pieces(slot, [*placed, *items])
            if pieces and self._is_credible(slot, pieces[0], cue, items):
                refused = objects or (known and Kind.NO in kinds)
                pieces = [piece._replace(verdict=False if refused else None) for piece in pieces]
                return Claim(slot.name, start, items[-1].end, pieces)
        if objects:
            end = items[-1].end if items else cue.end
            return Claim(slot.name, start, end, [Piece(1.0, verdict=False)])
        return None

    def _clause(self, slot: Slot, items: Iterator[Item], stop: int) -> list[Item]:
        """Up to the last word that bears on the value."""
        clause: list[Item] = []
        last = 0
        for item in items:
            if item.kind in _STOPS or item.start >= stop:
                break
            if item.kind is Kind.VALUE and last and clause[last - 1].kind is Kind.VALUE:
                links = {link.kind for link in clause[last:]} - {Kind.FILLER}
                if not links and self._is_complete(slot, clause, item):
                    break
            clause.append(self._trimmed(slot, item, stop) if not last else item)
            if item.kind in (Kind.VALUE, Kind.WRONG) or (
                item.kind in "YSE" and "X" in [i.kind for i in clause]
            ):
                last = len(clause)
            if clause[-1].end < item.end:
                break
        return clause[:last]

    def _trimmed(self, slot: Slot, item: Item, stop: int) -> Item:
        """In "415 555 0123, two tickets" the number ends where it fits."""
        if item.kind is not Kind.VALUE or slot.type not in (SlotType.DIGITS, SlotType.CODE):
            return item
        for end in range(min(item.end, stop), item.start, -1):
            run = self._scan(slot).run_between(item.start, end)
            if run and any(
                pattern_for(slot.patterns, text.upper()) for text, _ in run.readings[:4]
            ):
                said = self._said
                is_set_off = said[end].pause or "homophone" in said[end].classes
                is_set_off = is_set_off or re.fullmatch(r"\d[\d.-]+", said[end - 1].key) is not None
                counts = item.end < len(said) and not said[item.end].classes
                return item._replace(end=run.end, value=run) if is_set_off or counts else item
        return item

    def _is_complete(self, slot: Slot, clause: list[Item], following: Item) -> bool:
        if slot.type is SlotType.PERSON:
            return not following.value.units
        pieces = self._pieces(slot, clause)
        return bool(pieces and pattern_for(slot.patterns, pieces[0].symbols))

    def _is_credible(self, slot: Slot, piece: Piece, cue: Cue, items: list[Item]) -> bool:
        if not piece.symbols:
            return False
        if slot.type is SlotType.PERSON and cue.weak:
            return self._is_surely_name(cue, items)
        if slot.type is SlotType.PERSON:
            return True
        if slot.type is SlotType.PAST_DATE:  # "For my birthday on the 20th" is the booking's day.
            has_year = piece.symbols[0] != UNSAID
            return has_year or slot.name in self._known or SlotType.DATE not in self._rivals
        if slot.name in self._known and piece.where is not Where.UNSTATED:
            return True
        return bool(pattern_for(slot.patterns, piece.symbols)) or len(piece.symbols) >= _FEWEST_CUED

    def _is_surely_name(self, cue: Cue, items: list[Item]) -> bool:
        """ "I'm Priya" and "this is ann lee", but not "I'm diabetic" or "I'm in Palo Alto"."""
        said, names = self._said, Names(self._words, self._said)
        value = next(item for item in items if item.kind is Kind.VALUE)
        if (
            "slot" in said[cue.start].classes
            or said[value.start].key in self._words.lexicon.descriptions
        ):
            return False
        if not all(word.raw.istitle() for word in said.words[cue.end : value.start]):
            return False  # Only a title may come between.
        likely = sum(names.rank(at) is Rank.LIKELY for at in range(value.start, value.end))
        return likely + names.is_capitalised(value.start) > 1

    def _text(self, slot: Slot, start: int, at: int, stop: int) -> Claim | None:
        said = self._said
        if "is" in said[at].classes:
            at = said[at].until
        elif ":" not in said[at].gap:
            return None
        if at >= stop:
            return None
        text = said.text[slice(*said.span(at, stop))][:MAX_TEXT]
        manner = Manner.EXACT if self._typed else Manner.SPOKEN
        piece = Piece(1.0, symbols_for(slot, text), manner=manner, written=text)
        return Claim(slot.name, start, stop, [piece])

    def _repair(self, slots: Sequence[Slot]) -> Claim | None:
        """A whole turn that puts right a value it does not name: "no, it ends in five"."""
        found = []
        for slot in slots:
            if slot.name not in self._known or slot.type is SlotType.TEXT:
                continue
            items = list(self._scan(slot).items())
            if any(item.kind in _STOPS for item in items):
                continue
            pieces = self._pieces(slot, items)
            if pieces and pieces[0].symbols and (fit := self._aptness(slot, pieces[0], items)):
                found.append((fit, Claim(slot.name, 0, len(self._said), pieces)))
        return max(found, key=lambda pair: pair[0])[1] if found else None

    def _aptness(self, slot: Slot, piece: Piece, items: list[Item]) -> float:
        """Zero where the words may be meant for a slot that is not dictated."""
        held, symbols = self._known[slot.name], piece.symbols
        if slot.type is SlotType.PAST_DATE:
            is_old = symbols[0] != UNSAID and int(symbols[:4]) < self._today.year
            has_year = is_old and (UNSAID not in symbols or self._is_year(symbols[:4]))
            in_words = any(
                self._said[i.start].classes.keys() & {"month_name", "place"} for i in items
            )
            return 2.0 * (has_year or (in_words and SlotType.DATE not in self._rivals))
        if piece.anchor and piece.anchor not in held:
            return 0.0
        if slot.type is SlotType.PERSON:
            if any(item.kind is Kind.VALUE and item.value.units for item in items) or piece.anchor:
                return 1.5 if piece.where or len(symbols) > 2 else 0.0
            return float(max(likeness(symbols, part) for part in (held, *held.split())) > 0.7)
        if piece.where is Where.UNSTATED:
            return float(_is_unmistakable(symbols) and bool(pattern_for(slot.patterns, symbols)))
        is_count = (
            symbols.isdigit()
            and len(symbols) < 5
            and self._rivals & {SlotType.TIME, SlotType.NUMBER, SlotType.DATE}
        )
        if is_count and piece.where not in (Where.START, Where.END):
            if all(item.kind is not Kind.UNIT for item in items) and len(piece.anchor) < 3:
                return 0.0
        pattern = pattern_for(slot.patterns, held)
        start = {Where.START: 0, Where.END: -len(symbols), Where.AT: piece.place}.get(piece.where)
        if pattern and start is not None:
            if not all(map(str.__contains__, pattern.choices[start:], symbols)):
                return 0.0
            if held[start:].startswith(symbols):
                return 0.5  # It would change nothing.
        return 1.2 if slot.type is SlotType.DIGITS else 1.1

    def _is_year(self, year: str) -> bool:
        """Said in full, or as a number that is no day, hour or minute."""
        named = any("year" in word.classes or word.key == year for word in self._said.words)
        return named or int(year[2:]) > _LAST_MINUTE or SlotType.TIME not in self._rivals

    def _unmistakable(self, slot: Slot, slots: Sequence[Slot], taken: set[int]) -> list[Claim]:
        """A whole value that can be nothing else."""
        for item in self._scan(slot).items(skipped=taken):
            if item.kind is not Kind.VALUE or item.end - 1 in taken:
                continue
            pieces = self._pieces(slot, [item])
            symbols = pieces[0].symbols if pieces else ""
            words = self._said.words[item.start : item.end]
            if not pattern_for(slot.patterns, symbols) or any(":" in word.key for word in words):
                continue
            if slot.type is SlotType.PAST_DATE:
                year = symbols[:4]
                in_full = any(year in word.key for word in words) or (
                    len(words) > 3 and int(year[2:]) > _LAST_MINUTE
                )
                sure = int(year) < self._today.year - 1 and (
                    in_full or words[0].key.count("/") == 2
                )
            else:
                dated = any(word.key.count("/") or word.key[4:8:3] == "--" for word in words)
                sure = _is_unmistakable(symbols) and not dated
            alike = [s for s in slots if s.type is slot.type and pattern_for(s.patterns, symbols)]
            if sure and len(alike) == 1:
                return [Claim(slot.name, item.start, item.end, pieces)]
        return []
