import csv
import io
import itertools
from random import Random

import numpy as np
import pytest

from askback.cli import rating
from askback.errors import DataError, InputError
from askback.generate.ranking import Ranker, tokenise
from askback.generate.ranking.boosting import Lesson, Schedule, fit, ordered_pairs
from askback.generate.ranking.features import Rated, measures, runs, windows
from askback.generate.ranking.fluency import Fluency
from askback.generate.ranking.lessons import SHIPPED, shipped_ratings, teach
from askback.generate.ranking.ranker import Rule
from askback.generate.ranking.sheet import Entry, read_sheet, write_sheet
from benchmarks.generation.ratings import Pairs, best_of, folds, lengths

HEADER = "reply,wording,rating\n"


def saved(tmp_path, text):
    (path := tmp_path / "ratings.csv").write_bytes(text.encode())
    return path


def share_right(ranker, comparisons):
    pairs = [pair for comparison in comparisons for pair in ordered_pairs(comparison)]
    return np.mean(
        [ranker.score(*better[:2]) > ranker.score(*worse[:2]) for better, worse in pairs]
    )


def test_a_score_is_the_sum_of_its_rules():
    fluency = Fluency.fit([tokenise("it leaves {at}."), tokenise("it is late.")])
    weights = {
        Rule("it"): 0.5,
        Rule("leaves {}"): 2.0,
        Rule("# # it"): -4.0,
        Rule("count:tokens"): 0.25,
        Rule("count:sentences", 1.0): 8.0,
        Rule("count:sentences", 2.0): 100.0,
        Rule("plan:merge", 0.0): 16.0,
        Rule("ngram:whole"): 1.0,
    }
    ranker, text = Ranker.load(Ranker(fluency, weights).arrays()), "It leaves {at}. Take it!"
    expected = 2 * 0.5 + 2 - 4 + 7 * 0.25 + 8 + fluency.of_wordings([tokenise(text)])[0]
    assert ranker.score(text) == ranker.score(text, {"merge": 0}) == pytest.approx(expected)
    assert ranker.score(tokenise(text), {"merge": 1}) == pytest.approx(expected + 16)


def test_what_is_seen_in_a_wording():
    tokens = tokenise("¿Sale {hora}? That's it")
    assert tokens == ["¿", "sale", "{hora}", "?", "that's", "it"]
    assert runs(windows(tokens)[3]) == ["?", "{hora} ?", "sale {hora} ?", "{} ?", "sale {} ?"]
    found = measures(tokens, -14.0, {"merge": 2})
    assert (found["count:sentences"], found["count:longest"], found["count:shortest"]) == (2, 4, 2)
    assert (found["ngram:per_token"], found["plan:merge"]) == (-2.0, 2)


def test_boosting_finds_a_planted_taste_in_noisy_ratings():
    random = Random(0)

    def rated(noise):
        words, merges = random.choices("abcdef", k=random.randint(2, 9)), random.randrange(3)
        taste = merges - 2 * words.count("a") - 0.5 * len(words)
        return Rated(words, {"merge": merges}, taste + random.gauss(0, noise))

    ranker = fit(Lesson([[rated(1) for _ in range(4)] for _ in range(100)]))
    assert share_right(ranker, [[rated(0) for _ in range(4)] for _ in range(100)]) > 0.92


def test_a_margin_is_the_log_odds_of_a_preference():
    votes = [[Rated(["x"], {}, a), Rated(["y"], {}, 3)] for a in (5, 5, 5, 1)]
    ranker = fit(Lesson(votes * 10, Schedule(rounds=80, caution=0.1)))
    assert ranker.score("x") - ranker.score("y") == pytest.approx(np.log(3), abs=0.01)


@pytest.mark.parametrize("language", ["en", "es"])
def test_shipped_ratings_carry_over_to_other_replies(language):
    comparisons = shipped_ratings(language)
    assert sum(map(len, comparisons)) > 250
    assert share_right(fit(Lesson(comparisons[::2], SHIPPED)), comparisons[1::2]) > 0.75


def test_one_rated_reply_overturns_the_shipped_taste(tmp_path):
    default, pairs = teach("en", ()), itertools.chain(*map(ordered_pairs, shipped_ratings("en")))
    liked, disliked = max(pairs, key=lambda p: default.score(*p[0][:2]) - default.score(*p[1][:2]))
    entries = [
        Entry("en", "r", " ".join(one.tokens), stars, " ".join(one.tokens), one.features)
        for one, stars in ((liked, 2), (disliked, 4))
    ]
    write_sheet(text := io.StringIO(), entries)
    ranker = teach("en", [saved(tmp_path, text.getvalue())])
    assert ranker.score(*disliked[:2]) > ranker.score(*liked[:2]) + 1


