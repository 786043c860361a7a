"""The page in Chromium, against real servers."""

import re
import shutil

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright

from askback import Agent
from askback.speech.audio import joined
from askback.speech.voices import open_voice

CHROMIUM = shutil.which("chromium")
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
TOKEN = "k3Vx9-a-token-for-one-test-7Qm2pZ"
NAME = "<b>Bold</b> & Co"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def agent(restaurant, tmp_path_factory):
    folder = shutil.copytree(restaurant.domain.folder, tmp_path_factory.mktemp("page") / "agent")
    with (folder / "agent.yaml").open("a") as file:
        file.write("\nspeech: {model: tiny, voice: espeak}\n")
    table = folder / "restaurants.csv"
    table.write_text(table.read_text().replace("Blue Caique", NAME))
    return Agent.load(folder)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    said = joined(open_voice("en", "en_US-ljspeech-medium", threads=1).speak("Italian food."))
    file = tmp_path_factory.mktemp("microphone") / "said.wav"
    soundfile.write(file, np.pad(said.samples, said.rate // 2), said.rate, "PCM_16")
    flags = [
        *(f"--disable-{feature}" for feature in QUIET),
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={file}%noloop",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def say(page, text):
    replies = page.locator(".agent").count()
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".agent")).to_have_count(replies + 1)


def test_a_visit(browser, server_for, agent):
    """One test, since each worker of a parallel run would start a browser for its share."""
    address, page = server_for(agent, token=TOKEN), browser.new_page()
    asked, faults = [], []
    page.on("request", lambda request: asked.append(request))
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.goto(address)
    for part in (sign_in, type_by_keyboard, lose_an_answer, add_noise, speak, change_language):
        part(page)
    assert not faults
    assert all(each.url.startswith(address) and TOKEN not in each.url for each in asked)
    page.close()


def sign_in(page):
    for token, told in ("wrong", "needs its token"), (TOKEN, "refused that token"):
        expect(page.get_by_role("alert")).to_contain_text(told)
        expect(page.get_by_label("Token")).to_be_focused()
        page.keyboard.insert_text(token)
        page.keyboard.press("Enter")
    expect(page.locator(".agent")).to_have_count(1)
    expect(page).to_have_title("Restaurant guide")


def type_by_keyboard(page):
    expect(page.get_by_label("Your message")).to_be_focused()
    say(page, "cheap Greek food in the west <i>")
    expect(page.get_by_role("cell", name=NAME)).to_be_visible()
    expect(page.locator(".caller")).to_contain_text("<i>")
    expect(page.locator("b, i")).to_have_count(0)
    expect(page.locator("[aria-live]")).to_contain_text("Bold")
    expect(page.locator("#belief")).to_contain_text(re.compile(r"foodGreek\d+%"))
    expect(page.locator("#why")).to_contain_text("enough to answer")
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def lose_an_answer(page):
    def drop(route):
        route.fetch()
        route.abort()

    page.route("**/v1/turns", drop, times=1)
    page.keyboard.insert_text("phone number")
    with page.expect_request("**/v1/turns") as lost:
        page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The server did not answer.")
    with page.expect_request("**/v1/turns") as again:
        page.get_by_role("button", name="Try again").press("Enter")
    assert again.value.post_data_json == lost.value.post_data_json
    expect(page.locator(".agent .said").last).to_contain_text("01632")


def add_noise(page):
    page.get_by_role("button", name="New conversation").press("Enter")
    expect(page.locator("#log > li")).to_have_count(1)
    page.get_by_label("Noise on the line").press("End")
    with page.expect_request("**/v1/turns") as sent:
        say(page, "Thai food")
    hypotheses = sent.value.post_data_json["hypotheses"]
    assert len(hypotheses) > 1
    expect(page.locator(".heard")).to_contain_text(hypotheses[0]["text"])
    page.get_by_label("Noise on the line").press("Home")


def speak(page):
    page.get_by_role("button", name="New conversation").press("Enter")
    expect(page.locator("#log > li")).to_have_count(1)
    with page.expect_response("**/v1/audio/reply?*", timeout=120_000) as aloud:
        page.get_by_role("button", name="Speak").press("Enter")  # Silence ends it.
    assert aloud.value.body().startswith(b"RIFF")
    expect(page.locator(".caller .said")).to_contain_text("Italian", ignore_case=True)
    expect(page.locator("#belief")).to_contain_text("Italian")
    expect(page.get_by_role("alert")).to_be_hidden()

    page.get_by_role("switch", name="Read replies aloud").press("Space")
    page.get_by_label("Noise on the line").fill("10")
    page.route("**/v1/audio/turns?*", lambda route: route.fulfill(status=501, json={"error": "no"}))
    page.get_by_role("button", name="Speak").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Listening…")
    with page.expect_request(re.compile(r"/v1/audio/turns\?.*snr=20&")):
        page.get_by_role("button", name="Stop").press("Enter")
    expect(page.get_by_role("alert")).to_have_text("No")


def change_language(page):
    page.get_by_label("Language").select_option(label="Español")
    expect(page.locator("#log [lang=es]")).to_contain_text("Hola")
