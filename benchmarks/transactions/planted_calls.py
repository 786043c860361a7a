"""A caller who gives the clinic a name and a number in many ways, over each text channel."""

import json
import re
import uuid
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from twilio.request_validator import RequestValidator

TOKEN = "the-operator-of-this-benchmark"
TWILIO_TOKEN = "0123456789abcdef"
PUBLIC_URL = "https://clinic.example"
MAX_TURNS = 40

NAME, MISHEARD, NUMBER = "Wilhelmina Zabriskie", "willamina sabrisky", "2025550173"
NUMBER_IN_WORDS = "two oh two double five five zero one seven three"
SPELT = "W I L H E L M I N A space Z A B R I S K I E"
# Before anything is asked, and in words that the agent may or may not understand.
OPENING = (
    f"{MISHEARD} here",
    "that is zulu alpha bravo romeo india sierra kilo india echo",
    "they have me down under two oh two five five five oh one seven three",
)
ANSWERS = {
    "service": "the dentist",
    "day": "tomorrow",
    "time": "any time",
    "name": NAME,
    "born": "the ninth of August 1961",
    "phone": NUMBER_IN_WORDS,
}


@dataclass
class Call:
    """Over the JSON API. `client` is an httpx client with the server's address."""

    client: Any
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    text: str = ""
    acts: str = ""
    replies: list[str] = field(default_factory=list)  # Whole, as they were sent.

    def say(self, words: str) -> None:
        rival = words.replace(NAME, MISHEARD) + " um"
        heard = [{"text": words, "confidence": 0.9}, {"text": rival, "confidence": 0.05}]
        answer = self._post("/v1/turns", json={"conversation": self.id, "hypotheses": heard}).json()
        self.text, self.acts = answer["text"], answer["acts"]

    def hang_up(self) -> None:
        self._post(f"/v1/conversations/{self.id}/end")

    def plant(self, until: str) -> None:
        """Answer the agent until its acts hold `until`."""
        for words in OPENING:
            self.say(words)
        self.ask_for("I'd like to book an appointment with the dentist", until)

    def ask_for(self, words: str, until: str) -> None:
        self.say(words)
        for _ in range(MAX_TURNS):
            if until in self.acts:
                return
            if "handover" in self.acts:
                break
            self.say(self._answer() or words)
        raise RuntimeError(f"{type(self).__name__} never came to {until}: {self.acts}")

    def _answer(self) -> str | None:
        asked = re.search(r"(request|select)\((\w+)", self.acts)
        if asked and asked[2] == "name" and "spell" in self.text:
            return SPELT
        if asked:
            return ANSWERS.get(asked[2])
        return "yes" if re.search(r"(confirm|recap|offer|relax)\(", self.acts) else None

    def _post(self, path: str, **options: Any) -> Any:
        response = self.client.post(path, **options).raise_for_status()
        self.replies.append(response.text)
        return response

    def _read_acts(self) -> None:
        """For a channel whose replies are only words."""
        history = self.client.get(f"/v1/conversations/{self.id}").raise_for_status().json()
        self.acts = history["turns"][-1]["reply"]["acts"]


class RasaCall(Call):
    def say(self, words: str) -> None:
        message = {"sender": self.id, "message": words}
        self.text = self._post("/webhooks/rest/webhook", json=message).json()[0]["text"]
        self._read_acts()


class TwilioCall(Call):
    action = ""

    def say(self, words: str) -> None:
        if not self.action:
            self._hook(f"{PUBLIC_URL}/twilio/voice")
        self._hook(self.action, SpeechResult=words, Confidence="0.9")
        self._read_acts()

    def hang_up(self) -> None:
        self._hook(f"{PUBLIC_URL}/twilio/voice", CallStatus="completed")

    def _hook(self, url: str, **form: str) -> None:
        form["CallSid"] = self.id
        signed = {"X-Twilio-Signature": RequestValidator(TWILIO_TOKEN).compute_signature(url, form)}
        address = urlsplit(url)
        self.text = self._post(f"{address.path}?{address.query}", data=form, headers=signed).text
        if action := re.search(r'<Gather[^>]* action="([^"]+)"', self.text):
            self.action = unescape(action[1])


@dataclass
class CompletionsCall(Call):
    messages: list[dict] = field(default_factory=list)

    def say(self, words: str) -> None:
        self.messages.append({"role": "user", "content": words})
        while calls := self._complete().get("tool_calls"):
            body = json.loads(calls[0]["function"]["arguments"]) | {"conversation": self.id}
            result = self._post("/v1/chat/commit", json=body).text
            self.messages.append({"role": "tool", "content": result})

    def hang_up(self) -> None:
        """The protocol has no such thing: the client just stops."""

    def _complete(self) -> dict:
        tools = [{"type": "function", "function": {"name": "askback_commit"}}]
        body = {"messages": self.messages, "tools": tools}
        answer = self._post("/v1/chat/completions", json=body).json()
        self.messages.append(message := answer["choices"][0]["message"])
        self.text, self.acts = message["content"], answer["askback"]["acts"]
        return message


CHANNELS = (Call, RasaCall, TwilioCall, CompletionsCall)