@pytest.mark.parametrize(("delimiter", "mark"), [(",", ""), (";", "\ufeff"), ("\t", "")])
def test_a_sheet_stays_text_and_reads_back_as_spreadsheets_save_it(tmp_path, delimiter, mark):
    random = Random(delimiter)
    entries = [
        Entry(
            "es",
            f"reply-{at // 3}",
            random.choice("=+-@") + "".join(random.choices('1ñ,;" \n', k=8)) + " sale?",
            random.choice([1, 2.5, 5]),
            f"{{a{at}}} sale ?",
            {"join:stop(a,b)": at + 1, "tree:sí que=%": -1.25e-07},
        )
        for at in range(9)
    ]
    write_sheet(written := io.StringIO(), [*entries, entries[0]._replace(rating=None)])
    rows = list(csv.reader(io.StringIO(written.getvalue())))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    for row in rows:
        row[3] = row[3].replace(".", ",") if delimiter == ";" else row[3]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    expected = [Rated(tokenise(e.shape), e.features, e.rating) for e in entries]
    path = saved(tmp_path, mark + text.getvalue())
    assert read_sheet(path, "es") == [expected[:3], expected[3:6], expected[6:]]
    assert read_sheet(path, "en") == []


def test_raters_are_kept_apart_and_a_typed_wording_needs_no_plan(tmp_path):
    text = (
        "Rater,Reply,Wording,Rating,Shape\na,1,“To York.”,5,to {x}.\nb,1,Leeds,2,{x}\na,1,York,1,\n"
    )
    assert read_sheet(saved(tmp_path, text), "en") == [
        [Rated(["to", "york", "."], {}, 5), Rated(["york"], {}, 1)],
        [Rated(["{x}"], {}, 2)],
    ]


@pytest.mark.parametrize(
    ("wording", "seen"),
    [
        ("¿Sale del norte?", "¿ sale de {x} ?"),
        ("¿Sale del norte? Dígame", None),
        ("¿Va a Y?", None),
    ],
)
def test_an_edited_wording_is_rated_and_not_its_old_shape(tmp_path, wording, seen):
    path = saved(tmp_path, f"reply,wording,rating,shape\nr,{wording},5,¿ sale de {{x}} ?\n")
    assert read_sheet(path, "es") == [[Rated(tokenise(seen or wording), {}, 5)]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "r,Hi,5\nr,Hello,6\n", r"csv:3: a rating is a number from 1 to 5.*'6'"),
        (HEADER + 'r,"Hi\nthere",5\nr,Hello,good\n', r"csv:4: a rating is a number"),
        (HEADER + "r,Hi,5\n,Hello,4\n", r"csv:3: the row has a rating but no reply"),
        ("reply,wording,rating,features\nr,Hi,5,x=inf\n", r"csv:2: 'x=inf' is not a feature"),
        ("reply,wording,ratings\nr,Hi,5\n", r"no column 'rating'; did you mean 'ratings'"),
        (HEADER + "r,Hi,5\n" * 51, r"csv:52: a reply has at most 50"),
        ("language," + HEADER + "en,r,Hi,5\neng,r,Hey,3\n", r"csv:3: no language 'eng'"),
        (HEADER + "r,Hi,\n", r"no rated wordings in 'en'"),
        (HEADER + "r,Hi,4\nr,Hello,4\ns,Bye,1\n", r"prefers no wording to another"),
    ],
)
def test_a_bad_sheet_is_refused(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        teach("en", [saved(tmp_path, text)])


def test_the_command_lists_wordings_and_spares_a_rated_file(restaurant, tmp_path, monkeypatch):
    monkeypatch.setattr("askback.learn.rating._LEAST_CALLS", 4)
    rating.write_wordings(restaurant.domain.folder, out := tmp_path / "rate.csv", "es", 3, 0)
    rows = list(csv.DictReader(io.StringIO(out.read_text("utf-8-sig"))))
    assert len({row["reply"] for row in rows}) == 3
    assert len({(row["reply"], row["wording"]) for row in rows}) == len(rows) >= 6
    assert all((row["language"], row["rating"]) == ("es", "") for row in rows)
    with pytest.raises(InputError, match="may hold ratings"):
        rating.write_wordings(restaurant.domain.folder, out, "es", 3, 0)


def test_the_benchmark_halves_ties_and_lets_a_baseline_point_either_way():
    wordings = [Rated(["a"], {}, 5), Rated(["b"], {}, 4), Rated(["c", "d"], {}, 1)]
    meanings = {name: [wordings] for name in "uvwxyz"}
    assert sorted(name for _, held in folds(meanings, 3) for name in held) == list(meanings)
    assert all(not kept.keys() & held for kept, held in folds(meanings, 3))
    variant, scorer = best_of(lengths, meanings)
    assert variant == "tokens, lower wins"
    assert Pairs(meanings).accuracy(scorer) == pytest.approx(2.5 / 3)
