import re

import pytest

SENTENCE = "cheap Thai food in the north"


@pytest.fixture
def client(client_for, restaurant):
    return client_for(restaurant)


def misheard(client, **fields):
    return client.post("/v1/mishear", json={"text": SENTENCE, "noise": 0.3} | fields)


def test_the_page_allows_only_its_own_files(client):
    page = client.get("/")
    policy = page.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert {word.rstrip(";") for word in re.findall(r" ('\S+|\*|\w+:)", policy)} == {
        "'none'",
        "'self'",
    }
    for address in re.findall(r'(?:src|href)="([^"]+)"', page.text):
        assert address.startswith("page/") and client.get(f"/{address}").status_code == 200
    assert client.get("/page/files.py").status_code == 404


def test_the_agent_is_described_with_the_servers_language(client_for, restaurant):
    described = client_for(restaurant, language="es").get("/v1/agent").json()
    assert described == {"name": "Restaurant guide", "languages": ["en", "es"], "language": "es"}


def test_noise_is_the_share_of_sentences_misheard(client):
    lists = [misheard(client, seed=seed).json()["hypotheses"] for seed in range(150)]
    assert sum(heard[0]["text"] != SENTENCE for heard in lists) / 150 == pytest.approx(0.3, abs=0.1)
    assert all(sum(entry["confidence"] for entry in heard) < 1.001 for heard in lists)
    assert misheard(client, seed=3).json()["hypotheses"] == lists[3]
    assert misheard(client, noise=0).json() == {"hypotheses": [{"text": SENTENCE, "confidence": 1}]}


@pytest.mark.parametrize("text", [" ", "?!", "\x00", "<b>", "٣ 😀 ß", "a" * 500, "a " * 250])
def test_any_text_is_misheard_as_a_turn_that_the_agent_takes(client, text):
    for seed in range(3):
        heard = misheard(client, text=text, noise=0.7, seed=seed, language="es").json()
        assert client.post("/v1/turns", json=heard).status_code == 200


@pytest.mark.parametrize("fields", [{"noise": 0.9}, {"language": "fr"}, {"text": "a" * 501}])
def test_wrong_values_are_refused(client, fields):
    assert misheard(client, **fields).status_code == 400
